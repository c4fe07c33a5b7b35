"""Proves a word of small loss the best, whatever the rank (Brouwer and Zimmermann).

An information set is a choice of pivots. A word is decided by its *pattern* there: the pivots whose weights it goes
against. Patterns are tried in order of size, so a word not yet tried has a large pattern, and a loss, in every set.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from math import comb

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....algebra import bits
from ....model import Array
from ....runtime.threads import spread
from ...protocol import Limits
from .. import timings
from ..searching import MOST_SET_BYTES
from .code import Leader, Packing

_MOST_BORROWED = 8


@dataclass(eq=False)
class InformationSet:
    """It *owns* the pivots that no earlier set has, and *borrows* the others."""

    pivots: Array
    rows: Array  # packed: what turning each pivot over does to a word
    start: Array  # packed: where the word of the empty pattern goes against the weights
    least_loss: list[int]  # at its own pivots, by the size of the pattern
    tried: int = 0  # every pattern up to this size has been

    def loss_beyond(self, size: int) -> int:
        """The least loss, at its own pivots, of a pattern larger than this."""
        return self.least_loss[min(size + 1, len(self.pivots))]

    def needs(self, size: int) -> bool:
        """Whether to try this size. A set that borrows adds nothing to the bound at first, and so joins late."""
        return self.tried < size and self.loss_beyond(size) > 0


class InformationSets:
    def __init__(self, leader: Leader, limits: Limits) -> None:
        self._leader, self._code, self._limits = leader, leader.code, limits
        self._random = np.random.default_rng(limits.seed)
        shuffled = self._random.permutation(len(self._code.weights))
        self._unowned = shuffled[np.argsort(-np.abs(self._code.weights[shuffled]), kind="stable")]  # heaviest first
        self._packing = Packing.of(self._code.weights, self._unowned)
        self._sets: list[InformationSet] = []
        self.seconds = 0.0  # an estimate from the work done, so that runs are repeatable

    @property
    def _leader_loss(self) -> int:
        return (self._code.reach - self._leader.score) // 2

    def _untried_loss(self) -> int:
        """The least loss of a word that no set has tried. No term has two owners, so the sets' losses add up."""
        return sum(each.loss_beyond(each.tried) for each in self._sets)

    def _cap(self) -> None:
        is_exhausted = any(each.tried >= self._code.rank for each in self._sets)  # then it has tried every word
        self._leader.cap_others(self._leader.score if is_exhausted else self._code.reach - 2 * self._untried_loss())

    def _new_set(self, terms: Array) -> InformationSet:
        """One that owns as many of these terms as it can. Its empty pattern is tried at once."""
        code = self._code.led_by(terms, self._limits.stop)
        word = code.word(code.z_of(code.weights < 0))
        self._leader.offer(word)
        # A pattern loses least here if it takes all the borrowed pivots first, and then the lightest of its own.
        own_sizes = np.sort(np.abs(code.weights[np.intersect1d(code.pivots, terms)]))
        least_loss = [0] * (code.rank - len(own_sizes) + 1) + np.cumsum(own_sizes).tolist()
        self.seconds += timings.SET_CALL + len(word) * (timings.SET_TERM + code.rank**2 * timings.SET_ELIMINATION)
        return InformationSet(code.pivots, self._packing.rows(code), self._packing.against(code, word), least_loss)

    def _add_sets(self, seconds: float) -> None:
        while len(self._unowned) and not self._leader.is_proved and self.seconds < seconds:
            each = self._new_set(self._unowned)
            self._unowned = self._unowned[~np.isin(self._unowned, each.pivots)]
            borrowed = each.least_loss.count(0) - 1
            if self._sets and (borrowed > _MOST_BORROWED or len(self._sets) * each.rows.nbytes > MOST_SET_BYTES):
                self._unowned = self._unowned[:0]
            else:
                self._sets.append(each)
                self._cap()

    def _try(self, each: InformationSet, size: int, stop: Stop) -> None:
        """Offers the best word with a pattern of this size, if it loses less than the leader."""
        code, ceiling = self._code, self._leader_loss - 1
        if found := _kernels.lightest_sum(each.start, each.rows, self._packing.shifts, size, ceiling, stop):
            z_bits = code.weights[each.pivots] < 0
            z_bits[found[1]] ^= True
            self._leader.offer(code.led_by(each.pivots, stop).word(bits.to_int(bits.pack(z_bits))))

    def _try_up_to(self, size: int, each: InformationSet, stop: Stop) -> None:
        while each.tried < size:
            self._try(each, each.tried + 1, stop)
            each.tried += 1

    def _seconds_for(self, size: int) -> float:
        limbs = min(len(self._packing.shifts), 16 + self._leader_loss // 32)  # read until the loss is too great
        patterns = float(min(comb(self._code.rank, size), 1 << 200))
        return timings.PATTERN_CALL + patterns * timings.PATTERN * (1 + limbs / 32)

    def seconds_to_prove(self) -> float:
        """How much more work would prove the best word so far."""
        missing, seconds = self._leader_loss - self._untried_loss(), 0.0
        for size in range(1, min(self._code.rank, 40) + 1):
            for each in self._sets:
                if missing <= 0:
                    return seconds
                if each.needs(size):
                    seconds += self._seconds_for(size)
                    missing -= each.loss_beyond(size) - each.loss_beyond(size - 1)
                    if size == self._code.rank:
                        return seconds
        return float("inf")

    def work(self, seconds: float) -> None:
        """Goes on until the best word is proved, or about so much work has been done in all."""
        self._add_sets(seconds)
        while self._sets and not self._leader.is_proved:
            size = self._sets[0].tried
            if not any(each.needs(size) for each in self._sets):
                size += 1
            affordable = int(min((seconds - self.seconds) / self._seconds_for(size), 4 * self._limits.workers))
            batch = [each for each in self._sets if each.needs(size)][: max(affordable, 0)]
            if not batch:
                return
            limits = self._limits if self._seconds_for(size) > 1e-3 else Limits(self._limits.stop)
            spread(partial(self._try_up_to, size), batch, limits)
            self.seconds += len(batch) * self._seconds_for(size)
            self._cap()

    def sample(self, seconds: float) -> None:
        """Looks for better words in random sets (Lee and Brickell), and near the best. This proves nothing."""
        end, code = self.seconds + seconds, self._code
        while self.seconds < end and not self._leader.is_proved:
            each = self._new_set(self._random.permutation(len(code.weights)))
            for size in (1, 2, 3):
                if size <= code.rank and self._seconds_for(size) < 2e-3:
                    self._try(each, size, self._limits.stop)
                    self.seconds += self._seconds_for(size)
            self._scan_near_leader()

    def _scan_near_leader(self) -> None:
        """Terms that the best word goes against tend to lead, so the bits scanned are the ones worth turning."""
        code, leader, stop = self._code, self._leader, self._limits.stop
        trust = (code.turned(leader.word) > 0) + 3 * self._random.random(len(code.weights))
        near = code.led_by(np.argsort(trust), stop)
        for z in near.scan(near.z_of(leader.word), 0, min(code.rank, 24), leader.score + 1, 1, stop):
            leader.offer(near.word(z))
        self.seconds += timings.NEAR_SCAN + len(code.weights) * timings.NEAR_SCAN_TERM
