"""Drops the labels of a table's rows and columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from ..core.remarks import Remarks
from .cutting import fields_of, separator_in
from .legend import Legend
from .unwrapping import Line

_LINES_SEARCHED = 8  # from either end of a block
_SERIES_START = re.compile(r"1.*2|0.*1|[Aa].*[Bb]|^[ ,;\t|\"]").search
_NUMBERED = re.compile(r"(\D*)([0-9]{1,9})(\D*)").fullmatch
_ROW_NAME = re.compile(
    r"\s*+(?:(?:[^\W\d]++ ?)?[0-9]++|[A-Za-z]) ?[:)]|\s*+[0-9]++\.(?= [^ .]{2})|\s*+[^\W\d]++ ?[0-9]++(?=[\s,;|])"
)


def counts(labels: Sequence[str]) -> bool:
    """Whether they are like 0 1 2, A B C or c1 c2 c3: from the first that there is, upward or downward."""
    if len(labels) < 2:
        return False
    if all(len(label) == 1 and label.isalpha() for label in labels):
        numbers, firsts = [ord(label.lower()) - ord("a") for label in labels], [0]
    else:
        parts = [match for label in labels if (match := _NUMBERED(label))]
        if len(parts) < len(labels) or len({(part[1], part[3]) for part in parts}) > 1:
            return False
        numbers, firsts = [int(part[2]) for part in parts], [0, 1]
    return any(list(range(first, first + len(labels))) in (numbers, numbers[::-1]) for first in firsts)


def are_names(labels: Sequence[str], legend: Legend) -> bool:
    """All different, and none a cell."""
    is_name = (not legend.knows(label) and re.search(r"[^\W\d]", label) for label in labels)
    return len(set(labels)) == len(labels) > 1 and all(is_name)


def without_labels(block: list[Line], legend: Legend, remarks: Remarks) -> list[Line]:
    """A header that has a corner shows that the rows beside it start with labels. So do labels such as `Row 1:`."""
    ends = dict.fromkeys([*range(len(block))[:_LINES_SEARCHED], *range(len(block))[-_LINES_SEARCHED:]])
    for index in ends if _may_have_header(block, legend) else ():
        for direction in (1, -1):
            if rows := _labelled_rows(block, index, direction, legend):
                remarks.notes.append(f"dropped the labels in line {block[index].number}, and those of the rows")
                _doubt(block[index], [block[row] for row in rows[:_LINES_SEARCHED]], legend, remarks)
                header, last = fields_of(block[index].text, legend), rows[-1] + direction
                twin = last if 0 <= last < len(block) and fields_of(block[last].text, legend) == header else None
                cut = dict(zip(rows, _without_first([block[row] for row in rows], legend), strict=True))
                return [cut.get(place, line) for place, line in enumerate(block) if place not in (index, twin)]
    return _without_row_names(block, remarks)


def _may_have_header(block: list[Line], legend: Legend) -> bool:
    """Labels make a line or a column that is not all cells, or else a header that starts with a gap."""
    sample = [line.text for line in block[:_LINES_SEARCHED] + block[-_LINES_SEARCHED:]]
    cells = (legend.characters + " ,;\t").encode()
    odd = [text for text in sample if text[0] in " ,;\t" or text.encode(errors="replace").translate(None, cells)]
    return any(_SERIES_START(text) for text in odd) or len(set(odd)) > 1


class _Header(NamedTuple):
    corner: str | None  # None where spaces hide it
    columns: list[str]

    @property
    def is_series(self) -> bool:
        """In A B C, the A is no corner."""
        return counts(self.columns) and not (self.corner and counts([self.corner, *self.columns]))


def _header_over(line: str, row: list[str], legend: Legend) -> _Header | None:
    """The line as the header of a row that starts with a label, if it can be that."""
    fields = fields_of(line, legend)
    if len(fields) == 1 and len(row) in (2, 3) and len(row[1]) == len(fields[0]) > 1:  # over cells that touch
        header = _Header(None, list(fields[0]))
    elif 0 < len(row) - len(fields) <= 2 and not separator_in(line, legend):
        header = _Header(None, fields)
    elif len(row) == len(fields) > 0 and not (fields[0] and legend.knows(fields[0])):
        header = _Header(fields[0], fields[1:])
    else:
        return None
    is_row_with_slip = header.corner and len(header.columns) < 3 and all(map(legend.knows, header.columns))  # NaN,0,1
    return header if not is_row_with_slip and (header.is_series or are_names(header.columns, legend)) else None


def _labelled_rows(block: list[Line], index: int, direction: int, legend: Legend) -> list[int]:
    """The lines on one side of this one that it is the header of."""
    beside = range(index + direction, len(block) if direction > 0 else -1, direction)
    first = fields_of(block[beside[0]].text, legend) if beside else []
    if (header := _header_over(block[index].text, first, legend)) is None:
        return []

    def is_row(place: int) -> bool:
        label, *cells = fields_of(block[place].text, legend) or [""]
        words = sum(cell[:2].isalpha() and len(cell) > 1 and not legend.knows(cell) for cell in cells)
        return bool(label) and len(cells) == len(first) - 1 and 2 * words <= len(cells)

    rows = list(takewhile(is_row, beside))
    labels = [fields_of(block[row].text, legend)[0] for row in sorted(rows)]
    are_series = header.is_series and (counts(labels) or labels in (["0"], ["1"], ["A"], ["a"]))
    if all(_may_be_cell(label, legend) for label in (*labels, *header.columns)):
        has_corner_gap = header.corner == "" or (header.corner is None and block[index].text[0] == " ")
        return rows if are_series and direction > 0 and (has_corner_gap or len(header.corner or "") > 1) else []
    if are_series:
        return rows
    has_names = are_names(labels, legend) and not legend.letters  # where letters are colors, they are no names
    return rows if direction > 0 and (header.corner == "" or has_names) else []


def _may_be_cell(label: str, legend: Legend) -> bool:
    return legend.knows(label) or (legend.letters and len(label) == 1 and label.isalpha())


def _doubt(header: Line, rows: list[Line], legend: Legend, remarks: Remarks) -> None:
    """In a sheet with other empty cells, an empty corner does not show that the first row is a header."""
    fields = [fields_of(line.text, legend) for line in (header, *rows)]
    labels = [*fields[0][1:], *(each[0] for each in fields[1:])]
    has_gaps = "" in fields[0] and any("" in each for each in fields[1:])
    if has_gaps and all(_may_be_cell(label, legend) for label in labels):
        cure = "if they are cells, fill in the corner"
        remarks.warnings.append(f"line {header.number} and the first column were taken for labels; {cure}")


def _without_first(rows: list[Line], legend: Legend) -> list[Line]:
    """Without each row's first field; and its last, where every row ends in its label again."""
    fields = [fields_of(line.text, legend) for line in rows]
    is_twice = len(rows) > 2 and all(each[0] == each[-1] for each in fields) and not legend.knows(max(fields)[0])
    if separator := separator_in(rows[0].text.strip().strip("|"), legend):
        texts = [separator.join(each[1 : -1 if is_twice else None]) for each in fields]
    else:  # spaces in place of the label keep the columns as they stood
        texts = [re.sub(r"\S+", lambda label: " " * len(label[0]), line.text, count=1) for line in rows]
        texts = [text.rsplit(None, 1)[0] for text in texts] if is_twice else texts
    return [Line(line.number, text) for line, text in zip(rows, texts, strict=True)]


def _without_row_names(block: list[Line], remarks: Remarks) -> list[Line]:
    matches = ((line, _ROW_NAME.match(line.text)) for line in block)
    names = {line: name[0] for line, name in matches if name and line.text[name.end() :].strip(" ,;")}
    are_together = bool(names) and max(names).number - min(names).number <= 2 * len(names)
    if not are_together or not counts([name.strip(" :).") for name in names.values()]):
        return block
    remarks.notes.append("dropped the names of the rows")
    rests = {line: re.sub(r"^[,;\t]", "", line.text[len(name) :]) for line, name in names.items()}
    return [Line(line.number, rests.get(line, line.text)) for line in block]
