"""Takes an assembly apart by sliding. No piece is ever turned."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .._kernels import Stop
from ..core.claims import Disassembly
from ..core.errors import BackendError, InputError, Violation, quoted
from ..core.puzzle import Puzzle
from ..pieces import Placements, Shape
from ..puzzles.tiling.layout import Layout
from ..puzzles.tiling.puzzle import Tiling
from ..puzzles.tiling.replay import likeness_of
from ..puzzles.tiling.sliding import SHARED_GROUP, Slide, level_of, may_stay_together, read_slides, replay_slides
from .assembly import Assembly, Split
from .spacing import slides_of


def check_can_slide(puzzle: Puzzle) -> None:
    if not isinstance(puzzle, Tiling):
        raise InputError("only a tiling can be taken apart", "disassemble", puzzle.source)
    grid = puzzle.layout.grid
    if not grid.slides() or grid.periods:
        what = "a board that wraps" if grid.periods else grid.cell_name
        raise InputError(
            f"pieces slide only on cubes and triangular prisms, not on {what}", "disassemble", puzzle.source
        )
    if any(piece.group for piece in puzzle.layout.pieces):
        _check_groups(puzzle.layout, puzzle.source)


def _check_groups(layout: Layout, source: str | None) -> None:
    """One distinct assembly stands for all in which equal pieces, or mirror images, have changed places."""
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


def take_apart(tiling: Tiling, solution: Placements, most_bytes: int, stop: Stop) -> Disassembly | None:
    """None if it is proved that some pieces never come free.

    Any first separation serves: moves can be undone, and taking pieces away never hinders the others.
    """
    layout, placements = tiling.layout, solution.placements
    assembly = Assembly(layout.grid, [cells for _, cells in placements])
    parts, splits = [tuple(range(len(placements)))], list[Split]()
    while parts:
        part = parts.pop()
        if may_stay_together(layout, (placements[index].piece for index in part)):
            continue
        if (split := assembly.split(part, most_bytes, stop)) is None:
            return None
        splits.append(split)
        parts += [split.staying, split.leaving.pieces]
    try:
        return _replayed(layout, solution, slides_of(assembly, splits))
    except Violation as violation:
        raise BackendError(f"the moves failed their check: {violation}") from None


def replayed(tiling: Tiling, solution: Placements, moves: Any) -> Disassembly:
    """For moves from outside, in their JSON form. That no fewer would do is more than this can tell."""
    check_can_slide(tiling)
    return _replayed(tiling.layout, solution, read_slides(moves))


def _replayed(layout: Layout, solution: Placements, slides: list[Slide]) -> Disassembly:
    stages = replay_slides(layout, solution.placements, slides)
    return Disassembly(level_of(stages), [slide.to_dict() for slide in slides])
