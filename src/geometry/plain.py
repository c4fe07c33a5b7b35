"""The orientations of a piece, found plainly by turning it again and again.

This is for checking answers. It uses none of the matrices by which the encoder finds orientations, so that a mistake
in either shows. A new grid therefore needs its own entry in `_generators`.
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
from .sticks import Sticks
from .tables import Hex, Spheres, Square, Triangle
from .tetrahedra import Rhombic, TetraOcta

Move = Callable[[Position], Position]


class Outline(NamedTuple):
    """A set of cells up to a shift: the phase of its first cell in reading order, and the steps from there to each."""

    phase: int
    steps: tuple[Position, ...]


Orientations = dict[Outline, set[tuple[int, ...]]]  # with the ways in which each can be colored


def outline(grid: Grid, ordered: Sequence[Position]) -> Outline:
    return Outline(grid.phase(ordered[0]), tuple([tuple(map(sub, cell, ordered[0])) for cell in ordered]))


@lru_cache(512)
def orientations(
    grid: Grid, cells: tuple[Position, ...], colors: tuple[int, ...], orient: str, backs: tuple[int, ...]
) -> Orientations:
    """Every orientation of a piece that `orient` allows, each with the colorings that it can show.

    This is the closure of the piece under a few generating moves. `backs[color]` is the color that a cell shows when
    the piece is turned over.
    """
    found: Orientations = {}
    first = tuple(map(sub, cells[0], grid.cell_of_phase(grid.phase(cells[0]))))  # this becomes the origin
    grid = replace(grid, parity=0)
    waiting = [[(tuple(map(sub, cell, first)), color) for cell, color in zip(cells, colors, strict=True)]]
    while waiting:
        orientation = sorted(waiting.pop())
        seen = found.setdefault(outline(grid, [at for at, _ in orientation]), set())
        coloring = tuple(color for _, color in orientation)
        if coloring in seen:
            continue
        seen.add(coloring)
        if orient != "fixed":
            for turn in turns(grid, [at for at, _ in orientation]):
                waiting.append([(turn(at), color) for at, color in orientation])
        if orient == "free":
            waiting.append([(mirrored(grid, at), backs[color]) for at, color in orientation])
    return found


def _generators(grid: Grid) -> tuple[list[Move], Move]:
    """Rotations that generate all those of the grid, and one reflection.

    The grid's type must match exactly, since a subclass may have other motions than its base.
    """
    kind = type(grid)
    rotations: list[Move]
    if kind is Spheres and grid.dimensions == 3:
        return [_turn_pyramid, _tip_spheres], _swap_rows_and_columns
    if kind in (Rhombic, TetraOcta):
        return [_turn_cut_cubes, _cycle_axes], _swap_rows_and_columns
    if kind in (Square, Spheres, Sticks):
        rotations = [_turn_square, _tip_cube]
    elif kind is Hex:
        rotations = [_turn_hexagon, _upend_prism]
    elif kind is Triangle:
        rotations = [_turn_triangle, _upend_prism]
    else:
        raise NotImplementedError(f"answers cannot be checked on the {grid.name} grid, whose turns are not known")
    if grid.dimensions == 2:
        del rotations[1]  # it would leave the plane
    return rotations, _reverse_columns


def turns(grid: Grid, cells: list[Position]) -> Iterator[Move]:
    """Rotations that, repeated, give every rotation that keeps these cells on the grid."""
    rotations, _ = _generators(grid)
    yield from rotations
    if type(grid) is Spheres and grid.dimensions == 3:
        yield from _spins_of_spheres(cells)


def _turn_square(at: Position) -> Position:
    return (*at[:-2], at[-1], -at[-2])


def _tip_cube(at: Position) -> Position:
    return at[1], -at[0], at[2]


def _turn_cut_cubes(at: Position) -> Position:
    """A quarter turn about an edge of the first cube, which runs between the positions −1 and 0."""
    return at[0], at[2], -1 - at[1]


def _cycle_axes(at: Position) -> Position:
    """A third of a turn about a cube's diagonal."""
    return at[1], at[2], at[0]


def _upend_prism(at: Position) -> Position:
    return -at[0], at[1], -at[2]


def _reverse_columns(at: Position) -> Position:
    return (*at[:-1], -at[-1])


def _swap_rows_and_columns(at: Position) -> Position:
    return at[0], at[2], at[1]


def _turn_hexagon(at: Position) -> Position:
    """A step east becomes one south-east, and that becomes one south-west."""
    south_east = at[-2]
    east = (at[-1] - at[-2]) // 2
    return (*at[:-2], east + south_east, east - south_east)


def _turn_triangle(at: Position) -> Position:
    """A triangle lies in three strips, one of each direction, and a turn passes their numbers on."""
    row = at[-2]
    rising = (at[-2] + at[-1]) // 2
    falling = (at[-2] - at[-1]) // 2
    return (*at[:-2], rising, -1 - falling - row)


def _turn_pyramid(at: Position) -> Position:
    """A quarter turn of spheres about the axis of a pyramid."""
    return at[0], at[2], -at[1] - at[0]


def _tip_spheres(at: Position) -> Position:
    """A quarter turn of spheres about a level axis."""
    return at[1] - at[2], at[2], at[0] + at[2]


def _spins_of_spheres(cells: list[Position]) -> Iterator[Move]:
    """The half turn that keeps these spheres on the grid though it is no motion of the whole grid, if there is one."""
    # Seen along one diagonal, these planes repeat every third one; a piece within those can be spun half round.
    depths = [at[0] + at[1] - cells[0][0] - cells[0][1] for at in cells]
    if not any(depth % 3 for depth in depths):

        def spin(at: Position) -> Position:
            layer, row, column = map(sub, at, cells[0])
            thirds = (layer + row) // 3
            return 4 * thirds - layer, 2 * thirds - row, -2 * thirds - column

        yield spin


def mirrored(grid: Grid, at: Position) -> Position:
    """The cell's image in one of the grid's mirrors."""
    _, reflect = _generators(grid)
    return reflect(at)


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


def straight_through(grid: Grid, sticks: Sequence[Position]) -> Iterator[Position]:
    """Each point that these sticks run straight through."""
    own = set(sticks)
    for stick in sticks:
        step = (1, 0) if stick[0] % 2 else (0, 1)
        point = stepped(grid, stick, step)
        beyond = stepped(grid, point, step)
        if beyond != stick and beyond in own:
            yield point


def stepped(grid: Grid, cell: Position, step: Position) -> Position:
    """The cell that a step leads to, over the seam if the board wraps."""
    ends = zip(cell, step, grid.periods or [0] * len(cell), strict=True)
    return tuple((start + by) % period if period else start + by for start, by, period in ends)
