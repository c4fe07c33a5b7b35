"""The grids: squares, hexagons, triangles and spheres, and the list of all.

A new grid is a subclass of `Grid` that is listed in `GRIDS`. It also needs its turns in `plain.py`, by which answers
are checked.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from math import prod
from typing import ClassVar

import numpy as np

from ..core import caps
from ..core.fields import Array, Position
from .grid import Grid, Lettering, Point, SolidPoint
from .motions import Motions, signed_permutations
from .sticks import Sticks
from .tetrahedra import Rhombic, TetraOcta

_HEIGHT = 3**0.5 / 2  # of a triangle with sides of 1


class Square(Grid):
    """Squares, or in layers cubes."""

    name = "square"
    cell_name = "squares"
    has_alike_axes = True
    lettering = Lettering((2, 4), (("+───+", "│L..│", "+───+"),), 3)

    def center(self, cell: Position) -> Point:
        return cell[-1], cell[-2]

    def corners(self, phase: int) -> tuple[Point, ...]:
        return (-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)

    def steps(self, phase: int = 0) -> tuple[Position, ...]:
        if self.dimensions == 2:
            return (1, 0), (0, 1), (-1, 0), (0, -1)
        return (1, 0, 0), (0, 1, 0), (0, 0, 1), (-1, 0, 0), (0, -1, 0), (0, 0, -1)

    def slides(self) -> tuple[Position, ...]:
        return () if self.is_round else self.steps()[: self.dimensions]

    @classmethod
    def _motions(cls, dimensions: int) -> Motions:
        return Motions.of(signed_permutations(dimensions))

    def colorings(self, cells: Array) -> Iterator[tuple[Array, str]]:
        yield cells.sum(axis=1) % 2, "like a checkerboard"

    def sweep(self, cells: Array) -> Array:
        """The shortest side runs fastest."""
        if self.periods:
            return super().sweep(cells)
        return np.lexsort(cells.T[np.argsort(-np.ptp(cells, axis=0), kind="stable")[::-1]])


def _in_layers(steps: Sequence[Position], dimensions: int) -> tuple[Position, ...]:
    """The steps of a flat grid, and in three dimensions also those to the layers above and below."""
    return tuple(steps) if dimensions == 2 else (*((0, *step) for step in steps), (1, 0, 0), (-1, 0, 0))


def _slanted(size: tuple[int, ...], pitch: int, first: int, is_wrapped: bool) -> Array:
    """The cells of a parallelogram: each row starts a column left of the one above, and the top one at `first`.

    `pitch` is the number of columns from cell to cell. On a board that wraps, the rows fill their box.
    """
    *layers, height, count = size
    overhang = 0 if is_wrapped else first
    caps.enforce(prod(size[:-1]) * (pitch * count + overhang), caps.CELLS, "places in the board's box", "size")
    rows, columns = np.ogrid[:height, : pitch * count if is_wrapped else first + pitch * (count - 1) + 1]
    along = columns + rows - first
    is_cell = (along % pitch == 0) & (is_wrapped | ((along >= 0) & (along < pitch * count)))
    return np.broadcast_to(is_cell, (*layers, *is_cell.shape)).copy()


class Hex(Grid):
    """Hexagons in staggered rows; in layers, prisms."""

    name = "hex"
    cell_name = "hexagons"
    lettering = Lettering((2, 2), ((" /.\\ ", "|L..|", " \\./ "),), 3)
    is_typed_by_column = True
    is_staggered = True
    is_checkered = False
    shapes: ClassVar[dict[str, Callable[[int], Iterable[Position]]]] = {
        "hexagon": lambda n: (
            (r, c) for r in range(2 * n - 1) for c in range(abs(r - n + 1), 4 * n - 3 - abs(r - n + 1), 2)
        ),
        "triangle": lambda n: ((r, c) for r in range(n) for c in range(n - 1 - r, n + r, 2)),
    }

    def center(self, cell: Position) -> Point:
        return cell[-1] / 2, cell[-2] * _HEIGHT

    def corners(self, phase: int) -> tuple[Point, ...]:
        third = _HEIGHT / 3
        return (0, -2 * third), (0.5, -third), (0.5, third), (0, 2 * third), (-0.5, third), (-0.5, -third)

    def block(self, size: tuple[int, ...], wrap: bool | str) -> Array:
        return _slanted(size, 2, size[-2] - 1, bool(wrap))

    def steps(self, phase: int = 0) -> tuple[Position, ...]:
        return _in_layers([(0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1)], self.dimensions)

    @classmethod
    def _motions(cls, dimensions: int) -> Motions:
        return Motions.sixfold([[1, 1], [-3, 1]], dimensions)

    def _moved(self, cells: Array) -> Array:
        return self.motions.moved(cells - cells[0])  # a motion turns about a cell, and [0, 0] need not be one

    def colorings(self, cells: Array) -> Iterator[tuple[Array, str]]:
        for dark in range(3):
            yield (cells[:, -1] % 3 == dark).astype(np.int64), "so that every third hexagon is dark"
        yield cells[:, -2] % 2, "in stripes"


class Triangle(Grid):
    """Triangles that point up (phase 0) and down in turn; in layers, prisms."""

    name = "triangle"
    cell_name = "triangles"
    lettering = Lettering((3, 3), (("", "  /\\", " /L.\\", "/____\\"), (" ____", "\\..../", " \\L./", "  \\/")), 2)
    is_typed_by_column = True
    arrows: ClassVar[dict[str, int]] = dict.fromkeys("△▲^", 0) | dict.fromkeys("▽▼v", 1)
    # Each is moved a column to the right where its top row would otherwise start downward.
    shapes: ClassVar[dict[str, Callable[[int], Iterable[Position]]]] = {
        "hexagon": lambda n: (
            (r, c + (n - 1) % 2)
            for r in range(2 * n)
            for inset in [max(n - 1 - r, r - n)]
            for c in range(inset, 4 * n - 1 - inset)
        ),
        "triangle": lambda n: ((r, c + (n - 1) % 2) for r in range(n) for c in range(n - 1 - r, n + r)),
    }
    phase_count = 2
    _SIDE = 1.6
    measure = _SIDE

    def center(self, cell: Position) -> Point:
        return cell[-1] * self._SIDE / 2, (3 * cell[-2] + 2 - self.phase(cell)) / 3 * _HEIGHT * self._SIDE

    def corners(self, phase: int) -> tuple[Point, ...]:
        half = self._SIDE / 2
        third = _HEIGHT * self._SIDE / 3 * (-1 if phase else 1)
        return (0, -2 * third), (half, third), (-half, third)

    def block(self, size: tuple[int, ...], wrap: bool | str) -> Array:
        return _slanted(size, 1, size[-2] // 2 * 2, bool(wrap))  # in an even column, so that each row starts upward

    def steps(self, phase: int = 0) -> tuple[Position, ...]:
        return _in_layers([(0, 1), (-1 if phase else 1, 0), (0, -1)], self.dimensions)

    def phase(self, cell: Position) -> int:
        return (cell[-2] + cell[-1] + self.parity) % 2

    def phases(self, cells: Array) -> Array:
        phases: Array = (cells[..., -2] + cells[..., -1] + self.parity) % 2
        return phases

    def is_shift(self, step: Sequence[int]) -> bool:
        return (step[-2] + step[-1]) % 2 == 0

    def slides(self) -> tuple[Position, ...]:
        return _in_layers([(0, 2), (1, 1), (1, -1)], self.dimensions)[: self.dimensions + 1]

    @classmethod
    def _motions(cls, dimensions: int) -> Motions:
        return Motions.sixfold([[1, 3], [-1, 1]], dimensions)

    def _moved(self, cells: Array) -> Array:
        """A motion turns the centers, whose depth is counted in thirds of a row, about the apex of an upward cell."""
        centers = cells.copy()
        centers[:, -2] = 3 * cells[:, -2] + 2 - self.phases(cells)
        centers[:, -1] = cells[:, -1] + self.parity
        moved = self.motions.moved(centers)
        moved[..., -2] //= 3
        moved[..., -1] -= self.parity
        return moved

    def _at_origin(self, shapes: Array) -> Array:
        corners = shapes.min(axis=-2, keepdims=True)
        corners[..., -1] -= corners[..., -2:].sum(axis=-1) % 2
        shifted: Array = shapes - corners
        return shifted

    def colorings(self, cells: Array) -> Iterator[tuple[Array, str]]:
        yield self.phases(cells), "dark where it points down"


class Spheres(Square):
    """Square layers, each in the hollows of the one before. A single flat layer is just squares."""

    name = "spheres"
    cell_name = "spheres"
    is_round = True
    is_checkered = False
    has_alike_axes = False
    shapes: ClassVar[dict[str, Callable[[int], Iterable[Position]]]] = {
        "pyramid": lambda n: ((layer, r, c) for layer in range(n) for r, c in product(range(n - layer), repeat=2))
    }
    # On these axes, at right angles, the centers are the points with an even sum; and back, times two.
    _TO_SPACE = np.array([[1, 1, 1], [0, 1, -1], [1, 0, 0]])
    _THREEFOLD_AXES = np.array([(1, 1, 1), (1, 1, -1), (1, -1, 1), (-1, 1, 1)])
    _FROM_SPACE = np.array([[0, 0, 2], [1, 1, -1], [1, -1, -1]])

    def center(self, cell: Position) -> Point:
        lift = cell[0] / 2 if len(cell) == 3 else 0
        return cell[-1] + lift, cell[-2] + lift

    def middle(self, cell: Position) -> SolidPoint:
        x, y, z = super().middle(cell)
        return x, y, z / 2**0.5  # balls sink into the hollows of the layer below

    def steps(self, phase: int = 0) -> tuple[Position, ...]:
        if self.dimensions == 2:
            return super().steps()
        onward = (0, 0, 1), (0, 1, 0), (1, 0, 0), (1, -1, 0), (1, 0, -1), (1, -1, -1)
        return *onward, *((-layer, -row, -column) for layer, row, column in onward)

    @classmethod
    def _motions(cls, dimensions: int) -> Motions:
        cubic = signed_permutations(dimensions)
        return Motions.of(cubic if dimensions == 2 else cls._FROM_SPACE @ cubic @ cls._TO_SPACE // 2)

    def forms(self, cells: Array) -> list[Array]:
        """Half a turn about a threefold axis lands every third plane across that axis on the grid again."""
        forms = [cells]
        seen = {self._least_orientation(cells)}
        if self.dimensions == 2:
            return forms
        for form in forms:  # the list grows as it is read, since a turned form may allow a further turn
            points = (form - form[0]) @ self._TO_SPACE.T
            for axis in self._THREEFOLD_AXES:
                if (points @ axis % 3).any():
                    continue
                turned = (np.outer(points @ axis // 3, 2 * axis) - points) @ self._FROM_SPACE.T // 2
                orientation = self._least_orientation(turned)
                if orientation not in seen:
                    seen.add(orientation)
                    forms.append(turned)
        return forms

    def _least_orientation(self, cells: Array) -> bytes:
        """A canonical form of the cells under rotation. The cells keep their order, since their colors go by it."""
        orientations: list[bytes] = [image.tobytes() for image in self.images(cells)[self.motions.allowed("rotate")]]
        return min(orientations)

    def colorings(self, cells: Array) -> Iterator[tuple[Array, str]]:
        yield cells[:, 0] % 2, "layer by layer"

    def sweep(self, cells: Array) -> Array:
        return Grid.sweep(self, cells)


GRIDS: dict[str, type[Grid]] = {
    grid.name: grid for grid in (Square, Hex, Triangle, Spheres, Rhombic, TetraOcta, Sticks)
}
