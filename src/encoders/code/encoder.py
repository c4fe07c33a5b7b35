"""A code as equations modulo 2, with a variable for each column.

Decoding needs nothing more. For a distance, a clause rules out the words that are not wanted:

- For a classical code, it asks for any column.
- With logicals, each gets a variable that is its overlap with the word, and the clause asks for one of those.
- A CSS code is two such problems side by side, and one more variable says which side the solution is on.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ..._kernels import Stop
from ...algebra import bits, dense
from ...model import Array, Clauses, Equations, Model, Rows
from ...puzzles.code.matrices import Matrix
from ...puzzles.code.puzzle import Code, Word
from ..encoding import Encoding, Shortcuts


class ClassicalEncoding(Encoding):
    """The variables are the columns, and then the logicals."""

    def __init__(self, code: Code, stop: Stop) -> None:
        self._length = code.length
        costs = _costs(code)
        if code.generators is None:
            checks = _rows(code.matrices["checks"])
        else:
            checks = _unpacked(
                dense.null_space(dense.packed(_rows(code.matrices["generators"])), code.length, stop), code
            )
        if code.syndrome is not None:
            equations = Equations(checks, np.array(code.syndrome_bits, np.uint8), 2)
            self.model = Model(np.ones(code.length, np.int64), equations, costs=costs)
            self.exhausted = "no error has this syndrome, as elimination shows"
        elif code.logicals is None:
            self.model = _model(checks, costs, [list(range(1, code.length + 1))])
            self.exhausted = "the code has no word but zero"
        else:
            logicals = _rows(code.matrices["logicals"])
            rows = _with_overlaps(checks, logicals)
            self.model = _model(
                rows, np.pad(costs, (0, logicals.height)), [list(range(code.length + 1, rows.width + 1))]
            )
            self.exhausted = "every logical is a sum of checks, so no codeword has an odd overlap with one"

    def decode(self, values: Array) -> Word:
        return Word(tuple(np.flatnonzero(values[: self._length]).tolist()))

    def placement(self, variable: int) -> dict[str, Any] | None:
        return {"column": variable} if variable < self._length else None

    def describe(self, variable: int) -> str:
        if variable < self._length:
            return f"column {variable}"
        return f"the overlap with logical {variable - self._length} is odd"


class CssEncoding(Encoding):
    """The variables are an X operator's columns and overlaps, the same for a Z operator, and last the side."""

    exhausted = "the code has no logical qubit"

    def __init__(self, code: Code, stop: Stop) -> None:
        self._length = code.length
        x_checks, z_checks = _rows(code.matrices["x_checks"]), _rows(code.matrices["z_checks"])
        # An operator that commutes with the other side's checks is a stabilizer just if it commutes with its logicals.
        x_side = _with_overlaps(z_checks, _logicals(x_checks, z_checks, code, stop))
        z_side = _with_overlaps(x_checks, _logicals(z_checks, x_checks, code, stop))
        self._side_size = size = x_side.width
        shifted = Rows(z_side.starts, z_side.columns + size, 2 * size + 1)
        rows = Rows.stacked([x_side, shifted], 2 * size + 1)
        costs = np.append(np.tile(np.pad(_costs(code), (0, size - code.length)), 2), 0)
        is_z = 2 * size + 1  # as a literal, which counts from 1
        overlaps = [first + index for first in (0, size) for index in range(code.length + 1, size + 1)]
        gates = [[-literal, -is_z if literal <= size else is_z] for literal in range(1, 2 * size + 1)]
        self.model = _model(rows, costs, [overlaps, *gates])

    def decode(self, values: Array) -> Word:
        first = self._side_size if values[-1] else 0
        return Word(tuple(np.flatnonzero(values[first : first + self._length]).tolist()), "Z" if values[-1] else "X")

    def placement(self, variable: int) -> dict[str, Any] | None:
        side, index = divmod(variable, self._side_size)
        return {"side": "XZ"[side], "column": index} if side < 2 and index < self._length else None

    def describe(self, variable: int) -> str:
        side, index = divmod(variable, self._side_size)
        if side == 2:
            return "the operator is of Z, and not of X"
        if index < self._length:
            return f"{'XZ'[side]} on column {index}"
        return f"the {'XZ'[side]} operator anticommutes with logical {'ZX'[side]} {index - self._length}"


def encode(code: Code, shortcuts: Shortcuts, stop: Stop) -> Encoding:
    return CssEncoding(code, stop) if code.is_css else ClassicalEncoding(code, stop)


def _rows(matrix: Matrix) -> Rows:
    return Rows.of_lists(matrix.rows, matrix.columns)


def _unpacked(matrix: Array, code: Code) -> Rows:
    rows = Rows.of_dense(bits.unpack(matrix, code.length))
    return Rows(rows.starts, rows.columns, code.length)


def _costs(code: Code) -> Array:
    return np.ones(code.length, np.int64) if code.costs is None else np.array(code.costs, np.int64)


def _with_overlaps(checks: Rows, logicals: Rows) -> Rows:
    """The checks; and for each logical, the equation that makes a new variable its overlap with the word."""
    own_variables = Rows.of_table(np.arange(logicals.height)[:, None], logicals.height)
    return Rows.stacked([checks, logicals.beside(own_variables)], checks.width + logicals.height)


def _logicals(commuting: Rows, stabilizers: Rows, code: Code, stop: Stop) -> Rows:
    """Operators that commute with the first checks, and of which no sum is a sum of the stabilizers."""
    _, pivots = dense.echelon(dense.packed(stabilizers), stop)
    # Adding stabilizers clears any operator at their pivots, so only the other columns are needed.
    columns = np.setdiff1d(np.arange(code.length), pivots)
    if not len(columns):
        return Rows.of_lists([], code.length)
    basis = Rows.of_dense(
        bits.unpack(dense.null_space(dense.packed(commuting.only(columns)), len(columns), stop), len(columns))
    )
    return Rows.of_sizes(basis.sizes, columns[basis.columns], code.length)


def _model(rows: Rows, costs: Array, clauses: list[list[int]]) -> Model:
    equations = Equations(rows, np.zeros(rows.height, np.uint8), 2)
    return Model(np.ones(rows.width, np.int64), equations, costs=costs, clauses=Clauses.of(clauses, rows.width))
