"""What is cut or printed, measured by Shapely and Trimesh."""

import re
from functools import reduce
from io import BytesIO
from itertools import combinations, permutations, product
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
import trimesh
from shapely.affinity import rotate, translate

import xomino
from xomino import InputError, Tiling
from xomino.tasks.compare.digits import significant, timing
from xomino.tasks.fabrication import nesting

SVG = "{http://www.w3.org/2000/svg}"
CALENDAR = "problems/tiling/puzzle-a-day.toml"
PAIR = Tiling(size=(2, 2), pieces=[{"shape": "##", "count": 2}])


def region(loops):
    """What lies inside an odd number of these loops."""
    return reduce(shapely.symmetric_difference, map(shapely.Polygon, loops), shapely.Polygon())


def points(text):
    return np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", text), float)


def sheets_of(text):
    """For each sheet, the name of each cut path and the region within it."""
    sheets = []
    for group in ElementTree.fromstring(text).findall(f"{SVG}g"):
        sheets.append([])
        for path in group.iter(f"{SVG}path"):
            *loops, unclosed = path.get("d").split("Z")
            assert not unclosed
            assert all(shapely.LinearRing(points(loop)).is_simple for loop in loops)
            sheets[-1].append((path.find(f"{SVG}title").text, region(map(points, loops))))
    return sheets


def check_nested(text, width, height):
    sheets = sheets_of(text)
    for sheet in sheets:
        assert sheet
        assert all(shapely.box(1.99, 1.99, width - 1.99, height - 1.99).contains(shape) for _, shape in sheet)
        assert all(one.distance(other) > 1.99 for (_, one), (_, other) in combinations(sheet, 2))
    return sheets


def squares(cells, side):
    return shapely.union_all([shapely.box(x * side, y * side, (x + 1) * side, (y + 1) * side) for y, x in cells])


def laid_on(shape, target):
    """The shape turned, perhaps turned over, and moved to match the target as well as it can."""
    images = [rotate(face, 90 * turn) for face in (shape, shapely.affinity.scale(shape, -1)) for turn in range(4)]
    shifts = [np.subtract(target.envelope.centroid.coords[0], image.envelope.centroid.coords[0]) for image in images]
    moved = [translate(image, *shift) for image, shift in zip(images, shifts, strict=True)]
    return min(moved, key=lambda image: (image ^ target).area)


@pytest.mark.parametrize("kerf", [0.1, 0.6])
def test_after_the_kerf_the_pieces_fit_the_tray_with_the_stated_play(kerf):
    puzzle = xomino.load(CALENDAR)
    (sheet,) = check_nested(xomino.export(puzzle, "cut", cell=20, gap=0.3, kerf=kerf, sheet="600x400"), 600, 400)
    parts = {name: shape.buffer(-kerf / 2, join_style="mitre") for name, shape in sheet}
    assert parts["base plate"].area == pytest.approx(160.3**2, abs=0.5)
    assert shapely.Polygon(parts["tray"].exterior).area == pytest.approx(160.3**2, abs=0.5)
    opening = laid_on(shapely.Polygon(parts["tray"].interiors[0]), squares(puzzle.layout.labels, 20))
    pieces = []
    for name, cells in xomino.solve(puzzle).solution.placements:
        pieces.append(laid_on(parts[f"piece {name}"], squares(cells, 20)))
        assert pieces[-1].hausdorff_distance(squares(cells, 20).buffer(-0.15, join_style="mitre")) < 0.003
    assert all(opening.contains(piece) for piece in pieces)
    assert min(one.distance(other) for one, other in combinations(pieces, 2)) == pytest.approx(0.3, abs=0.003)
    assert min(map(opening.exterior.distance, pieces)) == pytest.approx(0.3, abs=0.003)


def test_the_base_plate_bears_every_label_within_the_opening():
    root = ElementTree.fromstring(xomino.export(xomino.load(CALENDAR), "cut", sheet=(300, 200)))
    opening = shapely.Polygon(points(next(root.iter(f"{SVG}polygon")).get("points")))
    texts = root.iter(f"{SVG}text")
    within = [
        text.text for text in texts if opening.contains(shapely.Point(float(text.get("x")), float(text.get("y"))))
    ]
    assert sorted(within) == sorted(xomino.load(CALENDAR).layout.labels.values())


@pytest.mark.parametrize("name", ["hexiamonds", "tetrahexes", "01-kass", "scott"])
def test_nesting_keeps_every_part_and_keeps_them_apart(name):
    puzzle = xomino.load(f"problems/tiling/{name}.toml")
    nested = check_nested(xomino.export(puzzle, "cut", kerf=0.2, sheet="400x300", time_limit=0.5), 400, 300)
    (loose,) = sheets_of(xomino.export(puzzle, "cut", kerf=0.2))
    areas = sorted(shape.area for sheet in nested for _, shape in sheet)
    assert areas == pytest.approx(sorted(shape.area for _, shape in loose), abs=0.5)


def test_the_engine_saves_sheets_that_a_poor_start_wastes(monkeypatch):
    def one_to_a_sheet(names, footprints, *_):
        return [(name, nesting._Laid(sheet, footprints[name][0], 0, 0)) for sheet, name in enumerate(names)]

    monkeypatch.setattr(nesting, "_best_fit", one_to_a_sheet)
    text = xomino.export(PAIR, "cut", cell=10, sheet="36x70")
    assert sorted(map(len, check_nested(text, 36, 70))) in ([2, 2], [1, 3])


@pytest.mark.parametrize(
    ("side", "words"),
    [
        (100, "1 sheet of 100x100 mm: proved least"),
        (34.2, "3 sheets of 34.2x34.2 mm: proved least, by area"),
        (37, "3 sheets of 37x37 mm: proved least for quarter turns on a raster of 2.5 mm"),
    ],
)
def test_the_file_says_what_is_proved(side, words):
    text = xomino.export(PAIR, "cut", cell=10, sheet=(side, side))
    assert ElementTree.fromstring(text).find(f"{SVG}desc").text == words
    assert len(check_nested(text, side, side)) == int(words[0])


def test_the_command_says_when_time_ran_out(run):
    done = run("export", CALENDAR, "--to", "cut", "--sheet", "140x140", "--time-limit", 0.001)
    assert (done.status, len(check_nested(done.out, 140, 140))) == (3, 3)
    assert "not proved least" in done.err


def bodies(text):
    made = trimesh.load_mesh(BytesIO(text.encode()), "stl").split(only_watertight=False)
    assert all(body.is_volume for body in made)
    return sorted(made, key=lambda body: body.volume)


def sliced(body, axis, at):
    section = body.section(np.eye(3)[axis], np.eye(3)[axis] * at)
    return region(np.delete(loop, axis, 1) for loop in (section.discrete if section else []))


def test_printed_pieces_have_their_thickness_and_the_tray_its_labels():
    *pieces, tray = bodies(xomino.export(xomino.load(CALENDAR), "stl", cell=20, gap=0.4, thickness=3))
    assert [piece.extents[2] for piece in pieces] == pytest.approx([3] * 8, abs=1e-3)
    assert sorted(pieces[-1].extents) == pytest.approx([3, 39.6, 59.6], abs=1e-3)
    assert tray.extents == pytest.approx([160.4, 160.4, 5], abs=1e-3)
    letters = sliced(tray, 2, 1) - sliced(tray, 2, 1.7)
    cells = {tuple((np.array(letter.centroid.coords[0]) - tray.bounds[0, :2] - 10.2) // 20) for letter in letters.geoms}
    assert cells == {(column, 6 - row) for row, column in xomino.load(CALENDAR).layout.labels}


def assembled(made, cells, side):
    """Takes from `made` the body that some rotation lays on these cells, and gives it in that place."""
    centers = (np.array(cells)[:, ::-1] + 0.5) * [side, -side, side]
    middle = (centers.min(axis=0) + centers.max(axis=0)) / 2
    for body, axes, signs in product(made, permutations(range(3)), product((1, -1), repeat=3)):
        turn = np.eye(3)[list(axes)] * signs
        vertices = (body.vertices - body.bounds.mean(axis=0)) @ turn + middle
        reach = abs(vertices[:, None] - centers).max(axis=2)  # from each vertex to each cell
        is_inside = (reach.min(axis=1) < side / 2).all()
        if np.linalg.det(turn) > 0 and is_inside and round(body.volume / side**3 + 0.4) == len(cells):
            made.remove(body)
            return trimesh.Trimesh(vertices, body.faces)
    raise AssertionError(f"no body fits {cells}")


@pytest.mark.parametrize("path", ["examples/burr.toml", "problems/tiling/soma.toml"])
def test_printed_solids_fit_together_with_the_stated_play(path):
    puzzle = xomino.load(path)
    *made, _tray = bodies(xomino.export(puzzle, "stl", cell=20, gap=0.3))
    pieces = [assembled(made, cells, 20) for _, cells in xomino.solve(puzzle).solution.placements]
    assert not made
    for axis, sign in enumerate([1, -1, 1]):
        slices = [[sliced(piece, axis, sign * at) for piece in pieces] for at in range(10, 100, 20)]
        pairs = (pair for shapes in slices for pair in combinations(filter(None, shapes), 2))
        assert min(one.distance(other) for one, other in pairs) == pytest.approx(0.3, abs=0.002)


@pytest.mark.parametrize(
    ("to", "options", "words"),
    [
        ("stl", {"kerf": 0}, "kerf: only cut"),
        ("toml", {"sheet": "99x99"}, "sheet: only cut"),
        ("cut", {"thickness": 3}, "thickness: only stl"),
        ("cut", {"kerf": -1}, "kerf: give a number"),
        ("cut", {"sheet": "A4"}, "as in 300x200"),
        ("cut", {"sheet": (300, float("nan"))}, "sheet: give a number"),
        ("cut", {"sheet": "40x400"}, "tray needs a sheet of 50x50"),
        ("stl", {"thickness": 0}, "thickness: give a number"),
    ],
)
def test_a_measure_that_cannot_apply_is_refused(to, options, words):
    with pytest.raises(InputError, match=words):
        xomino.export(PAIR, to, **options)


@pytest.mark.parametrize("path", ["examples/burr.toml", "problems/tiling/kanoodle-pyramid.toml"])
def test_a_solid_has_no_thickness_to_choose(path):
    with pytest.raises(InputError, match=r"thickness: .*flat"):
        xomino.export(xomino.load(path), "stl", thickness=3)


def test_times_keep_three_significant_digits():
    seconds = [0.0004, 0.00001234, 0.09996, 12.34, 1234.5]
    assert list(map(significant, seconds)) == ["0.000400", "0.0000123", "0.100", "12.3", "1234"]
    assert list(map(timing, seconds)) == ["0.400 ms", "0.0123 ms", "100 ms", "12.3 s", "1234 s"]
