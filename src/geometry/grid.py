"""What every grid can do, given its table. A cell is its position in the picture, such as [row, column]."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from operator import add
from typing import ClassVar

import numpy as np

from ..core.fields import Array, Position
from ..core.lazy import cached_property
from .motions import Motions


@dataclass(frozen=True)
class Grid(ABC):
    """Cells of one `phase` are shifts of each other. Only triangles have two, as they point up or down."""

    dimensions: int
    periods: tuple[int, ...] = ()  # by axis, the length after which a wrapped board repeats, or 0; empty if none wraps

    name: ClassVar[str]

    # The table of a grid.

    @abstractmethod
    def steps(self, phase: int = 0) -> tuple[Position, ...]:
        """From a cell to its neighbors."""

    @classmethod
    @abstractmethod
    def _motions(cls, dimensions: int) -> Motions: ...

    @abstractmethod
    def colorings(self, cells: Array) -> Iterator[tuple[Array, str]]:
        """Ways to mark some cells as dark that often show a tiling to be impossible, each with its name."""

    def phases(self, cells: Array) -> Array:
        return np.zeros(cells.shape[:-1], np.int64)

    def phase(self, cell: Position) -> int:
        return 0

    def is_shift(self, step: Sequence[int]) -> bool:
        """Whether this step takes every cell to one of its own phase."""
        return True

    def _moved(self, cells: Array) -> Array:
        """By motion and cell, where the cells go."""
        return self.motions.moved(cells)

    def forms(self, cells: Array) -> list[Array]:
        """The cells, and any poses of them that fit the grid though the grid as a whole has no such motion."""
        return [cells]

    # What follows from the table.

    @cached_property
    def motions(self) -> Motions:
        return _motions_of(type(self), self.dimensions)

    def images(self, cells: Array) -> Array:
        """By motion and cell, the cells moved, and then shifted as near to the origin as the grid allows."""
        return self._at_origin(self._moved(cells))

    def _at_origin(self, shapes: Array) -> Array:
        shifted: Array = shapes - shapes.min(axis=-2, keepdims=True)
        return shifted

    def wrapped(self, cells: Array) -> Array:
        if not self.periods:
            return cells
        periods = np.array(self.periods)
        return np.where(periods > 0, cells % np.maximum(periods, 1), cells)

    def around(self, cell: Position) -> list[Position]:
        """The neighbors that the cell would have on an endless board."""
        return [tuple(map(add, cell, step)) for step in self.steps(self.phase(cell))]

    def is_connected(self, cells: Sequence[Position]) -> bool:
        unseen, waiting = set(cells[1:]), [cells[0]]
        while waiting and unseen:
            reached = unseen.intersection(self.around(waiting.pop()))
            unseen -= reached
            waiting += reached
        return not unseen

    def neighbors(self, cells: Array) -> tuple[Array, Array]:
        """Every ordered pair of these cells that are neighbors, as two arrays of indices."""
        index, phases = Index(cells), self.phases(cells)
        steps = np.array([self.steps(0), self.steps(1)])[phases].transpose(1, 0, 2)
        reached = index.of(self.wrapped(cells + steps))
        pairs = np.broadcast_to(np.arange(len(cells)), reached.shape)[reached >= 0], reached[reached >= 0]
        if self.periods:  # a short period may join two cells twice, or a cell to itself
            distinct = np.unique(np.array(pairs)[:, pairs[0] != pairs[1]], axis=1)
            return distinct[0], distinct[1]
        return pairs

    def sweep(self, cells: Array) -> Array:
        """An order of the cells that keeps neighbors close, so that a search has a short front."""
        here, there = self.neighbors(cells)

        def front(order: Array) -> float:
            rank, furthest = np.argsort(order), np.arange(len(order))
            np.maximum.at(furthest, rank[here], rank[there])
            return float(np.square(furthest - np.arange(len(order)), dtype=float).sum())

        return min((np.lexsort(image.T[::-1]) for image in self._moved(cells)), key=front)

    def symmetries(self, cells: Array) -> tuple[list[int], Array]:
        """The motions that, with some shift, map the cells onto themselves; and for each, where each cell goes."""
        index, low, high = Index(cells), cells.min(axis=0), cells.max(axis=0)
        is_wrapped = np.array(self.periods or [0] * self.dimensions) > 0
        moved = self._moved(cells)
        aligning = np.where(is_wrapped, 0, low - moved.min(axis=1))
        fits = ((moved.max(axis=1) + aligning == high) | is_wrapped).all(axis=1) & self._keeps_periods(cells[0])
        turns = np.array(list(product(*(range(period or 1) for period in self.periods or [0] * self.dimensions))))
        motions = np.repeat(np.flatnonzero(fits), len(turns))
        shifts = (aligning[fits, None] + turns).reshape(-1, self.dimensions)
        targets = index.of(self.wrapped(moved[motions] + shifts[:, None]))
        is_onto = (targets >= 0).all(axis=1) & np.array(list(map(self.is_shift, shifts.tolist())))
        return motions[is_onto].tolist(), targets[is_onto]

    def _keeps_periods(self, cell: Array) -> Array | bool:
        """By motion, whether it takes each whole turn round the board to whole turns."""
        if not self.periods:
            return True
        moved = self._moved(cell + np.vstack([np.zeros(self.dimensions, int), np.diag(self.periods)]))
        return np.logical_not(self.wrapped(moved[:, 1:] - moved[:, :1]).any(axis=(1, 2)))


@cache
def _motions_of(grid: type[Grid], dimensions: int) -> Motions:
    return grid._motions(dimensions)


class Index:
    """Finds cells in a list of them."""

    def __init__(self, cells: Array) -> None:
        self._corner = cells.min(axis=0, initial=0) - 1
        self._sides = cells.max(axis=0, initial=0) - self._corner + 2  # with an empty margin, where misses land
        self._numbers = np.full(self._sides.prod(), -1, np.int32)
        self._numbers[self._places(cells)] = np.arange(len(cells))

    def _places(self, cells: Array) -> Array:
        return np.transpose(np.ravel_multi_index(tuple((cells - self._corner).T), self._sides, "clip"))

    def of(self, cells: Array) -> Array:
        """The index of each, or −1."""
        numbers: Array = self._numbers[self._places(cells)]
        return numbers
