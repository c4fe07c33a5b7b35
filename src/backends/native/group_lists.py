"""Lists the words of a code that score at least some threshold, without scanning them all where that can be done."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from operator import neg
from statistics import NormalDist

import numpy as np

from ... import _kernels
from ..._kernels import Stop
from ...algebra import bits
from ...model import Array
from ...runtime.threads import spread
from ..protocol import Limits
from .code import ORIGIN, Code

SECONDS_A_WORD = 6e-11  # of a scan
_SECONDS_A_TERM = 8e-9  # to set a scan up
_LONGEST = 1 << 25
_SCANNED_AT_ONCE = 28


class TooManyWords(Exception):
    pass


def seconds_to_scan(rank: int, terms: int) -> float:
    return 2.0 ** min(rank, 500) * SECONDS_A_WORD + terms * _SECONDS_A_TERM


def split_by_label(code: Code, shift: int) -> Iterator[Array]:
    """The terms of each group, by two bits of their labels."""
    labels = np.zeros(len(code.weights), np.uint8) if code.groups is None else code.groups >> shift & 3
    return (np.flatnonzero(labels == label) for label in np.unique(labels))


def score_reached_by(code: Code, words: float) -> int:
    """About so many words reach this score, if scores are normally distributed."""
    deviation = float(np.sqrt(np.square(code.weights, dtype=float).sum()))
    return round(-deviation * NormalDist().inv_cdf(min(words / 2.0**code.rank, 0.999)))


def in_basis(zs: Array, source: Code, terms: Array) -> Array:
    """For words of `source`, whose rank is at most 64: their bits at up to 64 of its terms."""
    if not len(terms):
        return np.zeros(len(zs), np.uint64)
    return _kernels.combine(zs, _kernels.transpose(source.columns[terms], source.rank))[:, 0]


def symmetries_of(code: Code) -> list[tuple[Array, np.uint64]]:
    """The mirrors that truly map words to words of the same score, each with the z that it makes of z = 0."""
    columns, is_against, found = code.columns[:, 0], code.weights < 0, []
    for mirror in () if code.mirrors is None else code.mirrors:
        origin = is_against[mirror] ^ is_against
        if (
            (np.abs(code.weights[mirror]) == np.abs(code.weights)).all()
            and (code.word(turn := code.z_of(origin)) == origin).all()
            and (_kernels.combine(columns, code.columns[mirror[code.pivots]])[:, 0] == columns[mirror]).all()
        ):
            found.append((mirror, np.uint64(turn)))
    return found


class WordList:
    """All words of a code, of rank 64 at most, that score `floor` or more: the best first."""

    def __init__(self, code: Code, limits: Limits) -> None:
        self.code, self._limits = code, limits
        self.floor = code.reach + 1
        self.zs, self.scores = np.zeros(0, np.uint64), np.zeros(0, np.int64)
        self._seconds_spent = 0.0
        self._parts = [(terms, code.only(terms, limits.stop)) for terms in split_by_label(code, 2)]

    def reaching(self, threshold: int) -> int:
        return bisect_right(self.scores, -threshold, key=neg)

    def seconds_to_deepen(self, threshold: int) -> float:
        """About what it would take to make the list three times as long as it is at this threshold."""
        if 3 * self.reaching(threshold) < len(self.scores):
            return 0.0
        return min(self._seconds_spent, seconds_to_scan(self.code.rank, len(self.code.weights)))

    def extend_to(self, threshold: int) -> None:
        if threshold >= self.floor:
            return
        code = self.code
        plan, seconds = self._plan(threshold)
        symmetries: list[tuple[Array, np.uint64]] = []
        self._seconds_spent += seconds
        if self._seconds_spent > seconds_to_scan(code.rank, len(code.weights)) / 2:
            # One full scan costs the same however long its list, so it goes deep enough for later calls too.
            words = min(2.0 ** (code.rank - 8), max(1 << 19, 2.0 ** (code.rank - 18)), _LONGEST / 4)
            threshold = min(threshold, score_reached_by(code, words))
            symmetries = symmetries_of(code)
            plan = [self._full_plan(symmetries)]
        zs, scores, total = [self.zs[:0]], [self.scores[:0]], 0

        def scan(job: tuple[Code, int, Array], stop: Stop) -> tuple[Array, Array]:
            nonlocal total
            led, free, fixed = job
            columns = led.columns[:, 0]
            if led is not code:  # its fixed bits are its lowest, and a scan frees the lowest
                columns = led.bit_field(led.rank - free, free) | led.bit_field(0, led.rank - free) << np.uint64(free)
            found, its_scores = _kernels.scan(
                columns, led.weights, free, fixed << np.uint64(free), threshold, _LONGEST, stop
            )
            total += len(found)
            if total * max(1, len(symmetries)) >= _LONGEST:
                raise TooManyWords
            if led is not code:
                found = (found & np.uint64((1 << free) - 1)) << np.uint64(led.rank - free) | found >> np.uint64(free)
                found = in_basis(found, led, code.pivots)
            return found, its_scores

        jobs = [
            (led, free, fixed[first : first + step])
            for led, free, fixed in plan
            for step in [max(1, int(0.02 / seconds_to_scan(free, len(code.weights))))]
            for first in range(0, len(fixed), step)
        ]
        for found, its_scores in spread(scan, jobs, self._limits):
            zs.append(found)
            scores.append(its_scores)
        if len(symmetries) > 1:
            found = np.concatenate(zs)
            zs = [in_basis(found, code, mirror[code.pivots]) ^ turn for mirror, turn in symmetries]
            scores *= len(symmetries)
        unique, firsts = np.unique(np.concatenate(zs), return_index=True)
        order = np.argsort(-np.concatenate(scores)[firsts], kind="stable")
        self.zs, self.scores, self.floor = unique[order], np.concatenate(scores)[firsts][order], threshold

    def _full_plan(self, symmetries: list[tuple[Array, np.uint64]]) -> tuple[Code, int, Array]:
        """Fixes the bits at a few terms that the symmetries keep among themselves, in one way of each orbit."""
        code, stop = self.code, self._limits.stop
        outer = max(0, code.rank - _SCANNED_AT_ONCE)
        if len(symmetries) < 2 or not outer:
            return code, code.rank - outer, np.arange(1 << outer, dtype=np.uint64)
        terms, fixed = np.zeros(0, np.int64), 0
        for term in np.random.default_rng(self._limits.seed).permutation(len(code.weights)):
            terms = np.union1d(terms, [mirror[term] for mirror, _ in symmetries])
            if (fixed := code.only(terms, stop).rank) >= max(6, outer - 3):
                break
        led = code.led_by(terms, stop)
        pivots, is_against = led.pivots[:fixed], code.weights < 0
        ways = np.arange(1 << fixed, dtype=np.uint64)
        for mirror, _ in symmetries:
            turn = bits.pack(is_against[mirror[pivots]] ^ is_against[pivots])[0]
            ways = ways[ways <= in_basis(ways, led, mirror[pivots]) ^ turn]
        return led, code.rank - fixed, ways

    def _plan(self, threshold: int) -> tuple[list[tuple[Code, int, Array]], float]:
        """A word that reaches the threshold has a part that reaches its share. Fix each, and scan the rest."""
        code, stop, parts = self.code, self._limits.stop, self._parts
        if code.rank <= 24 or len(parts) < 2 or any(part.rank > min(code.rank - 8, 26) for _, part in parts):
            return [], float("inf")
        plan, seconds = [], 0.0
        for terms, part in parts:
            share = -(-threshold // len(parts))
            fixed, _ = _kernels.scan(part.columns[:, 0], part.weights, part.rank, ORIGIN, share, _LONGEST, stop)
            if len(fixed) == _LONGEST:
                return [], float("inf")
            free = code.rank - part.rank
            plan.append((code.led_by(terms, stop), free, fixed))
            seconds += len(fixed) * seconds_to_scan(free, len(code.weights)) + seconds_to_scan(part.rank, len(terms))
        return plan, seconds
