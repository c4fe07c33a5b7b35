"""A model as a SAT formula."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from math import gcd

import numpy as np

from .._kernels import Stop
from ..model import Array, Covering, Equations, Linear, Model, Rows, Stencil
from .clauses import Formula, Term

_LARGEST_TOTALIZER = 1 << 20  # its inputs times its bound
_ENTRIES_SAMPLED = 2000
_MARGIN = 0.95  # an estimate must not refuse what would fit
_FEW_ENTRIES = 100_000  # too few to be worth an estimate of their clauses

AddRow = Callable[[Formula, list[int], list[int], int], None]  # takes a row's columns, its values and its index


class Cnf:
    """Writes a model into a formula. Each variable is a binary number, whose bits come first in the formula."""

    def __init__(self, model: Model, formula: Formula | None = None, stop: Stop | None = None) -> None:
        formula = formula or Formula()
        stop = stop or Stop()
        self.model = model
        self.formula = formula
        formula.expect(model.variables)
        if model.equations and isinstance(model.equations.matrix, Stencil):
            formula.expect(_least_clauses(model.equations.matrix, model.equations.modulus, formula))
        self._upper = model.upper.tolist()
        widths = np.searchsorted(1 << np.arange(1, 63), model.upper, "right") + 1
        self._first_bits = np.cumsum(np.append(formula.variables + 1, widths)).tolist()
        formula.variables = self._first_bits[-1] - 1
        self._above_zero = self._indicators()

        tables = list(self._tables())
        formula.expect(sum(self._estimate(rows, add) for rows, add in tables))
        # A variable whose upper bound is 2^k − 1 is already bounded by its number of bits.
        for variable in np.flatnonzero((model.upper == 0) | ((model.upper & (model.upper + 1)) != 0)).tolist():
            formula.number_at_most(self.bits(variable), self._upper[variable])
        for rows, add in tables:
            for index, (columns, values) in enumerate(zip(rows.lists(), rows.value_lists(), strict=True)):
                stop.check()
                add(formula, columns, values, index)

        self.cost_terms, self.least_cost = self._costs()
        self._unit = gcd(*(weight for _, weight in self.cost_terms)) or 1
        self._totalizer_outputs: list[int] | None = None
        self._cost_bits: list[int] | None = None

    def bits(self, variable: int) -> range:
        """The formula's variables that are the bits of one of the model's, the lowest bit first."""
        return range(self._first_bits[variable], self._first_bits[variable + 1])

    def _indicators(self) -> dict[int, int]:
        """For each variable that a clause or a charge speaks of, a literal that says it is above 0."""
        model = self.model
        needed: set[int] = set()
        if model.clauses:
            needed.update(model.clauses.literals.columns.tolist())
        if model.charges is not None:
            needed.update(np.flatnonzero(model.charges).tolist())
        return {variable: self.formula.any_of(self.bits(variable)) for variable in sorted(needed)}

    def _tables(self) -> Iterator[tuple[Rows, AddRow]]:
        """Each sort of constraint as rows, and what adds one of them to a formula."""
        model = self.model
        if model.equations:
            yield model.equations.matrix.rows(), partial(self._add_equation, model.equations)
        if model.cover:
            users = model.cover.options.transposed()
            colors = np.zeros_like(users.columns) if users.values is None else users.values
            yield replace(users, values=colors), partial(self._add_item, model.cover)
        if model.clauses:
            yield model.clauses.literals, self._add_clause
        if model.linear:
            yield model.linear.rows, partial(self._add_range, model.linear)

    def _estimate(self, rows: Rows, add: AddRow) -> int:
        """A slight underestimate of the number of clauses that the rows will take, from a random sample of them."""
        entries = len(rows.columns)
        if entries < _FEW_ENTRIES:
            return 0
        chosen = np.unique(
            np.random.default_rng(0).integers(0, rows.height, 1 + rows.height * _ENTRIES_SAMPLED // entries)
        )
        sample = rows.select(chosen)
        scratch = replace(self.formula, clauses=[], xors=[])
        for columns, values, index in zip(sample.lists(), sample.value_lists(), chosen.tolist(), strict=True):
            add(scratch, columns, values, index)
        return int(_MARGIN * len(scratch.clauses) * entries / max(1, len(sample.columns)))

    def _weighted(self, variable: int, factor: int) -> list[Term]:
        """factor·variable, as a weighted sum of the variable's bits."""
        return [(bit, factor << place) for place, bit in enumerate(self.bits(variable))]

    def _add_equation(
        self, equations: Equations, formula: Formula, columns: list[int], values: list[int], index: int
    ) -> None:
        modulus = equations.modulus
        rhs = int(equations.sides[index])
        if modulus == 2:
            formula.xor([self.bits(column)[0] for column in columns], bool(rhs))
            return
        if modulus:
            # The residues nearest to 0 need the smallest adders.
            values = [value - modulus if 2 * value > modulus else value for value in values]
        left: list[Term] = []
        right: list[Term] = []
        for column, value in zip(columns, values, strict=True):
            (left if value > 0 else right).extend(self._weighted(column, abs(value)))
        if modulus:  # the left side exceeds the right by `rhs` and some multiple of the modulus
            reaches = [value * self._upper[column] for column, value in zip(columns, values, strict=True)]
            rhs -= (rhs - sum(min(reach, 0) for reach in reaches)) // modulus * modulus
            multiples = max(0, (sum(max(reach, 0) for reach in reaches) - rhs) // modulus)
            right += [(formula.new(), modulus << place) for place in range(multiples.bit_length())]
        formula.numbers_equal(formula.add(left, max(-rhs, 0)), formula.add(right, max(rhs, 0)))

    def _add_item(self, cover: Covering, formula: Formula, options: list[int], colors: list[int], item: int) -> None:
        literals = []
        color_literals: defaultdict[int, int] = defaultdict(formula.new)  # each covers the item once for its options
        for option, color in zip(options, colors, strict=True):
            if color:
                formula.clauses.append([-self.bits(option)[0], color_literals[color]])
            else:
                literals.append(self.bits(option)[0])
        formula.at_most([*literals, *color_literals.values()], int(cover.upper[item]))
        formula.at_most([-literal for literal in literals], len(literals) - int(cover.lower[item]))

    def _add_clause(self, formula: Formula, variables: list[int], signs: list[int], index: int) -> None:
        formula.clauses.append([sign * self._above_zero[each] for each, sign in zip(variables, signs, strict=True)])

    def _add_range(self, linear: Linear, formula: Formula, columns: list[int], values: list[int], index: int) -> None:
        signed = (term for column, value in zip(columns, values, strict=True) for term in self._weighted(column, value))
        terms, constant = _positive(signed)
        least, most = int(linear.lower[index]) - constant, int(linear.upper[index]) - constant
        most = min(most, sum(weight for _, weight in terms))
        if all(weight == 1 for _, weight in terms):
            formula.at_most([literal for literal, _ in terms], most)
            formula.at_most([-literal for literal, _ in terms], len(terms) - least)
        else:
            total = formula.add(terms)
            formula.number_at_most(total, most)
            formula.number_at_least(total, least)

    def _costs(self) -> tuple[list[Term], int]:
        """The objective as weighted literals and a constant, to which the weights of the true literals are added."""
        model = self.model
        signed: list[Term] = []
        if model.costs is not None:
            for variable, cost in enumerate(model.costs.tolist()):
                if cost:
                    signed += self._weighted(variable, cost)
        if model.charges is not None:
            for variable, charge in enumerate(model.charges.tolist()):
                if charge:
                    signed.append((self._above_zero[variable], charge))
        terms, constant = _positive(signed)
        return terms, model.offset + constant

    def limit_cost(self, most: int) -> None:
        """Requires the objective to be at most `most`. Each limit must be below the ones before it.

        The first call builds a circuit that later calls reuse: a totalizer, which counts in unary and propagates well,
        or a binary adder where the totalizer would be too large.
        """
        formula = self.formula
        units = (most - self.least_cost) // self._unit
        terms = [(literal, weight // self._unit) for literal, weight in self.cost_terms]
        total = sum(weight for _, weight in terms)
        if units < 0:
            formula.clauses.append([])
        if units < 0 or units >= total:
            return
        if self._totalizer_outputs is None and self._cost_bits is None:
            if total * (units + 1) > _LARGEST_TOTALIZER or total > 8 * len(terms):
                self._cost_bits = formula.add(terms)
            else:
                inputs = [literal for literal, weight in terms for _ in range(weight)]
                from pysat.card import ITotalizer

                with ITotalizer(inputs, units, formula.variables) as counter:
                    formula.variables = max(formula.variables, counter.top_id)
                    formula.clauses += counter.cnf.clauses
                    self._totalizer_outputs = list(counter.rhs)
        if self._totalizer_outputs is not None:
            formula.clauses.append([-self._totalizer_outputs[units]])
        else:
            formula.number_at_most(self._cost_bits or [], units)

    def values(self, true: set[int]) -> Array:
        """The model's variables, from the set of the formula's that are true."""
        spelled = map(self.bits, range(self.model.variables))
        return np.array([sum((bit in true) << place for place, bit in enumerate(bits)) for bits in spelled], np.int64)

    def counted_bits(self) -> list[int]:
        """The formula's variables whose different values are the model's different solutions."""
        if self.model.shown is None:
            return list(range(self._first_bits[0], self._first_bits[-1]))
        return [bit for variable in self.model.shown.tolist() for bit in self.bits(variable)]

    def objective_terms(self) -> list[Term]:
        """Literals with positive weights, such that the objective is just the sum of the true ones' weights.

        The objective must never be negative.
        """
        formula = self.formula
        if self.least_cost == 0:
            return self.cost_terms
        if self.least_cost > 0:
            return [*self.cost_terms, (-formula.false(), self.least_cost)]
        # No weight can take a constant away, so the objective is spelled as a binary number of its own.
        most = self.least_cost + sum(weight for _, weight in self.cost_terms)
        bits = [(formula.new(), 1 << place) for place in range(max(most, 0).bit_length())]
        formula.numbers_equal(formula.add(bits, -self.least_cost), formula.add(self.cost_terms))
        return bits

    def exclude(self, true: set[int]) -> None:
        """Adds a blocking clause for this solution of the model, whatever the auxiliary variables are."""
        if self.model.shown is not None:
            self.formula.clauses.append([-bit if bit in true else bit for bit in self.counted_bits()])
            return
        hints = self.model.hints
        deciding = range(self._first_bits[0], self._first_bits[-1 if hints.deciding is None else hints.deciding])
        if hints.cells:  # no further option fits beside a solution's, so its own suffice
            self.formula.clauses.append([-bit for bit in deciding if bit in true])
        else:
            self.formula.clauses.append([-bit if bit in true else bit for bit in deciding])


def _least_clauses(stencil: Stencil, modulus: int, formula: Formula) -> int:
    """A lower estimate of a stencil's clauses, made from one full row.

    With it, a board that is far too large is refused before its rows are built.
    """
    if stencil.full_rows * len(stencil.offsets) < _FEW_ENTRIES or not modulus:
        return 0
    width = len(stencil.offsets)
    scratch = replace(formula, variables=0, clauses=[], xors=[])
    row = Equations(Rows.of_lists([range(width)], width), np.zeros(1, np.int64), modulus)
    Cnf(Model(np.full(width, modulus - 1), row), scratch)
    range_clauses = width * modulus.bit_length() if modulus > 2 else 0  # these are paid by variable, and not by row
    return int(_MARGIN * (len(scratch.clauses) - range_clauses) * stencil.full_rows)


def _positive(signed: Iterable[Term]) -> tuple[list[Term], int]:
    """The same sum with positive weights and a constant, since −w·x = w·(not x) − w."""
    terms = list(signed)
    constant = sum(weight for _, weight in terms if weight < 0)
    return [(literal, weight) if weight > 0 else (-literal, -weight) for literal, weight in terms], constant
