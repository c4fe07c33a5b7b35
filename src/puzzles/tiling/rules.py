"""The rules that a tiling may add, each with its own plain test of an answer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ...core.fields import Position
from ...core.numbers import counted, in_range
from ...geometry import Grid
from ...geometry.plain import stepped, straight_through

Laid = tuple[str, tuple[Position, ...]]
Relation = Literal["within", "outside", "meets"]


class Occupancy:
    """A board with the pieces that lie on it. `owners` has the index in `laid` of the piece on each covered cell."""

    def __init__(self, grid: Grid, board: Sequence[Position], laid: Sequence[Laid]) -> None:
        self.grid = grid
        self.board = board
        self.laid = laid
        self.owners = {cell: index for index, (_, cells) in enumerate(laid) for cell in cells}

    def contacts(self, corners: bool = False) -> Iterator[tuple[str, str, Position]]:
        """Each two pieces that are neighbors, both ways round, and the cell of the first at which they are."""
        steps = self.grid.corner_steps if corners else self.grid.steps
        for cell, owner in self.owners.items():
            for step in steps(self.grid.phase(cell)):
                other = self.owners.get(stepped(self.grid, cell, step), owner)
                if other != owner:
                    yield self.laid[owner][0], self.laid[other][0], cell


@dataclass(frozen=True, kw_only=True)
class Rule(ABC):
    """A rule of a tiling.

    A rule refers to pieces only through `groups`, in no order, and to cells only through `region`. That is how a
    symmetry can be tested against any rule.
    """

    title: str = field(compare=False)
    groups: tuple[frozenset[str], ...] = ()
    region: frozenset[Position] = frozenset()

    @abstractmethod
    def breaches(self, occupancy: Occupancy) -> Iterator[str]:
        """Each way in which the placed pieces break the rule, in words."""


@dataclass(frozen=True, kw_only=True)
class Apart(Rule):
    """No two pieces of the group are neighbors; with `corners`, they share no corner either."""

    corners: bool

    def breaches(self, occupancy: Occupancy) -> Iterator[str]:
        for first, second, cell in occupancy.contacts(self.corners):
            if {first, second} <= self.groups[0]:
                yield f"pieces {first} and {second} touch at {list(cell)}"


@dataclass(frozen=True, kw_only=True)
class Touch(Rule):
    """Some piece of the first group is a neighbor of one of the second."""

    def breaches(self, occupancy: Occupancy) -> Iterator[str]:
        if not any(first in self.groups[0] and second in self.groups[1] for first, second, _ in occupancy.contacts()):
            yield "no two such pieces are neighbors"


@dataclass(frozen=True, kw_only=True)
class InRegion(Rule):
    """The pieces of the group lie within the region, lie outside it, or meet it.

    With `limits`, the number of pieces that do is in that range; without, all of them do.
    """

    relation: Relation
    limits: tuple[int, int | None] | None

    def breaches(self, occupancy: Occupancy) -> Iterator[str]:
        own = [(name, cells) for name, cells in occupancy.laid if name in self.groups[0]]
        if self.limits is None:
            for name, cells in own:
                if not self._holds(cells):
                    yield f"piece {name} at {list(min(cells))} lies otherwise"
            return
        number = self.number_in(occupancy)
        if not in_range(number, *self.limits):
            yield f"the answer has {counted(number, 'such piece')}"

    def number_in(self, occupancy: Occupancy) -> int:
        """How many pieces of the group lie so."""
        return sum(self._holds(cells) for name, cells in occupancy.laid if name in self.groups[0])

    def _holds(self, cells: Sequence[Position]) -> bool:
        inside = sum(cell in self.region for cell in cells)
        return {"within": inside == len(cells), "outside": not inside, "meets": inside > 0}[self.relation]


@dataclass(frozen=True, kw_only=True)
class NoCrossings(Rule):
    """No four pieces meet at a corner, as in a tatami tiling."""

    def breaches(self, occupancy: Occupancy) -> Iterator[str]:
        for row, column in occupancy.board:
            around = {occupancy.owners.get((row + down, column + right)) for down in (0, 1) for right in (0, 1)}
            if len(around - {None}) == 4:
                yield f"four pieces meet at the lower right corner of {[row, column]}"


@dataclass(frozen=True, kw_only=True)
class Uncrossed(Rule):
    """Where one piece runs straight through a point, no other does. A grid with junctions has this rule by itself."""

    def breaches(self, occupancy: Occupancy) -> Iterator[str]:
        passing: dict[Position, int] = {}
        for index, (name, cells) in enumerate(occupancy.laid):
            for point in straight_through(occupancy.grid, cells):
                if passing.setdefault(point, index) != index:
                    yield f"pieces {occupancy.laid[passing[point]][0]} and {name} cross at {list(point)}"


@dataclass(frozen=True, kw_only=True)
class FaultFree(Rule):
    """Every straight grid line across the board passes through some piece."""

    def breaches(self, occupancy: Occupancy) -> Iterator[str]:
        for axis, side in enumerate(("above row", "left of column")):
            lines = set(sorted({cell[axis] for cell in occupancy.board})[1:])
            for _, cells in occupancy.laid:
                places = [cell[axis] for cell in cells]
                lines.difference_update(range(min(places) + 1, max(places) + 1))
            yield from (f"the line {side} {line} cuts no piece" for line in sorted(lines))
