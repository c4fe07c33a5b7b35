"""Refuses pieces that fit the grammar, but that people write when they mean something else."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from ..core.errors import Choice, InputError, path_of, quoted
from ..core.fields import plain
from ..geometry import Grid
from . import sets
from .fields import OWN_FIELDS, Piece, as_list
from .legends import PLAIN
from .reading import PieceReader, Shape, shape_place, single_shapes

_PENTOMINOES = tuple("FILNPTUVWXYZ")


def refuse_fields_as_pieces(pieces: Any, fields: Collection[str]) -> None:
    """Refuses a piece that is named like a field of the puzzle.

    In TOML every line below `[pieces]` belongs to that table, so a field that is written there becomes a piece.
    """
    if not isinstance(pieces, Mapping) or pieces.keys() & OWN_FIELDS:
        return
    for name in pieces:
        if name in fields:
            others = {other: piece for other, piece in pieces.items() if other != name}
            choices = [
                Choice(f"{name} is a piece", {"pieces": plain(as_list(pieces))}),
                Choice(f"{name} is a field", {"pieces": plain(others), name: plain(pieces[name])}),
            ]
            cause = (
                f"`{name}` is a field of the puzzle, but here it names a piece; move its line above [pieces], "
                "or give the piece another name"
            )
            raise InputError(cause, "pieces", code="ambiguous", choices=choices)


def check_shapes(reader: PieceReader, shapes: Sequence[Shape], has_colors: bool) -> None:
    """Refuses a picture that may be a list of positions, a pentomino's name, or several pieces."""
    for shape in shapes:
        _refuse_rows_as_shapes(*reader.entries[shape.name])
    for place, piece, shape in _drawn(reader, shapes):
        _refuse_positions(reader.grid, piece, shape, place)
        if not has_colors or set(shape.colors) == {PLAIN}:
            _refuse_several(reader.grid, piece, shape, place, is_alone=len(shapes) == 1)
    _refuse_lone_x(reader, shapes)


def check_letters(reader: PieceReader, shapes: Sequence[Shape], colors: str | None) -> None:
    """Refuses letters in the pieces' pictures that have no clear meaning on a board without colors.

    A piece may be typed in one letter of its own. `colors` are the letters that are declared to be colors, or None
    for a kind of puzzle that has none.
    """
    names = {shape.name for shape in shapes}
    for place, piece, shape in _drawn(reader, shapes):
        letters = sorted({reader.color_names[color] for color in shape.colors} - {""})
        if set(letters) <= set(colors or ""):
            continue
        path = path_of(place)
        letter = letters[0]
        others: list[Choice] = []
        if len(shape.cells) == 1 and letter in _PENTOMINOES:
            ambiguity = f'{letter} may be one cell, or a pentomino, which is {{set = "pentominoes:{letter}"}}'
            others = _pentomino_choices(path, letter)
        elif len(letters) == 1 and PLAIN in shape.colors:
            ambiguity = f"the letter {quoted(letter)} among other cells may be a gap, which is '.'"
            gapped = _without(shape, reader.color_names.index(letter))
            if gapped:
                others = [Choice(f"{letter} is a gap", _as_cells(reader.grid, gapped, path))]
        elif len(letters) > 1:
            ambiguity = (
                f"{quoted(plain(piece.shape))} has several letters, so it may be a word or several pieces; "
                "a set's name goes in `set`, and separate pieces each need a `shape`"
            )
        elif letter in names and letter != shape.name:
            ambiguity = f"it is typed in the letter of another piece, {letter}, whose copies are its `count`"
        else:
            continue
        if colors is None:
            literal = _as_cells(reader.grid, shape.cells, path)
            advice = "type each cell as #"
        else:
            literal = {"colors": colors + "".join(each for each in letters if each not in colors)}
            advice = f'type each as #, or say colors = "{literal["colors"]}"'
        cause = f"the board has no colors, and {ambiguity}; if the letters are cells of this one piece, {advice}"
        choices = [Choice("each letter is a cell of this piece", literal), *others]
        raise InputError(cause, shape_place(place), code="ambiguous", choices=choices)


def _drawn(reader: PieceReader, shapes: Sequence[Shape]) -> Iterator[tuple[str, Piece, Shape]]:
    """The pieces that are given by a picture, each with its place in the file and its entry."""
    for shape in shapes:
        for (place, piece), variant in zip(single_shapes(*reader.entries[shape.name]), shape.variants(), strict=True):
            if piece.shape is not None:
                yield place, piece, variant


def _refuse_rows_as_shapes(place: str, piece: Piece) -> None:
    """Refuses `shapes` that look like the rows of one `shape`: strings of one row, with a gap or a repeat."""
    rows = list(piece.shapes or ())
    if len(rows) < 2 or not all(isinstance(row, str) and not set(row.strip()) & set("/\n") for row in rows):
        return
    if len(set(rows)) < len(rows) or set("".join(rows)) & set("._0 "):
        path = path_of(place)
        pictures = [[row] for row in rows]
        choices = [
            Choice("each is a shape", {f"{path}.shapes": pictures}),
            Choice("they are the rows of one shape", {f"{path}.shapes": None, f"{path}.shape": rows}),
        ]
        cause = (
            "these may be the rows of one picture; if so, call it `shape`, "
            f"and if each is a shape, put each in a list, {quoted(pictures)}"
        )
        raise InputError(cause, place, code="ambiguous", choices=choices)


def _rewritten(path: str, picture: Any) -> dict[str, Any]:
    """The change that puts this picture in place of the one at `path`."""
    return {path if ".shapes." in path else f"{path}.shape": picture}


def _without(shape: Shape, color: int) -> list[tuple[int, ...]]:
    return [cell for cell, own in zip(shape.cells, shape.colors, strict=True) if own != color]


def listed_cells(grid: Grid, cells: Sequence[tuple[int, ...]]) -> list[list[int]]:
    """The cells as the field `cells` lists them, where the triangle at the origin always points up."""
    return [[*cell[:-1], cell[-1] + grid.parity] for cell in cells]


def _as_cells(grid: Grid, cells: Sequence[tuple[int, ...]], path: str) -> dict[str, Any]:
    """The changes that replace the picture of the piece at `path` by a list of cells."""
    return _as_positions(path, listed_cells(grid, cells))


def _as_positions(path: str, positions: list[list[int]]) -> dict[str, Any]:
    if ".shapes." in path:  # one of `shapes` is read as positions if no picture could hold its numbers
        return {path: [[index + 2 for index in position] for position in positions]}
    return {f"{path}.shape": None, f"{path}.cells": positions}


def _pentomino_choices(path: str, letter: str) -> list[Choice]:
    if ".shapes." in path:
        return [
            Choice(
                f"it is the pentomino {letter}", {path: [list(cell) for cell in sets.pieces_of("pentominoes")[letter]]}
            )
        ]
    changes = {f"{path}.shape": None, f"{path}.name": None, f"{path}.set": f"pentominoes:{letter}"}
    return [Choice(f"it is the pentomino {letter}", changes)]


def _refuse_lone_x(reader: PieceReader, shapes: Sequence[Shape]) -> None:
    """X is a mark for a cell as well as a pentomino. Other pieces that are typed in X show which is meant."""
    typed = [(place, piece, shape) for place, piece, shape in _drawn(reader, shapes) if "X" in str(piece.shape)]
    if typed and all(isinstance(piece.shape, str) and piece.shape == "X" for _, piece, _ in typed):
        place, _, shape = typed[0]
        path = path_of(place)
        choices = [Choice("it is one cell", _as_cells(reader.grid, shape.cells, path)), *_pentomino_choices(path, "X")]
        cause = 'X may be one cell, which is "#", or a pentomino, which is {set = "pentominoes:X"}'
        raise InputError(cause, shape_place(place), code="ambiguous", choices=choices)


def _refuse_positions(grid: Grid, piece: Piece, shape: Shape, place: str) -> None:
    """Refuses rows of 0 and 1 that make a poor picture, and could be a list of positions."""
    rows = plain(piece.shape)
    if not isinstance(rows, list) or len(rows) < 2 or not all(isinstance(row, list) for row in rows):
        return
    if any(type(number) is not int or number not in (0, 1) for row in rows for number in row):
        return
    widths = {len(row) for row in rows}
    if widths not in ({2}, {3}) or len(set(map(tuple, rows))) < len(rows):
        return
    has_empty_row = not all(map(any, rows))
    may_be_positions = widths == {2} or grid.dimensions == 3
    if has_empty_row or (may_be_positions and not grid.is_connected(shape.cells)):
        path = path_of(place)
        picture = ["".join(map(str, row)) for row in rows]
        choices = [
            Choice("it is a picture of 0 and 1", _rewritten(path, picture)),
            Choice("it is a list of positions", _as_positions(path, rows)),
        ]
        fault = "has an empty row" if has_empty_row else "falls apart"
        cause = (
            f"as a picture of 0 and 1 this {fault}; if it lists positions, call it `cells`, "
            f"and if it is a picture, write its rows as strings, {quoted(picture)}"
        )
        raise InputError(cause, shape_place(place), code="ambiguous", choices=choices)


def _refuse_several(grid: Grid, piece: Piece, shape: Shape, place: str, is_alone: bool) -> None:
    """Refuses one picture that seems to show several pieces."""
    lines = piece.shape.strip().splitlines() if isinstance(piece.shape, str) else []
    if grid.dimensions == 2 and not all(line.strip() for line in lines):
        fault = "a blank line makes layers, though the board is flat"
    elif is_alone and shape.most == 1 and not grid.is_connected(shape.cells):
        fault = "the only piece falls apart"
    else:
        return
    cause = f"{fault}; give separate pieces each a `shape`, or if this is one piece, list its positions as `cells`"
    choices = [Choice("it is one piece", _as_cells(grid, shape.cells, path_of(place)))]
    raise InputError(cause, shape_place(place), code="ambiguous", choices=choices)
