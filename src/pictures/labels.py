"""The labels of a pasted table's rows and columns."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ..core.errors import Advice, Choice, InputError, quoted
from ..core.fields import names_no_cells
from .hints import Hints, Where
from .legend import Legend
from .parsers import Delimited, Line, Parser, SideBySide, without_margins, without_padding

_HEADER_DEPTH = 8
"""A header is among the first or last so many lines of its table."""
_NUMBERED = re.compile(r"(\D*)([0-9]{1,9})(\D*)").fullmatch
_ROW_NAME = re.compile(
    r"""\s*+(?:
        (?:(?:[^\W\d]++\ ?)?[0-9]++|[A-Za-z])\ ?[:)]    # Row 1:   a)
      | [0-9]++\.(?=\ (?!.*[0-9]\.(?:\ |$)))            # 1.   but not NumPy's 1. 0. 1.
      | [^\W\d]{2,}+\ [0-9]++(?=[\s,;|]++\S)            # Row 1
      | (?:[0-9]++|[A-Za-z])(?=[\ \t]++[^\s,;|&]{3,}+$) # 1 0110
      | [-*•](?=\ [^\s]{2,}+\s*+$)                      # - 0110
    )[,;\t]?""",
    re.VERBOSE,
)


class Labelled(NamedTuple):
    """A block of lines, and where it has labels."""

    where: Where
    header: int | None
    """The index of the line that labels the columns."""
    rows: range
    """The indices of the table's other lines."""


def is_series(labels: Sequence[str]) -> bool:
    """Whether they count up from the start, as 0 1 2, A B C and c1 c2 c3 do."""
    if len(labels) < 2:
        return False
    if all(len(label) == 1 and label.isalpha() for label in labels):
        return [ord(label.lower()) - ord("a") for label in labels] == list(range(len(labels)))
    first = _NUMBERED(labels[0])
    if first is None or int(first[2]) > 1:
        return False
    for number, label in enumerate(labels, int(first[2])):
        parts = _NUMBERED(label)
        if parts is None or (parts[1], int(parts[2]), parts[3]) != (first[1], number, first[3]):
            return False
    return True


def without_row_names(text: str, legend: Legend) -> str:
    """Blanks names such as `Row 1:` where they start consecutive lines and count up. Each line keeps its columns."""
    lines = text.split("\n")
    if legend.by_column or not any(map(_ROW_NAME.match, lines[:200])):
        return text
    kept = []
    for are_named, run in groupby(lines, lambda line: bool(_ROW_NAME.match(line))):
        own = list(run)
        names = [name[0] for line in own if (name := _ROW_NAME.match(line))]
        labels = [name.strip(" :).,;\t") for name in names]
        rests = [line[len(name) :] for line, name in zip(own, names, strict=False)]
        could_be_rows = not any(legend.strangers(line.split()) for line in own[:_HEADER_DEPTH])
        is_bulleted = len(labels) > 1 and set(labels) in ({"-"}, {"*"}, {"•"})
        is_cell_and_gap = is_bulleted and legend.gaps and legend.knows(labels[0])  # `* ###` in a tiling
        are_labels = is_series(labels) or (is_bulleted and not is_cell_and_gap)
        if are_named and are_labels and not could_be_rows and all(rest.strip(" ,;") for rest in rests):
            own = _blanked(names, rests)
        kept += own
    return "\n".join(kept)


def _blanked(names: list[str], rests: list[str]) -> list[str]:
    if len({len(rest) - len(rest.lstrip()) for rest in rests}) == 1:  # then names of any length may stand before them
        return rests
    return [" " * len(name) + rest for name, rest in zip(names, rests, strict=True)]


def without_labels(block: list[Line], parser: Parser, hints: Hints) -> tuple[list[Line], Line | None, Where]:
    """The block without its labels, its header, and where the labels were."""
    where = hints.labels
    have_cells_apart = not isinstance(parser, SideBySide) or any(line.is_exact for line in block)
    if where == "none" or len(block) < 2 or not (where or have_cells_apart):
        return block, None, "none"
    table = [
        line._replace(cells=row) for line, row in zip(block, without_margins([it.cells for it in block]), strict=True)
    ]
    found = _as_said(table, parser.legend, where) if where else _as_it_looks(table, parser, hints)
    if found is None:
        return block, None, "none"
    if found.header is not None:
        header = table[found.header]
        has_corner = found.where == "both" and bool(found.rows) and len(header.cells) == len(table[found.rows[0]].cells)
        check_labels_name_cells(header.cells[1:] if has_corner else header.cells, header)
    if found.where != "top":
        for index in found.rows:
            check_labels_name_cells([table[index].cells[0]], table[index])
    kept = []
    for index, line in enumerate(table):
        if index in found.rows:
            cells = line.cells if found.where == "top" else line.cells[1:]
            kept.append(line._replace(cells=cells, is_exact=True))
        elif index != found.header:
            kept.append(line)
    return kept, None if found.header is None else block[found.header], found.where


def check_labels_name_cells(labels: Sequence[str], line: Line) -> None:
    """Refuses a row or a column of totals or indices, whose numbers would be read as cells."""
    for label in filter(names_no_cells, labels):
        cause = f"{quoted(label)} may label no cells of the board; remove what it labels, or else rename it"
        raise InputError(cause, code="ambiguous", line=line.number)


def _as_said(table: list[Line], legend: Legend, where: Where) -> Labelled | None:
    ((width, _),) = Counter(len(line.cells) for line in reversed(table)).most_common(1)
    first = next(
        (index for index, line in enumerate(table) if _is_data(line, width, legend) and any(line.cells[1:])), None
    )
    if first is None:
        return None
    if where == "left":
        return Labelled(where, None, _data_from(table, first, legend))
    widths = (width, width - 1) if where == "both" else (width,)
    header = first - 1 if first and len(without_padding(table[first - 1].cells)) in widths else first
    return Labelled(where, header, _data_from(table, header + 1, legend))


def _as_it_looks(table: list[Line], parser: Parser, hints: Hints) -> Labelled | None:
    for found, could_be_cells in _candidates(table, parser, hints):
        if not could_be_cells:
            return found
        height = len(found.rows) + (found.header is not None)
        width = len(table[found.rows[0]].cells)
        if hints.size == (height, width):
            return None
        if hints.size == (len(found.rows), width - (found.where != "top")):
            return found
        what = {"top": "the first row", "left": "the first column", "both": "the first row and column"}[found.where]
        cause = f"{what} could be labels, as in a header, or cells"
        cause += Advice(f"; say --labels {found.where} or --labels none", "labels")
        if hints.has_open_states:
            cause += Advice(", perhaps with --states", "states")
        choices = [Choice("they are cells", {"labels": "none"}), Choice("they are labels", {"labels": found.where})]
        line = table[found.rows[0] if found.header is None else found.header]
        raise InputError(cause, code="ambiguous", line=line.number, choices=choices)
    return None


def _candidates(table: list[Line], parser: Parser, hints: Hints) -> Iterator[tuple[Labelled, bool]]:
    """Each way in which the table seems labelled, and whether those labels could as well be cells."""
    legend = parser.legend
    tops = range(min(_HEADER_DEPTH, len(table) - 1))
    data_from = [_data_from(table, 0, legend)]
    for index in range(1, len(tops) + 1):
        above = data_from[-1]
        data_from.append(above[1:] if index in above else _data_from(table, index, legend))

    def are_cells(labels: Sequence[str]) -> bool:
        return all(hints.has_colors and legend.is_color(cell) for cell in legend.strangers(labels))

    def are_numbers(labels: Sequence[str]) -> bool:
        return hints.has_open_states and all(map(str.isdecimal, labels))

    for index in tops:
        rows = data_from[index + 1]
        if labels := _both_labels(table, index, rows, legend):
            has_blanks = any("" in list(table[row].cells) for row in rows)
            yield Labelled("both", index, rows), are_cells(labels) and has_blanks and table[index].cells[0] == ""
    for index in tops:  # as on a chessboard, with the letters below
        rows = data_from[index]
        labels = _both_labels(table, rows.stop, rows, legend) if rows.stop < len(table) else []
        if labels and is_series(labels[: -len(rows)]) and not are_cells(labels) and _is_top(table, index, legend):
            yield Labelled("both", rows.stop, rows), False
    is_sheet = isinstance(parser, Delimited)
    for index in tops:
        line, rows = table[index], data_from[index + 1]
        is_header = rows and len(line.cells) == len(table[index + 1].cells) > 2 and is_series(line.cells)
        if is_header and _is_top(table, index, legend) and (is_sheet or line.is_heading or not are_cells(line.cells)):
            yield (
                Labelled("top", index, rows),
                are_cells(line.cells) or (are_numbers(line.cells) and not line.is_heading),
            )
    for index in tops:
        rows = data_from[index]
        labels = [table[row].cells[0] for row in rows]
        if not is_series(labels) or len(table[index].cells) < 3 or not _is_top(table, index, legend):
            continue
        # A few rows of a board count up by chance, so that alone is no reason to doubt them.
        is_suspect = is_sheet and (len(rows) > 3 or len(rows) == 3 == len(table[index].cells) - 1)
        if is_suspect or not are_cells(labels):
            yield Labelled("left", None, rows), are_cells(labels) or are_numbers(labels)


def _is_top(table: list[Line], index: int, legend: Legend) -> bool:
    """Whether no row stands above that line."""
    return not any(_is_data(line, len(table[index].cells), legend) and any(line.cells[1:]) for line in table[:index])


def _both_labels(table: list[Line], index: int, rows: range, legend: Legend) -> list[str]:
    """The labels of the columns and of the rows, if the line is a header with a corner; otherwise none."""
    if not rows:
        return []
    header, width = table[index], len(table[rows[0]].cells)
    names = [table[row].cells[0] for row in rows]
    starts_with_cell = header.cells[0] and (legend.knows(header.cells[0]) or legend.is_color(header.cells[0]))
    if len(header.cells) == width and not starts_with_cell:
        corner, columns = header.cells[0], list(header.cells[1:])
        if corner == "Unnamed: 0":  # what pandas calls an empty corner
            corner = ""
    elif len(header.cells) == width - 1 and header.text.startswith(" "):
        corner, columns = "", list(header.cells)
    else:
        return []
    is_below = index > rows[0]
    # A chessboard counts its rows from below. But 1 above 0 is too often a board's first column.
    are_counted_upward = is_series(names[::-1]) and (is_below or names[-1] != "0")
    are_counted = is_series(names) or are_counted_upward
    are_clear = len(columns) > 2 or not any(legend.knows(label) or legend.is_color(label) for label in columns)
    is_only_row = names in (["0"], ["1"], ["A"]) and are_clear
    if not (are_counted or is_only_row or _are_names(names, legend)):
        return []
    # A word in the corner, and others beside it, may just name the columns of a board that has no row labels.
    are_named = _are_names(columns, legend) and (not corner or legend.strangers(names))
    if not (is_series(columns) or are_named):
        return []
    is_row_with_typo = corner and not legend.strangers([*columns, *names]) and (len(columns) < 3 or len(corner) == 1)
    goes_on = rows.stop < len(table) and not is_below and not legend.strangers(table[rows.stop].cells)
    if is_row_with_typo or goes_on or is_series([corner, *columns]):
        return []
    return [*columns, *names]


def _are_names(labels: Sequence[str], legend: Legend) -> bool:
    """All different, and none that could be a cell."""
    are_words = all(
        re.search(r"[^\W\d]", label) and not legend.knows(label) and not legend.is_color(label) for label in labels
    )
    return are_words and len(set(labels)) == len(labels) > 1


def _is_data(line: Line, width: int, legend: Legend) -> bool:
    """Whether it is a row of that width, if its first cell is a label."""
    return len(line.cells) == width > 1 and all(map(legend.is_color, legend.strangers(line.cells[1:])))


def _data_from(table: list[Line], first: int, legend: Legend) -> range:
    """The lines from that one on that are as wide as it, and hold mostly cells. A typo in one is refused later."""
    width = len(table[first].cells) if first < len(table) else 0
    end = first
    while end < len(table) and len(table[end].cells) == width > 1:
        tail = table[end].cells[1:]
        strangers = {cell for cell in legend.strangers(tail) if not legend.is_color(cell)}
        is_padded_text = len(table[end].cells[0]) > 9 and not any(tail)
        if is_padded_text or (strangers and 2 * sum(cell in strangers for cell in tail) > len(tail)):
            break
        end += 1
    return range(first, end)
