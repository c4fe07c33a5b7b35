"""Cubes or prisms in space, seen from above one corner, with layer 0 at the bottom."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from math import cos, radians, sin

import numpy as np

from ..core.fields import Position
from ..geometry import Grid
from ..geometry.grid import Point
from . import palette
from .scene import Polygon, Scene

_AZIMUTH = radians(25)
_ELEVATION = radians(35)
_MARGIN = 4  # pixels
_REACH = 1.1  # in cells: no corner is projected farther than this from its cell's center


def _depth(point: Point) -> float:
    """How far a point of the ground lies toward the viewer."""
    return point[0] * sin(_AZIMUTH) + point[1] * cos(_AZIMUTH)


def _projected(point: Point, height: float) -> Point:
    """Where a point at this height above the ground appears, in an orthographic projection."""
    return point[0] * cos(_AZIMUTH) - point[1] * sin(_AZIMUTH), _depth(point) * sin(_ELEVATION) - height * cos(
        _ELEVATION
    )


def _layer(cell: Position) -> int:
    return cell[0] if len(cell) == 3 else 0


class View:
    """A frame about `room` pixels across, which holds all of these cells."""

    def __init__(self, grid: Grid, cells: Iterable[Position], room: float) -> None:
        self._grid = grid
        points = np.array([_projected(grid.center(cell), _layer(cell) + 0.5) for cell in cells])
        self._origin = (points.min(axis=0) - _REACH).tolist()
        extent = np.ptp(points, axis=0) + 2 * _REACH
        self._size = min(40.0, room / extent.max())
        self._width, self._height = (extent * self._size + 2 * _MARGIN).tolist()

    def scene(self, colors: Mapping[Position, str]) -> Scene:
        """Cells in these colors, painted from the bottom up and from the back, so that the nearer hide the farther."""
        scene = Scene(self._width, self._height)
        for cell in sorted(colors, key=lambda cell: (_layer(cell), _depth(self._grid.center(cell)))):
            for corners, shade in self._faces(cell, colors):
                fill = palette.mixed(colors[cell], palette.INK, shade)
                scene.add(Polygon(list(map(self._pixel, corners)), fill, palette.mixed(fill, palette.INK, 0.3), 0.7))
        return scene

    def _pixel(self, point: Point) -> Point:
        return (point[0] - self._origin[0]) * self._size + _MARGIN, (point[1] - self._origin[1]) * self._size + _MARGIN

    def _faces(self, cell: Position, cells: Mapping[Position, str]) -> Iterator[tuple[list[Point], float]]:
        """The faces of a cell that are turned to the viewer and touch no other cell, each with how dark it is."""
        grid = self._grid
        x, y = grid.center(cell)
        low = _layer(cell)
        for near, start, end in grid.sides(cell):
            outward = (start[0] + end[0]) / 2 - x, (start[1] + end[1]) / 2 - y
            if near not in cells and _depth(outward) > 0:
                corners = [
                    _projected(start, low),
                    _projected(end, low),
                    _projected(end, low + 1),
                    _projected(start, low + 1),
                ]
                yield corners, 0.18 + 0.3 * outward[0]
        if len(cell) == 2 or (low + 1, *cell[1:]) not in cells:
            yield [_projected((x + right, y + down), low + 1) for right, down in grid.corners(grid.phase(cell))], 0
