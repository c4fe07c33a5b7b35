"""Takes off what programs and markups put round a board, and leaves one line for each row."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from ..core.errors import InputError, quoted
from .legend import Legend


class Line(NamedTuple):
    number: int  # in the text, from 1
    text: str
    is_heading: bool = False  # a table's rule stood below it


_FRAMING = re.compile(r"\s*(```.*|~~~[a-z]+|sep=.|[A-Za-z]\w* =|\[?\d+ rows [x×] \d+ columns\]?)\s*").fullmatch
_PROMPT = re.compile(r"^(?:Out\[\d+\]: ?|\[1\] (?=\")|(?:>>>|>) *+(?:[A-Za-z]\w*+(?:\(\w*+\))?)?$)", re.MULTILINE)
_QUOTED = re.compile(r"(?:> .*+\n?)++\s*+").fullmatch
_LATEX = re.compile(r"\\(begin|end)\{[a-zA-Z*]{1,20}\}(\{[lcr| ]{1,200}\})?|\\hline|\\\[|\\\]|\$")
_SCIENTIFIC = re.compile(r"(?<![\w.])[0-9](?:\.[0-9]{1,30})?[eE]\+[01][0-9]?(?![\w.])")
_DECIMALS = re.compile(r"[ \t]*+(?:[0-9]++\.0++[ \t]*+){2,}+").fullmatch
_TYPED_NUMBER = re.compile(r"\b(?:np|numpy)\.(?:\w{1,10}\(([\w.]{1,30})\)|(True|False)_)")
_R_LABEL = re.compile(r"\[,(\d{1,9})\]|\[(\d{1,9}),\]")
_ELLIPSIS = re.compile(r"[0-9e][ ,]{1,9}(?:\.\.\.|…)[ ,]{1,9}[0-9TF]")

# What may stand before a literal: `int[][] grid = new int[][]`, `const b =`, `np.array(`.
_DECLARATION = (
    r"(?:[\w.$<>:,* \t\[\]]{1,80}?(?:=|<-)[ \t]*+)?(?:new [\w<>]{1,30}(?:\[\])*+[ \t]*+|[\w.]{1,40}\(\s*+|Bool|Int)?"
)
_LITERAL = re.compile(rf"^[ \t]*+(?P<declaration>{_DECLARATION})(?=[\[{{(])", re.MULTILINE)
_AFTER_LITERAL = re.compile(r"[ \t,;]*+(?:\s*+dtype=[\w.'\"<]++)?(?:\s*+\))?[ \t;]*+(?=\n|$)")
_INNERMOST = re.compile(r"\[([^\[\]]*+)\]")
_CODE_COMMENT = re.compile(r"(?<=[\[\],])[ \t]++(?://|#)[ \t]*+[^\W\d_]{2}.*+")
_BLANK_BOX = re.compile(r"\[ \] ?\[|\] ?\[ \]")
_BRACKETS = str.maketrans("{}()", "[][]")

_BORDER = re.compile(
    r"\s*+(?:\+(?:[-=]++\+)++|[─-╿\s]*+(?<=[─-╿])|\|?(?:\s*+:?-{2,}+:?\s*+\|)++(?:\s*+:?-{2,}+:?)?)\s*+"
).fullmatch
_SHORT_RULE = re.compile(r"\s*+\|?(?:\s*+:?-:?\s*+\|)++(?:\s*+:?-:?)?\s*+").fullmatch
_BARS = dict.fromkeys(map(ord, "│┃║"), "|")


def unwrapped(text: str, legend: Legend, place: str | None) -> list[Line]:
    text = _plain_numbers(re.sub(r"(?m)^> ", "", text) if _QUOTED(text) and ">" not in legend.symbols else text)
    if ("..." in text or "…" in text) and not legend.gaps and (cut := _ELLIPSIS.search(text)):
        raise InputError(f"the printout leaves cells out, at {quoted(cut[0])}; print the whole board", place)
    if "\\" in text and "\\" not in legend.symbols and ("\\\\" in text or _LATEX.search(text)):
        text = "\n".join(filter(str.strip, _LATEX.sub("", text).replace("\\\\", "\n").splitlines()))
    if legend.symbols.isdisjoint("[]{}()") and any(bracket in text for bracket in "[{("):
        text = _without_brackets(_R_LABEL.sub(_r_label, _PROMPT.sub("", text)), place)
    lines = [
        Line(number, "" if _FRAMING(line) else line.rstrip(" ")) for number, line in enumerate(text.split("\n"), 1)
    ]
    return lines if legend.symbols & set("+─━═") else list(_without_borders(lines, legend, place))


def _plain_numbers(text: str) -> str:
    """1.0e+00, np.int64(1) and a row of 1.0 and 0.0, as whole numbers."""
    if "+" in text:
        text = _SCIENTIFIC.sub(lambda it: str(int(value)) if (value := Decimal(it[0])) % 1 == 0 else it[0], text)
    if "np." in text or "numpy." in text:
        text = _TYPED_NUMBER.sub(lambda it: it[1] or it[2], text)
    if ".0" in text:
        text = "\n".join(re.sub(r"\.0+", "", line) if _DECIMALS(line) else line for line in text.split("\n"))
    return text


def _r_label(label: re.Match[str]) -> str:
    return f"c{label[1]}" if label[1] else f"r{label[2]}"


def _without_brackets(text: str, place: str | None) -> str:
    """A list of rows, of any language, becomes those rows. Text may stand before and after it."""
    parts, done, squared = list[str](), 0, text.translate(_BRACKETS)
    has_blank_cells = bool(_BLANK_BOX.search(text) or re.match(r"\s*\[.\], ?\[.\]", text))
    while start := _LITERAL.search(text, done):
        end = _closing(squared, start.end(), place)
        literal, after = squared[start.end() : end], _AFTER_LITERAL.match(text, end)
        if start["declaration"] or _holds_rows(literal):
            if after is None:
                stray = text[end:].partition("\n")[0].strip()
                raise InputError(f"{quoted(stray)} stands after the last bracket", place)
            rows = _rows_of(_CODE_COMMENT.sub("", literal), place)
            if done and "\n" in rows:  # another board, whose name may show that it is none
                names = re.findall(r"([A-Za-z]\w*+)[\[\] ]*+(?:=|<-)", start["declaration"])
                rows = "\n".join(["", *(f"Board {name}:" for name in names), rows])
            parts += text[done : start.start()], rows
            done = after.end()
        else:  # this line is one row, in brackets or with each cell in its own
            end = (text + "\n").index("\n", end)
            parts += text[done : start.start()], _row_of(squared[start.end() : end], has_blank_cells)
            done = end
    return "".join([*parts, text[done:]]).replace("][", "] [")


def _row_of(line: str, has_blank_cells: bool) -> str:
    """Cells in brackets of their own lose them when they are cut, unless a blank one needs bars to keep its place."""
    if line.count("[") == 1 and line.strip(" \t,;").endswith("]"):
        return line.strip(" \t[],;")
    return re.sub(r"\][ ,]*\[|[\[\]]", "|", line.rstrip(" \t,;")) if has_blank_cells else line


def _closing(text: str, start: int, place: str | None) -> int:
    depth = 0
    for bracket in re.compile(r"[\[\]]").finditer(text, start):
        depth += 1 if bracket[0] == "[" else -1
        if not depth:
            return bracket.end()
    raise InputError("the brackets do not pair up", place)


def _holds_rows(literal: str) -> bool:
    return bool(re.match(r"\[\s*+(?:\[|[\"'][^\"']{2,}+[\"'])", literal)) or ";" in literal or "\n" in literal


def _rows_of(literal: str, place: str | None) -> str:
    inside = literal[1:-1].strip()
    if "[" not in inside:
        if re.match(r"[\"'][^\"']{2,}+[\"']", inside):  # a string for each row
            return "\n".join(re.split(r"[\"']\s*+[,;]?\s*+[\"']", inside.rstrip(",")[1:-1]))
        return "\n".join(row.strip(" \t,") for row in re.split(r";\s*+|\n", inside))  # as MATLAB has it
    inside = re.sub(r"new \w++\[\]|\w{1,20}\.\w{1,20}(?=\[)", "", inside)
    if stray := re.sub(r"\[[^\[\]]*+\]|[\[\],;\s]", "", inside):
        raise InputError(f"{quoted(stray)} stands outside the rows' brackets", place)
    layers = (_INNERMOST.findall(layer + "]") for layer in re.split(r"\][\s,]*+\]", inside))
    text = "\n\n".join("\n".join(" ".join(row.split()).removesuffix(",") for row in rows) for rows in layers if rows)
    is_of_floats = re.fullmatch(r"(?:\d++\.0*+(?:[,\s]++|$))++", text)
    return re.sub(r"\.0*", "", text) if is_of_floats else text


def _without_borders(lines: list[Line], legend: Legend, place: str | None) -> Iterator[Line]:
    short_rule = _short_rule(lines, legend, place)
    is_rule = [index == short_rule or _is_border(line.text) for index, line in enumerate(lines)]
    for index, line in enumerate(lines):
        text = line.text if line.text.isascii() else line.text.translate(_BARS)
        is_heading = index + 1 < len(lines) and is_rule[index + 1] and "|" in lines[index + 1].text
        is_blank = "|" in text and not text.strip(" |")
        if not is_rule[index] and not (is_blank and is_heading):
            yield Line(line.number, text, is_heading)


def _is_border(text: str) -> bool:
    return bool(_BORDER(text)) and (text.isascii() or any(stroke in text for stroke in "─━═"))


def _short_rule(lines: list[Line], legend: Legend, place: str | None) -> int | None:
    """Markdown allows |-|-| below a table's heading, which could as well be a row of cells that are off."""
    barred = [index for index, line in enumerate(lines) if "|" in line.text]
    if len(barred) < 2 or barred[1] != barred[0] + 1 or not _SHORT_RULE(rule := lines[barred[1]].text):
        return None
    if any("-" in lines[index].text for index in (barred[0], *barred[2:])):
        return None
    heading = lines[barred[0]].text.strip(" |").split("|")
    if ":" not in rule and legend.knows("-") and all(cell.strip() and legend.knows(cell.strip()) for cell in heading):
        raise InputError("row 1 could be cells or a table's rule; write a rule as |---|, or cells as 0", place)
    return barred[1]
