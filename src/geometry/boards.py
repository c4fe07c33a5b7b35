"""From a puzzle's `size` and `wrap` to its cells and its grid."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from ..core import caps
from ..core.errors import InputError, quoted, unknown
from ..core.fields import Array
from .grid import Grid
from .tables import GRIDS


def cells_of_size(grid: type[Grid], size: tuple[int, ...] | str, wrap: bool | str) -> Array:
    """A Boolean array that marks the cells of a board with this `size`.

    A size is a named shape such as "hexagon:4", or the sides, which the caller has checked against its limit.
    """
    if not isinstance(size, str):
        if len(size) not in (2, 3):
            raise InputError("this is [rows, columns] or [layers, rows, columns]", "size")
        if len(size) not in grid.possible_dimensions:
            form = "[rows, columns]" if len(size) == 3 else "[layers, rows, columns]"
            raise InputError(f"on {grid.cell_name}, this is {form}", "size")
        return grid(len(size)).block(size, wrap)
    name, _, side = size.partition(":")
    if not grid.shapes:
        others = " or ".join(other.name for other in GRIDS.values() if name in other.shapes) or "another"
        raise InputError(f"a grid of {grid.cell_name} has no {name}; give its sides, or the `grid` {others}", "size")
    if name not in grid.shapes:
        raise InputError(unknown(f"shape of {grid.cell_name}", name, grid.shapes), "size", code="unknown-name")
    if not re.fullmatch("[1-9][0-9]{0,8}", side):
        raise InputError(f"{quoted(side)} is no side; write a shape such as {name}:4", "size")
    dimensions = len(next(iter(grid.shapes[name](1))))
    # A flat shape's box is at most 2n rows of 4n columns, which is a hexagon's. A pyramid's is a cube.
    box = 8 * int(side) ** 2 if dimensions == 2 else int(side) ** dimensions
    caps.enforce(box, caps.CELLS, "cells in the shape's box", "size")
    positions = np.array(list(grid.shapes[name](int(side))))
    cells = np.zeros(positions.max(axis=0) + 1, bool)
    cells[tuple(positions.T)] = True
    return cells


def wrapping(grid: Grid, shape: tuple[int, ...], wrap: bool | str) -> Grid:
    """The grid with the periods that `wrap` gives to a board whose box has this shape."""
    if not wrap:
        return grid
    if not grid.is_layered:
        raise InputError(f"a board of {grid.cell_name} cannot wrap", "wrap")
    names = ("layers", "rows", "columns")[-len(shape) :]
    periods = tuple(side if wrap in (True, name) else 0 for name, side in zip(names, shape, strict=True))
    for name, period in zip(names[-2:], periods[-2:], strict=True):
        if grid.is_typed_by_column and period % 2:
            raise InputError(f"{grid.cell_name} join up only over an even number of {name}, not {period}", "wrap")
    return replace(grid, periods=periods)
