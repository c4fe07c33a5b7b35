"""Words for a board's cells, which serve wherever a position does."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...core.errors import Choice, InputError, quoted, unknown
from ...core.fields import Array, Position, plain
from ...core.numbers import counted

_NO_LABEL = (".", "_")


class Labels:
    """The labels of a board. `words` has each cell's; a label is looked up as it is typed, and then in any case."""

    def __init__(self, picture: Any, is_cell: Array) -> None:
        self.words: dict[Position, str] = {} if picture is None else _placed(rows_of(plain(picture)), is_cell)
        self._cells = defaultdict(list)
        self._cells_in_any_case = defaultdict(list)
        for cell, word in self.words.items():
            self._cells[word].append(cell)
            self._cells_in_any_case[word.casefold()].append(cell)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str | int) and str(word).casefold() in self._cells_in_any_case

    def position(self, given: Position | str, place: str) -> Position:
        """The cell that a label names, or the position itself. `place` is for messages."""
        if not isinstance(given, str):
            return given
        if not self.words:
            raise InputError(f"{quoted(given)} is no position; write [row, column], or give the board `labels`", place)
        if given not in self:
            raise InputError(unknown("label", given, self._cells), place, code="unknown-name")
        first, *more = self._cells.get(given) or self._cells_in_any_case[given.casefold()]
        if more:
            raise InputError(f"both {list(first)} and {list(more[0])} have the label {quoted(given)}", place)
        return first

    def positions(self, given: Sequence[Position | str], field: str) -> Iterator[tuple[Position, str]]:
        """The position of each entry of a field, with its place for messages."""
        for index, each in enumerate(given):
            yield self.position(each, f"{field}[{index}]"), f"{field}[{index}]"


def refuse_labels_as_position(given: Any, picture: Any, field: str) -> None:
    """Refuses numbers that are both labels and a position: `[1, 2]` and `"1,2"`, but not `[[1, 2]]`."""
    given = plain(given)
    if picture is None or not isinstance(given, list | str):
        return
    is_bare = isinstance(given, list) and len(given) in (2, 3) and all(type(each) is int for each in given)
    if is_bare:
        entries = [",".join(map(str, given))]
    elif isinstance(given, str):
        entries = [given]
    else:
        entries = given
    labels = {word for row in rows_of(plain(picture)) for word in row}
    for index, entry in enumerate(entries):
        words = re.findall(r"[^\s,;]+", entry) if isinstance(entry, str) else []
        if len(words) in (2, 3) and all(re.fullmatch("[0-9]{1,9}", word) and word in labels for word in words):
            before = entries[:index]
            position = list(map(int, words))
            after = entries[index + 1 :]
            choices = [
                Choice("it is a position", {field: [*before, position, *after]}),
                Choice("they are labels", {field: [*before, *words, *after]}),
            ]
            flags = f" (--blocked {' --blocked '.join(words)})" if field == "blocked" else ""
            cause = (
                f"{' and '.join(words)} are labels of the board, but together also a position; "
                f"write {json.dumps(words)} for the labels{flags}, or {[position]} for the position"
            )
            raise InputError(cause, field, code="ambiguous", choices=choices)


def board_of(picture: Any) -> list[str]:
    """The flat board of squares that has a cell for each label."""
    rows = rows_of(plain(picture))
    return ["".join(".#"[word not in _NO_LABEL] for word in row).ljust(max(map(len, rows)), ".") for row in rows]


def rows_of(picture: Any) -> list[list[str]]:
    """The words of a picture by row, with the rows of all layers in one list."""
    if isinstance(picture, str):
        rows = [re.findall(r"[^\s,;|]+", line) for line in picture.splitlines()]
        return [row for row in rows if row]
    if not isinstance(picture, list):
        raise InputError(f"this is a picture of words, not {quoted(picture)}", "labels")
    return [row for entry in picture for row in _words_in(entry)]


def _words_in(entry: Any) -> list[list[str]]:
    """The rows in one entry of a list. A list of single words or numbers is one row."""
    if isinstance(entry, list) and all(type(each) is int or _is_word(each) for each in entry):
        return [list(map(str, entry))]
    return rows_of(str(entry) if type(entry) is int else entry)


def _is_word(text: Any) -> bool:
    return isinstance(text, str) and len(text.split()) == 1


def _placed(rows: list[list[str]], is_cell: Array) -> dict[Position, str]:
    """The label of each cell.

    A row has a word for each of its cells, or one for each column with a dot where there is no cell.
    """
    lines = list(np.ndindex(is_cell.shape[:-1]))
    if len(rows) != len(lines):
        lines = [line for line in lines if is_cell[line].any()]
    if len(rows) != len(lines):
        raise InputError(f"there are {counted(len(rows), 'row')} of labels, but the board has {len(lines):,}", "labels")
    words: dict[Position, str] = {}
    for number, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
        columns = np.flatnonzero(is_cell[line]).tolist()
        if len(row) != len(columns):
            is_by_column = all(column in columns or word in _NO_LABEL for column, word in enumerate(row))
            if not is_by_column or len(row) <= max(columns, default=-1):
                cause = f"it has {counted(len(row), 'word')}, but the board's row has {counted(len(columns), 'cell')}"
                raise InputError(f"{cause}; a dot stands for no label", f"labels, row {number}", code="ragged")
            row = [row[column] for column in columns]
        words |= {(*line, column): word for column, word in zip(columns, row, strict=True) if word not in _NO_LABEL}
    return words
