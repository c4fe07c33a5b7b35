"""A flip game's pictures, flat or solid and on any grid."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...core.errors import InputError, quoted
from ...core.fields import Array
from ...geometry import Grid
from ...pictures import Legend, centered, legend_on, read_grid, read_list, read_on_grid, split_picture
from ...pictures.fields import is_layered
from ...pictures.values import box_of
from .legends import HOLE

ARROWS = 0, 1, 1
"""The states of a hollow triangle, a filled one and a typed one."""


def read_board(picture: Any, grid: type[Grid], legend: Legend, place: str) -> tuple[Array, int]:
    """The states, with `HOLE` where there is no cell; and the picture's parity."""
    if isinstance(picture, np.ndarray) and picture.ndim < 3 and grid.is_layered and not grid.is_typed_by_column:
        return read_grid(picture, legend, place), 0
    return read_on_grid(picture, grid, legend_on(grid, legend, ARROWS), [], place)


def read_like(
    picture: Any, grid: Grid | None, shape: tuple[int, ...], legend: Legend, place: str, holes: Array | None = None
) -> Array:
    """Values for the cells of a board that is known. What stands between the cells is not looked at."""
    if grid is None or len(shape) == 1:
        return read_list(picture, legend, place)
    if isinstance(picture, np.ndarray) and picture.ndim < 3 and grid.is_layered and not grid.is_typed_by_column:
        return read_grid(picture, legend, place)
    if len(shape) == 3 and _is_of_row_strings(picture):  # in which "22" is two cells, and no number
        picture = "\n\n".join(map("\n".join, picture))
    legend = legend_on(type(grid), legend, ARROWS)
    layers = split_picture(picture, legend, place)
    box = box_of(centered(layers) if grid.is_staggered else layers, is_layered(picture, legend), legend, [], place)
    if grid.has_alike_axes:
        return box.reshape(shape) if box.shape == shape[1:] and shape[0] == 1 else box
    lacking = [(0, side - own) for side, own in zip(shape, box.shape, strict=False)]
    if lacking and lacking[-1][1] == 1 and holes is not None and holes[..., 0].all():
        lacking[-1] = 1, 0  # the board's first column is free, which an indent cannot say
    return np.pad(box, lacking, constant_values=HOLE) if box.ndim == len(shape) and np.min(lacking) >= 0 else box


def _is_of_row_strings(picture: Any) -> bool:
    is_listed = isinstance(picture, list | tuple) and all(isinstance(layer, list | tuple) for layer in picture)
    return is_listed and all(isinstance(row, str) and row.isdecimal() for layer in picture for row in layer)


def read_net(picture: Any, grid: type[Grid], legend: Legend, place: str) -> tuple[Array, int]:
    """As `read_board`, for the net of a cube, around whose faces people tend to leave the places blank."""
    try:
        return read_board(picture, grid, legend, place)
    except InputError as error:
        rows = picture.splitlines() if isinstance(picture, str) else []
        is_uneven = len({len(row.rstrip()) for row in rows if row.strip()}) > 1
        if error.code == "ragged" or (error.code == "ambiguous" and is_uneven):
            cause = "the rows differ in length; fill a net out to a rectangle with the hole _, as in _1__/1111/_1__"
            raise InputError(cause, place, code="ragged") from None
        raise


def read_shaped(picture: Any, grid: Grid | None, legend: Legend, shape: tuple[int, ...], place: str) -> Array:
    values = read_like(picture, grid, shape, legend, place)
    if values.shape != shape:
        raise InputError(f"this is {sides_of(values.shape)}, but should be {sides_of(shape)}", place)
    return values


def sides_of(shape: tuple[int, ...]) -> str:
    return "×".join(map(quoted, shape)) if len(shape) > 1 else f"{shape[0]} long"
