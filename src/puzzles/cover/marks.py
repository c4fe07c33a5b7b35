"""What stands in the squares of a cover that has a `drawing`."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple, cast

from ...core.result import Result
from ...render.words import printable
from .puzzle import Cover


class Mark(NamedTuple):
    """The text in one square, and whether it is a clue of the puzzle."""

    text: str = ""
    is_given: bool = False


def chosen_options(result: Result) -> list[int]:
    """The options of the result's solution, or the one of its hint."""
    return list(result.solution.options if result.solution else (result.hint or {}).values())


def marks_of(result: Result) -> list[list[Mark]]:
    """The mark in each square, by row and column; empty if the cover has no drawing."""
    cover = cast(Cover, result.puzzle)
    places = [place for _, own in cover.drawing.marks for place in own] if cover.drawing else []
    if not cover.drawing or not places:
        return []
    rows, columns = (max(axis) + 1 for axis in zip(*places, strict=True))
    grid = [[Mark()] * columns for _ in range(rows)]
    given = _given(cover)
    for option in [*chosen_options(result), *given]:
        text, own = cover.drawing.marks[option]
        for row, column in own:
            grid[row][column] = Mark(printable(text)[:12], option in given)
    return grid


def _given(cover: Cover) -> set[int]:
    """The options that are the only ones for an item that must be covered, as the clues of a Sudoku are."""
    table = cover.table
    uses = Counter(item for option in table.options for item, _ in option)
    scarce = {item for item, (least, _) in enumerate(table.ranges) if least and uses[item] == 1}
    return {index for index, option in enumerate(table.options) if any(item in scarce for item, _ in option)}
