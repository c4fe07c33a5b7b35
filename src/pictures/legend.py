"""What the cells of one sort of picture mean."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..core.errors import InputError
from ..core.lazy import cached_property
from .characters import visible

UNREAD = -3
DARK_EMOJI, LIGHT_EMOJI, COLORED_EMOJI = "⬛⚫🌑◾◼", "⬜⚪🌕◽◻", "🟨🟡🟧🟠🟩🟢🟥🔴🟦🔵🟪🟣🟫🟤💡⭐"


@dataclass(frozen=True, eq=False)
class Legend:
    """A value is from 0 up, or −1 or −2 for a mark such as a hole."""

    meanings: Mapping[str, int]
    limit: int  # every value is below this
    advice: str  # what to do about a cell that has no meaning
    names: Mapping[int, str] = field(default_factory=dict)  # of values, in words
    digits: bool = True  # a number means itself
    symbols: frozenset[str] = frozenset()  # the user's own cells, which are never punctuation
    gaps: bool = False  # a space may stand for a missing cell, rows may differ in length, and there may be layers
    by_column: bool = False  # every character is a column, as on hexagons and triangles
    letters: bool = False  # any other letter is a cell too, and is given a number of its own

    @cached_property
    def words(self) -> dict[str, int]:
        """The cells of several characters, in lower case."""
        return {word.lower(): value for word, value in self.meanings.items() if len(word) > 1}

    @cached_property
    def dtype(self) -> type[np.signedinteger[Any]]:
        return np.int8 if self.limit <= 64 else np.int64

    @cached_property
    def table(self) -> bytes:
        """The value of each ASCII character, as a byte."""
        return bytes((self.value(chr(code)) if code < 128 else UNREAD) % 256 for code in range(256))

    @cached_property
    def characters(self) -> str:
        """The ASCII characters that are cells."""
        return "".join(mark for mark in map(chr, range(33, 127)) if self.knows(mark))

    def value(self, cell: str) -> int:
        known = self.meanings.get(cell)
        if known is None and len(cell) > 1:
            known = self.words.get(cell.lower())
        if known is None and self.digits and cell.isascii() and cell.isdecimal() and len(cell) < 30:
            known = int(cell)
        return known if known is not None and known < self.limit else UNREAD

    def knows(self, cell: str) -> bool:
        return self.value(cell) != UNREAD

    def is_one_cell(self, token: str, stands_apart: bool) -> bool:
        """A number of several digits is one cell only where such numbers occur, and others stand beside it."""
        is_number = stands_apart and self.digits and self.limit > 10 and token.lstrip("-").isdecimal()
        return len(token) <= 1 or token.lower() in self.words or is_number


def symbols_of(symbols: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...] | None:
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
