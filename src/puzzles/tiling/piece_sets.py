"""The named sets of pieces. A slash ends a row, and a bar ends a layer."""

from __future__ import annotations

from functools import cache
from typing import Literal

import numpy as np

from ...core.fields import Position
from ...geometry import Grid, Square

_TETROMINOES = "I=#### O=##/## T=###/.#. L=#./#./## S=.##/##."
_PENTOMINOES = (
    "F=.##/##./.#. I=##### L=#./#./#./## N=##../.### P=##/##/#. T=###/.#./.#. "
    "U=#.#/### V=#../#../### W=#../##./.## X=.#./###/.#. Y=..#./#### Z=##./.#./.##"
)
_DRAWN = {
    "monominoes": "O=#",
    "dominoes": "D=##",
    "trominoes": "I=### L=#./##",
    "tetrominoes": _TETROMINOES,
    "one-sided-tetrominoes": f"{_TETROMINOES} J=.#/.#/## Z=##./.##",
    "pentominoes": _PENTOMINOES,
    "one-sided-pentominoes": (
        f"{_PENTOMINOES} F'=##./.##/.#. L'=.#/.#/.#/## N'=..##/###. P'=##/##/.# Y'=.#../#### Z'=.##/.#./##."
    ),
    "soma": "V=##/#. L=###/#.. T=###/.#. Z=##./.## A=##/#.|.#/.. B=##/#.|../#. P=##/#.|#./..",
}
_GROWN = {"hexominoes": 6, "heptominoes": 7}
SETS = (*_DRAWN, *_GROWN)


def orient_of(name: str) -> Literal["rotate"] | None:
    """How the set's pieces may turn, if that is part of the set."""
    return "rotate" if name.startswith("one-sided") else None


@cache
def pieces_of(name: str) -> dict[str, tuple[Position, ...]]:
    if name in _GROWN:
        prefix = "H" if name == "hexominoes" else "G"
        return {f"{prefix}{number}": cells for number, cells in enumerate(_polyominoes(_GROWN[name]), 1)}
    drawings = dict(entry.split("=") for entry in _DRAWN[name].split())
    return {
        letter: tuple(
            (z, r, c) if "|" in drawing else (r, c)
            for z, layer in enumerate(drawing.split("|"))
            for r, row in enumerate(layer.split("/"))
            for c, cell in enumerate(row)
            if cell == "#"
        )
        for letter, drawing in drawings.items()
    }


def _polyominoes(size: int) -> list[tuple[Position, ...]]:
    grid = Square(2)
    shapes: set[tuple[Position, ...]] = {((0, 0),)}
    for _ in range(size - 1):
        grown = (
            {*shape, near} for shape in shapes for cell in shape for near in grid.around(cell) if near not in shape
        )
        shapes = {_least_pose(grid, cells) for cells in set(map(frozenset, grown))}
    return sorted(shapes)


def _least_pose(grid: Grid, cells: frozenset[Position]) -> tuple[Position, ...]:
    return min(tuple(sorted(map(tuple, image))) for image in grid.images(np.array(list(cells))).tolist())
