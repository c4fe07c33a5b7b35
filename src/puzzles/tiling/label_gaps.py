"""Refuses labels that stand in place of the board, and show its gaps by blanks, which would be squeezed out."""

from __future__ import annotations

import re
from bisect import bisect_right
from textwrap import dedent
from typing import Any

from ...core.errors import Choice, InputError
from ...core.fields import plain
from .labels import rows_of

Rows = list[list[str]]


def refuse_blank_gaps(picture: Any) -> None:
    """Raises `InputError` if reading the blanks in the labels as gaps would move a label."""
    picture = plain(picture)
    dotted = _dotted(picture)
    if dotted is None:
        return
    squeezed = rows_of(picture)
    if _trimmed(dotted) != _trimmed(squeezed):
        cause = (
            "an indent, a wide space or an empty cell may be a gap in the board; write a dot for each gap, "
            "or if there is none, start each row of labels at the left, with one space between them"
        )
        choices = [Choice("blanks mean nothing", {"labels": squeezed}), Choice("blanks are gaps", {"labels": dotted})]
        raise InputError(cause, "labels", code="ambiguous", choices=choices)


def _dotted(picture: Any) -> Rows | None:
    """The rows with a dot wherever a blank may stand for a cell."""
    if isinstance(picture, list) and all(isinstance(row, list) for row in picture):
        has_blank = any(cell == "" for row in picture for cell in row)
        return [[str(cell) or "." for cell in row] for row in picture] if has_blank else None
    if isinstance(picture, list) and all(isinstance(row, str) for row in picture):
        picture = "\n".join(picture)
    if not isinstance(picture, str):
        return None
    lines = dedent("\n".join(picture.splitlines())).strip("\n").splitlines()
    if all(line.startswith("|") for line in lines):
        lines = [line[1:] for line in lines]
    if any(re.search(r"[,;|\t]", line) for line in lines):
        return [[word for cell in re.split(r"[,;|\t]", line) for word in cell.split() or ["."]] for line in lines]
    return _by_columns(lines)


def _by_columns(lines: list[str]) -> Rows:
    """The rows of labels that are aligned by spaces, with dots for the gaps.

    A blank stretch holds as many gaps as another row has whole words above or below it.
    """
    words = [list(re.finditer(r"\S+", line)) for line in lines]
    layouts = {tuple(word.span() for word in row) for row in words}
    rows = []
    for row in words:
        dotted = []
        start = 0
        for word in row:
            if word.start() - start > 1:
                dotted += ["."] * max(_spans_within(spans, start, word.start()) for spans in layouts)
            dotted.append(word[0])
            start = word.end() + 1
        rows.append(dotted or ["."])
    return rows


def _spans_within(spans: tuple[tuple[int, int], ...], start: int, stop: int) -> int:
    """How many of the spans start at `start` or later, and end with a space to spare before `stop`."""
    first = bisect_right(spans, start - 1, key=lambda span: span[0])
    return max(0, bisect_right(spans, stop - 1, key=lambda span: span[1]) - first)


def _trimmed(rows: Rows) -> list[str]:
    """The rows as text, without the gaps at their ends, which move no label."""
    lines = [re.sub(r"(^| )[._]( [._])*$", "", " ".join(row)) for row in rows]
    return "\n".join(lines).rstrip("\n").split("\n")
