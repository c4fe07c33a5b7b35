"""Makes boards for a flip game, by playing it backwards from its goal."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from propcache import cached_property

from ..._kernels import Stop
from ...core import caps
from ...core.errors import InputError
from ...core.fields import Array
from ...core.question import Solve
from ...core.settings import Settings
from ...encoders.flip.shapes import placements_in
from ...engine import run
from ...formats.tatham import SeededRandom, random_shapes
from ...puzzles.flip.boards import before, picture_of, states_of, with_lights
from ...puzzles.flip.puzzle import Flip
from ...puzzles.flip.replay import play
from ..analysis import analyze
from .sampling import random_array

_MOST_STEPS, _STEPS_BEFORE_DOUBT = 3000, 50
_COUNTER_PRESSES = 10  # a button of counters is pressed fewer times than this


def game_of(fields: dict[str, Any], rng: SeededRandom) -> Flip:
    rule = str(fields.get("rule")).lower()
    if not {"board", "lights", "edges", "graph"} & set(fields) and rule != "merlin":
        fields.setdefault("size", (5, 5))
    if rule == "random":
        del fields["rule"]
        if fields.get("grid", "square") != "square" or Flip(**fields).game.lights.ndim != 2:
            raise InputError("random shapes are for flat boards of squares", "rule")
        fields["buttons"] = random_shapes(*Flip(**fields).game.lights.shape, rng)  # type: ignore[call-arg]
    if "symbols" in fields:
        raise InputError("a generated board is written in digits", "symbols")
    return Flip(**fields)


def random_flip(fields: dict[str, Any], rng: SeededRandom, stop: Stop, presses: int | None = None) -> Flip:
    boards = BoardMaker(game_of(fields, rng), rng, stop)
    if presses is not None:
        is_objective = boards.base.costs is None
        return boards.puzzle(
            boards.needing(presses), expect={"status": "optimal", "objective": presses} if is_objective else None
        )
    for _ in range(_MOST_STEPS):
        board = boards.random()
        if not boards.game.rules or boards.needs(board) is not None:
            return boards.puzzle(board)
    raise InputError(f"no board that the `rules` allow turned up in {_MOST_STEPS} tries")


class BoardMaker:
    """A board is the lights at the start; or for counters, which start at 0, the goal."""

    def __init__(self, base: Flip, rng: SeededRandom, stop: Stop) -> None:
        self.base, self.game, self._rng, self._stop = base, base.game, rng, stop
        self._is_open = np.ones(self.game.button_shape, bool) if self.game.locked is None else ~self.game.locked
        self.buttons: list[int] = np.flatnonzero(self._is_open).tolist()
        self.turns = self.game.states or _COUNTER_PRESSES
        """A button is pressed fewer times than this."""

    def solved_by(self, presses: Array) -> Array:
        return before(self.base, presses) if self.game.states else play(replace(self.game, pressed=None), presses)

    def puzzle(self, board: Array, **changes: Any) -> Flip:
        if not self.game.states:
            changes["goal"] = picture_of(self.game, board, self.game.free)
        return with_lights(self.base, board if self.game.states else self.game.lights, **changes)

    def needs(self, board: Array) -> int | None:
        """The fewest presses, whatever they cost; None if the rules allow no answer."""
        result = run(self.puzzle(board, costs=None), Solve(), Settings(), stop=self._stop)
        self._stop.check()
        if result.status not in ("optimal", "infeasible"):
            raise InputError("the fewest presses of such a board cannot be proved", "presses")
        return result.objective

    def random(self) -> Array:
        """Solvable, unless the game has rules. Those mostly forbid many presses, so then any number is as likely."""
        game, rng = self.game, self._rng
        if game.pieces:
            board = self._under_pieces()
        elif game.rules:
            board = self.solved_by(self._presses(rng.below(len(self.buttons) * (self.turns - 1) + 1)))
        else:
            board = self.solved_by(random_array(rng, self.turns, game.button_shape) * self._is_open)
        if not game.states:
            return board
        if game.free is not None:
            board = np.where(game.free, random_array(rng, game.states, board.shape), board)
        return np.asarray((board + (rng.below(game.states) if game.goal is None else 0)) % states_of(game))

    @cached_property
    def ways_to_lay(self) -> list[tuple[int, Array]]:
        """For each class of pieces, its copies, and a row of lights for each placement."""
        stock, positions, placements = placements_in(self.game, self._stop)
        lights = np.ravel_multi_index(tuple(positions.T), self.game.lights.shape)
        for members, rows in zip(stock.classes, placements, strict=True):
            if not len(rows):
                raise InputError(f"piece {members.label} fits nowhere on the board", "pieces")
        return [(members.least, lights[rows]) for members, rows in zip(stock.classes, placements, strict=True)]

    def _under_pieces(self) -> Array:
        game, steps = self.game, np.zeros(self.game.lights.shape, np.int64)
        for copies, rows in self.ways_to_lay:
            for _ in range(copies):
                steps.flat[rows[self._rng.below(len(rows))]] += 1
        return (0 if game.goal is None else game.goal) - steps if game.states else game.lights + steps

    def _presses(self, total: int) -> Array:
        caps.enforce(total, caps.GENERATED_CELLS, "presses")
        presses, left = np.zeros(self.game.button_shape, np.int64), list(self.buttons)
        for _ in range(total):
            place = self._rng.below(len(left))
            presses.flat[left[place]] += 1
            if presses.flat[left[place]] == self.turns - 1:
                left[place] = left[-1]
                left.pop()
        return presses

    def needing(self, wanted: int) -> Array:
        """Starts from that many presses, and walks on to boards that need no fewer, until one needs them all."""
        rng, turns, most = self._rng, self.turns, len(self.buttons) * (self.turns - 1)
        if self.game.pieces:
            raise InputError("a game with `pieces` has no presses", "presses")
        if wanted > most:
            raise InputError(f"no board needs {wanted} presses, as the buttons allow only {most}", "presses")
        presses = self._presses(wanted)
        needed = self.needs(self.solved_by(presses))
        for step in range(_MOST_STEPS):
            if needed == wanted:
                return self.solved_by(presses)
            if step == _STEPS_BEFORE_DOUBT and self.worst_case is not None and wanted > self.worst_case:
                raise InputError(f"no board needs {wanted} presses; the worst case is {self.worst_case}", "presses")
            trial, button = presses.copy(), self.buttons[rng.below(len(self.buttons))]
            trial.flat[button] = (trial.flat[button] + 1 + rng.below(turns - 1)) % turns
            if needed is None or needed > wanted:  # the rules forbid these presses
                trial, needed = self._presses(wanted), None
            now = self.needs(self.solved_by(trial))
            if now is not None and now <= wanted and (now >= (needed or 0) or not rng.below(12)):
                presses, needed = trial, now
        raise InputError(
            f"no board that needs {wanted} presses turned up in {_MOST_STEPS} tries; ask for fewer", "presses"
        )

    @cached_property
    def worst_case(self) -> int | None:
        try:
            return analyze(self.base, worst_case=True, stop=self._stop, patterns=False).worst_case
        except InputError:
            return None
