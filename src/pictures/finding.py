"""Finds the tables in pasted text, and drops what stands round them. Blank lines stand between tables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from ..core.errors import quoted
from ..core.remarks import Remarks
from .characters import visible
from .cutting import is_blank, refuse_empty_rows
from .headings import without_heading
from .labels import are_names, counts, without_labels
from .legend import Legend
from .prose import Body, cells_of, has_words, is_surely_row
from .sheets import with_blanks_filled
from .unwrapping import Line, unwrapped

_FIELDS = "rule|states|goal|target|wrap|symbols|key|pressed|locked"
_PHRASES = r"(?:goal|target):|\S means |[0-9] states|all lights on"
_SETTING = re.compile(
    rf"(?:^|[\s,;(#])(?:(?:[^\s=]{{1,2}}|{_FIELDS}) ?[=:] ?[\w\"']|{_PHRASES})",
    re.IGNORECASE,
).search
_NOTE = re.compile(r"(?<=[^\s#]) ++(?:#|//|<-+|←) *+[^\W\d_]{3}.*+")
_LONGEST_TITLE = 200


@dataclass
class Table:
    rows: list[Line]
    title: str | None = None
    remarks: Remarks = field(default_factory=Remarks)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.rows)


def find_tables(
    text: str, legend: Legend, size: tuple[int, ...] | None = None, blank: str | None = None
) -> list[Table]:
    """`blank` is the cell that an empty one of a spreadsheet stands for, if the sheet has no such cell of its own."""
    text = visible(text)
    if not legend.symbols and text.isascii() and not text.encode().translate(None, f"{legend.characters}\n".encode()):
        lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]
        blocks = _blocks(lines, legend)
        if all(len(block[0].text) == len(block[-1].text) for block in blocks):  # nothing but cells, and no size line
            return list(map(Table, blocks))
    remarks, lines = Remarks(), unwrapped(text, legend, None)
    if legend.gaps:
        refuse_empty_rows([line.text for line in lines], legend, lambda text: not has_words(text, legend), None)
    if not legend.by_column:
        lines = [_without_note(line, legend) for line in lines] if _NOTE.search(text) else lines
        lines = _without_labels(lines, legend, remarks)
    if blank is not None and not legend.by_column:
        lines = with_blanks_filled(lines, legend, blank, size, remarks)
    blocks = _blocks(lines, legend)
    return _tables(blocks, legend, remarks) if blocks else []


def _blocks(lines: list[Line], legend: Legend) -> list[list[Line]]:
    return [list(run) for is_gap, run in groupby(lines, lambda line: is_blank(line.text, legend)) if not is_gap]


def _without_note(line: Line, legend: Legend) -> Line:
    row = _NOTE.sub("", line.text)
    return (
        line._replace(text=row)
        if len(row) > 1 and has_words(line.text, legend) and is_surely_row(row, legend)
        else line
    )


def _without_labels(lines: list[Line], legend: Legend, remarks: Remarks) -> list[Line]:
    runs = ((is_gap, list(run)) for is_gap, run in groupby(lines, lambda line: is_blank(line.text, legend)))
    return [line for is_gap, run in runs for line in (run if is_gap else without_labels(run, legend, remarks))]


def _tables(blocks: list[list[Line]], legend: Legend, remarks: Remarks) -> list[Table]:
    """Text belongs to the table below it, and what follows the last table to that one."""
    sure = [_sure_rows(block, legend) for block in blocks]
    usual = Body.of(next((rows for rows in sure if rows), []) or _likely_rows(blocks), legend)
    tables, waiting = list[Table](), Table([], remarks=remarks)
    for block, rows in zip(blocks, sure, strict=True):
        body = Body.of(rows, legend) if rows else usual
        for is_text, lines in _runs(block, body, has_rows=bool(rows)):
            if not is_text:
                waiting.rows = without_heading(lines, legend, waiting.remarks)
                tables.append(waiting)
                waiting = Table([])
            for line in lines if is_text else ():
                _drop(line, body, waiting, may_be_row=bool(rows))
    if not tables:  # reading it as a board will say what is wrong with it
        return [Table(blocks[0])]
    tables[-1].remarks.notes += waiting.remarks.notes
    tables[-1].remarks.warnings += waiting.remarks.warnings
    return tables


def _sure_rows(block: list[Line], legend: Legend) -> list[str]:
    """Where letters are cells, so is every line of them with no word in it; but not a heading over a plain board."""
    texts = [line.text for line in (block if len(block) <= 60 else block[:30] + block[-30:])]
    plain = [text for text in texts if is_surely_row(text, legend)]
    if not legend.letters:
        return plain
    rows = [text for text in texts if text in plain or (re.search(r"[^\W\d_]", text) and not has_words(text, legend))]
    return plain if rows[1:] == plain and plain and counts(cells_of(rows[0], legend)) else rows


def _likely_rows(blocks: list[list[Line]]) -> list[str]:
    texts = [line.text for block in blocks for line in block]
    ((length, _),) = Counter(map(len, reversed(texts))).most_common(1)
    return [text for text in texts if len(text) == length]


def _runs(block: list[Line], body: Body, has_rows: bool) -> Iterator[tuple[bool, list[Line]]]:
    """Text between rows ends a table only if text began it too. Otherwise it stays, to be refused as a row."""
    texts = [line.text for line in block]
    if not has_rows and len(block) > 1 and len(set(map(len, texts))) == 1 and " " not in "".join(texts):
        yield False, block  # a board in symbols that are not known
        return
    first = next((index for index, text in enumerate(texts) if not body.is_text(text)), len(block))
    last = next((index for index in range(len(block), first, -1) if not body.is_text(texts[index - 1])), first)
    middle = block[first:last]
    inner = groupby(middle, lambda line: body.is_text(line.text)) if first else [(False, iter(middle))]
    for is_text, lines in [
        (True, block[:first]),
        *((is_text, list(run)) for is_text, run in inner),
        (True, block[last:]),
    ]:
        if lines:
            yield is_text, lines


def _drop(line: Line, body: Body, table: Table, may_be_row: bool) -> None:
    words = line.text.strip(' \t,;"#/%|')
    is_header = body.is_apart and body.fits(line.text) and are_names(body.cells(line.text), body.legend)
    if table.title is None and any(map(str.isalnum, words)) and not (is_header and " " not in words):
        table.title = words[:_LONGEST_TITLE]
    dropped = f"line {line.number}, {quoted(line.text.strip())}"
    table.remarks.notes.append(f"dropped {dropped}, as {'a header' if is_header else 'text'}")
    if _SETTING(line.text):
        table.remarks.warnings.append(f"{dropped}, is text, and sets nothing; use a flag or a problem file")
    elif may_be_row and not is_header and (_is_like_a_row(line.text.strip(), body) or body.is_within(line.text)):
        what = "a row of colors" if body.legend.letters else "a row"
        table.remarks.warnings.append(f"{dropped}, was taken for a title or a footer, and not for {what}")


def _is_like_a_row(text: str, body: Body) -> bool:
    if body.legend.letters:
        return text.isalnum() and all(mark.isalpha() or body.legend.knows(mark) for mark in text)
    return body.fits(text) and (text.isalnum() or len(set(body.cells(text))) == 1)
