"""The three ways in which the cells of a row are typed: side by side, spaced, or between delimiters."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from math import gcd
from typing import NamedTuple, TypeVar

from ..core.errors import Advice, Choice, InputError, path_of, quoted
from .legend import NO_CELL, Layer, Legend, Row, alphabet_of

DELIMITERS = "|&;,\t"
_SAMPLED_LINES = 30  # from either end of the text
_NUMERAL = re.compile(r"[0-9]{1,30}(?:\.[0-9]{0,30}|,[0-9]{1,30})?(?:[eE]\+?[01]?[0-9])?").fullmatch
_BARE = re.compile(r"[^\s,;|&\"'`]+").fullmatch
_GAP_OR_SPACE = "a space could be a gap or stand between cells; write each gap as '.', or for hexagons give the `grid`"

Outcome = TypeVar("Outcome")


class Line(NamedTuple):
    """A line of the text, or one of several rows that stood in one line."""

    number: int
    text: str
    cells: Row = ()
    is_exact: bool = False
    """Brackets, borders or labels show where each cell is, so its spaces mean nothing and a blank cell is meant."""
    is_heading: bool = False
    """A table's rule stands below it."""

    @property
    def is_blank(self) -> bool:
        if self.is_exact:
            return not self.cells
        return not any(self.cells)


def bare(cell: str, legend: Legend) -> str:
    """A cell without its quotes, and a whole number without its decimals: `'x'`, `1.0`, `1,00` or `1e+00`."""
    cell = cell.strip()
    if len(cell) < 2 or cell in legend.symbols:
        return cell
    if cell[0] + cell[-1] in ('""', "''", "``"):
        cell = cell[1:-1].strip()
    if not cell.isdecimal() and _NUMERAL(cell):
        number = Decimal(cell.replace(",", "."))
        # 1.000 and 1,000 may be a thousand, where there are so many states.
        may_be_thousands = legend.limit > 1000 and re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", cell)
        if number == int(number) and not may_be_thousands:
            return str(int(number))
    return cell


def bare_cells(cells: list[str], legend: Legend) -> list[str]:
    """`bare` for a whole row. A long row has few different cells, so each is looked at once."""
    forms = {cell: bare(cell, legend) for cell in set(cells)}
    return list(map(forms.__getitem__, cells))


def evenly_apart(text: str, delimiter: str) -> str:
    """The cells, if each is one character and one delimiter stands between them, as on most large boards."""
    pitch = len(delimiter) + 1
    if len(text) % pitch != 1:
        return ""
    for offset, mark in enumerate(delimiter, 1):
        between = text[offset::pitch]
        if between != mark * len(between):
            return ""
    cells = text[::pitch]
    return cells if cells.isalnum() or _BARE(cells) else ""


@dataclass
class _UnclearSpaces(Exception):
    """Spaces that may or may not mean something. `squeezed` is the rows if they do not."""

    cause: str
    line: Line
    squeezed: Layer


def _in_layers(rows: Layer, blocks: list[list[Line]]) -> list[Layer]:
    """The rows, shared out so that each layer has as many as its block has lines."""
    remaining = iter(rows)
    return [list(islice(remaining, len(block))) for block in blocks]


@dataclass(frozen=True)
class Parser:
    """One way to type rows. `place` is the field, for messages."""

    legend: Legend
    place: str | None

    def split(self, text: str) -> Row:
        """One line's cells, whether or not it is a row."""
        raise NotImplementedError

    def layer(self, rows: list[Line]) -> Layer:
        """The rows of one board, with every space between their cells accounted for."""
        raise NotImplementedError

    def layers(self, blocks: list[list[Line]]) -> list[Layer]:
        """A layer for each block of lines. All share one margin, so that their cells stay above each other."""
        try:
            return _in_layers(self.layer([line for block in blocks for line in block]), blocks)
        except _UnclearSpaces as unclear:
            if self.place is None:
                raise InputError(unclear.cause, code="ambiguous", line=unclear.line.number) from None
            lists = [[list(row) for row in layer if row] for layer in _in_layers(unclear.squeezed, blocks)]
            choice = Choice("the spaces mean nothing", {path_of(self.place): lists if len(lists) > 1 else lists[0]})
            raise InputError(unclear.cause, self.place, code="ambiguous", choices=[choice]) from None

    def parse(self, lines: list[Line]) -> list[Line]:
        return [line if line.is_exact else Line(line.number, line.text, self.split(line.text)) for line in lines]

    def _check_some_stand_apart(self, rows: list[Line]) -> None:
        """Alone on its line, 12 is two cells, and so is 1,0."""
        loose = [line for line in rows if line.cells and not line.is_exact]
        if all(len(line.cells) == 1 for line in loose):
            for line in loose:
                if len(line.text.strip(" \t\"'")) > 1 and line.cells[0].lower() not in self.legend.words:
                    raise InputError(f"cannot tell the cells of {quoted(line.text)}", self.place, code="syntax")

    def _check_indents(self, rows: list[Line], squeezed: Layer) -> None:
        """Where a space is no gap, an indent that only some rows have would be lost."""
        if not any(line.text[:1].isspace() for line in rows):
            return
        loose = [line for line in rows if line.cells and not line.is_exact]
        for line in loose:
            if _indent(line.text) != _indent(loose[0].text):
                cause = (
                    "the rows differ in their indent; for hexagons or triangles give the `grid`"
                    + Advice(" (--grid hex)", "grid")
                    + ", and otherwise line the rows up, and write a symbol in place of each blank cell"
                )
                raise _UnclearSpaces(cause, line, squeezed)


class SideBySide(Parser):
    """`010`. Where the legend has gaps, a space is one."""

    def split(self, text: str) -> Row:
        text = text.rstrip() if self.legend.gaps else text.strip()
        if not self.legend.symbols or not self.legend.words:
            return text
        longest_first = sorted(self.legend.symbols, key=len, reverse=True)
        return re.findall("|".join([*map(re.escape, longest_first), "."]), text)

    def layer(self, rows: list[Line]) -> Layer:
        if self.legend.gaps:
            loose = [line.text for line in rows if line.cells and not line.is_exact]
            touch = any(re.search(r"\S\S", text) for text in loose)
            has_spaces = any(len(text.split()) > 1 for text in loose)
            if any("\t" in text.strip() for text in loose) or (has_spaces and not (touch or self.legend.by_column)):
                raise InputError(_GAP_OR_SPACE, self.place, code="ambiguous")
            margin = min((len(_indent(text)) for text in loose), default=0)
            return [line.cells if line.is_exact else line.cells[margin:] for line in rows]
        layer = [line.cells for line in rows]
        spaced = [line for line in rows if " " in line.cells or "\t" in line.cells]
        if spaced:
            cause = "some cells touch, while a space stands between others; put spaces between all or none, "
            cause += "and write a symbol in place of each blank cell"
            number = None if self.place else _odd_one_out(rows, spaced).number
            raise InputError(cause, self.place, code="ambiguous", line=number)
        self._check_indents(rows, layer)
        return layer


def _odd_one_out(rows: list[Line], spaced: list[Line]) -> Line:
    """The row to blame where some cells touch and others do not: the first that departs from the usual way."""
    if 2 * len(spaced) > len(rows):
        return next((line for line in rows if re.search(r"\S\S", line.text)), spaced[0])
    return spaced[0]


class Spaced(Parser):
    """`0 1 0`. Where the legend has gaps, a wider space is one."""

    def split(self, text: str) -> Row:
        text = text.strip()
        if even := evenly_apart(text, " "):
            return even
        return bare_cells(text.split(), self.legend)

    def layer(self, rows: list[Line]) -> Layer:
        self._check_some_stand_apart(rows)
        layer = [line.cells for line in rows]
        loose = [line for line in rows if line.cells and not line.is_exact]
        # Words and numbers differ in width, so their spaces only pad them.
        if not loose or any(not isinstance(line.cells, str) and re.search(r"\S\S", line.text) for line in loose):
            return layer
        if self.legend.gaps:
            return self._with_gaps(rows)
        self._check_indents(rows, layer)
        if not all(isinstance(line.cells, str) for line in loose):
            self._check_widths(loose, layer)
        return layer

    def _check_widths(self, rows: list[Line], squeezed: Layer) -> None:
        """A doubled space is a harmless typo, unless every row has it, or it could be a light that is off."""
        widths = [[len(space) for space in re.findall(r"\s+", line.text.strip())] for line in rows]
        narrowest = min((width for row in widths for width in row), default=1)
        if any(min(column) >= 2 * narrowest for column in zip(*widths, strict=False)):
            cause = "every row has a wider space in one place; put two boards one below the other, and not side by side"
            raise _UnclearSpaces(f"{cause}, or write a symbol in place of each blank cell", rows[0], squeezed)
        for line, row in zip(rows, widths, strict=True):
            if max(row, default=0) > narrowest and len(alphabet_of(squeezed)) == 1:
                cause = "a wider space may be a blank cell; write a symbol in its place, or space the cells evenly"
                raise _UnclearSpaces(cause, line, squeezed)

    def _with_gaps(self, rows: list[Line]) -> Layer:
        """The cells must stand in columns, at a pitch of two characters or more."""
        starts = [[cell.start() for cell in re.finditer(r"\S", line.text)] for line in rows]
        margin = min(start for row in starts for start in row)
        pitch = gcd(*(start - margin for row in starts for start in row))
        if pitch > 1:
            layer: Layer = [line.text[margin::pitch].rstrip() for line in rows]
            has_gap_symbol = any(self.legend.value(cell) == NO_CELL for cell in alphabet_of(layer) - {" "})
            if pitch > 2 and not has_gap_symbol:  # as in `X   X`, where no closer cells show the pitch
                cause = "the wide space between cells could be a gap; write each gap as '.', or close the cells up"
                raise _UnclearSpaces(cause, rows[0], layer)
            return layer
        if len({(len(row), row[0]) for row in starts if row}) == 1:
            return [line.cells for line in rows]
        raise InputError(_GAP_OR_SPACE, self.place, code="ambiguous")


@dataclass(frozen=True)
class Delimited(Parser):
    """`0,1,0`, as CSV has it, with any of the `DELIMITERS`."""

    delimiter: str

    def split(self, text: str) -> Row:
        text = text.strip(" ")
        if even := evenly_apart(text, self.delimiter) or evenly_apart(text, f"{self.delimiter} "):
            return even
        try:
            cells = next(csv.reader([text], delimiter=self.delimiter, skipinitialspace=True), [])
        except csv.Error:  # a cell of more than 128 KB, which is no cell in any case
            cells = [text]
        return bare_cells(cells, self.legend)

    def layer(self, rows: list[Line]) -> Layer:
        """Without the empty columns at either side, which are a spreadsheet's margins."""
        self._check_some_stand_apart(rows)
        layer = [line.cells for line in rows]
        return layer if self.legend.by_column or all(line.is_exact for line in rows) else without_margins(layer)


def without_margins(layer: Layer) -> Layer:
    filled = [row for row in layer if any(row)]
    if not filled or all(row[0] and row[-1] for row in filled):
        return layer
    first = min(next(index for index, cell in enumerate(row) if cell) for row in filled)
    end = max(len(without_padding(row)) for row in filled)
    return [row[first:end] for row in layer]


def without_padding(row: Row) -> Row:
    """Without the empty cells with which a spreadsheet fills a short line."""
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]


def _indent(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def parsers_for(lines: list[Line], legend: Legend, place: str | None) -> list[Parser]:
    """Those that find a row in a sample of the lines, the one that finds most cells first; or else the likeliest."""
    sample = lines if len(lines) <= 2 * _SAMPLED_LINES else lines[:_SAMPLED_LINES] + lines[-_SAMPLED_LINES:]
    texts = [line.text for line in sample if line.text and not line.is_exact]
    joined = "\n".join(texts)
    parsers: list[Parser] = [
        Delimited(legend, place, mark) for mark in DELIMITERS if mark in joined and mark not in legend.symbols
    ]
    is_spaced = not legend.by_column and " " in joined and re.search(r"\S +\S", joined)
    if is_spaced or any(text.strip().lower() in legend.words for text in texts):
        parsers.append(Spaced(legend, place))
    parsers.append(SideBySide(legend, place))
    if len(parsers) == 1:
        return parsers
    found = {parser: sum(_cells_found(parser.split(text), legend) for text in texts) for parser in parsers}
    if not any(found.values()):
        return [max(parsers, key=lambda parser: sum(_single_characters(parser.split(text)) for text in texts))]
    return sorted(filter(found.__getitem__, parsers), key=found.__getitem__, reverse=True)


def _cells_found(row: Row, legend: Legend) -> int:
    """How many cells the line has, if it is a row, perhaps after a label."""
    cells = row if isinstance(row, str) or legend.knows(next(iter(row), "")) else row[1:]
    if not all(map(legend.is_color, legend.strangers(cells))):
        return 0
    if isinstance(row, str) and legend.letters and re.search(r"[^\W\d_]{2} [^\W\d_]{2}", row):
        return 0
    return len("".join(cells.split())) if isinstance(cells, str) else len(cells) - cells.count("")


def _single_characters(row: Row) -> float:
    """How much a line of unknown symbols is like a row: all its cells are short, and none is punctuation."""
    is_split_well = len(row) > 1 and all(cell not in f" {DELIMITERS}" or not cell for cell in row)
    if not is_split_well:
        return 0
    # Any text falls into single characters, so a delimiter that works is the better sign.
    return 1 if isinstance(row, str) else 1.5


def the_one_reading(
    parsers: list[Parser], read: Callable[[Parser], Outcome], rows: Callable[[Outcome], Layer]
) -> Outcome:
    """What all the parsers that take the text agree on. If none takes it, the first one's error is raised."""
    outcomes: list[Outcome] = []
    errors: list[InputError] = []
    for parser in parsers:
        try:
            outcomes.append(read(parser))
        except InputError as error:
            errors.append(error)
    if not outcomes:
        raise errors[0]
    for other in outcomes[1:]:
        first, second = ([list(row) for row in rows(outcome)] for outcome in (outcomes[0], other))
        if first != second:
            shown = ("/".join(" ".join(row[:8]) for row in layer[:3]) for layer in (first, second))
            cause = "this could start with the rows {!r} or {!r}; write the one that is meant, a row on each line"
            raise InputError(cause.format(*shown), parsers[0].place, code="ambiguous")
    return outcomes[0]
