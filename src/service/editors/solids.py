"""Pieces in space, as faces and balls that the page can turn. A point is rightward, toward the viewer, and up."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ...core.fields import Position
from ...geometry import Grid
from .state import Json

MOST_CELLS = 1500
# Every grid repeats after so many positions, so each of these steps leads to a cell like the first.
_DIRECTIONS = {"up": (60, 0, 0), "north": (0, -60, 0), "east": (0, 0, 60)}


def solid_of(
    grid: Grid,
    pieces: Mapping[int, Sequence[Position]],
    names: Sequence[str],
    colors: Sequence[str],
    room: Iterable[Position],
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

    shown = [
        {"name": names[index], "color": colors[index], "cells": list(cells_of(cells))}
        for index, cells in pieces.items()
    ]
    return {"pieces": shown, "radius": float(np.linalg.norm(points - middle, axis=1).max())}


def compass(grid: Grid) -> list[Json]:
    """The directions that the moves of a disassembly name, each as a step of length 1 in space."""
    origin = np.array(grid.middle((0,) * grid.dimensions))
    needles = []
    for words, step in list(_DIRECTIONS.items())[-grid.dimensions :]:
        toward = np.array(grid.middle(step[-grid.dimensions :])) - origin
        needles.append({"words": words, "toward": (toward / np.linalg.norm(toward)).round(3).tolist()})
    return needles
