"""The base class of grids: what a grid must define, and the geometry that follows from that.

A *cell* is its position in the board's picture, such as [row, column]. A *step* is the difference of two positions. A
*motion* is a rotation or reflection that maps the grid onto itself. Cells have the same *phase* if a shift of the grid
takes one to the other: triangles have two phases, as they point up or down, and squares have one. A board that
wraps repeats after its *periods*.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from math import dist
from operator import add, sub
from typing import ClassVar, NamedTuple

import numpy as np
from propcache import cached_property

from ..core.fields import Array, Position
from .motions import Motions

Point = tuple[float, float]
SolidPoint = tuple[float, float, float]  # a point of the drawing, and a height


class Lettering(NamedTuple):
    """How a cell is drawn in text. Neighbors share strokes; L starts the label, a dot is inside, and + is a joint."""

    pitch: tuple[int, int]  # the lines from row to row, and the characters from column to column
    cells: tuple[tuple[str, ...], ...]  # by phase
    label_width: int


@dataclass(frozen=True)
class Grid(ABC):
    """A lattice of cells in two or three dimensions. The grids themselves are in `tables.py`."""

    dimensions: int
    periods: tuple[int, ...] = ()  # by axis, the length after which a wrapped board repeats, or 0; empty if none wraps
    parity: int = 0  # 1 where the cells at even sums of row and column have phase 1, and not 0

    # What a grid defines: how it is typed and drawn.

    name: ClassVar[str]
    cell_name: ClassVar[str]  # in the plural
    lettering: ClassVar[Lettering]
    is_typed_by_column: ClassVar[bool] = False  # a space is a column too, and the board repeats after two
    is_staggered: ClassVar[bool] = False  # a row has a cell in every second column
    arrows: ClassVar[dict[str, int]] = {}  # cells that say their phase
    has_alike_axes: ClassVar[bool] = False  # its cells fill their box, and any axis can be turned into any other
    is_round: ClassVar[bool] = False
    is_layered: ClassVar[bool] = True  # its solids are stacks of flat layers, so that those show their shape
    measure: ClassVar[float] = 1  # in the drawing, the length by which a made puzzle is measured
    is_checkered: ClassVar[bool] = True  # two colors can alternate on it
    shapes: ClassVar[dict[str, Callable[[int], Iterable[Position]]]] = {}  # by name, from a side to the cells

    @abstractmethod
    def center(self, cell: Position) -> Point:
        """Rightward and downward in the drawing of its layer. A cell is about 1 across."""

    @abstractmethod
    def corners(self, phase: int) -> tuple[Point, ...]:
        """The corners of a cell in order round it, relative to its center."""

    def block(self, size: tuple[int, ...], wrap: bool | str) -> Array:
        """Which positions are cells in so many layers, rows and cells in a row."""
        return np.ones(size, bool)

    def joints(self, cells: Iterable[Position]) -> list[tuple[Point, ...]]:
        """The polygons that hold these cells together in a drawing, on a grid that `has_junctions`."""
        return []

    # What a grid defines: how its cells lie.

    possible_dimensions: ClassVar[tuple[int, ...]] = (2, 3)
    phase_count: ClassVar[int] = 1
    pitch: ClassVar[int] = 1  # every shift is a multiple of this along each axis
    has_junctions: ClassVar[bool] = False  # its cells meet at points, where two pieces must not cross
    # Its colorings are used to find optional pieces that every solution has. That changes a tiling's model, so a grid
    # cannot take this up later without losing its stored checkpoints.
    shows_needed_pieces: ClassVar[bool] = False

    @abstractmethod
    def steps(self, phase: int = 0) -> tuple[Position, ...]:
        """The steps from a cell of this phase to its neighbors."""

    @classmethod
    @abstractmethod
    def _motions(cls, dimensions: int) -> Motions: ...

    @abstractmethod
    def colorings(self, cells: Array) -> Iterator[tuple[Array, str]]:
        """Ways to mark some cells as dark that often show a tiling to be impossible, each with its name."""

    def holds(self, positions: Array) -> Array:
        """Which of these positions a cell can have. Hexagons may have any, since a picture chooses their stagger."""
        return np.ones(positions.shape[:-1], bool)

    def cell_of_phase(self, phase: int) -> Position:
        """A cell of this phase near the origin, where `parity` is 0."""
        return (*[0] * (self.dimensions - 1), phase)

    def border_steps(self, phase: int = 0) -> tuple[Position, ...]:
        """A cell is on a board's border if one of these steps leaves the board."""
        return self.steps(phase)

    def junctions(self, cells: Array) -> Array:
        """The points where pieces could cross, each as four indices of cells: the two of one way, and of the other."""
        return np.zeros((0, 4), np.int64)

    def phases(self, cells: Array) -> Array:
        """The phase of each cell in an array."""
        return np.zeros(cells.shape[:-1], np.int64)

    def phase(self, cell: Position) -> int:
        return 0

    def is_shift(self, step: Sequence[int]) -> bool:
        """Whether this step takes every cell to one of its own phase."""
        return not any(length % self.pitch for length in step)

    def slides(self) -> tuple[Position, ...]:
        """The shortest shift along each line on which a piece can slide. Its first number that is not 0 is positive."""
        return ()

    def _moved(self, cells: Array) -> Array:
        """The cells under every motion, indexed by motion and then by cell."""
        return self.motions.moved(cells)

    def forms(self, cells: Array) -> list[Array]:
        """The cells, and any orientations of them that fit the grid though the grid as a whole has no such motion."""
        return [cells]

    # What follows from those definitions.

    @cached_property
    def motions(self) -> Motions:
        return _motions_of(type(self), self.dimensions)

    @property
    def phase_period(self) -> int:
        """The length along any axis after which the phases repeat."""
        return max(2, self.pitch)

    def outlines(self) -> list[tuple[Point, ...]]:
        """The `corners` of a cell of each phase."""
        return [self.corners(phase) for phase in range(self.phase_count)]

    def images(self, cells: Array) -> Array:
        """The cells under every motion, indexed by motion and cell, each image shifted near the origin."""
        return self._at_origin(self._moved(cells))

    def _at_origin(self, shapes: Array) -> Array:
        shifted: Array = shapes - shapes.min(axis=-2, keepdims=True) // self.pitch * self.pitch
        return shifted

    def fitted(self, cells: Sequence[Position], parity: int = 0) -> tuple[Position, ...]:
        """The shape shifted as near the origin as its phases allow. `parity` is that of its own picture."""
        corner = [min(axis) // self.pitch * self.pitch for axis in zip(*cells, strict=True)]
        if not self.is_shift([*corner[:-1], corner[-1] + parity - self.parity]):
            corner[-1] -= 1
        return tuple([tuple(map(sub, cell, corner)) for cell in cells])

    def wrapped(self, cells: Array) -> Array:
        """The cells reduced modulo the board's periods."""
        if not self.periods:
            return cells
        periods = np.array(self.periods)
        return np.where(periods > 0, cells % np.maximum(periods, 1), cells)

    def corner_steps(self, phase: int = 0) -> tuple[Position, ...]:
        """From a cell to those that share a corner with it, or more."""
        return _corner_steps_of(replace(self, periods=(), parity=0), phase)

    def around(self, cell: Position) -> list[Position]:
        """The neighbors that the cell would have on an endless board."""
        return [tuple(map(add, cell, step)) for step in self.steps(self.phase(cell))]

    def is_connected(self, cells: Sequence[Position]) -> bool:
        unseen = set(cells[1:])
        waiting = [cells[0]]
        while waiting and unseen:
            reached = unseen.intersection(self.around(waiting.pop()))
            unseen -= reached
            waiting += reached
        return not unseen

    def reached(self, cells: Array, steps: Sequence[Position] | None = None) -> tuple[Array, Array]:
        """Each pair of these cells that is a step apart, as two arrays of indices. By default, steps to neighbors."""
        return self._stepping(cells, self.steps if steps is None else lambda _: steps)

    def _stepping(self, cells: Array, steps: Callable[[int], Sequence[Position]]) -> tuple[Array, Array]:
        """Each pair of cells that one of `steps(phase)` joins, as two arrays of indices."""
        by_phase = np.array([steps(phase) for phase in range(self.phase_count)], np.int64)
        by_phase = by_phase.reshape(self.phase_count, len(steps(0)), self.dimensions)
        ends = Index(cells).of(self.wrapped(cells + by_phase[self.phases(cells)].transpose(1, 0, 2)))
        is_cell = ends >= 0
        starts = np.broadcast_to(np.arange(len(cells)), ends.shape)
        pairs = np.array([starts[is_cell], ends[is_cell]])
        if self.periods:  # round a short period, two steps may reach the same cell
            pairs = np.unique(pairs, axis=1)
        starts, ends = pairs
        return starts, ends

    def neighbors(self, cells: Array, corners: bool = False) -> tuple[Array, Array]:
        """Each ordered pair of neighbors, as two arrays of indices. With `corners`, a shared corner is enough."""
        here, there = self._stepping(cells, self.corner_steps if corners else self.steps)
        return (here[here != there], there[here != there]) if self.periods else (here, there)

    def sides(self, cell: Position) -> Iterator[tuple[Position, Point, Point]]:
        """In the drawing of its layer: each neighbor, and the ends of the side between them."""
        x, y = self.center(cell)
        for step, start, end in _sides_of(replace(self, periods=(), parity=0), self.phase(cell)):
            yield tuple(map(add, cell, step)), (x + start[0], y + start[1]), (x + end[0], y + end[1])

    def middle(self, cell: Position) -> SolidPoint:
        """The cell's center in space. Layer 0 stands on the ground."""
        return *self.center(cell), (cell[0] if len(cell) == 3 else 0) + 0.5

    def site(self, cell: Position) -> SolidPoint:
        """A point for each cell, such that from any direction a cell hides only cells whose points are farther."""
        return self.middle(cell)

    def faces(self, cell: Position) -> Iterator[tuple[Position, list[SolidPoint]]]:
        """In space: the position beyond each face of a cell, and the corners of that face in order round it."""
        x, y, z = self.middle(cell)
        for near, start, end in self.sides(cell):
            yield near, [(*start, z - 0.5), (*end, z - 0.5), (*end, z + 0.5), (*start, z + 0.5)]
        for up in (-1, 1):
            beyond = (int(z) + up, *cell[-2:])
            yield beyond, [(x + right, y + down, z + up / 2) for right, down in self.corners(self.phase(cell))]

    def sweep(self, cells: Array) -> Array:
        """An order of the cells that keeps neighbors close, so that a search in that order has a short frontier.

        The candidates are the reading orders of the board under each motion. Each is scored by the sum of the squared
        distances, in the order, from each cell to its last neighbor.
        """
        here, there = self.neighbors(cells)

        def front(order: Array) -> float:
            rank = np.argsort(order)
            furthest = np.arange(len(order))
            np.maximum.at(furthest, rank[here], rank[there])
            return float(np.square(furthest - np.arange(len(order)), dtype=float).sum())

        return min((np.lexsort(image.T[::-1]) for image in self._moved(cells)), key=front)

    def symmetries(self, cells: Array) -> tuple[list[int], Array]:
        """The motions that, with some shift, map the cells onto themselves; and for each, where each cell goes."""
        index = Index(cells)
        low = cells.min(axis=0)
        high = cells.max(axis=0)
        is_wrapped = np.array(self.periods or [0] * self.dimensions) > 0
        moved = self._moved(cells)
        # Along an axis that does not wrap, only the shift that aligns the boxes can work. Along one that wraps, every
        # shift within the period is tried.
        aligning = np.where(is_wrapped, 0, low - moved.min(axis=1))
        fits = ((moved.max(axis=1) + aligning == high) | is_wrapped).all(axis=1) & self._keeps_periods(cells[0])
        turns = np.array(list(product(*(range(period or 1) for period in self.periods or [0] * self.dimensions))))
        motions = np.repeat(np.flatnonzero(fits), len(turns))
        shifts = (aligning[fits, None] + turns).reshape(-1, self.dimensions)
        targets = index.of(self.wrapped(moved[motions] + shifts[:, None]))
        is_onto = (targets >= 0).all(axis=1) & np.array(list(map(self.is_shift, shifts.tolist())))
        return motions[is_onto].tolist(), targets[is_onto]

    def _keeps_periods(self, cell: Array) -> Array | bool:
        """For each motion, whether it maps the periods to multiples of the periods, as a symmetry of the board must."""
        if not self.periods:
            return True
        moved = self._moved(cell + np.vstack([np.zeros(self.dimensions, int), np.diag(self.periods)]))
        return np.logical_not(self.wrapped(moved[:, 1:] - moved[:, :1]).any(axis=(1, 2)))


@cache
def _motions_of(grid: type[Grid], dimensions: int) -> Motions:
    return grid._motions(dimensions)


@cache
def _sides_of(grid: Grid, phase: int) -> list[tuple[Position, Point, Point]]:
    """A side runs between the two corners that are nearest to the neighbor."""
    cell = grid.cell_of_phase(phase)
    sides = []
    for step in (step for step in grid.steps(phase) if not any(step[:-2])):
        toward = np.subtract(grid.center(tuple(map(add, cell, step))), grid.center(cell)).tolist()
        start, end, *_ = sorted(grid.corners(phase), key=partial(dist, toward))
        sides.append((step, start, end))
    return sides


@cache
def _corner_steps_of(grid: Grid, phase: int) -> tuple[Position, ...]:
    """The steps to the cells that share a corner with a cell of this phase, found by comparing their drawings."""

    def corners(cell: Position) -> set[Point]:
        x, y = grid.center(cell)
        return {(round(x + right, 3), round(y + down, 3)) for right, down in grid.corners(grid.phase(cell))}

    flat = [
        (down, right)
        for down, right in product(range(-1, 2), range(-2, 3))
        if not (grid.is_staggered and (down + right) % 2) and corners((0, phase)) & corners((down, phase + right))
    ]
    layers = [()] if grid.dimensions == 2 else [(-1,), (0,), (1,)]
    steps = [(*layer, *step) for layer, step in product(layers, flat)]
    return tuple(step for step in steps if any(step))


class Index:
    """A lookup table from a position to its index in an array of cells."""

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
