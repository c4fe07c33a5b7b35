"""Cuts a picture, in any form that people type, into layers, rows and cells. It gives no cell a meaning."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from math import gcd
from textwrap import dedent
from typing import Any, TypeAlias

import numpy as np

from ..core.errors import InputError, quoted

Row: TypeAlias = Sequence[str]  # a string is a row of one-character cells
Layer: TypeAlias = list[Row]

_BARE = re.compile(r"[0-9A-Za-z.*#~_?\-]+").fullmatch
_BORDER = re.compile(r"\s*(\+([-=]+\+)+|[─-╿\s]*[─━═][─-╿\s]*|\|?(\s*:?-{2,}:?\s*\|)+(\s*:?-{2,}:?)?)\s*").fullmatch
_SHORT_RULE = re.compile(r"\s*\|?(\s*:?-:?\s*\|)+(\s*:?-:?)?\s*").fullmatch
_LATEX = re.compile(r"\\(begin|end)\{[a-zA-Z*]{1,20}\}(\{[lcr| ]{1,200}\})?|\\hline|\\\[|\\\]|\$")
_CALL = re.compile(r"\s*(?:\w{1,40}\s*=\s*)?(?:[\w.]{1,40}\()?\s*(?=\[)")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\ufe0e\ufe0f\u200b")) | dict.fromkeys(map(ord, "\xa0\u3000"), " ")
_INVISIBLE |= {ord("\uff10") + digit: str(digit) for digit in range(10)}  # full-width digits
_SCIENTIFIC = re.compile(r"(?<![\w.])[0-9](?:\.[0-9]{1,30})?[eE]\+[01][0-9]?(?![\w.])")
_BARS = dict.fromkeys(map(ord, "│┃║"), "|")
_SEPARATORS = "|&;,\t"


@dataclass(frozen=True)
class Alphabet:
    """What cutting needs to know of the cells."""

    words: frozenset[str] = frozenset()  # cells of several characters, in lower case
    numbers: bool = False  # a cell may be a number of several digits
    gaps: bool = False  # a space may stand for a missing cell, and rows may differ in length
    symbols: frozenset[str] = frozenset()  # the user's own cells, which are never punctuation


def visible(text: str) -> str:
    """The text without the marks that editors add unseen."""
    return text if text.isascii() else text.translate(_INVISIBLE)


def cut(picture: Any, alphabet: Alphabet, place: str) -> list[Layer]:
    """The picture's layers; a flat picture has one."""
    if isinstance(picture, np.ndarray):
        picture = picture.tolist()
    if isinstance(picture, str):
        layers = _from_lines(visible(picture).splitlines(), alphabet, place)
    elif isinstance(picture, list | tuple):
        layers = _from_list(picture, alphabet, place)
    else:
        raise InputError(f"{quoted(picture)} is no picture; write a string, or a list of rows", place)
    if not any(any(layer) for layer in layers):
        raise InputError("the picture is empty", place)
    return layers


def cut_flat(picture: Any, alphabet: Alphabet, place: str) -> Layer:
    """The rows of a picture that must be a flat rectangle."""
    layers = cut(picture, alphabet, place)
    if len(layers) > 1:
        raise InputError("a blank line or one more list makes layers, but this picture must be flat", place)
    rows = layers[0]
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"the rows are ragged: row {index} has {len(row)} cells, but row 0 has {len(rows[0])}; "
                "give every row the same length",
                place,
            )
    return rows


def is_layered(picture: Any) -> bool:
    """Whether a list has a level for layers, even if it holds only one."""
    if isinstance(picture, np.ndarray):
        return picture.ndim == 3
    return isinstance(picture, list | tuple) and any(
        isinstance(part, list | tuple) and any(isinstance(row, list | tuple) or _is_row(row) for row in part)
        for part in picture
    )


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


def _from_list(picture: Sequence[Any], alphabet: Alphabet, place: str) -> list[Layer]:
    if all(isinstance(row, str) for row in picture):
        if alphabet.gaps and len(picture) > 1 and any("\n" in row.strip() for row in picture):
            return [layer for text in picture for layer in cut(text, alphabet, place)]
        return _from_lines([line for row in picture for line in visible(row).splitlines() or [""]], alphabet, place)
    picture = [part.tolist() if isinstance(part, np.ndarray) else part for part in picture]
    if not any(isinstance(part, list | tuple) for part in picture):
        return [[[_token(cell, place) for cell in picture]]]
    if not all(isinstance(part, list | tuple) for part in picture):
        raise InputError("the picture mixes lists with other things; make every row a list", place)
    if not alphabet.gaps or not is_layered(picture):
        return [[[_token(cell, place) for cell in row] for row in picture]]
    if all(isinstance(row, str) for part in picture for row in part):
        if all(row.lower() in alphabet.words for part in picture for row in part):
            return [[list(row) for row in picture]]
        rows = iter(_rows([visible(row).rstrip() for part in picture for row in part], alphabet, place))
        return [[next(rows) for _ in part] for part in picture]
    if not all(isinstance(row, list | tuple) for part in picture for row in part):
        raise InputError("the picture mixes lists with other things; make every row a list", place)
    return [[[_token(cell, place) for cell in row] for row in part] for part in picture]


def _from_lines(lines: list[str], alphabet: Alphabet, place: str) -> list[Layer]:
    if not alphabet.symbols and all(map(_BARE, lines)) and not (lines and lines[0].lower() in alphabet.words):
        return [list(lines)]
    lines = _undecorated(lines, alphabet, place)
    filled = [bool(line.strip(' \t,;"') or alphabet.symbols & set(line)) for line in lines]
    inner = range(filled.index(True), len(filled) - filled[::-1].index(True)) if any(filled) else ()
    if alphabet.gaps and any(not filled[index] and lines[index].strip() for index in inner):
        raise InputError(
            "a row of empty cells could be gaps or end a layer; write gaps as '.', or leave a blank line", place
        )
    rows = iter(_rows([line for line, kept in zip(lines, filled, strict=True) if kept], alphabet, place))
    return [[next(rows) for _ in run] for kept, run in groupby(filled) if kept]


def _undecorated(lines: list[str], alphabet: Alphabet, place: str) -> list[str]:
    """One line for each row, without borders, LaTeX or the brackets of a nested list."""
    text = "\n".join(lines)
    if "+" in text and not alphabet.gaps:
        text = _SCIENTIFIC.sub(
            lambda number: str(int(value)) if (value := Decimal(number[0])) % 1 == 0 else number[0], text
        )
    if "\\" in text and "\\" not in alphabet.symbols:
        text = "\n".join(filter(str.strip, _LATEX.sub("", text).replace("\\\\", "\n").splitlines()))
    if text.lstrip().startswith(("{", "(")) and not alphabet.symbols & set("{}()"):
        text = text.translate(str.maketrans("{}()", "[][]"))
    if (call := _CALL.match(text)) and "[" not in alphabet.symbols:
        text = _unbracketed(text[call.end() :], place)
    lines = [line.rstrip(" ") for line in text.splitlines()]
    if len(lines) > 1 and _SHORT_RULE(lines[1]) and "-" not in "".join([lines[0], *lines[2:]]):
        if ":" not in lines[1]:
            raise InputError("row 1 could be cells or a table's rule; write a rule as |---|, or cells as 0", place)
        del lines[1]
    if alphabet.symbols & set("+─━═"):
        return lines
    lines = [line if line.isascii() else line.translate(_BARS) for line in lines if not _BORDER(line)]
    return [line for line in lines if line.strip(" |") or "|" not in line or alphabet.gaps]


def _unbracketed(text: str, place: str) -> str:
    if text.count("[") != text.count("]"):
        raise InputError("the brackets do not pair up", place)
    text, _, after = text.rpartition("]")
    if not re.fullmatch(r"[\s,;]*(dtype=[\w.]+)?\)?[\s;]*", after):
        raise InputError(f"{quoted(after.strip())} stands after the last bracket", place)
    text += "]"
    if re.match(r"\[\s*[\"'][^\"']{2,}[\"']", text) and text.count("[") == 1:
        return "\n".join(re.split(r"[\"']\s*,?\s*[\"']", text[1:-1].strip().rstrip(",")[1:-1]))
    if not re.match(r"\[\s*\[", text):
        if text.count("[") == 1 and ";" in text:
            return "\n".join(row.strip() for row in text[1:-1].split(";"))
        return "\n".join(re.sub(r"\][ ,]*\[", "|", line).strip(" \t[],") for line in text.splitlines())
    if stray := re.sub(r"\[[^\[\]]*\]|[\[\],;\s]", "", text):
        raise InputError(f"{quoted(stray)} stands outside the rows' brackets", place)
    layers = re.split(r"\][\s,]*\]", text[:-1])
    rows = [re.findall(r"\[([^\[\]]*)\]", layer + "]") for layer in layers]
    text = "\n\n".join("\n".join(" ".join(row.split()) for row in layer) for layer in rows if layer)
    if re.fullmatch(r"(\d+\.0*(?:[,\s]+|$))+", text):
        return re.sub(r"\.0*", "", text)  # an array of floats
    return text


def _rows(lines: list[str], alphabet: Alphabet, place: str) -> list[Row]:
    if lines and "|" not in alphabet.symbols and all(line.strip()[:1] == "|" == line.strip()[-1:] for line in lines):
        lines = [line.strip()[1:-1] for line in lines]
    inner = "\n".join(line.strip() if not alphabet.gaps else line.strip(" ") for line in _dedented(lines))
    for separator in _SEPARATORS:
        if separator in inner and separator not in alphabet.symbols:
            return _separated(_dedented(lines) if separator != "\t" else lines, separator, alphabet, place)
    lines = [line.rstrip() for line in _dedented(lines)]
    split = [[_unquoted(token, alphabet) for token in line.split()] for line in lines]
    several = any(len(tokens) > 1 for tokens in split)
    if all(_is_cell(token, alphabet, several) for tokens in split for token in tokens):
        return _spaced(lines, split, place) if alphabet.gaps else list(split)
    if alphabet.gaps:
        return list(lines)
    if several:
        token = next(token for tokens in split for token in tokens if not _is_cell(token, alphabet, True))
        if token.isalpha() and len(token) > 2:
            return list(split)
        raise InputError(
            f"the cells of {quoted(token)} touch, while others stand apart; put spaces between all or none", place
        )
    return [_side_by_side(tokens[0], alphabet) for tokens in split]


def _dedented(lines: list[str]) -> list[str]:
    return dedent("\n".join(lines)).split("\n") if lines else []


def _unquoted(token: str, alphabet: Alphabet) -> str:
    token = token.strip()
    if len(token) > 1 and token[0] + token[-1] in ('""', "''", "[]") and token not in alphabet.symbols:
        token = token[1:-1].strip()
    return token


def _is_cell(token: str, alphabet: Alphabet, apart: bool) -> bool:
    return (
        len(token) <= 1
        or token in alphabet.symbols
        or token.lower() in alphabet.words
        or (apart and alphabet.numbers and token.lstrip("-").isdecimal())
    )


def _side_by_side(text: str, alphabet: Alphabet) -> Row:
    long = sorted((symbol for symbol in alphabet.symbols if len(symbol) > 1), key=len, reverse=True)
    return re.findall("|".join([*map(re.escape, long), "."]), text) if long else text


def _separated(lines: list[str], separator: str, alphabet: Alphabet, place: str) -> list[Row]:
    rows = [[_unquoted(token, alphabet) for token in line.split(separator)] for line in lines]
    for row in rows:
        row[:] = [re.sub(r"^(\d+)\.0*$", r"\1", token) if len(token) > 1 else token for token in row]
        for token in row:
            if separator == "|" and not _is_cell(token, alphabet, True):
                raise InputError(
                    f"bars separate cells, but {quoted(token)} is several; put each row on a line of its own", place
                )
    margin = min((next(i for i, token in enumerate(row) if token) for row in rows if any(row)), default=0)
    end = max((index + 1 for row in rows for index, token in enumerate(row) if token), default=0)
    return [row[margin:end] for row in rows]


def _spaced(lines: list[str], split: list[list[str]], place: str) -> list[Row]:
    """Cells that all stand apart, where a wider space or an indent is a gap."""
    if any(len(token) > 1 for tokens in split for token in tokens):
        return list(split)
    if all(len(tokens) <= 1 for tokens in split):
        return list(lines)
    pitch = gcd(*(match.start() for line in lines for match in re.finditer(r"\S", line)))
    if pitch > 1:
        return [line[::pitch] for line in lines]
    if len({(len(tokens), line.index(tokens[0])) for line, tokens in zip(lines, split, strict=True) if tokens}) == 1:
        return list(split)
    raise InputError("a space could be a gap or stand between cells; write each gap as '.'", place)
