"""Deals a tiling's challenges: given pieces that leave just one solution, with none of them to spare."""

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

_MOST_SOLUTIONS, _SECONDS_TO_LIST = 20_000, 20

Given = tuple[Placement, ...]  # sorted


class Challenges(PackGenerator):
    """Where the tiling has an objective, only its best solutions count."""

    noun = "Challenge"

    def __init__(self, base: Tiling, rng: SeededRandom, stop: Stop) -> None:
        super().__init__(stop)
        encoding = encode(base)
        assert isinstance(encoding, TilingEncoding)
        self._base, self._rng, self._encoding, self._orbits = base, rng, encoding, Orbits(encoding.model)
        self._is_unique = lru_cache(1 << 16)(self._has_one_solution)

    def puzzles(self) -> Iterator[tuple[int, Puzzle]]:
        solutions = self._all_solutions()
        self.has_tried_all = solutions is not None
        drawn = map(self._thinned, self._random_solutions() if solutions is None else cycle(solutions))
        yield from self._challenges(self.unseen(drawn, self._likeness, True))
        every = (given for solution in solutions or () for given in self._all_thinned(solution))
        yield from self._challenges(self.unseen(every, self._likeness, False))

    def _likeness(self, given: Given) -> tuple[bytes, ...]:
        return self._orbits.least_form(list(map(self._encoding.variable_of, given)))

    def _all_solutions(self) -> list[Given] | None:
        """One of each orbit, in an order that rests on no search; or None if they are too many."""
        found: list[Given] = []
        question, settings = Listing(True, _MOST_SOLUTIONS, True), Settings(time_limit=_SECONDS_TO_LIST)
        result = run(self._base, question, settings, stop=self.stop, visit=lambda one: found.append(_added(one)))
        self.stop.check()
        _check_solvable(result)
        return shuffled(self._rng, sorted(found)) if result.complete else None

    def _random_solutions(self) -> Iterator[Given]:
        while True:
            result = run(self._base, Solve(), Settings(seed=1 + self._rng.below(1 << 30)), stop=self.stop)
            self.stop.check()
            _check_solvable(result)
            yield _added(result)

    def _with(self, given: Given, **fields: object) -> Tiling:
        placed = [*self._base.placed, *({"piece": name, "cells": cells} for name, cells in given)]
        return self._base.model_copy(update={"placed": placed, "expect": None, **fields})

    def _has_one_solution(self, given: Given) -> bool:
        result = run(self._with(given), Listing(True, 2), Settings(workers=1), stop=self.stop)
        self.stop.check()
        return result.count == 1 and bool(result.complete)

    def _thinned(self, solution: Given) -> Given:
        """Lifts each piece in turn if the solution stays the only one. A piece that must stay now must stay later."""
        given = solution
        for piece in shuffled(self._rng, solution):
            if self._is_unique(fewer := tuple(each for each in given if each != piece)):
                given = fewer
        return given

    def _all_thinned(self, solution: Given) -> Iterator[Given]:
        """By size. A set is tried only if each of its subsets has left several solutions."""
        open_sets: set[Given] = set()
        for size in range(len(solution) + 1):
            larger = {(*given, piece) for given in open_sets for piece in solution if given[-1:] < (piece,)}
            fresh = [each for each in sorted(larger) if open_sets.issuperset(combinations(each, size - 1))]
            tried = fresh if size else [()]
            yield from filter(self._is_unique, tried)
            open_sets = {given for given in tried if not self._is_unique(given)}

    def _challenges(self, givens: Iterator[Given]) -> Iterator[tuple[int, Puzzle]]:
        for given in filter(self._is_unique, givens):
            puzzle = self._with(given)
            expect, difficulty = self.expectation(puzzle) or {}, tree_size(encode(puzzle).model, self.stop)
            expect |= {"count": 1} if expect.get("objective") is None else {}
            words = f"Difficulty {difficulty:,}." + " The pieces with rings are given." * bool(puzzle.layout.placed)
            yield difficulty, self._with(given, expect=expect, difficulty=difficulty, description=words)


def _added(result: Result) -> Given:
    return tuple(sorted(result.solution.placements[result.solution.given :]))


def _check_solvable(result: Result) -> None:
    if result.status == "infeasible":
        raise InputError(f"this tiling has no solution, so it has no challenges: {result.reason}", source=result.source)
