"""An exact cover is nearly its own model."""

from __future__ import annotations

import numpy as np

from ..._kernels import Stop
from ...model import Array, Covering, Model, Rows
from ...puzzles.cover.puzzle import Choice, Cover
from ..encoding import Encoding, Shortcuts, Verdict


class CoverEncoding(Encoding):
    def __init__(self, puzzle: Cover) -> None:
        self._table = table = puzzle.table
        self._options = [option for option in range(len(table.options)) if not table.is_ignored(option)]
        rows = [table.options[option] for option in self._options]
        numbers = {"": 0}
        colors = [numbers.setdefault(color, len(numbers)) for row in rows for _, color in row]
        options = Rows.of_lists(
            [[item for item, _ in row] for row in rows],
            len(table.names),
            np.array(colors) if len(numbers) > 1 else None,
        )
        ranges = np.array(table.ranges + [(0, 1)] * (len(table.names) - len(table.ranges)), np.int64)
        self.model = Model(
            np.ones(len(rows), np.int64),
            cover=Covering(options, ranges[:, 0].copy(), ranges[:, 1].copy()),
            costs=None if puzzle.costs is None else np.array(puzzle.costs, np.int64)[self._options],
        )

    def decode(self, values: Array) -> Choice:
        return Choice(tuple(self._options[variable] for variable in values.nonzero()[0].tolist()))

    def describe(self, variable: int) -> str:
        option = self._options[variable]
        return f"option {option} ({' '.join(self._table.spelled(option))})"

    def describe_item(self, item: int) -> str:
        return f"item {self._table.names[item]}"


def encode(puzzle: Cover, shortcuts: Shortcuts, stop: Stop) -> CoverEncoding | Verdict:
    encoding = CoverEncoding(puzzle)
    cover = encoding.model.cover
    assert cover is not None
    uses = np.bincount(cover.options.columns, minlength=len(cover.lower))
    for item in np.flatnonzero(uses < cover.lower).tolist() if shortcuts else ():
        name = encoding.describe_item(item)
        if not uses[item]:
            return Verdict(f"no option covers {name}")
        return Verdict(f"{name} must be covered {cover.lower[item]} times, but is in only {uses[item]} of the options")
    return encoding
