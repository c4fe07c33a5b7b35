"""Proves a light word the best, whatever the rank (Brouwer and Zimmermann).

The terms are split into disjoint sets that each decide a word. A word that goes against fewer than w weights
in some set is found by trying all such patterns there; any other pays for at least w weights in every set.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from math import comb

import numpy as np

from ... import _kernels
from ..._kernels import Stop
from ...algebra import bits
from ...model import Array
from ...runtime.threads import spread
from ..protocol import Limits
from .code import Leader, Packing

_SECONDS_A_WORD = 4e-9
_MOST_BYTES = 256 << 20


@dataclass(eq=False)
class InformationSet:
    pivots: Array
    rows: Array
    start: Array  # the word that has every pivot's weight its own way
    least: list[int]  # by the number of pivots gone against, the least that costs in terms no other set has
    tried: int = 0  # all patterns of up to so many have been


class InformationSets:
    def __init__(self, leader: Leader, limits: Limits) -> None:
        self._leader, self._code, self._limits = leader, leader.code, limits
        self._random = np.random.default_rng(limits.seed)
        self._unused = self._heavy_first()
        self._packing = Packing.of(self._code.weights, self._unused)
        self._sets: list[InformationSet] = []
        self.seconds = 0.0  # an estimate from the work done, so that runs are repeatable

    def _heavy_first(self) -> Array:
        shuffled = self._random.permutation(len(self._code.weights))
        return shuffled[np.argsort(-np.abs(self._code.weights[shuffled]), kind="stable")]

    def _new_set(self, terms: Array) -> InformationSet:
        code = self._code.led_by(terms, self._limits.stop)
        own = np.sort(np.abs(code.weights[np.intersect1d(code.pivots, terms)]))
        word = code.word(code.z_of(code.weights < 0))
        self._leader.offer(word)
        least = [0] * (code.rank - len(own) + 1) + np.cumsum(own).tolist()
        self.seconds += 1e-4 + len(code.weights) * (5e-8 + code.rank**2 * 1e-12)
        return InformationSet(code.pivots, self._packing.rows(code), self._packing.against(code, word), least)

    def _least_unseen(self) -> int:
        return sum(each.least[min(each.tried + 1, self._code.rank)] for each in self._sets)

    def _report(self) -> None:
        is_exhausted = any(each.tried >= self._code.rank for each in self._sets)
        self._leader.cap_others(-self._code.reach if is_exhausted else self._code.reach - 2 * self._least_unseen())

    def _try(self, each: InformationSet, size: int, stop: Stop) -> None:
        code, leader = self._code, self._leader
        ceiling = (code.reach - leader.score) // 2 - 1
        if light := _kernels.lightest_sum(each.start, each.rows, self._packing.shifts, size, ceiling, stop):
            pattern = code.weights[each.pivots] < 0
            pattern[light[1]] ^= True
            leader.offer(code.led_by(each.pivots, stop).word(bits.to_int(bits.pack(pattern))))

    def _seconds_for(self, size: int) -> float:
        words = min(len(self._packing.shifts), 16 + (self._code.reach - self._leader.score) // 64)
        return 5e-6 + float(min(comb(self._code.rank, size), 1 << 200)) * _SECONDS_A_WORD * (1 + words / 32)

    def _add_sets(self, seconds: float) -> None:
        while len(self._unused) and not self._leader.is_proved and self.seconds < seconds:
            each = self._new_set(self._unused)
            self._unused = self._unused[~np.isin(self._unused, each.pivots)]
            if self._sets and (each.least.count(0) > 9 or len(self._sets) * each.rows.nbytes > _MOST_BYTES):
                self._unused = self._unused[:0]
            else:
                self._sets.append(each)
                self._report()

    def seconds_to_prove(self) -> float:
        """How much more work would prove the best word so far."""
        needed, paid, seconds = (self._code.reach - self._leader.score) // 2, self._least_unseen(), 0.0
        for size in range(1, min(self._code.rank, 40) + 1):
            for each in self._sets:
                if paid >= needed:
                    return seconds
                if each.tried < size and each.least[min(size + 1, self._code.rank)]:
                    seconds += self._seconds_for(size)
                    paid += each.least[min(size + 1, self._code.rank)] - each.least[size]
                    if size == self._code.rank:
                        return seconds
        return float("inf")

    def work(self, seconds: float) -> None:
        """Goes on until the best word is proved, or about so much work has been done in all."""
        self._add_sets(seconds)
        while self._sets and not self._leader.is_proved:
            # A set that shares pivots with others adds nothing to the bound at first, and so joins late.
            size = self._sets[0].tried + all(self._is_done(each, self._sets[0].tried) for each in self._sets)
            count = int(min((seconds - self.seconds) / self._seconds_for(size), 4 * self._limits.workers))
            batch = [each for each in self._sets if not self._is_done(each, size)][: max(count, 0)]
            if not batch:
                return
            limits = self._limits if self._seconds_for(size) > 1e-3 else Limits(self._limits.stop)
            spread(partial(self._deepen, size), batch, limits)
            self.seconds += len(batch) * self._seconds_for(size)
            self._report()

    def _is_done(self, each: InformationSet, size: int) -> bool:
        return each.tried >= size or not each.least[min(size + 1, self._code.rank)]

    def _deepen(self, size: int, each: InformationSet, stop: Stop) -> None:
        while each.tried < size:
            self._try(each, each.tried + 1, stop)
            each.tried += 1

    def sample(self, seconds: float) -> None:
        """Looks for better words in random sets (Lee and Brickell), and in random subspaces through the best."""
        end, code, leader, stop = self.seconds + seconds, self._code, self._leader, self._limits.stop
        while self.seconds < end and not leader.is_proved:
            each = self._new_set(self._random.permutation(len(code.weights)))
            for size in (1, 2, 3):
                if size <= code.rank and self._seconds_for(size) < 2e-3:
                    self._try(each, size, stop)
                    self.seconds += self._seconds_for(size)
            # Terms that the best word goes against lead, so the bits scanned are the ones worth turning.
            doubt = (code.turned(leader.word) > 0) + 3 * self._random.random(len(code.weights))
            near = code.led_by(np.argsort(doubt), stop)
            for z in near.scan(near.z_of(leader.word), 0, min(code.rank, 24), leader.score + 1, 1, stop):
                leader.offer(near.word(z))
            self.seconds += 2e-3 + len(code.weights) * 2e-7
