"""Solves a flip game with rules by going through the solutions that it has without them.

Most games have only a few of those, so this takes a millisecond, where a general solver takes a hundred times that.
"""

from __future__ import annotations

from contextlib import suppress

from ..._kernels import Stop
from ...core.claims import Claim, CostsAtLeast, HasNone, HasSolution, result_of
from ...core.errors import Violation
from ...core.puzzle import Puzzle
from ...core.question import Count, Listing, Solve
from ...core.result import Result
from ...core.settings import Settings
from ...engine import run
from ...puzzles.flip.puzzle import Flip

_MOST_LISTED = 512


def best_by_listing(puzzle: Puzzle, stop: Stop) -> Result | None:
    """The result of solving. None if this is no such game, or has too many solutions without its rules."""
    if not (isinstance(puzzle, Flip) and puzzle.game.rules and puzzle.game.states) or puzzle.game.pieces:
        return None
    unruled = puzzle.model_copy(update={"rules": (), "expect": None})
    settings = Settings(workers=1)
    count = run(unruled, Count(), settings, stop=stop)
    if not count.complete or (count.count or 0) > _MOST_LISTED:
        return None
    allowed: list[HasSolution] = []

    def try_by_the_rules(one: Result) -> None:
        with suppress(Violation):
            allowed.append(HasSolution(one.backend, one.solution, puzzle.replay(one.solution)))

    listing = run(unruled, Listing(), settings, stop=stop, visit=try_by_the_rules)
    if not listing.complete:
        return None
    claims: list[Claim] = [*allowed]
    if allowed:
        claims.append(CostsAtLeast(listing.backend, min(each.cost or 0 for each in allowed)))
    else:
        claims.append(HasNone(listing.backend, "every way to the goal breaks a rule"))
    return result_of(puzzle, Solve(), claims)
