"""Sorts the placements of one piece by the way that they lie, so that a picture can color them by it."""

from __future__ import annotations

from collections.abc import Sequence
from operator import sub

from ...core.fields import Position
from ...geometry import Grid, Square
from ...geometry.plain import stepped

COLORS = ("#e4572e", "#2e86de", "#f6c431", "#2fa866", "#9b5de5", "#19c3d6", "#f78fb3", "#8d6e4a")
"""For a piece that has no more bearings than these."""


def bearings_of(grid: Grid, placements: Sequence[Sequence[Position]]) -> list[int]:
    """A number from 0 for each placement, which is the same for those that are shifts of each other.

    A domino also counts by the checkerboard's color under its first cell. That tells apart the four kinds of
    brickwork into which a random tiling freezes.
    """
    keys = []
    for cells in placements:
        anchors = cells if grid.periods else [min(cells)]  # over a seam, any cell may be the piece's first
        steps, first = min((_steps(grid, anchor, cells), anchor) for anchor in anchors)
        is_domino = isinstance(grid, Square) and len(cells) == 2
        keys.append((steps, sum(first) % 2 if is_domino else grid.phase(first)))
    numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
    return [numbers[key] for key in keys]


def _steps(grid: Grid, anchor: Position, cells: Sequence[Position]) -> tuple[Position, ...]:
    """Where the cells lie from the anchor, going forward round a board that wraps."""
    origin = (0,) * len(anchor)
    return tuple(sorted(stepped(grid, origin, tuple(map(sub, cell, anchor))) for cell in cells))
