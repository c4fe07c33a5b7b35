"""The drawings, checked by the geometry of their scenes.

Where a cell belongs is worked out here from the grids in docs/reference/files.md, and not by `Grid`.
"""

from bisect import bisect
from math import dist, pi, sqrt

import numpy as np
import pytest
from manifold3d import CrossSection

import xomino
from xomino import Coins, Cover, Flip, Tiling
from xomino.kinds.drawing import body, draw
from xomino.render import palette
from xomino.render.raster import image_of
from xomino.render.scene import Box, Label, Line, Outline, Pixels, Polygon, Scene, disc
from xomino.render.solid import View

HEIGHT = sqrt(3) / 2  # of a triangle of side 1

BOARDS = {
    "squares": ("square", {"size": (3, 4)}),
    "cubes": ("square", {"size": (2, 2, 3)}),
    "hexagons": ("hex", {"board": "1 1 1\n 1 1 1\n1 1 1\n 1 1 1"}),
    "triangles": ("triangle", {"board": "11111\n11111"}),
    "spheres": ("spheres", {"size": "pyramid:3"}),
}
each_board = pytest.mark.parametrize("name", BOARDS)


def lattice_point(grid, cell):
    """The center of a cell, in units of the distance from one cell to the next of its own direction in a row."""
    row, column = cell[-2:]
    if grid == "hex":
        return column / 2, row * HEIGHT
    if grid == "triangle":
        points_up = (row + column) % 2 == 0
        return column / 2, (row + (2 / 3 if points_up else 1 / 3)) * HEIGHT
    shift = cell[0] / 2 if grid == "spheres" else 0
    return column + shift, row + shift


CELL_AREA = {"square": 1, "hex": HEIGHT, "triangle": HEIGHT / 2}


def leaves(scene, left=0, top=0):
    """Each scene within a scene, after the place of its corner."""
    yield left, top, scene
    for x, y, part in scene.parts:
        yield from leaves(part, left + x, top + y)


def points_of(shape):
    match shape:
        case Polygon():
            return list(shape.corners)
        case Outline():
            return [point for stroke in shape.strokes for point in stroke]
        case Line():
            return [(shape.x, shape.y), (shape.to_x, shape.to_y)]
        case Box():
            return [(shape.x, shape.y), (shape.x + shape.width, shape.y + shape.height)]
    return [(shape.x, shape.y)]


def center_of(shape):
    return np.mean(points_of(shape), axis=0)


def region_of(shape):
    if isinstance(shape, Polygon):
        return CrossSection.hull_points(np.array(shape.corners))  # every cell and face is convex
    return CrossSection.circle(shape.radius, 32).translate(center_of(shape).tolist())


def is_tile(shape):
    """A cell's shape is a polygon, or a sphere: a disc that is stroked in its own color."""
    if isinstance(shape, Box):
        return shape.fill == shape.stroke != palette.INK
    return isinstance(shape, Polygon)


class Drawn:
    """Matches the tiles of a scene with the cells of its board, and fails unless each cell has one in its place."""

    def __init__(self, scene, grid, cells):
        self.layers = [leaf for _, _, leaf in leaves(scene) if any(map(is_tile, leaf.shapes))]
        assert len(self.layers) == len({cell[:-2] for cell in cells})
        tiles = [[shape for shape in layer.shapes if is_tile(shape)] for layer in self.layers]
        assert sum(map(len, tiles)) == len(cells)

        # The drawing may be scaled and shifted, but alike along both axes and in all layers.
        centers = np.array([center_of(tile) for layer in tiles for tile in layer])
        wanted = np.array([lattice_point(grid, cell) for cell in cells])
        self.scale = np.ptp(centers[:, 0]) / np.ptp(wanted[:, 0])
        places = (wanted - wanted.min(axis=0)) * self.scale + centers.min(axis=0)
        self.places = dict(zip(cells, places, strict=True))
        self.tiles = {}
        for cell in cells:
            here = [tile for tile in self.shapes_at(cell) if is_tile(tile)]
            assert len(here) == 1, cell
            self.tiles[cell] = here[0]

        for layer in tiles:
            regions = [region_of(tile) for tile in layer]
            union = sum(regions, CrossSection())
            assert union.area() == pytest.approx(sum(region.area() for region in regions), rel=1e-4), "tiles overlap"

    def layer_of(self, cell):
        return self.layers[cell[0] if len(cell) == 3 else 0]

    def shapes_at(self, cell):
        return [shape for shape in self.layer_of(cell).shapes if dist(center_of(shape), self.places[cell]) < 0.01]

    def cells_with(self, is_mark):
        """The cells that bear such a mark. No such mark may be anywhere else."""
        cells = {cell for cell in self.tiles if any(map(is_mark, self.shapes_at(cell)))}
        assert len(cells) == sum(is_mark(shape) for layer in self.layers for shape in layer.shapes)
        return cells


def is_inside(point, outline):
    """The even-odd rule, with a ray that is tilted so as to miss every corner."""
    crossings = 0
    for start, end in outline.strokes:
        (x, y), (to_x, to_y) = ((a - point[0], b - point[1] - 0.0137 * (a - point[0])) for a, b in (start, end))
        if (y > 0) != (to_y > 0) and x + (to_x - x) * y / (y - to_y) > 0:
            crossings += 1
    return crossings % 2 == 1


def cells_in(mask):
    return [tuple(cell) for cell in np.argwhere(mask).tolist()]


def solved_flip(name):
    grid, fields = BOARDS[name]
    return xomino.solve(xomino.generate("flip", grid=grid, seed=3, presses=3, **fields))


def solved_tiling(name):
    grid, fields = BOARDS[name]
    fields = {key: value.replace("1", "#") if key == "board" else value for key, value in fields.items()}
    return xomino.solve(xomino.generate("tiling", grid=grid, seed=3, piece_size=3, **fields))


def drawn_flip(result, grid):
    game = result.puzzle.game
    return Drawn(body(result), grid, cells_in(np.ones_like(game.lights) if game.holes is None else ~game.holes))


@each_board
def test_a_flip_shows_each_light_and_marks_the_pressed_buttons(name):
    result = solved_flip(name)
    drawn = drawn_flip(result, BOARDS[name][0])
    for cell, tile in drawn.tiles.items():
        assert tile.fill == palette.state_color(result.puzzle.game.lights[cell])
    marked = drawn.cells_with(lambda shape: isinstance(shape, Box) and shape.fill == palette.ACCENT)
    assert marked == set(cells_in(result.solution.presses))
    assert len(marked) == 3


def test_a_flip_with_no_solution_marks_its_certificate():
    result = xomino.solve(Flip(board="1000\n0000\n0000\n0000"))
    marked = drawn_flip(result, "square").cells_with(lambda shape: isinstance(shape, Box) and shape.fill == palette.BAD)
    assert marked == set(cells_in(result.certificate.weights))
    assert (0, 0) in marked


def test_a_graph_joins_its_nodes_and_marks_the_pressed_ones():
    edges = [(0, 1), (1, 2), (2, 3), (1, 3)]
    result = xomino.solve(Flip(lights=[1, 1, 0, 0], edges=edges))
    shapes = body(result).shapes
    discs = [shape for shape in shapes if isinstance(shape, Box)]
    nodes = [center_of(shape) for shape in discs if shape.fill != palette.ACCENT]

    def node_at(point):
        (node,) = (node for node, center in enumerate(nodes) if dist(center, point) < 0.01)
        return node

    assert len(nodes) == 4
    assert sorted(tuple(map(node_at, points_of(shape))) for shape in shapes if isinstance(shape, Line)) == sorted(edges)
    assert [node_at(center_of(shape)) for shape in discs if shape.fill == palette.ACCENT] == [0]


@each_board
def test_a_tiling_fills_each_cell_in_the_color_of_its_piece(name):
    result, grid = solved_tiling(name), BOARDS[name][0]
    drawn = Drawn(body(result), grid, cells_in(result.puzzle.layout.cells))
    colors = [{drawn.tiles[cell].fill for cell in cells} for _, cells in result.solution.placements]
    assert all(len(own) == 1 for own in colors)
    assert len(set().union(*colors)) == len(colors) > 1
    if grid in CELL_AREA:  # tiles of full size that do not overlap leave no gaps
        for tile in drawn.tiles.values():
            assert region_of(tile).area() == pytest.approx(CELL_AREA[grid] * drawn.scale**2, rel=1e-3)


@pytest.mark.parametrize("name", [name for name in BOARDS if name != "spheres"])
def test_an_outline_encloses_just_the_cells_of_its_piece(name):
    result = solved_tiling(name)
    drawn = Drawn(body(result), BOARDS[name][0], cells_in(result.puzzle.layout.cells))
    for layer in drawn.layers:
        own = {cell for cell in drawn.tiles if drawn.layer_of(cell) is layer}
        outlines = [shape for shape in layer.shapes if isinstance(shape, Outline)]
        enclosed = [sorted(cell for cell in own if is_inside(drawn.places[cell], outline)) for outline in outlines]
        pieces = [sorted(own.intersection(cells)) for _, cells in result.solution.placements]
        assert sorted(enclosed) == sorted(filter(None, pieces))
        for outline in outlines:  # a side between two cells of one piece would come twice
            middles = {tuple(np.mean(stroke, axis=0).round(2) + 0.0) for stroke in outline.strokes}
            assert len(middles) == len(outline.strokes)


def test_rods_join_just_the_touching_spheres_of_a_piece():
    result = solved_tiling("spheres")
    drawn = Drawn(body(result), "spheres", cells_in(result.puzzle.layout.cells))
    rods = {
        tuple(sorted(cell for cell in drawn.tiles if drawn.layer_of(cell) is layer and touches(drawn, cell, shape)))
        for layer in drawn.layers
        for shape in layer.shapes
        if isinstance(shape, Line)
    }
    pieces = [cells for _, cells in result.solution.placements]
    touching = {(a, b) for cells in pieces for a in cells for b in cells if a < b and a[0] == b[0] and dist(a, b) == 1}
    assert rods == touching != set()


def touches(drawn, cell, line):
    return any(dist(end, drawn.places[cell]) < 0.01 for end in points_of(line))


def test_coins_show_their_faces_the_key_and_the_coin_to_turn():
    result = xomino.solve(Coins(board="H T T T\nT T H T", key=(1, 3)))
    before = body(result).parts[0][2].parts[0][2]
    drawn = Drawn(before, "square", cells_in(np.ones((2, 4))))
    assert drawn.cells_with(lambda shape: isinstance(shape, Label) and shape.text == "H") == {(0, 0), (1, 2)}
    assert drawn.cells_with(lambda shape: isinstance(shape, Box) and shape.stroke == palette.GOOD) == {(1, 3)}
    # The heads are on squares 0 and 6, and the key on 7, so the coin to turn is 0 xor 6 xor 7.
    assert drawn.cells_with(lambda shape: isinstance(shape, Box) and shape.stroke == palette.ACCENT) == {(0, 1)}


def solved_cover():
    drawing = {"marks": [("a", [(0, 0), (1, 2)]), ("b", [(0, 1)]), ("c", [(1, 0)])]}
    return xomino.solve(Cover(primary=["x", "y", "z"], options=[["x", "z"], ["x"], ["y"]], drawing=drawing))


def test_a_cover_writes_the_chosen_options_in_their_squares():
    shapes = body(solved_cover()).shapes
    lines = [shape for shape in shapes if isinstance(shape, Line)]
    xs = sorted({line.x for line in lines if line.x == line.to_x})
    ys = sorted({line.y for line in lines if line.y == line.to_y})
    assert (len(ys), len(xs)) == (3, 4)
    labels = [shape for shape in shapes if isinstance(shape, Label)]
    written = sorted((label.text, bisect(ys, label.y) - 1, bisect(xs, label.x) - 1) for label in labels)
    assert written == [("a", 0, 0), ("a", 1, 2), ("c", 1, 0)]


def test_a_cube_in_space_shows_three_faces_that_do_not_overlap():
    grid = Tiling(size=(2, 2, 2), pieces=[{"shape": "#", "count": 8}]).layout.grid
    cells = cells_in(np.ones((2, 2, 2)))
    scene = View(grid, cells, 200).scene(dict.fromkeys(cells, palette.piece_color(0)))
    faces = [region_of(shape) for shape in scene.shapes]
    outline = sum(faces, CrossSection())
    assert len(faces) == 3 * 4
    assert outline.area() == pytest.approx(sum(face.area() for face in faces), rel=1e-4)
    assert outline.area() == pytest.approx(outline.hull().area(), rel=1e-4)
    assert_within_bounds(scene)


def assert_within_bounds(whole):
    for left, top, scene in leaves(whole):
        for shape in scene.shapes:
            reach = shape.thickness / 2 if getattr(shape, "stroke", None) else 0
            for x, y in points_of(shape):
                assert reach - 0.01 <= x <= scene.width - reach + 0.01, shape
                assert reach - 0.01 <= y <= scene.height - reach + 0.01, shape
        assert 0 <= left <= whole.width - scene.width + 0.01
        assert 0 <= top <= whole.height - scene.height + 0.01


@each_board
@pytest.mark.parametrize("solved", [solved_flip, solved_tiling])
def test_nothing_lies_outside_a_board_scene(solved, name):
    result = solved(name)
    assert_within_bounds(draw(result))
    assert_within_bounds(draw(result.puzzle))


def test_nothing_lies_outside_the_scenes_of_other_kinds():
    for puzzle in (Coins(board="H T\nT T", key=(1, 1)), Flip(lights=[1, 1, 0], edges=[(0, 1), (1, 2)])):
        assert_within_bounds(draw(xomino.solve(puzzle)))
    assert_within_bounds(draw(solved_cover()))


def test_pixels_are_where_the_scene_has_its_shapes():
    red, blue = "#ff0000", "#0000ff"
    stripes = np.array([[palette.rgb(red)], [palette.rgb(blue)]], np.uint8)
    part = Scene(60, 40, [disc(10, 10, 8, red), Pixels(30, 0, stripes, 10), Label(50, 30, "█", 12, blue)])
    image = image_of(Scene(100, 60, [Box(0, 0, 20, 10, blue)], [(40, 20, part)]), zoom=2)
    assert image.size == (200, 120)
    wanted = {(10, 5): blue, (10, 15): "#ffffff", (50, 30): red, (75, 25): red, (75, 35): blue, (90, 50): blue}
    for (x, y), color in wanted.items():
        assert image.getpixel((2 * x, 2 * y)) == palette.rgb(color), (x, y)
    is_red = (np.asarray(image)[40:80, 80:120] == palette.rgb(red)).all(axis=2)
    assert is_red.sum() == pytest.approx(pi * 16**2, rel=0.1)
