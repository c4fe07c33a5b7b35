"""Finds, in a model, the question of a code's words."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import gcd

import numpy as np
from propcache import cached_property

from .... import _kernels
from ...._kernels import Stop
from ....algebra import bits, dense
from ....model import Array, Feature, Model, Rows

_FEATURES = {Feature.EQUATIONS, Feature.CLAUSES, Feature.COSTS}


@dataclass(frozen=True, eq=False)
class Basis:
    """All the words of a problem: `origin` plus any sum of `rows`, which are packed.

    The first `trivial` rows span the trivial words, so a word is wanted if it takes any later row.
    If there is a syndrome then every word is wanted.
    """

    rows: Array
    trivial: int
    origin: Array
    width: int

    @property
    def dimension(self) -> int:
        return len(self.rows)

    @property
    def is_coset(self) -> bool:
        return bool(self.origin.any())

    @property
    def wanted_words(self) -> int:
        return (1 << self.dimension) - (0 if self.is_coset else 1 << self.trivial)

    @cached_property
    def columns(self) -> Array:
        """The same matrix, packed column by column."""
        return _kernels.transpose(self.rows, self.width)

    def word(self, choice: int) -> Array:
        """The word that takes the rows at the bits of this number, as a byte for each column."""
        taken = [index for index in range(choice.bit_length()) if choice >> index & 1]
        return bits.unpack(np.bitwise_xor.reduce(self.rows[taken], axis=0), self.width) ^ self.origin

    def some_word(self) -> Array:
        return self.word(0 if self.is_coset else 1 << self.trivial)


@dataclass(eq=False)
class WordProblem:
    """The wanted words of one code, and how each is a solution of the model."""

    checks: Rows
    syndrome: Array
    observables: Rows | None
    """None where every word but the empty one is wanted."""
    costs: Array
    variables: Array
    """The model's variable for each column."""
    constants: Array
    """The model's values, with 0 wherever they depend on the word."""
    parities: tuple[Array, Rows] | None = None
    """Further variables of the model, and for each the columns whose parity it is."""
    _basis: Basis | None = field(default=None, init=False)

    @property
    def length(self) -> int:
        return self.checks.width

    def weight(self, word: Array) -> int:
        return int(self.costs @ word)

    def word_of(self, support: list[int] | Array) -> Array:
        word = np.zeros(self.length, np.uint8)
        word[support] = 1
        return word

    def values(self, word: Array) -> Array:
        values = self.constants.copy()
        values[self.variables] = word
        if self.parities is not None:
            variables, rows = self.parities
            values[variables] = rows.sums(word[rows.columns].astype(np.int64)) & 1
        return values

    def has_words(self, stop: Stop) -> bool:
        """Whether any word is wanted. It needs no basis, which a large sparse code could not afford."""
        checks = dense.packed(self.checks)
        if self.syndrome.any():
            return True  # the caller has solved the equations
        if self.observables is None:
            return dense.rank(checks, stop) < self.length
        return not dense.spans(checks, dense.packed(self.observables), stop)

    def basis(self, stop: Stop) -> Basis:
        if self._basis is None:
            self._basis = self._new_basis(stop)
        return self._basis

    def _new_basis(self, stop: Stop) -> Basis:
        origin = np.zeros(self.length, np.uint8)
        if self.syndrome.any():
            augmented = self.checks.beside(Rows.of_dense(self.syndrome[:, None]))
            reduced, pivots = dense.echelon(dense.packed(augmented), stop)
            origin[pivots] = bits.unpack(reduced, self.length + 1)[:, -1]
        rows = dense.null_space(dense.packed(self.checks), self.length, stop)
        if self.observables is None:
            return Basis(rows, 0, origin, self.length)
        # With what each row flips written before it, elimination leaves the trivial words last.
        flips = bits.pack(dense.overlaps(rows, dense.packed(self.observables)))
        reduced, pivots = dense.echelon(np.hstack([flips, rows]), stop)
        trivial = int((pivots >= 64 * flips.shape[1]).sum())
        return Basis(np.ascontiguousarray(reduced[::-1, flips.shape[1] :]), trivial, origin, self.length)


@dataclass(frozen=True)
class Weights:
    """The weights that a problem's words can have: `unit` times a number whose residue modulo 4 is one of these."""

    unit: int
    residues: frozenset[int]

    @classmethod
    def of(cls, problem: WordProblem, stop: Stop, has_basis: bool) -> Weights:
        """Divisibility lets a bound skip weights: past 13 in an even code, it is 14."""
        unit = gcd(*np.unique(problem.costs).tolist())
        anything = cls(unit, frozenset(range(4)))
        if not has_basis:
            return anything
        basis = problem.basis(stop)
        odd_costs = bits.pack((problem.costs // unit & 1).astype(np.uint8))
        is_odd = dense.overlaps(basis.rows, odd_costs[None])[:, 0] == 1
        if not basis.is_coset and (problem.costs == unit).all() and (residues := _modulo_4(basis.rows, is_odd)):
            return cls(unit, residues)
        parity = problem.weight(basis.origin) // unit % 2
        return anything if is_odd.any() else cls(unit, frozenset({parity, parity + 2}))

    def at_least(self, weight: int) -> int:
        """The least that is possible from this one up."""
        units = -(-weight // self.unit)
        while units % 4 not in self.residues:
            units += 1
        return units * self.unit

    def at_most(self, weight: int) -> int:
        units = weight // self.unit
        while units % 4 not in self.residues:
            units -= 1
        return units * self.unit


def _modulo_4(rows: Array, is_odd: Array) -> frozenset[int] | None:
    """Where words overlap evenly, their weights add up modulo 4. So it is with the quadratic residue codes."""
    odd = rows[is_odd][:1]
    even = np.vstack([rows[~is_odd], rows[is_odd][1:] ^ odd]) if len(odd) else rows
    if (np.bitwise_count(even).sum(axis=1) % 4).any() or dense.overlaps(even, np.vstack([even, odd])).any():
        return None
    return frozenset({0, int(np.bitwise_count(odd).sum()) % 4})


def coset_problem(model: Model) -> WordProblem:
    """The solutions of a model that has nothing but equations modulo 2 and costs."""
    assert model.equations is not None
    assert model.costs is not None
    syndrome = model.equations.sides.astype(np.uint8)
    variables = np.arange(model.variables)
    constants = np.zeros(model.variables, np.uint8)
    return WordProblem(model.equations.matrix.rows(), syndrome, None, np.array(model.costs), variables, constants)


def problems_of(model: Model) -> list[WordProblem] | None:
    """The model as codes, whose wanted words together are its solutions. None if it is of another form.

    Its equations must have 0 on the right, and one clause must ask that some of its variables be 1. There may be a
    *selector* too: a variable that, by clauses of two literals, sets some others to 0 when it is 1, and some when it
    is 0. Each of its values then gives a code, as the two sides of a CSS code do.
    """
    equations, clauses = model.equations, model.clauses
    if equations is None or clauses is None or model.features != _FEATURES or equations.modulus != 2:
        return None
    if equations.sides.any() or not (model.upper == 1).all():
        return None
    literals = clauses.literals
    is_positive = literals.sums(literals.coefficients < 0) == 0
    if is_positive.sum() != 1:
        return None
    required = np.unique(literals[int(is_positive.argmax())])
    cases = _cases(model, literals.select(np.flatnonzero(~is_positive)), required)
    problems = [_problem(model, required, is_live, constants) for is_live, constants in cases]
    return [problem for problem in problems if problem] if cases and all(problems) else None


def _cases(model: Model, gates: Rows, required: Array) -> list[tuple[Array, Array]]:
    """For each value of the selector: which variables are still free, and the values of the others."""
    assert model.equations is not None
    assert model.costs is not None
    if not gates.height:
        return [(np.ones(model.variables, bool), np.zeros(model.variables, np.uint8))]
    if (gates.sizes != 2).any():
        return []
    pairs, signs = gates.columns.reshape(-1, 2), gates.coefficients.reshape(-1, 2)
    selector = int(np.bincount(gates.columns).argmax())
    is_selector = pairs == selector
    is_idle = not model.costs[selector] and selector not in required
    if not is_idle or selector in model.equations.matrix.rows().columns:
        return []
    if (is_selector.sum(axis=1) != 1).any() or (signs[~is_selector] > 0).any():
        return []
    cases = []
    for value in (0, 1):
        is_live = np.ones(model.variables, bool)
        is_live[selector] = False
        is_live[pairs[~is_selector][(signs[is_selector] > 0) != value]] = False  # the selector's literal is false
        constants = np.zeros(model.variables, np.uint8)
        constants[selector] = value
        cases.append((is_live, constants))
    return cases


def _problem(model: Model, required: Array, is_live: Array, constants: Array) -> WordProblem | None:
    """A variable that costs nothing must be the parity of some columns, by an equation of its own."""
    assert model.equations is not None
    assert model.costs is not None
    rows = model.equations.matrix.rows()
    columns = np.flatnonzero(is_live & (model.costs > 0))
    costless = np.flatnonzero(is_live & (model.costs == 0))
    on_columns, on_costless = rows.only(columns), rows.only(costless)
    if not len(columns) or (on_costless.sizes > 1).any() or (on_costless.transposed().sizes != 1).any():
        return None
    definitions = on_columns.select(on_costless.transposed().columns)
    checks = on_columns.select(np.flatnonzero((on_costless.sizes == 0) & (on_columns.sizes > 0)))
    observables = None
    if not np.isin(columns, required).all():
        singles = Rows.of_table(np.flatnonzero(np.isin(columns, required))[:, None], len(columns))
        defined = definitions.select(np.flatnonzero(np.isin(costless, required)))
        observables = Rows.stacked([defined, singles], len(columns))
    syndrome = np.zeros(checks.height, np.uint8)
    costs = np.array(model.costs[columns], np.int64)
    return WordProblem(checks, syndrome, observables, costs, columns, constants, (costless, definitions))
