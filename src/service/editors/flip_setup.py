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
from .flip_draft import FlipDraft, buttons_in, has_own_buttons
from .rules import rules_panel
from .state import State

_MOST_STATES_PAINTED = 10  # when the states are unbounded
_OBJECTIVES = {"presses": "presses", "buttons used": "buttons"}


class FlipSetup:
    def __init__(self, state: State) -> None:
        self._state = state
        self._flip = cast(Flip, state.puzzle)
        self._game = self._flip.game

    def tools(self) -> list[Tool]:
        tools = [
            Tool("paint", "Paint", "A click steps one light alone. Drag to paint more like it.", self._paint),
            Tool("goal", "Goal", "This shows the goal. A click steps a light of it; ? is any state.", self._paint_goal),
        ]
        if self._game.grid:
            tools.append(Tool("holes", "Holes", "A click takes a light away, or puts one back.", self._toggle_holes))
        if not has_own_buttons(self._flip) and not self._game.pieces:
            tools.append(Tool("lock", "Lock", "A click locks a button, or frees it.", self._lock))
        return tools

    def panels(self) -> list[Panel]:
        game = self._game
        flip = self._flip
        clear = button("clear", "Clear", self._clear)
        generate = button("generate", "Deal a random board", self._generate)
        states = number("states", "States", game.states, 2, 10**6, self._with_states) if game.states else None
        goal = "drawn" if isinstance(game.goal, np.ndarray) else goal_word(game)
        goals = [each for each in GOALS if game.states or each != "uniform"]
        settings = [
            states if game.moduli is None else None,
            self._rule_choice(),
            choice("goal", "Ends as", goal, named(goals), self._with_goal),
            None
            if game.pieces
            else choice(
                "objective", "Fewest", flip.objective, _OBJECTIVES, partial(self._set_keeping_presses, "objective")
            ),
        ]
        board = Panel("The game", [[clear, generate], *self._board_rows(), settings])
        return [board] if game.pieces else [board, self._rules()]

    def _board_rows(self) -> list[list[Control | None]]:
        grid = self._game.grid
        draft = FlipDraft(self._flip)
        if grid is None:
            lights = text("lights", "Lights", _typed(draft.lights), partial(self._retype, "lights"), wide=True)
            goal = text(
                "goal-lights", "Their goal", _typed(draft.drawn_goal()), partial(self._retype, "goal"), wide=True
            )
            return [[lights], [goal]]
        wrap = shaping.wrap_choice(grid, self._flip.wrap, partial(self._set, "wrap"))
        shapes = shaping.shape_choice(grid, partial(self._new_board, grid.name))
        return [
            [*shaping.size_boxes(draft.lights.shape, self._resize)],
            [shaping.grid_choice(grid, self._new_board), shapes, wrap],
        ]

    def _rule_choice(self) -> Control | None:
        flip = self._flip
        grid = self._game.grid
        if self._game.pieces or has_own_buttons(flip):
            return None
        rule = "drawn" if flip.buttons else flip.rule or "plus"
        rules = RULES if grid and grid.has_alike_axes and grid.dimensions == 2 else RULES[:2]
        return choice(
            "press-rule", "A press changes", rule, named(rules), lambda rule: self._with(rule=rule, buttons=None)
        )

    def _rules(self) -> Panel:
        rules = self._flip.to_dict().get("rules", [])
        has_neighbors = not has_own_buttons(self._flip) and not self._flip.fold
        usual: dict[str, Any] = {"no two pressed buttons are neighbors": "apart"} if has_neighbors else {}
        usual |= {f"at most {most} presses": {"max": most} for most in (3, 5, 10, 20)}
        offer = choice(
            "add-rule", "Add a rule", None, usual, lambda rule: self._set_keeping_presses("rules", [*rules, rule])
        )
        titles = [rule.title for rule in self._game.rules]
        return rules_panel(
            rules, titles, partial(self._set_keeping_presses, "rules"), [offer], "{buttons = [[0, 0], [0, 1]], max = 1}"
        )

    def _set(self, field: str, value: Any) -> State:
        return self._with(**{field: value})

    def _set_keeping_presses(self, field: str, value: Any) -> State:
        """Sets a field that leaves the board and its buttons alone, so presses can still be taken back."""
        return self._state.changed(settled(self._flip.to_dict() | {field: value}))

    def _with_goal(self, goal: str) -> State:
        """The lights are written out first, since those of a board that has only a size depend on its goal."""
        unplayed = FlipDraft(self._flip.model_copy(update={"pressed": ()}))
        pressed = self._game.pressed
        return self._with(unplayed, goal=goal, pressed=None if pressed is None else buttons_in(pressed))

    def _with(self, draft: FlipDraft | None = None, **changes: Any) -> State:
        return self._state.changed((draft or FlipDraft(self._flip)).puzzle(**changes))

    def _with_presses_kept(self, draft: FlipDraft) -> State:
        """For an edit that leaves the lights alone: Start over still brings back the board as it was dealt."""
        pressed = self._game.pressed
        if pressed is None or pressed[draft.locked].any():  # a locked button cannot have been pressed
            return self._with(draft)
        draft.lights = self._game.lights.astype(np.int64)
        return self._with(draft, pressed=self._flip.to_dict()["pressed"])

    def _states_at(self, cell: Position) -> int:
        moduli = self._game.moduli
        return (self._game.states or _MOST_STATES_PAINTED) if moduli is None else int(moduli[cell])

    def _paint(self, cells: list[Position]) -> State:
        """Steps the first cell to its next state, and gives that state to the rest of the stroke."""
        draft = FlipDraft(self._flip)
        brush = (draft.lights[cells[0]] + 1) % self._states_at(cells[0])
        for cell in cells:
            draft.lights[cell] = brush % self._states_at(cell)
        return self._with(draft)

    def _paint_goal(self, cells: list[Position]) -> State:
        draft = FlipDraft(self._flip)
        goal = draft.drawn_goal()
        brush = max(0, goal[cells[0]] + 1)
        for cell in cells:
            goal[cell] = brush if brush < self._states_at(cell) else FREE
        return self._with_presses_kept(draft)

    def _toggle_holes(self, cells: list[Position]) -> State:
        draft = FlipDraft(self._flip)
        _toggle(draft.holes, cells)
        return self._with(draft)

    def _lock(self, cells: list[Position]) -> State:
        draft = FlipDraft(self._flip)
        _toggle(draft.locked, cells)
        return self._with_presses_kept(draft)

    def _clear(self) -> State:
        """Turns all lights off and selects Paint, since a board is cleared to enter another."""
        draft = FlipDraft(self._flip)
        draft.lights[...] = 0
        return self._with(draft).selecting(tool="paint")

    def _generate(self) -> State:
        fields = FlipDraft(self._flip).puzzle().to_dict()
        return self._state.changed(api.generate(**fields, seed=secrets.randbits(32))).selecting(tool=None)

    def _resize(self, shape: tuple[int, ...]) -> State:
        draft = FlipDraft(self._flip)
        draft.resize(shape)
        return self._with(draft)

    def _retype(self, field: str, words: str) -> State:
        states = words.replace(",", " ").split()
        for state in states:
            if not state.isdecimal() and (state, field) != ("?", "goal"):
                raise InputError(f"{quoted(state)} is no state; type a number for each light, with spaces between")
        return self._set(field, states)

    def _with_states(self, states: int) -> State:
        draft = FlipDraft(self._flip)
        draft.set_states(states)
        return self._with(draft)

    def _new_board(self, grid: str, size: str | None = None) -> State:
        states = self._game.states if self._game.moduli is None and self._game.states else 2
        fresh = Flip(grid=grid, size=size or shaping.FIRST_SIZES[grid], states=states)
        return replace(self._state.changed(fresh), note=shaping.REPLACED)


def _toggle(marks: Array, cells: list[Position]) -> None:
    """Sets or clears the marks of a stroke: all become the opposite of what the first was."""
    marks[tuple(zip(*cells, strict=True))] = not marks[cells[0]]


def _typed(states: Array) -> str:
    return " ".join("?" if state == FREE else str(state) for state in states.tolist())
