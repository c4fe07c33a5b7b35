"""A flip game as a scene: lights, with a ring on each button to press."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np

from ...core.fields import Array
from ...core.result import Result
from ...geometry import Square
from ...render import palette
from ...render.plan import Plan
from ...render.scene import Box, Label, Line, Pixels, Scene, Shape, caption, disc, flowed, titled
from ...render.words import printable
from .game import Game
from .puzzle import Flip
from .replay import play
from .text import labels_of, marks_of, moves, own_symbols, placements_of
from .wiring import Links

_MOST_CELLS_DRAWN = 10_000
_MOST_NODES = 400
_MOST_PIECES_DRAWN = 60
_LONGEST_SIDE = 2500
NODE_SIZE = 40
_IN_A_ROW = 12


def draw(result: Result) -> Scene:
    """The lights of a result, with its presses or the weights of its certificate."""
    flip = cast(Flip, result.puzzle)
    game = flip.game
    presses = marks_of(result)
    weights = None if result.certificate is None else result.certificate.weights
    lights = play(game)
    if game.pieces and lights.size <= _MOST_CELLS_DRAWN:
        return flowed([board(game, lights, None, side=320), flowed(piece_panels(game, result), 640, 16)], 0, 16)
    return lights_of(flip, game, lights, presses, weights)


def lights_of(flip: Flip, game: Game, lights: Array, presses: Array | None, weights: Array | None = None) -> Scene:
    """Lights on their grid, as a graph, or in rows."""
    if game.grid:
        return board(game, lights, presses, weights)
    if flip.edges is not None and lights.size <= _MOST_NODES:
        return graph(flip, spots_of(flip), lights, presses, weights)
    return _in_rows(game, lights, presses, weights)


def _in_rows(game: Game, lights: Array, presses: Array | None, weights: Array | None) -> Scene:
    """Lights that are on no grid and no small graph, folded into rows, with the presses in words."""
    across = min(lights.size, max(16, int(lights.size**0.5)))

    def folded(values: Array, filler: int) -> Array:
        return np.append(values, [filler] * (-values.size % across)).astype(values.dtype).reshape(-1, across)

    holes = folded(np.zeros(lights.size, bool) if game.holes is None else game.holes, True)
    in_rows = replace(game, grid=Square(2), holes=holes, locked=None)
    rows = board(in_rows, folded(lights, 0), None, None if weights is None else folded(weights, 0), 40 * across)
    words = " ".join(moves(game, presses, "Press")) if presses is not None else ""
    return flowed([rows, caption(words, max(rows.width, 400))], 0, 8)


def board(game: Game, lights: Array, presses: Array | None, weights: Array | None = None, side: float = 520) -> Scene:
    """Lights on a grid, about `side` pixels across."""
    assert game.grid is not None
    if lights.size > _MOST_CELLS_DRAWN:
        return _pixels(image_of(game, lights, weights if presses is None else presses))
    is_lit = np.ones(lights.shape, bool) if game.holes is None else ~game.holes
    plan = Plan(game.grid, is_lit, side, (6, min(side / 11, 47)))
    paint(plan, game, lights, presses, weights)
    return plan.scene()


def paint(plan: Plan, game: Game, lights: Array, presses: Array | None, weights: Array | None) -> None:
    """Adds each light to a plan, with its marks."""
    for cell in plan.cells:
        if game.holes is not None and game.holes[cell]:
            continue
        state = int(lights[cell])
        x, y = plan.center(cell)
        color = color_of(game, int(lights[cell]))
        press, weight = (0 if marks is None else int(marks[cell]) for marks in (presses, weights))
        plan.add(cell, plan.tile(cell, 0.72, color, color, plan.size * 0.18))  # the stroke rounds its corners
        plan.add(cell, *marks_on(game, x, y, plan.size, state, press, weight))
        if game.locked is not None and game.locked[cell]:
            plan.add(cell, *cross(x, y, plan.size))


def piece_panels(game: Game, result: Result) -> list[Scene]:
    """Each piece on a small board of its own, since they overlap. Before there is an answer, just its shape."""
    assert game.grid is not None
    placements = placements_of(result)
    panels = []
    shapes = [
        (piece.name if piece.least == 1 else f"{piece.name} ×{piece.least}", piece.cells) for piece in game.pieces
    ]
    for name, cells in (placements or shapes)[:_MOST_PIECES_DRAWN]:
        is_covered = np.zeros(game.lights.shape if placements else np.max(cells, axis=0) + 1, bool)
        is_covered[tuple(zip(*cells, strict=True))] = True
        is_lit = np.ones_like(is_covered) if game.holes is None else ~game.holes
        plan = Plan(game.grid, is_lit if placements else is_covered, 110, (3, 18))
        for cell in plan.cells:
            color = palette.ACCENT if is_covered[cell] else palette.DARK_SQUARE
            plan.add(cell, plan.tile(cell, 0.8, color, color, 1))
        panels.append(titled(plan.scene(), printable(name)[:20]))
    return panels


def cross(x: float, y: float, size: float) -> list[Shape]:
    """The cross on a locked button."""
    reach = size * 0.28
    return [Line(x - reach, y - by, x + reach, y + by, palette.FAINT, size / 20) for by in (reach, -reach)]


def color_of(game: Game, state: int) -> str:
    return palette.state_color(state if game.states else min(state, 1))


def marks_on(game: Game, x: float, y: float, size: float, state: int, press: int, weight: int) -> Iterator[Shape]:
    """What stands on one light: a disc for a press, a square for a certificate's weight, and numbers."""
    ink = palette.INK if state else palette.PAPER
    mark = press or weight
    if press:
        yield disc(x, y, size * 0.25, palette.ACCENT, palette.PAPER, size / 16)
    elif weight:
        half = size * 0.24
        yield Box(x - half, y - half, 2 * half, 2 * half, palette.BAD, size / 20, palette.PAPER, size / 16)
    if game.states != 2 and size >= 14:
        if mark:
            times = f"×{mark}"  # which cannot be taken for a state
            yield Label(x, y, times, size * min(0.26, 0.66 / len(times)), palette.PAPER)
        offset = size * 0.28 if mark else 0.0  # the state moves to the corner when a mark is in the middle
        name = symbols[state] if (symbols := own_symbols(game)) else str(state)
        yield Label(x - offset, y - offset, name, size * min(0.2 if mark else 0.32, 1.2 / len(name)), ink)


def image_of(game: Game, lights: Array, marks: Array | None) -> Array:
    """An image with a pixel for each light, and the layers one below another. A huge board is sampled."""
    colors = [palette.state_color(state) for state in range(8)]
    colors += [*(palette.mixed(color, palette.ACCENT, 0.7) for color in colors), palette.PAPER]
    rows = -1, lights.shape[-1]
    stride = -(-max(lights.reshape(rows).shape) // _LONGEST_SIDE)  # rounded up
    part = (slice(None, None, stride),) * 2
    index = (lights.reshape(rows)[part] % 8).astype(np.uint8)
    if marks is not None:
        index[marks.reshape(rows)[part] != 0] += 8
    if game.holes is not None:
        index[game.holes.reshape(rows)[part]] = len(colors) - 1
    image: Array = np.array(list(map(palette.rgb, colors)), np.uint8)[index]
    return image


def _pixels(image: Array) -> Scene:
    scale = max(1, 800 // max(image.shape[:2]))
    return Scene(image.shape[1] * scale, len(image) * scale, [Pixels(0, 0, image, scale)])


def _edges(flip: Flip) -> list[tuple[int, int]]:
    """Each edge of the game's graph once, with no loops."""
    wiring = flip.game.wiring
    assert isinstance(wiring, Links)
    pairs = () if flip.edges is None else zip(wiring.buttons.tolist(), wiring.lights.tolist(), strict=True)
    return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})


def spots_of(flip: Flip) -> Array:
    """Where lights that are on no grid are drawn: as their graph, or else in rows."""
    count = flip.game.lights.size
    if flip.edges is None:
        return np.array([(45 + 52 * (light % _IN_A_ROW), 45 + 70 * (light // _IN_A_ROW)) for light in range(count)])
    places = np.array(flip.positions or _laid_out(count, _edges(flip))) * [1, -1]  # y runs upward, as in a plot
    side = 90 * max(3, count**0.5) - 10
    spots: Array = (places - places.min(axis=0)) / (np.ptp(places, axis=0).max() or 1) * side + 45
    return spots


def graph(flip: Flip, spots: Array, lights: Array, presses: Array | None, weights: Array | None) -> Scene:
    """Lights as the nodes of a graph, drawn at `spots`. Each light is also a button, so `presses` is by light."""
    game = flip.game
    labels = labels_of(flip) or list(map(str, range(lights.size)))
    scene = Scene(*(spots.max(axis=0) + 45).tolist())
    ends = (spots[list(edge)].tolist() for edge in _edges(flip))
    scene.add(*(Line(x, y, to_x, to_y, palette.DARK_SQUARE, 2) for (x, y), (to_x, to_y) in ends))
    for node, (x, y) in enumerate(spots.tolist()):
        press, weight = (0 if marks is None else int(marks[node]) for marks in (presses, weights))
        scene.add(disc(x, y, NODE_SIZE / 2, color_of(game, int(lights[node]))), Label(x, y - 28, labels[node][:20], 11))
        scene.add(*marks_on(game, x, y, NODE_SIZE, int(lights[node]), press, weight))
        if flip.edges is not None and game.locked is not None and game.locked[node]:
            scene.add(*cross(x, y, NODE_SIZE))
    return scene


def _laid_out(nodes: int, edges: list[tuple[int, int]]) -> list[Array]:
    """Positions for a graph that has none. The springs are seeded, so that a drawing is always the same."""
    import networkx as nx

    graph = nx.empty_graph(nodes)
    graph.add_edges_from(edges)
    places = nx.spring_layout(graph, seed=1, iterations=200) if nx.is_connected(graph) else nx.circular_layout(graph)
    return [places[node] for node in graph]
