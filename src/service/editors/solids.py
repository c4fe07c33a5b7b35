"""Pieces in space, as faces and balls that the page can turn. A point is rightward, toward the viewer, and up."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np

from ...core.fields import Position
from ...geometry import Grid
from .state import Json

MOST_CELLS = 1500


def _center(grid: Grid, cell: Position) -> tuple[float, float, float]:
    layer = cell[0] if len(cell) == 3 else 0
    layer_height = 0.5**0.5 if grid.is_round else 1  # balls sink into the hollows of the layer below
    return *grid.center(cell), layer * layer_height


def _faces(grid: Grid, cell: Position, own: Collection[Position]) -> Iterator[list[tuple[float, float, float]]]:
    """The faces of a cell that no other cell of its `own` piece hides."""
    x, y, z = _center(grid, cell)
    for near, start, end in grid.sides(cell):
        if near not in own:
            yield [(*start, z - 0.5), (*end, z - 0.5), (*end, z + 0.5), (*start, z + 0.5)]
    for up in (-1, 1):
        if len(cell) == 2 or (cell[0] + up, *cell[1:]) not in own:
            yield [(x + right, y + down, z + up / 2) for right, down in grid.corners(grid.phase(cell))]


def solid_of(
    grid: Grid, pieces: Mapping[int, Sequence[Position]], colors: Sequence[str], room: Iterable[Position]
) -> Json:
    """The pieces, as `page/solid.js` takes them. The view turns about the middle of `room`, and shows all of it."""
    points = np.array([_center(grid, cell) for cell in room])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2

    def about_middle(given: object) -> list[object]:
        return list((np.array(given) - middle).round(3).tolist())

    def cells_of(cells: Sequence[Position]) -> Iterator[Json]:
        for cell in cells:
            faces = None if grid.is_round else list(map(about_middle, _faces(grid, cell, cells)))
            yield {"center": about_middle(_center(grid, cell)), "faces": faces}

    shown = [{"color": colors[index], "cells": list(cells_of(cells))} for index, cells in pieces.items()]
    return {"pieces": shown, "radius": float(np.linalg.norm(points - middle, axis=1).max())}
