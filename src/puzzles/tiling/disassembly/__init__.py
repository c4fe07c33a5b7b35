"""Finds a disassembly: slides that free every piece of a solved tiling. No piece is ever turned.

`assembly.py` searches for the moves, and `spacing.py` decides how far freed pieces go. The terms are defined in
`../sliding.py`, which replays the result.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...._kernels import Stop
from ....core.claims import Disassembly
from ....core.errors import BackendError, InputError, Violation, quoted
from ....core.numbers import counted
from ....pieces import Placements, Shape
from ..layout import Layout
from ..puzzle import Tiling
from ..replay import likeness_of
from ..sliding import SHARED_GROUP, Slide, level_of, may_stay_together, read_slides, replay_slides
from .assembly import Assembly, Split
from .spacing import slides_of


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

    def disassembly_of(self, solution: Placements, most_bytes: int, stop: Stop) -> Disassembly | None:
        """A disassembly of the solution, or None if it is proved that some pieces never come free.

        Any first separation serves, since moves can be undone and taking pieces away never hinders the others.
        """
        placements = solution.placements
        assembly = Assembly(self._layout.grid, [cells for _, cells in placements])
        parts = [tuple(range(len(placements)))]
        splits: list[Split] = []
        while parts:
            part = parts.pop()
            if may_stay_together(self._layout, (placements[index].piece for index in part)):
                continue
            split = assembly.split(part, most_bytes, stop)
            if split is None:
                return None
            splits.append(split)
            parts += [split.staying, split.leaving.pieces]
        try:
            return self._replayed(solution, slides_of(assembly, splits))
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
