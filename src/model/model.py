"""Integer variables, the constraints on them, and an objective to minimize."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import StrEnum
from hashlib import sha256
from operator import is_
from typing import Any

import numpy as np

from .rows import Array, Rows
from .stencil import Stencil


class Feature(StrEnum):
    """Something that a model can say. A backend gets a model only if it accepts all of the model's features."""

    EQUATIONS = "equations"
    COVER = "covers"
    CLAUSES = "clauses"
    LINEAR = "linear constraints"
    COSTS = "costs"
    NEGATIVE_COSTS = "negative costs"
    CHARGES = "costs that are paid once"
    PROJECTION = "counts over only some of the variables"


@dataclass(eq=False, slots=True)
class Equations:
    """matrix·x = sides, modulo `modulus`, or exactly if that is 0.

    No coefficient is 0. With a modulus, coefficients and sides lie from 0 up to it.
    """

    matrix: Rows | Stencil
    sides: Array
    modulus: int


@dataclass(eq=False, slots=True)
class Covering:
    """Each variable is 0 or 1, and when 1, covers the items in its row of `options`, once for each mention.

    Item i is covered from lower[i] to upper[i] times. The rows' values are colors: options that give an
    item the same color above 0 cover it once between them, and such an item's range is 0 to 1.
    """

    options: Rows
    lower: Array
    upper: Array


@dataclass(eq=False, slots=True)
class Clauses:
    """Each row has a true literal. Where the value is 1 a literal says that its variable is above 0; where −1, is 0."""

    literals: Rows

    @classmethod
    def of(cls, clauses: Sequence[Sequence[int]], variables: int) -> Clauses:
        """From DIMACS literals, which count the variables from 1."""
        signed = Rows.of_lists(clauses, variables)
        return cls(Rows(signed.starts, np.abs(signed.columns) - 1, variables, np.sign(signed.columns)))


@dataclass(eq=False, slots=True)
class Linear:
    """lower ≤ rows·x ≤ upper, row by row. No coefficient is 0."""

    rows: Rows
    lower: Array
    upper: Array

    @classmethod
    def stacked(cls, parts: Sequence[Linear], variables: int) -> Linear:
        lower, upper = ([np.zeros(0, np.int64), *(getattr(part, end) for part in parts)] for end in ("lower", "upper"))
        return cls(Rows.stacked([part.rows for part in parts], variables), np.concatenate(lower), np.concatenate(upper))


@dataclass(frozen=True, eq=False, slots=True)
class Symmetry:
    """A group of permutations of the cover's items, one to a row, that map solutions to solutions of equal cost.

    They may speak of only the first so many items, if those tell the options apart. An option then maps to the one
    with the images of those, whatever further items the two have.
    """

    permutations: Array
    proved_for: tuple[object, ...]  # the very arrays and constraints of the model


@dataclass(frozen=True, eq=False, slots=True)
class Hints:
    """What may speed a search up. Ignoring any of it changes no answer."""

    groups: Array | None = None
    """A label for each variable. Its low 2 bits name a group whose rank may be low, the next 2 a subgroup."""
    cells: int = 0
    """The first so many items are exact, every option has one, and their order is good to fill them in."""
    neighbors: Rows | None = None
    """Joins the cells so that those of any one option are connected."""
    symmetries: Array | None = None
    """A copy of `Model.symmetries` if those permute all the items, where the first release had it."""
    deciding: int | None = None
    """The first so many variables decide the rest."""


@dataclass(eq=False, slots=True)
class Model:
    """Variable i runs from 0 to upper[i]. A count is of the values of all variables that meet every constraint.

    The objective is costs·x + offset, plus charges[i] for each variable above 0. Without costs there is none.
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
    """No solution costs less, as the encoder has proved."""
    shown: Array | None = None
    """The variables to project on, rising. Solutions that agree on these count as one, and a listing has any one of
    them. Finding a solution, or a best one, does not depend on this, so a backend never sees it in those tasks."""

    def __post_init__(self) -> None:
        if self.charges is not None and self.costs is None:
            self.costs = np.zeros(self.variables, np.int64)
        if self.symmetry is not None and self.symmetries is None:
            self.symmetry, self.hints = None, replace(self.hints, symmetries=None)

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
        features = {feature for feature, name in _FIELDS.items() if getattr(self, name) is not None}
        if _has_negatives(self.costs) or _has_negatives(self.charges):
            features.add(Feature.NEGATIVE_COSTS)
        return features

    @property
    def symmetries(self) -> Array | None:
        """The proved symmetries. Changing a constraint or a cost voids the proof, and then there are none.

        Nor has a projection any, as the images of solutions that count as one need not count as one.
        """
        if (
            self.symmetry is None
            or self.shown is not None
            or not all(map(is_, self.symmetry.proved_for, self._meaning()))
        ):
            return None
        return self.symmetry.permutations

    def with_symmetries(self, permutations: Array) -> Model:
        """The caller vouches that these keep all that the model now says. No two options may have the same items."""
        is_whole = self.cover is not None and permutations.shape[1] == len(self.cover.lower)
        hints = replace(self.hints, symmetries=permutations if is_whole else None)
        return replace(self, hints=hints, symmetry=Symmetry(permutations, self._meaning()))

    def widened(self, upper: Array) -> Model:
        """With more variables, which are in no constraint and cost nothing. The equations must be given anew."""
        width, more = self.variables + len(upper), (0, len(upper))
        cover, clauses, linear = self.cover, self.clauses, self.linear
        if cover:
            cover = replace(cover, options=replace(cover.options, starts=np.pad(cover.options.starts, more, "edge")))
        return replace(
            self,
            upper=np.append(self.upper, upper),
            equations=None,
            cover=cover,
            clauses=clauses and Clauses(replace(clauses.literals, width=width)),
            linear=linear and replace(linear, rows=replace(linear.rows, width=width)),
            costs=None if self.costs is None else np.pad(self.costs, more),
            charges=None if self.charges is None else np.pad(self.charges, more),
            hints=replace(self.hints, groups=None),
        )

    def _meaning(self) -> tuple[object, ...]:
        return self.upper, *(getattr(self, name) for name in _FIELDS.values())

    def objective(self, values: Array) -> int:
        """The exact cost of a solution. An array of bytes may hold only 0 and 1."""
        if self.costs is None or not len(values):
            return self.offset
        fixed = self.offset if self.charges is None else self.offset + sum(self.charges[values != 0].tolist())
        if values.itemsize > 1:
            used = values.nonzero()
            return fixed + _dot(self.costs[used], values[used])
        if self.costs.strides == (0,):  # one cost for all
            return fixed + int(self.costs[0]) * int(np.count_nonzero(values))
        return fixed + int(self.costs @ values)

    @property
    def least_objective(self) -> int:
        """A bound that needs no search: the floor, or every variable at its cheaper end."""
        least = self.offset
        if self.costs is not None and _has_negatives(self.costs):
            least += _dot(np.minimum(self.costs, 0), self.upper)
        if self.charges is not None:
            least += sum(np.minimum(self.charges, 0).tolist())
        return least if self.floor is None else max(least, self.floor)

    def digest(self) -> str:
        """The same for equal models, on any machine and in any release."""
        later = [(name, part) for name in _LATER_FIELDS if (part := getattr(self, name)) is not None]
        first = self.upper, self.equations, self.cover, self.costs, self.offset, self.hints
        return digest_of([*first, *(each for pair in later for each in pair)])


_FIELDS = {
    Feature.EQUATIONS: "equations",
    Feature.COVER: "cover",
    Feature.CLAUSES: "clauses",
    Feature.LINEAR: "linear",
    Feature.COSTS: "costs",
    Feature.CHARGES: "charges",
    Feature.PROJECTION: "shown",
}
_LATER_FIELDS = ("clauses", "linear", "charges", "shown")  # which leave a digest alone where they are not used


def _has_negatives(numbers: Array | None) -> bool:
    if numbers is None or not len(numbers):
        return False
    return bool((numbers[0] if numbers.strides == (0,) else numbers.min()) < 0)


def _dot(left: Array, right: Array) -> int:
    return sum(map(int.__mul__, left.tolist(), right.tolist()))


def digest_of(parts: Iterable[Any]) -> str:
    """A fingerprint of arrays, dataclasses of them, and plain values."""
    digest = sha256()

    def feed(value: Any) -> None:
        if isinstance(value, np.ndarray):
            digest.update(repr(value.shape).encode() + value.astype("<i8").tobytes())
        elif is_dataclass(value):
            for field in fields(value):
                feed(getattr(value, field.name))
        else:
            digest.update(repr(value).encode())

    for part in parts:
        feed(part)
    return digest.hexdigest()
