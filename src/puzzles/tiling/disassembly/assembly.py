"""Pieces in space, which the kernel's search splits into ever smaller parts."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import product
from operator import add
from typing import NamedTuple

from .... import _kernels
from ...._kernels import Stop
from ....core.fields import Position
from ....geometry import Grid
from ..sliding import Slide


class Split(NamedTuple):
    """The fewest slides after which some pieces are free, and the first step by which those leave."""

    slides: list[Slide]
    leaving: Slide
    staying: tuple[int, ...]


class Assembly:
    """The pieces of one solution, each with the offset by which it has slid so far."""

    def __init__(self, grid: Grid, pieces: Sequence[Sequence[Position]]) -> None:
        self._pieces = pieces
        self._steps = grid.slides()
        self._offsets: list[Position] = [(0,) * grid.dimensions] * len(pieces)
        phases = [list(map(grid.phase, cells)) for cells in pieces]
        self._kernel = _kernels.Assembly([list(map(_solid, cells)) for cells in pieces], phases, _tracks(grid))

    def split(self, part: tuple[int, ...], most_bytes: int, stop: Stop) -> Split | None:
        """The first separation of a part, or None if none of its pieces comes free.

        The slides before it are made, but the freed pieces are left where they are.
        """
        offsets = [_solid(self._offsets[piece]) for piece in part]
        found = self._kernel.first_split(list(part), offsets, most_bytes, stop)
        if found is None:
            return None
        *slides, leaving = (self._slide(part, pieces, self._steps[track], steps) for pieces, track, steps in found)
        for pieces, by in slides:
            for piece in pieces:
                self._offsets[piece] = tuple(map(add, self._offsets[piece], by))
        return Split(slides, leaving, tuple(sorted(set(part).difference(leaving.pieces))))

    def _slide(self, part: tuple[int, ...], pieces: list[int], step: Position, steps: int) -> Slide:
        """A move of the kernel's as a slide of the side with fewer cells, which is easier to follow."""
        if 2 * self._weight(pieces) > self._weight(part):
            pieces = sorted(set(part).difference(pieces))
            steps = -steps
        return Slide(tuple(pieces), tuple(steps * length for length in step))

    def _weight(self, pieces: Sequence[int]) -> int:
        return sum(len(self._pieces[piece]) for piece in pieces)

    def corners(self, piece: int) -> list[Position]:
        """Two opposite corners of the piece's bounding box, where it now is."""
        axes = list(zip(*self._pieces[piece], strict=True))
        return [tuple(map(add, map(end, axes), self._offsets[piece])) for end in (min, max)]


def _solid(position: Position) -> Position:
    """The position with three coordinates, as the kernel takes it."""
    return position if len(position) == 3 else (0, *position)


@cache
def _tracks(grid: Grid) -> list[tuple[Position, list[list[Position]]]]:
    """For each direction of sliding: its step, and for each phase the cells that a cell enters on that step."""

    def entered(step: Position, phase: int) -> list[Position]:
        """A triangle's step is two steps to a neighbor, so it enters that one too."""
        halves = product(grid.steps(phase), grid.steps(1 - phase))
        return [step, *(first for first, second in halves if tuple(map(add, first, second)) == step)]

    return [(_solid(step), [list(map(_solid, entered(step, phase))) for phase in (0, 1)]) for step in grid.slides()]
