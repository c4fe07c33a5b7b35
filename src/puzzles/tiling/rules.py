"""The rules that a tiling may add, each with its own plain test of an answer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ...core.fields import Position
from ...core.numbers import counted, in_range
from ...geometry import Grid
from ...geometry.plain import stepped

Laid = tuple[str, tuple[Position, ...]]
Relation = Literal["within", "outside", "meets"]


class Table:
    """A board with the pieces that lie on it."""

    def __init__(self, grid: Grid, board: Sequence[Position], laid: Sequence[Laid]) -> None:
        self.grid, self.board, self.laid = grid, board, laid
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
    """It speaks of pieces only through `groups`, in no order, and of cells only through `region`."""

    title: str = field(compare=False)
    groups: tuple[frozenset[str], ...] = ()
    region: frozenset[Position] = frozenset()

    @abstractmethod
    def breaches(self, table: Table) -> Iterator[str]: ...


@dataclass(frozen=True, kw_only=True)
class Apart(Rule):
    corners: bool

    def breaches(self, table: Table) -> Iterator[str]:
        for first, second, cell in table.contacts(self.corners):
            if {first, second} <= self.groups[0]:
                yield f"pieces {first} and {second} touch at {list(cell)}"


@dataclass(frozen=True, kw_only=True)
class Touch(Rule):
    def breaches(self, table: Table) -> Iterator[str]:
        if not any(first in self.groups[0] and second in self.groups[1] for first, second, _ in table.contacts()):
            yield "no two such pieces are neighbors"


@dataclass(frozen=True, kw_only=True)
class InRegion(Rule):
    """With no `limits`, every piece of the group lies so. Counting the pieces used is counting those on the board."""

    relation: Relation
    limits: tuple[int, int | None] | None

    def breaches(self, table: Table) -> Iterator[str]:
        own = [(name, cells) for name, cells in table.laid if name in self.groups[0]]
        if self.limits is None:
            astray = ((name, min(cells)) for name, cells in own if not self._holds(cells))
            yield from (f"piece {name} at {list(cell)} does not lie so" for name, cell in astray)
        elif not in_range(number := sum(self._holds(cells) for _, cells in own), *self.limits):
            yield f"the answer has {counted(number, 'such piece')}"

    def _holds(self, cells: Sequence[Position]) -> bool:
        inside = sum(cell in self.region for cell in cells)
        return {"within": inside == len(cells), "outside": not inside, "meets": inside > 0}[self.relation]


@dataclass(frozen=True, kw_only=True)
class NoCrossings(Rule):
    def breaches(self, table: Table) -> Iterator[str]:
        for row, column in table.board:
            around = {table.owners.get((row + down, column + right)) for down in (0, 1) for right in (0, 1)}
            if len(around - {None}) == 4:
                yield f"four pieces meet at the lower right corner of {[row, column]}"


@dataclass(frozen=True, kw_only=True)
class FaultFree(Rule):
    def breaches(self, table: Table) -> Iterator[str]:
        for axis, side in enumerate(("above row", "left of column")):
            lines = set(sorted({cell[axis] for cell in table.board})[1:])
            for _, cells in table.laid:
                places = [cell[axis] for cell in cells]
                lines.difference_update(range(min(places) + 1, max(places) + 1))
            yield from (f"the line {side} {line} cuts no piece" for line in sorted(lines))
