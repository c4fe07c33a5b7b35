"""The grids that cut each cube of space into tetrahedra, with the positions that BurrTools gives their cells.

A cube takes a block of `pitch` positions along each axis. Each tetrahedron has the position in that block which lies
in its direction from the middle, and the other positions are no cells.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, product
from math import prod
from operator import add, sub
from typing import NamedTuple

import numpy as np

from ..core import caps
from ..core.fields import Array, Position
from .grid import Grid, Index, Lettering, Point, SolidPoint
from .motions import Motions, signed_permutations


class Tetrahedra(Grid):
    """Cubes that are cut into tetrahedra. A subclass says how, in `vertices`; the rest is worked out from that."""

    lettering = Lettering((1, 2), (("L ",),) * 24, 1)
    is_checkered = False
    is_layered = False
    possible_dimensions = (3,)

    @classmethod
    @abstractmethod
    def vertices(cls, position: Position) -> list[Position]:
        """The four vertices of the cell here, in halves of a cube's side. There are none if it is no cell."""

    @classmethod
    @abstractmethod
    def _shift_below(cls, positions: Array) -> Array:
        """For each position, a shift of the grid that is near it, and past it along no axis.

        Shifting a position shifts this alike, so what remains of the position tells its phase.
        """

    # How the cells lie.

    def block(self, size: tuple[int, ...], wrap: bool | str) -> Array:
        """The cells of so many layers, rows and columns of cubes."""
        caps.enforce(prod(size) * self.pitch**3, caps.CELLS, "places in the board's box", "size")
        return self.holds(np.moveaxis(np.indices([count * self.pitch for count in size]), 0, -1))

    def holds(self, positions: Array) -> Array:
        """A position with no layer is in layer 0."""
        if positions.shape[-1] == 2:
            positions = np.insert(positions, 0, 0, axis=-1)
        return self._looked_up((positions % self.phase_period).astype(np.int64)) >= 0

    def phases(self, cells: Array) -> Array:
        return np.maximum(self._looked_up(cells), 0)

    def phase(self, cell: Position) -> int:
        layer, row, column = (at % self.phase_period for at in cell)
        return max(int(_pattern_of(type(self)).phases[layer, row, column]), 0)

    def _looked_up(self, positions: Array) -> Array:
        phases: Array = _pattern_of(type(self)).phases[tuple(np.moveaxis(positions % self.phase_period, -1, 0))]
        return phases

    def is_shift(self, step: Sequence[int]) -> bool:
        return np.array_equal(self._shift_below(np.array(step)), step)

    def cell_of_phase(self, phase: int) -> Position:
        return _pattern_of(type(self)).cells[phase]

    def steps(self, phase: int = 0) -> tuple[Position, ...]:
        return tuple(_sharing(type(self), phase, 3))

    def corner_steps(self, phase: int = 0) -> tuple[Position, ...]:
        return tuple(_sharing(type(self), phase, 1))

    def _stepping(self, cells: Array, steps: Callable[[int], Sequence[Position]]) -> tuple[Array, Array]:
        """One phase at a time, since they do not all have equally many steps."""
        index = Index(cells)
        phases = self.phases(cells)
        pairs = []
        for phase in range(self.phase_count):
            own = np.flatnonzero(phases == phase)
            ends = index.of(cells[own, None] + np.array(steps(phase), np.int64).reshape(-1, 3))
            pairs.append([own[np.nonzero(ends >= 0)[0]], ends[ends >= 0]])
        starts, ends = np.concatenate(pairs, axis=1)
        return starts, ends

    @classmethod
    def _motions(cls, dimensions: int) -> Motions:
        return Motions.of(signed_permutations(3))

    def _moved(self, cells: Array) -> Array:
        """A motion turns about the corner of the first cube, which lies half a step before position 0."""
        return self.motions.moved(2 * cells + 1) // 2

    def _at_origin(self, shapes: Array) -> Array:
        shifted: Array = shapes - self._shift_below(shapes.min(axis=-2, keepdims=True))
        return shifted

    def fitted(self, cells: Sequence[Position], parity: int = 0) -> tuple[Position, ...]:
        return tuple(map(tuple, self._at_origin(np.array(cells)).tolist()))

    # How they are drawn. A layer shows its cells from above, where they tile the square of each cube.

    def center(self, cell: Position) -> Point:
        shadow = _shadow(self.vertices(cell))
        if not shadow:
            return (cell[2] + 0.5) / self.pitch * self.measure, (cell[1] + 0.5) / self.pitch * self.measure
        down, right = (sum(axis) / len(shadow) for axis in zip(*shadow, strict=True))
        return self._drawn((down, right))

    def corners(self, phase: int) -> tuple[Point, ...]:
        cell = self.cell_of_phase(phase)
        x, y = self.center(cell)
        return tuple((right - x, down - y) for right, down in map(self._drawn, _shadow(self.vertices(cell))))

    def sides(self, cell: Position) -> Iterator[tuple[Position, Point, Point]]:
        """The cell beyond a side is the one in this layer whose drawing has that side too."""
        shadow = _shadow(self.vertices(cell))
        steps = _steps_over_sides(type(self), self.phase(cell))
        for step, start, end in zip(steps, shadow, shadow[1:] + shadow[:1], strict=True):
            yield tuple(map(add, cell, step)), self._drawn(start), self._drawn(end)

    def middle(self, cell: Position) -> SolidPoint:
        return self._in_space([sum(axis) / 4 for axis in zip(*self.vertices(cell), strict=True)])

    def site(self, cell: Position) -> SolidPoint:
        """The position itself, since a step to a neighbor is at right angles to the face between them."""
        return self._in_space([(2 * at + 1) / self.pitch for at in cell])

    def faces(self, cell: Position) -> Iterator[tuple[Position, list[SolidPoint]]]:
        own = self.vertices(cell)
        for near in self.around(cell):
            theirs = self.vertices(near)
            yield near, [self._in_space(vertex) for vertex in own if vertex in theirs]

    def _drawn(self, vertex: Sequence[float]) -> Point:
        return vertex[-1] * self.measure / 2, vertex[-2] * self.measure / 2

    def _in_space(self, vertex: Sequence[float]) -> SolidPoint:
        return *self._drawn(vertex), vertex[0] * self.measure / 2


class Rhombic(Tetrahedra):
    """Each cube is 24 tetrahedra: one for each edge of each face, with that face's middle and the cube's."""

    name = "rhombic"
    cell_name = "rhombic tetrahedra"
    pitch = 5
    phase_count = 24
    measure = 3.0

    @classmethod
    def vertices(cls, position: Position) -> list[Position]:
        """From the middle of its cube, a cell is two steps toward its face, and one toward its edge."""
        offsets = [at % 5 - 2 for at in position]
        if sorted(map(abs, offsets)) != [0, 1, 2]:
            return []
        middle = tuple(2 * (at // 5) + 1 for at in position)
        to_face = [offset // 2 if abs(offset) == 2 else 0 for offset in offsets]
        to_corners = product(*([offset // abs(offset)] if offset else [-1, 1] for offset in offsets))
        return [middle, *(tuple(map(add, middle, step)) for step in (to_face, *to_corners))]

    @classmethod
    def _shift_below(cls, positions: Array) -> Array:
        corners: Array = positions // 5 * 5
        return corners

    def colorings(self, cells: Array) -> Iterator[tuple[Array, str]]:
        yield (cells // 5).sum(axis=1) % 2, "cube by cube, like a checkerboard"


class TetraOcta(Tetrahedra):
    """Each cube is a regular tetrahedron and four corners. Eight corners meet to make a regular octahedron."""

    name = "tetra-octa"
    cell_name = "tetrahedra and octahedra"
    pitch = 3
    phase_count = 10
    measure = 1.6

    @property
    def phase_period(self) -> int:
        return 6

    @classmethod
    def vertices(cls, position: Position) -> list[Position]:
        """Of the cubes' corners, those with an odd sum, counted in cubes, are the middles of the octahedra."""
        offsets = [at % 3 for at in position]
        corners = list(product(*((2 * (at // 3), 2 * (at // 3) + 2) for at in position)))
        regular = [corner for corner in corners if sum(corner) % 4 == 0]
        if offsets == [1, 1, 1]:
            return regular
        apex = tuple(map(add, corners[0], offsets))
        if 1 in offsets or apex in regular:
            return []
        return [apex, *(corner for corner in regular if sum(map(abs, map(sub, corner, apex))) == 2)]

    @classmethod
    def _shift_below(cls, positions: Array) -> Array:
        cubes = positions // 3
        cubes[..., -1] -= cubes.sum(axis=-1) % 2  # the next cube is cut the other way
        corners: Array = 3 * cubes
        return corners

    def colorings(self, cells: Array) -> Iterator[tuple[Array, str]]:
        yield (cells[:, 0] % 3 == 1).astype(np.int64), "so that the regular tetrahedra are dark"


class _Pattern(NamedTuple):
    """What repeats on a grid."""

    cells: list[Position]  # one of each phase
    phases: Array  # of each position within one period, or −1 where there is no cell


@cache
def _pattern_of(grid: type[Tetrahedra]) -> _Pattern:
    numbers: dict[Position, int] = {}
    phases = np.full((grid(3).phase_period,) * 3, -1, np.int64)
    for position in filter(grid.vertices, np.ndindex(phases.shape)):
        unshifted = tuple((position - grid._shift_below(np.array(position))).tolist())
        phases[position] = numbers.setdefault(unshifted, len(numbers))
    return _Pattern(list(numbers), phases)


@cache
def _sharing(grid: type[Tetrahedra], phase: int, least: int) -> list[Position]:
    """The steps from a cell of this phase to the others that share at least so many of its vertices."""
    pattern = _pattern_of(grid)
    cell = pattern.cells[phase]
    own = set(grid.vertices(cell))
    reach = 3 if least > 1 else 2 * grid.pitch  # only a shared corner reaches far into the next cube
    steps = np.argwhere(np.ones((2 * reach + 1,) * 3)) - reach
    to_cells = map(tuple, steps[grid(3).holds(steps + cell)].tolist())
    return [step for step in to_cells if least <= len(own.intersection(grid.vertices(tuple(map(add, cell, step))))) < 4]


@cache
def _steps_over_sides(grid: type[Tetrahedra], phase: int) -> list[Position]:
    """For each side of a cell's shadow in turn, the step within its layer to the other cell whose shadow has it."""
    cell = _pattern_of(grid).cells[phase]
    shadow = _shadow(grid.vertices(cell))
    steps = [(0, *step) for step in product(range(-grid.pitch, grid.pitch + 1), repeat=2) if any(step)]
    shadows = {step: _shadow(grid.vertices(tuple(map(add, cell, step)))) for step in steps}
    sides = zip(shadow, shadow[1:] + shadow[:1], strict=True)
    return [next(step for step in steps if set(side) <= set(shadows[step])) for side in sides]


def _shadow(vertices: list[Position]) -> list[Position]:
    """The corners of a tetrahedron's outline from above, in order round it. It is a triangle or a square."""
    points = sorted({vertex[1:] for vertex in vertices})
    halfway = {tuple(sum(axis) / 2 for axis in zip(*pair, strict=True)) for pair in combinations(points, 2)}
    corners = [point for point in points if point not in halfway]
    return corners[:2] + corners[:1:-1]
