"""Integer variables, the constraints on them, and an objective to minimize."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from enum import StrEnum
from hashlib import sha256
from operator import is_
from typing import Any

import numpy as np

from .packing import Packing
from .rows import Array, Rows
from .stencil import Stencil

WEIGHT_ARITHMETIC = Context(prec=80, Emin=MIN_EMIN, Emax=MAX_EMAX)
"""Decimal arithmetic in which no product of weights overflows or underflows."""


class Feature(StrEnum):
    """A kind of constraint or objective. A backend gets a model only if it accepts all of the model's features."""

    EQUATIONS = "equations"
    COVER = "covers"
    CLAUSES = "clauses"
    LINEAR = "linear constraints"
    COSTS = "costs"
    NEGATIVE_COSTS = "negative costs"
    CHARGES = "costs that are paid once"
    PROJECTION = "counts over only some of the variables"
    PACKING = "shapes whose placements are not listed"


@dataclass(eq=False, slots=True)
class Equations:
    """A linear system matrix·x = sides, modulo `modulus`, or over the integers if that is 0.

    `sides` holds the right-hand sides. No stored coefficient is 0. With a modulus, the coefficients and the right-hand
    sides are reduced: from 0 to modulus − 1.
    """

    matrix: Rows | Stencil
    sides: Array
    modulus: int


@dataclass(eq=False, slots=True)
class Covering:
    """An exact cover problem with multiplicities and colors, in the terms of Knuth's TAOCP 7.2.2.1.

    Each variable is an option, and is 0 or 1. When it is 1, it covers the items in its row of `options`, once for each
    mention. Item i must be covered from lower[i] to upper[i] times. The rows' values are colors: options that give an
    item the same color above 0 cover it once between them, and such an item's range is 0 to 1.
    """

    options: Rows
    lower: Array
    upper: Array


@dataclass(eq=False, slots=True)
class Clauses:
    """Disjunctions, one to a row: each row must have a true literal.

    An entry with the value 1 says that its variable is above 0, and one with the value −1 says that it is 0.
    """

    literals: Rows

    @classmethod
    def of(cls, clauses: Sequence[Sequence[int]], variables: int) -> Clauses:
        """From DIMACS literals, which count the variables from 1."""
        signed = Rows.of_lists(clauses, variables)
        return cls(Rows(signed.starts, np.abs(signed.columns) - 1, variables, np.sign(signed.columns)))


@dataclass(eq=False, slots=True)
class Linear:
    """Linear inequalities: lower ≤ rows·x ≤ upper, row by row. No stored coefficient is 0."""

    rows: Rows
    lower: Array
    upper: Array

    @classmethod
    def stacked(cls, parts: Sequence[Linear], variables: int) -> Linear:
        """The rows of all the parts, one part below another."""
        empty = np.zeros(0, np.int64)  # NumPy cannot concatenate an empty list
        lower = np.concatenate([empty, *(part.lower for part in parts)])
        upper = np.concatenate([empty, *(part.upper for part in parts)])
        return cls(Rows.stacked([part.rows for part in parts], variables), lower, upper)


@dataclass(eq=False, slots=True)
class Contacts(Linear):
    """Linear rows of one form, in which each of several *demands* asks that one of its *steps* be a *contact*.

    A step has two *sides*: sums of options, which the cover keeps to 0 or 1. It is a contact if both are 1, and it has
    a helper variable that says so. The helpers are the model's last variables, in the order of the steps.

    A demand of n steps has 1 + 3n rows. The first asks for a helper that is 1. Then come n rows for the first sides,
    n for the second sides and n for both together, each 0 ≤ sum − helper ≤ 1. A side that is 1 from the start has no
    options, and lowers the range of its rows by 1.
    """

    steps: tuple[int, ...]  # of each demand

    def side_rows(self) -> Array:
        """The row of each step's first side, and then of each step's second side."""
        steps = np.array(self.steps)
        demand = np.repeat(np.arange(len(steps)), steps)
        earlier_steps = np.cumsum(steps) - steps
        first = np.arange(len(demand)) + 2 * earlier_steps[demand] + demand + 1
        return np.concatenate([first, first + steps[demand]])


@dataclass(frozen=True, eq=False, slots=True)
class Symmetry:
    """A group of permutations of the cover's items, one to a row, that map solutions to solutions of equal cost.

    The permutations may cover only a prefix of the items, if that prefix tells the options apart. The image of an
    option is then the option that has the images of its items in the prefix, whatever other items the two have.
    """

    permutations: Array
    proved_for: tuple[object, ...]  # the model's arrays and constraints, which are compared by identity


@dataclass(frozen=True, eq=False, slots=True)
class Hints:
    """Facts about a model that may speed up a search. Ignoring any of them changes no answer."""

    groups: Array | None = None
    """A label for each variable. Bits 0 and 1 name a group of variables on which the null space may have a low rank,
    and bits 2 and 3 name a subgroup of it."""
    cells: int = 0
    """How many of the first items are a board's cells. Each is covered exactly once, every option has at least one,
    and their order is a good one to fill them in."""
    neighbors: Rows | None = None
    """The adjacency lists of a graph on the cells, in which the cells of every option are connected."""
    deciding: int | None = None
    """How many of the first variables determine the values of all the others."""
    packing: Packing | None = None
    """The shapes whose placements the options are, or some of those. Its cells and pieces are the first items."""


@dataclass(eq=False, slots=True)
class Model:
    """An optimization problem over bounded integers: what every puzzle is encoded to, and every backend solves.

    Variable i runs from 0 to upper[i]. A solution is an assignment to all variables that meets every constraint.

    The objective, which is minimized, is costs·x + offset, plus the fixed cost charges[i] for each variable above 0. A
    model without `costs` has no objective.
    """

    upper: Array
    equations: Equations | None = None
    cover: Covering | None = None
    costs: Array | None = None
    offset: int = 0
    hints: Hints = Hints()
    clauses: Clauses | None = None
    linear: Linear | None = None
    charges: Array | None = None
    symmetry: Symmetry | None = None
    floor: int | None = None
    """A lower bound on the objective that the encoder has proved."""
    shown: Array | None = None
    """The variables to project on, rising. Solutions that agree on these count as one, and a listing has any one of
    them. Finding a solution, or a best one, does not depend on this, so a backend never sees it in those tasks."""
    packing: Packing | None = None
    weights: dict[int, tuple[float, float]] | None = None
    """For some shown variables of 0 or 1: the weight of each value. Only a weighted count reads these."""

    def __post_init__(self) -> None:
        if self.charges is not None and self.costs is None:
            self.costs = np.zeros(self.variables, np.int64)
        if self.symmetry is not None and self.symmetries is None:
            self.symmetry = None

    @property
    def variables(self) -> int:
        return len(self.upper)

    @property
    def constraints(self) -> int:
        return (
            (len(self.equations.sides) if self.equations else 0)
            + (len(self.cover.lower) if self.cover else 0)
            + (self.clauses.literals.height if self.clauses else 0)
            + (self.linear.rows.height if self.linear else 0)
        )

    @property
    def features(self) -> set[Feature]:
        features = {feature for feature, name in _FIELD_OF_FEATURE.items() if getattr(self, name) is not None}
        if _has_negatives(self.costs) or _has_negatives(self.charges):
            features.add(Feature.NEGATIVE_COSTS)
        return features

    @property
    def symmetries(self) -> Array | None:
        """The proved symmetries. Changing a constraint or a cost voids the proof, and then there are none.

        A projected model has none either: two solutions that count as one may have images that do not.
        """
        if self.symmetry is None or self.shown is not None:
            return None
        is_unchanged = all(map(is_, self.symmetry.proved_for, self._definition()))
        return self.symmetry.permutations if is_unchanged else None

    def with_symmetries(self, permutations: Array) -> Model:
        """A copy of the model that has this symmetry group.

        The caller vouches that the permutations preserve every constraint and cost. No two options may have the same
        items.
        """
        return replace(self, symmetry=Symmetry(permutations, self._definition()))

    def widened(self, upper: Array) -> Model:
        """A copy with more variables, which have these upper bounds, are in no constraint and cost nothing.

        The copy has no equations, since a stencil cannot be widened. The caller must supply them again.
        """
        width = self.variables + len(upper)
        padding = (0, len(upper))
        cover, clauses, linear = self.cover, self.clauses, self.linear
        if cover:
            cover = replace(cover, options=replace(cover.options, starts=np.pad(cover.options.starts, padding, "edge")))
        return replace(
            self,
            upper=np.append(self.upper, upper),
            equations=None,
            cover=cover,
            clauses=Clauses(replace(clauses.literals, width=width)) if clauses else None,
            linear=replace(linear, rows=replace(linear.rows, width=width)) if linear else None,
            costs=None if self.costs is None else np.pad(self.costs, padding),
            charges=None if self.charges is None else np.pad(self.charges, padding),
            hints=replace(self.hints, groups=None),
        )

    def _definition(self) -> tuple[object, ...]:
        """The objects that define the solutions and their costs. Replacing one voids a proof of symmetry."""
        return self.upper, *(getattr(self, name) for name in _FIELD_OF_FEATURE.values())

    def objective(self, values: Array) -> int:
        """The exact cost of a solution. An array of bytes may hold only 0 and 1."""
        if self.costs is None or not len(values):
            return self.offset
        fixed = self.offset
        if self.charges is not None:
            fixed += sum(self.charges[values != 0].tolist())
        if values.itemsize > 1:  # the products may overflow 64 bits, so Python's integers add them up
            used = values.nonzero()
            return fixed + _dot(self.costs[used], values[used])
        if self.costs.strides == (0,):  # a broadcast array: every variable has the same cost
            return fixed + int(self.costs[0]) * int(np.count_nonzero(values))
        return fixed + int(self.costs @ values)

    def weight(self, values: Array) -> Decimal:
        """The product of the weights of a solution's values."""
        product = Decimal(1)
        for variable, pair in (self.weights or {}).items():
            product = WEIGHT_ARITHMETIC.multiply(product, Decimal(pair[int(values[variable])]))
        return product

    @property
    def least_objective(self) -> int:
        """A lower bound that needs no search: `floor`, or the cost with each variable at its cheaper end if higher."""
        least = self.offset
        if self.costs is not None and _has_negatives(self.costs):
            least += _dot(np.minimum(self.costs, 0), self.upper)
        if self.charges is not None:
            least += sum(np.minimum(self.charges, 0).tolist())
        return least if self.floor is None else max(least, self.floor)

    def digest(self) -> str:
        """A hash that is the same for equal models, on any machine and in any release. Checkpoints store it."""
        hints = self.hints
        symmetries = self.symmetries
        if symmetries is not None and (self.cover is None or symmetries.shape[1] < len(self.cover.lower)):
            symmetries = None  # stored digests hold only a group that permutes all the items
        parts: list[object] = [self.upper, self.equations, self.cover, self.costs, self.offset]
        parts += [hints.groups, hints.cells, hints.neighbors, symmetries, hints.deciding]
        for name in _DIGESTED_IF_SET:
            part = getattr(self, name)
            if part is not None:
                parts += [name, part]
        return digest_of(parts)


_FIELD_OF_FEATURE = {
    Feature.EQUATIONS: "equations",
    Feature.COVER: "cover",
    Feature.CLAUSES: "clauses",
    Feature.LINEAR: "linear",
    Feature.COSTS: "costs",
    Feature.CHARGES: "charges",
    Feature.PROJECTION: "shown",
    Feature.PACKING: "packing",
}
# A model that does not use one of these fields has the digest that it had before the field existed.
_DIGESTED_IF_SET = ("clauses", "linear", "charges", "shown", "packing", "weights")


def _has_negatives(numbers: Array | None) -> bool:
    if numbers is None or not len(numbers):
        return False
    is_broadcast = numbers.strides == (0,)  # then all entries are one number, and need not be scanned
    least = numbers[0] if is_broadcast else numbers.min()
    return bool(least < 0)


def _dot(left: Array, right: Array) -> int:
    """The dot product in Python's integers, which cannot overflow."""
    return sum(map(int.__mul__, left.tolist(), right.tolist()))


def digest_of(parts: Iterable[Any]) -> str:
    """A fingerprint of arrays, dataclasses of them, and plain values."""
    digest = sha256()

    def feed(value: Any) -> None:
        if isinstance(value, np.ndarray):
            digest.update(repr(value.shape).encode() + value.astype("<i8").tobytes())
        elif isinstance(value, list) and value and isinstance(value[0], np.ndarray):
            for array in value:
                feed(array)
        elif is_dataclass(value):
            for field in fields(value):
                feed(getattr(value, field.name))
        else:
            digest.update(repr(value).encode())

    for part in parts:
        feed(part)
    return digest.hexdigest()
