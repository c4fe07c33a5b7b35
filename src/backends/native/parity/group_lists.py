"""Lists the words of a code that score at least some threshold, without scanning them all where that can be done."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import neg
from statistics import NormalDist

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....algebra import bits
from ....model import Array
from ....runtime.threads import spread
from ...protocol import Limits
from .. import timings
from .code import ORIGIN, Code

_LONGEST = 1 << 25  # words in a list
_JOB_BITS = 28  # that one job of a full scan runs through

Symmetry = tuple[Array, np.uint64]  # a mirror, and the z that it makes of z = 0


class TooManyWords(Exception):
    pass


def seconds_to_scan(rank: int, terms: int) -> float:
    return 2.0 ** min(rank, 500) * timings.SCAN_WORD + terms * timings.SCAN_TERM


def split_by_label(code: Code, shift: int) -> Iterator[Array]:
    """The terms of each group (shift 0) or subgroup (shift 2)."""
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


def symmetries_of(code: Code) -> list[Symmetry]:
    """The mirrors that truly map words to words of the same score. Like all mirrors, they are closed under products.

    A word's image goes against the weight of term t just when the word goes against that of mirror[t]. So the image
    is word[mirror] ^ origin, where `origin` marks the terms whose sign the mirror changes.
    """
    columns, is_negative, sizes, found = code.columns[:, 0], code.weights < 0, np.abs(code.weights), []
    for mirror in () if code.mirrors is None else code.mirrors:
        origin = is_negative[mirror] ^ is_negative
        if (
            (sizes[mirror] == sizes).all()  # the image has the same loss
            and (code.word(origin_z := code.z_of(origin)) == origin).all()  # `origin` is a word
            and (_kernels.combine(columns, code.columns[mirror[code.pivots]])[:, 0] == columns[mirror]).all()
        ):  # and so is word[mirror], as the mirrored pivots decide the mirrored terms in the same way
            found.append((mirror, np.uint64(origin_z)))
    return found


@dataclass(frozen=True)
class _Scan:
    """The words whose z is one of the origins, but for its lowest `free` bits."""

    code: Code
    free: int
    origins: Array

    @classmethod
    def fixing(cls, code: Code, fixed: int, ways: Array) -> _Scan:
        """The words whose lowest `fixed` bits are one of the ways. The basis is rotated, to make those the highest."""
        free = code.rank - fixed
        columns = code.bit_field(fixed, free) | code.bit_field(0, fixed) << np.uint64(free)
        rotated = replace(code, columns=columns[:, None], pivots=np.roll(code.pivots, free))
        return cls(rotated, free, ways << np.uint64(free))

    def jobs(self) -> Iterator[_Scan]:
        step = max(1, int(0.02 / seconds_to_scan(self.free, len(self.code.weights))))
        return (replace(self, origins=self.origins[at : at + step]) for at in range(0, len(self.origins), step))


class WordList:
    """All words of a code, of rank 64 at most, that score `floor` or more: the best first."""

    def __init__(self, code: Code, limits: Limits) -> None:
        self.code, self._limits = code, limits
        self.floor = code.reach + 1
        self.zs, self.scores = np.zeros(0, np.uint64), np.zeros(0, np.int64)
        self._seconds_spent, self._seconds_in_full = 0.0, seconds_to_scan(code.rank, len(code.weights))
        self._subgroups = [(terms, code.only(terms, limits.stop)) for terms in split_by_label(code, 2)]

    def reaching(self, threshold: int) -> int:
        """How many listed words score at least this."""
        return bisect_right(self.scores, -threshold, key=neg)

    def seconds_to_deepen(self, threshold: int) -> float:
        """About what it would take to make the list three times as long as it is at this threshold."""
        if 3 * self.reaching(threshold) < len(self.scores):
            return 0.0
        return min(self._seconds_spent, self._seconds_in_full)

    def extend_to(self, threshold: int) -> None:
        if threshold >= self.floor:
            return
        code, symmetries = self.code, list[Symmetry]()
        scans, seconds = self._scans_by_subgroups(threshold)
        self._seconds_spent += seconds
        if self._seconds_spent > self._seconds_in_full / 2:
            # One full scan costs the same however long its list, so it goes deep enough for later calls too.
            words = min(2.0 ** (code.rank - 8), max(1 << 19, 2.0 ** (code.rank - 18)), _LONGEST / 4)
            threshold = min(threshold, score_reached_by(code, words))
            symmetries = symmetries_of(code)
            scans = [self._full_scan(symmetries)]
        zs, scores = self._run(scans, threshold, copies=max(1, len(symmetries)))
        if len(symmetries) > 1:  # the scan met an image of every word, and the inverse symmetry brings that back
            zs = np.concatenate([in_basis(zs, code, mirror[code.pivots]) ^ origin for mirror, origin in symmetries])
            scores = np.tile(scores, len(symmetries))
        zs, firsts = np.unique(zs, return_index=True)
        order = np.argsort(-scores[firsts], kind="stable")
        self.zs, self.scores, self.floor = zs[order], scores[firsts][order], threshold

    def _run(self, scans: list[_Scan], threshold: int, copies: int) -> tuple[Array, Array]:
        """The words of the scans that reach the threshold, and their scores."""
        total = 0

        def run(scan: _Scan, stop: Stop) -> tuple[Array, Array]:
            nonlocal total
            code = scan.code
            zs, scores = _kernels.scan(
                code.columns[:, 0], code.weights, scan.free, scan.origins, threshold, _LONGEST, stop
            )
            total += len(zs)
            if total * copies >= _LONGEST:  # so a scan that had to drop words is never used
                raise TooManyWords
            return zs if code is self.code else in_basis(zs, code, self.code.pivots), scores

        found = spread(run, [job for scan in scans for job in scan.jobs()], self._limits)
        zs, scores = zip((self.zs[:0], self.scores[:0]), *found, strict=True)
        return np.concatenate(zs), np.concatenate(scores)

    def _full_scan(self, symmetries: list[Symmetry]) -> _Scan:
        """Meets every word, or an image of it."""
        code, stop = self.code, self._limits.stop
        outer = max(0, code.rank - _JOB_BITS)
        if len(symmetries) < 2 or not outer:
            return _Scan(
                code, code.rank - outer, np.arange(1 << outer, dtype=np.uint64) << np.uint64(code.rank - outer)
            )
        # Take whole orbits of terms. Then a word's bits there decide its images' bits there,
        terms, fixed = np.zeros(0, np.int64), 0
        for term in np.random.default_rng(self._limits.seed).permutation(len(code.weights)):
            terms = np.union1d(terms, [mirror[term] for mirror, _ in symmetries])
            if (fixed := code.only(terms, stop).rank) >= max(6, outer - 3):
                break
        # and of the ways to set those bits, it is enough to scan the least of each orbit.
        led = code.led_by(terms, stop)
        pivots, is_negative = led.pivots[:fixed], code.weights < 0
        ways = np.arange(1 << fixed, dtype=np.uint64)
        for mirror, _ in symmetries:
            origin = bits.pack(is_negative[mirror[pivots]] ^ is_negative[pivots])[0]
            ways = ways[ways <= in_basis(ways, led, mirror[pivots]) ^ origin]
        return _Scan.fixing(led, fixed, ways)

    def _scans_by_subgroups(self, threshold: int) -> tuple[list[_Scan], float]:
        """Scans that meet every word that reaches the threshold, and their seconds: infinite if there are none."""
        code, stop, subgroups = self.code, self._limits.stop, self._subgroups
        if code.rank <= 24 or len(subgroups) < 2 or any(own.rank > min(code.rank - 8, 26) for _, own in subgroups):
            return [], float("inf")
        # The scores of such a word's shares add up to the threshold or more, so one is at least the mean, rounded up.
        mean = -(-threshold // len(subgroups))
        scans, seconds = [], 0.0
        for terms, own in subgroups:
            shares, _ = _kernels.scan(own.columns[:, 0], own.weights, own.rank, ORIGIN, mean, _LONGEST, stop)
            if len(shares) == _LONGEST:
                return [], float("inf")
            scans.append(_Scan.fixing(code.led_by(terms, stop), own.rank, shares))
            seconds += len(shares) * seconds_to_scan(code.rank - own.rank, len(code.weights))
            seconds += seconds_to_scan(own.rank, len(terms))
        return scans, seconds
