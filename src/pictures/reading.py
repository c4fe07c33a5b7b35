"""Gives each cell of a picture its meaning."""

from __future__ import annotations

from collections.abc import Collection
from math import prod
from typing import Any

import numpy as np

from ..core import caps
from ..core.errors import InputError, quoted
from ..core.fields import Array
from ..core.remarks import Remarks
from .cutting import Layer, cut
from .legend import UNREAD, Legend

_UNREAD_BYTE = UNREAD % 256


def read_grid(picture: Any, legend: Legend, place: str, remarks: Remarks | None = None) -> Array:
    """A flat rectangle of values."""
    if isinstance(picture, np.ndarray) and picture.dtype.kind in "biu" and not legend.symbols:
        return _from_array(picture, legend, place)
    rows = _rectangle(cut(picture, legend, place), place)
    caps.enforce(len(rows) * len(rows[0]), caps.LIGHTS, "cells", place)
    text = "".join([row if isinstance(row, str) else "".join(row) for row in rows])
    if legend.dtype is np.int8 and text.isascii() and all(isinstance(row, str) or all(row) for row in rows):
        coded = text.encode().translate(legend.table)
        if len(coded) == len(rows) * len(rows[0]) and _UNREAD_BYTE not in coded:
            _remark(
                set(text) if len(text) < 200 else [it for it in legend.characters if it in text], legend, place, remarks
            )
            return np.frombuffer(coded, np.int8).reshape(len(rows), -1)
    values = _values([rows], legend, [], place, remarks)
    return np.array([[values[cell] for cell in row] for row in rows], legend.dtype)


def read_list(values: Any, legend: Legend, place: str, remarks: Remarks | None = None) -> Array:
    """One value for each light or button that is on no grid."""
    if isinstance(values, list | tuple) and not any(isinstance(value, list | tuple) for value in values):
        are_states = values and all(type(value) is int and 0 <= value < legend.limit for value in values)
        if are_states and not (legend.symbols and all(str(value) in legend.meanings for value in values)):
            return np.array(values, legend.dtype)
        values = [values]
    grid = read_grid(values, legend, place, remarks)
    if 1 not in grid.shape:
        raise InputError("without a grid, this is one flat list", place)
    return grid.ravel()


def box_of(
    layers: list[Layer], is_solid: bool, legend: Legend, letters: list[str], place: str, remarks: Remarks | None = None
) -> Array:
    """Short rows and layers are filled up with −1. A letter that the legend lacks stands for its place in `letters`."""
    shape = (len(layers), max(map(len, layers)), max(len(row) for layer in layers for row in layer))
    caps.enforce(prod(shape), caps.CELLS, "cells in the picture's box", place)
    box, values = (
        np.full(shape, -1, np.int16 if legend.letters else legend.dtype),
        _values(layers, legend, letters, place, remarks),
    )
    for z, layer in enumerate(layers):
        for r, row in enumerate(layer):
            box[z, r, : len(row)] = [values[cell] for cell in row]
    return box if len(layers) > 1 or is_solid else box[0]


def _rectangle(layers: list[Layer], place: str) -> Layer:
    if len(layers) > 1:
        raise InputError("a blank line or one more list makes layers, but this picture must be flat", place)
    rows = layers[0]
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            cause = f"the rows are ragged: row {index} has {len(row)} cells, but row 0 has {len(rows[0])}"
            raise InputError(f"{cause}; give every row the same length", place)
    return rows


def _values(
    layers: list[Layer], legend: Legend, letters: list[str], place: str, remarks: Remarks | None
) -> dict[str, int]:
    """Of each different cell."""
    values = {
        cell: legend.value(cell)
        for cell in dict.fromkeys(cell for rows in layers for row in rows for cell in dict.fromkeys(row))
    }
    for cell, value in values.items():
        if value == UNREAD:
            if not (legend.letters and len(cell) == 1 and cell.isalpha()):
                raise _unreadable(cell, legend, f"{place}, cell {_position(cell, layers)}")
            if cell not in letters:
                caps.enforce(len(letters), caps.COLORS, "colors", place)
                letters.append(cell)
            values[cell] = letters.index(cell)
    _remark(values, legend, place, remarks)
    return values


def _position(cell: str, layers: list[Layer]) -> list[int]:
    found = (
        [z, r, c]
        for z, rows in enumerate(layers)
        for r, row in enumerate(rows)
        for c, it in enumerate(row)
        if it == cell
    )
    return next(found)[len(layers) == 1 :]


def _remark(cells: Collection[str], legend: Legend, place: str, remarks: Remarks | None) -> None:
    """Says how the symbols were read. Two that mean the same were likely meant to differ."""
    by_value: dict[int, list[str]] = {}
    for cell in sorted(cells):
        if cell.strip():
            by_value.setdefault(legend.value(cell), []).append(cell)
    letters = by_value.pop(UNREAD, [])
    for value, alike in by_value.items():
        if len(alike) > 1 and not legend.by_column and len({cell.lower() for cell in alike}) > 1:
            cause = f"{' and '.join(map(repr, alike))} all mean {_name(value, legend)}; if they differ, {legend.advice}"
            if sum(not cell.isascii() for cell in alike) > 1 and (not legend.gaps or len(by_value) == 1):
                raise InputError(cause, place)
            if remarks and (len(by_value) == 1 or not legend.gaps) and not letters:
                remarks.warnings.append(f"{place}: {cause}")
    if remarks and len(by_value) <= 12:
        read = [f"{' '.join(alike)} as {_name(value, legend)}" for value, alike in by_value.items()]
        read += [f"{' '.join(letters)} as colors"] if letters else []
        remarks.notes.append(f"{place}: read {', '.join(read)}")


def _name(value: int, legend: Legend) -> str:
    return legend.names.get(value) or f"state {value}"


def _from_array(array: Array, legend: Legend, place: str) -> Array:
    if array.ndim not in (1, 2) or not array.size:
        raise InputError(f"an array of shape {array.shape} is no flat picture", place)
    caps.enforce(array.size, caps.LIGHTS, "cells", place)
    array = np.atleast_2d(array)
    if array.dtype.kind != "b" and (array.max() >= legend.limit or (array.dtype.kind == "i" and array.min() < 0)):
        at = np.argwhere((array >= legend.limit) | (array < 0))[0]
        raise _unreadable(str(array[tuple(at)]), legend, f"{place}, cell {at.tolist()}")
    return array.astype(legend.dtype, order="C")


def _unreadable(cell: str, legend: Legend, place: str) -> InputError:
    if not cell:
        return InputError("the cell is empty; write its value, or _ for a hole", place)
    if not (legend.digits and cell.isascii() and cell.removeprefix("-").isdecimal()):
        return InputError(f"cannot tell what {quoted(cell)} means; {legend.advice}", place)
    if cell.startswith("-"):
        return InputError(f"{cell[:30]} is negative; write a whole number from 0 up", place)
    if legend.limit == caps.STATES:
        return InputError(f"{cell[:30]} is too large; the limit is {caps.STATES - 1:,}", place)
    cause = f"state {cell[:30]} is out of range, as {legend.limit} states run from 0 to {legend.limit - 1}"
    cure = "set `states` (--states), or `symbols` (--symbols) if they count from 1"
    is_at_edge = "cell [0, " in place or place.endswith(", 0]")
    return InputError(f"{cause}; {cure}" + "; or if it is a label or a header, remove those" * is_at_edge, place)
