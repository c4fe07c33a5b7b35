"""Exact elimination over the integers, without fractions."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from math import gcd

import numpy as np

from .._kernels import Stop
from ..model import Array, Rows
from .modular import ModularSystem

_PRIME = (1 << 61) - 1
_MANY_VARIABLES = 100
RHS = -1  # the key of a row's right-hand side

Row = dict[int, int]  # the coefficient of each column, and the right-hand side under `RHS`


@dataclass(frozen=True)
class Echelon:
    """A system in reduced echelon form.

    `rows` has a row for each pivot variable. In it the pivot's coefficient is positive, and all other variables are
    among the `free` ones.
    """

    rows: dict[int, Row]
    free: list[int]


def eliminate(rows: Rows, rhs: Array, upper: Array, stop: Stop) -> Echelon | None:
    """The reduced echelon form of rows·x = rhs, without the variables whose upper bound is 0.

    Returns None if elimination shows that there is no solution with 0 ≤ x ≤ upper.
    """
    most = upper.tolist()
    if rows.width > _MANY_VARIABLES and max(most) < _PRIME:
        # Modulo a large prime no number grows, and a single solution there is the only candidate.
        system = ModularSystem(Rows(rows.starts, rows.columns, rows.width, rows.coefficients % _PRIME), _PRIME, stop)
        solution = system.solve(rhs % _PRIME, stop)
        if solution is None:
            return None
        if system.kernel_size == 1:
            if (solution > upper).any() or (rows.times(solution) != rhs).any():
                return None
            return Echelon({i: {i: 1, RHS: value} for i, value in enumerate(solution.tolist())}, [])

    waiting = [
        {column: value for column, value in zip(columns, values, strict=True) if most[column]} | {RHS: side}
        for columns, values, side in zip(rows.lists(), rows.lists(rows.coefficients), rhs.tolist(), strict=True)
    ]
    order = [column for column in range(rows.width) if most[column]]
    if rows.width <= _MANY_VARIABLES:  # a large system keeps its order, which is likely banded
        order.sort(key=lambda column: -most[column])  # so that the free variables have the fewest values

    solved = _forward(waiting, order, stop)
    if solved is None or not _backward(solved, stop):
        return None
    return Echelon(solved, [column for column in order if column not in solved])


def _forward(waiting: list[Row], order: list[int], stop: Stop) -> dict[int, Row] | None:
    """Forward elimination: the pivot row of each column, or None if the rows contradict each other.

    The shortest row that has the column is chosen, which keeps fill-in low.
    """
    users = defaultdict(set)
    for number, row in enumerate(waiting):
        for column in row:
            users[column].add(number)
    solved: dict[int, Row] = {}
    unused = set(range(len(waiting)))
    for column in order:
        stop.check()
        holders = [number for number in users.pop(column, set()) & unused if column in waiting[number]]
        if holders:
            chosen = min(holders, key=lambda number: (len(waiting[number]), number))
            unused.remove(chosen)
            holders.remove(chosen)
            pivot = solved[column] = waiting[chosen]
            for number in holders:
                waiting[number] = _cancelled(waiting[number], pivot, column)
            for other in pivot:
                users[other].update(holders)
    return None if any(waiting[number][RHS] for number in unused) else solved


def _backward(solved: dict[int, Row], stop: Stop) -> bool:
    """Back substitution, in place. Returns False if a row then has no solution in integers."""
    for column in reversed(solved):
        stop.check()
        row = solved[column]
        for other in [other for other in row if other != column and other in solved]:
            row = _cancelled(row, solved[other], other)
        if row[RHS] % gcd(*(value for key, value in row.items() if key != RHS)):
            return False
        solved[column] = row if row[column] > 0 else {key: -value for key, value in row.items()}
    return True


def _cancelled(row: Row, pivot: Row, column: int) -> Row:
    """The combination of `row` and `pivot` that is 0 in `column`, divided by the gcd of its entries."""
    common = gcd(row[column], pivot[column])
    scale, factor = pivot[column] // common, row[column] // common
    result = dict(row) if scale == 1 else {key: value * scale for key, value in row.items()}
    for key, value in pivot.items():
        if entry := result.get(key, 0) - value * factor:
            result[key] = entry
        else:
            result.pop(key, None)
    result.setdefault(RHS, 0)
    divisor = gcd(*result.values())
    return result if divisor <= 1 else {key: value // divisor for key, value in result.items()}


def values_of(echelon: Echelon, free_values: list[int], variables: int) -> Array:
    """All variables' values, from values of the free ones for which the others come out as integers."""
    values = [0] * variables
    for column, value in zip(echelon.free, free_values, strict=True):
        values[column] = value
    for column, row in echelon.rows.items():
        rest = sum(value * values[other] for other, value in row.items() if other not in (RHS, column))
        values[column] = (row[RHS] - rest) // row[column]
    return np.array(values, np.int64)
