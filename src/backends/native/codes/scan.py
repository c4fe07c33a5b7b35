"""Weighs every word of a code of low dimension, by the Walsh–Hadamard scan that flip games use."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count
from math import inf

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....model import Array
from ....runtime.threads import spread
from ...protocol import Limits
from .. import timings
from .method import Best, Part
from .problem import Basis, WordProblem

MOST_DIMENSION = 48
_JOB_BITS = 28
_MOST_WORDS = 1 << 22

_Job = tuple[int, int]  # the words that take the rows of a number, and any of so many of the first rows


class Scan:
    name = "scan"

    def __init__(self, problem: WordProblem, basis: Basis) -> None:
        self._basis = basis
        self._total = int(problem.costs.sum())
        # The kernel scores a word as the sum of the costs, each negated where the word has its column.
        self._weights = np.where(basis.origin, -problem.costs, problem.costs)
        self._columns = np.zeros(basis.width, np.uint64)
        if 0 < basis.dimension <= MOST_DIMENSION:
            self._columns = basis.columns[:, 0]

    def seconds_to_prove(self, bound: int) -> float:
        if self._basis.dimension > MOST_DIMENSION:
            return inf
        calls = 1 if self._basis.is_coset else self._basis.dimension - self._basis.trivial
        setting_up = calls * (timings.PATTERN_CALL + self._basis.width * timings.SCAN_TERM)
        return setting_up + 2.0**self._basis.dimension * timings.SCAN_WORD

    def seconds_for_step(self, proved: int, weight: int) -> float:
        return self.seconds_to_prove(weight)

    def step(self, proved: int, best: Best, limits: Limits, progress: Callable[[float], None]) -> int:
        jobs, done = list(self._jobs()), count(1)

        def run(job: _Job, stop: Stop) -> None:
            self._offer_lightest(job, best, stop)
            progress(next(done) / len(jobs))

        spread(run, jobs, limits if self._basis.dimension > _JOB_BITS else Limits(limits.stop))
        return best.weight

    def search_part(self, bound: int, part: Part, best: Best, limits: Limits) -> None:
        for job in list(self._jobs())[part[0] :: part[1]]:
            self._offer_lightest(job, best, limits.stop)

    def words_up_to(self, weight: int, stop: Stop) -> Iterator[Array]:
        for job in self._jobs():
            choices = self._lightest(job, weight, _MOST_WORDS, stop)
            if len(choices) == _MOST_WORDS:
                raise MemoryError
            yield from map(self._basis.word, choices)

    def _jobs(self) -> Iterator[_Job]:
        """A wanted word has a last row among the wanted ones, and any choice of the rows before that."""
        basis = self._basis
        blocks = [(1 << last, last) for last in range(basis.trivial, basis.dimension)]
        for first, free in [(0, basis.dimension)] if basis.is_coset else blocks:
            own_bits = min(free, _JOB_BITS)
            yield from ((choice, own_bits) for choice in range(first, first + (1 << free), 1 << own_bits))

    def _offer_lightest(self, job: _Job, best: Best, stop: Stop) -> None:
        for choice in self._lightest(job, best.weight - 1, 1, stop):
            best.offer(self._basis.word(choice))

    def _lightest(self, job: _Job, ceiling: int, keep: int, stop: Stop) -> list[int]:
        stop.check()  # a short scan ends before the kernel polls
        origins = np.array([job[0]], np.uint64)
        found, _ = _kernels.scan(self._columns, self._weights, job[1], origins, self._total - 2 * ceiling, keep, stop)
        choices: list[int] = found.tolist()
        return choices
