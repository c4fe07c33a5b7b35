"""A tiling's fields, checked against each other, with its board read."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import prod
from typing import Any

import numpy as np

from ...core import caps
from ...core.errors import Choice, InputError, quoted
from ...core.fields import Array, Position, inside
from ...core.masks import refuse_repeats
from ...geometry import Grid
from ...geometry.boards import cells_of_size, wrapping
from ...pictures import Legend, read_on_grid
from ...pictures.legend import symbols_of
from ...pieces import Entry, PieceReader, Shape, entries_of, grid_of
from ...pieces.diagnostics import check_letters, check_shapes
from ...pieces.legends import MARKS, NO_CELL, OPTIONAL, PLAIN, legend_of, naming
from .fields import LEAVE_GAPS, LEAVE_PIECES, TilingFields
from .label_gaps import refuse_blank_gaps
from .labels import Labels, board_of
from .rule_reading import RuleReader
from .rules import Rule
from .shared_names import check_shared_names


@dataclass(frozen=True, eq=False, slots=True)
class Layout:
    """A tiling after reading: arrays for its board, and its pieces, rules and goal."""

    grid: Grid
    cells: Array  # which positions of the box belong to the board
    colors: Array
    optional: Array  # cells that may stay empty; all of them when the goal is to pack
    color_names: tuple[str, ...]  # by number, "" for plain
    meets: Array  # meets[p, b] says whether a piece's color p may lie on the board's color b
    backs: tuple[int, ...]  # the color behind each color
    pieces: tuple[Shape, ...]
    placed: tuple[tuple[str, tuple[Position, ...]], ...]
    max_empty: int | None
    goal: str
    rules: tuple[Rule, ...]
    labels: dict[Position, str] = field(default_factory=dict)  # of blocked cells too

    @classmethod
    def plain(cls, grid: Grid, cells: Array, pieces: tuple[Shape, ...]) -> Layout:
        """Only a board and pieces, with no colors."""
        colors = np.full(cells.shape, PLAIN)
        meets = np.ones((1, 1), bool)
        return cls(grid, cells, colors, np.zeros_like(cells), ("",), meets, (PLAIN,), pieces, (), None, "fill", ())


def layout_of(tiling: TilingFields) -> Layout:
    """Reads a tiling's fields. The pieces of `started` are added afterwards, as reading them needs a layout."""
    names = [""]  # of the colors: reading the board appends its own, and then reading the pieces theirs
    entries = entries_of(tiling.pieces)
    grid_type = grid_of(tiling.grid, entries)
    legend = legend_for(tiling, grid_type)
    board, parity = _board(tiling, grid_type, legend, entries, names)
    grid = wrapping(grid_type(board.ndim, (), parity), board.shape, tiling.wrap)
    colors = _checkered(grid, board, names) if tiling.checkered else np.maximum(board, PLAIN)
    on_board = len(names)  # 1 if the board has no colors
    labels = Labels(tiling.labels, board != NO_CELL)
    cells, optional = _cells(tiling, grid, board, labels)
    reader = PieceReader(grid, legend, names, tiling.orient)
    pieces = reader.read(entries)
    if on_board == 1:
        check_letters(reader, pieces, tiling.colors)
    check_shapes(reader, pieces, has_colors=on_board > 1 or bool(tiling.colors))
    check_shared_names(tiling.rules, reader, pieces)
    pieces = _counted_for(tiling.goal, pieces)
    if on_board == 1:
        pieces = [piece.uncolored() for piece in pieces]
    rule_reader = RuleReader(grid, cells, legend, labels, [piece.name for piece in pieces])
    rules = rule_reader.read(tiling.rules)
    placed = tuple((it.piece, tuple(labels.position(cell, "placed") for cell in it.cells)) for it in tiling.placed)
    return Layout(
        grid=grid,
        cells=cells,
        colors=colors * cells,
        optional=cells & (optional | (tiling.goal in LEAVE_GAPS)),
        color_names=tuple(names),
        meets=_meets(tiling, names),
        backs=_backs(tiling, names, on_board, pieces),
        pieces=tuple(pieces),
        placed=placed,
        max_empty=tiling.max_empty,
        goal=tiling.goal,
        rules=rules,
        labels=labels.words,
    )


def _checkered(grid: Grid, board: Array, names: list[str]) -> Array:
    """The colors of a checkerboard, whose names are added to `names`."""
    if not grid.is_checkered:
        raise InputError(f"two colors cannot alternate on {grid.cell_name}", "checkered")
    if len(names) > 1:
        raise InputError("the board has colors of its own", "checkered")
    names += ["w", "b"]
    colors: Array = (1 + np.indices(board.shape).sum(axis=0) % 2).astype(board.dtype)
    return colors


def _cells(tiling: TilingFields, grid: Grid, board: Array, labels: Labels) -> tuple[Array, Array]:
    """Two Boolean arrays: the cells that are not blocked, and those that are optional."""
    cells = board != NO_CELL
    optional = board == OPTIONAL
    refuse_repeats(tiling.blocked, board.shape, "blocked", "blocked")
    refuse_repeats(tiling.optional, board.shape, "optional", "optional")
    blocked = [(inside(at, board.shape, place), place) for at, place in labels.positions(tiling.blocked, "blocked")]
    for position, place in blocked:
        if board[position] == NO_CELL and grid.is_typed_by_column:
            cause = f"{list(position)} is no cell of the board; a column is one character"
            raise InputError(cause, place, code="off-board")
        if board[position] == NO_CELL:
            rest = Choice("it plays no part", {"blocked": [list(at) for at, _ in blocked if board[at] != NO_CELL]})
            cause = "this is a gap already; rows and columns count from 0, so correct it, or take it out"
            raise InputError(cause, place, code="no-effect", position=position, choices=[rest])
        cells[position] = False
    for position, place in labels.positions(tiling.optional, "optional"):
        if board[inside(position, board.shape, place)] == NO_CELL:
            raise InputError(f"{list(position)} is no cell of the board", place, code="off-board")
        optional[position] = True
    if not cells.any():
        looks_like_sticks = not grid.has_junctions and "+-" in str(tiling.board)
        advice = '; if its lines are polysticks, say grid = "sticks"' if looks_like_sticks else ""
        raise InputError(f"the board has no cells{advice}", "board")
    return cells, optional


def _counted_for(goal: str, pieces: list[Shape]) -> list[Shape]:
    """The pieces with the counts that the goal implies: under some goals, any piece may stay unused."""
    for piece in pieces:
        if goal == "most-pieces" and piece.most is None:
            cause = f"most-pieces counts the pieces left over, so piece {quoted(piece.name)} needs a number, not any"
            raise InputError(cause, "pieces")
    return [replace(piece, least=0) for piece in pieces] if goal in LEAVE_PIECES else pieces


def legend_for(tiling: TilingFields, grid: type[Grid]) -> Legend:
    return legend_of(grid, symbols_of(tiling.symbols))


def started_picture(tiling: TilingFields) -> Any:
    """The picture that shows the placed pieces, or None."""
    if tiling.started is False:
        return None
    if tiling.started is not True:
        return tiling.started
    if tiling.board is None:
        raise InputError("true says that `board` shows the pieces that are down, but there is no `board`", "started")
    return tiling.board


def is_drawn_by_started(tiling: TilingFields) -> bool:
    """Whether the picture of the pieces that are down is also that of the board."""
    has_no_board = tiling.board is None and tiling.size is None
    return started_picture(tiling) is not None and (tiling.started is True or has_no_board)


def typed_board(tiling: TilingFields, layout: Layout) -> Array:
    """The board's colors and marks, before any cell is blocked."""
    grid = type(layout.grid)
    return _board(tiling, grid, legend_for(tiling, grid), entries_of(tiling.pieces), [""])[0]


def redrawn_board(tiling: TilingFields, layout: Layout, board: Array) -> list[Any]:
    """Colors and marks as a picture that this tiling's `symbols` read."""
    gap, cell, *_ = symbols_of(tiling.symbols) or (".", "#")
    picture = np.array([*layout.color_names, "?", gap], object)[board]  # the two marks are negative
    for at in map(tuple, np.argwhere(board == PLAIN).tolist()):
        picture[at] = "△▽"[layout.grid.phase(at)] if layout.grid.parity else cell
    rows: list[Any] = picture.tolist()
    return rows


def _board(
    tiling: TilingFields, grid: type[Grid], legend: Legend, entries: list[Entry], names: list[str]
) -> tuple[Array, int]:
    """The board's colors and marks, and its parity. New colors are added to `names`."""
    if is_drawn_by_started(tiling):
        labels = [piece.name for piece in PieceReader(grid(3), legend, [""], tiling.orient).read(entries)]
        board, parity = read_on_grid(started_picture(tiling), grid, naming(legend, labels), [], "started")
        return np.minimum(board, PLAIN), parity
    if tiling.board is not None:
        board, parity = read_on_grid(tiling.board, grid, legend, names, "board")
        if tiling.size is not None and tiling.size != board.shape:
            raise InputError(f"the board is {'×'.join(map(str, board.shape))}; leave `size` out", "size")
        return board, parity
    if tiling.size is None and tiling.labels is not None and grid.has_alike_axes:
        refuse_blank_gaps(tiling.labels)
        return read_on_grid(board_of(tiling.labels), grid, legend_of(grid, None), names, "labels")
    if tiling.size is None:
        raise InputError("a tiling needs `board` or `size`", code="missing")
    if isinstance(tiling.size, tuple):
        caps.enforce(prod(tiling.size), caps.CELLS, "cells", "size")
    return np.where(cells_of_size(grid, tiling.size, tiling.wrap), PLAIN, NO_CELL).astype(np.int16), 0


def _meets(tiling: TilingFields, names: list[str]) -> Array:
    """Which color of a piece may lie on which of the board: equal ones, or those of `matches`. Plain meets any."""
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
    """For each color, the one that a cell shows when its piece is turned over."""
    backs = list(range(len(names)))
    used = {color for piece in pieces for color in piece.all_colors()} - {PLAIN}
    if tiling.backs == "opposite" and used:
        pair = used if len(used) == 2 else used | set(range(1, on_board))
        if len(pair) != 2:
            raise InputError(f"opposite needs exactly two colors, but there are {len(pair)}", "backs")
        first, second = pair
        backs[first] = second
        backs[second] = first
    return tuple(backs)
