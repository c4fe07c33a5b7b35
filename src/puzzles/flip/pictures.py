"""A flip game's pictures, flat or solid and on any grid."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from ...core.errors import InputError, quoted
from ...core.fields import Array
from ...core.remarks import Remarks
from ...geometry import Grid
from ...pictures import Legend, legend_on, read_grid, read_list, read_on_grid
from ...pictures.cutting import cut, is_layered
from ...pictures.on_grids import centered
from ...pictures.reading import box_of
from .legends import HOLE

ARROWS = 0, 1, 1  # a hollow triangle is off


def read_board(
    picture: Any, grid: type[Grid], legend: Legend, place: str, remarks: Remarks | None = None
) -> tuple[Array, int]:
    """The states, with `HOLE` where there is no cell; and the picture's parity."""
    if grid.is_typed_by_column:
        return read_on_grid(picture, grid, legend_on(grid, legend, ARROWS), [], place, remarks)
    if (pictures := _layers_of(picture, legend)) is None:
        return read_grid(picture, legend, place, remarks), 0
    return _stacked(pictures, grid, legend, place), 0


def _stacked(pictures: list[Any], grid: type[Grid], legend: Legend, place: str) -> Array:
    layers = [read_grid(each, legend, f"{place}, layer {z}") for z, each in enumerate(pictures)]
    if grid.has_alike_axes and len({layer.shape for layer in layers}) > 1:
        raise InputError("a blank line or one more list makes layers, and these differ in size; draw holes as _", place)
    box = np.full((len(layers), *np.max([layer.shape for layer in layers], axis=0)), HOLE, legend.dtype)
    for whole, layer in zip(box, layers, strict=True):
        whole[: layer.shape[0], : layer.shape[1]] = layer
    return box


def read_like(
    picture: Any, grid: Grid | None, shape: tuple[int, ...], legend: Legend, place: str, holes: Array | None = None
) -> Array:
    """Values for the cells of a board that is known. What stands between the cells is not looked at."""
    if grid is None or len(shape) == 1:
        return read_list(picture, legend, place)
    if not grid.is_typed_by_column:
        is_solid = len(shape) == 3 and is_layered(picture)
        return (
            _stacked(list(picture), type(grid), legend, place)
            if is_solid
            else read_board(picture, type(grid), legend, place)[0]
        )
    legend = legend_on(type(grid), legend, ARROWS)
    layers = cut(picture, legend, place)
    box = box_of(centered(layers) if grid.is_staggered else layers, is_layered(picture), legend, [], place)
    lacking = [(0, side - own) for side, own in zip(shape, box.shape, strict=False)]
    if lacking and lacking[-1][1] == 1 and holes is not None and holes[..., 0].all():
        lacking[-1] = 1, 0  # the board's first column is free, which an indent cannot say
    return np.pad(box, lacking, constant_values=HOLE) if box.ndim == len(shape) and np.min(lacking) >= 0 else box


def read_shaped(picture: Any, grid: Grid | None, legend: Legend, shape: tuple[int, ...], place: str) -> Array:
    values = read_like(picture, grid, shape, legend, place)
    if values.shape != shape:
        raise InputError(f"this is {sides_of(values.shape)}, but should be {sides_of(shape)}", place)
    return values


def _layers_of(picture: Any, legend: Legend) -> list[Any] | None:
    """None if it is flat. In a list of lists, a string that can be one cell is one."""
    if isinstance(picture, str):
        layers = (
            re.split(r"\n\s*\n", picture.strip()) if "[" not in picture and re.search(r"\n[ \t\r]*\n", picture) else ()
        )
        return list(layers) if len(layers) > 1 else None
    if not is_layered(picture):
        return None
    is_row = (_is_row(row, legend) for part in picture for row in part)
    return list(picture) if any(is_row) else None


def _is_row(item: Any, legend: Legend) -> bool:
    return (
        not legend.is_one_cell(item.strip(), True)
        if isinstance(item, str)
        else isinstance(item, list | tuple | np.ndarray)
    )


def sides_of(shape: tuple[int, ...]) -> str:
    return "×".join(map(quoted, shape)) if len(shape) > 1 else f"{shape[0]} long"
