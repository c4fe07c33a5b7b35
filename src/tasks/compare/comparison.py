"""Ranks backends as a solver competition would, by PAR-2.

PAR-2 is the penalized average runtime: the mean time, where a problem not solved counts as twice the time limit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ..._kernels import Stop
from ...core.puzzle import Puzzle
from ...core.result import Result
from .agreement import disagreements
from .runs import Plan, results_of


@dataclass(frozen=True)
class Cell:
    """A cell of the table of results: one backend on one problem. It holds the median of their runs."""

    result: Result
    limit: float

    @property
    def shortfall(self) -> str | None:
        """Why the run counts as no solve by its backend, if it does not."""
        result = self.result
        if result.stopped:
            return f"out of {result.stopped}" if result.stopped != "interrupt" else "interrupted"
        if result.status not in ("optimal", "feasible", "infeasible"):
            return result.status
        if result.seconds > self.limit:
            return "too late"
        return f"by {result.stats['answered_by']}" if "answered_by" in result.stats else None

    @property
    def is_unsearched(self) -> bool:
        """Whether presolve or the encoder gave the answer, which then says nothing about the backend."""
        return (self.shortfall or "").startswith("by ")

    @property
    def penalty(self) -> float:
        """The seconds that count toward PAR-2."""
        return self.result.seconds if self.shortfall is None or self.is_unsearched else 2 * self.limit


def cells_of(results: Sequence[Result], plan: Plan) -> dict[str, Cell]:
    """One problem's cells, by backend. Of an even number of runs, the slower of the middle two is the median."""
    runs = defaultdict(list)
    for each in results:
        runs[each.backend or ""].append(Cell(each, plan.time_limit))
    return {label: sorted(own, key=lambda cell: cell.penalty)[len(own) // 2] for label, own in runs.items()}


def fastest_of(cells: dict[str, Cell]) -> str | None:
    solved = [label for label, cell in cells.items() if cell.shortfall is None]
    return min(solved, key=lambda label: cells[label].penalty, default=None)


@dataclass
class Standing:
    """One backend's totals over all problems."""

    backend: str
    problems: int = 0
    solved: int = 0
    errors: int = 0
    fastest: int = 0
    penalty: float = 0.0
    unsearched: int = 0  # problems that presolve or the encoder answered

    @property
    def par2(self) -> float:
        """The mean time, where a problem not solved counts as twice the limit."""
        return self.penalty / self.problems


@dataclass(repr=False)
class Comparison:
    """The results in order, the backends by PAR-2, and any contradictions, which should be none."""

    plan: Plan
    results: list[Result] = field(default_factory=list)
    disagreements: list[str] = field(default_factory=list)
    _standings: dict[str, Standing] = field(default_factory=dict)

    @property
    def ranking(self) -> list[Standing]:
        return sorted(self._standings.values(), key=lambda standing: (standing.par2, -standing.solved))

    def score(self, results: Sequence[Result]) -> list[str]:
        """Takes one problem's results into the ranking, and gives their contradictions."""
        cells = cells_of(results, self.plan)
        for label, cell in cells.items():
            standing = self._standings.setdefault(label, Standing(label))
            standing.problems += 1
            standing.solved += cell.shortfall is None
            standing.unsearched += cell.is_unsearched
            standing.errors += any(each.status == "error" for each in results if each.backend == label)
            standing.fastest += label == fastest_of(cells)
            # A backend must gain nothing from an answer that it did not find, so it takes the slowest one's time.
            standing.penalty += max(each.penalty for each in cells.values()) if cell.is_unsearched else cell.penalty
        found = [f"{label_of(results[0].puzzle)}: {words}" for words in disagreements(results)]
        self.disagreements += found
        return found

    def by_problem(self) -> list[list[Result]]:
        return [list(group) for _, group in groupby(self.results, lambda each: each.source or id(each.puzzle))]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        ranks = ", ".join(f"{each.backend} {each.par2:.3g} s" for each in self.ranking)
        return f"Comparison({len(self.results)} results; PAR-2: {ranks}; {len(self.disagreements)} disagreements)"


def label_of(puzzle: Puzzle) -> str:
    return puzzle.source or puzzle.name or puzzle.kind


def compare(puzzles: Iterable[Puzzle], plan: Plan, stop: Stop | None = None) -> Comparison:
    """Performs and scores all the runs of a plan."""
    plan = plan.checked()
    comparison = Comparison(plan)
    first = 0  # where the results of the current problem begin
    for result, is_last in results_of(puzzles, plan, stop):
        comparison.results.append(result)
        if is_last:
            comparison.score(comparison.results[first:])
            first = len(comparison.results)
    return comparison
