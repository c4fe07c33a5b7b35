"""Pieces, with their pictures read and their sets spelled out."""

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
from .fields import Piece, Pieces
from .legends import OPTIONAL, PLAIN

_BARE_LETTERS = re.compile(r"(?:[FILNPTUVWXYZ]'?[ ,]*)+").fullmatch


@dataclass(frozen=True, slots=True)
class Shape:
    """A piece, with as many coordinates as the board. `most` is None for any number."""

    name: str
    cells: tuple[Position, ...]
    colors: tuple[int, ...]
    least: int
    most: int | None
    orient: str
    cost: int
    group: str | None = None


Entry = tuple[str, Piece]  # with its place, for messages


def entries_of(pieces: Pieces) -> list[Entry]:
    """With each string as a `Piece`, and each set's name checked. Bare letters are one pick of pentominoes."""
    is_one = isinstance(pieces, str)
    given = (pieces,) if isinstance(pieces, str) else pieces
    caps.enforce(len(given), caps.PIECES, "pieces", "pieces")
    if not given:
        raise InputError("there are no pieces", "pieces", code="missing")
    entries, letters = [], [each for each in given if isinstance(each, str) and _BARE_LETTERS(each)]
    if letters:
        entries.append(
            ("pieces", Piece(set="one-sided-" * ("'" in "".join(letters)) + "pentominoes", pick=" ".join(letters)))
        )
    for index, each in enumerate(given):
        if not isinstance(each, str) or each not in letters:
            piece = Piece(set=each) if isinstance(each, str) else each
            place = "pieces" + f"[{index}]" * (not is_one) + (f" ({piece.name[:40]})" if piece.name else "")
            entries.append((place, _checked(piece, place)))
    return entries


def shape_place(place: str) -> str:
    """`pieces[0] (L)` gives `pieces[0].shape (L)`."""
    path, space, name = place.partition(" ")
    return f"{path}.shape{space}{name}"


def _checked(piece: Piece, place: str) -> Piece:
    if [piece.shape is None, piece.cells is None, piece.set is None].count(False) != 1:
        raise InputError("a piece needs exactly one of `shape`, `cells` and `set`", place)
    if piece.set is None:
        if piece.pick is not None:
            raise InputError("`pick` chooses from a `set`", place)
        return piece
    name, colon, pick = piece.set.partition(":")
    if colon and (not pick.strip() or piece.pick is not None):
        raise InputError("name the pieces to pick either after the colon or in `pick`", place)
    if name.strip().lower() not in sets.SETS:
        raise InputError(unknown("set", name, sets.SETS), place, code="unknown-name")
    return piece.model_copy(update={"set": name.strip().lower(), "pick": pick or piece.pick})


def grid_of(named: str | None, entries: list[Entry]) -> type[Grid]:
    """The one that is named, or else that of the sets."""
    of_sets = [(place, piece.set, sets.grid_of(piece.set)) for place, piece in entries if piece.set]
    grid = GRIDS[named] if named else of_sets[0][2] if of_sets else Square
    for place, name, own in of_sets:
        if own is not grid:
            raise InputError(f"the {name} are on the {own.name} grid, but the board is of {grid.cell_name}", place)
    return grid


class PieceReader:
    """Gives the pieces different names, and notes those of sets that it had to change."""

    def __init__(self, grid: Grid, legend: Legend, color_names: list[str], orient: str | None) -> None:
        self.grid, self._legend, self.color_names, self._orient = grid, legend, color_names, orient
        self.renamed: list[tuple[str, str]] = []
        self.entries: dict[str, Entry] = {}  # by a piece's name, the entry that gave it

    def read(self, entries: list[Entry]) -> list[Shape]:
        given = {piece.name for _, piece in entries if piece.set is None}
        shapes: dict[str, Shape] = {}
        for index, (place, piece) in enumerate(entries):
            for shape in self._shapes(piece, index, place):
                name, copy = shape.name, 1
                if piece.name is not None and piece.set is None and name in shapes:
                    raise InputError("an earlier piece has this name; rename one, or use `count`", place)
                while (piece.name is None or piece.set) and (name in shapes or name in given):
                    name = f"{shape.name}{(copy := copy + 1)}" if piece.set else f"{name}'"
                if piece.set and name != shape.name:
                    self.renamed.append((shape.name, name))
                shapes[name] = shape if name == shape.name else replace(shape, name=name)
                self.entries[name] = place, piece
                caps.enforce(len(shapes), caps.PIECES, "pieces", "pieces")
        return list(shapes.values())

    def _shapes(self, piece: Piece, index: int, place: str) -> Iterator[Shape]:
        count = piece.count
        least, most = (0, None) if isinstance(count, str) else (count, count) if isinstance(count, int) else count
        if most is not None and least > most:
            raise InputError(f"the count's minimum {quoted(least)} is above its maximum", place)
        caps.enforce(least, caps.STATES, "copies", place)
        caps.enforce(piece.cost, caps.PIECE_COST, "as a cost", place)
        orient = piece.orient or (piece.set and sets.orient_of(piece.set)) or self._orient
        orient = orient or ("free" if self.grid.dimensions == 2 else "rotate")
        if piece.set is None:
            name = str(index + 1) if piece.name is None else piece.name
            cells, colors, parity = self._cells(piece, place)
            cells = self._fitted(cells, parity, name, place)
            yield Shape(name, cells, colors, least, most, orient, piece.cost, piece.group)
            return
        members = sets.pieces_of(piece.set)
        for letter, times in _picked(piece.pick, list(members), place).items():
            name, cells = (piece.name or "") + letter, self._fitted(members[letter], 0, letter, place)
            colors = (PLAIN,) * len(cells)
            yield Shape(name, cells, colors, least * times, most and most * times, orient, piece.cost, piece.group)

    def _cells(self, piece: Piece, place: str) -> tuple[tuple[Position, ...], tuple[int, ...], int]:
        """With their colors, and the parity of their picture."""
        grid = type(self.grid)
        if (positions := _positions(piece)) is None:
            box, parity = read_on_grid(piece.shape, grid, self._legend, self.color_names, shape_place(place))
            for position in np.argwhere(box == OPTIONAL)[:1]:
                cause = "a piece has no optional cells; ? stands only on the board"
                raise InputError(cause, shape_place(place), code="unknown-symbol", position=position)
            return tuple(map(tuple, np.argwhere(box >= 0).tolist())), tuple(box[box >= 0].tolist()), parity
        if {len(cell) for cell in positions} - {2} and {len(cell) for cell in positions} - {3}:
            raise InputError("every cell is [row, column], or every cell is [layer, row, column]", place)
        if len(set(positions)) < len(positions):
            raise InputError("a cell is listed twice", place)
        for cell in positions if grid.is_staggered else ():
            if (sum(cell[-2:]) - sum(positions[0][-2:])) % 2:
                raise InputError(
                    f"{list(cell)} is off the hexagons' stagger, in which a row's cells are 2 apart", place
                )
        return positions, (PLAIN,) * len(positions), 0

    def _fitted(self, cells: tuple[Position, ...], parity: int, name: str, place: str) -> tuple[Position, ...]:
        """The cells moved to the origin, with one coordinate for each of the board's."""
        if not cells:
            raise InputError(f"piece {quoted(name)} is empty", place)
        grid, axes = self.grid, list(zip(*cells, strict=True))
        caps.enforce(max(max(axis) - min(axis) for axis in axes), caps.PIECE_LENGTH, "cells from end to end", place)
        if len(axes) > grid.dimensions:
            flat = [axis for axis in range(3 if grid.has_alike_axes else 1) if len(set(axes[axis])) == 1]
            if not flat:
                raise InputError(f"piece {quoted(name)} has layers, but the board is flat", place)
            del axes[flat[0]]
        return grid.fitted(list(zip(*[[0] * len(cells)] * (grid.dimensions - len(axes)), *axes, strict=True)), parity)


def _picked(pick: str | None, names: list[str], place: str) -> dict[str, int]:
    """How often each of a set's pieces is chosen."""
    chosen = Counter(names if pick is None else re.findall(r"[^\s,][0-9]*'?", pick.upper()))
    for name in chosen.keys() - names:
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
