"""The count, the frequencies and the samples of perfect matchings, in integers, from residues modulo many primes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import isqrt
from random import Random

import numpy as np

from ...._kernels import BandFactorization, SignedBand, Stop, unrank_matching
from ....model import Array
from ....runtime.threads import spread
from ...protocol import Emit, Limits
from ..searching import spread_with_progress
from .matrix import KasteleynMatrix, SkewMatrix
from .primes import Remainders, odd_primes

_LEAST_PRIME = 1 << 61  # the kernels take primes below 2^62
_WORD_BYTES = 8


class Matchings:
    """The perfect matchings of a graph that has a Kasteleyn matrix. A skew one gives only their count.

    A step that cannot fit in the limit on memory, even on one thread, raises `MemoryError` before it starts.
    """

    def __init__(self, matrix: KasteleynMatrix, limits: Limits, least_prime: int = _LEAST_PRIME) -> None:
        self._band = band = matrix.band
        self._kernel = SignedBand(band.rows, matrix.is_negative)
        self._is_skew = isinstance(matrix, SkewMatrix)
        self._limits = limits
        self._least_prime = least_prime
        # A state of the elimination is kept at every `stride`-th column, and the pivots from one state to the next are
        # worked out again when they are needed. This stride gives the two the same memory.
        size = band.rows.width
        state_words = max(1, int((band.heights * band.widths).max()))
        pivot_words = max(1, int((band.heights + band.widths).max()))
        self._stride = max(1, isqrt(size * state_words // pivot_words))
        self._state_bytes = _WORD_BYTES * state_words
        self._factors_bytes = self._state_bytes * (size // self._stride + 1)
        self._window_bytes = 3 * self._state_bytes + _WORD_BYTES * pivot_words * self._stride

    def count(self, emit: Emit) -> int:
        """How many there are. It emits its progress."""
        # The determinant may be negative, so the modulus must exceed twice its size.
        primes = self._primes(2 * self._band.determinant_bound(), self._least_prime, lambda _: True)
        residues = {}

        def eliminate(prime: int, stop: Stop) -> None:
            residues[prime] = self._kernel.determinant(prime, stop)

        spread_with_progress(eliminate, primes, self._fitted(0, self._state_bytes), emit)
        remainders = Remainders(primes)
        determinant = remainders.number([residues[prime] for prime in primes])
        size = min(determinant, remainders.modulus - determinant)
        return isqrt(size) if self._is_skew else size

    def frequencies(self, count: int) -> list[int]:
        """For each edge, how many have it. `count` is the number of all, and is above 0."""
        primes = self._primes_for(count, self._least_prime)
        edges = self._band.edges

        def invert(prime: int, stop: Stop) -> Array:
            return BandFactorization(self._kernel, prime, self._stride, stop).frequencies(count % prime, stop)

        results_bytes = 2 * _WORD_BYTES * len(edges) * len(primes)
        residues = spread(invert, primes, self._fitted(results_bytes, self._factors_bytes + self._window_bytes))
        remainders = Remainders(primes)
        frequencies = [0] * len(edges)
        for entry, edge in enumerate(edges.tolist()):
            self._limits.stop.check()
            frequencies[edge] = remainders.number([int(each[entry]) for each in residues])
        return frequencies

    def samples(self, count: int, samples: int) -> Iterator[Array]:
        """The edges of so many matchings, each of a uniformly random rank. They depend on the seed alone."""
        random = Random(self._limits.seed)
        return self.with_ranks(count, [random.randrange(count) for _ in range(samples)])

    def with_ranks(self, count: int, ranks: Sequence[int], least_prime: int = 0) -> Iterator[Array]:
        """The edges of the matching of each rank. Every matching has one rank below `count`, whatever the primes."""
        primes = self._primes_for(count, max(least_prime, self._least_prime))
        limits = self._fitted(len(primes) * self._factors_bytes, len(primes) * self._window_bytes)
        factors = spread(lambda prime, stop: BandFactorization(self._kernel, prime, self._stride, stop), primes, limits)
        count_residues = [count % prime for prime in primes]

        def unrank(rank: int, stop: Stop) -> list[int] | None:
            return unrank_matching(factors, count_residues, [rank % prime for prime in primes], stop)

        for start in range(0, len(ranks), limits.workers):
            batch = ranks[start : start + limits.workers]
            limits.stop.check()
            for rank, entries in zip(batch, spread(unrank, batch, limits), strict=True):
                if entries is None:  # a prime divided a count on the way; to draw another rank would be a bias
                    yield from self.with_ranks(count, [rank], primes[-1] + 1)
                else:
                    yield self._band.edges[np.array(entries)]

    def _primes_for(self, count: int, least: int) -> list[int]:
        """Primes that tell apart the numbers up to `count`, and modulo which the matrix has an inverse."""
        return self._primes(count, least, lambda prime: count % prime != 0)

    def _primes(self, bound: int, least: int, serves: Callable[[int], bool]) -> list[int]:
        """The first primes that serve, until their product exceeds the bound."""
        candidates = filter(serves, odd_primes(least))
        primes = []
        product = 1
        while product <= bound:
            self._limits.stop.check()
            primes.append(next(candidates))
            product *= primes[-1]
        return primes

    def _fitted(self, shared_bytes: int, thread_bytes: int) -> Limits:
        """The limits, with no more workers than half of the memory has room for."""
        limits = self._limits
        if limits.memory_bytes is None:
            return limits
        if shared_bytes + thread_bytes > limits.memory_bytes:
            raise MemoryError
        room = (limits.memory_bytes // 2 - shared_bytes) // thread_bytes
        return replace(limits, workers=max(1, min(limits.workers, room)))
