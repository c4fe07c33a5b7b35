"""Sheets of solutions, cutting sheets, meshes and BurrTools files."""

import re
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
import trimesh
from pypdf import PdfReader

import xomino
from xomino import InputError, Tiling

SVG = "{http://www.w3.org/2000/svg}"
RING = {
    "size": (3, 3),
    "pieces": [{"name": "<ring> & $x$", "shape": ["###", "#.#", "###"]}, {"name": "dot", "shape": "#"}],
}


def bundled(name):
    return xomino.load(f"problems/tiling/{name}.toml")


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def test_a_paged_sheet_holds_every_solution_and_a_poster_says_that_it_does_not(run, tmp_path):
    listing = "solve", "problems/tiling/pentominoes-4x15.toml", "--limit", 120, "--distinct", "--json", "--picture"
    assert run(*listing, "all.pdf").err == ""
    assert re.search(r"\b120\b", pages(tmp_path / "all.pdf")[-1])
    assert "only the first 100" in run(*listing, "all.svg").err


@pytest.mark.parametrize(
    "puzzle", [xomino.load("problems/coins/coins-2x2.toml"), Tiling(**RING), xomino.Flip(size=(150, 150))]
)
def test_any_picture_may_be_a_pdf_whose_text_is_text(puzzle, tmp_path):
    xomino.draw(xomino.solve(puzzle.model_copy(update={"name": r"$a_1$ \bf Ünï"})), tmp_path / "one.pdf")
    assert r"$a_1$ \bf Ünï" in pages(tmp_path / "one.pdf")[0]


def test_the_library_draws_solutions_only_if_they_are_right(tmp_path):
    puzzle = bundled("pentominoes-3x20")
    xomino.draw(puzzle, tmp_path / "two.svg", solutions=xomino.solutions(puzzle, distinct=True))
    assert (tmp_path / "two.svg").read_text("utf-8").count(">X<") == 2
    with pytest.raises(InputError, match="solution 1"):
        xomino.draw(puzzle, tmp_path / "no.svg", solutions=xomino.solutions(bundled("pentominoes-4x15")))


def outlines(text):
    """By title, the area inside each path, and its box."""
    found = []
    for path in ElementTree.fromstring(text).iter(f"{SVG}path"):
        *loops, rest = path.get("d").split("Z")
        assert not rest
        loops = [np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", loop), float) for loop in loops]
        area = sum((x * np.roll(y, 1) - y * np.roll(x, 1)).sum() / 2 for x, y in (loop.T for loop in loops))
        found.append((path.find(f"{SVG}title").text, abs(area), np.vstack(loops).min(0), np.vstack(loops).max(0)))
    return found


def test_a_cutting_sheet_is_in_millimeters_with_the_gap_taken_off():
    text = xomino.export(Tiling(**RING), "cut", cell=10, gap=1)
    root, areas = ElementTree.fromstring(text), {name: area for name, area, _, _ in outlines(text)}
    assert root.get("viewBox") == f"0 0 {root.get('width')[:-2]} {root.get('height').removesuffix('mm')}"
    wanted = {"tray": 41**2 - 31**2, "base plate": 41**2, "piece <ring> & $x$": 29**2 - 11**2, "piece dot": 9**2}
    assert areas == pytest.approx(wanted, abs=0.1)


@pytest.mark.parametrize(
    ("name", "parts"), [("puzzle-a-day", 10), ("hexiamonds", 14), ("tetrahexes", 9), ("01-kass", None)]
)
def test_each_piece_has_one_outline_and_its_own_place(name, parts):
    found = outlines(xomino.export(puzzle := bundled(name), "cut"))
    assert len(found) == (parts or 2 + sum(piece.least for piece in puzzle.layout.pieces))
    for index, (_, _, low, high) in enumerate(found):
        assert (low > 0).all()
        assert all((high < other).any() or (low > far).any() for _, _, other, far in found[:index])


def bodies(text):
    return trimesh.load_mesh(BytesIO(text.encode()), "stl").split(only_watertight=False)


@pytest.mark.parametrize("gap", [0, 0.3])
@pytest.mark.parametrize(
    ("name", "parts"), [("soma", 8), ("bedlam", 14), ("hexiamonds", 13), ("tetrahexes", 8), ("kanoodle-pyramid", 13)]
)
def test_meshes_are_watertight(name, parts, gap):
    made = bodies(xomino.export(bundled(name), "stl", gap=gap))
    assert len(made) == parts
    assert all(body.is_watertight and body.is_winding_consistent and body.volume > 0 for body in made)
    assert all(abs(body.bounds[0][2]) < 1e-3 for body in made)


def test_a_mesh_has_the_gap_taken_off_every_face():
    corner = {"cells": [[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]]}
    piece = min(
        bodies(xomino.export(Tiling(size=(2, 2, 2), pieces=[corner]), "stl", cell=10, gap=1)),
        key=lambda body: body.volume,
    )
    assert (piece.volume, *piece.extents) == pytest.approx((9**3 + 3 * 10 * 9**2, 19, 19, 19), rel=1e-4)


@pytest.mark.parametrize(
    "puzzle",
    [
        *map(bundled, ["soma", "scott", "puzzle-a-day", "hexiamonds", "kanoodle-pyramid"]),
        Tiling(**RING),
        Tiling(
            size=(4, 4), checkered=True, pieces=[{"shape": "wb", "count": 4}, {"shape": ["wb", "bw"], "count": [0, 2]}]
        ),
        Tiling(board=["v^v", "^v^"], grid="triangle", pieces=[{"shape": "v^v"}, {"shape": "^", "count": 3}]),
        Tiling(size=(3, 3), goal="pack", max_empty=3, pieces=[{"shape": "##", "count": "any", "group": "g"}]),
    ],
)
def test_a_burrtools_file_reads_back_as_the_same_puzzle(puzzle):
    again = xomino.loads(text := xomino.export(puzzle, "xmpuzzle"))
    before, after = (xomino.count(each, distinct=True) for each in (puzzle, again))
    assert (before.count, before.distinct) == (after.count, after.distinct)
    assert before.count
    assert [(piece.name, bool(piece.group)) for piece in again.layout.pieces] == [
        (piece.name, bool(piece.group)) for piece in puzzle.layout.pieces
    ]
    assert text.count("<voxel") == 1 + len(puzzle.layout.pieces)


@pytest.mark.parametrize(
    ("puzzle", "to", "options", "words"),
    [
        (bundled("soma"), "cut", {}, "is not flat"),
        (bundled("kanoodle-pyramid"), "cut", {}, "spheres cannot be cut"),
        (Tiling(size=(1, 3), pieces=[{"cells": [[0, 0], [0, 2]]}]), "stl", {}, "would fall apart"),
        (xomino.Flip(size=(2, 2)), "stl", {}, "only a tiling"),
        (Tiling(**RING), "stl", {"gap": 9}, "gap: give a number"),
        (Tiling(**RING), "cut", {"cell": float("nan")}, "cell: give a number"),
        (Tiling(**RING), "cnf", {"cell": 9}, "only cut and stl"),
        (bundled("tetrahexes"), "xmpuzzle", {}, "cannot hold hexagons"),
        (bundled("01-kass"), "xmpuzzle", {}, "cannot hold"),
        (bundled("fault-free"), "xmpuzzle", {}, "cannot hold `rules`"),
    ],
)
def test_what_cannot_be_made_is_refused(puzzle, to, options, words):
    with pytest.raises(InputError, match=words):
        xomino.export(puzzle, to, **options)


def test_the_library_says_what_is_wrong_with_its_arguments(tmp_path):
    flip = xomino.Flip(size=(2, 2))
    for cause, call in {
        "is no puzzle": lambda: xomino.export("soma.toml", "stl"),
        "`load` reads": lambda: xomino.generate("tiling", from_="soma.toml"),
        "no such folder": lambda: xomino.draw(flip, tmp_path / "missing/a.svg"),
        "nothing to draw": lambda: xomino.draw([], tmp_path / "a.svg"),
    }.items():
        with pytest.raises(xomino.InputError, match=cause):
            call()
