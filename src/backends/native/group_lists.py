"""Lists the words of a code that score at least some threshold, without scanning them all where that can be done."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

from ... import _kernels
from ..._kernels import Stop
from ...model import Array
from ..protocol import Limits
from .code import ORIGIN, Code
from .threads import spread

SECONDS_A_WORD = 6e-11  # of a scan
_SECONDS_A_TERM = 8e-9  # to set a scan up
_LONGEST = 1 << 22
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


class WordList:
    """All words of a code, of rank 64 at most, that score `floor` or more: the best first."""

    def __init__(self, code: Code, limits: Limits) -> None:
        self.code, self._limits = code, limits
        self.floor = code.reach + 1
        self.zs, self.scores = np.zeros(0, np.uint64), np.zeros(0, np.int64)
        self._seconds_spent = 0.0
        self._parts = [(terms, code.only(terms, limits.stop)) for terms in split_by_label(code, 2)]

    def reaching(self, threshold: int) -> int:
        return int(np.searchsorted(-self.scores, -threshold, "right"))

    def extend_to(self, threshold: int) -> None:
        if threshold >= self.floor:
            return
        code = self.code
        plan, seconds = self._plan(threshold)
        self._seconds_spent += seconds
        if self._seconds_spent > seconds_to_scan(code.rank, len(code.weights)) / 2:
            # One full scan costs the same however long its list, so it goes deep enough for later calls too.
            threshold = min(threshold, score_reached_by(code, min(2.0 ** (code.rank - 8), 1 << 17)))
            inner = min(code.rank, _SCANNED_AT_ONCE)
            plan = [(code, inner, np.arange(1 << code.rank - inner, dtype=np.uint64))]
        zs, scores, total = [self.zs[:0]], [self.scores[:0]], 0

        def scan(job: tuple[Code, int, Array], stop: Stop) -> tuple[Array, Array]:
            nonlocal total
            led, free, fixed = job
            columns = led.columns[:, 0]
            if led is not code:  # its fixed bits are its lowest, and a scan frees the lowest
                columns = led.bit_field(led.rank - free, free) | led.bit_field(
                    0, led.rank - free
                ) << np.uint64(free)
            found, its_scores = _kernels.scan(
                columns, led.weights, free, fixed << np.uint64(free), threshold, _LONGEST, stop
            )
            total += len(found)
            if total >= _LONGEST:
                raise TooManyWords
            if led is not code:
                found = (found & np.uint64((1 << free) - 1)) << np.uint64(
                    led.rank - free
                ) | found >> np.uint64(free)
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
        unique, firsts = np.unique(np.concatenate(zs), return_index=True)
        order = np.argsort(-np.concatenate(scores)[firsts], kind="stable")
        self.zs, self.scores, self.floor = unique[order], np.concatenate(scores)[firsts][order], threshold

    def _plan(self, threshold: int) -> tuple[list[tuple[Code, int, Array]], float]:
        """A word that reaches the threshold has a part that reaches its share. So fix each such part, and scan the rest."""
        code, stop, parts = self.code, self._limits.stop, self._parts
        if code.rank <= 24 or len(parts) < 2 or any(part.rank > min(code.rank - 8, 26) for _, part in parts):
            return [], float("inf")
        plan, seconds = [], 0.0
        for terms, part in parts:
            share = -(-threshold // len(parts))
            fixed, _ = _kernels.scan(
                part.columns[:, 0], part.weights, part.rank, ORIGIN, share, _LONGEST, stop
            )
            if len(fixed) == _LONGEST:
                return [], float("inf")
            free = code.rank - part.rank
            plan.append((code.led_by(terms, stop), free, fixed))
            seconds += len(fixed) * seconds_to_scan(free, len(code.weights)) + seconds_to_scan(
                part.rank, len(terms)
            )
        return plan, seconds
