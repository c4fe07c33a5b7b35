"""Cells in space, seen from above one corner, with layer 0 at the bottom."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from math import copysign, cos, hypot, radians, sin
from operator import mul, sub

import numpy as np

from ..core.fields import Position
from ..geometry import Grid
from ..geometry.grid import Point, SolidPoint
from . import palette
from .scene import Polygon, Scene

_AZIMUTH = radians(25)
_ELEVATION = radians(35)
_MARGIN = 4  # pixels
_REACH = 1.1  # in cells: no corner is projected farther than this from its cell's center
_REACH_OF_TETRAHEDRA = 1.8


def _projected(point: SolidPoint) -> Point:
    """Where a point appears, in an orthographic projection."""
    x, y, height = point
    return x * cos(_AZIMUTH) - y * sin(_AZIMUTH), _ahead(point) * sin(_ELEVATION) - height * cos(_ELEVATION)


def _ahead(point: SolidPoint) -> float:
    """How far a point lies toward the viewer, along the ground."""
    return point[0] * sin(_AZIMUTH) + point[1] * cos(_AZIMUTH)


def _nearness(point: SolidPoint) -> float:
    """How far a point lies toward the viewer, along the line of sight."""
    return _ahead(point) * cos(_ELEVATION) + point[2] * sin(_ELEVATION)


class View:
    """A frame about `room` pixels across, which holds all of these cells."""

    def __init__(self, grid: Grid, cells: Iterable[Position], room: float) -> None:
        self._grid = grid
        points = np.array([_projected(grid.middle(cell)) for cell in cells])
        reach = _REACH if grid.is_layered else _REACH_OF_TETRAHEDRA
        self._origin = (points.min(axis=0) - reach).tolist()
        extent = np.ptp(points, axis=0) + 2 * reach
        self._size = min(40.0, room / extent.max())
        self._width, self._height = (extent * self._size + 2 * _MARGIN).tolist()

    def scene(self, colors: Mapping[Position, str]) -> Scene:
        """Cells in these colors, painted from the back, so that the nearer hide the farther."""
        scene = Scene(self._width, self._height)
        for cell in sorted(colors, key=lambda cell: _nearness(self._grid.site(cell))):
            for corners, shade in self._faces(cell, colors):
                fill = palette.mixed(colors[cell], palette.INK, shade)
                scene.add(Polygon(list(map(self._pixel, corners)), fill, palette.mixed(fill, palette.INK, 0.3), 0.7))
        return scene

    def _pixel(self, point: Point) -> Point:
        return (point[0] - self._origin[0]) * self._size + _MARGIN, (point[1] - self._origin[1]) * self._size + _MARGIN

    def _faces(self, cell: Position, cells: Mapping[Position, str]) -> Iterator[tuple[list[Point], float]]:
        """The faces of a cell that are turned to the viewer and touch no other cell, each with how dark it is."""
        middle = self._grid.middle(cell)
        for near, corners in self._grid.faces(cell):
            if near in cells:
                continue
            outward = _normal(corners, middle)
            if _nearness(outward) > 0:
                right, _, up = outward
                yield list(map(_projected, corners)), max(0, 0.18 * (1 - up) + 0.15 * right)


def _normal(corners: list[SolidPoint], inside: SolidPoint) -> SolidPoint:
    """The direction at right angles to a face that points away from `inside`, with a length of 1."""
    (ax, ay, az), (bx, by, bz) = (map(sub, corner, corners[0]) for corner in corners[1:3])
    x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    length = copysign(hypot(x, y, z), sum(map(mul, (x, y, z), map(sub, corners[0], inside))))
    return x / length, y / length, z / length
