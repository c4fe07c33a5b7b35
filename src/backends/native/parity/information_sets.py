"""Proves a word of small loss the best, whatever the rank: the algorithm of Brouwer and Zimmermann.

An information set is a choice of pivots. A word is decided by its *pattern* there: the pivots whose weights it goes
against. Patterns are tried in order of size, so a word not yet tried has a large pattern in every set. That gives a
lower bound on its loss. `code.py` defines the other terms.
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
from .code import Incumbent, Packing

_MOST_BORROWED = 8  # pivots; a set that borrows more adds to the bound only at sizes that take too long


@dataclass(eq=False)
class InformationSet:
    """One choice of pivots, and how far its patterns have been tried.

    It *owns* the pivots that no earlier set has, and *borrows* the others. Only owned pivots count toward the bound.
    """

    pivots: Array
    rows: Array  # packed: what turning each pivot over does to a word
    start: Array  # packed: where the word of the empty pattern goes against the weights
    least_loss: list[int]  # at its own pivots, by the size of the pattern
    tried: int = 0  # every pattern up to this size has been tried

    def loss_beyond(self, size: int) -> int:
        """The least loss, at its own pivots, of a pattern larger than this."""
        return self.least_loss[min(size + 1, len(self.pivots))]

    def needs(self, size: int) -> bool:
        """Whether to try this size. A set that borrows adds nothing to the bound at first, and so joins late."""
        return self.tried < size and self.loss_beyond(size) > 0


class InformationSets:
    """A search of one code by information sets, which can be run for a while and resumed."""

    def __init__(self, incumbent: Incumbent, limits: Limits) -> None:
        self._incumbent = incumbent
        self._code = incumbent.code
        self._limits = limits
        self._random = np.random.default_rng(limits.seed)
        shuffled = self._random.permutation(len(self._code.weights))
        self._unowned = shuffled[np.argsort(-np.abs(self._code.weights[shuffled]), kind="stable")]  # heaviest first
        self._packing = Packing.of(self._code.weights, self._unowned)
        self._sets: list[InformationSet] = []
        self.seconds = 0.0  # an estimate from the work done, so that runs are repeatable

    @property
    def _incumbent_loss(self) -> int:
        return (self._code.total_weight - self._incumbent.score) // 2

    def _untried_loss(self) -> int:
        """The least loss of a word that no set has tried. No term has two owners, so the sets' losses add up."""
        return sum(info_set.loss_beyond(info_set.tried) for info_set in self._sets)

    def _update_bound(self) -> None:
        is_exhausted = any(info_set.tried >= self._code.rank for info_set in self._sets)  # then it has tried every word
        self._incumbent.tighten_bound(
            self._incumbent.score if is_exhausted else self._code.total_weight - 2 * self._untried_loss()
        )

    def _new_set(self, terms: Array) -> InformationSet:
        """A set that owns as many of these terms as it can. Its empty pattern is tried at once."""
        code = self._code.pivoted_on(terms, self._limits.stop)
        word = code.word(code.z_of(code.weights < 0))
        self._incumbent.offer(word)
        # A pattern loses least here if it takes all the borrowed pivots first, and then the lightest of its own.
        own_sizes = np.sort(np.abs(code.weights[np.intersect1d(code.pivots, terms)]))
        least_loss = [0] * (code.rank - len(own_sizes) + 1) + np.cumsum(own_sizes).tolist()
        self.seconds += timings.SET_CALL + len(word) * (timings.SET_TERM + code.rank**2 * timings.SET_ELIMINATION)
        return InformationSet(code.pivots, self._packing.rows(code), self._packing.against(code, word), least_loss)

    def _add_sets(self, seconds: float) -> None:
        """Makes sets from the terms that have no owner, until the work done in all reaches so many seconds."""
        while len(self._unowned) and not self._incumbent.is_proved and self.seconds < seconds:
            info_set = self._new_set(self._unowned)
            self._unowned = self._unowned[~np.isin(self._unowned, info_set.pivots)]
            borrowed = info_set.least_loss.count(0) - 1
            if self._sets and (borrowed > _MOST_BORROWED or len(self._sets) * info_set.rows.nbytes > MOST_SET_BYTES):
                self._unowned = self._unowned[:0]
            else:
                self._sets.append(info_set)
                self._update_bound()

    def _try(self, info_set: InformationSet, size: int, stop: Stop) -> None:
        """Offers the best word with a pattern of this size, if it loses less than the incumbent."""
        code = self._code
        ceiling = self._incumbent_loss - 1
        found = _kernels.lightest_sum(info_set.start, info_set.rows, self._packing.shifts, size, ceiling, stop)
        if found:
            _, pattern = found
            z_bits = code.weights[info_set.pivots] < 0
            z_bits[pattern] ^= True
            self._incumbent.offer(code.pivoted_on(info_set.pivots, stop).word(bits.to_int(bits.pack(z_bits))))

    def _try_up_to(self, size: int, info_set: InformationSet, stop: Stop) -> None:
        while info_set.tried < size:
            self._try(info_set, info_set.tried + 1, stop)
            info_set.tried += 1

    def _seconds_for(self, size: int) -> float:
        """The estimated time to try all patterns of this size in one set."""
        limbs = min(len(self._packing.shifts), 16 + self._incumbent_loss // 32)  # read until the loss is too great
        patterns = float(min(comb(self._code.rank, size), 1 << 200))
        return timings.PATTERN_CALL + patterns * timings.PATTERN * (1 + limbs / 32)

    def seconds_to_prove(self) -> float:
        """The estimated time until the bound meets the incumbent, if no better word turns up."""
        missing = self._incumbent_loss - self._untried_loss()
        seconds = 0.0
        for size in range(1, min(self._code.rank, 40) + 1):
            for info_set in self._sets:
                if missing <= 0:
                    return seconds
                if info_set.needs(size):
                    seconds += self._seconds_for(size)
                    missing -= info_set.loss_beyond(size) - info_set.loss_beyond(size - 1)
                    if size == self._code.rank:
                        return seconds
        return float("inf")

    def enumerate_patterns(self, seconds: float) -> None:
        """Tries ever larger patterns, until the incumbent is proved or the work done in all reaches so many seconds."""
        self._add_sets(seconds)
        while self._sets and not self._incumbent.is_proved:
            size = self._sets[0].tried
            if not any(info_set.needs(size) for info_set in self._sets):
                size += 1
            affordable = int(min((seconds - self.seconds) / self._seconds_for(size), 4 * self._limits.workers))
            batch = [info_set for info_set in self._sets if info_set.needs(size)][: max(affordable, 0)]
            if not batch:
                return
            # Threads pay only for jobs of a millisecond or more.
            limits = self._limits if self._seconds_for(size) > 1e-3 else Limits(self._limits.stop)
            spread(partial(self._try_up_to, size), batch, limits)
            self.seconds += len(batch) * self._seconds_for(size)
            self._update_bound()

    def sample(self, seconds: float) -> None:
        """Looks for better words in random sets (Lee and Brickell), and near the best. This proves nothing."""
        end = self.seconds + seconds
        code = self._code
        while self.seconds < end and not self._incumbent.is_proved:
            info_set = self._new_set(self._random.permutation(len(code.weights)))
            for size in (1, 2, 3):
                if size <= code.rank and self._seconds_for(size) < 2e-3:
                    self._try(info_set, size, self._limits.stop)
                    self.seconds += self._seconds_for(size)
            self._scan_near_incumbent()

    def _scan_near_incumbent(self) -> None:
        """Scans a small subspace through the incumbent.

        The terms that it goes against are the likeliest to become pivots, as those are the bits worth turning over.
        """
        code = self._code
        incumbent = self._incumbent
        stop = self._limits.stop
        priority = (code.signed_weights(incumbent.word) > 0) + 3 * self._random.random(len(code.weights))
        near = code.pivoted_on(np.argsort(priority), stop)
        for z in near.scan(near.z_of(incumbent.word), 0, min(code.rank, 24), incumbent.score + 1, 1, stop):
            incumbent.offer(near.word(z))
        self.seconds += timings.NEAR_SCAN
