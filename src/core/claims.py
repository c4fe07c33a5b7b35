"""Claims: the facts that have been established about a puzzle, each with the backend that established it.

`result_of` builds a result from claims alone. So `optimal` needs a solution and a lower bound that meets its cost, and
`infeasible` needs a refutation.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from .errors import BackendError
from .numbers import float_if_it_fits
from .puzzle import Puzzle, Solution
from .question import Count, Question, Sample, Solve, is_up_to_symmetry, sorted_by
from .result import Result, Status

Choice = tuple[str, ...]  # of pieces: their sorted names, one for each copy


@dataclass(slots=True)
class Claim:
    """One established fact."""

    by: str | None
    """The backend; None for the encoder."""


class Disassembly(NamedTuple):
    """Moves that take an assembly apart, which the puzzle's rules have replayed."""

    level: int
    moves: list[dict[str, list[int]]]


@dataclass(slots=True)
class HasSolution(Claim):
    """A solution that has been replayed by the puzzle's rules. Its cost is None if the puzzle has no objective."""

    solution: Solution
    cost: int | None
    disassembly: Disassembly | None = None


@dataclass(slots=True)
class HasPartial(Claim):
    """An unfinished answer that breaks no rule so far. It says nothing of whether there is a solution."""

    partial: Solution


@dataclass(slots=True)
class CostsAtLeast(Claim):
    """A lower bound: no solution costs less."""

    bound: int


@dataclass(slots=True)
class HasNone(Claim):
    """There is no solution. The puzzle's rules have checked the certificate, if there is one."""

    reason: str
    certificate: Any = None


@dataclass(slots=True)
class MustLift(Claim):
    """The fewest placed pieces to take back so that a solution is left, by their indices; None if nothing helps."""

    indices: list[int] | None


@dataclass(slots=True)
class HasSamples(Claim):
    """So many random solutions have been drawn, replayed and passed on."""

    drawn: int


@dataclass(slots=True)
class HasCount(Claim):
    """A count of the solutions that the question asks for: exact if it is complete, and otherwise a lower bound.

    `distinct` counts them up to symmetry, and `separable` counts the distinct ones that come apart by sliding.
    """

    count: int
    is_complete: bool
    distinct: int | None = None
    separable: int | None = None
    by_choice: Counter[Choice] | None = None
    distinct_by_choice: Counter[Choice] | None = None
    by_cost: dict[int, int] | None = None
    by_placements: list[dict[str, Any]] | None = None

    @classmethod
    def zero(cls, by: str | None, question: Question, is_complete: bool) -> HasCount:
        """A count of 0 in each figure that the question asks for."""
        tally = cls(by, 0, is_complete)
        if is_up_to_symmetry(question):
            tally.distinct = 0
        if question.disassemble:
            tally.separable = 0
        if sorted_by(question) == "cost":
            tally.by_cost = {}
        elif sorted_by(question) == "placements":
            tally.by_placements = []
        elif sorted_by(question):
            tally.by_choice = Counter()
            tally.distinct_by_choice = None if tally.distinct is None else Counter()
        return tally


@dataclass(slots=True)
class HasWeight(Claim):
    """The sum of the weights of all the solutions that the question asks for."""

    weight: Decimal


def no_solution(question: Question, by: str | None, reason: str) -> list[Claim]:
    """All that follows for the question if the puzzle has no solution."""
    if isinstance(question, Solve | Sample):
        return [HasNone(by, reason)]
    return [HasNone(by, reason), HasCount.zero(by, question, True)]


def result_of(puzzle: Puzzle, question: Question, claims: Iterable[Claim]) -> Result:
    """The result that the strongest claim of each sort allows. Of two equal claims, the earlier keeps the credit."""
    best: HasSolution | None = None
    lower_bound: CostsAtLeast | None = None
    refutation: HasNone | None = None
    tally: HasCount | None = None
    samples: HasSamples | None = None
    weight: Decimal | None = None
    partial: Solution | None = None
    lift: MustLift | None = None
    for claim in claims:
        if isinstance(claim, HasWeight):
            weight = claim.weight
        elif isinstance(claim, HasSolution) and (best is None or (claim.cost or 0) < (best.cost or 0)):
            best = claim
        elif isinstance(claim, CostsAtLeast) and (lower_bound is None or claim.bound > lower_bound.bound):
            lower_bound = claim
        elif isinstance(claim, HasCount) and (tally is None or _strength(claim) > _strength(tally)):
            tally = claim
        elif isinstance(claim, HasNone) and (refutation is None or claim.certificate is not None):
            refutation = claim
        elif isinstance(claim, HasSamples):
            samples = claim
        elif isinstance(claim, HasPartial):
            partial = claim.partial
        elif isinstance(claim, MustLift):
            lift = claim

    drawn = samples.drawn if samples else 0
    status = _status(best, lower_bound, refutation, tally.count if tally else drawn)
    credited = refutation or tally or samples or best or lower_bound
    result = Result(puzzle, status, best.cost if best else None, backend=credited.by if credited else None)
    if refutation:
        result.reason, result.certificate = refutation.reason, refutation.certificate
    elif lower_bound:
        result.bound = lower_bound.bound
    if isinstance(question, Count) and puzzle.is_weighted and (refutation or weight is not None):
        result.weighted_count = float_if_it_fits(weight or Decimal(0))
    if isinstance(question, Sample):
        result.samples = drawn
    elif not isinstance(question, Solve):
        _add_counts(result, tally or HasCount(None, 0, False))
    elif lift and lift.indices:
        result.hint = {"lift": lift.indices}
    elif lift:
        result.reason = f"{result.reason}; nor is there a solution with all the placed pieces taken back"
    elif best and question.hint:
        result.hint = puzzle.hint(best.solution)
    elif best:
        result.solution = best.solution
        result.level, result.moves = best.disassembly or (None, None)
    elif status == "unknown" and not question.hint:
        result.partial = partial
    return result


def _add_counts(result: Result, tally: HasCount) -> None:
    result.count, result.complete = tally.count, tally.is_complete
    result.distinct, result.separable = tally.distinct, tally.separable
    result.by_placements = tally.by_placements
    if tally.by_cost is not None:
        result.by_cost = [{"cost": cost, "count": count} for cost, count in sorted(tally.by_cost.copy().items())]
    if tally.by_choice is not None:
        distinct = tally.distinct_by_choice
        result.by_pieces = [
            {"pieces": list(choice), "count": count} | ({} if distinct is None else {"distinct": distinct[choice]})
            for choice, count in sorted(dict(tally.by_choice).items())  # a copy, since the count may be under way
        ]


def _strength(tally: HasCount) -> tuple[bool, int]:
    """A sort key: a complete count beats any partial one, and a higher partial count beats a lower."""
    return tally.is_complete, tally.count


def _status(
    best: HasSolution | None, lower_bound: CostsAtLeast | None, refutation: HasNone | None, solutions: int
) -> Status:
    """The status that follows from the claims. Claims that contradict each other raise `BackendError`."""
    has_some = best is not None or solutions > 0
    if refutation:
        if has_some:
            raise BackendError(f"{refutation.by} claims that there is no solution, but one was found")
        return "infeasible"
    if best and lower_bound and best.cost is not None and lower_bound.bound >= best.cost:
        if lower_bound.bound > best.cost:
            raise BackendError(
                f"{lower_bound.by} claims a bound of {lower_bound.bound}, above its solution of {best.cost}"
            )
        return "optimal"
    return "feasible" if has_some else "unknown"
