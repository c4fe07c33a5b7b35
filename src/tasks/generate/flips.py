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
from ...puzzles.flip.rules import Limit
from ..analysis import analyze
from .ruled import best_by_listing
from .sampling import random_array

_MOST_STEPS = 3000
_STEPS_BEFORE_WORST_CASE = 50  # the worst case is slow to compute, so it is asked for only when a search drags
_DOWNHILL_ODDS = 12  # one step in so many may lead to an easier board, to get off a local maximum
_COUNTER_PRESSES = 10  # a button of counters is pressed fewer times than this


def game_of(fields: dict[str, Any], rng: SeededRandom) -> Flip:
    """The game that these fields describe: 5×5 by default, and with random buttons under the rule "random"."""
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
    """A solvable board that is not solved already; with `presses`, one whose shortest solution has just that many."""
    boards = BoardMaker(game_of(fields, rng), rng, stop)
    if presses is not None:
        # Where buttons have costs, the objective is not the number of presses.
        expect = {"status": "optimal", "objective": presses} if boards.base.costs is None else None
        return boards.puzzle(boards.needing(presses), expect=expect)
    for _ in range(_MOST_STEPS):
        board = boards.random()
        if not boards.is_at_goal(board) and (not boards.game.rules or boards.needs(board) is not None):
            return boards.puzzle(board)
    wanted = "the `rules` allow" if boards.game.rules else "is not solved already"
    raise InputError(f"no board that {wanted} turned up in {_MOST_STEPS} tries")


class BoardMaker:
    """Makes boards for one game. A board is the lights at the start; or for counters, which start at 0, the goal."""

    def __init__(self, base: Flip, rng: SeededRandom, stop: Stop) -> None:
        self.base = base
        self.game = base.game
        self._rng = rng
        self._stop = stop
        self._is_open = np.ones(self.game.button_shape, bool) if self.game.locked is None else ~self.game.locked
        self.buttons: list[int] = np.flatnonzero(self._is_open).tolist()
        """The flat indices of the buttons that are not locked."""
        self.turns = self.game.states or _COUNTER_PRESSES
        """A button is pressed fewer times than this."""
        self._last_needs: tuple[list[int], int | None] | None = None

    def solved_by(self, presses: Array) -> Array:
        """The board that these presses solve."""
        return before(self.base, presses) if self.game.states else play(replace(self.game, pressed=None), presses)

    def puzzle(self, board: Array, **changes: Any) -> Flip:
        if not self.game.states:
            changes["goal"] = picture_of(self.game, board, self.game.free)
        return with_lights(self.base, board if self.game.states else self.game.lights, **changes)

    def is_at_goal(self, board: Array) -> bool:
        """Whether the board looks solved before any move, even if the rules or the pieces call for some."""
        game = self.game
        is_watched = np.ones(board.shape, bool)
        for mask in (game.holes, game.free):
            if mask is not None:
                is_watched &= ~mask
        goal = game.goal if game.states else game.lights
        if goal is None:
            return len(np.unique(board[is_watched])) <= 1
        return bool((board == goal)[is_watched].all())

    def needs(self, board: Array) -> int | None:
        """The fewest presses, whatever they cost; None if the rules allow no answer."""
        lights = board.ravel().tolist()
        if self._last_needs and self._last_needs[0] == lights:  # a board that was searched for is asked about again
            return self._last_needs[1]
        puzzle = self.puzzle(board, costs=None)
        result = best_by_listing(puzzle, self._stop) or run(puzzle, Solve(), Settings(), stop=self._stop)
        self._stop.check()
        if result.status not in ("optimal", "infeasible"):
            raise InputError("the fewest presses of such a board cannot be proved", "presses")
        self._last_needs = lights, result.objective
        return result.objective

    def random(self) -> Array:
        """A random board, which is solvable unless the game has rules.

        Rules mostly forbid many presses, so under them each total that they leave room for is as likely as any other.
        """
        game, rng = self.game, self._rng
        if game.pieces:
            board = self._under_pieces()
        elif game.rules:
            room = int(self._random_presses(len(self.buttons) * (self.turns - 1)).sum())
            board = self.solved_by(self._random_presses(1 + rng.below(max(1, room))))
        else:
            board = self.solved_by(random_array(rng, self.turns, game.button_shape) * self._is_open)
        if not game.states:
            return board
        if game.free is not None:
            board = np.where(game.free, random_array(rng, game.states, board.shape), board)
        if game.goal is None:  # any one state may be the goal
            board = board + rng.below(game.states)
        return np.asarray(board % states_of(game))

    @cached_property
    def ways_to_lay(self) -> list[tuple[int, Array]]:
        """For each class of pieces, its copies, and a row of lights for each placement."""
        inventory, positions, placements = placements_in(self.game, self._stop)
        lights = np.ravel_multi_index(tuple(positions.T), self.game.lights.shape)
        for members, rows in zip(inventory.classes, placements, strict=True):
            if not len(rows):
                raise InputError(f"piece {members.label} fits nowhere on the board", "pieces")
        return [(members.least, lights[rows]) for members, rows in zip(inventory.classes, placements, strict=True)]

    def _under_pieces(self) -> Array:
        """The board that is solved by laying each piece at a random place."""
        game = self.game
        steps = np.zeros(game.lights.shape, np.int64)
        for copies, rows in self.ways_to_lay:
            for _ in range(copies):
                steps.flat[rows[self._rng.below(len(rows))]] += 1
        if not game.states:
            return game.lights + steps
        goal = 0 if game.goal is None else game.goal
        return goal - steps

    def _random_presses(self, total: int) -> Array:
        """So many presses in all, on random buttons; or fewer, if the rules leave no room for more.

        A button drops out once another press would wrap it round, or break a rule.
        """
        caps.enforce(total, caps.GENERATED_CELLS, "presses")
        presses = np.zeros(self.game.button_shape, np.int64)
        left = list(self.buttons)
        while total and left:
            place = self._rng.below(len(left))
            presses.flat[left[place]] += 1
            is_refused = self._are_too_many(presses)
            if is_refused:
                presses.flat[left[place]] -= 1
            else:
                total -= 1
            if is_refused or presses.flat[left[place]] == self.turns - 1:
                left[place] = left[-1]
                left.pop()
        return presses

    def _are_too_many(self, presses: Array) -> bool:
        """Whether the presses break a rule in a way that further presses cannot mend."""
        for rule in self.game.rules:
            if not isinstance(rule, Limit):
                if next(rule.breaches(presses), None):
                    return True
            elif rule.most is not None and presses[rule.buttons].sum() > rule.most:
                return True
        return False

    def needing(self, wanted: int) -> Array:
        """A board whose shortest solution has `wanted` presses, found by hill climbing.

        That many random presses give a board that needs at most as many. Each step then changes one button, and
        is mostly kept only if the board needs no fewer presses than before.
        """
        rng, turns = self._rng, self.turns
        most = len(self.buttons) * (turns - 1)
        if self.game.pieces:
            raise InputError("a game with `pieces` has no presses", "presses")
        if wanted > most:
            raise InputError(f"no board needs {wanted} presses, as the buttons allow only {most}", "presses")
        presses = self._random_presses(wanted)
        needed = self.needs(self.solved_by(presses))
        for step in range(_MOST_STEPS):
            if needed == wanted and not self.is_at_goal(self.solved_by(presses)):
                return self.solved_by(presses)
            if step == _STEPS_BEFORE_WORST_CASE and self.worst_case is not None and wanted > self.worst_case:
                raise InputError(f"no board needs {wanted} presses; the worst case is {self.worst_case}", "presses")
            trial = presses.copy()
            button = self.buttons[rng.below(len(self.buttons))]
            trial.flat[button] = (trial.flat[button] + 1 + rng.below(turns - 1)) % turns
            if needed is None or needed >= wanted:  # the rules forbid these presses, so start afresh
                trial, needed = self._random_presses(wanted), None
            if self._are_too_many(trial):
                continue
            now = self.needs(self.solved_by(trial))
            if now is not None and now <= wanted and (now >= (needed or 0) or not rng.below(_DOWNHILL_ODDS)):
                presses, needed = trial, now
        raise InputError(
            f"no board that needs {wanted} presses turned up in {_MOST_STEPS} tries; ask for fewer", "presses"
        )

    @cached_property
    def worst_case(self) -> int | None:
        """The most presses that any board needs; None if that cannot be computed."""
        try:
            return analyze(self.base, worst_case=True, stop=self._stop, patterns=False).worst_case
        except InputError:
            return None
