"""A tiling problem as shapes on a lattice, with no list of their placements."""

from __future__ import annotations

from dataclasses import dataclass

from .rows import Array, Rows


@dataclass(frozen=True, eq=False, slots=True)
class Packing:
    """Shapes that may be shifted over a board, so as to cover each of its cells once.

    A shape is one orientation of a piece. A shift must take each cell to one of the same *phase*, as a triangle that
    points up can only go to another such. The last piece may be the *gap*, a single cell that counts as left empty.

    As a model's constraint, it has a variable for each cell: 0, or the number of the shape whose first cell lies there,
    counted from 1 through all the pieces. With a gap, a second variable for each cell is 1 if that is left empty.
    """

    positions: Array
    """Of each cell, as a row of coordinates."""
    periods: tuple[int, ...]
    """For each axis, the length after which the board wraps round, or 0."""
    phases: Array
    """Of the positions in a small box at the origin. They repeat with its sides."""
    neighbors: Rows
    shapes: list[Array]
    """For each piece but the gap, the positions of its cells, by shape and then by cell."""
    least: Array
    most: Array
    """How often each piece must, and may, be laid."""
    may_be_empty: Array | None
    """For each cell. It is None if there is no gap."""
