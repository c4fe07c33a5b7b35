"""A model as a program for CP-SAT. The model's variables come first in it, and decide all the others."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from ortools.sat.python import cp_model

from .._kernels import Stop
from ..core import caps
from ..core.errors import Unsupported
from ..model import Array, Clauses, Covering, Equations, Linear, Model

_LARGEST_EXACT_OBJECTIVE = 1 << 53  # CP-SAT compares objectives as floating-point numbers
_LARGEST_SUM = 1 << 61
_weighted = cp_model.LinearExpr.weighted_sum


class Program:
    """A model translated for CP-SAT.

    `cp` is the CpModel. It has every constraint, but no objective until `minimize` is called.
    """

    def __init__(self, model: Model, stop: Stop) -> None:
        self._model = model
        self._stop = stop
        if model.variables > caps.CLAUSES:
            raise Unsupported(f"too large for CP-SAT: {model.variables:,} variables, and the limit is {caps.CLAUSES:,}")
        self._upper = model.upper.tolist()
        if sum(self._upper) >= _LARGEST_SUM:
            raise Unsupported("its values are too large for CP-SAT's 64-bit arithmetic")
        self.cp: Any = cp_model.CpModel()
        self._variables = [self.cp.new_int_var(0, most, "") for most in self._upper]
        self._indicators: dict[int, Any] = {}
        if model.equations:
            self._add_equations(model.equations)
        if model.cover:
            self._add_cover(model.cover)
        if model.clauses:
            self._add_clauses(model.clauses)
        if model.linear:
            self._add_linear(model.linear)

    def minimize(self) -> None:
        """Sets the objective, without the model's offset."""
        if self._model.costs is not None and self._variables:
            self.cp.minimize(self._objective())

    def fix_cost(self, cost: int) -> None:
        if self._model.costs is not None and self._variables:
            self.cp.add(self._objective() == cost - self._model.offset)

    def exclude(self, values: Array) -> None:
        """Rules out every solution that agrees with this one on the model's shown variables."""
        assert self._model.shown is not None
        differences = []
        for index in self._model.shown.tolist():
            variable, value = self._variables[index], int(values[index])
            if self._upper[index] <= 1:
                differences.append(~variable if value else variable)
            else:
                differences.append(self.cp.new_bool_var(""))
                self.cp.add(variable != value).only_enforce_if(differences[-1])
        self.cp.add_bool_or(differences)

    def _objective(self) -> Any:
        model = self._model
        assert model.costs is not None
        costs = model.costs.tolist()
        charges = {} if model.charges is None else {i: each for i, each in enumerate(model.charges.tolist()) if each}
        if self._magnitude(range(len(costs)), costs) + sum(map(abs, charges.values())) >= _LARGEST_EXACT_OBJECTIVE:
            raise Unsupported("its costs can pass 2^53, beyond which CP-SAT cannot prove a minimum")
        return _weighted([*self._variables, *map(self._above_zero, charges)], [*costs, *charges.values()])

    def _magnitude(self, columns: range | list[int], values: list[int]) -> int:
        """An upper bound on the absolute value of the weighted sum."""
        return sum(abs(value) * self._upper[column] for column, value in zip(columns, values, strict=True))

    def _above_zero(self, index: int) -> Any:
        """A literal that is true exactly when the variable is above 0."""
        variable = self._variables[index]
        if self._upper[index] <= 1:
            return variable
        if index not in self._indicators:
            indicator = self._indicators[index] = self.cp.new_bool_var("")
            self.cp.add(variable >= indicator)
            self.cp.add(variable == 0).only_enforce_if(~indicator)
        return self._indicators[index]

    def _add_equations(self, equations: Equations) -> None:
        rows, modulus = equations.matrix.rows(), equations.modulus
        for columns, values, rhs in zip(rows.lists(), rows.value_lists(), equations.sides.tolist(), strict=True):
            self._stop.check()
            terms = [self._variables[column] for column in columns]
            if modulus == 2 and all(self._upper[column] <= 1 for column in columns):
                self.cp.add_bool_xor(terms if rhs else [*terms, True])
                continue
            if modulus:
                values = [value - modulus if 2 * value > modulus else value for value in values]
            _check_sum(self._magnitude(columns, values) + abs(rhs) + modulus)
            if modulus:
                ends = [value * self._upper[column] for column, value in zip(columns, values, strict=True)]
                least = (sum(min(end, 0) for end in ends) - rhs) // modulus
                most = (sum(max(end, 0) for end in ends) - rhs) // modulus
                terms.append(self.cp.new_int_var(least, most, ""))  # the multiple of the modulus
                values = [*values, -modulus]
            self.cp.add_linear_constraint(_weighted(terms, values), rhs, rhs)

    def _add_cover(self, cover: Covering) -> None:
        users = cover.options.transposed()
        ranges = zip(cover.lower.tolist(), cover.upper.tolist(), strict=True)
        for options, colors, (least, most) in zip(users.lists(), users.value_lists(0), ranges, strict=True):
            self._stop.check()
            by_color = defaultdict(list)
            for option, color in zip(options, colors, strict=True):
                by_color[color].append(self._variables[option])
            terms = by_color.pop(0, [])
            for alike in by_color.values():
                terms.append(self.cp.new_bool_var(""))
                self.cp.add_max_equality(terms[-1], alike)
            if most == 1 and least:
                self.cp.add_exactly_one(terms)
            elif most == 1:
                self.cp.add_at_most_one(terms)
            else:
                self.cp.add_linear_constraint(cp_model.LinearExpr.sum(terms), least, most)

    def _add_clauses(self, clauses: Clauses) -> None:
        for variables, signs in zip(clauses.literals.lists(), clauses.literals.value_lists(), strict=True):
            self._stop.check()
            literals = zip(map(self._above_zero, variables), signs, strict=True)
            self.cp.add_bool_or([literal if sign > 0 else ~literal for literal, sign in literals])

    def _add_linear(self, linear: Linear) -> None:
        ranges = zip(linear.lower.tolist(), linear.upper.tolist(), strict=True)
        for columns, values, (least, most) in zip(linear.rows.lists(), linear.rows.value_lists(), ranges, strict=True):
            self._stop.check()
            magnitude = self._magnitude(columns, values)
            _check_sum(magnitude)
            least, most = max(least, -magnitude), min(most, magnitude)
            if least > most:
                self.cp.add_bool_or([])
            else:
                self.cp.add_linear_constraint(_weighted([self._variables[i] for i in columns], values), least, most)


def _check_sum(magnitude: int) -> None:
    if magnitude >= _LARGEST_SUM:
        raise Unsupported("its sums are too large for CP-SAT's 64-bit arithmetic")
