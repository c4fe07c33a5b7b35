"""An exact cover is nearly its own model."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from ..._kernels import Stop
from ...model import Array, Covering, Model, Rows
from ...puzzles.cover.puzzle import Choice, Cover
from ..encoding import Encoding, Shortcuts, Verdict


class CoverEncoding(Encoding):
    """A variable for each option that has a primary item. As in Knuth's DLX, the others are never chosen."""

    def __init__(self, puzzle: Cover) -> None:
        self._table = table = puzzle.table
        entries = list(chain.from_iterable(table.options))
        items = np.fromiter(map(itemgetter(0), entries), np.int32, len(entries))
        sizes = np.fromiter(map(len, table.options), np.int64, len(table.options))
        listed = Rows.of_sizes(sizes, items, len(table.names))
        kept = np.flatnonzero(listed.sums(items < len(table.ranges)))  # those with a primary item
        options = replace(listed, values=_color_numbers(list(map(itemgetter(1), entries)))).select(kept)
        if options.values is not None and not options.values.any():
            options = replace(options, values=None)
        self._options: list[int] = kept.tolist()
        ranges = np.array(table.ranges + [(0, 1)] * (len(table.names) - len(table.ranges)), np.int64)
        self.model = Model(
            np.ones(len(kept), np.int64),
            cover=Covering(options, ranges[:, 0].copy(), ranges[:, 1].copy()),
            costs=None if puzzle.costs is None else np.array(puzzle.costs, np.int64)[self._options],
        )

    def decode(self, values: Array) -> Choice:
        return Choice(tuple(self._options[variable] for variable in values.nonzero()[0].tolist()))

    def placement(self, variable: int) -> dict[str, Any]:
        return {"option": self._options[variable]}

    def describe(self, variable: int) -> str:
        option = self._options[variable]
        return f"option {option} ({' '.join(self._table.spelled(option))})"

    def describe_item(self, item: int) -> str:
        return f"item {self._table.names[item]}"


def _color_numbers(colors: list[str]) -> Array | None:
    """The colors numbered from 1, with 0 for no color. None if no entry has a color."""
    numbers = {"": 0}
    return np.array([numbers.setdefault(color, len(numbers)) for color in colors]) if any(colors) else None


def encode(puzzle: Cover, shortcuts: Shortcuts, stop: Stop) -> CoverEncoding | Verdict:
    encoding = CoverEncoding(puzzle)
    cover = encoding.model.cover
    assert cover is not None
    uses = np.bincount(cover.options.columns, minlength=len(cover.lower))
    is_short = uses < cover.lower
    if not shortcuts or not is_short.any():
        return encoding
    item = int(is_short.argmax())
    name = encoding.describe_item(item)
    if not uses[item]:
        return Verdict(f"no option covers {name}")
    return Verdict(f"{name} must be covered {cover.lower[item]} times, but is in only {uses[item]} of the options")
