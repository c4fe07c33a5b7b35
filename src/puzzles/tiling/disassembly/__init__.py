"""Finds a disassembly: slides that free every piece of a solved tiling. No piece is ever turned.

`search.py` finds the moves. The terms are defined in `../sliding.py`, which replays them.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from propcache import cached_property

from ...._kernels import Stop
from ....core.claims import Disassembly
from ....core.errors import BackendError, InputError, Violation, quoted
from ....core.fields import Position
from ....core.numbers import counted
from ....pieces import Placement, Placements, Shape
from ..layout import Layout
from ..puzzle import Tiling
from ..replay import likeness_of
from ..sliding import SHARED_GROUP, Slide, level_of, read_slides, replay_slides
from .search import SlideSearch


class SlidingDisassembler:
    """Finds and replays the disassemblies of one tiling's assemblies."""

    def __init__(self, tiling: Tiling) -> None:
        self._layout = tiling.layout
        self._source = tiling.source

    def check(self) -> None:
        """Raises `InputError` unless the tiling's pieces can slide, and their groups are usable."""
        grid = self._layout.grid
        if not grid.slides() or grid.periods:
            what = "a board that wraps" if grid.periods else grid.cell_name
            cause = f"pieces slide only on cubes and triangular prisms, not on {what}"
            raise InputError(cause, "disassemble", self._source)
        if any(piece.group for piece in self._layout.pieces):
            _check_groups(self._layout, self._source)

    @cached_property
    def _search(self) -> SlideSearch:
        return SlideSearch(self._layout)

    def screen(
        self, move: Callable[[int], Placement | None], most_bytes: int, stop: Stop
    ) -> Callable[[list[int]], bool]:
        """A test of whether the solution with these variables comes apart. `move` gives a variable's placement."""
        search = self._search
        given = search.numbers_of(self._layout.placed)

        @cache
        def laid(variable: int) -> tuple[Position, int] | None:
            placement = move(variable)
            return None if placement is None else (placement.cells[0], search.numbers_of([placement])[0])

        def comes_apart(variables: list[int]) -> bool:
            # In the order of a solution's placements, so that `disassembly_of` need not search again.
            numbers = [number for _, number in sorted(filter(None, map(laid, variables)))]
            return search.slides(given + numbers, most_bytes, stop) is not None

        return comes_apart

    def disassembly_of(self, solution: Placements, most_bytes: int, stop: Stop) -> Disassembly | None:
        """A disassembly of the solution, or None if it is proved that some pieces never come free."""
        slides = self._search.slides(self._search.numbers_of(solution.placements), most_bytes, stop)
        if slides is None:
            return None
        try:
            return self._replayed(solution, slides)
        except Violation as violation:
            raise BackendError(f"the moves failed their check: {violation}") from None

    def replay(self, solution: Placements, moves: Any) -> Disassembly:
        """Checks moves that come from outside, in their JSON form. It cannot tell whether fewer would do."""
        self.check()
        return self._replayed(solution, read_slides(moves))

    def why_none(self, assemblies: int) -> str:
        fits = counted(assemblies, "distinct assembly", "distinct assemblies")
        return f"the pieces fit, in {fits}, but none comes apart by sliding"

    def _replayed(self, solution: Placements, slides: list[Slide]) -> Disassembly:
        stages = replay_slides(self._layout, solution.placements, slides)
        return Disassembly(level_of(stages), [slide.to_dict() for slide in slides])


def _check_groups(layout: Layout, source: str | None) -> None:
    """Refuses alike pieces in different groups.

    One distinct assembly stands for all in which equal pieces, or mirror images, have changed places.
    """
    by_shape: dict[object, Shape] = {}
    for piece in layout.pieces:
        if piece.group == SHARED_GROUP:
            raise InputError(
                f"all copies of piece {quoted(piece.name)} need one `group`, or none", "disassemble", source
            )
        twin = by_shape.setdefault(likeness_of(replace(piece, orient="free"), layout), piece)
        if twin.group != piece.group:
            cause = f"pieces {quoted(twin.name)} and {quoted(piece.name)} are alike, so they need the same `group`"
            raise InputError(cause, "disassemble", source)
