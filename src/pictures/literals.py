"""Nested lists, as Python, NumPy, JavaScript, Java, C, Julia and MATLAB write them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..core.errors import InputError, quoted
from .legend import Legend
from .parsers import Line, bare_cells, evenly_apart

_START = re.compile(
    r"""[ \t]*+
    (?:[\w.$<>:,*\ \t\[\]]{0,80}? (?P<name>\b\w++) (?:\[\d*+\])*+ (?::[\w\ \[\]]{1,40}?)? [ \t]*+ (?:=|<-) [ \t]*+)?
    (?:new\ [\w<>]{1,30}(?:\[\])*+[ \t]*+ | [\w.]{1,40}\(\s*+ | Bool | Int)?  # a constructor or a type
    (?=[\[{(])""",
    re.VERBOSE,
)
_BRACKET = re.compile(r"[\[\]{}()]")
_BETWEEN_LISTS = re.compile(r"(?:[\s,;]|(?://|#).*+)*+(?:new \w++|[\w.]++!?)?\s*+").fullmatch
_END = re.compile(r"[ \t,;]*+(?:\s*+dtype=[\w.'\"<]++)?(?:\s*+\))?[ \t;]*+(?=\n|$)")
_ITEM = re.compile(r"""'[^']*+'|"[^"]*+"|[^\s,;]++|(?<=,)(?= *+,)""")
_COMMENT = re.compile(r"(?<=[,;])[ \t]++(?://|#)[ \t]*+[^\W\d_]{2}.*+")
_REMARK = re.compile(r"[^'\";\n]*\b[^\W\d_]{4,}+[^'\";\n]*+").fullmatch  # prose in brackets
_NUMPY_SCALAR = re.compile(r"\b(?:np|numpy)\.(?:\w{1,10}\(([\w.]{1,30})\)|(True|False)_)")


def lines_with_lists(text: str, legend: Legend, place: str | None) -> Iterator[Line]:
    """The lines of a text, with each list that starts a line turned into its rows."""
    if "np." in text or "numpy." in text:
        text = _NUMPY_SCALAR.sub(lambda scalar: scalar[1] or scalar[2], text)
    position, number = 0, 1
    while position <= len(text):
        start = _START.match(text, position)
        found = _list_at(text, start.end(), number, legend, place) if start else None
        if start and found:
            rows, end = found
            if start["name"] and place is None:  # it may say that this is no board, as in `goal = […]`
                yield Line(number, "")
                yield Line(number, f"{start['name']} =")
            yield from rows
            if len(rows) > 1:
                yield Line(number, "", is_exact=True)
        else:
            end = text.find("\n", position)
            if end < 0:
                end = len(text)
            yield Line(number, text[position:end])
        number += text.count("\n", position, end) + 1
        position = end + 1


def _list_at(text: str, start: int, number: int, legend: Legend, place: str | None) -> tuple[list[Line], int] | None:
    """The rows of the list whose bracket is at `start`, and where its last line ends.

    None if it is only a word or a cell in brackets, with more on its line.
    """
    rows: list[Line] = []
    depth = 0
    done = start  # the text before this index has been read
    was_opened = False  # whether the last bracket was an opening one
    is_nested = bool(re.compile(r".\s*+[\[{(]").match(text, start))
    for bracket in _BRACKET.finditer(text, start):
        inside = text[done : bracket.start()]
        done = bracket.end()
        opens = bracket[0] in "[{("
        if was_opened and not opens:
            rows += _rows_of(inside, number, depth == 1, legend)
        elif not _BETWEEN_LISTS(inside) or (not opens and re.search(r"^[\s,;]*+\w", inside)):
            if not is_nested:
                return None
            raise _broken(f"{quoted(inside.strip())} stands outside the rows' brackets", number, place)
        elif not opens and depth > 1:
            rows.append(Line(number, "", is_exact=True))  # a list of rows has ended, so this was a layer
        number += inside.count("\n")
        depth += 1 if opens else -1
        was_opened = opens
        if depth == 0:
            is_remark = (
                not is_nested and len(inside) < 200 and _REMARK(inside) and legend.strangers(_ITEM.findall(inside))
            )
            if (end := _END.match(text, done)) and not is_remark:
                return rows, end.end()
            if not is_nested:
                return None
            rest = text[done:].partition("\n")[0].strip()
            raise _broken(f"{quoted(rest)} stands after the last bracket", number, place)
        if not is_nested and opens and depth > 1 and not re.search(r"//|#|new ", inside):
            return None
    raise _broken("the brackets do not pair up", number, place)


def _rows_of(inside: str, number: int, is_outermost: bool, legend: Legend) -> Iterator[Line]:
    """What stands between two brackets: the cells of a row, a string for each row, or MATLAB's rows."""
    if "..." in inside and re.search(r"\w[ ,]++\.\.\.[ ,]++\w", inside):
        raise InputError("the printout leaves cells out, at '...'; print the whole board", code="syntax", line=number)
    if "#" in inside or "//" in inside:
        inside = _COMMENT.sub("", inside)
    for part in re.split(r"[;\n]", inside) if is_outermost else [inside]:
        even = evenly_apart(part, ", ") or evenly_apart(part, ",") or evenly_apart(part, " ")
        if even and not legend.by_column:
            yield Line(number, " ".join(even), even, is_exact=True)
            continue
        items = _ITEM.findall(part)
        are_strings = items and all(item[:1] in ("'", '"') for item in items) and not _are_cells(items, legend)
        if are_strings and (is_outermost or legend.gaps or not legend.strangers("".join(it[1:-1] for it in items))):
            yield from (Line(number, item[1:-1]) for item in items)
        elif len(items) == 1 and not _are_cells(items, legend):
            yield Line(number, items[0])
        elif items:
            yield Line(number, " ".join(items), bare_cells(items, legend), is_exact=True)


def _are_cells(items: list[str], legend: Legend) -> bool:
    """One item of a single character shows that a longer one is a typo, and not a row of its own."""
    are_single = [len(cell) < 2 or legend.knows(cell) for cell in set(bare_cells(items, legend))]
    return all(are_single) or (any(are_single) and not legend.gaps)


def _broken(cause: str, number: int, place: str | None) -> InputError:
    return InputError(cause, place, code="syntax", line=None if place else number)
