"""Playing and showing a flip game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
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
from .flip_rest import broken_rule, rest_of
from .flip_setup import FlipSetup
from .reports import Status, capitalized
from .state import Json, State
from .wording import place_in_words, plainly

_MOST_LISTED = 400  # lights or buttons, of a game with no grid


class FlipEditor(Editor[Flip]):
    untitled = "Your lights"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._game = self.puzzle.game
        self._setup = FlipSetup(state)
        self._pressed = (
            np.zeros(self._game.button_shape, np.int64) if self._game.pressed is None else self._game.pressed
        )
        self._has_light = lights_of(self._game)
        self._has_own_buttons = has_own_buttons(self.puzzle)

    @classmethod
    def of(cls, state: State) -> Editor[Flip]:
        game = cast(Flip, state.puzzle).game
        if game.grid:
            fits = game.lights.size <= MOST_CELLS
        else:
            fits = max(game.lights.size, *game.button_shape) <= _MOST_LISTED
        return cls(state) if fits and game.states < 1 << 31 else Editor(state)

    def places(self) -> Array:
        return places_of(self._game.grid, self._has_light) if self._game.grid else self._has_light

    @cached_property
    def posed(self) -> Flip:
        return rest_of(self.puzzle)

    def listing_limit(self) -> int:
        return self.most_listed(
            100 + 8 * self._pressed.size + sum(50 * len(each.cells) * each.least for each in self._game.pieces)
        )

    # Playing.

    def asking(self, id: str, request: Json) -> State:
        """Nothing is asked once a rule is broken, and a hint comes from the solution on the board, if there is one."""
        if broken_rule(self._game) and request.get("task") != "analyze":
            return State(self.puzzle, self.selection.emptied(), note="No solution is left")
        state = super().asking(id, request)
        if request.get("hint") and self.result.solution and (move := self.puzzle.hint(self.result.solution)):
            return replace(state, request=None, note=f"{_move_in_words(move)}, as in the solution shown")
        return state

    def _press(self, at: Position) -> State:
        """Presses a button. If the solution on the board has this press, the rest of that stays in sight."""
        if self._game.locked is not None and self._game.locked[at]:
            raise InputError(
                "that button is locked" if self._has_own_buttons or self._has_light[at] else "that is a hole"
            )
        press = np.zeros_like(self._pressed)
        press[at] = 1
        puzzle = settled(self.puzzle.to_dict() | {"pressed": buttons_in(self._pressed + press)})
        if self.result.solution is None or not self.result.solution.presses[at]:
            return self.state.played(puzzle)
        rest = Presses(self.result.solution.presses - press)
        return self.state.played(puzzle, rest.to_json() if _violation(rest_of(puzzle), rest.presses) is None else None)

    def _start_over(self) -> State:
        return self.state.played(self.puzzle.model_copy(update={"pressed": ()}))

    def idle_status(self) -> Status:
        count = int(self._pressed.sum())
        if not count:
            how = "For your own board: Clear, and click its lights; or paste it."
            return Status("Let Xomino solve it" if self._game.pieces else "Play, or press Solve", how)
        so_far = counted(count, "press", "presses")
        without_rules = self.puzzle.model_copy(update={"rules": ()})
        if _violation(without_rules, np.zeros_like(self._pressed)) is None:
            for rule in self._game.rules:
                if any(rule.breaches(self._pressed)):
                    broken = f"{capitalized(plainly(rule.title))} is broken."
                    return Status(f"The goal is reached in {so_far}, against a rule", broken, "bad")
            return Status(f"You solved it in {so_far}", mood="good")
        if spent := broken_rule(self._game):
            why = f"{capitalized(plainly(spent.title))} is broken. Undo, or start over."
            return Status(f"{so_far} so far", why, "bad")
        if not self.result.solution:
            return Status(f"{so_far} so far")
        left = int(self.result.solution.presses.sum())
        return Status(f"{so_far} so far", f"{number(left)} more on the marks.")

    def status(self) -> Status:
        if "patterns" in self.report:
            return self._analysis()
        status = super().status()
        if self.result.hint:
            return status._replace(headline=f"{_move_in_words(self.result.hint)}. {status.headline}")
        if self.result.status == "infeasible" and self.posed is not self.puzzle:
            so_far = counted(int(self._pressed.sum()), "press", "presses")
            return status._replace(headline=f"No solution keeps the rules after your {so_far}")
        return status

    def _analysis(self) -> Status:
        """How many boards are solvable, and how many sets of presses change nothing."""
        share, quiet = (from_json(self.report[name]) for name in ("solvable_one_in", "quiet_patterns"))
        headline = "Every board is solvable" if share == 1 else f"1 board in {number(share)} is solvable"
        if not quiet:
            return Status(headline, "Every way of pressing changes something.")
        ways = counted(quiet, "way of pressing changes", "ways of pressing change")
        basis = len(self.report["patterns"])
        shown = f"below are {MOST_PATTERNS} of the {basis} that" if basis > MOST_PATTERNS else "those below"
        return Status(headline, f"{ways} nothing; {shown} make the others." if quiet > basis else f"{ways} nothing.")

    # What there is to use.

    def tools(self) -> list[Tool]:
        """The tools. The first is selected after Solve, and so must not edit the board."""
        if self._game.pieces:
            first = Tool(
                "look", "Look", "The pictures below show the pieces, and where they go.", lambda _: self.state, False
            )
        elif self._has_own_buttons:
            first = Tool("play", "Play", "Press the buttons in the panel.", lambda _: self.state, False)
        else:
            first = Tool("play", "Play", "A click presses a button.", lambda cells: self._press(cells[0]), False)
        return [first, *self._setup.tools()]

    def actions(self) -> list[Control]:
        return [
            self.ask("solve", "Solve"),
            self.ask("hint", "Hint", hint=True),
            button("start-over", "Start over", self._start_over),
        ]

    def questions(self) -> list[Control]:
        counts = [
            self.ask("count", "Count", task="count"),
            self.ask("count-best", "Count the best", task="count", optimal=True),
        ]
        if self._game.states > 0 and not self._game.variations:
            counts.append(self.ask("quiet-patterns", "Quiet patterns", task="analyze"))
        return [*counts, *super().questions()]

    def panels(self) -> list[Panel]:
        if not self._has_own_buttons:
            return self._setup.panels()
        buttons = [self._button(index) for index in range(len(self._pressed))]
        return [Panel("Buttons", [buttons], "Each with the lights that it changes."), *self._setup.panels()]

    def _button(self, index: int) -> Control:
        wiring = self._game.wiring
        marks = marks_of(self.result)
        assert isinstance(wiring, Links)
        links = zip(*(each[wiring.buttons == index].tolist() for each in (wiring.lights, wiring.amounts)), strict=True)
        lights = ", ".join(str(light) if amount == 1 else f"{amount}×{light}" for light, amount in links)
        badge = f"press {marks[index]}" if marks is not None and marks[index] else ""
        return button(f"press:{index}", f"Button {index} ({lights})", partial(self._press, (index,)), badge=badge)

    def files(self) -> Iterator[File]:
        yield from super().files()
        yield booklet("booklet", "A booklet of levels", self.puzzle)

    # What there is to see.

    @cached_property
    def _look(self) -> FlipLook:
        tool = self.tool.id if self.tool else None
        return FlipLook(self.result, shows_goal=tool == "goal", shows_reach=tool == "play")

    def boards(self) -> list[Board]:
        return self._look.boards()

    def legend(self) -> Iterator[Json]:
        return self._look.legend()

    def figures(self) -> Sequence[Scene]:
        return self._look.figures(self.report.get("patterns", []))


def _move_in_words(move: Json) -> str:
    if "piece" in move:
        return f"Lay piece {move['piece']} from {place_in_words(min(move['cells']))}"
    at = move["press"]
    return f"Press button {move.get('node', at)}" if isinstance(at, int) else f"Press {place_in_words(at)}"


def _violation(flip: Flip, presses: Array) -> Violation | None:
    """Why these presses do not solve the game, or None if they do."""
    try:
        replay(flip.game, presses)
    except Violation as violation:
        return violation
    return None
