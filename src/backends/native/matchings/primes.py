"""Primes of one machine word, and large integers from their residues."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from math import prod
from operator import mul

# With these bases, Miller and Rabin's test is a proof for every number below 2^64 (Sorenson and Webster).
_BASES = 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37


def odd_primes(least: int) -> Iterator[int]:
    """The odd primes from `least` on, rising.

    >>> next(odd_primes(90))
    97
    """
    return filter(_is_prime, count(max(least, 3) | 1, 2))


def _is_prime(number: int) -> bool:
    if any(number % base == 0 for base in _BASES):
        return number in _BASES
    even = number - 1
    twos = (even & -even).bit_length() - 1
    for base in _BASES:
        power = pow(base, even >> twos, number)
        if power != 1 and all(pow(power, 1 << squarings, number) != even for squarings in range(twos)):
            return False
    return True


class Remainders:
    """The Chinese remainder theorem for some primes.

    >>> Remainders([3, 5, 7]).number([2, 3, 2])
    23
    """

    def __init__(self, primes: Sequence[int]) -> None:
        self.modulus = prod(primes)
        others = [self.modulus // prime for prime in primes]
        self._units = [other * pow(other, -1, prime) for other, prime in zip(others, primes, strict=True)]

    def number(self, residues: Sequence[int]) -> int:
        """The least natural number that has these residues."""
        total: int = sum(map(mul, residues, self._units))
        return total % self.modulus
