"""A picture in a field of a problem file or of the library. It holds nothing but the board: every line is a row."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from string import ascii_letters, digits
from textwrap import dedent
from typing import Any

import numpy as np

from ..core.errors import Advice, Choice, InputError, path_of, quoted
from ..core.fields import Position
from .legend import Layer, Legend, visible
from .markup import lines_of
from .parsers import DELIMITERS, Line, Parser, parsers_for, the_one_reading
from .sticks import only_sticks, rows_of_sticks

_SIZE = re.compile(r"\s*+[1-9][0-9]*+(?:\s*+[x×]\s*+[1-9][0-9]*+){1,2}+\s*+").fullmatch
_BARE_CELLS = f"{ascii_letters}{digits}.*#~_?-\n".encode()
"""Text of only these has no markup, and nothing between its cells."""


def split_picture(picture: Any, legend: Legend, place: str) -> list[Layer]:
    """A picture's layers of rows of cells, which are not yet given a meaning. A flat picture has one layer."""
    if isinstance(picture, np.ndarray):
        picture = picture.tolist()
    if legend.sticks and _is_text(picture):
        layers = [rows_of_sticks(picture)]
    elif isinstance(picture, str):
        text = visible(picture).replace("\r\n", "\n").replace("\r", "\n")
        _check_is_no_size(text, legend, place)
        _check_first_line(text, legend, place)
        layers = _from_text(text, legend, place)
    elif isinstance(picture, list | tuple):
        layers = _from_list(picture, legend, place)
    else:
        raise InputError(f"{quoted(picture)} is no picture; write a string, or a list of rows", place)
    if not any(any(layer) for layer in layers):
        raise InputError("the picture is empty", place, code="missing")
    return [only_sticks(layers, legend, place)] if legend.sticks else layers


def _is_text(picture: Any) -> bool:
    """Whether it is a string, or a list of strings."""
    return isinstance(picture, str | list | tuple) and all(isinstance(row, str) for row in picture)


def is_layered(picture: Any, legend: Legend) -> bool:
    """Whether a list has a level for layers, even if it holds only one. A list of lists of single cells is flat."""
    if isinstance(picture, np.ndarray):
        return picture.ndim == 3
    if not isinstance(picture, list | tuple):
        return False
    parts = (part for part in picture if isinstance(part, list | tuple | np.ndarray))
    return any(type(item) is not int and _is_row(item, legend) for part in parts for item in part)


def _is_row(item: Any, legend: Legend) -> bool:
    if not isinstance(item, str):
        return isinstance(item, list | tuple | np.ndarray)
    text = visible(item).strip()
    if len(text) < 2 or legend.knows(text):
        return False
    return legend.gaps or legend.strangers(text) <= set(DELIMITERS)


def _check_is_no_size(text: str, legend: Legend, place: str) -> None:
    if len(text) < 40 and _SIZE(text) and not legend.symbols:
        sides = re.findall("[0-9]+", text)
        cause = f"{quoted(text)} looks like a size, and not a picture; write size = [{', '.join(sides)}]"
        choices = []
        if not legend.strangers(text):
            first_symbols = {value: symbol for symbol, value in reversed(list(legend.meanings.items()))}
            row = "".join(first_symbols.get(legend.value(cell), cell) for cell in text)
            choices.append(Choice("it is one row of cells", {path_of(place): [row]}))
        raise InputError(cause, place, code="ambiguous", choices=choices)


def _check_first_line(text: str, legend: Legend, place: str) -> None:
    """A first line that touches its quotes has no indent, so that the others' indent would be read as gaps."""
    if not legend.gaps:
        return
    first, _, rest = text.partition("\n")
    if not rest.startswith(("  ", "\t")) or not first[:1].strip() or first[0] in "[{(":
        return
    rows = [row.rstrip() for row in rest.split("\n") if row.strip()]
    flush = dedent("\n".join(rows)).split("\n")
    indent = len(rows[0]) - len(flush[0]) if rows else 0
    falls_off = indent >= len(first.rstrip())
    has_own_gaps = "." in text
    is_rectangle = {len(row) for row in flush} == {len(first.rstrip())} and not legend.by_column
    if indent > 1 and (falls_off or has_own_gaps or is_rectangle):
        cause = "the first line touches the quotes, while the others are indented; "
        cause += "start it on a line of its own, or write the gaps before the others as '.'"
        choices = [
            Choice("the indent is gaps", {path_of(place): f"\n{text}"}),
            Choice("the indent means nothing", {path_of(place): f"{first}\n{dedent(rest)}"}),
        ]
        raise InputError(cause, place, code="ambiguous", choices=choices)


def _from_text(text: str, legend: Legend, place: str) -> list[Layer]:
    rows = text.split("\n")
    is_bare = text.isascii() and all(rows) and not text.encode().translate(None, _BARE_CELLS)
    if is_bare and not legend.symbols and rows[0].lower() not in legend.words:
        return [list(rows)]
    lines = lines_of(text, legend, place)

    def read(parser: Parser) -> list[Layer]:
        layers = layers_of(parser.parse(lines), parser)
        strangers = {cell for layer in layers for row in layer for cell in legend.strangers(row)}
        if parser is not parsers[0] and not all(map(legend.is_color, strangers)):
            raise InputError("this is no reading")  # the first parser's error is the one that is shown
        return layers

    parsers = parsers_for(lines, legend, place)
    return the_one_reading(parsers, read, lambda layers: [row for layer in layers for row in layer])


def layers_of(lines: list[Line], parser: Parser) -> list[Layer]:
    """Blank lines stand between layers. All layers share one margin, so that their cells stay above each other."""
    runs = [(is_blank, list(run)) for is_blank, run in groupby(lines, attrgetter("is_blank"))]
    for is_blank, run in runs[1:-1] if parser.legend.gaps else ():
        if is_blank and any(len(line.cells) > 1 for line in run):
            cause = "a row of empty cells could be gaps or end a layer; write gaps as '.', or leave a blank line"
            cause += "" if parser.place else Advice(", or say --blank-line layers", "blank_line")
            raise InputError(cause, parser.place, code="ambiguous", line=None if parser.place else run[0].number)
    return parser.layers([run for is_blank, run in runs if not is_blank])


def _from_list(picture: Sequence[Any], legend: Legend, place: str) -> list[Layer]:
    if all(isinstance(row, str) for row in picture):
        if legend.gaps and len(picture) > 1 and any("\n" in row.strip() for row in picture):
            return [layer for text in picture for layer in split_picture(text, legend, place)]
        return _from_text("\n".join(visible(row).rstrip("\r\n") for row in picture), legend, place)
    parts = [part.tolist() if isinstance(part, np.ndarray) else part for part in picture]
    if not any(isinstance(part, list | tuple) for part in parts):
        return [_layer([parts], (), place)]
    if not all(isinstance(part, list | tuple) for part in parts):
        raise InputError("the picture mixes lists with other things; make every row a list", place)
    if not is_layered(parts, legend):
        return [_layer(parts, (), place)]
    if all(isinstance(row, str) for part in parts for row in part):
        return _layers_of_strings(parts, legend, place)
    if any(isinstance(row, str) or not np.iterable(row) for part in parts for row in part):
        raise InputError("the picture mixes lists with other things; make every row a list", place)
    return [_layer(part, (index,), place) for index, part in enumerate(parts)]


def _layers_of_strings(parts: list[Any], legend: Legend, place: str) -> list[Layer]:
    """The lists say where the layers end, so a blank string is a row with no cells."""
    lines = [Line(0, visible(row).rstrip()) for part in parts for row in part]
    parser = parsers_for(lines, legend, place)[0]
    parsed = iter(parser.parse(lines))
    return parser.layers([[next(parsed) for _ in part] for part in parts])


def _layer(rows: Sequence[Any], layer_index: Position, place: str) -> Layer:
    """Lists of numbers or strings as rows of cells. `layer_index` is empty for a flat picture."""
    layer: Layer = []
    for r, row in enumerate(rows):
        cells = []
        for c, value in enumerate(row):
            cell = _cell(value, place)
            if cell is None:
                cause = f"{quoted(value)} is no cell; write a whole number or a symbol"
                raise InputError(cause, place, code="unknown-symbol", position=(*layer_index, r, c))
            cells.append(cell)
        layer.append(cells)
    return layer


def _cell(value: Any, place: str) -> str | None:
    """A string or a whole number as a cell's text; None for anything else."""
    if isinstance(value, str):
        return visible(value).strip()
    if not isinstance(value, int | np.integer | np.bool_):
        is_whole = isinstance(value, float | np.floating) and value.is_integer()
        if not is_whole:
            return None
    if int(value).bit_length() > 128:  # far past any state, and Python refuses to print a huge integer
        raise InputError(f"{quoted(int(value))} is too large", place, code="too-large")
    return str(int(value))
