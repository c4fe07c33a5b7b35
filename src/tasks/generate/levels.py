"""Makes the levels of a flip game: different boards, graded by the fewest presses that solve them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations_with_replacement, product
from math import comb, log2

import numpy as np

from ..._kernels import Stop
from ...core.errors import InputError, warn
from ...core.fields import Array
from ...core.numbers import counted
from ...core.puzzle import Puzzle
from ...formats.tatham import SeededRandom
from ...puzzles.flip.puzzle import LEVEL_WORDS, Flip
from .equivalence import BoardClasses
from .flips import BoardMaker
from .packs import PackGenerator, expectation, in_turns
from .sampling import shuffled

_MOST_ENUMERATED = 1 << 14  # ways of pressing; where there are more, they are sampled at random
_MOST_PRESSES_ENUMERATED = 100


def _choices_are_few(buttons: int, presses: int) -> bool:
    """Whether the multisets of so many presses are few enough to go through."""
    return presses < _MOST_PRESSES_ENUMERATED and comb(buttons + presses - 1, presses) <= _MOST_ENUMERATED


class Levels(PackGenerator):
    """The levels of one game, of the given grades or else of any."""

    noun = "Level"

    def __init__(self, base: Flip, grades: Sequence[int] | None, rng: SeededRandom, stop: Stop) -> None:
        super().__init__(stop)
        if grades and base.game.pieces:
            raise InputError("a game with `pieces` has no presses", "presses")
        self._boards = BoardMaker(base, rng, stop)
        self._grades = grades
        self._rng = rng
        self._classes = BoardClasses(self._boards)
        self._needs: dict[object, int | None] = {}

    def puzzles(self) -> Iterator[tuple[int, Puzzle]]:
        return in_turns(map(self._levels, self._grades) if self._grades else [self._levels(None)])

    def _levels(self, grade: int | None) -> Iterator[tuple[int, Puzzle]]:
        every = self._every_board(grade)
        is_random = every is None
        if is_random:
            self.has_tried_all = False
        has_pieces = bool(self._boards.game.pieces)
        for board in self.unseen(every or self._random_boards(grade), self._classes.key, is_random):
            if self._boards.is_at_goal(board):
                continue
            needed = 0 if has_pieces else self._needed(board)
            if needed is None:
                continue
            puzzle = self._boards.puzzle(board)
            if has_pieces or self._boards.base.costs is not None:
                expect = expectation(puzzle, self.stop)
            else:
                expect = {"status": "optimal", "objective": needed}
            if expect:
                description = self._description(needed)
                yield needed, puzzle.model_copy(update={"expect": expect, "description": description})

    def _needed(self, board: Array) -> int | None:
        """The fewest presses, solved once for each class of boards."""
        key = self._classes.key(board)
        if key not in self._needs:
            self._needs[key] = self._boards.needs(board)
        return self._needs[key]

    def _description(self, needed: int | None) -> str | None:
        nouns = ("button",) if self._boards.game.pays_once else ("press", "presses")
        return f"{LEVEL_WORDS} {counted(needed, *nouns)}." if needed else None

    def _every_board(self, grade: int | None) -> Iterator[Array] | None:
        """Every board of the grade, in a random order; or None if they are too many to go through."""
        ways = self._every_way(grade)
        if ways is None:
            return None
        solved = map(self._solved_by, shuffled(self._rng, ways))
        return (board for board in solved if grade is None or self._needed(board) == grade)

    def _every_way(self, grade: int | None) -> Iterable[Sequence[int]] | None:
        """Every way of pressing, as how often each button is pressed; or None if they are too many."""
        game, buttons, turns = self._boards.game, self._boards.buttons, self._boards.turns
        if game.pieces:
            return None
        if grade and not game.pays_once and _choices_are_few(len(buttons), grade):
            return ([way.count(each) for each in buttons] for way in combinations_with_replacement(buttons, grade))
        if game.states and len(buttons) * log2(turns) <= log2(_MOST_ENUMERATED):
            return product(range(turns), repeat=len(buttons))
        return None

    def _solved_by(self, times: Sequence[int]) -> Array:
        presses = np.zeros(self._boards.game.button_shape, np.int64)
        presses.flat[self._boards.buttons] = times
        return self._boards.solved_by(presses)

    def _random_boards(self, grade: int | None) -> Iterator[Array]:
        while grade is None:
            yield self._boards.random()
        try:
            while True:
                yield self._boards.needing(grade)
        except InputError as error:  # no board of this grade is to be had, but other grades may have some
            warn(error.cause)
