"""The questions that can be asked of a puzzle.

With `disassemble`, each also asks whether an assembly comes apart by sliding its pieces.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar, TypeAlias


@dataclass(frozen=True, slots=True)
class Solve:
    """A best solution; with `any`, the first one found. A `hint` shows only its next move.

    With `smallest_box`, the puzzle is a tiling with no board, and the best solution is that in the least box.
    """

    any: bool = False
    hint: bool = False
    trace: bool = False
    disassemble: bool = False
    smallest_box: bool = False


@dataclass(frozen=True, slots=True)
class Count:
    """How many solutions there are; with `optimal`, how many best ones.

    `distinct` adds the count up to symmetry. `by` adds a count for each "cost", for each choice of "pieces", or for
    each of the "placements". With `rotations_only`, mirror images are distinct.
    """

    optimal: bool = False
    distinct: bool = False
    by: str | None = None
    disassemble: bool = False
    rotations_only: bool = False


@dataclass(frozen=True, slots=True)
class Listing:
    """Each solution, or the first `limit`; with `optimal`, only best ones; with `distinct`, one of each orbit."""

    optimal: bool = False
    limit: int | None = None
    distinct: bool = False
    disassemble: bool = False
    rotations_only: bool = False


@dataclass(frozen=True, slots=True)
class Sample:
    """So many solutions, independent and exactly uniform; with `optimal`, among the best ones."""

    count: int = 1
    optimal: bool = False
    distinct: ClassVar[bool] = False
    disassemble: ClassVar[bool] = False


Question: TypeAlias = Solve | Count | Listing | Sample


def is_up_to_symmetry(question: Question) -> bool:
    """Whether the answer needs the classes of symmetric solutions."""
    return question.disassemble or (not isinstance(question, Solve) and question.distinct)


def keeps_mirror_images(question: Question) -> bool:
    """Whether only rotations make two solutions alike."""
    return isinstance(question, Count | Listing) and question.rotations_only


def sorted_by(question: Question) -> str | None:
    """What a count is broken down by, such as "pieces"; None if it is not."""
    return question.by if isinstance(question, Count) else None


def sees_each_solution(question: Question) -> bool:
    """Whether the solutions may have to be visited one by one, since a backend's bare count will not do."""
    return isinstance(question, Listing | Sample) or question.disassemble or sorted_by(question) is not None


NO_OBJECTIVE = "the puzzle has no objective, so `optimal` has no effect: all its solutions are equally good"
"""The warning for one who asks for the best solutions, and gets a result that `lacks_objective`."""


def lacks_objective(status: str | None, objective: object, stopped: str | None) -> bool:
    """Whether a result with these fields shows that its puzzle has no objective."""
    return status == "feasible" and objective is None and not stopped
