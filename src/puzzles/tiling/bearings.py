"""Sorts the placements of one piece by the way that they lie, so that a picture can color them by it."""

from __future__ import annotations

from collections.abc import Sequence
from operator import sub

from ...core.fields import Position
from ...geometry import Grid, Square

COLORS = ("#e4572e", "#2e86de", "#f6c431", "#2fa866", "#9b5de5", "#19c3d6", "#f78fb3", "#8d6e4a")
"""For a piece that has no more bearings than these."""


def bearings_of(grid: Grid, placements: Sequence[Sequence[Position]]) -> list[int]:
    """A number from 0 for each placement, which is the same for those that are shifts of each other.

    A domino also counts by the checkerboard's color under its first cell. That tells apart the four kinds of
    brickwork into which a random tiling freezes.
    """
    keys = []
    for cells in placements:
        first, *others = sorted(cells)
        is_domino = isinstance(grid, Square) and len(others) == 1
        steps = tuple(tuple(map(sub, cell, first)) for cell in others)
        keys.append((steps, sum(first) % 2 if is_domino else grid.phase(first)))
    numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
    return [numbers[key] for key in keys]
