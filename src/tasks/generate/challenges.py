"""Makes a tiling's challenges.

A challenge gives some pieces in place, so that just one solution is left. Its set of given pieces is minimal, as
the clues of a proper Sudoku are: without any one of them there would be several solutions.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, cycle

from ..._kernels import Stop
from ...backends.native.cover import tree_size
from ...core.errors import InputError
from ...core.puzzle import Puzzle
from ...core.question import Listing, Solve
from ...core.result import Result
from ...core.settings import Settings
from ...encoders.tiling.encoder import TilingEncoding
from ...engine import run
from ...formats.tatham import SeededRandom
from ...kinds import encode
from ...pieces import Placement
from ...puzzles.tiling.puzzle import Tiling
from ...transforms.orbits import Orbits
from .packs import PackGenerator
from .sampling import shuffled

# Past either of these, solutions are sampled and not listed.
_MOST_SOLUTIONS = 20_000
_SECONDS_TO_LIST = 20

Given = tuple[Placement, ...]  # the given pieces, sorted


class Challenges(PackGenerator):
    """The challenges of one tiling, graded by the size of their search trees.

    Where the tiling has an objective, only its best solutions count.
    """

    noun = "Challenge"

    def __init__(self, base: Tiling, rng: SeededRandom, stop: Stop) -> None:
        super().__init__(stop)
        encoding = encode(base)
        assert isinstance(encoding, TilingEncoding)
        self._base = base
        self._rng = rng
        self._encoding = encoding
        self._orbits = Orbits(encoding.model)
        self._is_unique = lru_cache(1 << 16)(self._has_one_solution)

    def puzzles(self) -> Iterator[tuple[int, Puzzle]]:
        """Samples minimal sets until only repeats come, and then goes through all of them, if it can."""
        solutions = self._all_solutions()
        self.has_tried_all = solutions is not None
        sampled = map(self._random_minimal_set, self._random_solutions() if solutions is None else cycle(solutions))
        yield from self._challenges(self.unseen(sampled, self._canonical_form, is_random=True))
        every = (given for solution in solutions or () for given in self._all_minimal_sets(solution))
        yield from self._challenges(self.unseen(every, self._canonical_form, is_random=False))

    def _canonical_form(self, given: Given) -> tuple[bytes, ...]:
        return self._orbits.least_form(list(map(self._encoding.variable_of, given)))

    def _all_solutions(self) -> list[Given] | None:
        """One solution of each orbit, in an order that depends on the seed alone; or None if they are too many."""
        found: list[Given] = []
        question = Listing(True, _MOST_SOLUTIONS, True)
        settings = Settings(time_limit=_SECONDS_TO_LIST)
        result = run(self._base, question, settings, stop=self.stop, visit=lambda one: found.append(_pieces_added(one)))
        self.stop.check()
        _check_solvable(result)
        return shuffled(self._rng, sorted(found)) if result.complete else None

    def _random_solutions(self) -> Iterator[Given]:
        while True:
            result = run(self._base, Solve(), Settings(seed=1 + self._rng.below(1 << 30)), stop=self.stop)
            self.stop.check()
            _check_solvable(result)
            yield _pieces_added(result)

    def _with_given(self, given: Given, **fields: object) -> Tiling:
        placed = [*self._base.placed, *({"piece": name, "cells": cells} for name, cells in given)]
        return self._base.model_copy(update={"placed": placed, "expect": None, **fields})

    def _has_one_solution(self, given: Given) -> bool:
        result = run(self._with_given(given), Listing(True, 2), Settings(workers=1), stop=self.stop)
        self.stop.check()
        return result.count == 1 and bool(result.complete)

    def _random_minimal_set(self, solution: Given) -> Given:
        """Takes away each piece in turn, if the solution then stays the only one.

        One pass is enough: fewer given pieces leave no fewer solutions, so a piece that must stay now must stay
        later.
        """
        given = solution
        for piece in shuffled(self._rng, solution):
            fewer = tuple(each for each in given if each != piece)
            if self._is_unique(fewer):
                given = fewer
        return given

    def _all_minimal_sets(self, solution: Given) -> Iterator[Given]:
        """Every minimal set of this solution's pieces, the smallest first.

        As in the Apriori algorithm, a set is tried only if each subset with one piece fewer left several solutions.
        """
        candidates: list[Given] = [()]
        for size in range(len(solution) + 1):
            yield from filter(self._is_unique, candidates)
            ambiguous = {given for given in candidates if not self._is_unique(given)}
            # A set grows only by a piece that sorts after its last, so each larger set arises once.
            larger = {(*given, piece) for given in ambiguous for piece in solution if given[-1:] < (piece,)}
            candidates = [given for given in sorted(larger) if ambiguous.issuperset(combinations(given, size))]

    def _challenges(self, givens: Iterator[Given]) -> Iterator[tuple[int, Puzzle]]:
        for given in filter(self._is_unique, givens):
            puzzle = self._with_given(given)
            expect = self.expectation(puzzle) or {}
            if expect.get("objective") is None:
                expect["count"] = 1
            difficulty = tree_size(encode(puzzle).model, self.stop)
            description = f"Difficulty {difficulty:,}."
            if puzzle.layout.placed:
                description += " The pieces with rings are given."
            yield difficulty, self._with_given(given, expect=expect, difficulty=difficulty, description=description)


def _pieces_added(result: Result) -> Given:
    """The placements of a solution, without those that its puzzle gave."""
    return tuple(sorted(result.solution.placements[result.solution.given :]))


def _check_solvable(result: Result) -> None:
    if result.status == "infeasible":
        raise InputError(f"this tiling has no solution, so it has no challenges: {result.reason}", source=result.source)
