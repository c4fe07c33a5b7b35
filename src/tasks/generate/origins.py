"""Random solutions of a tiling, from which its challenges are cut. They are varied, but not exactly uniform."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import cycle

import numpy as np

from ..._kernels import Stop
from ...backends.native.cover import first_solution
from ...core.errors import InputError
from ...core.question import Listing, Solve
from ...core.result import Result
from ...core.settings import Settings
from ...encoders.tiling.encoder import TilingEncoding
from ...engine import run
from ...formats.tatham import SeededRandom
from ...model import Feature
from ...pieces import Placement, Placements
from ...puzzles.tiling.puzzle import Tiling
from .sampling import shuffled

_NODE_BUDGETS = [20_000 << (restart // 4) for restart in range(32)]  # a bad first move can hide a huge tree
_MOST_LISTED = 2000
_SECONDS_TO_LIST = 5
_MOST_COMPLETIONS = 50
_STEPS_BETWEEN = 8

Given = tuple[Placement, ...]  # pieces in place, sorted


class NoSolutionError(InputError):
    """A tiling has no solution to cut challenges from."""


def with_given(base: Tiling, given: Iterable[Placement], **fields: object) -> Tiling:
    """The tiling with these pieces placed too, and with nothing that was known of it before."""
    placed = [*base.placed, *({"piece": name, "cells": cells} for name, cells in given)]
    return base.model_copy(update={"placed": placed, "expect": None, "grade": None, **fields})


def check_solvable(result: Result) -> None:
    if result.status == "infeasible":
        cause = f"this tiling has no solution, so it has no challenges: {result.reason}"
        raise NoSolutionError(cause, source=result.source)


def listed_solutions(tiling: Tiling, listing: Listing, seconds: float | None, stop: Stop) -> list[Given] | None:
    """The solutions of a listing, sorted; or None if its limit or the time cuts it short."""
    found: list[Given] = []
    result = run(
        tiling, listing, Settings(time_limit=seconds), stop=stop, visit=lambda one: found.append(_added(one.solution))
    )
    stop.check()
    check_solvable(result)
    return sorted(found) if result.complete else None


def random_solutions(base: Tiling, encoding: TilingEncoding, rng: SeededRandom, stop: Stop) -> Iterator[Given]:
    """Endless solutions; where the tiling has an objective, best ones. Raises `InputError` if there is none."""
    result = run(base, Solve(), Settings(workers=1), stop=stop)
    stop.check()
    check_solvable(result)
    if result.stopped:
        raise MemoryError
    if encoding.model.features == {Feature.COVER}:
        yield from _by_shuffled_searches(encoding, rng, stop)
    if every := listed_solutions(base, Listing(True, _MOST_LISTED), _SECONDS_TO_LIST, stop):
        yield from cycle(shuffled(rng, every))
    yield from _by_walking(base, _added(result.solution), rng, stop)


def _by_shuffled_searches(encoding: TilingEncoding, rng: SeededRandom, stop: Stop) -> Iterator[Given]:
    """The first solution of a search that tries the placements in a random order. Ends if that search is too weak."""
    model = encoding.model
    while True:
        for budget in _NODE_BUDGETS:
            # NumPy promises that this older generator gives the same numbers in every version.
            order = np.random.RandomState(rng.below(1 << 30)).permutation(model.variables)
            values = first_solution(model, order, budget, stop)
            if values is not None:
                yield _added(encoding.decode(values))
                break
        else:
            return


def _by_walking(base: Tiling, solution: Given, rng: SeededRandom, stop: Stop) -> Iterator[Given]:
    """Each step lifts the pieces around a random cell, and lays them again in a random way.

    It lifts more pieces while the ways are few, and fewer when they are too many to list.
    """
    lifted = 2
    while solution:
        for _ in range(_STEPS_BETWEEN):
            center = np.array(solution[rng.below(len(solution))].cells[0])
            distances = [np.square(piece.cells - center).sum(axis=1).min() for piece in solution]
            kept = [solution[index] for index in np.argsort(distances, kind="stable")[lifted:]]
            ways = listed_solutions(with_given(base, kept), Listing(True, _MOST_COMPLETIONS), None, stop)
            if ways:
                solution = tuple(sorted([*kept, *ways[rng.below(len(ways))]]))
            lifted = min(lifted + 1, len(solution)) if ways else max(1, lifted - 1)
            if not solution:
                break
        yield solution
    yield from cycle([solution])


def _added(solution: Placements) -> Given:
    """The placements of a solution, without those that its puzzle gave."""
    return tuple(sorted(solution.placements[solution.given :]))
