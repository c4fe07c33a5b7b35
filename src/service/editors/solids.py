"""Pieces in space, as faces and balls that the page can turn. A point is rightward, toward the viewer, and up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ...core.fields import Position
from ...geometry import Grid
from .state import Json

MOST_CELLS = 1500


def solid_of(
    grid: Grid, pieces: Mapping[int, Sequence[Position]], colors: Sequence[str], room: Iterable[Position]
) -> Json:
    """The pieces, as `page/solid.js` takes them. The view turns about the middle of `room`, and shows all of it."""
    points = np.array([grid.middle(cell) for cell in room])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2

    def about_middle(given: object) -> list[object]:
        return list((np.array(given) - middle).round(3).tolist())

    def cells_of(cells: Sequence[Position]) -> Iterator[Json]:
        own = set(cells)
        for cell in cells:
            outer = (about_middle(corners) for near, corners in grid.faces(cell) if near not in own)
            faces = None if grid.is_round else list(outer)
            yield {"center": about_middle(grid.middle(cell)), "faces": faces}

    shown = [{"color": colors[index], "cells": list(cells_of(cells))} for index, cells in pieces.items()]
    return {"pieces": shown, "radius": float(np.linalg.norm(points - middle, axis=1).max())}
