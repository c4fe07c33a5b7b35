"""Warnings about tilings that have a reading, but look like a mistake."""

from __future__ import annotations

from collections.abc import Iterator

from ...pieces import Piece
from ...pieces.legends import PLAIN
from .fields import TilingFields
from .layout import Layout


def doubts(tiling: TilingFields, layout: Layout) -> Iterator[str]:
    yield from _about_colors(layout)
    yield from _about_layers(tiling, layout)
    if tiling.started and sum(len(cells) for _, cells in layout.placed) == layout.cells.sum():
        yield "the started board has no free cell, as a dot or a blank is a gap; write a free cell as #, or give `size`"
    for piece in () if isinstance(tiling.pieces, str) else tiling.pieces:
        if isinstance(piece, Piece) and tiling.symbols is None:
            yield from _about_shape(piece)
    if layout.goal != "cheapest" and any(piece.cost != 1 for piece in layout.pieces):
        yield f"the pieces' costs play no part, as the goal is {layout.goal} and not cheapest"
    if layout.renamed:
        changes = ", ".join(f"{old} is named {new}" for old, new in layout.renamed[:12])
        yield f"a set has pieces whose names are taken, so its {changes}; a `name` beside `set` is a prefix"


def _about_colors(layout: Layout) -> Iterator[str]:
    """Colors that no piece has change nothing, so the letters were meant as something else."""
    letters = (
        {layout.color_names[color] for color in set(layout.colors[layout.cells].tolist())} - {""}
        if len(layout.color_names) > 1
        else set()
    )
    names = {piece.name for piece in layout.pieces}
    is_unused = all(color == PLAIN for piece in layout.pieces for color in piece.colors)
    shown = (
        f"the board's {' '.join(sorted(letters))} {'is read as a color' if len(letters) == 1 else 'are read as colors'}"
    )
    if letters and letters <= names and (is_unused or (layout.colors[layout.cells] == PLAIN).any()):
        yield f"{shown}, not as placed pieces; for a started board, use the field `started` or --started"
    elif letters and is_unused and letters != {"w", "b"}:
        yield f"{shown} of cells to cover, though no piece has a color; write a gap as '.', or name it with `symbols`"


def _about_layers(tiling: TilingFields, layout: Layout) -> Iterator[str]:
    cells = layout.cells
    if layout.grid.is_round and cells.ndim == 3 and cells[:, 0, 0].all() and cells[0].sum() < cells[-1].sum():
        yield "each layer of spheres lies half a step further down and right, so this leans; type a pyramid base first"
    if isinstance(tiling.board, str) and layout.cells.ndim == 3 and len(layout.cells) > 1 and layout.goal == "fill":
        area = sum(piece.least * len(piece.cells) for piece in layout.pieces)
        if all(piece.least == piece.most for piece in layout.pieces) and area in layout.cells.sum(axis=(1, 2)):
            yield "the blank lines make this one solid board with layers; put separate boards in separate files"


def _about_shape(piece: Piece) -> Iterator[str]:
    rows = piece.shape
    if isinstance(rows, list | tuple) and len(rows) > 1 and all(isinstance(row, list | tuple) for row in rows):
        has_origin = any(list(row) in ([0, 0], [0, 0, 0]) for row in rows)
        if has_origin and len({str(row) for row in rows}) == len(rows):
            name = f" of piece {piece.name}" if piece.name else ""
            yield f"the `shape`{name} is read as a picture of 0 and 1; if it is a list of positions, call it `cells`"
        return
    marks = set("".join(map(str, rows)) if isinstance(rows, list | tuple | str) else "")
    if marks & set("Oo") and marks & set("xX#") and not marks & set(". _0"):
        yield "in a piece's `shape`, O is read as a cell of that color; write a gap as '.', or name it with `symbols`"
