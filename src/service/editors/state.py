"""All that the page knows of one puzzle."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from ...core.fields import Fields
from ...core.puzzle import Puzzle

LONGEST_PIECE = 60  # in rows or columns, of a tiling that the page edits

SmallPosition = Annotated[tuple[Annotated[int, Field(ge=-1000, le=1000)], ...], Field(min_length=2, max_length=3)]
Json = dict[str, Any]


class InactiveSettings(Fields):
    """A tiling's settings that have no effect for now; see `inactive.py`."""

    settings: Json = Field(default_factory=dict)
    costs: dict[str, int] = Field(default_factory=dict)  # by piece
    optional: tuple[tuple[int, ...], ...] = ()


class Selection(Fields):
    """What the user has chosen in the editor, which is no part of the puzzle: the tool, the piece, and so on."""

    tool: str | None = None  # its id; None is the editor's first tool
    piece: str | None = None  # its name
    orientation: tuple[SmallPosition, ...] | None = None  # the piece's cells as it is held, on a grid of parity 0
    is_turned_over: bool = False
    variant: int = Field(default=0, ge=0)  # which of the piece's shapes is held
    turns: int = Field(default=0, ge=0, le=3)  # of an edge-matching tile, in quarters clockwise
    pad: SmallPosition | None = None  # while the piece is being drawn, where its first cell lies on the pad
    before_pad: Json | None = None  # and the problem as it was, which Cancel brings back
    pad_side: int = Field(default=6, ge=2, le=30)
    color: str = Field(default="r", max_length=1)
    cell: float = 15  # in millimeters, for cutting or printing pieces
    gap: float = 0.2  # likewise
    paper: Literal["a4", "letter"] = "a4"
    inactive: InactiveSettings = InactiveSettings()
    asked: str | None = None  # the id of the button that last started work

    def emptied(self) -> Selection:
        """With no tool or piece chosen, and the same preferences."""
        return Selection(
            pad_side=self.pad_side,
            color=self.color,
            cell=self.cell,
            gap=self.gap,
            paper=self.paper,
            inactive=self.inactive,
        )


@dataclass(frozen=True)
class State:
    """A puzzle, with the user's selection and the last answer. The browser stores these, for undo and reload."""

    puzzle: Puzzle
    selection: Selection
    report: Json | None = None  # the last answer of /v1/solve or of a job
    solution: Json | None = None  # the one on the board, which outlasts a count
    step: int = 0  # among the report's solutions, or its moves
    note: str | None = None  # on what was just done
    request: Json | None = None  # for the work that the page is now to start, without a `problem` if that is `puzzle`

    def selecting(self, **changes: Any) -> State:
        """With these fields of the selection changed."""
        return replace(self, selection=self.selection.model_copy(update=changes))

    def selecting_unturned(self, **changes: Any) -> State:
        """As `selecting`, with the chosen piece back in its first orientation."""
        return self.selecting(orientation=None, is_turned_over=False, variant=0, **changes)

    def played(self, puzzle: Puzzle, solution: Json | None = None) -> State:
        """The state after a move in the same puzzle. The answer that its file expects no longer holds."""
        if puzzle.expect:
            puzzle = puzzle.model_copy(update={"expect": None})
        return State(puzzle, self.selection, None, solution)

    def changed(self, puzzle: Puzzle) -> State:
        """The state after an edit. That gives another puzzle, so the description and the expected answer go."""
        name = self.puzzle.name
        if name and (self.puzzle.description or self.puzzle.expect):
            name = f"{name} (changed)"
        return State(puzzle.model_copy(update={"name": name, "description": None, "expect": None}), self.selection)
