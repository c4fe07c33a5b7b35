"""The answer that is printed for a puzzle. For a solid, it is an assembly that can be built."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from ..core.claims import result_of
from ..core.errors import InputError, Violation, warn
from ..core.puzzle import Puzzle
from ..core.question import Solve
from ..core.result import Result
from ..kinds.registry import kind_named
from ..puzzles.tiling.puzzle import Tiling
from .check import claim_of

_MOST_PIECES = 60  # of a solid that is taken apart
_NOT_TESTED = "It is not known whether this comes apart."
_LOCKED = "The pieces fit so, but cannot be put together by sliding alone."


class Solver(Protocol):
    """Solves a puzzle within the caller's limits."""

    def __call__(self, puzzle: Puzzle, /, *, disassemble: bool = False) -> Result: ...


class Answer(NamedTuple):
    """A result, and what its reader must be told about it."""

    result: Result
    caveat: str = ""


def answer_to(puzzle: Puzzle, solve: Solver) -> Answer:
    """One solution, or a best one. Where the pieces may hold each other fast, it has the moves that part them."""
    if not isinstance(puzzle, Tiling) or not _may_lock(puzzle):
        return Answer(_stored(puzzle) or solve(puzzle))
    caveat = _NOT_TESTED
    if _can_be_tested(puzzle):
        separable = solve(puzzle, disassemble=True)
        if separable.status != "infeasible":  # it has a solution, or it says that a limit ended the search
            return Answer(separable)
        caveat = _LOCKED
    result = _stored(puzzle) or solve(puzzle)
    if result.solution is None:
        return Answer(result)
    warn(f"the answer to {_name_of(puzzle)} has this note: {caveat}")
    return Answer(result, caveat)


def _stored(puzzle: Puzzle) -> Result | None:
    """The solution in the puzzle's `expect`, replayed. With an objective it is not used: no replay proves it best."""
    if puzzle.expect is None or puzzle.expect.solution is None:
        return None
    try:
        claim = claim_of(puzzle, {"solution": puzzle.expect.solution})
    except (Violation, InputError) as error:
        warn(f"{_name_of(puzzle)} is solved afresh, since the solution in its `expect` is wrong: {error}")
        return None
    result = result_of(puzzle, Solve(), [claim])
    return result if result.objective is None else None


def _may_lock(tiling: Tiling) -> bool:
    """Whether it is a solid of several layers, on a grid where pieces slide."""
    layout = tiling.layout
    has_layers = layout.cells.ndim == 3 and len(layout.cells) > 1
    return has_layers and bool(layout.grid.slides()) and not layout.grid.periods


def _can_be_tested(tiling: Tiling) -> bool:
    """Whether its pieces are few enough, and their groups are usable."""
    try:
        kind_named(tiling.kind).disassembler_for(tiling).check()
    except InputError:
        return False
    pieces = tiling.layout.pieces
    room = int(tiling.layout.cells.sum()) // min((len(piece.cells) for piece in pieces), default=1)
    stock = sum(room if piece.most is None else piece.most for piece in pieces)
    return min(room, stock) <= _MOST_PIECES


def _name_of(puzzle: Puzzle) -> str:
    return puzzle.source or puzzle.name or "a puzzle"
