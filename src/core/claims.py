"""What has been established about a puzzle, and by whom. A result says nothing that no claim allows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from .errors import BackendError
from .puzzle import Puzzle, Solution
from .question import Question, Solve, is_up_to_symmetry, sorted_by
from .result import Result, Status

Choice = tuple[str, ...]  # of pieces: their sorted names, one for each copy


@dataclass(slots=True)
class Claim:
    by: str | None
    """The backend; None for the encoder."""


class Disassembly(NamedTuple):
    """Moves that take an assembly apart, which the puzzle's rules have replayed."""

    level: int
    moves: list[dict[str, list[int]]]


@dataclass(slots=True)
class HasSolution(Claim):
    """The puzzle's rules have replayed it. Its cost is None if the puzzle has no objective."""

    solution: Solution
    cost: int | None
    disassembly: Disassembly | None = None


@dataclass(slots=True)
class CostsAtLeast(Claim):
    """No solution costs less."""

    bound: int


@dataclass(slots=True)
class HasNone(Claim):
    """There is no solution. The puzzle's rules have checked the certificate, if there is one."""

    reason: str
    certificate: Any = None


@dataclass(slots=True)
class HasCount(Claim):
    """So many of the solutions that the question asks for: exactly if it is complete, and otherwise at least."""

    count: int
    is_complete: bool
    distinct: int | None = None
    separable: int | None = None
    by_choice: Counter[Choice] | None = None
    distinct_by_choice: Counter[Choice] | None = None

    @classmethod
    def zero(cls, by: str | None, question: Question, is_complete: bool) -> HasCount:
        """With each figure that the question asks for."""
        tally = cls(by, 0, is_complete, 0 if is_up_to_symmetry(question) else None, 0 if question.disassemble else None)
        if sorted_by(question):
            tally.by_choice = Counter()
            tally.distinct_by_choice = None if tally.distinct is None else Counter()
        return tally


def no_solution(question: Question, by: str | None, reason: str) -> list[Claim]:
    """All that follows for the question if the puzzle has no solution."""
    if isinstance(question, Solve):
        return [HasNone(by, reason)]
    return [HasNone(by, reason), HasCount.zero(by, question, True)]


def result_of(puzzle: Puzzle, question: Question, claims: Iterable[Claim]) -> Result:
    """The strongest claim of each sort. Of two equal ones the earlier keeps the credit."""
    best: HasSolution | None = None
    floor: CostsAtLeast | None = None
    refutation: HasNone | None = None
    tally: HasCount | None = None
    for claim in claims:
        if isinstance(claim, HasSolution) and (best is None or (claim.cost or 0) < (best.cost or 0)):
            best = claim
        elif isinstance(claim, CostsAtLeast) and (floor is None or claim.bound > floor.bound):
            floor = claim
        elif isinstance(claim, HasCount) and (tally is None or _strength(claim) > _strength(tally)):
            tally = claim
        elif isinstance(claim, HasNone) and (refutation is None or claim.certificate is not None):
            refutation = claim

    status = _status(best, floor, refutation, tally)
    credited = refutation or tally or best or floor
    result = Result(puzzle, status, best.cost if best else None, backend=credited.by if credited else None)
    if refutation:
        result.reason, result.certificate = refutation.reason, refutation.certificate
    elif floor:
        result.bound = floor.bound
    if not isinstance(question, Solve):
        _add_counts(result, tally or HasCount(None, 0, False))
    elif best and question.hint:
        result.hint = puzzle.hint(best.solution)
    elif best:
        result.solution = best.solution
        result.level, result.moves = best.disassembly or (None, None)
    return result


def _add_counts(result: Result, tally: HasCount) -> None:
    result.count, result.complete = tally.count, tally.is_complete
    result.distinct, result.separable = tally.distinct, tally.separable
    if tally.by_choice is not None:
        distinct = tally.distinct_by_choice
        result.by_pieces = [
            {"pieces": list(choice), "count": count} | ({} if distinct is None else {"distinct": distinct[choice]})
            for choice, count in sorted(dict(tally.by_choice).items())  # a copy, since the count may be under way
        ]


def _strength(tally: HasCount) -> tuple[bool, int]:
    return tally.is_complete, tally.count


def _status(
    best: HasSolution | None, floor: CostsAtLeast | None, refutation: HasNone | None, tally: HasCount | None
) -> Status:
    has_some = best is not None or (tally is not None and tally.count > 0)
    if refutation:
        if has_some:
            raise BackendError(f"{refutation.by} claims that there is no solution, but one was found")
        return "infeasible"
    if best and floor and best.cost is not None and floor.bound >= best.cost:
        if floor.bound > best.cost:
            raise BackendError(f"{floor.by} claims a bound of {floor.bound}, above its solution of {best.cost}")
        return "optimal"
    return "feasible" if has_some else "unknown"
