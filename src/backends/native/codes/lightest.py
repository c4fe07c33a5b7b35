"""Finds a lightest wanted word, and proves it, by whichever method promises to be quickest.

The methods take steps, and each step raises the proved bound or ends the search. Between steps, random information sets
look for lighter words, for a small share of the time. Times are estimated from counts of work and never read from a
clock, so that a run can be repeated.
"""

from __future__ import annotations

from math import inf
from threading import Lock

import numpy as np

from ...._kernels import Stop
from ....algebra import dense
from ....model import Array, Rows
from ...protocol import Bound, Emit, Found, Limits, Note, Progress
from ..searching import LONGEST_SEARCH
from . import cycles, symmetry
from .clusters import Clusters
from .information_sets import BrouwerZimmermann, RandomSets
from .method import Method
from .problem import Weights, WordProblem
from .scan import Scan
from .symmetry import Group

_MOST_DENSE_BITS = 1 << 26  # of a generator matrix; a larger code is searched by its checks alone
_SECONDS_WITHOUT_SYMMETRY = 0.01  # a step that takes longer is worth the search for symmetries
_SAMPLING_SHARE = 0.04  # of a step's time, for random sets
_EAGER_SAMPLING_SHARE = 0.3  # while a proof is far off, a lighter word is the likelier news
_NEAR_PROOF = 100  # times the next step
_PROBING_SHARE = 0.03


class Side:
    """One of the codes whose lightest word is sought, as a CSS code has two. It has its own bound and methods."""

    def __init__(self, search: LightestWord, problem: WordProblem, other: WordProblem | None) -> None:
        self.problem = problem
        self.checks = problem.checks
        self.group = Group.trivial(problem.length)
        self.proved = 1
        """No word of this side is lighter than both this and the best word."""
        self.methods: list[Method] = []
        self.sampler: RandomSets | None = None
        self.sampled_seconds = 0.0
        self.cycles_seconds = cycles.seconds_for(problem)
        """Infinite once the shortest cycles have been found."""
        self._search = search
        self._other = other

    @property
    def weight(self) -> int:
        return self._search.weight

    def offer(self, word: Array) -> None:
        self._search.offer(self, word)

    def set_up(self, limits: Limits) -> None:
        """Makes the methods, afresh once the symmetries are known."""
        problem, stop = self.problem, limits.stop
        has_basis = problem.length * max(1, problem.length - problem.checks.height) <= _MOST_DENSE_BITS
        self.weights = Weights.of(problem, stop, has_basis)
        self.methods = [Clusters(problem, self.weights, self.checks, self._trivial_words(stop), self.group)]
        if has_basis:
            basis = problem.basis(stop)
            self.methods.append(Scan(problem, basis))
            if basis.dimension:
                self.methods.append(BrouwerZimmermann(problem, self.weights, basis, self.group, stop))
                self.sampler = self.sampler or RandomSets(problem, self.weights, basis, limits.seed)

    def _trivial_words(self, stop: Stop) -> Rows:
        """The other side's checks are the stabilizers of a CSS code. Those that are truly trivial here are used."""
        problem, other = self.problem, self._other
        if other is None or problem.observables is None or other.length != problem.length:
            return Rows.of_lists([], problem.length)
        tests = dense.packed(Rows.stacked([problem.checks, problem.observables], problem.length))
        candidates = symmetry.completed(other.checks, stop)
        return candidates.select(np.flatnonzero(~dense.overlaps(dense.packed(candidates), tests).any(axis=1)))

    def next_method(self, weight: int) -> Method:
        """The one that would prove this weight soonest; or, if none ever would, that raises the bound soonest."""
        target = weight
        if min(method.seconds_to_prove(weight) for method in self.methods) > LONGEST_SEARCH * 24:
            target = self.proved + 1
        favorite = min(self.methods, key=lambda method: method.seconds_to_prove(target))
        # Only running the clusters tells how they grow. So they keep pace with the favorite, while that costs little.
        clusters = self.methods[0]
        affordable = min(
            _PROBING_SHARE * favorite.seconds_to_prove(target), favorite.seconds_for_step(self.proved, weight)
        )
        return clusters if clusters.seconds_for_step(self.proved, weight) < affordable else favorite


class LightestWord:
    """The search, with the best word of any side so far."""

    def __init__(self, problems: list[WordProblem], offset: int, limits: Limits, emit: Emit) -> None:
        others = problems[::-1] if len(problems) == 2 else [None] * len(problems)
        self.sides = [Side(self, problem, other) for problem, other in zip(problems, others, strict=True)]
        self.weight = max(int(problem.costs.sum()) for problem in problems) + 1
        self.best: tuple[WordProblem, Array] | None = None
        self._offset = offset
        self._limits = limits
        self._emit = emit
        self._lock = Lock()
        self._knows_symmetries = False

    def offer(self, side: Side, word: Array) -> None:
        weight = side.problem.weight(word)
        with self._lock:
            if weight < self.weight:
                self.weight, self.best = weight, (side.problem, word)
                self._emit(Found(side.problem.values(word)))

    def prove(self, longest_step: float = inf) -> bool:
        """Works until the best word is proved, or until a step would take more seconds. Gives whether it is proved."""
        for side in self.sides:
            if side.cycles_seconds <= cycles.ALWAYS_TRIED:
                self._find_cycles(side)
        while (side := min(self.sides, key=lambda each: each.proved)).proved < self.weight:
            self._limits.stop.check()  # a short step ends before a kernel polls
            if not side.methods:
                side.set_up(self._limits)
                self.sample(side, 0.0)
                continue
            method = side.next_method(self.weight)
            seconds = method.seconds_for_step(side.proved, self.weight)
            is_proof_near = method.seconds_to_prove(self.weight) < _NEAR_PROOF * seconds
            share = _SAMPLING_SHARE if is_proof_near else _EAGER_SAMPLING_SHARE
            if seconds > side.cycles_seconds:
                self._find_cycles(side)
            elif seconds > _SECONDS_WITHOUT_SYMMETRY and not self._knows_symmetries:
                self.use_symmetries()
            elif not self.sample(side, share * min(seconds, longest_step)):
                if seconds > longest_step:
                    return False
                self._emit(Note("method", method.name))
                self._raise_bound(side, method.step(side.proved, side, self._limits, self._show_progress))
        self._emit(Bound(self._offset + self.weight))
        return True

    def sample(self, side: Side, seconds: float) -> bool:
        """Tries random sets until they have had so many seconds in all, and at least one. Gives whether that helped."""
        sampler, before = side.sampler, self.weight
        while sampler and side.sampled_seconds <= seconds and self.weight == before > side.proved:
            sets = int(min(seconds - side.sampled_seconds, 0.05) / sampler.seconds_a_set(before)) + 1
            sampler.try_some(sets, side.proved, side, self._limits if sets > 8 else Limits(self._limits.stop))
            side.sampled_seconds += sets * sampler.seconds_a_set(before)
        return self.weight < before

    def use_symmetries(self) -> None:
        """Finds each side's symmetries, and drops a side that is the other one with its columns in another order."""
        self._knows_symmetries = True
        stop = self._limits.stop
        for side in self.sides:
            if not side.problem.syndrome.any():
                side.checks = symmetry.completed(side.problem.checks, stop)
        if len(self.sides) == 2:
            first, second = self.sides
            if symmetry.are_equivalent((first.problem, second.problem), (first.checks, second.checks), stop):
                first.proved = max(first.proved, second.proved)
                self.sides = [first]
        for side in self.sides:
            side.group = symmetry.group_of(side.problem, side.checks, stop)
            side.set_up(self._limits)
        self._emit(Note("orbits", sum(len(np.unique(side.group.orbits)) for side in self.sides)))

    def _find_cycles(self, side: Side) -> None:
        side.cycles_seconds = inf
        self._emit(Note("method", "shortest cycles"))
        word = cycles.light_word(side.problem, self._limits.stop)
        if word is not None:
            side.offer(word)
        self._raise_bound(side, cycles.lower_bound(side.problem, self._limits.stop))

    def _raise_bound(self, side: Side, bound: int) -> None:
        side.proved = max(side.proved, side.weights.at_least(bound) if side.methods else bound)
        if self.best is not None or side.proved < self.weight:
            self._emit(Bound(self._offset + min(self.weight, *(each.proved for each in self.sides))))

    def _show_progress(self, fraction: float) -> None:
        self._emit(Progress(fraction if fraction < 1 else None))
