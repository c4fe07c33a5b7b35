"""A code as a scene: its matrices with the word's columns marked, and for a long code the word's Tanner graph."""

from __future__ import annotations

from itertools import chain
from math import ceil
from typing import cast

import numpy as np

from ...core.numbers import counted
from ...core.result import Result
from ...render import palette
from ...render.scene import Box, Label, Pixels, Scene, caption, flowed
from .matrices import Matrix
from .puzzle import Code, Side
from .tanner import tanner_graph
from .words import headline, marked, name_of_word

_WIDTH, _HEIGHT = 900, 600  # the room of one matrix
_SQUARE = 22  # the largest side of an entry
_MOST_SQUARES = 40  # columns or rows of a matrix whose entries are drawn one by one, and numbered
_MARKED_ZERO = palette.mixed(palette.ACCENT, palette.PAPER, 0.75)
_TITLES = {
    "checks": "Checks",
    "generators": "Generators",
    "logicals": "Logicals",
    "x_checks": "X checks",
    "z_checks": "Z checks",
}


def draw(result: Result) -> Scene:
    code = cast(Code, result.puzzle)
    support, side = marked(result)
    tallest = max(len(matrix.rows) for matrix in code.matrices.values())
    is_small = max(code.length, tallest) <= _MOST_SQUARES
    # All matrices have one scale, so that their columns line up.
    scale = min(_WIDTH / code.length, _HEIGHT / max(tallest, 1), _SQUARE)
    width = max(scale * code.length, 300)

    parts = [caption(headline(result), width, 14, palette.INK)]
    if support:
        title = f"{'Hint: a column of the' if result.hint else 'The'} {name_of_word(code, side)}"
        word = Matrix(code.length, [list(support)])
        parts.append(_titled(_squares(word, support) if is_small else _pixels(word, support, scale), title, width))
    for field, matrix in code.matrices.items():
        picture = _squares(matrix, support) if is_small else _pixels(matrix, support, scale)
        title = f"{_TITLES[field]}, {len(matrix.rows):,} × {matrix.columns:,}"
        if code.syndrome is not None:
            _add_syndrome(picture, code.syndrome_bits)
            title += ", and the syndrome"
        parts.append(_titled(picture, title, width))
    if is_small:
        parts.append(_column_numbers(code.length, support))
    elif support and not result.hint:
        parts.append(_graph(code, support, side))
    return flowed(parts, 0, 8)


def _titled(scene: Scene, title: str, width: float) -> Scene:
    return flowed([caption(title, width, 12), scene], 0, 2)


def _graph(code: Code, support: tuple[int, ...], side: Side | None) -> Scene:
    """The word among the rows that it must satisfy. Generators are no such rows, so they have no graph."""
    if code.generators is not None:
        return Scene(0, 0)
    field = {"X": "z_checks", "Z": "x_checks", None: "checks"}[side]
    logicals = [] if code.logicals is None else code.matrices["logicals"].rows
    graph = tanner_graph(support, code.matrices[field].rows, logicals)
    if graph is None:
        return Scene(0, 0)
    title = f"The {counted(len(support), 'column')} of the word, and the {_TITLES[field].replace('C', 'c')} on them"
    if logicals:
        title += " (L is a logical)"
    if logicals or code.syndrome is not None:
        title += "; red has an odd overlap"
    return _titled(graph, title, _WIDTH)


def _squares(matrix: Matrix, support: tuple[int, ...]) -> Scene:
    scene = Scene(matrix.columns * _SQUARE, len(matrix.rows) * _SQUARE)
    for index, row in enumerate(matrix.rows):
        for column in range(matrix.columns):
            zero, one = (_MARKED_ZERO, palette.ACCENT) if column in support else (palette.EMPTY, palette.INK)
            fill = one if column in row else zero
            scene.add(Box(column * _SQUARE + 1, index * _SQUARE + 1, _SQUARE - 2, _SQUARE - 2, fill, 3))
    return scene


def _column_numbers(columns: int, support: tuple[int, ...]) -> Scene:
    scene = Scene(columns * _SQUARE, 10)
    for column in range(columns):
        ink = palette.ACCENT if column in support else palette.FAINT
        scene.add(Label((column + 0.5) * _SQUARE, 3, str(column), 11, ink))
    return scene


def _pixels(matrix: Matrix, support: tuple[int, ...], scale: float) -> Scene:
    """The matrix as an image. Where entries must share a pixel, it is dark if any of them is 1."""
    if not matrix.rows:
        return Scene(0, 0)
    pixel = max(1, int(scale))
    across = matrix.columns if scale >= 1 else min(matrix.columns, _WIDTH)
    # A shrunken matrix is stretched downward, and a few rows most of all, or they could not be seen.
    down = min(len(matrix.rows), _HEIGHT // pixel)
    stretch = ceil(10 / (down * pixel))

    rows = np.repeat(np.arange(len(matrix.rows)), [len(row) for row in matrix.rows])
    columns = np.fromiter(chain.from_iterable(matrix.rows), np.int64)
    ys, xs = rows * down // len(matrix.rows), columns * across // matrix.columns
    is_marked = np.isin(columns, support)
    image = np.full((down, across, 3), palette.rgb(palette.EMPTY), np.uint8)
    image[:, np.array(support, np.int64) * across // matrix.columns] = palette.rgb(_MARKED_ZERO)
    image[ys, xs] = palette.rgb(palette.INK if across == matrix.columns else palette.FAINT)
    image[ys[is_marked], xs[is_marked]] = palette.rgb(palette.ACCENT)
    return Scene(across * pixel, down * stretch * pixel, [Pixels(0, 0, image.repeat(stretch, axis=0), pixel)])


def _add_syndrome(checks: Scene, bits: list[int]) -> None:
    """Adds a column on the right of the checks, which is red beside each one that is set."""
    if not bits:
        return
    left, pitch = checks.width + 10, checks.height / len(bits)
    gap = 1 if pitch > 10 else 0
    checks.add(Box(left, 0, _SQUARE - 2, checks.height, palette.EMPTY))
    for top in sorted({round(index * pitch) for index, bit in enumerate(bits) if bit}):
        checks.add(Box(left, top + gap, _SQUARE - 2, max(1, pitch - 2 * gap), palette.BAD))
    checks.width = left + _SQUARE
