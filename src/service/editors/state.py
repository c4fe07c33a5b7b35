"""All that the page knows of one puzzle."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field

from ...core.fields import Fields
from ...core.puzzle import Puzzle

LONGEST_PIECE = 60  # in rows or columns, of a tiling that the page edits

Near = Annotated[tuple[Annotated[int, Field(ge=-1000, le=1000)], ...], Field(min_length=2, max_length=3)]
Json = dict[str, Any]


class Shelf(Fields):
    """A tiling's settings that have no effect for now; see `shelf.py`."""

    settings: Json = Field(default_factory=dict)
    costs: dict[str, int] = Field(default_factory=dict)  # by piece
    optional: tuple[tuple[int, ...], ...] = ()


class Hand(Fields):
    """What the user holds, and has set beside the puzzle."""

    tool: str | None = None
    piece: str | None = None
    pose: tuple[Near, ...] | None = None  # the piece's cells as it is held, on a grid of parity 0
    is_turned_over: bool = False
    pad: Near | None = None  # while the piece is being drawn, where its first cell lies on the pad
    pad_side: int = Field(default=6, ge=2, le=30)
    color: str = Field(default="r", max_length=1)
    cell: float = 15
    gap: float = 0.2
    shelf: Shelf = Shelf()

    def emptied(self) -> Hand:
        return Hand(pad_side=self.pad_side, color=self.color, cell=self.cell, gap=self.gap, shelf=self.shelf)


@dataclass(frozen=True)
class State:
    puzzle: Puzzle
    hand: Hand
    report: Json | None = None  # the last answer of /v1/solve or of a job
    solution: Json | None = None  # the one on the board, which outlasts a count
    step: int = 0  # among the report's solutions, or its moves
    note: str | None = None  # on what was just done

    def holding(self, **changes: Any) -> State:
        return replace(self, hand=self.hand.model_copy(update=changes))

    def holding_unturned(self, **changes: Any) -> State:
        return self.holding(pose=None, is_turned_over=False, **changes)

    def played(self, puzzle: Puzzle, solution: Json | None = None) -> State:
        """The same puzzle, further on."""
        return State(puzzle.model_copy(update={"expect": None}) if puzzle.expect else puzzle, self.hand, None, solution)

    def changed(self, puzzle: Puzzle) -> State:
        """Another puzzle, of which what was said of this one need not hold."""
        name, was_described = self.puzzle.name, self.puzzle.description or self.puzzle.expect
        name = f"{name} (changed)" if name and was_described else name
        return State(puzzle.model_copy(update={"name": name, "description": None, "expect": None}), self.hand)
