"""What a grid asks of its pictures: hexagons stand in a stagger, triangles point up and down in turn."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from statistics import mode
from typing import Any

import numpy as np

from ..core.errors import Choice, InputError, path_of
from ..core.fields import Array, Position
from ..geometry import Grid
from .fields import is_layered, split_picture
from .legend import NO_CELL, Layer, Legend, Row
from .sticks import STICK
from .values import as_lists, box_of, cells_of

_MOST_CELLS_JOINED = 10_000
"""A larger picture of triangles was not typed by hand, so its parity is believed."""
_BETWEEN = (" ", ".", "_", "")


def legend_on(grid: type[Grid], legend: Legend, arrows: tuple[int, int, int]) -> Legend:
    """The legend for this grid's pictures. `arrows` are the values of a hollow arrow, a filled one and a typed one."""
    if not grid.is_typed_by_column:
        return legend
    if grid.has_junctions:
        meanings = {STICK: arrows[2], **legend.meanings, " ": NO_CELL}
        advice = "write a stick as - or |, a point as +, and a gap as a space"
        synonyms = legend.synonyms | {STICK}
        return replace(legend, meanings=meanings, advice=advice, by_column=True, sticks=True, synonyms=synonyms)
    own = {arrow: arrows[index % 3] for index, arrow in enumerate(grid.arrows)}
    meanings = {" ": NO_CELL, "": NO_CELL, **own, **legend.meanings}
    spacers = {mark for mark in _BETWEEN if meanings.get(mark) == NO_CELL}
    return replace(legend, meanings=meanings, gaps=True, by_column=True, synonyms=legend.synonyms | {*own, *spacers})


def read_on_grid(picture: Any, grid: type[Grid], legend: Legend, colors: list[str], place: str) -> tuple[Array, int]:
    """The box of values, with `NO_CELL` where there is none; and the parity of a picture of triangles."""
    layers = split_picture(picture, legend, place)
    parity = 0
    if grid.is_staggered:
        layers = _in_stagger(centered(layers), legend, place)
    elif grid.arrows:
        parity = _parity(layers, grid, legend, place)
    box = box_of(layers, is_layered(picture, legend) and 3 in grid.possible_dimensions, legend, colors, place)
    if grid.arrows:
        _check_joined(layers, box, grid, legend, place)
    elif grid.is_round:
        _check_is_no_pyramid(layers, box, place)
    elif not legend.gaps and len({(len(layer), len(layer[0]) if layer else 0) for layer in layers}) > 1:
        cause = "a blank line or one more list makes layers, and these differ in size; draw holes as _"
        raise InputError(cause, place, code="ragged")
    if not grid.is_layered:
        box = box.reshape(-1, *box.shape[-2:])  # one flat picture is layer 0
        _check_are_cells(box, grid(3), place)
    return box, parity


def _check_are_cells(box: Array, grid: Grid, place: str) -> None:
    """Refuses a mark at a position where the grid has no cell."""
    marked = np.argwhere(box != NO_CELL)
    strays = marked[~grid.holds(marked)]
    if len(strays):
        cause = f"a grid of {grid.cell_name} has no cell here; write _ at every position between its cells"
        raise InputError(cause, place, position=strays[0])


def centered(layers: list[Layer]) -> list[Layer]:
    """Rows of hexagons with no indent, each a cell longer or shorter than the last, stand centered."""
    rows = [row for layer in layers for row in layer]
    steps = {abs(len(above) - len(below)) for layer in layers for above, below in pairwise(layer)}
    if steps != {2} or any(map(_is_indented, rows)):
        return layers
    width = max(map(len, rows))
    return [[" " * ((width - len(row)) // 2) + str(row) for row in layer] for layer in layers]


def _is_indented(row: Row) -> bool:
    """A dot with a space after it is a cell, such as a light that is off."""
    return not isinstance(row, str) or row[:1] in (" ", "_") or (row[0] == "." and row[1:2].strip() != "")


def _misplaced(layers: list[Layer], at: Position, cause: str, place: str) -> InputError:
    layer = layers[at[0] if len(at) == 3 else 0]
    row, column = "".join(cell or " " for cell in layer[at[-2]]), at[-1]
    shown = f"{row[max(0, column - 20) : column]}[{row[column]}]{row[column + 1 : column + 20]}"
    return InputError(f"in {shown!r}, {cause}", place, position=at)


def _in_stagger(layers: list[Layer], legend: Legend, place: str) -> list[Layer]:
    """Checks that the hexagons use every second column, and blanks the dots that stand between them."""
    marked = [(at, cell) for at, cell in cells_of(layers) if legend.value(cell) != NO_CELL]
    sure = [at for at, cell in marked if cell not in _BETWEEN] or [at for at, _ in marked]
    stagger = sum(sure[0][-2:]) % 2 if sure else 0
    for at in sure:
        if sum(at[-2:]) % 2 != stagger:
            cause = "the cell is off the hexagons' stagger; use every second column, and shift each row by one"
            raise _misplaced(layers, at, cause, place)
    dots = {sum(at[-2:]) % 2 for at, cell in marked if cell == "."}  # a dot may also be a light that is off
    if len(dots) == 2 and all(cell == "." or legend.value(cell) != legend.value(".") for _, cell in marked):
        cause = "a dot stands both between cells and in their places; put spaces between the cells"
        raise InputError(cause, place, code="ambiguous")
    if 1 - stagger not in dots:
        return layers
    return [[[" " if cell == "." else cell for cell in row] for row in layer] for layer in layers]


def _parity(layers: list[Layer], grid: type[Grid], legend: Legend, place: str) -> int:
    """0 if the triangle at [0, 0] points up. Arrows say it, and all of them must agree."""
    arrows = [(at, cell) for at, cell in cells_of(layers) if cell in grid.arrows and cell not in legend.symbols]
    parities = [(sum(at[-2:]) + grid.arrows[cell]) % 2 for at, cell in arrows]
    rows = [row.strip() for layer in layers for row in layer if isinstance(row, str)]
    is_spaced = any(len(row) > 2 for row in rows) and all(not row[1::2].strip() for row in rows)
    if is_spaced and len(set(parities)) != 1:
        cause = "on triangles a space is a gap; type the cells side by side, and gaps as _"
        raise InputError(cause, place, code="ambiguous")
    usual = mode(parities or [0])
    if 1 - usual in parities:
        cause = "the triangle points the wrong way; along a row and down a column they point up and down in turn"
        raise _misplaced(layers, arrows[parities.index(1 - usual)][0], cause, place)
    return usual


def _check_joined(layers: list[Layer], box: Array, grid: type[Grid], legend: Legend, place: str) -> None:
    """Triangles that fall apart, but would not if each pointed the other way, were likely meant so."""
    if box.size > _MOST_CELLS_JOINED or any(cell in grid.arrows for _, cell in cells_of(layers)):
        return
    cells = [tuple(cell) for cell in np.argwhere(box != NO_CELL).tolist()]
    if not cells or grid(box.ndim, parity=0).is_connected(cells) or not grid(box.ndim, parity=1).is_connected(cells):
        return

    def as_arrow(cell: str, phase: int) -> str:
        arrows = (arrow for arrow, own in grid.arrows.items() if own == phase)
        return next((arrow for arrow in arrows if legend.value(arrow) == legend.value(cell)), cell)

    choices = []
    for parity, words in enumerate(("[0, 0] points up, and the triangles fall apart", "[0, 0] points down")):
        drawn: list[Layer] = [
            [[as_arrow(cell, (r + c + parity) % 2) for c, cell in enumerate(row)] for r, row in enumerate(layer)]
            for layer in layers
        ]
        choices.append(Choice(words, {path_of(place): as_lists(drawn)}))
    cause = "a triangle points up where row + column is even, so this falls apart; to turn each over, "
    cause += "put _ before every row, or say their directions with ^ and v (▲ ▼ △ ▽)"
    raise InputError(cause, place, code="ambiguous", choices=choices)


def _check_is_no_pyramid(layers: list[Layer], box: Array, place: str) -> None:
    """Layers of 1×1, 2×2, 3×3… spheres lean, since each lies half a step further down and right than the last."""
    side = len(box)
    if side < 2 or box.shape != (side, side, side):
        return
    z, r, c = np.indices(box.shape)
    if np.array_equal(box != NO_CELL, (r <= z) & (c <= z)):
        widened: list[Layer] = [[[*row, "_"] for row in layer] for layer in layers]
        choices = [
            Choice("the layers lean", {path_of(place): as_lists(widened)}),
            Choice("it is a pyramid", {path_of(place): as_lists(layers[::-1])}),
        ]
        cause = "each layer of spheres lies half a step further down and right, so in this order they lean; "
        cause += "type a pyramid from its base, or, if they should lean, end each row with _"
        raise InputError(cause, place, code="ambiguous", choices=choices)
