"""Setting up a flip game: the tools that paint it, and the panels of its settings and rules."""

from __future__ import annotations

import secrets
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np

from ... import api
from ...core.errors import InputError, quoted
from ...core.fields import Array, Position
from ...formats.migrations import settled
from ...puzzles.flip.boards import goal_word
from ...puzzles.flip.legends import FREE
from ...puzzles.flip.puzzle import Flip
from ...puzzles.flip.reading import GOALS
from ...puzzles.flip.wiring import RULES
from . import shaping
from .controls import Control, Panel, Tool, button, choice, named, number, text
from .flip_draft import FlipDraft, has_own_buttons
from .rules import rules_panel
from .state import State

_MOST_STATES_PAINTED = 10  # of a counter
_COUNTED = {"presses": "presses", "buttons used": "buttons"}


class FlipSetup:
    def __init__(self, state: State) -> None:
        self._state, self._flip = state, cast(Flip, state.puzzle)
        self._game = self._flip.game

    def tools(self) -> list[Tool]:
        tools = [
            Tool("Paint", "A click steps one light alone. Drag to paint more like it.", self._paint),
            Tool("Goal", "This shows the goal. A click steps a light of it; ? is any state.", self._paint_goal),
        ]
        if self._game.grid:
            tools.append(Tool("Holes", "A click takes a light away, or puts one back.", self._cut))
        if not has_own_buttons(self._flip) and not self._game.pieces:
            tools.append(Tool("Lock", "A click locks a button, or frees it.", self._lock))
        return tools

    def panels(self) -> list[Panel]:
        game, flip = self._game, self._flip
        clear, deal = button("Clear", self._clear), button("Deal a random board", self._deal)
        states = number("States", game.states, 2, 10**6, self._with_states) if game.states else None
        goal = "drawn" if isinstance(game.goal, np.ndarray) else goal_word(game)
        settings = [
            states if game.moduli is None else None,
            self._rule_choice(),
            choice("Ends as", goal, named(GOALS), partial(self._ask_for, "goal")),
            None if game.pieces else choice("Fewest", flip.objective, _COUNTED, partial(self._ask_for, "objective")),
        ]
        board = Panel("The game", [[clear, deal], *self._board_rows(), settings])
        return [board] if game.pieces else [board, self._rules()]

    def _board_rows(self) -> list[list[Control | None]]:
        grid, draft = self._game.grid, FlipDraft(self._flip)
        if grid is None:
            rows = ("Lights", "lights", draft.lights), ("Their goal", "goal", draft.drawn_goal())
            return [[text(label, _typed(row), partial(self._retype, name), wide=True)] for label, name, row in rows]
        wrap = choice("Wrap", self._flip.wrap, shaping.WRAPS, partial(self._set, "wrap"))
        shapes = shaping.shape_choice(grid, partial(self._fresh, grid.name))
        return [
            [*shaping.sides(draft.lights.shape, self._resize)],
            [shaping.grid_choice(grid, self._fresh), shapes, wrap],
        ]

    def _rule_choice(self) -> Control | None:
        flip, grid = self._flip, self._game.grid
        if self._game.pieces or has_own_buttons(flip):
            return None
        rule = "drawn" if flip.buttons else flip.rule or "plus"
        rules = RULES if grid and grid.has_alike_axes and grid.dimensions == 2 else RULES[:2]
        return choice("A press changes", rule, named(rules), lambda rule: self._with(rule=rule, buttons=None))

    def _rules(self) -> Panel:
        rules = self._flip.to_dict().get("rules", [])
        usual: dict[str, Any] = {"no two pressed buttons are neighbors": "apart"}
        usual |= {f"at most {most} presses": {"max": most} for most in (3, 5, 10, 20)}
        offer = choice("Add a rule", None, usual, lambda rule: self._ask_for("rules", [*rules, rule]))
        titles = [rule.title for rule in self._game.rules]
        return rules_panel(
            rules, titles, partial(self._ask_for, "rules"), [offer], "{buttons = [[0, 0], [0, 1]], max = 1}"
        )

    def _set(self, field: str, value: Any) -> State:
        return self._with(**{field: value})

    def _ask_for(self, field: str, value: Any) -> State:
        """The board and its buttons stay, and so what was pressed can still be taken back."""
        return self._state.changed(settled(self._flip.to_dict() | {field: value}))

    def _with(self, draft: FlipDraft | None = None, **changes: Any) -> State:
        return self._state.changed((draft or FlipDraft(self._flip)).puzzle(**changes))

    def _states_at(self, cell: Position) -> int:
        moduli = self._game.moduli
        return (self._game.states or _MOST_STATES_PAINTED) if moduli is None else int(moduli[cell])

    def _paint(self, cells: list[Position]) -> State:
        draft = FlipDraft(self._flip)
        brush = (draft.lights[cells[0]] + 1) % self._states_at(cells[0])
        for cell in cells:
            draft.lights[cell] = brush % self._states_at(cell)
        return self._with(draft)

    def _paint_goal(self, cells: list[Position]) -> State:
        goal = (draft := FlipDraft(self._flip)).drawn_goal()
        brush = max(0, goal[cells[0]] + 1)
        for cell in cells:
            goal[cell] = brush if brush < self._states_at(cell) else FREE
        return self._with(draft)

    def _cut(self, cells: list[Position]) -> State:
        _toggle((draft := FlipDraft(self._flip)).holes, cells)
        return self._with(draft)

    def _lock(self, cells: list[Position]) -> State:
        _toggle((draft := FlipDraft(self._flip)).locked, cells)
        return self._with(draft)

    def _clear(self) -> State:
        """And hands over the brush, since a board is cleared to enter another."""
        (draft := FlipDraft(self._flip)).lights[...] = 0
        return self._with(draft).holding(tool="Paint")

    def _deal(self) -> State:
        fields = FlipDraft(self._flip).puzzle().to_dict()
        return self._state.changed(api.generate(**fields, seed=secrets.randbits(32))).holding(tool=None)

    def _resize(self, shape: tuple[int, ...]) -> State:
        (draft := FlipDraft(self._flip)).resize(shape)
        return self._with(draft)

    def _retype(self, field: str, words: str) -> State:
        states = words.replace(",", " ").split()
        for state in states:
            if not state.isdecimal() and (state, field) != ("?", "goal"):
                raise InputError(f"{quoted(state)} is no state; type a number for each light, with spaces between")
        return self._set(field, states)

    def _with_states(self, states: int) -> State:
        (draft := FlipDraft(self._flip)).set_states(states)
        return self._with(draft)

    def _fresh(self, grid: str, size: str | None = None) -> State:
        states = self._game.states if self._game.moduli is None and self._game.states else 2
        fresh = Flip(grid=grid, size=size or shaping.FIRST_SIZES[grid], states=states)
        return replace(self._state.changed(fresh), note=shaping.REPLACED)


def _toggle(marks: Array, cells: list[Position]) -> None:
    """The first cell says whether the stroke sets or clears."""
    marks[tuple(zip(*cells, strict=True))] = not marks[cells[0]]


def _typed(states: Array) -> str:
    return " ".join("?" if state == FREE else str(state) for state in states.tolist())
