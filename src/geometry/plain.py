"""The orientations of a piece, found plainly by turning it again and again.

This is for checking answers. It uses none of the matrices by which the encoder finds orientations, so that a slip in
either shows.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from operator import sub
from typing import NamedTuple

from ..core.fields import Position
from .grid import Grid
from .tables import Hex, Spheres, Square

Move = Callable[[Position], Position]


class Outline(NamedTuple):
    """Cells in reading order, as seen from the first, and the phase of that one."""

    phase: int
    steps: tuple[Position, ...]


Orientations = dict[Outline, set[tuple[int, ...]]]  # with the ways in which each can be colored


def outline(grid: Grid, ordered: Sequence[Position]) -> Outline:
    return Outline(grid.phase(ordered[0]), tuple([tuple(map(sub, cell, ordered[0])) for cell in ordered]))


@lru_cache(512)
def orientations(
    grid: Grid, cells: tuple[Position, ...], colors: tuple[int, ...], orient: str, backs: tuple[int, ...]
) -> Orientations:
    """All that turning, and turning over if that is allowed, can make of the piece."""
    found: Orientations = {}
    grid, first = replace(grid, parity=0), (*cells[0][:-1], cells[0][-1] - grid.phase(cells[0]))
    waiting = [[(tuple(map(sub, cell, first)), color) for cell, color in zip(cells, colors, strict=True)]]
    while waiting:
        orientation = sorted(waiting.pop())
        seen = found.setdefault(outline(grid, [at for at, _ in orientation]), set())
        if (coloring := tuple(color for _, color in orientation)) in seen:
            continue
        seen.add(coloring)
        for turn in turns(grid, [at for at, _ in orientation]) if orient != "fixed" else ():
            waiting.append([(turn(at), color) for at, color in orientation])
        if orient == "free":
            waiting.append([(mirrored(grid, at), backs[color]) for at, color in orientation])
    return found


def turns(grid: Grid, cells: list[Position]) -> Iterator[Move]:
    """Turns that, repeated, give all of them."""
    if isinstance(grid, Spheres) and grid.dimensions == 3:
        yield from _turns_of_spheres(cells)
    elif isinstance(grid, Square):
        yield lambda at: (*at[:-2], at[-1], -at[-2])
        if grid.dimensions == 3:
            yield lambda at: (at[1], -at[0], at[2])
    else:
        yield _turn_hexagon if isinstance(grid, Hex) else _turn_triangle
        if grid.dimensions == 3:
            yield lambda at: (-at[0], at[1], -at[2])


def _turn_hexagon(at: Position) -> Position:
    """A step east becomes one south-east, and that becomes one south-west."""
    south_east, east = at[-2], (at[-1] - at[-2]) // 2
    return (*at[:-2], east + south_east, east - south_east)


def _turn_triangle(at: Position) -> Position:
    """A triangle lies in three strips, one of each direction, and a turn passes their numbers on."""
    row, rising, falling = at[-2], (at[-2] + at[-1]) // 2, (at[-2] - at[-1]) // 2
    return (*at[:-2], rising, -1 - falling - row)


def _turns_of_spheres(cells: list[Position]) -> Iterator[Move]:
    yield lambda at: (at[0], at[2], -at[1] - at[0])  # about the axis of a pyramid
    yield lambda at: (at[1] - at[2], at[2], at[0] + at[2])  # and a quarter turn about a level axis
    # Seen along one diagonal, these planes repeat every third one; a piece within those can be spun half round.
    depths = [at[0] + at[1] - cells[0][0] - cells[0][1] for at in cells]
    if not any(depth % 3 for depth in depths):

        def spin(at: Position) -> Position:
            layer, row, column = map(sub, at, cells[0])
            thirds = (layer + row) // 3
            return 4 * thirds - layer, 2 * thirds - row, -2 * thirds - column

        yield spin


def mirrored(grid: Grid, at: Position) -> Position:
    if isinstance(grid, Spheres) and grid.dimensions == 3:
        return at[0], at[2], at[1]
    return (*at[:-1], -at[-1])


def colorings_on(grid: Grid, known: Orientations, cells: Sequence[Position]) -> list[dict[Position, int]]:
    """Each way in which a piece with these orientations covers just these cells, as the color that it puts on each."""
    ordered = sorted(cells)
    if not grid.periods:
        return [dict(zip(ordered, colors, strict=True)) for colors in known.get(outline(grid, ordered), ())]
    found = []
    for (phase, steps), first in product(known, ordered):  # over a seam, any cell may be the piece's first
        laid = [stepped(grid, first, step) for step in steps]
        if phase == grid.phase(first) and sorted(laid) == ordered:
            found += [dict(zip(laid, colors, strict=True)) for colors in known[Outline(phase, steps)]]
    return found


def stepped(grid: Grid, cell: Position, step: Position) -> Position:
    ends = zip(cell, step, grid.periods or [0] * len(cell), strict=True)
    return tuple((start + by) % period if period else start + by for start, by, period in ends)
