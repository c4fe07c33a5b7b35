"""Setting up a tiling: the tools that paint its board, and the panels of its board and rules."""

from __future__ import annotations

import secrets
from dataclasses import replace
from functools import partial
from typing import Any, cast

from ... import api
from ...core.fields import Position
from ...puzzles.tiling.puzzle import Tiling
from . import shaping
from .controls import Control, Panel, Tool, button, choice, named
from .rules import rules_panel
from .shelf import draft_of, edited
from .state import Shelf, State
from .tiling_draft import PLAIN, TilingDraft

_GOALS = {
    "fill the board": "fill",
    "fit all pieces in": "pack",
    "cover the most cells": "most-cells",
    "lay the most pieces": "most-pieces",
    "fill with the fewest": "fewest-pieces",
    "fill at the least cost": "cheapest",
}
_BACKS = {"the same color": "same", "the other color": "opposite"}


def brushes(state: State) -> dict[str, str]:
    """The tools that paint a cell, of the board or of a piece, with their symbols."""
    return {"Cell": PLAIN, "White": "w", "Black": "b", "Color": state.hand.color}


def color_choice(state: State) -> Control:
    own = (name for name in cast(Tiling, state.puzzle).layout.color_names if name not in ("", "w", "b"))
    letters = named(sorted({*"rgyo", *own}))
    return choice("Color's letter", state.hand.color, letters, lambda color: state.holding(color=color, tool="Color"))


class TilingSetup:
    def __init__(self, state: State) -> None:
        self._state, self._tiling = state, cast(Tiling, state.puzzle)
        self._layout = self._tiling.layout

    def tools(self) -> list[Tool]:
        cell, *colors = (
            Tool(label, _help_of(symbol), partial(self._paint, symbol))
            for label, symbol in brushes(self._state).items()
        )
        gap = Tool("Gap", "Click or drag to take cells out of the board.", self._cut)
        return [cell, gap, *colors, Tool("Optional", "Click or drag: such cells may stay empty.", self._spare)]

    def board_panel(self) -> Panel:
        tiling, grid = self._tiling, self._layout.grid
        checker = button("Checker it", self._checker) if grid.is_checkered else None
        is_colored = len(self._layout.color_names) > 1
        back = self._state.hand.shelf.settings.get("backs", tiling.backs)
        backs = choice("A piece's back has", back, _BACKS, partial(self._set, "backs")) if is_colored else None
        wrap = choice("Wrap", tiling.wrap, shaping.WRAPS, partial(self._set, "wrap"))
        rows: list[list[Control | None]] = [
            [button("Clear", self._clear), checker, button("Cut it into new pieces", self._deal)],
            [*shaping.sides(self._layout.cells.shape, self._resize)],
            [shaping.grid_choice(grid, self._fresh), shaping.shape_choice(grid, self._shape), wrap],
            [choice("Goal", tiling.goal, _GOALS, partial(self._set, "goal")), color_choice(self._state), backs],
        ]
        return Panel("The board", rows)

    def rules_panel(self, held: str | None) -> Panel:
        """The rules on offer are about the piece in hand."""
        grid, rules, usual = self._layout.grid, draft_of(self._state).rules, dict[str, Any]()
        if grid.has_alike_axes and grid.dimensions == 2 and not grid.periods:
            usual |= {"no four pieces meet in a point": "no-crossings", "no line runs right across": "fault-free"}
        if held is not None:
            usual[f"{held} is on the border"] = {"pieces": [held], "meets": "border"}
            usual[f"{held} is off the border"] = {"pieces": [held], "outside": "border"}
            usual[f"no two copies of {held} touch"] = {"apart": [held]}
            others = [piece.name for piece in self._layout.pieces if piece.name != held]
            usual |= {f"{held} touches {other}": {"touch": [held, other]} for other in others}
            usual |= {f"{held} is apart from {other}": {"apart": [held, other]} for other in others}
        offer = choice("Add a rule", None, usual, lambda rule: self._set("rules", [*rules, rule])) if usual else None
        titles, example = [rule.title for rule in self._layout.rules], '{pieces = ["X"], meets = [[0, 1]]}'
        panel = rules_panel(rules, titles, partial(self._set, "rules"), [offer], example)
        return panel._replace(words="" if held else "Choose a piece for rules about it.")

    def _with(self, draft: TilingDraft, **changes: Any) -> State:
        return edited(self._state, draft, **changes)

    def _set(self, field: str, value: Any) -> State:
        return self._with(draft_of(self._state), **{field: value})

    def _paint(self, symbol: str, cells: list[Position]) -> State:
        draft = draft_of(self._state)
        draft.cells |= dict.fromkeys(cells, symbol)
        draft.optional -= set(cells) if symbol == PLAIN else set()
        return self._with(draft)

    def _cut(self, cells: list[Position]) -> State:
        draft = draft_of(self._state)
        for cell in cells:
            draft.cells.pop(cell, None)
        return self._with(draft)

    def _spare(self, cells: list[Position]) -> State:
        draft = draft_of(self._state)
        draft.cells = dict.fromkeys(cells, PLAIN) | draft.cells
        draft.optional = draft.optional - set(cells) if cells[0] in draft.optional else draft.optional | set(cells)
        return self._with(draft)

    def _clear(self) -> State:
        """To a whole plain board, with the tool in hand that draws an outline."""
        draft = draft_of(self._state)
        draft.cells, draft.optional, draft.placed = dict.fromkeys(draft.places(draft.shape), PLAIN), set(), []
        return self._with(draft).holding(tool="Gap")

    def _checker(self) -> State:
        draft = draft_of(self._state)
        draft.cells = {cell: "wb"[sum(cell) % 2] for cell in draft.cells}
        return self._with(draft)

    def _resize(self, shape: tuple[int, ...]) -> State:
        (draft := draft_of(self._state)).resize(shape)
        return self._with(draft).holding_unturned(pad=None)

    def _shape(self, size: str) -> State:
        draft = draft_of(self._state)
        changed = self._with(draft, board=None, size=size, labels=None, blocked=None, optional=None, wrap=None)
        return changed.holding_unturned(pad=None)

    def _deal(self) -> State:
        fields = draft_of(self._state).puzzle().to_dict()
        return self._cut_up(**{name: fields[name] for name in ("grid", "board", "blocked", "wrap") if name in fields})

    def _fresh(self, grid: str) -> State:
        return replace(self._cut_up(grid=grid, size=shaping.FIRST_SIZES[grid]), note=shaping.REPLACED)

    def _cut_up(self, **board: Any) -> State:
        dealt = api.generate("tiling", seed=secrets.randbits(32), **board)
        return replace(self._state.changed(dealt), hand=self._state.hand.emptied()).holding(shelf=Shelf())


def _help_of(symbol: str) -> str:
    what = {PLAIN: "plain cells", "w": "white cells", "b": "black cells"}.get(symbol, f"cells of the color {symbol}")
    return f"Click or drag to paint {what}."
