"""Cuts a picture into layers, rows and cells. It gives no cell a meaning."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from math import gcd
from textwrap import dedent
from typing import Any, TypeAlias

import numpy as np

from ..core.errors import InputError, quoted
from .characters import visible
from .legend import Legend
from .unwrapping import unwrapped

Row: TypeAlias = Sequence[str]  # a string is a row of one-character cells
Layer: TypeAlias = list[Row]

SEPARATORS = "|&;,\t"
_SHEET_ROW = re.compile(r"[,;]|\t\t").search
_BARE = re.compile(r"[0-9A-Za-z.*#~_?\-]+").fullmatch


def cut(picture: Any, legend: Legend, place: str) -> list[Layer]:
    """The picture's layers; a flat picture has one."""
    if isinstance(picture, np.ndarray):
        picture = picture.tolist()
    if isinstance(picture, str):
        layers = _from_lines(visible(picture).splitlines(), legend, place)
    elif isinstance(picture, list | tuple):
        layers = _from_list(picture, legend, place)
    else:
        raise InputError(f"{quoted(picture)} is no picture; write a string, or a list of rows", place)
    if not any(any(layer) for layer in layers):
        raise InputError("the picture is empty", place)
    return layers


def is_layered(picture: Any) -> bool:
    """Whether a list has a level for layers, even if it holds only one."""
    if isinstance(picture, np.ndarray):
        return picture.ndim == 3
    return isinstance(picture, list | tuple) and any(
        isinstance(part, list | tuple) and any(isinstance(row, list | tuple) or _is_row(row) for row in part)
        for part in picture
    )


def fields_of(line: str, legend: Legend) -> list[str]:
    """One line's cells if they stand apart, judged by that line alone. Cells that touch come as one field."""
    text = line.strip(" ")
    if len(text) > 1 and text[0] == "|" == text[-1] and "|" not in legend.symbols:
        text = text[1:-1]
    tokens = text.split(separator_in(text, legend))
    return [token if token.isalnum() else _unquoted(token, legend) for token in tokens]


def separator_in(text: str, legend: Legend) -> str | None:
    for mark in SEPARATORS:
        if mark in text and mark not in legend.symbols:
            return mark
    return None


def is_blank(line: str, legend: Legend) -> bool:
    return not line.strip(' \t,;"') and legend.symbols.isdisjoint(line)


def refuse_empty_rows(lines: list[str], legend: Legend, is_row: Callable[[str], bool], place: str | None) -> None:
    """Where blank lines make layers, a spreadsheet's empty row between two others has two readings."""
    filled = [index for index, line in enumerate(lines) if not is_blank(line, legend)]
    for above, below in pairwise(filled):
        if _SHEET_ROW("".join(lines[above + 1 : below])) and is_row(lines[above]) and is_row(lines[below]):
            cause = "a row of empty cells could be gaps or end a layer; write gaps as '.', or leave a blank line"
            raise InputError(cause, place)


def _is_row(item: Any) -> bool:
    return isinstance(item, str) and len(visible(item).strip()) > 1


def _token(cell: Any, place: str) -> str:
    if isinstance(cell, str):
        return visible(cell).strip()
    if isinstance(cell, int | np.integer | np.bool_) or (isinstance(cell, float) and cell.is_integer()):
        if int(cell).bit_length() > 128:
            raise InputError(f"{quoted(int(cell))} is too large", place)
        return str(int(cell))
    raise InputError(f"{quoted(cell)} is no cell", place)


def _from_list(picture: Sequence[Any], legend: Legend, place: str) -> list[Layer]:
    if all(isinstance(row, str) for row in picture):
        if legend.gaps and len(picture) > 1 and any("\n" in row.strip() for row in picture):
            return [layer for text in picture for layer in cut(text, legend, place)]
        return _from_lines([line for row in picture for line in visible(row).splitlines() or [""]], legend, place)
    picture = [part.tolist() if isinstance(part, np.ndarray) else part for part in picture]
    if not any(isinstance(part, list | tuple) for part in picture):
        return [[[_token(cell, place) for cell in picture]]]
    if not all(isinstance(part, list | tuple) for part in picture):
        raise InputError("the picture mixes lists with other things; make every row a list", place)
    if not legend.gaps or not is_layered(picture):
        return [[[_token(cell, place) for cell in row] for row in picture]]
    if all(isinstance(row, str) for part in picture for row in part):
        if all(row.lower() in legend.words for part in picture for row in part):
            return [[list(row) for row in picture]]
        rows = iter(_rows([visible(row).rstrip() for part in picture for row in part], legend, place))
        return [[next(rows) for _ in part] for part in picture]
    if not all(isinstance(row, list | tuple) for part in picture for row in part):
        raise InputError("the picture mixes lists with other things; make every row a list", place)
    return [[[_token(cell, place) for cell in row] for row in part] for part in picture]


def _from_lines(lines: list[str], legend: Legend, place: str) -> list[Layer]:
    if not legend.symbols and all(map(_BARE, lines)) and not (lines and lines[0].lower() in legend.words):
        return [list(lines)]
    if layer := _evenly_apart(lines, legend):
        return [layer]
    lines = [line.text for line in unwrapped("\n".join(lines), legend, place)]
    filled = [not is_blank(line, legend) for line in lines]
    if legend.gaps:
        refuse_empty_rows(lines, legend, bool, place)
    kept = [line for line, is_filled in zip(lines, filled, strict=True) if is_filled]
    if len(kept) == 1 and len(parts := _rows_in_one_line(kept[0], legend)) > 1:
        return [_rows(parts, legend, place)]
    rows = iter(_rows(kept, legend, place))
    return [[next(rows) for _ in run] for is_filled, run in groupby(filled) if is_filled]


def _evenly_apart(lines: list[str], legend: Legend) -> Layer | None:
    """The short way with most large boards: cells of one character, always with the same gap between them."""
    gap = re.match(r".([ ,;\t]{1,2})[^ ,;\t]", lines[0]) if lines and not (legend.symbols or legend.by_column) else None
    if gap is None:
        return None
    rows = [line[:: len(gap[1]) + 1] for line in lines]
    return (
        list(rows)
        if all(_BARE(row) and gap[1].join(row) == line for row, line in zip(rows, lines, strict=True))
        else None
    )


def _rows_in_one_line(line: str, legend: Legend) -> list[str]:
    """A slash ends a row; so does a semicolon, where something else stands between the cells."""
    if "/" in line and "/" not in legend.symbols:
        return [part if legend.by_column else part.strip() for part in line.rstrip(" /").split("/")]
    parts = [part.strip() for part in line.strip(" ;").split(";")]
    return parts if ";" not in legend.symbols and all(" " in part or "," in part for part in parts) else [line]


def _rows(lines: list[str], legend: Legend, place: str) -> list[Row]:
    if lines and "|" not in legend.symbols and all(line.strip()[:1] == "|" == line.strip()[-1:] for line in lines):
        lines = [line.strip()[1:-1] for line in lines]
    dedented = dedent("\n".join(lines)).split("\n") if lines else []
    separator = separator_in("".join(line.strip(" " if legend.gaps else None) for line in dedented), legend)
    if legend.by_column:
        return [fields_of(line, legend) if separator else line.rstrip() for line in dedented]
    if separator and not _is_stray_tab(separator, lines):
        return _separated(lines if separator == "\t" else dedented, separator, legend, place)
    return _spaced([line.replace("\t", " ").rstrip() for line in dedented], legend, place)


def _is_stray_tab(separator: str, lines: list[str]) -> bool:
    """Where spaces also stand between cells, a tab is just another space."""
    return separator == "\t" and any(re.search(r"\S +\S", line) for line in lines) and "\t\t" not in "".join(lines)


def _unquoted(token: str, legend: Legend) -> str:
    token = token.strip()
    if len(token) > 1 and token[0] + token[-1] in ('""', "''", "[]", "()", "``") and token not in legend.symbols:
        token = token[1:-1].strip()
    return token


def _separated(lines: list[str], separator: str, legend: Legend, place: str) -> list[Row]:
    """Without the empty columns at either side."""
    rows = [[_unquoted(token, legend) for token in line.split(separator)] for line in lines]
    for row in rows:
        row[:] = [re.sub(r"^(\d+)\.0*$", r"\1", token) if len(token) > 1 else token for token in row]
        for token in row:
            if separator == "|" and not legend.is_one_cell(token, True):
                cause = f"bars separate cells, but {quoted(token)} is several; put each row on a line of its own"
                raise InputError(cause, place)
    margin = min((next(i for i, token in enumerate(row) if token) for row in rows if any(row)), default=0)
    end = max((index + 1 for row in rows for index, token in enumerate(row) if token), default=0)
    return [row[margin:end] for row in rows]


def _spaced(lines: list[str], legend: Legend, place: str) -> list[Row]:
    """Spaces separate cells only when no two cells touch."""
    split = [[token if len(token) == 1 else _unquoted(token, legend) for token in line.split()] for line in lines]
    several = any(len(tokens) > 1 for tokens in split)
    long = (token for tokens in split for token in tokens if len(token) > 1)
    touching = next((token for token in long if not legend.is_one_cell(token, several)), None)
    if touching is None:
        return _with_gaps(lines, split, place) if legend.gaps else list(split)
    if legend.gaps:
        return list(lines)
    if not several:
        return [_side_by_side("".join(tokens), legend) for tokens in split]
    if touching.isalpha() and len(touching) > 2:  # a word, whose lack of meaning is the better message
        return list(split)
    cause = f"the cells of {quoted(touching)} touch, while others stand apart; put spaces between all or none"
    raise InputError(cause, place)


def _side_by_side(text: str, legend: Legend) -> Row:
    long = sorted((symbol for symbol in legend.symbols if len(symbol) > 1), key=len, reverse=True)
    return re.findall("|".join([*map(re.escape, long), "."]), text) if long else text


def _with_gaps(lines: list[str], split: list[list[str]], place: str) -> list[Row]:
    """Cells that all stand apart, where a wider space or an indent is a gap."""
    if any(len(token) > 1 for line in lines for token in line.split()):  # words, or cells in quotes
        return list(split)
    if all(len(tokens) <= 1 for tokens in split):
        return list(lines)
    pitch = gcd(*(match.start() for line in lines for match in re.finditer(r"\S", line)))
    if pitch > 1:
        return [line[::pitch] for line in lines]
    if len({(len(tokens), line.index(tokens[0])) for line, tokens in zip(lines, split, strict=True) if tokens}) == 1:
        return list(split)
    raise InputError("a space could be a gap or stand between cells; write each gap as '.'", place)
