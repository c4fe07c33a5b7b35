"""A tiling's fields, checked against each other, with its pictures read and its sets spelled out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np

from ...core import caps
from ...core.errors import InputError, quoted, unknown
from ...core.fields import Array, Position, inside
from ...geometry import Grid, Square
from ...pictures import Legend, read_box
from ...pictures.legend import symbols_of
from . import piece_sets
from .fields import Piece, TilingFields
from .legends import MARKS, NO_CELL, OPTIONAL, PLAIN, legend_of, naming


@dataclass(frozen=True, slots=True)
class Shape:
    """A piece, with as many coordinates as the board. `most` is None for any number."""

    name: str
    cells: tuple[Position, ...]
    colors: tuple[int, ...]
    least: int
    most: int | None
    orient: str


@dataclass(frozen=True, eq=False, slots=True)
class Layout:
    grid: Grid
    cells: Array  # which positions of the box belong to the board
    colors: Array
    optional: Array  # cells that may stay empty; all of them when the goal is to pack
    color_names: tuple[str, ...]  # by number, "" for plain
    meets: Array  # by a piece's color and a board's color
    backs: tuple[int, ...]  # the color behind each color
    pieces: tuple[Shape, ...]
    placed: tuple[tuple[str, tuple[Position, ...]], ...]
    max_empty: int | None
    goal: str
    renamed: tuple[tuple[str, str], ...]  # pieces of sets whose own names were taken


def layout_of(tiling: TilingFields) -> Layout:
    names = [""]
    board = _board(tiling, names)
    cells, optional, colors = board != NO_CELL, board == OPTIONAL, np.maximum(board, PLAIN)
    if tiling.checkered:
        if len(names) > 1:
            raise InputError("the board has colors of its own", "checkered")
        names += ["w", "b"]
        colors = (1 + np.indices(board.shape).sum(axis=0) % 2).astype(board.dtype)
    on_board = len(names)
    for index, position in enumerate(tiling.blocked):
        cells[inside(position, board.shape, f"blocked[{index}]")] = False
    for index, position in enumerate(tiling.optional):
        if board[inside(position, board.shape, f"optional[{index}]")] == NO_CELL:
            raise InputError(f"{list(position)} is no cell of the board", f"optional[{index}]")
        optional[position] = True
    if not cells.any():
        raise InputError("the board has no cells", "board")

    renamed: list[tuple[str, str]] = []
    pieces = list(_pieces(tiling, board.ndim, names, renamed))
    if on_board == 1:
        pieces = [replace(piece, colors=(PLAIN,) * len(piece.cells)) for piece in pieces]
    return Layout(
        Square(board.ndim),
        cells,
        colors * cells,
        cells & (optional | (tiling.goal in ("pack", "most-cells"))),
        tuple(names),
        _meets(tiling, names),
        _backs(tiling, names, on_board, pieces),
        tuple(pieces),
        tuple((given.piece, given.cells) for given in tiling.placed),
        tiling.max_empty,
        tiling.goal,
        tuple(renamed),
    )


def legend_for(tiling: TilingFields) -> Legend:
    return legend_of(symbols_of(tiling.symbols))


def started_picture(tiling: TilingFields) -> Any:
    if tiling.started is True and tiling.board is None:
        raise InputError("true says that `board` shows the pieces that are down, but there is no `board`", "started")
    return tiling.board if tiling.started is True else None if tiling.started is False else tiling.started


def _board(tiling: TilingFields, names: list[str]) -> Array:
    if (picture := started_picture(tiling)) is not None and (
        tiling.started is True or (tiling.board, tiling.size) == (None, None)
    ):
        labels = [piece.name for piece in _pieces(tiling, 3, [""], [])]
        return np.minimum(read_box(picture, naming(legend_for(tiling), labels), [], "started"), PLAIN)
    if tiling.board is not None:
        board = read_box(tiling.board, legend_for(tiling), names, "board", tiling.remarks)
        if tiling.size is not None and tiling.size != board.shape:
            raise InputError(f"the board is {'×'.join(map(str, board.shape))}; leave `size` out", "size")
        return board
    if tiling.size is None:
        raise InputError("a tiling needs `board` or `size`")
    if len(tiling.size) not in (2, 3):
        raise InputError("this is [rows, columns] or [layers, rows, columns]", "size")
    caps.enforce(prod(tiling.size), caps.CELLS, "cells", "size")
    return np.full(tiling.size, PLAIN, np.int16)


def _pieces(tiling: TilingFields, dimensions: int, names: list[str], renamed: list[tuple[str, str]]) -> Iterator[Shape]:
    entries = (tiling.pieces,) if isinstance(tiling.pieces, str) else tiling.pieces
    caps.enforce(len(entries), caps.PIECES, "pieces", "pieces")
    if not entries:
        raise InputError("there are no pieces", "pieces")
    given = {entry.name for entry in entries if not isinstance(entry, str) and entry.set is None}
    taken: set[str] = set()
    for index, entry in enumerate(entries):
        piece = Piece(set=entry) if isinstance(entry, str) else entry
        place = "pieces" if isinstance(tiling.pieces, str) else f"pieces[{index}]"
        place += f" ({piece.name[:40]})" if piece.name else ""
        count = piece.count
        least, most = (0, None) if isinstance(count, str) else (count, count) if isinstance(count, int) else count
        if most is not None and least > most:
            raise InputError(f"the count's minimum {quoted(least)} is above its maximum", place)
        caps.enforce(least, caps.STATES, "copies", place)
        if [piece.shape is None, piece.cells is None, piece.set is None].count(False) != 1:
            raise InputError("a piece needs exactly one of `shape`, `cells` and `set`", place)
        own_orient = piece.orient or (piece.set and piece_sets.orient_of(piece.set.strip().lower()))
        orient = own_orient or tiling.orient or ("free" if dimensions == 2 else "rotate")
        for name, cells, colors in _shapes(piece, index, legend_for(tiling), names, place):
            if piece.name is None or piece.set is not None:
                stem, copy = name, 1
                while name in taken or name in given:
                    name = f"{stem}{(copy := copy + 1)}" if piece.set else f"{name}'"
                if piece.set and name != stem:
                    renamed.append((stem, name))
            elif name in taken:
                raise InputError("an earlier piece has this name; rename one, or use `count`", place)
            taken.add(name)
            caps.enforce(len(taken), caps.PIECES, "pieces", "pieces")
            cells = _fitted(cells, dimensions, name, place)
            yield Shape(name, cells, colors, 0 if tiling.goal == "most-cells" else least, most, orient)


def _shapes(
    piece: Piece, index: int, legend: Legend, names: list[str], place: str
) -> Iterator[tuple[str, tuple[Position, ...], tuple[int, ...]]]:
    name = str(index + 1) if piece.name is None else piece.name
    if piece.set is not None:
        if (key := piece.set.strip().lower()) not in piece_sets.SETS:
            raise InputError(unknown("set", piece.set, piece_sets.SETS), place)
        for letter, cells in piece_sets.pieces_of(key).items():
            yield (piece.name or "") + letter, cells, (PLAIN,) * len(cells)
    elif (positions := _positions(piece)) is not None:
        if {len(cell) for cell in positions} - {2} and {len(cell) for cell in positions} - {3}:
            raise InputError("every cell is [row, column], or every cell is [layer, row, column]", place)
        if len(set(positions)) < len(positions):
            raise InputError("a cell is listed twice", place)
        yield name, positions, (PLAIN,) * len(positions)
    else:
        box = read_box(piece.shape, legend, names, place)
        if (box == OPTIONAL).any():
            raise InputError("a piece has no optional cells; ? stands only on the board", place)
        yield name, tuple(map(tuple, np.argwhere(box >= 0).tolist())), tuple(box[box >= 0].tolist())


def _positions(piece: Piece) -> tuple[Position, ...] | None:
    """Its `cells`; or its `shape`, if that is short lists of numbers that no picture could hold."""
    rows = piece.shape
    if not isinstance(rows, list | tuple) or not all(
        isinstance(row, list | tuple) and len(row) in (2, 3) for row in rows
    ):
        return piece.cells
    numbers = [number for row in rows for number in row]
    are_positions = all(type(number) is int for number in numbers) and not set(numbers) <= {0, 1}
    return tuple(map(tuple, rows)) if are_positions and len(set(map(tuple, rows))) == len(rows) else None


def _fitted(cells: tuple[Position, ...], dimensions: int, name: str, place: str) -> tuple[Position, ...]:
    """The cells moved to the origin, with one coordinate for each of the board's."""
    if not cells:
        raise InputError(f"piece {quoted(name)} is empty", place)
    axes = [[value - low for value in axis] for axis in zip(*cells, strict=True) for low in [min(axis)]]
    caps.enforce(max(map(max, axes)), caps.PIECE_LENGTH, "cells from end to end", place)
    if len(axes) > dimensions:
        flat = next((axis for axis in range(3) if not any(axes[axis])), None)
        if flat is None:
            raise InputError(f"piece {quoted(name)} has layers, but the board is flat", place)
        del axes[flat]
    return tuple(zip(*[[0] * len(cells)] * (dimensions - len(axes)), *axes, strict=True))


def _meets(tiling: TilingFields, names: list[str]) -> Array:
    meets = np.eye(len(names), dtype=bool) & (tiling.matches is None)
    meets[PLAIN, :] = meets[:, PLAIN] = True
    for index, pair in enumerate(tiling.matches or ()):
        for color in pair:
            if len(color) != 1 or not color.isalpha() or color in MARKS:
                raise InputError(f"{quoted(color)} is not a color's letter", f"matches[{index}]")
        if pair[0] in names and pair[1] in names:
            meets[names.index(pair[0]), names.index(pair[1])] = True
    return meets


def _backs(tiling: TilingFields, names: list[str], on_board: int, pieces: list[Shape]) -> tuple[int, ...]:
    backs = list(range(len(names)))
    used = {color for piece in pieces for color in piece.colors} - {PLAIN}
    if tiling.backs == "opposite" and used:
        pair = used if len(used) == 2 else used | set(range(1, on_board))
        if len(pair) != 2:
            raise InputError(f"opposite needs exactly two colors, but there are {len(pair)}", "backs")
        first, second = pair
        backs[first], backs[second] = second, first
    return tuple(backs)
