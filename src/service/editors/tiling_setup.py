"""Setting up a tiling: the tools that paint its board, and the panels of its board and rules."""

from __future__ import annotations

import secrets
from dataclasses import replace
from functools import partial
from typing import Any, cast

from ... import api
from ...core.fields import Position
from ...puzzles.tiling.puzzle import Tiling
from . import shaping, sticks
from .controls import Control, Panel, Tool, button, choice, named
from .inactive import draft_of, edited
from .rules import rules_panel
from .state import InactiveSettings, State
from .tiling_draft import PLAIN, TilingDraft
from .wording import GOALS

_BACKS = {"the same color": "same", "the other color": "opposite"}


def brushes(state: State) -> list[tuple[str, str, str]]:
    """The id, label and symbol of each tool that paints a cell, of the board or of a piece."""
    return [
        ("cell", "Cell", PLAIN),
        ("white", "White", "w"),
        ("black", "Black", "b"),
        ("color", "Color", state.selection.color),
    ]


def color_choice(state: State) -> Control:
    own = (name for name in cast(Tiling, state.puzzle).layout.color_names if name not in ("", "w", "b"))
    letters = named(sorted({*"rgyo", *own}))
    return choice(
        "color",
        "Color's letter",
        state.selection.color,
        letters,
        lambda color: state.selecting(color=color, tool="color"),
    )


class TilingSetup:
    def __init__(self, state: State) -> None:
        self._state = state
        self._tiling = cast(Tiling, state.puzzle)
        self._layout = self._tiling.layout

    def tools(self) -> list[Tool]:
        cell, *colors = (
            Tool(id, label, _help_of(symbol), partial(self._paint, symbol))
            for id, label, symbol in brushes(self._state)
        )
        gap = Tool("gap", "Gap", "Click or drag to take cells out of the board.", self._remove_cells)
        return [
            cell,
            gap,
            *colors,
            Tool("optional", "Optional", "Click or drag: such cells may stay empty.", self._toggle_optional),
        ]

    def board_panel(self) -> Panel:
        tiling = self._tiling
        grid = self._layout.grid
        checker = button("checker", "Checker it", self._checker) if grid.is_checkered else None
        is_colored = len(self._layout.color_names) > 1
        back = self._state.selection.inactive.settings.get("backs", tiling.backs)
        backs = choice("backs", "A piece's back has", back, _BACKS, partial(self._set, "backs")) if is_colored else None
        wrap = shaping.wrap_choice(grid, tiling.wrap, self._with_wrap)
        box = self._layout.cells.shape
        if grid.has_junctions:
            sizes = sticks.size_boxes(box, tiling.wrap, self._resize)
        else:
            sizes = shaping.size_boxes(box, self._resize)
        rows: list[list[Control | None]] = [
            [
                button("clear", "Clear", self._clear),
                checker,
                button("generate", "Cut it into new pieces", self._generate),
            ],
            [*sizes],
            [
                shaping.grid_choice(grid, self._new_board, has_sticks=True),
                shaping.shape_choice(grid, self._shape),
                wrap,
            ],
            [choice("goal", "Goal", tiling.goal, GOALS, partial(self._set, "goal")), color_choice(self._state), backs],
        ]
        return Panel("The board", rows)

    def rules_panel(self, held: str | None) -> Panel:
        """The panel of rules. Those on offer are about `held`, the selected piece."""
        grid = self._layout.grid
        rules = draft_of(self._state).rules
        usual: dict[str, Any] = {}
        if grid.has_alike_axes and grid.dimensions == 2 and not grid.periods and not grid.has_junctions:
            usual |= {"no four pieces meet in a point": "no-crossings", "no line runs right across": "fault-free"}
        if held is not None:
            usual[f"{held} is on the border"] = {"pieces": [held], "meets": "border"}
            usual[f"{held} is off the border"] = {"pieces": [held], "outside": "border"}
            usual[f"no two copies of {held} touch"] = {"apart": [held]}
            others = [piece.name for piece in self._layout.pieces if piece.name != held]
            usual |= {f"{held} touches {other}": {"touch": [held, other]} for other in others}
            usual |= {f"{held} is apart from {other}": {"apart": [held, other]} for other in others}
        offer = (
            choice("add-rule", "Add a rule", None, usual, lambda rule: self._set("rules", [*rules, rule]))
            if usual
            else None
        )
        titles = [rule.title for rule in self._layout.rules]
        example = '{pieces = ["X"], meets = [[0, 1]]}'
        panel = rules_panel(rules, titles, partial(self._set, "rules"), [offer], example)
        return panel._replace(words="" if held else "Choose a piece for rules about it.")

    def _with(self, draft: TilingDraft, **changes: Any) -> State:
        return edited(self._state, draft, **changes)

    def _set(self, field: str, value: Any) -> State:
        return self._with(draft_of(self._state), **{field: value})

    def _paint(self, symbol: str, cells: list[Position]) -> State:
        draft = draft_of(self._state)
        draft.cells |= dict.fromkeys(cells, symbol)
        if symbol == PLAIN:
            draft.optional -= set(cells)
        return self._with(draft)

    def _remove_cells(self, cells: list[Position]) -> State:
        draft = draft_of(self._state)
        for cell in cells:
            draft.cells.pop(cell, None)
        return self._with(draft)

    def _toggle_optional(self, cells: list[Position]) -> State:
        draft = draft_of(self._state)
        draft.cells = dict.fromkeys(cells, PLAIN) | draft.cells
        draft.optional = draft.optional - set(cells) if cells[0] in draft.optional else draft.optional | set(cells)
        return self._with(draft)

    def _clear(self) -> State:
        """Makes the board whole and plain, and selects the tool that shapes its outline."""
        draft = draft_of(self._state)
        draft.cells = dict.fromkeys(draft.places(draft.shape), PLAIN)
        draft.optional = set()
        draft.placed = []
        return self._with(draft).selecting(tool="gap")

    def _checker(self) -> State:
        draft = draft_of(self._state)
        draft.cells = {cell: "wb"[sum(cell) % 2] for cell in draft.cells}
        return self._with(draft)

    def _resize(self, shape: tuple[int, ...]) -> State:
        draft = draft_of(self._state)
        draft.resize(shape)
        return self._with(draft).selecting_unturned(pad=None)

    def _with_wrap(self, wrap: bool | str) -> State:
        draft = draft_of(self._state)
        if draft.grid.has_junctions:
            draft.resize(sticks.box_of(sticks.squares_in(draft.shape), wrap))
        return self._with(draft, wrap=wrap)

    def _shape(self, size: str) -> State:
        draft = draft_of(self._state)
        changed = self._with(draft, board=None, size=size, labels=None, blocked=None, optional=None, wrap=None)
        return changed.selecting_unturned(pad=None)

    def _generate(self) -> State:
        fields = draft_of(self._state).puzzle().to_dict()
        return self._generated_on(
            **{name: fields[name] for name in ("grid", "board", "blocked", "wrap") if name in fields}
        )

    def _new_board(self, grid: str) -> State:
        return replace(self._generated_on(grid=grid, size=shaping.FIRST_SIZES[grid]), note=shaping.REPLACED)

    def _generated_on(self, **board: Any) -> State:
        generated = api.generate("tiling", seed=secrets.randbits(32), **board)
        return replace(self._state.changed(generated), selection=self._state.selection.emptied()).selecting(
            inactive=InactiveSettings()
        )


def _help_of(symbol: str) -> str:
    what = {PLAIN: "plain cells", "w": "white cells", "b": "black cells"}.get(symbol, f"cells of the color {symbol}")
    return f"Click or drag to paint {what}."
