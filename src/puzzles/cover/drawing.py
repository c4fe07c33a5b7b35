"""An exact cover as a scene: its `drawing`, or else the options chosen, in columns."""

from __future__ import annotations

from typing import cast

from ...core.result import Result
from ...render import palette
from ...render.scene import Label, Line, Scene, flowed
from .marks import Mark, marks_of
from .puzzle import Cover
from .text import chosen

_SQUARE = 38


def draw(result: Result) -> Scene:
    drawing = cast(Cover, result.puzzle).drawing
    grid = marks_of(result)
    return _squares(grid, drawing.boxes) if drawing and grid else _listed(result)


def _squares(grid: list[list[Mark]], boxes: tuple[int, int] | None) -> Scene:
    """The marks on a grid of squares, with thick lines round its boxes."""
    rows, columns = len(grid), len(grid[0])
    scene = Scene(columns * _SQUARE + 4, rows * _SQUARE + 4)
    tall, wide = boxes or (rows, columns)
    for ink, thickness, down, across in ((palette.DARK_SQUARE, 1, 1, 1), (palette.INK, 2, tall, wide)):
        ys = (2 + row * _SQUARE for row in [*range(0, rows, down), rows])
        xs = (2 + column * _SQUARE for column in [*range(0, columns, across), columns])
        scene.add(*(Line(2, y, scene.width - 2, y, ink, thickness) for y in ys))
        scene.add(*(Line(x, 2, x, scene.height - 2, ink, thickness) for x in xs))
    for row, marks in enumerate(grid):
        for column, (text, is_given) in enumerate(marks):
            if not text:
                continue
            x = 2 + (column + 0.5) * _SQUARE
            y = 2 + (row + 0.5) * _SQUARE
            size = _SQUARE * min(0.55, 1.4 / len(text))
            scene.add(Label(x, y, text, size, palette.INK if is_given else palette.ACCENT))
    return scene


def _listed(result: Result) -> Scene:
    """The chosen options as text, in columns of 30."""
    table = cast(Cover, result.puzzle).table
    lines = chosen(result) or [f"{len(table.names):,} items and {len(table.options):,} options"]
    columns = []
    for first in range(0, len(lines), 30):
        part = [line.strip()[:100] for line in lines[first : first + 30]]
        columns.append(Scene(7.6 * max(map(len, part)), 19 * len(part)))
        columns[-1].add(*(Label(0, 19 * index + 9, line, anchor="start") for index, line in enumerate(part)))
    return flowed(columns, 1000, 24)
