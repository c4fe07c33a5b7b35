"""The summary that ends a batch: how many problems were solved, and the sum of their answers."""

from __future__ import annotations

from bisect import insort
from collections import Counter
from operator import itemgetter

from ..core.numbers import digits, rounded
from ..core.result import Result
from ..formats.families import in_words
from ..render.words import printable

_RAREST_SHOWN = 3
_UNSOLVABLE_SHOWN = 6


class Summary:
    """Adds results up. A count that a limit cut off is only a lower bound, and an unproved objective an upper one."""

    def __init__(self, is_of_counts: bool) -> None:
        self._is_of_counts = is_of_counts
        self._statuses: Counter[str] = Counter()
        self._sum: int | None = None
        self._cut_off = 0  # counts that are not complete
        self._unproved = 0  # objectives that may not be the best
        self._rarest: list[tuple[int, str]] = []  # of a family's complete counts above 0
        self._commonest = 0, ""
        self._unsolvable: list[str] = []

    @property
    def problems(self) -> int:
        return self._statuses.total()

    def add(self, result: Result) -> None:
        self._statuses[result.status] += 1
        value = result.count if self._is_of_counts else result.objective
        if value is not None:
            self._sum = (self._sum or 0) + value
        if self._is_of_counts:
            if not result.complete:
                self._cut_off += 1
        elif value is not None and result.status != "optimal":
            self._unproved += 1
        if result.varied and result.status == "infeasible" and len(self._unsolvable) < _UNSOLVABLE_SHOWN:
            self._unsolvable.append(printable(in_words(result.varied)))
        if self._is_of_counts and result.varied and result.complete and result.count:
            member = result.count, printable(in_words(result.varied))
            insort(self._rarest, member, key=itemgetter(0))
            del self._rarest[_RAREST_SHOWN:]
            self._commonest = max(self._commonest, member, key=itemgetter(0))

    def text(self, faults: int) -> str:
        """The summary's lines. `faults` is the number of problems that gave no result at all."""
        lines = [self._outcomes(faults) + self._total(faults)]
        if len(self._rarest) > 1:
            among = ", of the complete counts" if self._cut_off or faults else ""
            lines.append(f"Most solutions{among}: {_listed([self._commonest])}")
            lines.append(f"Fewest{among}: {_listed(self._rarest)}")
        if self._unsolvable:
            lines.append(f"No solution: {'; '.join(self._unsolvable)}")
            more = self._statuses["infeasible"] - len(self._unsolvable)
            if more:
                lines[-1] += f"; and {more:,} more"
        return "\n".join(lines)

    def _outcomes(self, faults: int) -> str:
        infeasible = self._statuses["infeasible"]
        unfinished = self._cut_off if self._is_of_counts else self._statuses["unknown"]
        others = {
            "not proved best": self._unproved,
            "with no solution": infeasible,
            "not counted to the end" if self._is_of_counts else "unknown": unfinished,
            "failed": faults,
        }
        rest = ", ".join(f"{count:,} {words}" for words, count in others.items() if count)
        line = f"Solved {self.problems - infeasible - unfinished:,} of {self.problems + faults:,} problems"
        return f"{line} ({rest})." if rest else f"{line}."

    def _total(self, faults: int) -> str:
        if self._sum is None:
            return ""
        total = digits(self._sum)
        if self._is_of_counts:
            if self._cut_off or faults:
                complete = f"{self.problems - self._cut_off:,} of {self.problems + faults:,} complete"
                total = f"at least {total} ({complete})"
            return f" Sum of the counts: {total}"
        if self._unproved:
            total = f"at most {total}"
        among = " of those solved" if self._statuses["unknown"] or faults else ""
        return f" Sum of the objectives{among}: {total}"


def _listed(members: list[tuple[int, str]]) -> str:
    return "; ".join(f"{rounded(count)} for {words}" for count, words in members)
