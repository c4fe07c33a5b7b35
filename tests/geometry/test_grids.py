"""Every grid, held to a brute force that knows only where the cells' centers are in space."""

import gzip
from functools import cache
from itertools import permutations, product
from math import dist, isclose, sqrt
from random import Random

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image

import xomino

BACKENDS = ("native", "cpsat", "pysat")
HEIGHT = 1.5  # of a prism; no distance in a layer equals it, so no piece stands up


def center(grid, cell):
    *layer, row, column = cell
    z = layer[0] if layer else 0
    if grid == "spheres":
        return row + z / 2, column + z / 2, z / sqrt(2)
    if grid == "hex":
        return row * sqrt(3) / 2, column / 2, z * HEIGHT
    if grid == "triangle":
        return row * 1.5 + (1 if (row + column) % 2 == 0 else 0.5), column * sqrt(3) / 2, z * HEIGHT
    return row, column, z


def touch(grid, a, b):
    is_stacked = grid != "spheres" and a[-2:] == b[-2:] and abs(a[0] - b[0]) == 1
    return is_stacked or isclose(dist(center(grid, a), center(grid, b)), 1)


def distances(grid, cells):
    return [round(dist(center(grid, a), center(grid, b)), 6) for a in cells for b in cells]


def tilings(grid, board, pieces):
    """Two groups of cells are one free piece if their distances agree."""
    places = [
        {frozenset(group) for group in permutations(board, len(piece)) if distances(grid, group) == wanted}
        for piece, wanted in ((piece, distances(grid, piece)) for piece in pieces)
    ]

    @cache
    def ways(left):
        fitting = (group for group in set().union(*places) if min(left) in group and group <= left)
        return sum(ways(left - group) for group in fitting) if left else 1

    return ways(frozenset(board))


BOARDS = {
    "hex": ("hex", [(r, c) for r in range(3) for c in range(8) if (r + c) % 2 == 0]),
    "triangle": ("triangle", list(product(range(3), range(4)))),
    "spheres": ("spheres", [(z, r, c) for z in range(3) for r in range(3 - z) for c in range(3 - z)]),
    "hex prisms": ("hex", [(z, r, c) for z in range(2) for r in range(2) for c in range(6) if (r + c) % 2 == 0]),
    "triangle prisms": ("triangle", list(product(range(2), range(2), range(3)))),
    "cubes": ("square", list(product(range(2), range(2), range(3)))),
}


def picture(cells, marks):
    box = np.full(np.max(cells, axis=0) + 1, "_")
    box[tuple(np.transpose(cells))] = marks
    return np.apply_along_axis("".join, -1, box).tolist()


def grown(random, grid, board, size):
    piece = [random.choice(board)]
    while len(piece) < size:
        piece.append(random.choice([at for at in board if at not in piece and any(touch(grid, at, b) for b in piece)]))
    return piece


@pytest.mark.parametrize("name", BOARDS)
def test_counts_of_tilings(name):
    (grid, board), random, counts = BOARDS[name], Random(name), []
    for backend in (*BACKENDS, "native", "native"):
        pieces = [grown(random, grid, board, size) for size in (2, 3)]
        entries = [{"cells": piece, "count": "any"} for piece in pieces]
        tiling = xomino.Tiling(grid=grid, board=picture(board, "#"), pieces=entries, orient="free")
        counts.append(tilings(grid, board, pieces))
        if backend == "native" or counts[-1] < 400:
            assert xomino.count(tiling, backend).count == counts[-1], pieces
        assert xomino.solve(tiling, backend).status == ("feasible" if counts[-1] else "infeasible")
    assert any(counts)


@pytest.mark.parametrize("name", BOARDS)
def test_fewest_presses(name):
    (grid, board), random = BOARDS[name], Random(name)
    links = np.array([[a == b or touch(grid, a, b) for b in board] for a in board], int)
    presses = np.array(list(product((0, 1), repeat=len(board))))
    for backend in BACKENDS:
        lights = random.choice(presses) @ links % 2
        fewest = presses[(presses @ links % 2 == lights).all(axis=1)].sum(axis=1).min()
        flip = xomino.Flip(grid=grid, board=picture(board, lights.astype(str)))
        assert xomino.solve(flip, backend).objective == fewest


@pytest.mark.parametrize(
    ("name", "size"),
    {
        "octominoes": 369,
        "tetracubes": 8,
        "pentacubes": 29,
        "hexacubes": 166,
        "trihexes": 3,
        "pentahexes": 22,
        "hexahexes": 82,
        "pentiamonds": 4,
        "heptiamonds": 24,
        "one-sided-tetrahexes": 10,
        "one-sided-hexiamonds": 19,
        "one-sided-hexominoes": 60,
    }.items(),
)
def test_sizes_of_the_sets(name, size):
    """OEIS A000105, A000162, A000228, A000577, A006535, A006534 and A000988."""
    board = (2, 2, 2) if "cubes" in name else (2, 2)
    assert len(xomino.Tiling(size=board, pieces=name).layout.pieces) == size


@pytest.mark.parametrize(
    ("size", "wrap", "count", "distinct"),
    [((1, 6), "columns", 2, 1), ((6, 1), "rows", 2, 1), ((2, 2), True, 2, 1), ((2, 4), "columns", 9, 4)],
)
def test_dominoes_on_wrapped_boards(size, wrap, count, distinct):
    result = xomino.count(
        xomino.Tiling(size=size, wrap=wrap, pieces=[{"set": "dominoes", "count": "any"}]), distinct=True
    )
    assert (result.count, result.distinct) == (count, distinct)


def test_an_odd_ring_has_no_checkerboard_to_refute_it():
    tiling = xomino.Tiling(board=[".##.#", "#...."], wrap="columns", pieces=[{"set": "dominoes", "count": 2}])
    assert xomino.count(tiling).count == 0
    tiling = xomino.Tiling(board=["#...#"], wrap="columns", pieces="dominoes")
    assert xomino.count(tiling).count == 1


def test_pieces_by_letter():
    forms = ("pentominoes:PUV", [{"set": "pentominoes", "pick": "PUV"}], ["P", "U", "V"])
    assert [xomino.count(xomino.Tiling(size=(3, 5), pieces=form)).count for form in forms] == [4, 4, 4]
    pieces = xomino.Tiling(size=(4, 5), pieces="tetrominoes:IOTLL").layout.pieces
    assert {piece.name: piece.most for piece in pieces} == {"I": 1, "O": 1, "T": 1, "L": 2}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"grid": "hex", "board": ["# #", "# #"]}, r"cell \[1, 0\].*stagger"),
        ({"grid": "triangle", "board": ["^v^", "^v^v"], "pieces": "hexiamonds"}, "points the wrong way"),
        ({"grid": "triangle", "size": (2, 4)}, "trihexes"),
        ({"board": ["# #", " # #", "# #"], "wrap": "rows"}, "even number of rows"),
        ({"size": "hexagon:0"}, "'0' is no side"),
        ({"size": (100_000, 1)}, "board's box"),
        ({"size": (2, 3), "pieces": "trihexes:"}, "after the colon"),
        ({"size": "pyramid:3"}, "unknown shape"),
    ],
)
def test_a_newcomers_mistake_is_named(fields, words):
    with pytest.raises(xomino.InputError, match=words):
        xomino.Tiling(**{"pieces": "trihexes"} | fields)


def test_two_spheres_take_every_orientation_of_their_distance():
    piece = {"cells": [[0, 0, 0], [3, 0, 4]]}
    assert xomino.solve(xomino.Tiling(grid="spheres", size=(6, 2, 2), goal="pack", pieces=[piece])).status == "feasible"


def test_an_answer_needs_no_free_first_column():
    assert xomino.check(xomino.Flip(grid="triangle", size="triangle:4"), "   0\n  010\n 00100\n0100010")


def test_layers_of_a_flip():
    assert xomino.loads("11\n11\n\n1", grid="spheres").game.lights.shape == (2, 2, 2)
    assert xomino.loads("11\n11\n\n10\n01", size=(2, 2, 2)).game.lights.shape == (2, 2, 2)
    assert xomino.solve(xomino.Flip(size=(2, 1, 2), costs=[["22"], ["22"]])).objective == 8


def test_an_empty_rule_on_a_cylinder():
    assert xomino.solve(xomino.Flip(size=(3, 3), wrap="columns", rule=["000"] * 3)).status == "infeasible"


def test_a_rule_that_the_grid_lacks_is_refused():
    with pytest.raises(xomino.InputError, match="plus or neighbors"):
        xomino.Flip(grid="hex", size="hexagon:2", rule="knight")


@pytest.mark.parametrize(
    "name",
    [
        "flip/hexagon",
        "flip/cube",
        "tiling/tetrahexes",
        "tiling/hexiamonds",
        "tiling/kanoodle-pyramid",
        "tiling/cylinder",
    ],
)
def test_each_task_on_each_grid(name, tmp_path, run):
    puzzle = xomino.load(ROOT / f"problems/{name}.toml")
    result = xomino.solve(puzzle)
    assert xomino.check(xomino.loads(xomino.export(puzzle, "json")), result.to_dict()["solution"])
    assert xomino.solve(puzzle, hint=True).hint
    assert run("solve", puzzle.source, "--picture", tmp_path / "solved.png").status == 0
    assert len(Image.open(tmp_path / "solved.png").convert("RGB").getcolors(1 << 24)) > 4


@pytest.mark.parametrize(("kind", "grid"), [*product(("flip", "tiling"), ("hex", "triangle"))])
def test_a_generated_puzzle_has_a_solution(kind, grid):
    puzzle = xomino.generate(kind, grid=grid, size="hexagon:3", seed=1)
    assert xomino.solve(xomino.loads(xomino.export(puzzle, "toml"))).solution


@pytest.mark.parametrize(
    ("number", "sides", "piece", "board", "count"),
    [(1, (4, 2, 1), "##______", "_###_###", 2), (2, (2, 2, 2), "#__#____", "#__#_##_", 3)],
    ids=["a hexagon of prisms", "a tetrahedron of spheres"],
)
def test_burrtools_grids(tmp_path, number, sides, piece, board, count):
    shapes = "".join('<voxel x="{}" y="{}" z="{}" type="0">{}</voxel>'.format(*sides, each) for each in (piece, board))
    problem = f'<shapes><shape id="0" count="{board.count("#") // 2}"/></shapes><result id="1"/>'
    xml = f'<puzzle version="2"><gridType type="{number}"/><shapes>{shapes}</shapes>'
    xml += f"<problems><problem>{problem}</problem></problems></puzzle>"
    (tmp_path / "made.xmpuzzle").write_bytes(gzip.compress(xml.encode()))
    assert xomino.count(xomino.load(tmp_path / "made.xmpuzzle")).count == count
