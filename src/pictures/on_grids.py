"""Pictures that are typed by column: hexagons in their stagger, and triangles that may say their way."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import mode
from typing import Any

import numpy as np

from ..core.errors import InputError
from ..core.fields import Array, Position
from ..core.remarks import Remarks
from ..geometry import Grid
from .cutting import Layer, Row, cut, is_layered
from .legend import Legend
from .reading import box_of

_MOST_CELLS_DOUBTED = 10_000
_BETWEEN = (" ", ".", "_", "")


def legend_on(grid: type[Grid], legend: Legend, arrows: tuple[int, int, int]) -> Legend:
    """`arrows` are the values of a hollow arrow, a filled one and a typed one."""
    if not grid.is_typed_by_column:
        return legend
    own = {arrow: arrows[index % 3] for index, arrow in enumerate(grid.arrows)}
    return replace(legend, meanings={" ": -1, "": -1, **own, **legend.meanings}, gaps=True, by_column=True)


def read_on_grid(
    picture: Any, grid: type[Grid], legend: Legend, letters: list[str], place: str, remarks: Remarks | None = None
) -> tuple[Array, int]:
    """The box of values, with −1 where there is no cell; and the picture's parity."""
    layers, parity = cut(picture, legend, place), 0
    if grid.is_staggered:
        layers = _in_stagger(centered(layers), legend, place)
    elif grid.arrows:
        parity = _parity(layers, grid, legend, place)
    box = box_of(layers, is_layered(picture), legend, letters, place, remarks)
    if remarks:
        remarks.warnings += doubts_on_grid(box, grid, parity, place)
    return box, parity


def doubts_on_grid(box: Array, grid: type[Grid], parity: int, place: str) -> Iterator[str]:
    if grid.arrows and _falls_apart(box, grid, parity):
        cause = "a triangle points up where row + column is even, so this falls apart"
        yield f"{place}: {cause}; to turn each over, put _ before every row, or use ^ and v"


def centered(layers: list[Layer]) -> list[Layer]:
    """Rows with no indent, each a cell longer or shorter than the last, stand centered."""

    rows = [row for layer in layers for row in layer]
    steps = [abs(len(above) - len(below)) for layer in layers for above, below in pairwise(layer)]
    if set(steps) != {2} or any(map(_is_indented, rows)):
        return layers
    width = max(len(row) for rows in layers for row in rows)
    return [[" " * ((width - len(row)) // 2) + str(row) for row in rows] for rows in layers]


def _is_indented(row: Row) -> bool:
    """A dot with a space after it is a cell, such as a light that is off."""
    return not isinstance(row, str) or row[:1] in (" ", "_") or (row[0] == "." and row[1:2].strip() != "")


def _cells(layers: list[Layer]) -> Iterator[tuple[Position, str]]:
    for z, rows in enumerate(layers):
        for r, row in enumerate(rows):
            yield from (((z, r, c)[len(layers) == 1 :], cell) for c, cell in enumerate(row))


def _misplaced(layers: list[Layer], at: Position, cause: str, place: str) -> InputError:
    row = "".join(cell or " " for cell in layers[at[0] if len(at) == 3 else 0][at[-2]])
    shown = f"{row[max(0, at[-1] - 20) : at[-1]]}[{row[at[-1]]}]{row[at[-1] + 1 : at[-1] + 20]}"
    return InputError(f"in {shown!r}, {cause}", f"{place}, cell {list(at)}")


def _in_stagger(layers: list[Layer], legend: Legend, place: str) -> list[Layer]:
    """Checks the stagger, and blanks what stands between the cells."""
    marked = [(at, cell) for at, cell in _cells(layers) if legend.value(cell) != -1]
    sure = [at for at, cell in marked if cell not in _BETWEEN] or [at for at, _ in marked]
    stagger = sum(sure[0][-2:]) % 2 if sure else 0
    for at in sure:
        if sum(at[-2:]) % 2 != stagger:
            cause = "the cell is off the hexagons' stagger; use every second column, and shift each row by one"
            raise _misplaced(layers, at, cause, place)
    dots = {sum(at[-2:]) % 2 for at, cell in marked if cell == "."}  # a dot may be a light that is off
    if len(dots) == 2 and all(cell == "." or legend.value(cell) != legend.value(".") for _, cell in marked):
        raise InputError("a dot stands both between cells and in their places; put spaces between the cells", place)
    blanked = "." if 1 - stagger in dots else None
    return [[[" " if cell == blanked else cell for cell in row] for row in rows] for rows in layers]


def _parity(layers: list[Layer], grid: type[Grid], legend: Legend, place: str) -> int:
    """That of most arrows, which all must share."""
    arrows = [(at, cell) for at, cell in _cells(layers) if cell in grid.arrows and cell not in legend.symbols]
    parities = [(sum(at[-2:]) + grid.arrows[cell]) % 2 for at, cell in arrows]
    rows = [row.strip() for layer in layers for row in layer if isinstance(row, str)]
    is_spaced = any(len(row) > 2 for row in rows) and all(not row[1::2].strip() for row in rows)
    if is_spaced and len(set(parities)) != 1:
        raise InputError("on triangles a space is a gap; type the cells side by side, and gaps as _", place)
    usual = mode(parities or [0])
    if 1 - usual in parities:
        cause = "the triangle points the wrong way; along a row and down a column they point up and down in turn"
        raise _misplaced(layers, arrows[parities.index(1 - usual)][0], cause, place)
    return usual


def _falls_apart(box: Array, grid: type[Grid], parity: int) -> bool:
    """Whether the cells would hang together if only each pointed the other way."""
    cells = [tuple(cell) for cell in np.argwhere(box != -1).tolist()] if box.size <= _MOST_CELLS_DOUBTED else []
    as_read, turned = (bool(cells) and grid(box.ndim, parity=each).is_connected(cells) for each in (parity, 1 - parity))
    return turned and not as_read
