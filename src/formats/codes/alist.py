"""MacKay's alist: a sparse matrix, listed by its columns and then again by its rows."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...core import caps
from ...core.errors import InputError, quoted
from ...core.numbers import counted
from ..entry import Entries, Overrides, numbered_lines

_Line = tuple[int, list[int]]  # its number in the file, and the numbers on it
_NUMBER = re.compile(r"[0-9]{1,18}")


def read(text: str, overrides: Overrides) -> Entries:
    lines = _lines(text)
    number, (columns, rows) = _next(lines, 2, "the numbers of columns and of rows")
    caps.enforce(columns, caps.CODE_COLUMNS, "columns")
    caps.enforce(rows, caps.CODE_COLUMNS, "rows")
    if not columns or not rows:
        raise InputError("a matrix needs a column and a row", code="syntax", line=number)
    number, largest = _next(lines, 2, "the largest weights of a column and of a row")
    _, column_weights = _next(lines, columns, "the weight of each column")
    _, row_weights = _next(lines, rows, "the weight of each row")
    caps.enforce(max(sum(column_weights), sum(row_weights)), caps.CODE_ONES, "ones")
    for what, weights, stated in zip(("column", "row"), (column_weights, row_weights), largest, strict=True):
        if max(weights) > stated:
            cause = f"this says that no {what} has more than {counted(stated, 'one')}, but one has {max(weights):,}"
            raise InputError(cause, code="syntax", line=number)

    # The zeros only pad. A list with no ones is all padding or a blank line, so only its weight tells where it is.
    lists = ((number, ones) for number, numbers in lines if (ones := [index for index in numbers if index]))
    by_columns = _half(lists, column_weights, rows, "column", "row")
    by_rows = _half(lists, row_weights, columns, "row", "column")
    for number, _ in lists:
        raise InputError("this line stands after the last row", code="syntax", line=number)
    _check_listed_back(by_columns, by_rows, "column", "row")
    _check_listed_back(by_rows, by_columns, "row", "column")
    from_zero = [sorted(column - 1 for column in listed) for _, listed in by_rows]
    yield "", {"kind": "code", "checks": {"columns": columns, "rows": from_zero}}


def _lines(text: str) -> Iterator[_Line]:
    for number, line in numbered_lines(text):
        words = line.partition("#")[0].split()
        for word in words:
            if not _NUMBER.fullmatch(word):
                cause = f"an alist file holds only whole numbers from 0 up, and not {quoted(word)}"
                raise InputError(cause, code="syntax", line=number)
        if words:
            yield number, list(map(int, words))


def _next(lines: Iterator[_Line], length: int, what: str) -> _Line:
    """So many numbers of the header, which may be wrapped over several lines."""
    numbers: list[int] = []
    first = None
    for number, more in lines:
        first = first or number
        numbers += more
        if len(numbers) == length:
            return first, numbers
        if len(numbers) > length:
            raise InputError(f"here must stand {counted(length, 'number')}: {what}", code="syntax", line=first)
    raise InputError(f"the file is cut short: it ends before {what}", code="syntax")


def _half(lists: Iterator[_Line], weights: list[int], others: int, what: str, other: str) -> list[_Line]:
    """For each column the rows of its ones, or the reverse. The file counts both from 1."""
    half: list[_Line] = []
    for index, weight in enumerate(weights, 1):
        line = next(lists, None) if weight else (0, [])
        if line is None:
            raise InputError(f"the file is cut short: it ends before the list of {what} {index}", code="syntax")
        number, ones = line
        if len(ones) != weight:
            cause = f"{what} {index} has the weight {weight}, but this lists {counted(len(ones), other)}"
            raise InputError(f"{cause}; they count from 1, and 0 is padding", code="syntax", line=number)
        if max(ones, default=0) > others:
            raise InputError(f"there is no {other} {max(ones)}; the last is {others}", code="syntax", line=number)
        if len(set(ones)) < len(ones):
            raise InputError(f"{what} {index} lists a {other} twice", code="syntax", line=number)
        half.append(line)
    return half


def _check_listed_back(half: list[_Line], other_half: list[_Line], what: str, other: str) -> None:
    listed_back = [set(ones) for _, ones in other_half]
    for index, (number, ones) in enumerate(half, 1):
        for one in ones:
            if index not in listed_back[one - 1]:
                cause = f"the two halves disagree: {what} {index} lists {other} {one}, which does not list it"
                raise InputError(cause, code="syntax", line=number)
