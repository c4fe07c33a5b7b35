"""Linear systems over GF(2), factored once for any number of right-hand sides."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from .. import _kernels
from .._kernels import Stop
from ..core import caps
from ..model import Array, Rows


class ParitySystem(ABC):
    """A factored matrix over GF(2). `nullity` is the dimension of its null space, and `method` names the algorithm."""

    method: str
    variables: int
    nullity: int
    _columns: Array | None = None

    @property
    def kernel_size(self) -> int:
        """How many solutions a solvable system has."""
        return 1 << self.nullity

    @abstractmethod
    def solve(self, rhs: Array, stop: Stop) -> Array | None:
        """One solution, a byte for each variable, or None if there is none."""

    @abstractmethod
    def refute(self, rhs: Array, stop: Stop) -> Array | None:
        """A mask of rows that add up to 0 = 1, a byte for each row, or None if there is a solution."""

    @abstractmethod
    def null_word(self, index: int) -> Array:
        """Each variable's bits in vectors 64·index to 64·index + 63 of a basis of the null space."""

    def null_columns(self, stop: Stop) -> Array:
        """Each variable's bits in the whole basis, as a row of at least one word."""
        if self._columns is None:
            words = max(1, -(-self.nullity // 64))
            if words * 8 * self.variables > caps.MATRIX_BYTES // 4:
                raise MemoryError
            columns = np.empty((self.variables, words), np.uint64)
            for index in range(words):
                stop.check()
                columns[:, index] = self.null_word(index)
            self._columns = columns
        return self._columns


class SparseParity(ParitySystem):
    """Any sparse matrix, factored by peeling as `ModularSystem` describes."""

    method = "peeling"

    def __init__(self, rows: Rows, stop: Stop) -> None:
        self._factors = _kernels.Gf2System(rows, caps.MATRIX_BYTES, stop)
        self.variables, self.nullity = rows.width, self._factors.nullity

    def solve(self, rhs: Array, stop: Stop) -> Array | None:
        return self._factors.solve(rhs)

    def refute(self, rhs: Array, stop: Stop) -> Array | None:
        return self._factors.refute(rhs)

    def null_word(self, index: int) -> Array:
        return self._factors.null_word(index)
