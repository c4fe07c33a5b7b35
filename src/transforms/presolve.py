"""Gaussian presolve: rewrites equations over a basis of their solutions, for solvers that cannot eliminate."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from .. import algebra
from .._kernels import Stop, reduce
from ..algebra import bits, integer
from ..algebra.modular import orders_of
from ..model import Array, Equations, Feature, Hints, Model, Rows
from .reduction import Keeps, Reduction

_ELIMINABLE = {Feature.EQUATIONS, Feature.COSTS, Feature.NEGATIVE_COSTS}  # others name variables that would go
_MOST_NULLITY = 64  # beyond this, rows over the null space are denser than they are useful


def can_presolve(model: Model) -> bool:
    if model.equations is None or model.cover is not None:
        return False
    modulus = model.equations.modulus
    return model.features <= _ELIMINABLE or bool(modulus and (model.upper == modulus - 1).all())


def presolve(model: Model, needs: Keeps, stop: Stop) -> Reduction | None:
    """A reduction of the model that preserves what the caller `needs`, or None if there is no solution.

    The solutions of modular equations are one solution, `start`, plus the kernel. So the reduced model has a variable
    for each generator of the kernel.
    """
    equations = model.equations
    if equations is None or not can_presolve(model):
        return Reduction(model)
    if not equations.modulus:
        return _integer(model, equations, stop)
    if (model.upper != equations.modulus - 1).any():
        return Reduction(model)
    system = algebra.system_of(equations, stop)
    start = system.solve(equations.sides, stop)
    if start is None:
        return None
    if model.shown is not None and needs == Keeps.COUNT and model.features <= _ELIMINABLE | {Feature.PROJECTION}:
        # Two solutions count as one if they differ by a word of the kernel that is 0 on every shown variable.
        hidden = equations.matrix.rows().only(np.setdiff1d(np.arange(model.variables), model.shown))
        alike = algebra.system_of(replace(equations, matrix=hidden), stop).kernel_size
        return Reduction(Model(np.zeros(0, np.int64)), lambda _: start, system.kernel_size // alike, Keeps.COUNT)
    if not model.features <= _ELIMINABLE:
        return _with_solved_rows(model, start, stop) if system.nullity <= _MOST_NULLITY else Reduction(model)
    keeps = Keeps.ALL if system.kernel_size == 1 else Keeps.COUNT
    if needs in keeps:  # one solution can stand for them all
        costs = None if model.costs is None else np.zeros(0, np.int64)
        empty = Model(np.zeros(0, np.int64), costs=costs, offset=model.objective(start))
        return Reduction(empty, lambda _: start, system.kernel_size, keeps)
    if isinstance(system, algebra.ParitySystem):
        return _parity(model, start, system.null_columns(stop), system.nullity, stop)
    return _modular(model, start, *system.kernel(stop), equations.modulus)


def _with_solved_rows(model: Model, start: Array, stop: Stop) -> Reduction:
    """Keeps every variable, and says how each follows from the generators of the kernel, which come after them."""
    assert model.equations is not None
    modulus, variables = model.equations.modulus, model.variables
    basis, pivots = algebra.modular_system(model.equations.matrix, modulus, stop).kernel(stop)
    rows = _defining_rows(basis.T, modulus - 1)
    columns = (rows.columns - len(basis)) % rows.width
    equations = Equations(replace(rows, columns=columns), -start.astype(np.int64) % modulus, modulus)
    orders = np.array(orders_of(basis, pivots, modulus), np.int64)
    return Reduction(replace(model.widened(orders - 1), equations=equations), lambda values: values[:variables])


def _parity(model: Model, start: Array, columns: Array, nullity: int, stop: Stop) -> Reduction:
    """The reduction over GF(2).

    Each original variable is its value in `start` plus an XOR of the basis vectors' coefficients. The reduced model has
    a variable for each coefficient, and one for each other distinct XOR that changes the cost.
    """
    costs = np.zeros(model.variables, np.int64) if model.costs is None else model.costs
    table = np.concatenate([bits.pack(np.eye(nullity, dtype=np.uint8)), columns])
    firsts, classes = bits.distinct_rows(table)
    cost_changes = np.zeros(len(firsts), np.int64)
    np.add.at(cost_changes, classes[nullity:], np.where(start, -costs, costs))
    kept = (firsts < nullity) | ((cost_changes != 0) & table[firsts].any(axis=1))
    stop.check()
    sums = bits.unpack(table[firsts[kept][nullity:]], nullity)
    rows = _defining_rows(sums, 1)
    reduced = Model(
        np.ones(rows.width, np.int64),
        Equations(replace(rows, values=None), np.zeros(rows.height, np.uint8), 2),
        costs=None if model.costs is None else cost_changes[kept],
        offset=model.objective(start),
        hints=Hints(deciding=nullity),
    )
    return Reduction(reduced, lambda values: start ^ bits.dots(columns, bits.to_int(bits.pack(values[:nullity]))))


def _defining_rows(sums: Array, coefficient: int) -> Rows:
    """Equations that define new variables: each row of `sums`, plus `coefficient` times a variable of its own."""
    height, free = sums.shape
    rows, columns = sums.nonzero()
    own = np.arange(height)
    values = np.concatenate([sums[rows, columns].astype(np.int64), np.full(height, coefficient)])
    return Rows.of_entries(
        np.concatenate([rows, own]), np.concatenate([columns, free + own]), (height, free + height), values
    )


def _modular(model: Model, start: Array, basis: Array, pivots: Array, modulus: int) -> Reduction:
    """The reduction modulo k.

    The reduced model has a variable for each generator of the kernel, and one for each other distinct affine function
    of those that gives the value of a variable with a cost.
    """
    rank = len(basis)
    start = reduce(start, basis, pivots, modulus).view(np.int64)
    costs = np.zeros(model.variables, np.int64) if model.costs is None else model.costs
    moves = basis.any(axis=0)
    table = np.concatenate([np.eye(rank, rank + 1, dtype=np.int64), np.column_stack([basis.T.view(np.int64), start])])
    firsts, classes = bits.distinct_rows(table)
    merged = np.zeros(len(firsts), np.int64)
    np.add.at(merged, classes[rank:], costs * moves)
    kept = (firsts < rank) | (merged != 0)
    dependent = table[firsts[kept][rank:]]
    upper = [order - 1 for order in orders_of(basis, pivots, modulus)] + [modulus - 1] * len(dependent)
    reduced = Model(
        np.array(upper, np.int64),
        Equations(_defining_rows(dependent[:, :rank], modulus - 1), -dependent[:, rank] % modulus, modulus),
        costs=None if model.costs is None else merged[kept],
        offset=model.objective(start * ~moves),
        hints=Hints(deciding=rank),
    )

    def lift(values: Array) -> Array:
        word: Array = (values[:rank].astype(object) @ basis.astype(object) + start.astype(object)) % modulus
        return word.astype(np.int64)

    return Reduction(reduced, lift)


def _integer(model: Model, equations: Equations, stop: Stop) -> Reduction | None:
    """The reduction over the integers: the rows in echelon form, without the variables whose values that fixes."""
    echelon = integer.eliminate(equations.matrix.rows(), equations.sides, model.upper, stop)
    if echelon is None:
        return None
    fixed = np.zeros(model.variables, np.int64)
    rows = {}
    for column, row in echelon.rows.items():
        if len(row) > 2:  # it has a free variable, besides its pivot and its right-hand side
            rows[column] = row
            continue
        value, remainder = divmod(row[integer.RHS], row[column])
        if remainder or not 0 <= value <= model.upper[column]:
            return None
        fixed[column] = value
    coefficients = (value for row in rows.values() for key, value in row.items() if key != integer.RHS)
    has_large_coefficient = any(abs(value) >= 1 << 31 for value in coefficients)
    has_large_rhs = any(abs(row[integer.RHS]) >= 1 << 60 for row in rows.values())
    if has_large_coefficient or has_large_rhs:  # a solver's sums might overflow 64 bits
        return Reduction(model)

    kept = [*echelon.free, *rows]
    index = {column: number for number, column in enumerate(kept)}
    rhs = np.array([row.pop(integer.RHS) for row in rows.values()], np.int64)
    values = np.array([value for row in rows.values() for value in row.values()], np.int64)
    reduced = Model(
        model.upper[kept],
        Equations(Rows.of_lists([[index[key] for key in row] for row in rows.values()], len(kept), values), rhs, 0),
        costs=None if model.costs is None else model.costs[kept],
        offset=model.objective(fixed),
        hints=Hints(deciding=len(echelon.free)),
    )

    def lift(values: Array) -> Array:
        whole = fixed.copy()
        whole[kept] = values
        return whole

    return Reduction(reduced, lift)
