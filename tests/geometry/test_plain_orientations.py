"""Replay's own list of a piece's orientations, against a search for congruent copies that knows only distances."""

import random
from itertools import product
from math import dist, isclose

import numpy as np
import pytest

from xomino.geometry import GRIDS, plain


def point(grid, cell):
    """A cell's center in space. A prism's height is unlike any flat distance, so no copy can stand on its side."""
    height = {"square": 1, "spheres": 0.5**0.5, "hex": 1.37, "triangle": 1.37}[grid.name]
    return (*grid.center(cell), *(layer * height for layer in cell[:-2]))


def random_piece(grid, size, rng):
    """Connected cells, each a neighbor of an earlier one."""
    cells = [(0,) * grid.dimensions]
    while len(cells) < size:
        cell = rng.choice(grid.around(rng.choice(cells)))
        if cell not in cells:
            cells.append(cell)
    return tuple(cells)


def congruent_copies(grid, piece):
    """Each list of cells with the piece's distances that starts at the origin, or at the other triangle beside it."""
    origin = piece[0]
    copies = [[origin], [(*origin[:-1], 1)]] if grid.name == "triangle" else [[origin]]
    for index in range(1, len(piece)):
        wanted = [dist(point(grid, piece[index]), point(grid, cell)) for cell in piece[:index]]
        parent = next(at for at in range(index) if piece[index] in grid.around(piece[at]))
        copies = [
            [*copy, new]
            for copy in copies
            for new in grid.around(copy[parent])
            if all(isclose(dist(point(grid, new), point(grid, old)), d) for old, d in zip(copy, wanted, strict=True))
        ]
    return copies


def is_reflected(grid, piece, copy):
    before, after = (np.array([point(grid, cell) for cell in cells]) for cells in (piece, copy))
    return np.linalg.det((before - before[0]).T @ (after - after[0])) < -1e-6


@pytest.mark.parametrize(("name", "dimensions"), list(product(("square", "hex", "triangle", "spheres"), (2, 3))))
def test_the_orientations_are_just_the_congruent_copies(name, dimensions):
    grid = GRIDS[name](dimensions)
    rng = random.Random(1)
    for size in (2, 3, 4, 4, 5, 5, 6, 6):
        piece = random_piece(grid, size, rng)
        colors = tuple(range(size))  # a color for each cell, so that symmetric orientations differ
        free = congruent_copies(grid, piece)
        rotated = [copy for copy in free if not is_reflected(grid, piece, copy)]
        for orient, copies in {"free": free, "rotate": rotated, "fixed": [piece]}.items():
            expected = {}
            for copy in copies:
                ordered = sorted(copy)
                expected.setdefault(plain.outline(grid, ordered), set()).add(tuple(map(copy.index, ordered)))
            assert plain.orientations(grid, piece, colors, orient, colors) == expected, (piece, orient)


@pytest.mark.parametrize("like", GRIDS.values())
def test_an_unknown_grid_is_an_error(like):
    class Cairo(like):
        name = "cairo"

    grid = Cairo(like.possible_dimensions[0])
    cell = grid.cell_of_phase(0)
    with pytest.raises(NotImplementedError, match="cairo"):
        plain.orientations(grid, (cell,), (0,), "rotate", (0,))
    with pytest.raises(NotImplementedError, match="cairo"):
        plain.mirrored(grid, cell)
