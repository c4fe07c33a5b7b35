"""Turns the field `pieces` into shapes: reads their pictures, and expands named sets."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..core import caps
from ..core.errors import InputError, quoted, unknown
from ..core.fields import Position
from ..geometry import GRIDS, Grid, Square
from ..pictures import Legend, read_on_grid
from . import sets
from .fields import OWN_FIELDS, Piece, Pieces
from .legends import OPTIONAL, PLAIN

_BARE_LETTERS = re.compile(r"(?:[FILNPTUVWXYZ]'?[ ,]*)+").fullmatch


@dataclass(frozen=True, slots=True)
class Shape:
    """A piece that has been read, with as many coordinates as the board.

    From `least` to `most` copies are used; `most` is None for any number. `colors` has the color of each cell.
    A piece with several shapes has its first here, and the cells and the colors of each further one in `others`.
    """

    name: str
    cells: tuple[Position, ...]
    colors: tuple[int, ...]
    least: int
    most: int | None
    orient: str
    cost: int
    group: str | None = None
    others: tuple[tuple[tuple[Position, ...], tuple[int, ...]], ...] = ()

    def variants(self) -> list[Shape]:
        """The piece in each of its shapes, as a piece that has only that one."""
        if not self.others:
            return [self]
        figures = [(self.cells, self.colors), *self.others]
        return [replace(self, cells=cells, colors=colors, others=()) for cells, colors in figures]

    def all_colors(self) -> set[int]:
        """The colors in any of its shapes."""
        return {color for variant in self.variants() for color in variant.colors}

    def uncolored(self) -> Shape:
        others = tuple((cells, (PLAIN,) * len(cells)) for cells, _ in self.others)
        return replace(self, colors=(PLAIN,) * len(self.cells), others=others)


Entry = tuple[str, Piece]  # with its place, for messages


def entries_of(pieces: Pieces) -> list[Entry]:
    """The field `pieces` as checked entries. A string is a set's name, or letters that pick pentominoes."""
    is_one = isinstance(pieces, str)
    given = (pieces,) if isinstance(pieces, str) else pieces
    caps.enforce(len(given), caps.PIECES, "pieces", "pieces")
    if not given:
        raise InputError("there are no pieces", "pieces", code="missing")
    entries: list[Entry] = []
    letters = [each for each in given if isinstance(each, str) and _BARE_LETTERS(each)]
    if letters:
        pick = " ".join(letters)
        name = "one-sided-pentominoes" if "'" in pick else "pentominoes"
        entries.append(("pieces", Piece(set=name, pick=pick)))
    for index, each in enumerate(given):
        if not isinstance(each, str) or each not in letters:
            piece = Piece(set=each) if isinstance(each, str) else each
            place = "pieces" if is_one else f"pieces[{index}]"
            if piece.name:
                place += f" ({piece.name[:40]})"
            entries.append((place, _checked(piece, place)))
    caps.enforce(sum(len(piece.shapes or ()) for _, piece in entries), caps.PIECES, "shapes", "pieces")
    return entries


def shape_place(place: str) -> str:
    """`pieces[0] (L)` gives `pieces[0].shape (L)`. The place of one of several `shapes` stays as it is."""
    path, space, name = place.partition(" ")
    return place if ".shapes[" in path else f"{path}.shape{space}{name}"


def single_shapes(place: str, piece: Piece) -> list[Entry]:
    """An entry for each of a piece's `shapes`, which has that picture as its `shape`; or else the entry itself."""
    if piece.shapes is None:
        return [(place, piece)]
    path, space, name = place.partition(" ")
    return [
        (f"{path}.shapes[{index}]{space}{name}", piece.model_copy(update={"shape": picture, "shapes": None}))
        for index, picture in enumerate(piece.shapes)
    ]


def _checked(piece: Piece, place: str) -> Piece:
    """The piece with its set's name normalized, and "set:letters" split into `set` and `pick`."""
    if sum(getattr(piece, field) is not None for field in OWN_FIELDS) != 1:
        raise InputError("a piece needs exactly one of `shape`, `shapes`, `cells` and `set`", place)
    if piece.shapes is not None and (not piece.shapes or any(picture is None for picture in piece.shapes)):
        raise InputError("`shapes` is a list of one picture or more", place)
    if piece.set is None:
        if piece.pick is not None:
            raise InputError("`pick` chooses from a `set`", place)
        return piece
    name, colon, pick = piece.set.partition(":")
    if colon and (not pick.strip() or piece.pick is not None):
        raise InputError("name the pieces to pick either after the colon or in `pick`", place)
    if name.strip().lower() not in sets.SETS:
        if "#" in name:
            cause = 'a string in `pieces` names a set; give a picture as a shape, as in [{shape = "##/#."}]'
            raise InputError(cause, place, code="unknown-name")
        raise InputError(unknown("set", name, sets.SETS), place, code="unknown-name")
    return piece.model_copy(update={"set": name.strip().lower(), "pick": pick or piece.pick})


def grid_of(named: str | None, entries: list[Entry]) -> type[Grid]:
    """The grid that is named; or else that of the first set of pieces; or else squares."""
    of_sets = [(place, piece.set, sets.grid_of(piece.set)) for place, piece in entries if piece.set]
    if named:
        grid = GRIDS[named]
    elif of_sets:
        grid = of_sets[0][2]
    else:
        grid = Square
    for place, name, own in of_sets:
        if own is not grid:
            raise InputError(f"the {name} are on the {own.name} grid, but the board is of {grid.cell_name}", place)
    return grid


class PieceReader:
    """Reads entries into shapes with distinct names.

    Where two sets share a letter, the later piece gets a number, as in L2; `renamed` lists those changes. Colors that
    the pictures bring are appended to `color_names`.
    """

    def __init__(self, grid: Grid, legend: Legend, color_names: list[str], orient: str | None) -> None:
        self.grid = grid
        self._legend = legend
        self.color_names = color_names
        self._orient = orient
        self.renamed: list[tuple[str, str]] = []
        self.entries: dict[str, Entry] = {}  # by a piece's name, the entry that gave it

    def read(self, entries: list[Entry]) -> list[Shape]:
        given = {piece.name for _, piece in entries if piece.set is None}
        shapes: dict[str, Shape] = {}
        for index, (place, piece) in enumerate(entries):
            for shape in self._shapes(piece, index, place):
                name = shape.name
                copy = 1
                if piece.name is not None and piece.set is None and name in shapes:
                    raise InputError("an earlier piece has this name; rename one, or use `count`", place)
                while (piece.name is None or piece.set) and (name in shapes or name in given):
                    copy += 1
                    name = f"{shape.name}{copy}" if piece.set else f"{name}'"
                if piece.set and name != shape.name:
                    self.renamed.append((shape.name, name))
                shapes[name] = shape if name == shape.name else replace(shape, name=name)
                self.entries[name] = place, piece
                caps.enforce(len(shapes), caps.PIECES, "pieces", "pieces")
        return list(shapes.values())

    def _shapes(self, piece: Piece, index: int, place: str) -> Iterator[Shape]:
        """The shapes of one entry: a single one, or those that it picks from a set."""
        least, most = _count_range(piece.count)
        if most is not None and least > most:
            raise InputError(f"the count's minimum {quoted(least)} is above its maximum", place)
        caps.enforce(least, caps.STATES, "copies", place)
        caps.enforce(piece.cost, caps.PIECE_COST, "as a cost", place)
        orient = own_orient(piece) or self._orient
        if orient is None:  # a flat piece can be turned over, but a solid one cannot be mirrored
            orient = "free" if self.grid.dimensions == 2 else "rotate"
        if piece.set is None:
            name = str(index + 1) if piece.name is None else piece.name
            figures = []
            for own_place, single in single_shapes(place, piece):
                cells, colors, parity = self._cells(single, own_place)
                figures.append((self._fitted(cells, parity, name, own_place), colors))
            yield Shape(name, *figures[0], least, most, orient, piece.cost, piece.group, tuple(figures[1:]))
            return
        members = sets.pieces_of(piece.set)
        for letter, times in _picked(piece.pick, list(members), place).items():
            name = (piece.name or "") + letter
            cells = self._fitted(members[letter], 0, letter, place)
            colors = (PLAIN,) * len(cells)
            limit = None if most is None else most * times
            yield Shape(name, cells, colors, least * times, limit, orient, piece.cost, piece.group)

    def _cells(self, piece: Piece, place: str) -> tuple[tuple[Position, ...], tuple[int, ...], int]:
        """The cells of a piece that is no set, their colors, and the parity of its picture."""
        grid = type(self.grid)
        positions = _positions(piece)
        if positions is None:
            box, parity = read_on_grid(piece.shape, grid, self._legend, self.color_names, shape_place(place))
            if (box == OPTIONAL).any():
                cause = "a piece has no optional cells; ? stands only on the board"
                position = np.argwhere(box == OPTIONAL)[0]
                raise InputError(cause, shape_place(place), code="unknown-symbol", position=position)
            return tuple(map(tuple, np.argwhere(box >= 0).tolist())), tuple(box[box >= 0].tolist()), parity
        lengths = {len(cell) for cell in positions}
        if lengths not in (set(), {2}, {3}):
            raise InputError("every cell is [row, column], or every cell is [layer, row, column]", place)
        if len(set(positions)) < len(positions):
            raise InputError("a cell is listed twice", place)
        for cell in positions:
            if not self.grid.holds(np.array(cell, object)):
                raise InputError(f"{list(cell)} is not the place of one of the {grid.cell_name}", place)
            if grid.is_staggered and (sum(cell[-2:]) - sum(positions[0][-2:])) % 2:
                raise InputError(
                    f"{list(cell)} is off the hexagons' stagger, in which a row's cells are 2 apart", place
                )
        return positions, (PLAIN,) * len(positions), 0

    def _fitted(self, cells: tuple[Position, ...], parity: int, name: str, place: str) -> tuple[Position, ...]:
        """The cells moved to the origin, with one coordinate for each of the board's."""
        if not cells:
            raise InputError(f"piece {quoted(name)} is empty", place)
        grid = self.grid
        axes = list(zip(*cells, strict=True))
        caps.enforce(max(max(axis) - min(axis) for axis in axes), caps.PIECE_LENGTH, "cells from end to end", place)
        if len(axes) > grid.dimensions:
            flat = [axis for axis in range(3 if grid.has_alike_axes else 1) if len(set(axes[axis])) == 1]
            if not flat:
                cause = f"piece {quoted(name)} has layers, but the board is flat"
                raise InputError(f"{cause}; in a tiling, the sides of a two-sided piece go in `shapes`", place)
            del axes[flat[0]]
        zeros = [[0] * len(cells)] * (grid.dimensions - len(axes))  # a flat piece on a solid board lies in layer 0
        return grid.fitted(list(zip(*zeros, *axes, strict=True)), parity)


def own_orient(piece: Piece) -> str | None:
    """How a piece may turn, if it or its set says so. Otherwise the puzzle's `orient` holds."""
    if piece.orient is None and piece.set:
        return sets.orient_of(piece.set)
    return piece.orient


def _count_range(count: int | tuple[int, int] | str) -> tuple[int, int | None]:
    """The least and the most copies that a `count` allows."""
    if isinstance(count, str):
        return 0, None
    if isinstance(count, int):
        return count, count
    return count


def _picked(pick: str | None, names: list[str], place: str) -> dict[str, int]:
    """How often each of a set's pieces is chosen."""
    chosen = Counter(names if pick is None else re.findall(r"[^\s,][0-9]*'?", pick.upper()))
    for name in chosen:
        if name not in names:
            raise InputError(unknown("piece of the set", name, names), place, code="unknown-name")
    if not chosen:
        raise InputError("`pick` names no piece", place)
    return chosen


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
