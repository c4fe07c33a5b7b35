"""A sparse matrix, row by row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Rows:
    """A sparse matrix in compressed sparse row (CSR) form.

    Row i has entries in `columns[starts[i]:starts[i + 1]]`, and the same slice of `values` holds their values. Without
    `values`, every entry is 1. An array "by entry" has a number for each element of `columns`.
    """

    starts: Array
    columns: Array
    width: int
    values: Array | None = None

    @classmethod
    def of_sizes(cls, sizes: Array, columns: Array, width: int, values: Array | None = None) -> Rows:
        """From the number of entries in each row, and the columns of all rows, one row after another."""
        starts = np.zeros(len(sizes) + 1, np.int64)
        np.cumsum(sizes, out=starts[1:])
        return cls(starts, columns.astype(np.int32, copy=False), width, values)

    @classmethod
    def of_lists(cls, rows: Sequence[Sequence[int]], width: int, values: Array | None = None) -> Rows:
        sizes = np.fromiter(map(len, rows), np.int64, len(rows))
        return cls.of_sizes(sizes, np.fromiter(chain.from_iterable(rows), np.int32), width, values)

    @classmethod
    def of_table(cls, table: Array, width: int = 0) -> Rows:
        """From a two-dimensional array that lists the columns of each row."""
        return cls.of_sizes(np.full(len(table), table.shape[1]), table.ravel(), width)

    @classmethod
    def of_entries(cls, rows: Array, columns: Array, shape: tuple[int, int], values: Array | None = None) -> Rows:
        """From the row and the column of each entry. Entries in the same place are kept, not added up."""
        order = np.argsort(rows, kind="stable")
        sizes = np.bincount(rows, minlength=shape[0])
        return cls.of_sizes(sizes, columns[order], shape[1], None if values is None else values[order])

    @classmethod
    def of_dense(cls, matrix: Array) -> Rows:
        rows, columns = matrix.nonzero()
        sizes = np.bincount(rows, minlength=len(matrix))
        return cls.of_sizes(sizes, columns, matrix.shape[1], matrix[rows, columns].astype(np.int64))

    @classmethod
    def stacked(cls, parts: Sequence[Rows], width: int) -> Rows:
        """The rows of all the parts, one part below another."""
        has_values = any(part.values is not None for part in parts)
        empty = np.zeros(0, np.int64)  # NumPy cannot concatenate an empty list
        sizes = np.concatenate([empty, *(part.sizes for part in parts)])
        columns = np.concatenate([empty, *(part.columns for part in parts)])
        values = np.concatenate([empty, *(part.coefficients for part in parts)]) if has_values else None
        return cls.of_sizes(sizes, columns, width, values)

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Array:
        return self.starts[1:] - self.starts[:-1]

    @property
    def coefficients(self) -> Array:
        """The values, where having none means that all are 1."""
        return np.ones(len(self.columns), np.int64) if self.values is None else self.values

    def rows(self) -> Rows:
        """The matrix itself. A `Stencil` has this method too, so a caller need not know which it holds."""
        return self

    def row_of_entries(self) -> Array:
        """The row of each entry."""
        return np.repeat(np.arange(self.height), self.sizes)

    def __getitem__(self, row: int) -> Array:
        return self.columns[self.starts[row] : self.starts[row + 1]]

    def lists(self, entries: Array | None = None) -> Iterator[list[int]]:
        """Each row's columns, or its part of another array with a number for each entry."""
        flat = (self.columns if entries is None else entries).tolist()
        return (flat[start:end] for start, end in pairwise(self.starts.tolist()))

    def value_lists(self, absent: int = 1) -> Iterator[list[int]]:
        """Each row's values, which are all `absent` if there are none."""
        return self.lists(np.full(len(self.columns), absent) if self.values is None else self.values)

    def transposed(self) -> Rows:
        return Rows.of_entries(self.columns, self.row_of_entries(), (self.width, self.height), self.values)

    def select(self, rows: Array) -> Rows:
        """The rows with these indices, in this order."""
        sizes = self.sizes[rows]
        ends = np.cumsum(sizes)
        entries = np.repeat(self.starts[rows] - ends + sizes, sizes) + np.arange(ends[-1] if len(ends) else 0)
        values = None if self.values is None else self.values[entries]
        return Rows.of_sizes(sizes, self.columns[entries], self.width, values)

    def only(self, columns: Array) -> Rows:
        """The submatrix of these columns, which are renumbered from 0 in the order given."""
        places = np.full(self.width, -1, np.int32)
        places[columns] = np.arange(len(columns))
        renumbered = places[self.columns]
        is_kept = renumbered >= 0
        values = None if self.values is None else self.values[is_kept]
        return Rows.of_sizes(self.sums(is_kept), renumbered[is_kept], len(columns), values)

    def beside(self, right: Rows) -> Rows:
        """The matrix with the columns of `right` appended. Any values are dropped."""
        columns = np.insert(self.columns, np.repeat(self.starts[1:], right.sizes), right.columns + self.width)
        return Rows(self.starts + right.starts, columns, self.width + right.width)

    def sums(self, entries: Array) -> Array:
        """Each row's sum of an array with a number for each entry."""
        totals = np.zeros(len(entries) + 1, np.int64 if entries.dtype.kind in "bi" else entries.dtype)
        np.cumsum(entries, out=totals[1:])
        return totals[self.starts[1:]] - totals[self.starts[:-1]]

    def times(self, vector: Array) -> Array:
        """The exact product with a vector, as Python's integers."""
        return self.sums(self.coefficients.astype(object) * vector[self.columns].astype(object))
