"""Words for a board's cells, which serve wherever a position does."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...core.errors import InputError, quoted, unknown
from ...core.fields import Array, Position, plain
from ...core.numbers import counted

_NO_LABEL = (".", "_")


class Labels:
    def __init__(self, picture: Any, is_cell: Array) -> None:
        self.words: dict[Position, str] = {} if picture is None else _placed(_rows(plain(picture)), is_cell)
        self._cells, self._cells_in_any_case = defaultdict(list), defaultdict(list)
        for cell, word in self.words.items():
            self._cells[word].append(cell)
            self._cells_in_any_case[word.casefold()].append(cell)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str | int) and str(word).casefold() in self._cells_in_any_case

    def position(self, given: Position | str, place: str) -> Position:
        if not isinstance(given, str):
            return given
        if not self.words:
            raise InputError(f"{quoted(given)} is no position; write [row, column], or give the board `labels`", place)
        if given not in self:
            raise InputError(unknown("label", given, self._cells), place)
        first, *more = self._cells.get(given) or self._cells_in_any_case[given.casefold()]
        if more:
            raise InputError(f"both {list(first)} and {list(more[0])} have the label {quoted(given)}", place)
        return first

    def positions(self, given: Sequence[Position | str], field: str) -> Iterator[tuple[Position, str]]:
        """Each with its place, for messages."""
        for index, each in enumerate(given):
            yield self.position(each, f"{field}[{index}]"), f"{field}[{index}]"


def board_of(picture: Any) -> list[str]:
    """The flat board of squares that has a cell for each label."""
    rows = _rows(plain(picture))
    return ["".join(".#"[word not in _NO_LABEL] for word in row).ljust(max(map(len, rows)), ".") for row in rows]


def _rows(picture: Any) -> list[list[str]]:
    """Of all layers together."""
    if isinstance(picture, str):
        return [words for line in picture.splitlines() if (words := re.findall(r"[^\s,;|]+", line))]
    if not isinstance(picture, list):
        raise InputError(f"this is a picture of words, not {quoted(picture)}", "labels")
    return [row for entry in picture for row in _words_in(entry)]


def _words_in(entry: Any) -> list[list[str]]:
    """A list of single words or numbers is one row."""
    if isinstance(entry, list) and all(type(each) is int or _is_word(each) for each in entry):
        return [list(map(str, entry))]
    return _rows(str(entry) if type(entry) is int else entry)


def _is_word(text: Any) -> bool:
    return isinstance(text, str) and len(text.split()) == 1


def _placed(rows: list[list[str]], is_cell: Array) -> dict[Position, str]:
    """A row has a word for each of its cells, or one for each column with a dot where there is no cell."""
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
                raise InputError(f"{cause}; a dot stands for no label", f"labels, row {number}")
            row = [row[column] for column in columns]
        words |= {(*line, column): word for column, word in zip(columns, row, strict=True) if word not in _NO_LABEL}
    return words
