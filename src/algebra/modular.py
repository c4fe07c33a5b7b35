"""Linear systems modulo any k.

The Howell form is the echelon form for rings Z/k. It works for composite k too, so k is never factored.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from .. import _kernels
from .._kernels import Stop
from ..core import caps
from ..model import Array, Rows

_CHASED_AT_ONCE = 16


@dataclass(frozen=True, eq=False)
class Coset:
    """A coset of a linear code over Z/k, such as the solutions of a system, with a cost for each word.

    Its words are start + Σ z_i·basis[i], and each appears once as z_i runs from 0 to orders[i] − 1. A word costs
    weights·word.
    """

    basis: Array
    pivots: Array  # each row is zero at the pivots before its own, and divides the modulus at its own
    start: Array
    weights: Array
    modulus: int
    pays_once: bool = False  # whether a nonzero entry costs just its weight, whatever its value

    @property
    def orders(self) -> list[int]:
        return orders_of(self.basis, self.pivots, self.modulus)

    @property
    def size(self) -> int:
        return prod(self.orders)

    def on(self, variables: Array, basis: Array, pivots: Array) -> Coset:
        """A coset of just these variables, through the same start."""
        return replace(self, basis=basis, pivots=pivots, start=self.start[variables], weights=self.weights[variables])

    def cost(self, word: Array) -> int:
        return sum(map(int.__mul__, self.weights.tolist(), (word != 0 if self.pays_once else word).tolist()))


def orders_of(basis: Array, pivots: Array, modulus: int) -> list[int]:
    """For each row of a Howell form, how many different multiples its pivot entry has."""
    return [modulus // step for step in basis[np.arange(len(pivots)), pivots].tolist()]


class ModularSystem:
    """A sparse system modulo k, factored once for any number of right-hand sides.

    Peeling generalizes light chasing. A row with only one unknown variable determines it. When no row does, a variable
    is made a *symbol*, and treated as known. The rows that determined nothing are the *leftovers*. They form a small
    dense system in the symbols, the *core*, which is brought to Howell form. To *chase* is to compute all variables,
    and the leftovers' residuals, from values of the symbols.
    """

    method = "peeling"

    def __init__(self, rows: Rows, modulus: int, stop: Stop) -> None:
        self.modulus = modulus
        self.variables = rows.width
        self._rows = replace(rows)  # a copy, since the cache drops a system only when nothing refers to its matrix
        self._peeling = _kernels.ModularPeeling(rows, rows.coefficients, modulus, stop)
        symbols, leftovers = self._peeling.symbols, self._peeling.leftovers
        if symbols * (symbols + leftovers) * 8 > caps.MATRIX_BYTES // 2:
            raise MemoryError
        # A row for each symbol: what it adds to the leftover rows, and then itself.
        core = np.eye(symbols, leftovers + symbols, leftovers, np.uint64)
        for first in range(0, symbols if leftovers else 0, _CHASED_AT_ONCE):
            part = core[first : first + _CHASED_AT_ONCE]
            part[:, :leftovers] = self._peeling.chase(part[:, leftovers:].T, None, stop)[1].T
        self._core, self._pivots = _kernels.howell_form(core, modulus, stop)
        is_null = self._pivots >= leftovers
        self._null_symbols = self._core[is_null, leftovers:]
        self.kernel_size = prod(orders_of(self._core[is_null], self._pivots[is_null], modulus))
        self.nullity = len(self._null_symbols)
        self._kernel: tuple[Array, Array] | None = None

    def solve(self, rhs: Array, stop: Stop) -> Array | None:
        """One solution, or None if there is none."""
        symbols, leftovers = self._peeling.symbols, self._peeling.leftovers
        vector = np.zeros(leftovers + symbols, np.uint64)
        vector[:leftovers] = self._peeling.chase(vector[leftovers:, None], rhs, stop)[1][:, 0]
        vector = _kernels.reduce(vector, self._core, self._pivots, self.modulus)
        if vector[:leftovers].any():
            return None
        return self._peeling.chase(vector[leftovers:, None], rhs, stop)[0][:, 0].view(np.int64)

    def null_vectors(self, stop: Stop) -> Iterator[Array]:
        """Vectors that generate the null space."""
        for first in range(0, self.nullity, _CHASED_AT_ONCE):
            yield from self._peeling.chase(self._null_symbols[first : first + _CHASED_AT_ONCE].T, None, stop)[0].T

    def kernel(self, stop: Stop) -> tuple[Array, Array]:
        """The null space in Howell form, and its pivots."""
        if self._kernel is None:
            if self.nullity * self.variables * 8 > caps.MATRIX_BYTES // 4:
                raise MemoryError
            vectors = np.array(list(self.null_vectors(stop)), np.uint64).reshape(self.nullity, self.variables)
            self._kernel = _kernels.howell_form(vectors, self.modulus, stop)
        return self._kernel

    def refute(self, rhs: Array, stop: Stop) -> Array | None:
        """Weights of the rows under which they add up to 0 = c with c ≠ 0, or None if there is a solution.

        Modulo any k, a vector is outside the image exactly when it is not orthogonal to the transpose's null space.
        """
        used = rhs.nonzero()
        exact = rhs[used].astype(object)
        for weights in ModularSystem(self._rows.transposed(), self.modulus, stop).null_vectors(stop):
            if (weights[used].astype(object) * exact).sum() % self.modulus:
                return weights.astype(np.int64)
        return None
