"""A flip game as a scene: lights, with a ring on each button to press."""

from __future__ import annotations

from typing import cast

import numpy as np

from ...core.fields import Array
from ...core.result import Result
from ...render import palette
from ...render.scene import Box, Label, Line, Pixels, Scene, caption, disc, flowed
from .game import Game, Links
from .puzzle import Flip
from .rules import play
from .text import labels_of, marks_of, moves

_MOST_CELLS_DRAWN, _MOST_NODES, _LONGEST_SIDE = 10_000, 400, 2500


def draw(result: Result) -> Scene:
    flip = cast(Flip, result.puzzle)
    game, presses = flip.game, marks_of(result)
    weights = None if result.certificate is None else result.certificate.weights
    lights = play(game)
    if lights.ndim == 2:
        return board(game, lights, presses, weights)
    if flip.edges is not None and lights.size <= _MOST_NODES:
        return _graph(game, lights, presses, weights, labels_of(flip) or list(map(str, range(lights.size))))
    across = min(lights.size, max(16, int(lights.size**0.5)))

    def folded(values: Array, filler: int) -> Array:
        return np.append(values, [filler] * (-values.size % across)).astype(values.dtype).reshape(-1, across)

    holes = folded(np.zeros(lights.size, bool) if game.holes is None else game.holes, True)
    row = _cells(game, folded(lights, 0), holes, None, None if weights is None else folded(weights, 0), 40)
    return flowed(
        [row, caption(" ".join(moves(game, presses, "Press")) if presses is not None else "", max(row.width, 400))],
        0,
        8,
    )


def board(game: Game, lights: Array, presses: Array | None, weights: Array | None = None, side: float = 520) -> Scene:
    holes = np.zeros(lights.shape, bool) if game.holes is None else game.holes
    scene = _cells(game, lights, holes, presses, weights, max(6, min(side / 11, side // max(lights.shape))))
    if game.locked is not None and lights.size <= _MOST_CELLS_DRAWN:
        size = scene.width / lights.shape[1]
        for r, c in np.argwhere(game.locked & ~holes).tolist():
            x, y = (c + 0.5) * size, (r + 0.5) * size
            scene.add(
                *(
                    Line(x - size / 3, y - step, x + size / 3, y + step, palette.FAINT, size / 20)
                    for step in (size / 3, -size / 3)
                )
            )
    return scene


def _cells(game: Game, lights: Array, holes: Array, presses: Array | None, weights: Array | None, size: float) -> Scene:
    if lights.size > _MOST_CELLS_DRAWN:
        return _pixels(lights, holes, weights if presses is None else presses)
    scene = Scene(size * lights.shape[1], size * len(lights))
    for r, c in np.argwhere(~holes).tolist():
        state, gap = int(lights[r, c]), size * 0.05
        scene.add(Box(c * size + gap, r * size + gap, size - 2 * gap, size - 2 * gap, _color(game, state), size * 0.16))
        press, weight = (0 if marks is None else int(marks[r, c]) for marks in (presses, weights))
        _mark(scene, game, (c + 0.5) * size, (r + 0.5) * size, size, state, press, weight)
    return scene


def _color(game: Game, state: int) -> str:
    return palette.state_color(state if game.states else min(state, 1))


def _mark(scene: Scene, game: Game, x: float, y: float, size: float, state: int, press: int, weight: int) -> None:
    ink, mark = palette.INK if state else palette.PAPER, press or weight
    if press:
        scene.add(disc(x, y, size * 0.25, palette.ACCENT, palette.PAPER, size / 16))
    elif weight:
        scene.add(
            Box(
                x - size * 0.24,
                y - size * 0.24,
                size * 0.48,
                size * 0.48,
                palette.BAD,
                size / 20,
                palette.PAPER,
                size / 16,
            )
        )
    if game.states != 2 and size >= 14:
        if mark:
            scene.add(Label(x, y, str(mark), size * min(0.34, 0.75 / len(str(mark))), palette.PAPER))
        offset = size * 0.31 * bool(mark)
        scene.add(
            Label(x - offset, y - offset, str(state), size * min(0.2 if mark else 0.32, 1.2 / len(str(state))), ink)
        )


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


def _graph(game: Game, lights: Array, presses: Array | None, weights: Array | None, labels: list[str]) -> Scene:
    import networkx as nx

    assert isinstance(game.wiring, Links)
    graph = nx.empty_graph(lights.size)
    graph.add_edges_from(
        (a, b) for a, b in zip(game.wiring.buttons.tolist(), game.wiring.lights.tolist(), strict=True) if a != b
    )
    side, size = 90 * max(3, lights.size**0.5) + 80, 40
    places = nx.spring_layout(graph, seed=1, iterations=200) if nx.is_connected(graph) else nx.circular_layout(graph)
    spots = ((np.array([places[node] for node in graph]) + 1) / 2 * (side - 70) + 35).tolist()
    ends = ((*spots[a], *spots[b]) for a, b in graph.edges)
    scene = Scene(side, side, [Line(x, y, to_x, to_y, palette.DARK_SQUARE, 2) for x, y, to_x, to_y in ends])
    for node, (x, y) in enumerate(spots):
        press, weight = (0 if marks is None else int(marks[node]) for marks in (presses, weights))
        scene.add(
            disc(x, y, size / 2, _color(game, int(lights[node]))), Label(x, y - 28, labels[node][:20], 11, palette.INK)
        )
        _mark(scene, game, x, y, size, int(lights[node]), press, weight)
    return scene
