"""A model as linear rows over bounded integers. The model's variables come first, and decide all that matter."""

from __future__ import annotations

import numpy as np

from ..core.errors import Unsupported
from ..model import Array, Clauses, Covering, Equations, Linear, Model, Rows

# A solver takes a value within 10^-6 of an integer for that integer. Within these limits, no sum is off by a half.
_LARGEST_VALUE = 1 << 20
_LARGEST_ROW = 1 << 18  # the sum of a row's absolute coefficients
_LARGEST_OBJECTIVE = 1 << 30

_NO_UPPER_BOUND = np.array([np.iinfo(np.int64).max])

_Entries = tuple[Array, Array, Array | int]  # rows, columns, and a value for each or one for all


class IntegerProgram:
    """A model translated for a MIP solver.

    Variable i runs from 0 to upper[i]. The `objective` is one row, and leaves the model's offset out.
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self.upper = np.array(model.upper, np.int64)
        self._parts: list[Linear] = []
        _require_small(model.upper.max(initial=0), _LARGEST_VALUE)
        needs_indicators = model.clauses is not None or model.charges is not None
        self._above_zero = self._indicators() if needs_indicators else np.zeros(0, np.int64)
        if model.equations:
            self._add_equations(model.equations)
        if model.cover:
            self._add_cover(model.cover)
        if model.clauses:
            self._add_clauses(model.clauses)
        if model.linear:
            self._add_rows(model.linear.rows, model.linear.lower, model.linear.upper)
        self.objective = self._objective()
        self._bits: Array | None = None

    @property
    def constraints(self) -> Linear:
        return Linear.stacked(self._parts, len(self.upper))

    def _new_variables(self, upper: Array) -> Array:
        self.upper = np.append(self.upper, upper).astype(np.int64)
        return np.arange(len(self.upper) - len(upper), len(self.upper))

    def _add(self, entries: list[_Entries], lower: Array, upper: Array) -> None:
        """Adds the constraints lower ≤ row ≤ upper. Entries with the same row and column add up."""
        rows = _summed(entries, len(lower), len(self.upper))
        reach = rows.sums(abs(rows.coefficients) * self.upper[rows.columns])
        # Bounds beyond what a row can reach are clipped, so that they are exact in floating point.
        self._parts.append(Linear(rows, np.clip(lower, -reach - 1, reach + 1), np.clip(upper, -reach - 1, reach + 1)))

    def _add_rows(self, rows: Rows, lower: Array, upper: Array) -> None:
        self._add([_entries(rows)], lower, upper)

    def _indicators(self) -> Array:
        """For each variable x, one b that is 1 just when x is above 0: b ≤ x ≤ upper·b."""
        above_zero = np.arange(self._model.variables)  # a variable that is 0 or 1 is its own indicator
        large = np.flatnonzero(self._model.upper > 1)
        above_zero[large] = self._new_variables(np.ones(len(large)))
        most = self.upper[large]
        rows = np.arange(len(large))
        self._add([(rows, large, 1), (rows, above_zero[large], -1)], 0 * most, most)
        self._add([(rows, large, -1), (rows, above_zero[large], most)], 0 * most, most)
        return above_zero

    def _add_equations(self, equations: Equations) -> None:
        rows, modulus = equations.matrix.rows(), equations.modulus
        rhs = equations.sides.astype(np.int64)
        entries = [_entries(rows)]
        _require_small(max(modulus, abs(rows.coefficients).max(initial=0)), _LARGEST_ROW)
        if modulus:  # each row exceeds its right-hand side by some multiple of the modulus
            multiples = self._new_variables(rows.sums(rows.coefficients * self.upper[rows.columns]) // modulus)
            entries.append((np.arange(rows.height), multiples, -modulus))
        self._add(entries, rhs, rhs)

    def _add_cover(self, cover: Covering) -> None:
        """Each color of an item has a variable, which covers the item in place of the options that show the color."""
        options, items = cover.options.row_of_entries(), cover.options.columns
        colors = np.zeros_like(items) if cover.options.values is None else cover.options.values
        is_plain = colors == 0
        pairs, which = np.unique(np.column_stack([items, colors])[~is_plain], axis=0, return_inverse=True)
        shown = self._new_variables(np.ones(len(pairs)))
        rows = np.arange(len(which))
        self._add([(items[is_plain], options[is_plain], 1), (pairs[:, 0], shown, 1)], cover.lower, cover.upper)
        self._add([(rows, shown[which.ravel()], 1), (rows, options[~is_plain], -1)], 0 * rows, np.ones_like(rows))

    def _add_clauses(self, clauses: Clauses) -> None:
        rows, variables, signs = _entries(clauses.literals)
        negated = clauses.literals.sums(clauses.literals.coefficients < 0)
        self._add([(rows, self._above_zero[variables], signs)], 1 - negated, clauses.literals.sizes + 1)

    def _objective(self) -> Rows:
        model = self._model
        entries: list[_Entries] = []
        for variables, costs in ((np.arange(model.variables), model.costs), (self._above_zero, model.charges)):
            if costs is not None:
                _require_small(abs(costs).max(initial=0), _LARGEST_ROW)
                _require_small(int(abs(costs) @ self.upper[variables]), _LARGEST_OBJECTIVE)
                entries.append((0 * variables, variables, costs))
        return _summed(entries, 1, len(self.upper), _LARGEST_OBJECTIVE)

    def fix_cost(self, cost: int) -> None:
        wanted = np.array([cost - self._model.offset])
        self._add_rows(self.objective, wanted, wanted)

    def exclude(self, values: Array) -> None:
        """Adds a no-good cut for one solution, given as the values of all variables. Call `spell_in_bits` first."""
        assert self._bits is not None
        is_one = values[self._bits] == 1
        self._add(
            [(0 * self._bits, self._bits, np.where(is_one, -1, 1))], 1 - is_one.sum(keepdims=True), _NO_UPPER_BOUND
        )

    def spell_in_bits(self) -> None:
        """Writes in binary the variables that tell solutions apart, since a no-good cut needs variables of 0 or 1."""
        model = self._model
        counted = np.arange(model.variables) if model.shown is None else model.shown
        large = counted[model.upper[counted] > 1]
        places = [
            (row, place) for row, most in enumerate(self.upper[large].tolist()) for place in range(most.bit_length())
        ]
        rows, powers = np.array(places, np.int64).reshape(-1, 2).T
        bits = self._new_variables(np.ones(len(rows)))
        self._add([(np.arange(len(large)), large, -1), (rows, bits, 1 << powers)], 0 * large, 0 * large)
        self._bits = np.append(counted[model.upper[counted] == 1], bits)

    def is_solved_by(self, values: Array) -> bool:
        """Whether the values meet every bound and constraint, in exact arithmetic."""
        constraints = self.constraints
        sums = constraints.rows.sums(constraints.rows.coefficients * values[constraints.rows.columns])
        is_in_range = ((values >= 0) & (values <= self.upper)).all()
        return bool(is_in_range and ((constraints.lower <= sums) & (sums <= constraints.upper)).all())


def _entries(rows: Rows) -> _Entries:
    return rows.row_of_entries(), rows.columns, rows.coefficients


def _summed(entries: list[_Entries], height: int, width: int, most: int = _LARGEST_ROW) -> Rows:
    """The matrix of these entries. Raises `Unsupported` if a row's absolute values add up to more than `most`."""
    places = np.concatenate([np.zeros(0, np.int64), *(rows.astype(np.int64) * width + at for rows, at, _ in entries)])
    values = np.concatenate([np.zeros(0), *(np.broadcast_to(values, len(rows)) for rows, _, values in entries)])
    places, which = np.unique(places, return_inverse=True)
    sums = np.bincount(which, values, len(places))
    rows, columns = np.divmod(places[sums != 0], max(width, 1))
    _require_small(np.bincount(rows, abs(sums[sums != 0])).max(initial=0), most)
    return Rows.of_entries(rows, columns, (height, width), sums[sums != 0].astype(np.int64))


def _require_small(number: float, most: int) -> None:
    if number > most:
        raise Unsupported("its numbers are too large to be exact in floating point")
