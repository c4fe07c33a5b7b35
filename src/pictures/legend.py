"""What the cells of one sort of picture mean."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from propcache import cached_property

from ..core.errors import InputError

Row: TypeAlias = Sequence[str]
"""Cells. A string is a row whose cells have one character each, which keeps large boards small and quick."""
Layer: TypeAlias = list[Row]

NO_CELL = -1
"""The value of a hole or a gap."""
UNKNOWN = -3
"""The value of a cell that has no meaning."""

DARK_EMOJI = "⬛⚫🌑◾◼"
LIGHT_EMOJI = "⬜⚪🌕◽◻"
COLORED_EMOJI = "🟨🟡🟧🟠🟩🟢🟥🔴🟦🔵🟪🟣🟫🟤💡⭐"

_PLAIN_FORMS: dict[int, str | None] = {
    **dict.fromkeys(map(ord, "\ufeff\ufe0e\ufe0f\u200b\u200e\u200f\u2060")),  # marks that have no width
    **dict.fromkeys(map(ord, "\xa0\u2002\u2003\u2007\u2009\u202f\u3000"), " "),
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **dict.fromkeys(map(ord, "\u201c\u201d\u201e"), '"'),
    **dict.fromkeys(map(ord, "\u2018\u2019"), "'"),
    ord("\u3001"): ",",
}


def visible(text: str) -> str:
    """The text as it looks: without invisible marks, and with the plain form of each space, quote and wide letter."""
    return text if text.isascii() else text.translate(_PLAIN_FORMS)


@dataclass(frozen=True, eq=False)
class Legend:
    """The symbols that a picture may use, and their values: from 0 up, or −1 or −2 for a mark such as a hole."""

    meanings: Mapping[str, int]
    limit: int
    """Every value is below this."""
    advice: str
    """What to do about a cell that has no meaning."""
    names: Mapping[int, str] = field(default_factory=dict)
    """Values in words."""
    digits: bool = True
    """A number means itself."""
    symbols: frozenset[str] = frozenset()
    """The user's own symbols, which are never taken for punctuation."""
    gaps: bool = False
    """A space may stand for a missing cell, and rows may differ in length."""
    by_column: bool = False
    """Every character is a column, as on hexagons and triangles."""
    sticks: bool = False
    """The cells are lines between points, as in +-+."""
    letters: bool = False
    """Any other letter is a color, and is given a value of its own."""
    synonyms: frozenset[str] = frozenset()
    """Symbols that may share a meaning within one picture, such as the two directions of a triangle."""

    @cached_property
    def words(self) -> dict[str, int]:
        """The cells of several characters, in lower case."""
        return {word.lower(): value for word, value in self.meanings.items() if len(word) > 1}

    @cached_property
    def dtype(self) -> type[np.signedinteger[Any]]:
        return np.int8 if self.limit <= 64 else np.int64

    @cached_property
    def table(self) -> bytes:
        """The value of each ASCII character, as a byte, for `bytes.translate`."""
        return bytes((self.value(chr(code)) if code < 128 else UNKNOWN) % 256 for code in range(256))

    @cached_property
    def characters(self) -> bytes:
        """The ASCII characters that have a meaning, or are blank."""
        return b" \t" + bytes(code for code in range(33, 127) if self.knows(chr(code)))

    def value(self, cell: str) -> int:
        known = self.meanings.get(cell)
        if known is None and len(cell) > 1:
            known = self.words.get(cell.lower())
        if known is None and self.digits and cell.isascii() and cell.isdecimal() and len(cell) < 30:
            # With ten states or fewer, 01 is two cells that touch.
            known = int(cell) if len(cell) == 1 or self.limit > 10 else None
        return known if known is not None and known < self.limit else UNKNOWN

    def knows(self, cell: str) -> bool:
        return self.value(cell) != UNKNOWN

    def is_color(self, cell: str) -> bool:
        return self.letters and len(cell) == 1 and cell.isalpha() and not self.knows(cell)

    def strangers(self, row: Row) -> set[str]:
        """The cells of a row that are neither blank nor have a meaning. Colors are among them."""
        if isinstance(row, str) and row.isascii():
            return set(row.encode().translate(None, self.characters).decode())
        return {cell for cell in set(row) if cell.strip() and not self.knows(cell)}

    def meaning(self, cell: str) -> str:
        """In words."""
        if self.is_color(cell):
            return "a color"
        return self.names.get(self.value(cell)) or f"state {self.value(cell)}"


def alphabet_of(rows: Iterable[Row]) -> frozenset[str]:
    """The different cells of some rows."""
    rows = list(rows)
    text = "".join([row for row in rows if isinstance(row, str)])
    if len(text) > 200 and text.isascii():
        # Deleting the symbols of its start is far quicker on a large board than hashing all its cells.
        text = text[:200] + text.encode().translate(None, text[:200].encode()).decode()
    return frozenset(text).union(*[row for row in rows if not isinstance(row, str)])


def symbols_of(symbols: str | Sequence[str] | None) -> tuple[str, ...] | None:
    """The field `symbols` as a list."""
    if symbols is None:
        return None
    if isinstance(symbols, str):
        text = visible(symbols).strip()
        symbols = re.split(r"\s*,\s*|\s+", text) if re.search(r".[,\s].", text) else list(text)
    cleaned = tuple(visible(str(symbol)).strip() for symbol in symbols)
    if len(set(cleaned)) < len(cleaned) or not all(cleaned):
        raise InputError("each symbol must be visible, and differ from the others", "symbols")
    return cleaned
