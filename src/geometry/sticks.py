"""The grid of polysticks, whose cells are the unit edges of a grid of squares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import prod

import numpy as np

from ..core import caps
from ..core.fields import Array, Position
from .grid import Grid, Index, Lettering, Point
from .motions import Motions, signed_permutations

# A stick is drawn as a bar that stops short of its two points, so that other pieces can reach or pass them.
_HALF_WIDTH = 0.24
_CLEARANCE = 0.4  # from a point to the end of a bar
_ARMS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # from a point to its sticks, clockwise from the top
_DIAGONALS = ((1, 1), (1, -1), (-1, -1), (-1, 1))


class Sticks(Grid):
    """Sticks as they are typed in `+-+` over `| |`: level ones (phase 0) in even rows, and upright ones in odd rows.

    The *points* where they meet have an even row and an even column. Sticks that share a point are neighbors.
    """

    name = "sticks"
    cell_name = "sticks"
    lettering = Lettering((1, 2), (("───",), (" │ ",)), 3)
    is_typed_by_column = True
    is_checkered = False
    possible_dimensions = (2,)
    phase_count = 2
    pitch = 2
    has_junctions = True
    shows_needed_pieces = True

    def center(self, cell: Position) -> Point:
        return cell[-1], cell[-2]

    def corners(self, phase: int) -> tuple[Point, ...]:
        x, y = (_HALF_WIDTH, 1 - _CLEARANCE) if phase else (1 - _CLEARANCE, _HALF_WIDTH)
        return (-x, -y), (x, -y), (x, y), (-x, y)

    def joints(self, cells: Iterable[Position]) -> list[tuple[Point, ...]]:
        """At each point, the polygon on the bars' ends. A bend cuts its corner, so two bends can share a point."""
        ends: dict[Position, list[Point]] = defaultdict(list)
        sticks = list(cells)
        for down, right in _ARMS:
            for row, column in sticks:
                if (row - down) % 2 == 0 and (column - right) % 2 == 0:
                    x = column - right * (1 - _CLEARANCE)
                    y = row - down * (1 - _CLEARANCE)
                    ends[row - down, column - right] += [
                        (x - side * down, y + side * right) for side in (-_HALF_WIDTH, _HALF_WIDTH)
                    ]
        return [tuple(corners) for corners in ends.values() if len(corners) > 2]

    def block(self, size: tuple[int, ...], wrap: bool | str) -> Array:
        """All the edges of so many squares. Along an axis that wraps, the last edges are the first."""
        shape = [2 * side + (wrap not in (True, axis)) for side, axis in zip(size, ("rows", "columns"), strict=True)]
        caps.enforce(prod(shape), caps.CELLS, "places in the board's box", "size")
        return self.holds(np.moveaxis(np.indices(shape), 0, -1))

    def steps(self, phase: int = 0) -> tuple[Position, ...]:
        onward = ((2, 0), (-2, 0)) if phase else ((0, 2), (0, -2))
        return *onward, *_DIAGONALS

    def border_steps(self, phase: int = 0) -> tuple[Position, ...]:
        """A stick that only points at the border is not on it."""
        return _DIAGONALS

    def holds(self, positions: Array) -> Array:
        is_stick: Array = (positions[..., -2] + positions[..., -1]) % 2 == 1
        return is_stick

    def cell_of_phase(self, phase: int) -> Position:
        return (1, 0) if phase else (0, 1)

    def phase(self, cell: Position) -> int:
        return cell[-2] % 2

    def phases(self, cells: Array) -> Array:
        return cells[..., -2] % 2

    def junctions(self, cells: Array) -> Array:
        level = cells[self.phases(cells) == 0]
        fours = Index(cells).of(self.wrapped(level[:, None] + np.array([(0, 0), (0, 2), (-1, 1), (1, 1)])))
        are_different = (fours[:, 0] != fours[:, 1]) & (fours[:, 2] != fours[:, 3])  # not so round a single square
        junctions: Array = fours[(fours >= 0).all(axis=1) & are_different]
        return junctions

    @classmethod
    def _motions(cls, dimensions: int) -> Motions:
        return Motions.of(signed_permutations(dimensions))

    def colorings(self, cells: Array) -> Iterator[tuple[Array, str]]:
        yield self.phases(cells), "dark where a stick is upright"
