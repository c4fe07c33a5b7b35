"""Linear systems modulo any k. Howell's form serves composite numbers too, so k is never factored."""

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
    """The words start + Σ z_i·basis[i], each once, as z_i runs below orders[i]. A word costs weights·word."""

    basis: Array
    pivots: Array  # each row is zero at the pivots before its own, and divides the modulus at its own
    start: Array
    weights: Array
    modulus: int
    pays_once: bool = False  # for an entry that is not 0, whatever it is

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
    return [modulus // step for step in basis[np.arange(len(pivots)), pivots].tolist()]


class ModularSystem:
    """Peels the rows, and brings the dense core that is left to Howell form."""

    method = "peeling"

    def __init__(self, rows: Rows, modulus: int, stop: Stop) -> None:
        self.modulus, self.variables = modulus, rows.width
        self._rows = replace(rows)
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
        quiet = self._pivots >= leftovers
        self._null_symbols = self._core[quiet, leftovers:]
        self.kernel_size = prod(orders_of(self._core[quiet], self._pivots[quiet], modulus))
        self.nullity = len(self._null_symbols)
        self._kernel: tuple[Array, Array] | None = None

    def solve(self, sides: Array, stop: Stop) -> Array | None:
        symbols, leftovers = self._peeling.symbols, self._peeling.leftovers
        vector = np.zeros(leftovers + symbols, np.uint64)
        vector[:leftovers] = self._peeling.chase(vector[leftovers:, None], sides, stop)[1][:, 0]
        vector = _kernels.reduce(vector, self._core, self._pivots, self.modulus)
        if vector[:leftovers].any():
            return None
        return self._peeling.chase(vector[leftovers:, None], sides, stop)[0][:, 0].view(np.int64)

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

    def refute(self, sides: Array, stop: Stop) -> Array | None:
        """Modulo any k, what is not in the image fails against some null vector of the transpose."""
        used = sides.nonzero()
        exact = sides[used].astype(object)
        for weights in ModularSystem(self._rows.transposed(), self.modulus, stop).null_vectors(stop):
            if (weights[used].astype(object) * exact).sum() % self.modulus:
                return weights.astype(np.int64)
        return None
