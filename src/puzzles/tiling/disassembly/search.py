"""The kernel's search for slides, on the placements of one tiling."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import product
from operator import add
from threading import Lock

from .... import _kernels
from ...._kernels import Stop
from ....core.fields import Position
from ....geometry import Grid
from ..layout import Layout
from ..rules import Laid
from ..sliding import Slide

_NO_GROUP = -1


class SlideSearch:
    """Searches one assembly after another. The kernel keeps what it learns, so later ones are quicker."""

    def __init__(self, layout: Layout) -> None:
        self._grid = layout.grid
        self._kernel = _kernels.Disassembler(_tracks(layout.grid))
        self._lock = Lock()  # the kernel serves one thread at a time
        groups = {piece.group: index for index, piece in enumerate(layout.pieces) if piece.group is not None}
        self._groups = {piece.name: groups[piece.group] for piece in layout.pieces if piece.group is not None}
        self._numbers: dict[tuple[int, tuple[Position, ...]], int] = {}
        self._last: tuple[list[int], list[Slide]] | None = None

    def numbers_of(self, placements: Iterable[Laid]) -> list[int]:
        """The numbers by which the kernel knows these placements."""
        return [self._number_of(self._groups.get(name, _NO_GROUP), cells) for name, cells in placements]

    def _number_of(self, group: int, cells: tuple[Position, ...]) -> int:
        number = self._numbers.get((group, cells))
        if number is None:
            with self._lock:
                number = self._kernel.add(list(map(_solid, cells)), list(map(self._grid.phase, cells)), group)
            self._numbers[group, cells] = number
        return number

    def slides(self, numbers: list[int], most_bytes: int, stop: Stop) -> list[Slide] | None:
        """Slides that free the placements with these numbers, or None if it is proved that there are none."""
        with self._lock:
            if self._last and self._last[0] == numbers:  # an assembly that passes a screen is asked about again
                return self._last[1]
            found = self._kernel.take_apart(numbers, most_bytes, stop)
            if found is None:
                return None
            slides = [Slide(tuple(pieces), tuple(by[-self._grid.dimensions :])) for pieces, by in found]
            self._last = numbers, slides
            return slides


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
