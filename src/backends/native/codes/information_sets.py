"""Searches by information sets, for dense codes.

An information set is a choice of as many columns as the code's dimension, whose bits decide a word. The *pattern* of a
word is its columns among those. All the words with a small pattern are quickly tried, and that serves twice:

- On random sets it finds light words, which have a small pattern in some (Lee and Brickell).
- It proves a bound, since a word that was not met has a large pattern in every set (Brouwer and Zimmermann).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import ceil, comb, inf

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....algebra import bits, dense
from ....model import Array
from ....runtime.threads import spread
from ...protocol import Limits
from .. import timings
from ..parity.code import Packing, systematic
from .method import Best, Part
from .problem import Basis, Weights, WordProblem
from .symmetry import Group

_MOST_SETS = 64
_MOST_BORROWED = 12  # a set with more pivots of earlier sets would add to the bound too late
_MOST_FOLDED_WEIGHT = 23  # outside the pattern; see kernels/gf2/light_sums.cpp
_LARGEST_SAMPLED_SIZE = 7
_JOBS_A_WORKER = 16
_SECONDS_A_JOB = 0.02


class InformationSet:
    """The code's generator matrix, in systematic form on the earliest independent columns of some order."""

    def __init__(self, problem: WordProblem, basis: Basis, order: Array, stop: Stop) -> None:
        columns = basis.columns
        if basis.trivial:
            # A row's label says which of the basis's wanted rows it takes. Unit columns carry that along.
            units = np.eye(basis.dimension - basis.trivial, basis.dimension, basis.trivial, np.uint8)
            columns = np.vstack([columns, bits.pack(units)])
        columns, pivots = systematic(columns, order, stop)
        self._columns = columns[: basis.width]
        self._labels = _kernels.transpose(columns[basis.width :], basis.dimension) if basis.trivial else None
        self.origin = basis.origin ^ bits.dots(self._columns, bits.to_int(bits.pack(basis.origin[pivots])))
        """The word with the empty pattern."""
        # The kernel's filter works best if the columns that are no pivots stand together.
        is_pivot = np.zeros(basis.width, bool)
        is_pivot[pivots] = True
        layout = Packing.of(problem.costs, np.argsort(is_pivot, kind="stable"))
        is_used = layout.terms >= 0
        self._shifts = layout.shifts
        self._packed_rows = _kernels.transpose(self._columns[layout.terms] * is_used[:, None], basis.dimension)
        self._packed_origin = bits.pack(self.origin[layout.terms] & is_used)

    def try_patterns(self, size: int, ceiling: int, part: Part, best: Best, stop: Stop) -> None:
        """Offers the lightest wanted word with a pattern of this size, if it weighs no more than the ceiling."""
        found = _kernels.lightest_sum(
            self._packed_origin, self._packed_rows, self._shifts, size, ceiling, stop, self._labels, *part
        )
        if found:
            best.offer(self.origin ^ bits.dots(self._columns, sum(1 << row for row in found[1])))


def _seconds_to_make(basis: Basis) -> float:
    return timings.SET_CALL + basis.width * (timings.SET_TERM + basis.dimension**2 * timings.SET_ELIMINATION)


def _seconds_to_try(basis: Basis, size: int, weight: int) -> float:
    """For all the patterns of one size in one set, in the search for a word below this weight."""
    patterns = float(min(comb(basis.dimension, size), 1 << 200))
    each = timings.FOLDED_PATTERN if weight - size <= _MOST_FOLDED_WEIGHT else timings.PATTERN / 2
    return timings.PATTERN_CALL + patterns * each


class RandomSets:
    """Looks for light words. It proves nothing."""

    def __init__(self, problem: WordProblem, weights: Weights, basis: Basis, seed: int) -> None:
        self._problem = problem
        self._weights = weights
        self._basis = basis
        self._random = np.random.default_rng(seed)

    def _sizes(self, weight: int) -> list[int]:
        """The largest pattern size that pays is about the one that takes as long as making the set."""
        most_seconds = 4 * _seconds_to_make(self._basis)
        sizes = range(2, min(self._basis.dimension, _LARGEST_SAMPLED_SIZE) + 1)
        return [1, *(size for size in sizes if _seconds_to_try(self._basis, size, weight) < most_seconds)]

    def seconds_a_set(self, weight: int) -> float:
        trying = sum(_seconds_to_try(self._basis, size, weight) for size in self._sizes(weight))
        return _seconds_to_make(self._basis) + trying

    def try_some(self, sets: int, proved: int, best: Best, limits: Limits) -> None:
        costs = self._problem.costs
        sizes = self._sizes(best.weight)

        def run(seed: int, stop: Stop) -> None:
            stop.check()  # one set is done before a kernel polls
            if best.weight <= proved:
                return
            # Costly columns are less likely to be in a light word, so they are likelier to be pivots.
            order = np.argsort(np.random.default_rng(seed).random(len(costs)) / costs)
            chosen = InformationSet(self._problem, self._basis, order, stop)
            if self._basis.is_coset:
                best.offer(chosen.origin)
            for size in sizes:
                chosen.try_patterns(size, self._weights.at_most(best.weight - 1), (0, 1), best, stop)

        spread(run, self._random.integers(1 << 62, size=sets).tolist(), limits)


@dataclass(eq=False)
class _Counted:
    """An information set, and what its patterns add to the bound."""

    order: Array
    least_weights: list[int]
    """By the size of a word's pattern: the least weight that this set vouches for."""
    tried: int = 0
    """Every pattern up to this size has been."""
    built: InformationSet | None = None

    def weight_beyond(self, size: int) -> int:
        return self.least_weights[min(size + 1, len(self.least_weights) - 1)]


class BrouwerZimmermann:
    """Tries ever larger patterns, on disjoint sets or, with symmetry, on one set that stands for all its images."""

    name = "information sets"

    def __init__(self, problem: WordProblem, weights: Weights, basis: Basis, group: Group, stop: Stop) -> None:
        self._problem = problem
        self._weights = weights
        self._basis = basis
        self._plans = [_disjoint_sets(problem, basis, stop)]
        if len(group.elements):
            self._plans.append([_balanced_set(problem, basis, group, stop)])

    def seconds_to_prove(self, bound: int) -> float:
        return min(self._seconds_by(plan, bound) for plan in self._plans)

    def seconds_for_step(self, proved: int, weight: int) -> float:
        step = next(self._steps(self._plan_for(weight), weight), None)
        return _seconds_to_try(self._basis, step[1], weight) if step else 0.0

    def step(self, proved: int, best: Best, limits: Limits, progress: Callable[[float], None]) -> int:
        plan = self._plan_for(best.weight)
        step = next(self._steps(plan, best.weight), None)
        if step is None:
            return best.weight
        chosen, size = step
        built = self._built(chosen, best, limits.stop)
        seconds = _seconds_to_try(self._basis, size, best.weight)
        jobs = max(1, min(_JOBS_A_WORKER * limits.workers, int(seconds / _SECONDS_A_JOB)))
        done = count(1)

        def run(index: int, stop: Stop) -> None:
            built.try_patterns(size, self._weights.at_most(best.weight - 1), (index, jobs), best, stop)
            progress(next(done) / jobs)

        spread(run, range(jobs), limits)
        chosen.tried = size
        return best.weight if size >= self._basis.dimension else self._bound(plan, [each.tried for each in plan])

    def search_part(self, bound: int, part: Part, best: Best, limits: Limits) -> None:
        for chosen, size in self._steps(self._plan_for(bound), bound):
            ceiling = self._weights.at_most(best.weight - 1)
            self._built(chosen, best, limits.stop).try_patterns(size, ceiling, part, best, limits.stop)

    def _built(self, chosen: _Counted, best: Best, stop: Stop) -> InformationSet:
        if chosen.built is None:
            chosen.built = InformationSet(self._problem, self._basis, chosen.order, stop)
            if self._basis.is_coset:
                best.offer(chosen.built.origin)
        return chosen.built

    def _bound(self, plan: list[_Counted], tried: list[int]) -> int:
        """The least weight of a word that no set has met. A set that was never used has met none, and adds nothing."""
        return sum(each.weight_beyond(size) for each, size in zip(plan, tried, strict=True) if size)

    def _steps(self, plan: list[_Counted], bound: int) -> Iterator[tuple[_Counted, int]]:
        """The sets and sizes that are still to be tried until this bound is proved, smallest first."""
        tried = [each.tried for each in plan]
        proved = self._bound(plan, tried)
        for size in count(1):
            for index, each in enumerate(plan):
                # A set that borrows pivots adds nothing at first, and so joins late.
                while tried[index] < size and each.weight_beyond(size) > 0:
                    if self._weights.at_least(proved) >= bound:
                        return
                    proved -= each.weight_beyond(tried[index]) if tried[index] else 0
                    tried[index] += 1
                    proved += each.weight_beyond(tried[index])
                    yield each, tried[index]
                if tried[index] >= self._basis.dimension:
                    return

    def _seconds_by(self, plan: list[_Counted], bound: int) -> float:
        seconds = 0.0
        for _, size in self._steps(plan, bound):
            seconds += _seconds_to_try(self._basis, size, bound) + (_seconds_to_make(self._basis) if size == 1 else 0)
            if seconds > 1e12:
                return inf
        return seconds

    def _plan_for(self, bound: int) -> list[_Counted]:
        return min(reversed(self._plans), key=lambda plan: self._seconds_by(plan, bound))


def _pivots(basis: Basis, order: Array, stop: Stop) -> Array:
    pivots: Array = order[dense.echelon(_kernels.transpose(basis.columns[order], basis.dimension), stop)[1]]
    return pivots


def _disjoint_sets(problem: WordProblem, basis: Basis, stop: Stop) -> list[_Counted]:
    """Each set *owns* the pivots that no earlier one has, and borrows the rest. So their weights add up."""
    shuffled = np.random.default_rng(0).permutation(basis.width)
    unowned = shuffled[np.argsort(-problem.costs[shuffled], kind="stable")]
    sets: list[_Counted] = []
    while len(unowned) and len(sets) < _MOST_SETS:
        order = np.append(unowned, np.setdiff1d(shuffled, unowned))
        own = np.intersect1d(_pivots(basis, order, stop), unowned)
        borrowed = basis.dimension - len(own)
        if not len(own) or borrowed > _MOST_BORROWED:
            break
        # A pattern weighs least here if it takes all the borrowed pivots, and then the cheapest of the set's own.
        sets.append(_Counted(order, [0] * (borrowed + 1) + np.cumsum(np.sort(problem.costs[own])).tolist()))
        unowned = unowned[~np.isin(unowned, own)]
    return sets


def _balanced_set(problem: WordProblem, basis: Basis, group: Group, stop: Stop) -> _Counted:
    """One set with about the same share of each orbit (after Chen's bound for cyclic codes).

    If it has at most the share s of any orbit, then over all images of a word, a column lies in it with a chance of at
    most s. So a word whose images all have patterns of p columns or more has at least p / s columns.
    """
    random = np.random.default_rng(0)
    _, orbits, sizes = np.unique(group.orbits, return_inverse=True, return_counts=True)
    by_orbit = np.lexsort((random.random(basis.width), orbits))
    place_in_orbit = np.arange(basis.width) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    order = by_orbit[np.argsort((place_in_orbit + 1) / np.repeat(sizes, sizes), kind="stable")]
    taken = np.bincount(orbits[_pivots(basis, order, stop)], minlength=len(sizes))
    share = max(map(Fraction, taken.tolist(), sizes.tolist()))
    least_cost = int(problem.costs.min())
    return _Counted(order, [ceil(size / share) * least_cost for size in range(basis.dimension + 1)])
