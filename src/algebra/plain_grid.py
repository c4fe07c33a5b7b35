"""The plus stencil on a full grid, solved with polynomials over GF(2) instead of a matrix.

Let H add a row's two shifts, and let f_0 = 1, f_1 = t, f_(k+1) = t·f_k + f_(k−1). Chasing from a first row x
adds f_height(H + I)·x to what is left below the last row. The k-th unit row is f_k(H) times the first, and
f_width(H) = 0, so rows are polynomials modulo f_width, and the first row is found by Euclid's algorithm
(Sutner, "Sigma-automata and Chebyshev polynomials", 2000). A polynomial is an integer whose bit i goes with t^i.
"""

from __future__ import annotations

import numpy as np

from .. import _kernels
from .._kernels import Stop
from ..model import Array, Stencil
from . import bits
from .parity import ParitySystem

_PLUS = {(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)}
_LEAST_CELLS = 1024  # below this, peeling is as quick


class PlainGrid(ParitySystem):
    """The system of classic Lights Out on a rectangle with no holes, locks or wrapping."""

    method = "polynomials"

    @staticmethod
    def suits(stencil: Stencil) -> bool:
        is_whole = stencil.has_row is None and stencil.has_variable is None and not (stencil.wrap or stencil.shared)
        return is_whole and set(stencil.offsets) == _PLUS and stencil.width >= _LEAST_CELLS

    def __init__(self, shape: tuple[int, int], stop: Stop) -> None:
        self._shape = shape
        self._height, self._width = max(shape), min(shape)  # the chase runs along the longer side
        modulus = _fibonacci(self._width, 0b10, 0, stop)
        chase = _fibonacci(self._height, 0b11, modulus, stop)  # f_height(t + 1)
        self._gcd, self._cofactor, self._annihilator = _euclid(modulus, chase)
        self._modulus = modulus
        self.variables = shape[0] * shape[1]
        self.nullity = self._gcd.bit_length() - 1

    def _upright(self, flat: Array) -> Array:
        """The values as a grid, transposed if need be so that it is no wider than it is high."""
        grid = flat.reshape(self._shape)
        return grid if self._shape[0] == self._height else np.ascontiguousarray(grid.T)

    def _flat(self, upright: Array) -> Array:
        return (upright if self._shape[0] == self._height else upright.T).ravel()

    def _left_over(self, rhs: Array) -> Array:
        """What is still lit in the last row after chasing with no press in the first."""
        residual: Array = _kernels.chase_grid(np.zeros(self._width, np.uint8), self._height, rhs, False)[0]
        return residual

    def solve(self, rhs: Array, stop: Stop) -> Array | None:
        upright = self._upright(rhs)
        quotient, remainder = _divide(_polynomial(self._left_over(upright)), self._gcd)
        if remainder:
            return None
        stop.check()
        first = self._row(_divide(_product(quotient, self._cofactor), self._modulus)[1])
        return self._flat(_kernels.chase_grid(self._unpacked(first), self._height, upright, True))

    def refute(self, rhs: Array, stop: Stop) -> Array | None:
        """A null vector that is not orthogonal to `rhs`, which is a certificate since the matrix is symmetric.

        Its product with `rhs` equals the product of its last row with what chasing leaves over.
        """
        left_over = bits.to_int(bits.pack(self._left_over(self._upright(rhs))))
        for row in self._null_rows(0, self.nullity):
            if (row & left_over).bit_count() % 2:
                return self._flat(_kernels.chase_grid(self._unpacked(row), self._height, None, True)[::-1])
        return None

    def null_word(self, index: int) -> Array:
        first = np.zeros(self._width, np.uint64)
        for bit, row in enumerate(self._null_rows(64 * index, min(self.nullity, 64 * index + 64))):
            first |= self._unpacked(row).astype(np.uint64) << np.uint64(bit)
        return self._flat(_kernels.chase_grid_words(first, self._height, None, True))

    def _null_rows(self, start: int, end: int) -> list[int]:
        """The first rows, as bit masks, of vectors `start` to `end` − 1 of the null space's basis."""
        rows = [self._row(self._annihilator << start)]
        mask = (1 << self._width) - 1
        while len(rows) < end - start:
            rows.append((rows[-1] << 1 ^ rows[-1] >> 1) & mask)
        return rows[: end - start]

    def _row(self, polynomial: int) -> int:
        """The polynomial of H, applied to the first unit row by Horner's rule."""
        row = 0
        mask = (1 << self._width) - 1
        for digit in bin(polynomial)[2:]:
            row = (row << 1 ^ row >> 1) & mask
            if digit == "1":
                row ^= 1
        return row

    def _unpacked(self, row: int) -> Array:
        return bits.unpack(bits.to_words(row, self._width // 64 + 1), self._width)


def _polynomial(row: Array) -> int:
    """Σ row[k]·f_k, by Clenshaw's recurrence."""
    now = later = 0
    for bit in reversed(row.tolist()):
        now, later = now << 1 ^ (later ^ 1 if bit else later), now
    return now


def _fibonacci(index: int, argument: int, modulus: int, stop: Stop) -> int:
    """f_index at t or t + 1, by doubling: f_2k = (f_k + f_(k−1))², and f_(2k−1) = argument·f_(k−1)²."""
    now, before = 1, 0
    for digit in bin(index)[2:]:
        stop.check()
        high, low = _square(now), _square(before)
        even = high ^ low
        now, before = (_product(argument, high), even) if digit == "1" else (even, _product(argument, low))
        if modulus:
            now, before = _divide(now, modulus)[1], _divide(before, modulus)[1]
    return now


def _square(polynomial: int) -> int:
    """Over GF(2), squaring moves bit i to bit 2i, and so does reading the binary digits in base 4."""
    return int(bin(polynomial)[2:], 4)


def _product(a: int, b: int) -> int:
    """The carry-less product, taking four bits of `a` at a time."""
    multiples = [0, b]
    for digit in range(2, 16):
        multiples.append(multiples[digit >> 1] << 1 ^ multiples[digit & 1])
    product = 0
    for letter in f"{a:x}":
        product = product << 4 ^ multiples[int(letter, 16)]
    return product


def _divide(a: int, b: int) -> tuple[int, int]:
    """The quotient and the remainder."""
    if b == 1:
        return a, 0
    quotient, size = 0, b.bit_length()
    while (shift := a.bit_length() - size) >= 0:
        a ^= b << shift
        quotient |= 1 << shift
    return quotient, a


def _euclid(modulus: int, value: int) -> tuple[int, int, int]:
    """The extended Euclidean algorithm.

    Returns the gcd, a polynomial c with c·value = gcd, and the least one with c·value = 0, both modulo `modulus`.
    """
    a, b = modulus, value
    cofactor_a, cofactor_b = 0, 1
    while b:
        size = b.bit_length()
        while (shift := a.bit_length() - size) >= 0:
            a ^= b << shift
            cofactor_a ^= cofactor_b << shift
        a, b = b, a
        cofactor_a, cofactor_b = cofactor_b, cofactor_a
    return a, cofactor_a, cofactor_b
