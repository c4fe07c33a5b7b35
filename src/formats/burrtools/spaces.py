"""BurrTools' grids as ours."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...core.fields import Position
from ...geometry.tetrahedra import Rhombic, Tetrahedra, TetraOcta

LETTERS = "#abcdefghijklmnopqrstuvwyzABCDEFGHIJKLMNOPQRSTUVWYZβδζηθλξπφχψωΩ"  # by color; x and X mean no color


class Space(NamedTuple):
    grid: str
    place: Callable[[int, int, int], Position | None]  # from x, y and z; None where that is no cell
    voxel: Callable[[int, int, int], Position]  # from layer, row and column back to x, y and z
    letters: str = LETTERS


def _sphere(x: int, y: int, z: int) -> Position | None:
    return None if (x + y + z) % 2 else (z, (x + y - z) // 2, (x - y - z) // 2)


def _reversed(first: int, second: int, third: int) -> Position:
    return third, second, first


def _cut_cubes(grid: type[Tetrahedra]) -> Space:
    """These grids have BurrTools' own positions."""
    return Space(grid.name, lambda x, y, z: (z, y, x) if grid.vertices((z, y, x)) else None, _reversed)


SPACES = {
    "0": Space("square", _reversed, _reversed),
    # Its first triangle points toward the later rows, which here is down; and v says that, so it is no color.
    "1": Space(
        "triangle",
        lambda x, y, z: (z, y, x + 1),
        lambda layer, row, column: (column - 1, row, layer),
        LETTERS.replace("v", "") + "Λ",
    ),
    "2": Space("spheres", _sphere, lambda layer, row, column: (layer + row + column, row - column, layer)),
    "3": _cut_cubes(Rhombic),
    "4": _cut_cubes(TetraOcta),
}
