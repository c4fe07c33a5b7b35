"""Pictures of sticks, as in `+-+` over `| |`. Every character is a place, and none is a border or a delimiter."""

from __future__ import annotations

import re
from collections.abc import Sequence
from textwrap import dedent

from ..core.errors import InputError, quoted
from .legend import Layer, Legend, Row, visible

STICK = "-"
"""What a stick of either direction becomes when it is read."""
_POINTS = frozenset("+┌┐└┘├┤┬┴┼")
_LEVEL = frozenset("-─\u2010\u2013\u2014\u2212")  # with the dashes that editors put for a hyphen
_UPRIGHT = frozenset("|│¦")
_BLANKS = frozenset([" ", "", ".", "_", "·"])
_FORM = "draw + at each point, from the top left, and a single - or | between two points, as in +-+ over | |"


def rows_of_sticks(picture: str | Sequence[str]) -> Layer:
    """The rows of a string or of a list of strings, without their common indent. In one line, a slash ends a row."""
    if isinstance(picture, str):
        text = re.sub(r"\A\s*\n", "", re.sub(r"\r\n?", "\n", visible(picture))).rstrip()
        rows = text.split("\n" if "\n" in text else "/")
    else:
        rows = [line for row in picture for line in visible(row).splitlines() or [""]]
    flush = [row.rstrip() for row in dedent("\n".join(rows)).split("\n")]
    return list(flush)


def only_sticks(layers: list[Layer], legend: Legend, place: str) -> Layer:
    """The picture with a blank at each point and in each square. Refuses any mark that is out of its place."""
    if len(layers) > 1:
        raise InputError("sticks lie flat, but this picture has layers", place)
    return [[_read(row, r, c, legend, place) for c in range(len(row))] for r, row in enumerate(layers[0])]


def _read(row: Row, r: int, c: int, legend: Legend, place: str) -> str:
    mark = row[c]
    is_gap = mark in legend.symbols and legend.value(mark) == legend.value(" ")
    if is_gap or (mark in _BLANKS and mark not in legend.symbols):
        return " "
    if (r + c) % 2:
        own = _UPRIGHT if r % 2 else _LEVEL
        if mark in legend.symbols:
            return mark
        if mark in own:
            return STICK
        if mark not in _POINTS | _LEVEL | _UPRIGHT and mark.strip():
            return mark  # such as a color or a piece's name, which the legend judges
        where = "an upright stick" if r % 2 else "a level stick"
    elif r % 2:
        where = "the inside of a square"
    elif mark in _POINTS:
        return " "
    else:
        where = "a point"
    before, after = ("".join(each or " " for each in part) for part in (row[max(0, c - 20) : c], row[c + 1 : c + 20]))
    cause = f"in {quoted(f'{before}[{mark}]{after}')}, {quoted(mark)} stands in the place of {where}; {_FORM}"
    raise InputError(cause, place, code="unknown-symbol", position=(r, c))


def drawn_sticks(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows of `#`, colors and dots as a picture with lines and points."""
    sticks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != "."}
    marks = {}
    for (r, c), mark in sticks.items():
        marks[r, c] = "-|"[r % 2] if mark == "#" else mark
        marks |= dict.fromkeys([(r - r % 2, c - c % 2), (r + r % 2, c + c % 2)], "+")
    height, width = (max(axis) + 1 for axis in zip(*marks, strict=True))
    return ["".join(marks.get((r, c), " ") for c in range(width)).rstrip() for r in range(height)]
