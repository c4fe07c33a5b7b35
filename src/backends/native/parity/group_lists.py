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

_MOST_WORDS = 1 << 25  # words in a list
_JOB_BITS = 28  # that one job of a full scan runs through
_JOB_SECONDS = 0.02

Symmetry = tuple[Array, np.uint64]  # a permutation of the terms, and the image of the word z = 0


class TooManyWords(Exception):
    """A list would take too much memory."""


def seconds_to_scan(rank: int, terms: int) -> float:
    return 2.0 ** min(rank, 500) * timings.SCAN_WORD + terms * timings.SCAN_TERM  # 500 keeps the float finite


def split_by_label(code: Code, shift: int) -> Iterator[Array]:
    """The terms of each group (shift 0) or subgroup (shift 2)."""
    labels = np.zeros(len(code.weights), np.uint8) if code.groups is None else (code.groups >> shift) & 3
    return (np.flatnonzero(labels == label) for label in np.unique(labels))


def score_reached_by(code: Code, words: float) -> int:
    """The score that about so many words reach, if scores are normally distributed."""
    deviation = float(np.sqrt(np.square(code.weights, dtype=float).sum()))
    return round(-deviation * NormalDist().inv_cdf(min(words / 2.0**code.rank, 0.999)))


def in_basis(zs: Array, source: Code, terms: Array) -> Array:
    """The bits that these words of `source` have at up to 64 of its terms. Its rank is at most 64.

    If the terms are the pivots of another basis, those bits are the coordinates in that basis.
    """
    if not len(terms):
        return np.zeros(len(zs), np.uint64)
    return _kernels.combine(zs, _kernels.transpose(source.columns[terms], source.rank))[:, 0]


def symmetries_of(code: Code) -> list[Symmetry]:
    """The code's automorphisms among its candidate permutations: those that map words to words of the same score.

    Like the candidates, they are closed under products. A word's image goes against the weight of term t just when the
    word goes against that of permutation[t]. So the image is word[permutation] ^ origin, where `origin` marks the terms
    whose sign the permutation changes.
    """
    if code.permutations is None:
        return []
    columns = code.columns[:, 0]
    is_negative = code.weights < 0
    sizes = np.abs(code.weights)
    found = []
    for permutation in code.permutations:
        origin = is_negative[permutation] ^ is_negative
        if (sizes[permutation] != sizes).any():
            continue  # the image would have another loss
        origin_z = code.z_of(origin)
        if (code.word(origin_z) != origin).any():
            continue  # `origin` is no word
        # word[permutation] is a word if the permuted pivots decide the permuted terms in the same way.
        decided = _kernels.combine(columns, code.columns[permutation[code.pivots]])[:, 0]
        if (decided == columns[permutation]).all():
            found.append((permutation, np.uint64(origin_z)))
    return found


@dataclass(frozen=True)
class _Scan:
    """A set of words to scan: each of the origins, with every setting of the lowest `free` bits of z."""

    code: Code
    free: int
    origins: Array

    @classmethod
    def fixing(cls, code: Code, fixed: int, prefixes: Array) -> _Scan:
        """The scan of the words whose lowest `fixed` bits are one of the prefixes.

        The kernel varies the lowest bits, so the basis is rotated to make the fixed ones the highest.
        """
        free = code.rank - fixed
        columns = code.bit_field(fixed, free) | code.bit_field(0, fixed) << np.uint64(free)
        rotated = replace(code, columns=columns[:, None], pivots=np.roll(code.pivots, free))
        return cls(rotated, free, prefixes << np.uint64(free))

    def jobs(self) -> Iterator[_Scan]:
        """The same words as several short scans, to share among threads."""
        step = max(1, int(_JOB_SECONDS / seconds_to_scan(self.free, len(self.code.weights))))
        return (replace(self, origins=self.origins[at : at + step]) for at in range(0, len(self.origins), step))


class WordList:
    """All words of a code, of rank 64 at most, that score `threshold` or more, the best first."""

    def __init__(self, code: Code, limits: Limits) -> None:
        self.code = code
        self._limits = limits
        self.threshold = code.total_weight + 1
        self.zs = np.zeros(0, np.uint64)
        self.scores = np.zeros(0, np.int64)
        self._seconds_spent = 0.0
        self._seconds_in_full = seconds_to_scan(code.rank, len(code.weights))
        self._subgroups = [(terms, code.punctured_to(terms, limits.stop)) for terms in split_by_label(code, 2)]

    def count_reaching(self, threshold: int) -> int:
        """How many listed words score at least this."""
        return bisect_right(self.scores, -threshold, key=neg)

    def seconds_to_deepen(self, threshold: int) -> float:
        """About what it would take to make the list three times as long as it is at this threshold."""
        if 3 * self.count_reaching(threshold) < len(self.scores):
            return 0.0
        return min(self._seconds_spent, self._seconds_in_full)

    def extend_to(self, threshold: int) -> None:
        """Lowers the threshold to this or further, and lists the words that then reach it. May raise TooManyWords."""
        if threshold >= self.threshold:
            return
        code = self.code
        symmetries: list[Symmetry] = []
        scans, seconds = self._scans_by_subgroups(threshold)
        self._seconds_spent += seconds
        if self._seconds_spent > self._seconds_in_full / 2:
            # One full scan costs the same however long its list, so it goes deep enough for later calls too.
            words = min(2.0 ** (code.rank - 8), max(1 << 19, 2.0 ** (code.rank - 18)), _MOST_WORDS / 4)
            threshold = min(threshold, score_reached_by(code, words))
            symmetries = symmetries_of(code)
            scans = [self._full_scan(symmetries)]
        zs, scores = self._run(scans, threshold, copies=max(1, len(symmetries)))
        if len(symmetries) > 1:  # the scan met an image of every word, and the inverse symmetry brings that back
            zs = np.concatenate(
                [in_basis(zs, code, permutation[code.pivots]) ^ origin for permutation, origin in symmetries]
            )
            scores = np.tile(scores, len(symmetries))
        zs, firsts = np.unique(zs, return_index=True)
        order = np.argsort(-scores[firsts], kind="stable")
        self.zs = zs[order]
        self.scores = scores[firsts][order]
        self.threshold = threshold

    def _run(self, scans: list[_Scan], threshold: int, copies: int) -> tuple[Array, Array]:
        """The words of the scans that reach the threshold, and their scores. Each stands for so many `copies`."""
        total = 0

        def run(scan: _Scan, stop: Stop) -> tuple[Array, Array]:
            nonlocal total
            code = scan.code
            zs, scores = _kernels.scan(
                code.columns[:, 0], code.weights, scan.free, scan.origins, threshold, _MOST_WORDS, stop
            )
            total += len(zs)
            if total * copies >= _MOST_WORDS:  # so a scan that had to drop words is never used
                raise TooManyWords
            if code is not self.code:
                zs = in_basis(zs, code, self.code.pivots)
            return zs, scores

        found = spread(run, [job for scan in scans for job in scan.jobs()], self._limits)
        zs, scores = zip((self.zs[:0], self.scores[:0]), *found, strict=True)
        return np.concatenate(zs), np.concatenate(scores)

    def _full_scan(self, symmetries: list[Symmetry]) -> _Scan:
        """A scan that meets every word, or its image under one of the symmetries."""
        code = self.code
        stop = self._limits.stop
        outer = max(0, code.rank - _JOB_BITS)
        if len(symmetries) < 2 or not outer:
            free = code.rank - outer
            return _Scan(code, free, np.arange(1 << outer, dtype=np.uint64) << np.uint64(free))
        # Take whole orbits of terms. Then a word's bits there decide its images' bits there,
        terms = np.zeros(0, np.int64)
        fixed = 0
        for term in np.random.default_rng(self._limits.seed).permutation(len(code.weights)):
            terms = np.union1d(terms, [permutation[term] for permutation, _ in symmetries])
            fixed = code.punctured_to(terms, stop).rank
            if fixed >= max(6, outer - 3):
                break
        # and of the ways to set those bits, it is enough to scan the least of each orbit.
        pivoted = code.pivoted_on(terms, stop)
        pivots = pivoted.pivots[:fixed]
        is_negative = code.weights < 0
        prefixes = np.arange(1 << fixed, dtype=np.uint64)
        for permutation, _ in symmetries:
            origin = bits.pack(is_negative[permutation[pivots]] ^ is_negative[pivots])[0]
            prefixes = prefixes[prefixes <= in_basis(prefixes, pivoted, permutation[pivots]) ^ origin]
        return _Scan.fixing(pivoted, fixed, prefixes)

    def _scans_by_subgroups(self, threshold: int) -> tuple[list[_Scan], float]:
        """Scans that meet every word that reaches the threshold, and their seconds: infinite if there are none."""
        code = self.code
        stop = self._limits.stop
        subgroups = self._subgroups
        # This pays only if the code is slow to scan, while each subgroup is quick to scan and leaves bits free.
        if code.rank <= 24 or len(subgroups) < 2 or any(own.rank > min(code.rank - 8, 26) for _, own in subgroups):
            return [], float("inf")
        # The scores of such a word's shares add up to the threshold or more, so one is at least the mean, rounded up.
        mean = -(-threshold // len(subgroups))
        scans = []
        seconds = 0.0
        for terms, own in subgroups:
            shares, _ = _kernels.scan(own.columns[:, 0], own.weights, own.rank, ORIGIN, mean, _MOST_WORDS, stop)
            if len(shares) == _MOST_WORDS:
                return [], float("inf")
            scans.append(_Scan.fixing(code.pivoted_on(terms, stop), own.rank, shares))
            seconds += len(shares) * seconds_to_scan(code.rank - own.rank, len(code.weights))
            seconds += seconds_to_scan(own.rank, len(terms))
        return scans, seconds
