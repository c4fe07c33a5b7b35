"""The poses of a piece, found plainly by turning it again and again.

This is for checking answers. It uses none of the matrices by which the encoder finds poses, so that a slip in
either shows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import sub
from typing import NamedTuple

from ..core.fields import Position
from .grid import Grid

Move = Callable[[Position], Position]


class Outline(NamedTuple):
    """Cells in reading order, as seen from the first, and the phase of that one."""

    phase: int
    steps: tuple[Position, ...]


Poses = dict[Outline, set[tuple[int, ...]]]  # with the ways in which each can be colored


def outline(grid: Grid, ordered: Sequence[Position]) -> Outline:
    return Outline(grid.phase(ordered[0]), tuple([tuple(map(sub, cell, ordered[0])) for cell in ordered]))


@lru_cache(512)
def poses(
    grid: Grid, cells: tuple[Position, ...], colors: tuple[int, ...], orient: str, backs: tuple[int, ...]
) -> Poses:
    """All that turning, and turning over if that is allowed, can make of the piece."""
    found: Poses = {}
    waiting = [list(zip(cells, colors, strict=True))]
    while waiting:
        pose = sorted(waiting.pop())
        seen = found.setdefault(outline(grid, [at for at, _ in pose]), set())
        if (coloring := tuple(color for _, color in pose)) in seen:
            continue
        seen.add(coloring)
        for turn in _turns(grid) if orient != "fixed" else ():
            waiting.append([(turn(at), color) for at, color in pose])
        if orient == "free":
            waiting.append([(mirrored(grid, at), backs[color]) for at, color in pose])
    return found


def _turns(grid: Grid) -> Iterator[Move]:
    yield lambda at: (*at[:-2], at[-1], -at[-2])
    if grid.dimensions == 3:
        yield lambda at: (at[1], -at[0], at[2])


def mirrored(grid: Grid, at: Position) -> Position:
    return (*at[:-1], -at[-1])


def colorings_on(grid: Grid, known: Poses, cells: Sequence[Position]) -> list[dict[Position, int]]:
    """Each way in which a piece with these poses covers just these cells, as the color that it puts on each."""
    ordered = sorted(cells)
    return [dict(zip(ordered, colors, strict=True)) for colors in known.get(outline(grid, ordered), ())]
