"""Reads a picture as numbers: the states of lights, or a cost or count for each button."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..core import caps
from ..core.errors import InputError, quoted
from ..core.fields import Array
from ..core.lazy import cached_property
from .cutting import Alphabet, Layer, cut_flat, visible

HOLE, FREE = -1, -2
_UNREAD = -3
_STANDARD = (
    dict.fromkeys([".", "~", "-", "false", "off"], 0)
    | dict.fromkeys(["*", "#", "x", "X", "true", "on"], 1)
    | {"_": HOLE, "?": FREE}
)


@dataclass(frozen=True, eq=False)
class Legend:
    """What each cell means. Digits mean themselves if `digits` is set."""

    meanings: Mapping[str, int]
    limit: int  # every value is below this
    advice: str
    digits: bool = True
    own_symbols: bool = False

    @cached_property
    def alphabet(self) -> Alphabet:
        if self.own_symbols:
            return Alphabet(symbols=frozenset(self.meanings))
        return Alphabet(frozenset(word for word in self.meanings if len(word) > 1), numbers=self.limit > 10)

    @cached_property
    def dtype(self) -> type[np.signedinteger[Any]]:
        return np.int8 if self.limit <= 64 else np.int64

    @cached_property
    def table(self) -> bytes:
        return bytes(self.value(chr(code)) % 256 if code < 128 else _UNREAD % 256 for code in range(256))

    def value(self, cell: str) -> int:
        known = self.meanings.get(cell)
        if known is None and len(cell) > 1:
            known = self._words.get(cell.lower())
        if known is None and self.digits and cell.isascii() and cell.isdecimal() and len(cell) < 30:
            known = int(cell)
        return known if known is not None and known < self.limit else _UNREAD

    @cached_property
    def _words(self) -> dict[str, int]:
        return {word.lower(): value for word, value in self.meanings.items() if len(word) > 1}


NUMBERS = Legend(_STANDARD, caps.STATES, "write a whole number from 0 up")


@lru_cache(64)
def legend_of(states: int, symbols: tuple[str, ...] | None) -> Legend:
    """The legend of a flip game. No `states` means unbounded."""
    limit = states or caps.STATES
    if symbols is None:
        advice = "name the picture's symbols, state 0 first, with `symbols` or --symbols (such as OX)"
        return Legend(_STANDARD, limit, advice)
    symbols = tuple(visible(symbol).strip() for symbol in symbols)
    if len(set(symbols)) < len(symbols) or not all(symbols):
        raise InputError("each symbol must be visible, and differ from the others", "symbols")
    if len(symbols) > limit:
        raise InputError(f"there are {len(symbols)} symbols for {states} states; set `states` or --states", "symbols")
    meanings = {"_": HOLE, "?": FREE} | {symbol: state for state, symbol in enumerate(symbols)}
    return Legend(meanings, limit, f"the symbols are {quoted(list(symbols))}", digits=False, own_symbols=True)


def read_grid(picture: Any, legend: Legend, place: str) -> Array:
    """A two-dimensional array of values, `HOLE` and `FREE`."""
    if isinstance(picture, np.ndarray) and picture.dtype.kind in "biu" and not legend.own_symbols:
        return _from_array(picture, legend, place)
    rows = cut_flat(picture, legend.alphabet, place)
    caps.enforce(len(rows) * len(rows[0]), caps.LIGHTS, "cells", place)
    text = "".join([row if isinstance(row, str) else "".join(row) for row in rows])
    if legend.dtype is np.int8 and text.isascii() and all(isinstance(row, str) or all(row) for row in rows):
        coded = text.encode().translate(legend.table)
        if len(coded) == len(rows) * len(rows[0]) and _UNREAD % 256 not in coded:
            return np.frombuffer(coded, np.int8).reshape(len(rows), -1)
    values = {cell: legend.value(cell) for cell in set().union(*rows)}
    if _UNREAD in values.values():
        raise _unreadable(rows, values, legend, place)
    return np.array([[values[cell] for cell in row] for row in rows], legend.dtype)


def read_list(values: Any, legend: Legend, place: str) -> Array:
    """One value for each light or button that is on no grid."""
    if isinstance(values, list | tuple) and not any(isinstance(value, list | tuple) for value in values):
        are_states = values and all(type(value) is int and 0 <= value < legend.limit for value in values)
        if are_states and not (legend.own_symbols and all(str(value) in legend.meanings for value in values)):
            return np.array(values, legend.dtype)
        values = [values]
    grid = read_grid(values, legend, place)
    if 1 not in grid.shape:
        raise InputError("without a grid, this is one flat list", place)
    return grid.ravel()


def _from_array(array: Array, legend: Legend, place: str) -> Array:
    if array.ndim not in (1, 2) or not array.size:
        raise InputError(f"an array of shape {array.shape} is no flat picture", place)
    caps.enforce(array.size, caps.LIGHTS, "cells", place)
    array = np.atleast_2d(array)
    if array.dtype.kind != "b" and (array.max() >= legend.limit or (array.dtype.kind == "i" and array.min() < 0)):
        at = np.argwhere((array >= legend.limit) | (array < 0))[0]
        raise _out_of_range(str(array[tuple(at)]), legend, f"{place}, cell {at.tolist()}")
    return array.astype(legend.dtype, order="C")


def _out_of_range(cell: str, legend: Legend, place: str) -> InputError:
    if cell.startswith("-"):
        return InputError(f"{cell[:30]} is negative; write a whole number from 0 up", place)
    if place.startswith("rule"):
        return InputError(f"a rule's picture holds only 0 and 1, not {cell[:30]}", place)
    if legend.limit == caps.STATES:
        return InputError(f"{cell[:30]} is too large; the limit is {caps.STATES - 1:,}", place)
    return InputError(
        f"state {cell[:30]} is out of range, as {legend.limit} states run from 0 to {legend.limit - 1}; "
        "set `states` (--states), or `symbols` (--symbols) if they count from 1"
        + "; or if this row is a header, remove it"
        * ("cell [0, " in place),
        place,
    )


def _unreadable(rows: Layer, values: dict[str, int], legend: Legend, place: str) -> InputError:
    at, cell = next(
        ([r, c], cell) for r, row in enumerate(rows) for c, cell in enumerate(row) if values[cell] == _UNREAD
    )
    place = f"{place}, cell {at}"
    if legend.digits and cell.isascii() and cell.lstrip("-").isdecimal():
        return _out_of_range(cell, legend, place)
    if not cell:
        return InputError("the cell is empty; write its value, or _ for a hole", place)
    return InputError(f"cannot tell what {quoted(cell)} means; {legend.advice}", place)
