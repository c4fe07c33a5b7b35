"""A model as a SAT formula."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from math import gcd

import numpy as np

from .._kernels import Stop
from ..model import Array, Cover, Equations, Model
from .clauses import Formula, Term
from .symmetry import ruled_out

_LARGEST_TOTALIZER = 1 << 20  # its inputs times its bound


class Cnf:
    """Each of the model's variables is a binary number, whose bits come first in the formula."""

    def __init__(self, model: Model, formula: Formula, break_symmetry: bool, stop: Stop) -> None:
        self.model, self.formula = model, formula
        formula.expect(model.variables)
        self.bits = [[formula.new() for _ in range(max(1, most.bit_length()))] for most in model.upper.tolist()]
        for bits, most in zip(self.bits, model.upper.tolist(), strict=True):
            formula.number_at_most(bits, most)
        if model.equations:
            self._add_equations(model.equations, stop)
        if model.cover:
            self._add_cover(model.cover, stop)
        if break_symmetry and formula.style.symmetry == "on":
            formula.clauses += ([-self.bits[option][0]] for option in ruled_out(model).tolist())
        self.cost_terms, self.least_cost = self._costs()
        self._unit = gcd(*(weight for _, weight in self.cost_terms)) or 1
        self._exceeds: list[int] | None = None
        self._cost_bits: list[int] | None = None

    def _weighted(self, variable: int, factor: int) -> list[Term]:
        return [(bit, factor << place) for place, bit in enumerate(self.bits[variable])]

    def _add_equations(self, equations: Equations, stop: Stop) -> None:
        rows, modulus, formula, upper = (equations.matrix.rows(), equations.modulus, self.formula, self.model.upper)
        for columns, values, side in zip(
            rows.lists(), rows.lists(rows.coefficients), equations.sides.tolist(), strict=True
        ):
            stop.check()
            if modulus == 2:
                formula.xor([self.bits[column][0] for column in columns], bool(side))
                continue
            if modulus:
                values = [value - modulus if 2 * value > modulus else value for value in values]
            left: list[Term] = []
            right: list[Term] = []
            for column, value in zip(columns, values, strict=True):
                (left if value > 0 else right).extend(self._weighted(column, abs(value)))
            if modulus:  # the left side exceeds the right by `side` and some multiple of the modulus
                reaches = [value * int(upper[column]) for column, value in zip(columns, values, strict=True)]
                side -= (side - sum(min(reach, 0) for reach in reaches)) // modulus * modulus
                multiples = max(0, (sum(max(reach, 0) for reach in reaches) - side) // modulus)
                right += [(formula.new(), modulus << place) for place in range(multiples.bit_length())]
            formula.numbers_equal(formula.add(left, max(-side, 0)), formula.add(right, max(side, 0)))

    def _add_cover(self, cover: Cover, stop: Stop) -> None:
        users, formula = cover.options.transposed(), self.formula
        colors = users.lists(np.zeros_like(users.columns) if users.values is None else users.values)
        for options, its_colors, least, most in zip(
            users.lists(), colors, cover.lower.tolist(), cover.upper.tolist(), strict=True
        ):
            stop.check()
            literals, shown = [], defaultdict[int, int](formula.new)
            for option, color in zip(options, its_colors, strict=True):
                if color:
                    formula.clauses.append([-self.bits[option][0], shown[color]])
                else:
                    literals.append(self.bits[option][0])
            formula.at_most([*literals, *shown.values()], most)
            formula.at_most([-literal for literal in literals], len(literals) - least)

    def _costs(self) -> tuple[list[Term], int]:
        """The objective is the second of these plus the weights of the true literals in the first."""
        terms, least = [], self.model.offset
        for variable, cost in enumerate([] if self.model.costs is None else self.model.costs.tolist()):
            for literal, weight in self._weighted(variable, abs(cost)) if cost else ():
                terms.append((literal if cost > 0 else -literal, weight))
                least -= weight if cost < 0 else 0
        return terms, least

    def limit_cost(self, most: int) -> None:
        """Allows no solution dearer than this. Each limit must be below the ones before it."""
        formula, units = self.formula, (most - self.least_cost) // self._unit
        terms = [(literal, weight // self._unit) for literal, weight in self.cost_terms]
        total = sum(weight for _, weight in terms)
        if units < 0:
            formula.clauses.append([])
        if units < 0 or units >= total:
            return
        if self._exceeds is None and self._cost_bits is None:
            if total * (units + 1) > _LARGEST_TOTALIZER or total > 8 * len(terms):
                self._cost_bits = formula.add(terms)
            else:
                from pysat.card import ITotalizer

                inputs = [literal for literal, weight in terms for _ in range(weight)]
                with ITotalizer(inputs, units, formula.variables) as counter:
                    formula.variables = max(formula.variables, counter.top_id)
                    formula.clauses += counter.cnf.clauses
                    self._exceeds = list(counter.rhs)
        if self._exceeds is not None:
            formula.clauses.append([-self._exceeds[units]])
        else:
            formula.number_at_most(self._cost_bits or [], units)

    def values(self, true: set[int]) -> Array:
        """The model's variables, from the set of the formula's that are true."""
        return np.array([sum((bit in true) << place for place, bit in enumerate(bits)) for bits in self.bits], np.int64)

    def exclude(self, true: set[int]) -> None:
        """Rules out this one solution of the model, whatever the formula's own variables are."""
        deciding: Sequence[int] = [bit for bits in self.bits[: self.model.hints.deciding] for bit in bits]
        if self.model.hints.cells:  # no further option fits beside a solution's, so its own suffice
            deciding = [bit for bit in deciding if bit in true]
        self.formula.clauses.append([-bit if bit in true else bit for bit in deciding])
