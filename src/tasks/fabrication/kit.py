"""What has to be made: each copy of each piece, lying as flat as it can, and the tray."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection, JoinType

from ...core import caps
from ...core.errors import InputError, quoted, warn
from ...core.fields import Position
from ...core.puzzle import Puzzle
from ...geometry.grid import Point
from ...pieces import Shape
from ...puzzles.tiling.look import shown_cells
from ...puzzles.tiling.puzzle import Tiling
from .measures import millimeters

# All lengths are in millimeters.
CELL = 15.0  # across a cell, by default
GAP = 0.2  # the clearance between two pieces, by default
SPACING = 4.0  # between the parts on a sheet or a bed
_WELD = 1e-4  # closes the cracks that rounding leaves between cells


class Part(NamedTuple):
    name: str
    colors: dict[Position, str]  # of each cell; "" for plain


class Kit:
    """The parts to make for a tiling, and their measures. Plans are seen from above with y running up, as in CAD."""

    def __init__(self, puzzle: Puzzle, cell: float | None, gap: float | None) -> None:
        if not isinstance(puzzle, Tiling):
            raise InputError("only a tiling has pieces to make")
        self.layout, self.grid = puzzle.layout, puzzle.layout.grid
        for piece in self.layout.pieces:
            if piece.others:
                raise InputError(f"piece {quoted(piece.name)} has several `shapes`, which do not tell how to make it")
        self.cell = millimeters(CELL if cell is None else cell, 1, 1000, "cell")
        self.gap = millimeters(GAP if gap is None else gap, 0, self.cell / 4, "gap")
        self.wall = max(3.0, self.cell / 2)
        self._scale = self.cell / self.grid.measure
        copies = [(piece, self._copies(piece)) for piece in self.layout.pieces]
        cells = int(self.layout.cells.sum()) + sum(times * len(piece.cells) for piece, times in copies)
        caps.enforce(cells, caps.MADE_CELLS, "cells to make")
        self.parts: list[Part] = []
        for piece, times in copies:
            if times:
                self.parts += [self._laid_flat(piece)] * times

    def _copies(self, piece: Shape) -> int:
        """How many copies to make: as many as the piece allows and the board has room for."""
        fitting = max(piece.least, int(self.layout.cells.sum()) // len(piece.cells))
        return fitting if piece.most is None else min(piece.most, max(1, fitting))

    def _laid_flat(self, piece: Shape) -> Part:
        """The piece turned to have the fewest layers, and then the most cells at the bottom."""
        grid, cells = self.grid, np.array(piece.cells)
        if not grid.is_connected(piece.cells):
            raise InputError(f"piece {quoted(piece.name)} would fall apart, as its cells are not all joined")
        if grid.dimensions == 3 and cells[:, 0].any():
            orientations = grid.images(cells)[grid.motions.allowed("rotate")]
            cells = min(
                orientations, key=lambda orientation: (orientation[:, 0].max(), np.count_nonzero(orientation[:, 0]))
            )
        colors = (self.layout.color_names[color] for color in piece.colors)
        return Part(piece.name, dict(zip(map(tuple, cells.tolist()), colors, strict=True)))

    def tray_cells(self) -> list[Position]:
        """The cells of the tray. They include blocked cells with labels, since a calendar blocks others on other
        days.
        """
        if self.grid.periods:
            warn("there is no tray, since the board wraps")
            return []
        return list(map(tuple, np.argwhere(shown_cells(self.layout)).tolist()))

    def tray_words(self, cells: Iterable[Position]) -> list[tuple[Point, str]]:
        """What to engrave on the tray's floor: each cell's label, or else its color's letter, after its place."""
        layout = self.layout
        words = {cell: layout.labels.get(cell) or layout.color_names[layout.colors[cell]] for cell in cells}
        return [(self.center(cell), word) for cell, word in words.items() if word]

    def letter_size(self, word: str) -> float:
        """The size of type in which a word stays within its cell."""
        corners = np.array(self.grid.corners(0))
        middles = (corners + np.roll(corners, 1, axis=0)) / 2  # of the sides
        across = 2 * float(np.linalg.norm(middles, axis=1).min()) * self._scale
        return max(across, self.cell / 2) * min(1 / 3, 1.3 / len(word))

    def center(self, cell: Position) -> Point:
        x, y = self.grid.center(cell)
        return x * self._scale, -y * self._scale

    def vertices(self, cell: Position) -> np.ndarray:
        """The corners of a cell in space."""
        corners = sorted({corner for _, face in self.grid.faces(cell) for corner in face})
        return np.array([(x * self._scale, -y * self._scale, z * self._scale) for x, y, z in corners])

    def section(self, cells: Iterable[Position]) -> CrossSection:
        """The union of these cells, seen from above."""
        cells = list(cells)
        outlines = [
            np.array(self.center(cell))
            + np.array(self.grid.corners(self.grid.phase(cell))) * [self._scale, -self._scale]
            for cell in cells
        ]
        outlines += [np.array(joint) * [self._scale, -self._scale] for joint in self.grid.joints(cells)]
        return grown(grown(CrossSection(list(map(_anticlockwise, outlines))), _WELD), -_WELD)

    def frame(self, opening: CrossSection) -> CrossSection:
        """A rectangle round the tray's opening."""
        left, bottom, right, top = opening.bounds()
        return grown(CrossSection.square((right - left, top - bottom)).translate((left, bottom)), self.wall)


def grown(section: CrossSection, by: float) -> CrossSection:
    """The region with its border moved outward by this much, or inward if it is negative. Corners stay sharp."""
    return section.offset(by, JoinType.Miter, 3).simplify(_WELD / 10) if by else section


def _anticlockwise(corners: np.ndarray) -> np.ndarray:
    (x, y), (next_x, next_y) = corners[1:3] - corners[0]
    return corners if x * next_y > y * next_x else corners[::-1].copy()


def layers_of(cells: Iterable[Position]) -> list[list[Position]]:
    """The cells by layer, from the bottom up."""
    layers = defaultdict(list)
    for cell in cells:
        layers[cell[:-2]].append(cell)
    return [layers[key] for key in sorted(layers)]


def shelved(bounds: Sequence[Sequence[float]]) -> list[Point]:
    """Shelf packing: the shifts that lay boxes out in rows, the tallest first, from the origin down.

    Each box is given as left, bottom, right and top.
    """
    sizes = [(right - left + SPACING, top - bottom + SPACING) for left, bottom, right, top in bounds]
    room = max(1.25 * sum(width * height for width, height in sizes) ** 0.5, *(width for width, _ in sizes))
    shifts = [(0.0, 0.0)] * len(sizes)
    x = y = lowest = 0.0
    for index in sorted(range(len(sizes)), key=lambda index: -round(sizes[index][1], 3)):
        if x + sizes[index][0] > room:
            x, y = 0, lowest
        shifts[index] = x - bounds[index][0], y - bounds[index][3]
        x += sizes[index][0]
        lowest = min(lowest, y - sizes[index][1])
    return shifts
