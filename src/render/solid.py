"""Cells in space, seen from above one corner, with layer 0 at the bottom."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import permutations, product
from math import copysign, cos, hypot, radians, sin
from operator import mul, sub

import numpy as np

from ..core.fields import Array, Position
from ..geometry import Grid
from ..geometry.grid import Point, SolidPoint
from . import palette
from .scene import Polygon, Scene, Shape, disc

TO_THE_FAR_SIDE = -np.eye(3)[[1, 0, 2]]  # the half turn that shows the three hidden faces of a cube
_AZIMUTH = radians(25)
_ELEVATION = radians(35)
_MARGIN = 4  # pixels
_REACH = 1.1  # in cells: no corner is projected farther than this from its cell's center
_REACH_OF_TETRAHEDRA = 1.8
_HIDING = 0.65  # in cells: two that appear nearer than this are more than neighbors, and one hides the other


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
    """A frame about `room` pixels across, which holds all of these cells. The solid is first turned by `turn`."""

    def __init__(
        self, grid: Grid, cells: Iterable[Position], room: float, turn: Array | None = None, most_size: float = 40
    ) -> None:
        """A cell is at most `most_size` pixels across."""
        self._grid = grid
        self._turn = turn
        points = np.array([_projected(self._turned(grid.middle(cell))) for cell in cells])
        reach = _REACH if grid.is_layered else _REACH_OF_TETRAHEDRA
        self._origin = (points.min(axis=0) - reach).tolist()
        extent = np.ptp(points, axis=0) + 2 * reach
        self._size = min(most_size, room / extent.max())
        self._width, self._height = (extent * self._size + 2 * _MARGIN).tolist()

    def scene(self, colors: Mapping[Position, str], hollow: Collection[Position] = ()) -> Scene:
        """Cells in these colors, painted from the back, so that the nearer hide the farther.

        Behind them stand the floor and the far walls of the cells that are `hollow`, as of an open box.
        """
        scene = Scene(self._width, self._height)
        if self._grid.is_round:
            for cell in self._from_the_back({*hollow, *colors}):
                scene.add(*self._sphere(cell, colors.get(cell)))
            return scene
        for cell in self._from_the_back(hollow):
            for corners, shade in self._faces(cell, hollow, -1):
                fill = palette.mixed(palette.EMPTY, palette.INK, shade / 3)
                scene.add(Polygon(corners, fill, palette.DARK_SQUARE, 0.7))
        for cell in self._from_the_back(colors):
            for corners, shade in self._faces(cell, colors, 1):
                fill = palette.mixed(colors[cell], palette.INK, shade)
                scene.add(Polygon(corners, fill, palette.mixed(fill, palette.INK, 0.45), 0.7))
        return scene

    def cropped(self, colors: Mapping[Position, str]) -> Scene:
        """The scene of these cells, with no room to spare around them."""
        corners = [self._pixel(corner) for cell in colors for _, face in self._grid.faces(cell) for corner in face]
        left, top = (np.min(corners, axis=0) - 1).tolist()
        width, height = (np.ptp(corners, axis=0) + 2).tolist()
        return Scene(width, height, parts=[(-left, -top, self.scene(colors))])

    def _from_the_back(self, cells: Iterable[Position]) -> list[Position]:
        return sorted(cells, key=lambda cell: _nearness(self._turned(self._grid.site(cell))))

    def _turned(self, point: SolidPoint) -> SolidPoint:
        return point if self._turn is None else tuple((self._turn @ point).tolist())

    def _pixel(self, point: SolidPoint) -> Point:
        x, y = _projected(self._turned(point))
        return (x - self._origin[0]) * self._size + _MARGIN, (y - self._origin[1]) * self._size + _MARGIN

    def _sphere(self, cell: Position, color: str | None) -> list[Shape]:
        """A ball with a highlight; or with no color, a bead that marks its place."""
        x, y = self._pixel(self._grid.middle(cell))
        radius = self._size / 2
        if color is None:
            return [disc(x, y, radius / 4, palette.EMPTY, palette.DARK_SQUARE, 0.7)]
        return [
            disc(x, y, radius, palette.mixed(color, palette.INK, 0.15), palette.mixed(color, palette.INK, 0.55), 0.7),
            disc(x - radius / 9, y - radius / 9, 0.78 * radius, color),
            disc(x - radius / 3, y - radius / 3, radius / 5, palette.mixed(color, palette.PAPER, 0.6)),
        ]

    def _faces(self, cell: Position, cells: Collection[Position], side: int) -> Iterator[tuple[list[Point], float]]:
        """The faces of a cell that touch no other cell, each with how dark it is.

        With a `side` of 1, those whose outside is seen; with −1, those whose inside is.
        """
        middle = self._grid.middle(cell)
        for near, corners in self._grid.faces(cell):
            if near in cells:
                continue
            right, ahead, up = (side * part for part in self._turned(_normal(corners, middle)))
            if _nearness((right, ahead, up)) > 0:
                yield list(map(self._pixel, corners)), max(0, 0.18 * (1 - up) + 0.15 * right)


def clearest_turn(grid: Grid, cells: Iterable[Position]) -> Array:
    """Of the 24 turns of a cube, the one after which the cells hide each other least; of equals, the lowest."""
    middles = np.array([grid.middle(cell) for cell in cells])

    def faults(turn: Array) -> tuple[float, float]:
        x, y, height = turn @ middles.T
        points = np.transpose(_projected((x, y, height)))
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        return round(float(np.square(np.maximum(0, _HIDING - apart)).sum()), 3), round(float(np.ptp(height)), 3)

    return min(_turns(), key=faults)


@cache
def _turns() -> list[Array]:
    """Reflections are left out, since they would show a piece's mirror image."""
    motions = (np.diag(signs)[list(axes)] for axes in permutations(range(3)) for signs in product((1, -1), repeat=3))
    return [motion for motion in motions if np.linalg.det(motion) > 0]


def _normal(corners: list[SolidPoint], inside: SolidPoint) -> SolidPoint:
    """The direction at right angles to a face that points away from `inside`, with a length of 1."""
    (ax, ay, az), (bx, by, bz) = (map(sub, corner, corners[0]) for corner in corners[1:3])
    x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    length = copysign(hypot(x, y, z), sum(map(mul, (x, y, z), map(sub, corners[0], inside))))
    return x / length, y / length, z / length
