"""What the text and the drawing of a result both show."""

from __future__ import annotations

from typing import NamedTuple, cast

from ...core.result import Result
from .puzzle import EdgeMatching
from .tiles import Sides, TilePlacement, read_placements, turned


class View(NamedTuple):
    """The tiles on the board, and those beside it."""

    puzzle: EdgeMatching
    board: dict[tuple[int, int], tuple[int, Sides]]  # each tile's index, and its sides as it lies
    spare: list[int]
    hinted: TilePlacement | None


def view_of(result: Result) -> View:
    """The solution; or else the most tiles that a search has placed; or else the given tiles, with any hint."""
    puzzle = cast(EdgeMatching, result.puzzle)
    hinted = read_placements([result.hint], "hint") if result.hint and not result.lift else ()
    answer = result.solution or result.partial
    placements = answer.placements if answer else (*puzzle.given, *hinted)
    board = {at: (tile, turned(puzzle.sides[tile], turns)) for tile, at, turns in placements}
    used = {each.tile for each in placements}
    spare = [tile for tile in range(len(puzzle.sides)) if tile not in used]
    return View(puzzle, board, spare, hinted[0] if hinted else None)
