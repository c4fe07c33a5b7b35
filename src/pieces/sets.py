"""The named sets of pieces.

Small sets are drawn here: a slash ends a row, and a bar ends a layer. The others are enumerated on demand.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from string import ascii_uppercase
from typing import Literal, NamedTuple

import numpy as np

from ..core.fields import Position
from ..geometry import GRIDS, Grid, Square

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


class _Grown(NamedTuple):
    """A set that is enumerated: all connected shapes of `size` cells."""

    grid: Grid
    size: int
    prefix: str = ""  # of the pieces' numbers; without one, they have letters
    letters: str = ascii_uppercase  # in the order of the shapes' canonical forms


_SQUARES = Square(2)
_CUBES = Square(3)
_HEXAGONS = GRIDS["hex"](2)
_TRIANGLES = GRIDS["triangle"](2)
_STICKS = GRIDS["sticks"](2)
_GROWN = {
    "hexominoes": _Grown(_SQUARES, 6, "H"),
    "heptominoes": _Grown(_SQUARES, 7, "G"),
    "octominoes": _Grown(_SQUARES, 8, "O"),
    "nonominoes": _Grown(_SQUARES, 9, "N"),
    "tetracubes": _Grown(_CUBES, 4),
    "pentacubes": _Grown(_CUBES, 5, "P"),
    "hexacubes": _Grown(_CUBES, 6, "H"),
    "trihexes": _Grown(_HEXAGONS, 3),
    "tetrahexes": _Grown(_HEXAGONS, 4),
    "pentahexes": _Grown(_HEXAGONS, 5),
    "hexahexes": _Grown(_HEXAGONS, 6, "H"),
    "pentiamonds": _Grown(_TRIANGLES, 5),
    "hexiamonds": _Grown(_TRIANGLES, 6),
    "heptiamonds": _Grown(_TRIANGLES, 7),
    "disticks": _Grown(_STICKS, 2, letters="IV"),
    "tristicks": _Grown(_STICKS, 3, letters="ILTUZ"),
    "tetrasticks": _Grown(_STICKS, 4, letters="ILYFUJVHTNOPRWZX"),
    "pentasticks": _Grown(_STICKS, 5, "P"),
}
_ONE_SIDED = "one-sided-"
SETS = (
    *_DRAWN,
    *_GROWN,
    *(_ONE_SIDED + name for name, grown in _GROWN.items() if grown.grid.dimensions == 2 and grown.size > 3),
)

Cells = tuple[Position, ...]


def orient_of(name: str) -> Literal["rotate"] | None:
    """How the set's pieces may turn, if that is part of the set."""
    return "rotate" if name.startswith(_ONE_SIDED) else None


def grid_of(name: str) -> type[Grid]:
    grown = _GROWN.get(name.removeprefix(_ONE_SIDED))
    return type(grown.grid) if grown else Square


def is_solid(name: str) -> bool:
    grown = _GROWN.get(name.removeprefix(_ONE_SIDED))
    return grown.grid.dimensions == 3 if grown else "|" in _DRAWN[name]


@cache
def pieces_of(name: str) -> dict[str, Cells]:
    """The cells of each piece of a set, by the piece's name."""
    if name not in _DRAWN:
        return _enumerated(_GROWN[name.removeprefix(_ONE_SIDED)], name.startswith(_ONE_SIDED))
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


def _enumerated(grown: _Grown, is_one_sided: bool) -> dict[str, Cells]:
    """All shapes of a set, grown one cell at a time, with one canonical orientation of each kept.

    Flat shapes that are mirror images are one piece; a one-sided set adds the image, with a prime to its name.
    """
    grid = grown.grid
    orient = "free" if grid.dimensions == 2 else "rotate"
    shapes: set[Cells] = {(grid.cell_of_phase(0),)}
    for _ in range(grown.size - 1):
        larger = {frozenset({*shape, near}) for shape in shapes for cell in shape for near in grid.around(cell)}
        shapes = {_least_orientation(grid, cells, orient) for cells in larger if len(cells) > len(min(shapes))}
    names = [f"{grown.prefix}{number}" for number in range(1, len(shapes) + 1)] if grown.prefix else grown.letters
    pieces = dict(zip(names, sorted(shapes), strict=False))
    if not is_one_sided:
        return pieces
    for name, cells in list(pieces.items()):
        image = grid.images(np.array(cells))[grid.motions.reflects.index(True)]
        mirrored = _least_orientation(grid, image.tolist(), "rotate")
        if mirrored != cells:
            pieces[f"{name}'"] = mirrored
    return pieces


def _least_orientation(grid: Grid, cells: Iterable[Sequence[int]], orient: str) -> Cells:
    """The canonical form of a shape: the least of its allowed orientations, as sorted cells."""
    images = grid.images(np.array(list(cells)))[grid.motions.allowed(orient)]
    return min(tuple(sorted(map(tuple, image))) for image in images.tolist())
