"""Settings that are written beside a pasted board, such as `states: 3` or "the edges wrap around".

The reader obeys no such line, and dropping it would solve another puzzle. So the line is refused, unless the user
has also given the field that it speaks of.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..core.errors import Advice
from .hints import Hints

_FIELDS = (
    "kind|states|rules?|goal|target|wrap|symbols|key|pressed|locked|costs|objective|size|buttons|edges|"
    "pieces|orient|blocked|optional|checkered|backs|matches|placed|max_empty"
)
_SYNONYMS = {"target": "goal"}
_FLAGS = {"states", "rule", "goal", "wrap", "symbols", "size", "grid", "pieces", "key", "blocked"}
"""The fields that the command has a flag for."""

_WORD_START = r'(?:^|[\s,;(\#"])'
_NAMED_FIELD = re.compile(
    rf"""{_WORD_START}({_FIELDS}|grid)"?\s*+[=:]\s*+(?=[^\s,;])  # states: 3
      | ^[\s\#"]*+({_FIELDS}|grid)"?[,;\t]\s*+(?=[^\s,;])       # states,3 in a spreadsheet
      | ^[\s\#"]*+({_FIELDS})[\s=:,;"]*+$                       # a name alone, with its value below
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SHORT_NAME_IS = rf"{_WORD_START}(?!z)[^\s=<>!]{{1,2}} ?(?:=|means ) ?"  # z = 0 is the title of a layer
_UNKNOWN_FIELD = ""
_FORMULAS = {
    "symbols": rf"{_SHORT_NAME_IS}(?:[^\W\d]|[\"'])",  # X = lit
    _UNKNOWN_FIELD: rf"{_SHORT_NAME_IS}\d",  # k = 3
    "states": rf"{_WORD_START}(?:mod(?:ulo)? ?[0-9]|[0-9]++[ -](?:states?|colou?rs?)\b)",
}
_WORDS_OF_GRIDS = {
    "wrap": r"\b(?:wrap\w*|torus|toroid\w*|cylind\w*)",
    "grid": r"\b(?:hex|hexes|hexagon\w*|triangular)\b",
}
_ALL_LIT = r"\b(?:all|every\w*)\b.{0,30}\b(?:lit|(?:lights?|them) on)\b"
_WORDS_BY_KIND = {
    "tiling": _WORDS_OF_GRIDS,
    "flip": {
        **_WORDS_OF_GRIDS,
        "rule": r"\b(?:diagonal\w*|toggl\w*|neighbou?r\w*|knight'?s? moves?)\b",
        "states": r"\b(?:three|four|five|six|seven)[ -](?:states?|colou?rs?)\b",
        "goal": rf"{_ALL_LIT}|\bturn (?:(?:them )?all|everything) on\b",
        "symbols": rf"^(?!.*{_ALL_LIT}).*\b(?:un)?lit\b",
    },
}


def named_fields(text: str) -> list[str]:
    """The fields to which a line gives a value by name, as `states: 3` does."""
    names = (match[match.lastindex or 0].lower() for match in _NAMED_FIELD.finditer(text))
    return [_SYNONYMS.get(name, name) for name in names]


def stated_fields(text: str) -> list[str]:
    """The fields that a line sets by name, or by a formula such as `mod 3`."""
    return named_fields(text) + list(_matching(_FORMULAS, text))


def mentioned_fields(text: str, hints: Hints) -> list[str]:
    """The fields of this kind of puzzle that a line speaks of in words, as "Torus" does of `wrap`."""
    return list(_matching(_WORDS_BY_KIND.get(hints.kind, {}), text))


def _matching(patterns: dict[str, str], text: str) -> Iterator[str]:
    return (field for field, pattern in patterns.items() if re.search(pattern, text, re.IGNORECASE))


def how_to_give(field: str) -> str:
    """The advice for a setting that was refused."""
    if field == _UNKNOWN_FIELD:
        return "give it in a problem file"
    if field in _FLAGS:
        return Advice(f"give it with --{field}", field, without_flags=f"set `{field}`")
    return f"give `{field}` in a problem file"
