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
from .text import labels_of, marks_of, moves, placements_of
from .wiring import Links

_MOST_CELLS_DRAWN, _MOST_NODES, _MOST_PIECES_DRAWN, _LONGEST_SIDE = 10_000, 400, 60, 2500


def draw(result: Result) -> Scene:
    flip = cast(Flip, result.puzzle)
    game, presses = flip.game, marks_of(result)
    weights = None if result.certificate is None else result.certificate.weights
    lights = play(game)
    if game.pieces and lights.size <= _MOST_CELLS_DRAWN:
        return flowed([board(game, lights, None, side=320), flowed(_piece_panels(game, result), 640, 16)], 0, 16)
    if game.grid:
        return board(game, lights, presses, weights)
    if flip.edges is not None and lights.size <= _MOST_NODES:
        return _graph(flip, lights, presses, weights)
    across = min(lights.size, max(16, int(lights.size**0.5)))

    def folded(values: Array, filler: int) -> Array:
        return np.append(values, [filler] * (-values.size % across)).astype(values.dtype).reshape(-1, across)

    holes = folded(np.zeros(lights.size, bool) if game.holes is None else game.holes, True)
    in_rows = replace(game, grid=Square(2), holes=holes, locked=None)
    rows = board(in_rows, folded(lights, 0), None, None if weights is None else folded(weights, 0), 40 * across)
    words = " ".join(moves(game, presses, "Press")) if presses is not None else ""
    return flowed([rows, caption(words, max(rows.width, 400))], 0, 8)


def board(game: Game, lights: Array, presses: Array | None, weights: Array | None = None, side: float = 520) -> Scene:
    assert game.grid is not None
    holes = np.zeros(lights.shape, bool) if game.holes is None else game.holes
    if lights.size > _MOST_CELLS_DRAWN:
        marks = weights if presses is None else presses
        rows = -1, lights.shape[-1]
        return _pixels(lights.reshape(rows), holes.reshape(rows), None if marks is None else marks.reshape(rows))
    plan = Plan(game.grid, ~holes, side, (6, min(side / 11, 47)))
    for cell in plan.cells:
        state, (x, y), color = int(lights[cell]), plan.center(cell), _color(game, int(lights[cell]))
        press, weight = (0 if marks is None else int(marks[cell]) for marks in (presses, weights))
        plan.add(cell, plan.tile(cell, 0.72, color, color, plan.size * 0.18))  # the stroke rounds its corners
        plan.add(cell, *_marks(game, x, y, plan.size, state, press, weight))
        if game.locked is not None and game.locked[cell]:
            plan.add(cell, *_cross(x, y, plan.size))
    return plan.scene()


def _piece_panels(game: Game, result: Result) -> list[Scene]:
    """Each piece on a small board of its own, since they overlap. Before there is an answer, just its shape."""
    assert game.grid is not None
    placements, panels = placements_of(result), []
    shapes = [(piece.name + f" ×{piece.least}" * (piece.least != 1), piece.cells) for piece in game.pieces]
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


def _cross(x: float, y: float, size: float) -> list[Shape]:
    reach = size * 0.28
    return [Line(x - reach, y - by, x + reach, y + by, palette.FAINT, size / 20) for by in (reach, -reach)]


def _color(game: Game, state: int) -> str:
    return palette.state_color(state if game.states else min(state, 1))


def _marks(game: Game, x: float, y: float, size: float, state: int, press: int, weight: int) -> Iterator[Shape]:
    ink, mark = palette.INK if state else palette.PAPER, press or weight
    if press:
        yield disc(x, y, size * 0.25, palette.ACCENT, palette.PAPER, size / 16)
    elif weight:
        half = size * 0.24
        yield Box(x - half, y - half, 2 * half, 2 * half, palette.BAD, size / 20, palette.PAPER, size / 16)
    if game.states != 2 and size >= 14:
        if mark:
            yield Label(x, y, str(mark), size * min(0.34, 0.75 / len(str(mark))), palette.PAPER)
        offset = size * 0.28 * bool(mark)
        yield Label(x - offset, y - offset, str(state), size * min(0.2 if mark else 0.32, 1.2 / len(str(state))), ink)


def _pixels(lights: Array, holes: Array, marks: Array | None) -> Scene:
    step = -(-max(lights.shape) // _LONGEST_SIDE)
    part = (slice(None, None, step),) * 2
    colors = [palette.state_color(state) for state in range(8)]
    table = np.array(
        [
            palette.rgb(color)
            for color in (*colors, *(palette.mixed(c, palette.ACCENT, 0.7) for c in colors), palette.PAPER)
        ],
        np.uint8,
    )
    index = (lights[part] % 8).astype(np.uint8) + (0 if marks is None else 8 * (marks[part] != 0))
    image = table[np.where(holes[part], 16, index)]
    scale = max(1, 800 // max(image.shape[:2]))
    return Scene(image.shape[1] * scale, len(image) * scale, [Pixels(0, 0, image, scale)])


def _graph(flip: Flip, lights: Array, presses: Array | None, weights: Array | None) -> Scene:
    game, labels = flip.game, labels_of(flip) or list(map(str, range(lights.size)))
    assert isinstance(game.wiring, Links)
    pairs = zip(game.wiring.buttons.tolist(), game.wiring.lights.tolist(), strict=True)
    edges = sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})
    side, size = 90 * max(3, lights.size**0.5) + 80, 40
    places = np.array(flip.positions or _laid_out(lights.size, edges)) * [1, -1]  # y runs upward, as in a plot
    spots = (places - places.min(axis=0)) / (np.ptp(places, axis=0).max() or 1) * (side - 90) + 45
    scene = Scene(*(spots.max(axis=0) + 45).tolist())
    scene.add(*(Line(spots[a, 0], spots[a, 1], spots[b, 0], spots[b, 1], palette.DARK_SQUARE, 2) for a, b in edges))
    for node, (x, y) in enumerate(spots.tolist()):
        press, weight = (0 if marks is None else int(marks[node]) for marks in (presses, weights))
        scene.add(disc(x, y, size / 2, _color(game, int(lights[node]))), Label(x, y - 28, labels[node][:20], 11))
        scene.add(*_marks(game, x, y, size, int(lights[node]), press, weight))
        if game.locked is not None and game.locked[node]:
            scene.add(*_cross(x, y, size))
    return scene


def _laid_out(nodes: int, edges: list[tuple[int, int]]) -> list[Array]:
    import networkx as nx

    graph = nx.empty_graph(nodes)
    graph.add_edges_from(edges)
    places = nx.spring_layout(graph, seed=1, iterations=200) if nx.is_connected(graph) else nx.circular_layout(graph)
    return [places[node] for node in graph]
