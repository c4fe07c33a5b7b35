"""A tiling's pieces: choosing, turning and changing them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from operator import sub
from typing import Any, cast

import numpy as np
from propcache import cached_property

from ...core.errors import InputError, Violation
from ...core.fields import Position
from ...geometry import plain
from ...pieces import Placement, Shape, sets
from ...puzzles.tiling import drawing
from ...puzzles.tiling.puzzle import Tiling
from ...render.svg import svg_of
from . import pad
from .controls import Control, Panel, button, choice, named, number, text
from .inactive import draft_of, edited
from .laying import lasting_breaches
from .shaping import is_editable
from .state import State
from .tiling_draft import TilingDraft

_MOVES = {"turn and turn over": "free", "turn": "rotate", "only slide": "fixed"}
_SOLID_MOVES = {"turn and mirror": "free", "turn": "rotate", "only slide": "fixed"}
_MOST_IN_A_SMALL_SET = 2  # such as the dominoes, of which any number is meant


class Tray:
    """The panel of a tiling's pieces, and the piece that is `held`: selected, to be turned and laid."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._selection = state.selection
        self._tiling = cast(Tiling, state.puzzle)
        self._layout = self._tiling.layout
        self._grid = replace(self._layout.grid, periods=(), parity=0)  # on which the piece in hand is held
        named_so = (piece for piece in self._layout.pieces if piece.name == self._selection.piece)
        self._variants = [variant for piece in named_so for variant in piece.variants()]
        self.held = self._variants[self._selection.variant % len(self._variants)] if self._variants else None

    # The piece in hand.

    def _oriented_cells(self, piece: Shape) -> list[Position]:
        """The piece's cells: as the user has turned them if it is held, and otherwise as it was given."""
        orientation = self._selection.orientation if piece is self.held else None
        if orientation and list(map(len, orientation)) == list(map(len, piece.cells)):
            # A turn lengthens a piece less than this on any grid, and its whole box is drawn.
            if np.ptp(orientation, axis=0).max() > 4 * (np.ptp(piece.cells, axis=0).max() + 1):
                raise InputError("this is no orientation of the piece", "selection.orientation")
            return list(self._grid.fitted(orientation))
        return list(self._grid.fitted(piece.cells, self._layout.grid.parity))

    def _moved(self, move: Callable[[Position], Position], turns_over: bool = False) -> State:
        assert self.held is not None
        orientation = self._oriented_cells(self.held)
        origin = tuple(map(sub, orientation[0], self._grid.cell_of_phase(self._grid.phase(orientation[0]))))
        moved = tuple(move(tuple(map(sub, cell, origin))) for cell in orientation)
        return self._state.selecting(orientation=moved, is_turned_over=self._selection.is_turned_over != turns_over)

    def placements_on(self, cell: Position) -> Iterator[Placement]:
        """Each way to cover the cell with the piece as it is held, from that with its first cell there."""
        assert self.held is not None
        grid = self._layout.grid
        orientation = self._oriented_cells(self.held)
        for anchor in sorted(orientation):
            if self._grid.phase(anchor) == grid.phase(cell):
                cells = (plain.stepped(grid, cell, tuple(map(sub, each, anchor))) for each in orientation)
                yield Placement(self.held.name, tuple(sorted(cells)))

    def fit_on(self, cell: Position) -> Placement | Violation:
        """The first placement on this cell that the rules allow, or else why there is none.

        A rule that forbids a placement says more than that another one does not fit.
        """
        misfits, breaches = [], []
        for placement in self.placements_on(cell):
            laid = [*self._layout.placed, placement]
            try:
                self._tiling.referee.lay(laid)
            except Violation as violation:
                misfits.append(violation)
                continue
            breach = next((each for each in lasting_breaches(self._layout, laid) if each not in self._breaches), None)
            if breach is None:
                return placement
            breaches.append(Violation(breach))
        return [*breaches, *misfits, Violation("its cell points the other way")][0]

    @cached_property
    def _breaches(self) -> set[str]:
        """Those of the pieces that are laid already, as when a rule was added after them."""
        return set(lasting_breaches(self._layout, self._layout.placed))

    def take(self, name: str | None) -> State:
        return self._state.selecting_unturned(tool=None, piece=name, pad=None)

    # The panel.

    def panel(self) -> Panel:
        laid = Counter(name for name, _ in self._layout.placed)
        shown = [self.held if self.held and self.held.name == each.name else each for each in self._layout.pieces]
        tiles = [self._tile(index, piece, laid[piece.name]) for index, piece in enumerate(shown)]
        if not is_editable(self._grid):
            return Panel("Pieces", [self._turning(), tiles])
        own_sets = named(name for name in sets.SETS if self._suits(name))
        adding = [
            choice("take-set", "Take a set", None, own_sets, partial(self._with_set, False)) if own_sets else None,
            choice("add-set", "Add a set", None, own_sets, partial(self._with_set, True)) if own_sets else None,
            button("draw-new-piece", "Draw a new piece", partial(pad.with_new_piece, self._state)),
        ]
        return Panel("Pieces", [self._turning(), tiles, *(self._held_rows(self.held) if self.held else ()), adding])

    def _turning(self) -> list[Control]:
        """The buttons that turn a piece. They are there with none held too, so that the panel does not jump."""
        orient = self.held.orient if self.held else "fixed"
        cells: list[Position] = self._oriented_cells(self.held) if self.held else [(0, 0, 0)]
        names = [("turn", "Turn"), ("tilt", "Tilt")]  # a flat piece has only the first
        turns = [
            button(id, label, partial(self._moved, turn), disabled=orient == "fixed")
            for (id, label), turn in zip(names, plain.turns(self._grid, cells), strict=False)
        ]
        mirror = partial(self._moved, partial(plain.mirrored, self._grid), True)
        return [
            *turns,
            button("mirror", "Turn over" if len(turns) == 1 else "Mirror", mirror, disabled=orient != "free"),
        ]

    def _tile(self, index: int, piece: Shape, laid: int) -> Control:
        is_held = piece is self.held
        left = drawing.copies_left(piece, laid)
        backs = self._layout.backs if is_held and self._selection.is_turned_over else range(len(self._layout.backs))
        colors = {cell: backs[color] for cell, color in zip(self._oriented_cells(piece), piece.colors, strict=True)}
        svg = svg_of(drawing.shape(self._grid, colors, self._layout.color_names, index))
        caption = piece.name if left == "1" else f"{piece.name} (×{left})"
        shown = {"svg": svg, "caption": caption, "faded": left == "0"}
        return button(
            f"piece:{piece.name}",
            f"Piece {piece.name}",
            partial(self.take, None if is_held else piece.name),
            pressed=is_held,
            **shown,
        )

    def _held_rows(self, piece: Shape) -> list[list[Control | None]]:
        moves = _MOVES if self._grid.dimensions == 2 else _SOLID_MOVES
        copies = draft_of(self._state).pieces[piece.name].get("count", 1)
        is_priced = self._layout.goal == "cheapest"
        settings = [
            text(
                "copies",
                "Copies",
                "-".join(map(str, copies)) if isinstance(copies, list) else str(copies),
                self._with_copies,
            ),
            choice("orient", "It may", piece.orient, moves, partial(self._set, "orient")),
            number("cost", "Cost", piece.cost, 0, 10**6, partial(self._set, "cost")) if is_priced else None,
        ]
        if len(self._variants) > 1:
            edit = button("next-shape", "Its next shape", self._with_next_shape)
        else:
            edit = button("redraw-piece", "Redraw it", partial(pad.opened, self._state, piece))
        removing = [
            button("remove-piece", "Remove it", partial(self._keep, False)),
            button("remove-others", "Remove the others", partial(self._keep, True)),
        ]
        return [settings, [edit, *(removing if len(self._layout.pieces) > 1 else ())]]

    def _with_next_shape(self) -> State:
        return self._state.selecting_unturned().selecting(variant=(self._selection.variant + 1) % len(self._variants))

    def _suits(self, name: str) -> bool:
        return sets.grid_of(name) is type(self._grid) and (self._grid.dimensions == 3 or not sets.is_solid(name))

    def _with(self, draft: TilingDraft, **changes: Any) -> State:
        try:
            return edited(self._state, draft, **changes).selecting_unturned()
        except InputError as error:
            if error.field and error.field.split(".")[0] == "rules":
                raise InputError("a rule is about a piece that would go; first remove it, under Rules") from None
            raise

    def _set(self, field: str, value: Any) -> State:
        assert self.held is not None
        draft = draft_of(self._state)
        draft.pieces[self.held.name][field] = value
        return self._with(draft)

    def _with_copies(self, words: str) -> State:
        if words.lower() == "any":
            return self._set("count", "any")
        match = re.fullmatch(r"([0-9]{1,9})(?:\s*(?:-|–|to|\.\.)\s*([0-9]{1,9}))?", words)
        if not match:
            raise InputError('give a number, a range such as 0-2, or "any"', "Copies")
        return self._set("count", [int(match[1]), int(match[2])] if match[2] else int(match[1]))

    def _keep(self, is_kept: bool) -> State:
        """Keeps only the held piece if `is_kept`, and otherwise only the others."""
        draft = draft_of(self._state)
        draft.pieces = {name: it for name, it in draft.pieces.items() if (name == self._selection.piece) == is_kept}
        return self._with(draft)

    def _with_set(self, is_added: bool, name: str) -> State:
        draft = draft_of(self._state)
        is_small = len(sets.pieces_of(name)) <= _MOST_IN_A_SMALL_SET
        entry = {"set": name, "count": "any"} if is_small else {"set": name}
        return self._with(draft, pieces=[*(draft.written_pieces() if is_added else ()), entry]).selecting(piece=None)
