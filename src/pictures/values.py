"""Gives each cell of a picture its meaning, and holds the picture to one symbol for each meaning."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from math import prod
from typing import Any

import numpy as np

from ..core import caps
from ..core.errors import Advice, Choice, InputError, path_of, quoted
from ..core.fields import Array, Position
from .fields import split_picture
from .legend import NO_CELL, UNKNOWN, Layer, Legend, alphabet_of

_ALSO_HOLES = frozenset("xX#-")
"""Beside digits, people write these for a hole or a wall as often as for a state."""


def read_grid(picture: Any, legend: Legend, place: str) -> Array:
    """A flat rectangle of values."""
    if isinstance(picture, np.ndarray) and picture.dtype.kind in "biu" and not legend.symbols:
        return _from_array(picture, legend, place)
    layers = split_picture(picture, legend, place)
    if len(layers) > 1:
        raise InputError("a blank line or one more list makes layers, but this picture must be flat", place)
    return box_of(layers, False, legend, [], place)


def read_list(values: Any, legend: Legend, place: str) -> Array:
    """One value for each light or button that is on no grid."""
    if isinstance(values, list | tuple) and not any(isinstance(value, list | tuple) for value in values):
        are_states = values and all(type(value) is int and 0 <= value < legend.limit for value in values)
        if are_states and not (legend.symbols and all(str(value) in legend.meanings for value in values)):
            return np.array(values, legend.dtype)
        values = [values]
    grid = read_grid(values, legend, place)
    if 1 not in grid.shape:
        raise InputError("without a grid, this is one flat list", place)
    return grid.ravel()


def box_of(layers: list[Layer], is_solid: bool, legend: Legend, colors: list[str], place: str) -> Array:
    """The values of a picture's cells. Short rows and layers are filled up with `NO_CELL`.

    A color's value is its place in `colors`, to which new ones are added.
    """
    shape = (len(layers), max(map(len, layers)), max(map(len, chain.from_iterable(layers))))
    caps.enforce(prod(shape), caps.CELLS if legend.gaps else caps.LIGHTS, "cells in the picture's box", place)
    alphabet = alphabet_of(chain.from_iterable(layers))
    is_bytewise = len(layers) == 1 and _is_bytewise(alphabet, legend)
    values = {} if is_bytewise else _values(layers, alphabet, legend, colors, place)
    if not legend.gaps:
        _check_rectangles(layers, place)
    if is_bytewise:
        text = "".join([row if isinstance(row, str) else "".join(row) for row in layers[0]])
        box = np.frombuffer(bytearray(text, "ascii").translate(legend.table), np.int8).reshape(shape)
    else:
        box = np.full(shape, NO_CELL, np.int16 if legend.letters else legend.dtype)
        for plane, layer in zip(box, layers, strict=True):
            for line, row in zip(plane, layer, strict=False):
                line[: len(row)] = [values[cell] for cell in row]
    return box if len(layers) > 1 or is_solid else box[0]


@lru_cache(16)  # the boards of one file have the same few symbols
def _is_bytewise(alphabet: frozenset[str], legend: Legend) -> bool:
    """Whether each cell is a byte that `Legend.table` turns into its value, with nothing to refuse."""
    if legend.gaps or legend.letters or legend.dtype != np.int8 or clash_in(alphabet, legend):
        return False
    return all(len(cell) == 1 and cell.isascii() and legend.knows(cell) for cell in alphabet)


def cells_of(layers: list[Layer]) -> Iterator[tuple[Position, str]]:
    """Each cell with its position, which has a layer only if there are several."""
    for z, layer in enumerate(layers):
        for r, row in enumerate(layer):
            for c, cell in enumerate(row):
                yield ((z, r, c) if len(layers) > 1 else (r, c)), cell


def as_lists(layers: list[Layer]) -> list[Any]:
    """A picture of these cells that has only one reading."""
    lists = [[list(row) for row in layer] for layer in layers]
    return lists if len(lists) > 1 else lists[0]


def _check_rectangles(layers: list[Layer], place: str) -> None:
    for layer in layers:
        for index, row in enumerate(layer):
            if len(row) != len(layer[0]):
                cause = f"the rows are ragged: row {index} has {len(row)} cells, but row 0 has {len(layer[0])}"
                raise InputError(f"{cause}; give every row the same length", place, code="ragged")


def _values(
    layers: list[Layer], alphabet: frozenset[str], legend: Legend, colors: list[str], place: str
) -> dict[str, int]:
    """Of each different cell."""
    values = {cell: legend.value(cell) for cell in alphabet}
    if UNKNOWN in values.values():
        for position, cell in cells_of(layers):
            if values[cell] != UNKNOWN:
                continue
            if not legend.is_color(cell):
                raise InputError(why_unknown(cell, legend), place, code="unknown-symbol", position=position)
            if cell not in colors:
                caps.enforce(len(colors), caps.COLORS, "colors", place)
                colors.append(cell)
            values[cell] = colors.index(cell)
    if clash := clash_in(alphabet, legend):
        cause, spelling = clash
        respelled = as_lists([[[spelling.get(cell, cell) for cell in row] for row in layer] for layer in layers])
        choice = Choice("each symbol has its usual meaning", {path_of(place): respelled})
        raise InputError(cause, place, code="ambiguous", choices=[choice])
    return values


@lru_cache(16)  # the boards of one file have the same few symbols
def clash_in(alphabet: frozenset[str], legend: Legend) -> tuple[str, dict[str, str]] | None:
    """Why a picture of these symbols may have been meant otherwise, and how to respell it if it was not.

    Whoever types two symbols means two things by them.
    """
    by_value = defaultdict(list)
    for cell in sorted(alphabet):
        if cell.strip() and legend.knows(cell) and cell not in legend.synonyms:
            by_value[legend.value(cell)].append(cell)
    for alike in by_value.values():
        if len(alike) > 1 and len({cell.lower().lstrip("0") for cell in alike}) > 1:
            cause = f"{' and '.join(map(repr, alike))} would all mean {legend.meaning(alike[0])}; if they do, "
            cause += "write only one of them, and if not, " + legend.advice
            return cause, dict.fromkeys(alike, alike[0])
    marks = _ALSO_HOLES & alphabet
    if marks and legend.digits and not legend.gaps and any(cell.isdecimal() for cell in alphabet):
        cell = min(marks)
        cause = f"beside digits, {cell!r} could be {legend.meaning(cell)} or a hole; "
        cause += f"write it as {legend.value(cell)}, or a hole as _, or " + legend.advice
        return cause, {cell: str(legend.value(cell))}
    return None


def why_unknown(cell: str, legend: Legend) -> str:
    """The cause and the cure for a cell that has no meaning."""
    if not cell.strip():
        return "the cell is empty; write its value, or _ for a hole"
    is_number = legend.digits and cell.isascii() and cell.removeprefix("-").isdecimal()
    if is_number and cell.startswith("-"):
        return f"{cell[:30]} is negative; write a whole number from 0 up"
    if len(cell) > 1 and not legend.strangers(cell) and not (is_number and legend.limit > 10):
        cure = "bars, commas and spaces separate cells, so put each row on a line of its own"
        return f"the cells of {quoted(cell)} touch, while others stand apart; {cure}"
    if not is_number:
        return f"cannot tell what {quoted(cell)} means; " + legend.advice
    if legend.limit == caps.STATES:
        return f"{cell[:30]} is too large; the limit is {caps.STATES - 1:,}"
    cause = f"state {cell[:30]} is out of range, as {legend.limit} states run from 0 to {legend.limit - 1}"
    return cause + Advice(
        "; set `states` (--states), or `symbols` (--symbols) if they count from 1", "states", "symbols"
    )


def _from_array(array: Array, legend: Legend, place: str) -> Array:
    if array.ndim not in (1, 2) or not array.size:
        raise InputError(f"an array of shape {array.shape} is no flat picture", place)
    caps.enforce(array.size, caps.LIGHTS, "cells", place)
    array = np.atleast_2d(np.asarray(array))
    if array.dtype.kind != "b" and (array.max() >= legend.limit or array.min() < 0):
        position = np.argwhere((array >= legend.limit) | (array < 0))[0]
        cause = why_unknown(str(array[tuple(position)]), legend)
        raise InputError(cause, place, code="unknown-symbol", position=position)
    return array.astype(legend.dtype, order="C")
