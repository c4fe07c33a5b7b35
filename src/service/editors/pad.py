"""The pad on which a piece is drawn. Each stroke changes the puzzle at once, and so is kept and can be undone."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import count
from operator import add, sub
from typing import cast

import numpy as np

from ...core.errors import InputError
from ...core.fields import Array, Position
from ...core.numbers import json_safe
from ...kinds import from_fields
from ...pieces import Shape
from ...puzzles.tiling.drawing import paint_shape
from ...puzzles.tiling.puzzle import Tiling
from .boards import MOST_CELLS, Board, boards_of, framed, places_of
from .controls import Control, Panel, Tool, button, number
from .editor import Editor
from .inactive import draft_of, edited
from .reports import Status
from .state import LONGEST_PIECE, State
from .tiling_draft import PLAIN
from .tiling_setup import brushes, color_choice


def opened(state: State, piece: Shape, before: State | None = None) -> State:
    """The state with this piece on the pad, a cell away from the top and left edges. Cancel goes back to `before`."""
    state = state.selecting(before_pad=json_safe((before or state).puzzle.to_dict()))
    *layer, row, column = min(piece.cells)
    margin = 2 if cast(Tiling, state.puzzle).layout.grid.has_junctions else 1  # by 1, level sticks would be upright
    return state.selecting(piece=piece.name, pad=(*layer, row + margin, column + margin), tool=None, orientation=None)


def with_new_piece(state: State) -> State:
    draft = draft_of(state)
    name = next(str(number) for number in count(1) if str(number) not in draft.pieces)
    draft.pieces[name] = {"name": name}
    draft.shapes[name] = {(0, 1) if draft.grid.has_junctions else (0,) * draft.grid.dimensions: PLAIN}
    added = edited(state, draft)
    return opened(added, cast(Tiling, added.puzzle).layout.pieces[-1], state)


class PadEditor(Editor[Tiling]):
    """The editor that takes the place of a tiling's while one of its pieces is drawn."""

    untitled = "Your tiling"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._draft = draft_of(state)
        self._name = self.selection.piece or ""
        cells = self._draft.shapes[self._name]
        shift = tuple(map(sub, self.selection.pad or (), min(cells)))
        self._cells = {tuple(map(add, cell, shift)): symbol for cell, symbol in cells.items()}
        # The pad grows to hold the piece, and each of its cells is drawn.
        if np.min(list(self._cells)) < 0 or np.max(list(self._cells)) > LONGEST_PIECE + 1:
            raise InputError("the piece lies off the pad", "selection.pad")
        if self._is_cell().size > MOST_CELLS:
            raise InputError(
                f"the piece needs a pad of more than {MOST_CELLS:,} cells; change it in a file", "selection.pad"
            )

    def _is_cell(self) -> Array:
        """A mask of the piece's cells, as large as the pad."""
        side = self.selection.pad_side
        grid = self._draft.grid
        least = (max(2, side // 2), side, 2 * side - 1 if grid.is_typed_by_column else side)[-grid.dimensions :]
        if grid.has_junctions:
            least = (2 * side - 1, 2 * side - 1)  # so many points along a side
        is_cell = np.zeros(np.maximum(least, np.max(list(self._cells), axis=0) + 1), bool)
        is_cell[tuple(zip(*self._cells, strict=True))] = True
        return is_cell

    def places(self) -> Array:
        return places_of(self._draft.grid, self._is_cell())

    def _draw(self, symbol: str | None, cells: list[Position]) -> State:
        drawn = {cell: it for cell, it in (self._cells | dict.fromkeys(cells, symbol)).items() if it}
        if not drawn:
            raise InputError("a piece needs a cell; draw another before you erase this one")
        self._draft.shapes[self._name] = drawn
        return edited(self.state, self._draft).selecting(pad=min(drawn))

    def _done(self) -> State:
        return self.state.selecting(pad=None, before_pad=None, tool=None)

    def _cancel(self) -> State:
        return State(from_fields(self.selection.before_pad or {}), self.selection.emptied())

    def actions(self) -> list[Control]:
        done = button("done", "Done", self._done)
        return [done, button("cancel-piece", "Cancel", self._cancel)] if self.selection.before_pad else [done]

    def questions(self) -> list[Control]:
        return []

    def tools(self) -> list[Tool]:
        words = "Click or drag to add cells to the piece."
        tools = [Tool(id, label, words, partial(self._draw, symbol)) for id, label, symbol in brushes(self.state)]
        return [
            *tools,
            Tool("erase", "Erase", "Click or drag to take cells from the piece.", partial(self._draw, None)),
        ]

    def panels(self) -> list[Panel]:
        side = number(
            "pad-side", "Pad's side", self.selection.pad_side, 2, 30, lambda side: self.state.selecting(pad_side=side)
        )
        return [Panel("The pad", [[side, color_choice(self.state)]], "A piece's colors count on a colored board.")]

    def status(self) -> Status:
        is_whole = self._draft.grid.is_connected(list(self._cells))
        return Status(f"Drawing piece {self._name}", "" if is_whole else "Its cells are not all joined.")

    def boards(self) -> list[Board]:
        cells = self._cells
        plan = framed(replace(self._draft.grid, periods=()), self._is_cell())
        letters = sorted({*cells.values()} - {PLAIN})
        colors = {cell: [PLAIN, *letters].index(symbol) for cell, symbol in cells.items()}
        paint_shape(plan, colors, ("", *letters), list(self._draft.pieces).index(self._name))
        return boards_of(plan, "The pad", lambda cell: "a cell" if cell in cells else "empty")
