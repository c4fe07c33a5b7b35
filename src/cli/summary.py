"""The last lines of a batch."""

from __future__ import annotations

from bisect import insort
from collections import Counter
from operator import itemgetter

from ..core.numbers import digits, rounded
from ..core.result import Result
from ..formats.families import in_words
from ..render.words import printable

_RAREST_SHOWN, _UNSOLVABLE_SHOWN = 3, 6


class Summary:
    def __init__(self, is_of_counts: bool) -> None:
        self._is_of_counts, self._statuses = is_of_counts, Counter[str]()
        self._sum: int | None = None
        self._rarest: list[tuple[int, str]] = []  # of a family's finished counts above 0
        self._commonest = 0, ""
        self._unsolvable: list[str] = []

    @property
    def problems(self) -> int:
        return self._statuses.total()

    def add(self, result: Result) -> None:
        self._statuses[result.status] += 1
        if (value := result.count if self._is_of_counts else result.objective) is not None:
            self._sum = (self._sum or 0) + value
        if result.varied and result.status == "infeasible" and len(self._unsolvable) < _UNSOLVABLE_SHOWN:
            self._unsolvable.append(printable(in_words(result.varied)))
        if self._is_of_counts and result.varied and result.complete and result.count:
            member = result.count, printable(in_words(result.varied))
            insort(self._rarest, member, key=itemgetter(0))
            del self._rarest[_RAREST_SHOWN:]
            self._commonest = max(self._commonest, member, key=itemgetter(0))

    def text(self, faults: int) -> str:
        statuses = self._statuses
        counts = ((statuses["infeasible"], "with no solution"), (statuses["unknown"], "unknown"), (faults, "failed"))
        rest = ", ".join(f"{count:,} {words}" for count, words in counts if count)
        line = f"Solved {statuses['optimal'] + statuses['feasible']:,} of {self.problems + faults:,} problems"
        line += f" ({rest})." if rest else "."
        if self._sum is not None:
            line += f" Sum of the {'counts' if self._is_of_counts else 'objectives'}: {digits(self._sum)}"
        extremes = {"Most solutions": [self._commonest], "Fewest": self._rarest} if len(self._rarest) > 1 else {}
        for title, members in extremes.items():
            line += f"\n{title}: " + "; ".join(f"{rounded(count)} for {words}" for count, words in members)
        if self._unsolvable:
            more = statuses["infeasible"] - len(self._unsolvable)
            line += f"\nNo solution: {'; '.join(self._unsolvable)}" + f"; and {more:,} more" * (more > 0)
        return line
