"""Where the cells of a board lie in its drawing, on any grid."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from ..core.fields import Array, Position
from ..geometry import Grid
from ..geometry.grid import Point
from .scene import Polygon, Scene, Shape, disc, flowed, titled


class Plan:
    """A board seen from above: the place of each cell in pixels, and a scene to draw on for each layer.

    All layers have the same frame. A cell is `size` pixels across.
    """

    def __init__(self, grid: Grid, is_cell: Array, room: float, sizes: tuple[float, float], margin: float = 3) -> None:
        """The board takes about `room` pixels on its longer side, with a cell's size within the two `sizes`."""
        self.grid = grid
        self.cells = list(map(tuple, np.argwhere(is_cell).tolist()))
        self.margin = margin
        boxes = np.array([(np.min(outline, axis=0), np.max(outline, axis=0)) for outline in grid.outlines()])
        corners = boxes[grid.phases(np.array(self.cells))]
        points = (np.array([grid.center(cell) for cell in self.cells])[:, None] + corners).reshape(-1, 2)
        self._origin = points.min(axis=0).tolist()
        extent = np.ptp(points, axis=0)
        self.size = float(np.clip(room // extent.max(), *sizes))
        width, height = (extent * self.size + 2 * margin).tolist()
        self.layers = [Scene(width, height) for _ in range(len(is_cell) if is_cell.ndim == 3 else 1)]

    def _pixel(self, point: Point) -> Point:
        x, y = point[0] - self._origin[0], point[1] - self._origin[1]
        return x * self.size + self.margin, y * self.size + self.margin

    def center(self, cell: Position) -> Point:
        return self._pixel(self.grid.center(cell))

    def sides(self, cell: Position) -> Iterator[tuple[Position, Point, Point]]:
        """For each side of a cell: the neighbor beyond it, and its two ends."""
        return ((near, self._pixel(start), self._pixel(end)) for near, start, end in self.grid.sides(cell))

    def tile(self, cell: Position, share: float, fill: str, stroke: str, thickness: float) -> Shape:
        """The cell's own shape, at this share of its full size."""
        x, y = self.center(cell)
        scale = share * self.size
        if self.grid.is_round:
            return disc(x, y, scale / 2, fill, stroke, thickness)
        corners = [(x + scale * across, y + scale * down) for across, down in self.grid.corners(self.grid.phase(cell))]
        return Polygon(corners, fill, stroke, thickness)

    def joints(self, cells: Iterable[Position], fill: str, stroke: str, thickness: float) -> list[Shape]:
        """What holds these cells together, where their tiles do not touch."""
        return [Polygon(list(map(self._pixel, joint)), fill, stroke, thickness) for joint in self.grid.joints(cells)]

    def add(self, cell: Position, *shapes: Shape) -> None:
        """Adds shapes to the layer that this cell is in."""
        self.layers[cell[0] if len(cell) == 3 else 0].add(*shapes)

    def scene(self, has_titles: bool = True) -> Scene:
        """The whole drawing, with the layers side by side."""
        if len(self.layers) == 1:
            return self.layers[0]
        if not has_titles:
            return flowed(self.layers, 400, 4)
        return flowed([titled(layer, f"layer {z}") for z, layer in enumerate(self.layers)], 900)
