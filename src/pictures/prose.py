"""Tells a line of text from a row of the board, by how the sure rows look.

Dropping a row would change the puzzle without a word, so a line that may be a row with a slip in it stays one, and is
refused when it is read.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from .cutting import fields_of, separator_in
from .labels import are_names
from .legend import Legend

_ROWS_SAMPLED = 5  # from either end
_LOOK_ALIKES = set(
    "OoIl\u041e\u043e\u039f\u03bf\u0425\u0445\u03a7\u03c7"
)  # of 0, 1 and x, in Latin, Cyrillic and Greek
_PUNCTUATION = " \t,;|&/\"'[]()"
_WORDS = re.compile(r"[^\W_]+").findall
_COMMENT = re.compile(r"\s*(?:# |//|%|>>> |<!--)").match
_RULE = re.compile(r"\s*+([-=*_~#─━═])\1{2,}+[\s,;]*+").fullmatch
_DATE = re.compile(r"[\s#\"]*+[0-9]{1,4}([-/.:])[0-9]{1,2}(?:\1[0-9]{1,4})?(?:[ T][0-9:]{4,8})?[\s,;\"]*+").fullmatch


def cells_of(line: str, legend: Legend) -> list[str]:
    """As well as one line can tell."""
    fields = [re.sub(r"^(\d+)\.0*$", r"\1", field) if "." in field else field for field in fields_of(line, legend)]
    return list(fields[0]) if len(fields) == 1 and not legend.is_one_cell(fields[0], False) else fields


def is_surely_row(line: str, legend: Legend) -> bool:
    """It holds nothing but cells, and what stands between them."""
    rest = line.encode().translate(None, (legend.characters + _PUNCTUATION).encode()) if line.isascii() else line
    if not rest or all(map(legend.knows, set(line).difference(_PUNCTUATION))):
        return True
    for symbol in legend.symbols:
        line = line.replace(symbol, " ") if len(symbol) > 1 else line
    return all(legend.knows(cell) for cell in cells_of(line, legend) if cell.strip())


def has_words(line: str, legend: Legend) -> bool:
    """Rows such as BWB, OXO and l0l have none."""

    def is_word(token: str) -> bool:
        letters = {mark for mark in token if mark.isalpha()}
        strange = {mark for mark in letters if not legend.knows(mark)} - _LOOK_ALIKES
        is_foreign = not token.isascii() and len(token) > 1
        is_code = any(map(str.isdecimal, token)) or (token.istitle() and len(token) > 1)
        return bool(strange) and not legend.knows(token) and (len(letters) > 2 or is_foreign or is_code)

    return any(map(is_word, _WORDS(line[:1000])))


@dataclass(frozen=True)
class Body:
    """How the rows of a table look."""

    legend: Legend
    width: int
    is_apart: bool
    vocabulary: frozenset[str]

    @classmethod
    def of(cls, rows: list[str], legend: Legend) -> Body:
        sample = rows if len(rows) <= 2 * _ROWS_SAMPLED else rows[:_ROWS_SAMPLED] + rows[-_ROWS_SAMPLED:]
        cells = [cells_of(row, legend) for row in sample]
        is_apart = any(len(fields_of(row, legend)) > 1 for row in sample)
        if legend.gaps and is_apart and any(len(cell) > 1 and not legend.knows(cell) for row in cells for cell in row):
            cells, is_apart = [list(row.strip()) for row in sample], False
        ((width, _),) = Counter(map(len, cells)).most_common(1)
        return cls(legend, width, is_apart, frozenset(cell.lower() for cell in set().union(*cells) if cell.strip()))

    def cells(self, line: str) -> list[str]:
        """The line, cut as the rows are."""
        fields = fields_of(line, self.legend)
        return fields if self.is_apart else list(fields[0] if len(fields) == 1 else line.strip())

    def fits(self, line: str) -> bool:
        return len(self.cells(line)) == self.width

    def is_foreign(self, line: str) -> bool:
        """It has none of the rows' cells."""
        return self.vocabulary.isdisjoint(cell.lower() for cell in self.cells(line))

    def is_of_colors(self, line: str) -> bool:
        """As wide as the rows, and of letters and marks; but a capitalized word with none of their cells is a title."""
        text = line.strip()
        if not (self.legend.letters and text.isascii() and " " not in text and self.fits(text)):
            return False
        is_title = (
            text.isalpha() and text.istitle() and not any(cell.lower() in self.vocabulary - {"x"} for cell in text)
        )
        return not is_title and all(mark.isalpha() or self.legend.knows(mark) for mark in text)

    def is_within(self, line: str) -> bool:
        """Whether the line holds a whole row among its text, or starts as a row of a spreadsheet does."""
        if separator_in(line, self.legend):
            return self.is_apart and self.cells(line)[0].lower() in self.vocabulary
        runs = groupby(line.lower().split(), self.vocabulary.__contains__)
        if self.is_apart:
            return any(is_cell and len(list(run)) >= max(self.width, 2) for is_cell, run in runs)
        return any(len(word) == self.width > 2 and set(word) <= self.vocabulary for word in line.lower().split())

    def is_text(self, line: str) -> bool:
        legend = self.legend
        if _RULE(line) and self.is_foreign(line):
            return not (legend.knows(line.strip()[0]) and (legend.gaps or self.fits(line)))
        if is_surely_row(line, legend) or self.is_of_colors(line):
            return False
        if _DATE(line) and not self.fits(line):
            return True
        cells = [cell for cell in self.cells(line) if cell.strip()]
        if not has_words(line, legend):
            return self.fits(line) and self.is_foreign(line) and self.is_apart and are_names(cells, legend)
        if _COMMENT(line):
            return True
        familiar = sum(cell.lower() in self.vocabulary for cell in cells)
        if not self.fits(line) or legend.gaps:
            return familiar < 2 or 2 * familiar < len(cells)
        known = sum(legend.knows(cell) and (len(cell) == 1 or cell.lower() in self.vocabulary) for cell in cells)
        return not known if self.is_apart else 2 * known < len(cells)
