"""A tiling as an .xmpuzzle file. What BurrTools cannot state is refused, and not left out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from ...core import caps
from ...core.errors import InputError, quoted
from ...core.fields import Position
from ...core.puzzle import Puzzle
from ...pieces import Shape
from ...puzzles.tiling.layout import Layout
from ...puzzles.tiling.puzzle import Tiling
from ...puzzles.tiling.replay import orientations_of
from ...render.palette import EMPTY, piece_color, rgb, shaded
from ...render.words import printable
from .spaces import LETTERS, SPACES, Space


def can_write(layout: Layout) -> bool:
    """Whether a BurrTools file can hold this tiling."""
    return next(_unstated(layout), None) is None


def write(puzzle: Puzzle) -> str:
    if not isinstance(puzzle, Tiling):
        raise InputError("a BurrTools file holds only a tiling")
    layout = puzzle.layout
    if what := next(_unstated(layout), None):
        raise InputError(f"a BurrTools file cannot hold {what}")
    grid = "square" if layout.grid.is_round and layout.grid.dimensions == 2 else layout.grid.name
    number, space = next(each for each in SPACES.items() if each[1].grid == grid)
    root = Element("puzzle", version="2")
    SubElement(root, "gridType", type=number)
    colors, shapes = SubElement(root, "colors"), SubElement(root, "shapes")
    for color, name in list(enumerate(layout.color_names))[1:]:
        shown = shaded(EMPTY, color, layout.color_names) if name in "wb" else piece_color(color)
        SubElement(colors, "color", dict(zip(("red", "green", "blue"), map(str, rgb(shown)), strict=True)))
    cells = map(tuple, np.argwhere(layout.cells).tolist())
    board = {cell: _mark("+" if layout.optional[cell] else "#", int(layout.colors[cell])) for cell in cells}
    shapes.append(_voxel(board, "board", layout, space))
    for piece in layout.pieces:
        marks = {cell: _mark("#", color) for cell, color in zip(piece.cells, piece.colors, strict=True)}
        shapes.append(_voxel(marks, piece.name, layout, space))
    SubElement(root, "problems").append(_problem(layout, puzzle.name))
    SubElement(root, "comment").text = printable(puzzle.description or "")
    indent(root)
    return f'<?xml version="1.0"?>\n{tostring(root, "unicode")}\n'


def _unstated(layout: Layout) -> Iterator[str]:
    grid, area = layout.grid, int(layout.cells.sum())
    is_fixed = all(piece.least == piece.most for piece in layout.pieces)
    fixed_gaps = area - sum(piece.least * len(piece.cells) for piece in layout.pieces)
    lacking = {
        grid.cell_name: grid.is_staggered or grid.has_junctions,
        "a board that wraps": grid.periods,
        "`rules`": layout.rules,
        "a piece with several `shapes`": any(piece.others for piece in layout.pieces),
        "pieces that are already placed": layout.placed,
        f"the goal {layout.goal}": layout.goal not in ("fill", "pack"),
        "opposite `backs`": layout.backs != tuple(range(len(layout.backs))),
        f"more than {len(LETTERS) - 1} colors": len(layout.color_names) > len(LETTERS),
        "a `max_empty` that the pieces cannot meet": is_fixed
        and layout.max_empty is not None
        and layout.max_empty < fixed_gaps,
    }
    yield from (what for what, is_used in lacking.items() if is_used)
    theirs = "free" if grid.dimensions == 2 else "rotate"  # in space, a flat piece can always be turned over
    for piece in layout.pieces:
        if orientations_of(piece, layout) != orientations_of(replace(piece, orient=theirs), layout):
            yield f"the `orient` of piece {quoted(piece.name)}, as it turns each piece freely in space"


def _mark(state: str, color: int) -> str:
    return f"{state}{color or ''}"


def _voxel(marks: Mapping[Position, str], name: str, layout: Layout, space: Space) -> Element:
    solid = ((0, *cell)[-3:] for cell in marks)
    voxels = np.array([space.voxel(layer, row, column + layout.grid.parity) for layer, row, column in solid])
    corner = voxels.min(axis=0)
    if not layout.grid.is_layered:  # whole cubes, from the origin, near which a piece already lies
        corner[:] = 0
    elif space.grid != "square":  # a shift must keep each triangle's direction, and each sphere on its lattice
        corner[0] -= (corner[:2] if space.grid == "triangle" else corner).sum() % 2
    placed = dict(zip(map(tuple, (voxels - corner).tolist()), marks.values(), strict=True))
    x, y, z = (((voxels - corner).max(axis=0) // layout.grid.pitch + 1) * layout.grid.pitch).tolist()
    caps.enforce(x * y * z, caps.CELLS, "cells in the box of a shape")
    element = Element("voxel", x=str(x), y=str(y), z=str(z), name=printable(name), type="0")
    element.text = "".join(placed.get(at[::-1], "_") for at in product(range(z), range(y), range(x)))
    return element


def _problem(layout: Layout, name: str | None) -> Element:
    problem = Element("problem", {"name": printable(name)} if name else {}, state="0")
    if layout.max_empty is not None:
        problem.set("maxHoles", str(min(layout.max_empty, layout.cells.size)))
    shapes = SubElement(problem, "shapes")
    groups = list(dict.fromkeys([None, *(piece.group for piece in layout.pieces)]))
    for index, piece in enumerate(layout.pieces, 1):
        entry = SubElement(shapes, "shape", {"id": str(index)} | _count(piece, int(layout.cells.sum())))
        if piece.group is not None:
            entry.set("group", str(groups.index(piece.group)))
    SubElement(problem, "result", id="0")
    pairs = SubElement(problem, "bitmap")
    for own, board in np.argwhere(layout.meets[1:, 1:]).tolist():
        SubElement(pairs, "pair", piece=str(own), result=str(board))
    return problem


def _count(piece: Shape, area: int) -> dict[str, str]:
    if piece.least == piece.most:
        return {"count": str(piece.least)}
    most = max(1, area // len(piece.cells)) if piece.most is None else piece.most
    return {"min": str(piece.least), "max": str(most)}
