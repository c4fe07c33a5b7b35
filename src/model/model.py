"""Integer variables, the constraints on them, and a linear objective to minimize."""

from __future__ import annotations

from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np

from .rows import Array, Rows
from .stencil import Stencil


@dataclass(eq=False, slots=True)
class Equations:
    """matrix·x = sides, modulo `modulus`, or exactly if that is 0.

    No coefficient is 0. With a modulus, coefficients and sides lie from 0 up to it.
    """

    matrix: Rows | Stencil
    sides: Array
    modulus: int


@dataclass(eq=False, slots=True)
class Cover:
    """Each variable is 0 or 1, and when 1, covers the items in its row of `options`, once for each mention.

    Item i is covered from lower[i] to upper[i] times. The rows' values are colors: options that give an
    item the same color above 0 cover it once between them, and such an item's range is 0 to 1.
    """

    options: Rows
    lower: Array
    upper: Array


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
    """A group of permutations of the items, one to a row, each of which maps the problem to itself."""
    deciding: int | None = None
    """The first so many variables decide the rest."""


@dataclass(eq=False, slots=True)
class Model:
    """Variable i runs from 0 to upper[i]. The objective is costs·x + offset; without costs there is none."""

    upper: Array
    equations: Equations | None = None
    cover: Cover | None = None
    costs: Array | None = None
    offset: int = 0
    hints: Hints = Hints()

    @property
    def variables(self) -> int:
        return len(self.upper)

    @property
    def constraints(self) -> int:
        return (len(self.equations.sides) if self.equations else 0) + (len(self.cover.lower) if self.cover else 0)

    def objective(self, values: Array) -> int:
        """The exact cost of a solution. An array of bytes may hold only 0 and 1."""
        if self.costs is None or not len(values):
            return self.offset
        if values.itemsize > 1:
            used = values.nonzero()
            return self.offset + sum(map(int.__mul__, self.costs[used].tolist(), values[used].tolist()))
        if self.costs.strides == (0,):  # one cost for all
            return self.offset + int(self.costs[0]) * int(np.count_nonzero(values))
        return self.offset + int(self.costs @ values)

    def digest(self) -> str:
        """The same for equal models, on any machine."""
        from hashlib import sha256

        digest = sha256()

        def feed(value: Any) -> None:
            if isinstance(value, np.ndarray):
                digest.update(repr(value.shape).encode() + value.astype("<i8").tobytes())
            elif is_dataclass(value):
                for field in fields(value):
                    feed(getattr(value, field.name))
            else:
                digest.update(repr(value).encode())

        feed(self)
        return digest.hexdigest()
