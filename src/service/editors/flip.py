"""Playing and showing a flip game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import cast

import numpy as np
from propcache import cached_property

from ...core.errors import InputError, Violation
from ...core.fields import Array, Position
from ...core.numbers import counted, from_json, number
from ...formats.migrations import settled
from ...puzzles.flip.puzzle import Flip, Presses
from ...puzzles.flip.replay import replay
from ...puzzles.flip.text import marks_of
from ...puzzles.flip.wiring import Links
from ...render.scene import Scene
from .boards import MOST_CELLS, Board, places_of
from .controls import Control, Panel, Tool, button
from .editor import Editor
from .files import File, booklet
from .flip_draft import buttons_in, has_own_buttons, lights_of
from .flip_look import MOST_PATTERNS, FlipLook
from .flip_setup import FlipSetup
from .reports import Status, capitalized
from .state import Json, State

_MOST_LISTED = 400


class FlipEditor(Editor[Flip]):
    untitled = "Your lights"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._game, self._setup = self.puzzle.game, FlipSetup(state)
        self._pressed = (
            np.zeros(self._game.button_shape, np.int64) if self._game.pressed is None else self._game.pressed
        )
        self._is_lit, self._has_own_buttons = lights_of(self._game), has_own_buttons(self.puzzle)

    @classmethod
    def of(cls, state: State) -> Editor[Flip]:
        game = cast(Flip, state.puzzle).game
        size, most = (
            (game.lights.size, MOST_CELLS) if game.grid else (max(game.lights.size, *game.button_shape), _MOST_LISTED)
        )
        return cls(state) if size <= most and game.states < 1 << 31 else Editor(state)

    def places(self) -> Array:
        return places_of(self._game.grid, self._is_lit) if self._game.grid else self._is_lit

    # Playing.

    def _press(self, at: Position) -> State:
        """If the solution on the board has this press, the rest of it stays."""
        if self._game.locked is not None and self._game.locked[at]:
            raise InputError("that button is locked" if self._has_own_buttons or self._is_lit[at] else "that is a hole")
        press = np.zeros_like(self._pressed)
        press[at] = 1
        puzzle = settled(self.puzzle.to_dict() | {"pressed": buttons_in(self._pressed + press)})
        if self.result.solution is None or not self.result.solution.presses[at]:
            return self.state.played(puzzle)
        rest = Presses(self.result.solution.presses - press)
        return self.state.played(puzzle, rest.to_json() if _breach(puzzle, rest.presses) is None else None)

    def _start_over(self) -> State:
        return self.state.played(self.puzzle.model_copy(update={"pressed": ()}))

    def idle_status(self) -> Status:
        if not (count := int(self._pressed.sum())):
            how = "For your own board: Clear, and click its lights; or paste it."
            return Status("Let Xomino solve it" if self._game.pieces else "Play, or press Solve", how)
        so_far, unruled = counted(count, "press", "presses"), self.puzzle.model_copy(update={"rules": ()})
        if _breach(unruled, np.zeros_like(self._pressed)) is None:
            breaches = (f"{rule.title} is broken" for rule in self._game.rules if any(rule.breaches(self._pressed)))
            if breach := next(breaches, None):
                return Status(f"The goal is reached in {so_far}, against a rule", f"{capitalized(breach)}.", "bad")
            return Status(f"You solved it in {so_far}", mood="good")
        left = self.result.solution and f"{number(int(self.result.solution.presses.sum()))} more on the marks."
        return Status(f"{so_far} so far", left or "")

    def status(self) -> Status:
        if "patterns" not in self.report:
            return super().status()
        share, quiet = (from_json(self.report[name]) for name in ("solvable_one_in", "quiet_patterns"))
        headline = "Every board is solvable" if share == 1 else f"1 board in {number(share)} is solvable"
        if not quiet:
            return Status(headline, "Every way of pressing changes something.")
        ways, basis = counted(quiet, "way of pressing changes", "ways of pressing change"), len(self.report["patterns"])
        shown = f"below are {MOST_PATTERNS} of the {basis} that" if basis > MOST_PATTERNS else "those below"
        return Status(headline, f"{ways} nothing; {shown} make the others." if quiet > basis else f"{ways} nothing.")

    # What there is to use.

    def tools(self) -> list[Tool]:
        """The first is in hand after Solve, and so must not edit the board."""
        if self._game.pieces:
            first = Tool("Look", "The pictures below show the pieces, and where they go.", lambda _: self.state, False)
        elif self._has_own_buttons:
            first = Tool("Play", "Press the buttons in the panel.", lambda _: self.state, False)
        else:
            first = Tool("Play", "A click presses a button.", lambda cells: self._press(cells[0]), False)
        return [first, *self._setup.tools()]

    def actions(self) -> list[Control]:
        return [self.ask("Solve"), self.ask("Hint", hint=True), button("Start over", self._start_over)]

    def questions(self) -> list[Control]:
        counts = [self.ask("Count", task="count"), self.ask("Count the best", task="count", optimal=True)]
        if self._game.states > 0 and not self._game.variations:
            counts.append(self.ask("Quiet patterns", task="analyze"))
        return [*counts, *super().questions()]

    def panels(self) -> list[Panel]:
        if not self._has_own_buttons:
            return self._setup.panels()
        buttons = [self._button(index) for index in range(len(self._pressed))]
        return [Panel("Buttons", [buttons], "Each with the lights that it changes."), *self._setup.panels()]

    def _button(self, index: int) -> Control:
        wiring, marks = self._game.wiring, marks_of(self.result)
        assert isinstance(wiring, Links)
        links = zip(*(each[wiring.buttons == index].tolist() for each in (wiring.lights, wiring.amounts)), strict=True)
        lights = ", ".join(f"{amount}×" * (amount != 1) + str(light) for light, amount in links)
        badge = f"press {marks[index]}" if marks is not None and marks[index] else ""
        return button(f"Button {index} ({lights})", partial(self._press, (index,)), badge=badge)

    def files(self) -> Iterator[File]:
        yield from super().files()
        yield booklet("A booklet of levels", self.puzzle)

    # What there is to see.

    @cached_property
    def _look(self) -> FlipLook:
        return FlipLook(self.result, shows_goal=self.tool is not None and self.tool.label == "Goal")

    def boards(self) -> list[Board]:
        return self._look.boards()

    def legend(self) -> Iterator[Json]:
        return self._look.legend()

    def figures(self) -> Sequence[Scene]:
        return self._look.figures(self.report.get("patterns", []))


def _breach(flip: Flip, presses: Array) -> Violation | None:
    try:
        replay(flip.game, presses)
    except Violation as violation:
        return violation
    return None
