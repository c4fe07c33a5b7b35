"""The rhombic and tetrahedral-octahedral grids, against a brute force that knows only which positions are cells."""

import io
import random
from functools import cache
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest
import trimesh
from conftest import GANAK

import xomino
from xomino import InputError, Tiling
from xomino.geometry import GRIDS
from xomino.render.scene import Polygon
from xomino.render.solid import View

NAMES = ["rhombic", "tetra-octa"]
SIDES = {"rhombic": 5, "tetra-octa": 3}
PROBLEMS = {"rhombic": "rhombic-cube", "tetra-octa": "tetra-octa-block"}


def bundled(name):
    return xomino.load(Path(__file__).parents[2] / "problems" / "tiling" / f"{name}.toml")


def is_cell(name, at):
    if name == "rhombic":
        return sorted(min(x % 5, 4 - x % 5) for x in at) == [0, 1, 2]
    inside = [x % 3 for x in at]
    return inside == [1, 1, 1] or (1 not in inside and (inside.count(2) + sum(x // 3 for x in at)) % 2 == 1)


def cells_in(name, cubes):
    return [at for at in np.ndindex(*(SIDES[name] * count for count in cubes)) if is_cell(name, at)]


@cache
def maps_the_grid_onto_itself(name, axes, signs, shift):
    images = np.array(cells_in(name, (2, 2, 2)))[:, axes] * signs + shift
    return all(is_cell(name, at) for at in images.tolist())


def images_within(name, cells, board, may_reflect):
    """Each map from these cells into the board that a motion of the whole grid makes."""
    for axes, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        if not may_reflect and np.linalg.det(np.eye(3)[list(axes)] * signs) < 0:
            continue
        turned = np.array(cells)[:, axes] * signs
        for shift in np.array(board) - turned[0]:
            image = list(map(tuple, (turned + shift).tolist()))
            small_shift = tuple((shift % (2 * SIDES[name])).tolist())
            if set(image) <= set(board) and maps_the_grid_onto_itself(name, axes, signs, small_shift):
                yield dict(zip(cells, image, strict=True))


def brute_force(name, board, pieces, orient):
    """The number of solutions, and of those that differ by more than a symmetry. Equal pieces are interchangeable."""
    places = [
        frozenset(frozenset(image.values()) for image in images_within(name, piece, board, orient == "free"))
        for piece in pieces
    ]
    partial = {frozenset()}
    for own in places:
        partial = {laid | {new} for laid in partial for new in own if all(map(new.isdisjoint, laid))}
    symmetries = list(images_within(name, board, board, True))
    orbits = {
        frozenset(partial & {frozenset(frozenset(map(to.get, own)) for own in laid) for to in symmetries})
        for laid in partial
    }
    return len(partial), len(orbits)


def random_case(name, seed):
    """A block of cubes, cut into a few connected pieces."""
    rng = random.Random(seed)
    size = rng.choice([(1, 1, 1), (1, 1, 2)] if name == "rhombic" else [(1, 1, 3), (2, 1, 2), (1, 2, 2), (2, 2, 2)])
    board = cells_in(name, size)
    pieces = [[cell] for cell in rng.sample(board, 4)]
    free = set(board).difference(*pieces)
    while free:
        piece = rng.choice(pieces)
        near = sorted(free.intersection(GRIDS[name](3).around(rng.choice(piece))))
        piece += near[:1]
        free -= set(near[:1])
    return size, board, pieces


def listed(pieces):
    return [{"name": name, "shape": list(map(list, piece))} for name, piece in zip("ABCD", pieces, strict=True)]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("seed", range(6))
def test_counts_agree_with_brute_force(name, seed):
    size, board, pieces = random_case(name, seed)
    orient = ["rotate", "free"][seed % 2]
    result = xomino.count(Tiling(grid=name, size=size, pieces=listed(pieces), orient=orient), distinct=True)
    assert (result.count, result.distinct) == brute_force(name, board, pieces, orient)


@pytest.mark.parametrize("name", NAMES)
def test_the_bundled_problem_has_the_counts_of_brute_force(name):
    puzzle = bundled(PROBLEMS[name])
    board = list(map(tuple, np.argwhere(puzzle.layout.cells).tolist()))
    pieces = [piece.cells for piece in puzzle.layout.pieces for _ in range(piece.least)]
    result = xomino.count(puzzle, distinct=True)
    assert (result.count, result.distinct) == brute_force(name, board, pieces, "rotate")


@pytest.mark.parametrize("name", NAMES)
def test_the_cells_fill_space_and_meet_face_to_face(name):
    grid = GRIDS[name](3)
    cells = cells_in(name, (2, 2, 2))
    assert np.argwhere(grid.block((2, 2, 2), False)).tolist() == list(map(list, cells))
    vertices = np.array([grid.vertices(cell) for cell in cells])
    assert abs(np.linalg.det(vertices[:, 1:] - vertices[:, :1])).sum() / 6 == pytest.approx(4**3)
    for cell in cells:
        faces = dict(grid.faces(cell))
        assert [len(corners) for corners in faces.values()] == [3] * 4
        assert all(sorted(dict(grid.faces(near))[cell]) == sorted(corners) for near, corners in faces.items())


@pytest.mark.parametrize("name", NAMES)
def test_a_drawn_cube_shows_three_whole_faces(name):
    cells = cells_in(name, (1, 1, 1))
    scene = View(GRIDS[name](3), cells, 200).scene(dict.fromkeys(cells, "#ff8080"))
    fills = [shape.fill for shape in scene.shapes if isinstance(shape, Polygon)]
    assert [fills.count(fill) for fill in set(fills)] == [4 if name == "rhombic" else 2] * 3


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("to", ["xmpuzzle", "toml", "json"])
def test_a_written_file_is_the_same_puzzle(name, to):
    puzzle = bundled(PROBLEMS[name])
    again = xomino.loads(xomino.export(puzzle, to), format={"xmpuzzle": "burrtools"}.get(to, to)).layout
    assert again.grid == puzzle.layout.grid
    assert np.array_equal(again.cells, puzzle.layout.cells)
    assert [set(piece.cells) for piece in again.pieces] == [set(piece.cells) for piece in puzzle.layout.pieces]


@pytest.mark.parametrize("name", NAMES)
def test_meshes_are_closed_and_the_pieces_fill_the_board(name):
    puzzle = bundled(PROBLEMS[name])
    text = xomino.export(puzzle, "stl", cell=20, gap=0.02)
    bodies = trimesh.load(io.BytesIO(text.encode()), "stl").split(only_watertight=False)
    assert all(body.is_volume for body in bodies)
    *pieces, _tray = sorted(body.volume for body in bodies)
    assert len(pieces) == sum(piece.least for piece in puzzle.layout.pieces)
    assert 0.98 < sum(pieces) / (puzzle.layout.cells.size / SIDES[name] ** 3 * 20**3) < 1


@pytest.mark.parametrize("name", NAMES)
def test_a_roomy_packing_keeps_each_piece_on_the_grid(name):
    _, _, pieces = random_case(name, 0)
    puzzle = Tiling(grid=name, size=(6, 6, 6), goal="pack", pieces=listed(pieces))
    assert xomino.solve(puzzle).status == "feasible"


def test_a_piece_that_is_a_little_too_long_fits_nowhere():
    pieces = [{"cells": [[0, 2, 1], [0, 2, 6]]}]
    assert xomino.count(Tiling(grid="rhombic", size=(1, 1, 1), goal="pack", pieces=pieces)).count == 0


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"size": (2, 2)}, r"\[layers, rows, columns\]"),
        ({"size": (90, 90, 90)}, "places in the board's box"),
        ({"size": (1, 1, 1), "wrap": True}, "cannot wrap"),
        ({"board": "##\n##"}, "no cell here"),
        ({"size": (1, 1, 1), "pieces": [{"shape": "##"}]}, "no cell here"),
        ({"size": (1, 1, 1), "pieces": [{"shape": [[2, 2, 2]]}]}, "is not the place"),
    ],
)
def test_bad_input_is_refused(fields, words):
    with pytest.raises(InputError, match=words):
        xomino.solve(Tiling(**{"grid": "rhombic", "pieces": [{"shape": [[0, 1, 2]], "count": 24}]} | fields))


def test_they_are_neither_taken_apart_nor_cut_from_a_sheet():
    puzzle = bundled("rhombic-cube")
    with pytest.raises(InputError, match="not on rhombic tetrahedra"):
        xomino.solve(puzzle, disassemble=True)
    with pytest.raises(InputError, match="cannot be cut from a sheet"):
        xomino.export(puzzle, "cut")


@pytest.mark.parametrize("backend", ["cpsat", "pysat", GANAK])
def test_other_backends_count_alike(backend):
    """Some of the symmetries leave no placement at all, and so a formula with no variables."""
    result = xomino.count(bundled("tetra-octa-block"), distinct=True, backend=backend)
    assert (result.count, result.distinct) == (8, 2)
