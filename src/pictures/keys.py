"""A key beside a board of lights, such as "X = on, O = off"."""

from __future__ import annotations

import re

from ..core.remarks import Remarks
from .characters import visible

_START, _WORD = r"(?<![^\s,;(#\"])", r"(?P<word>on|lit|off|unlit)\b"
_SYMBOL_FIRST = re.compile(rf"(?i){_START}(?P<symbol>[^\s,;(]{{1,2}}) ?(?:=|:|is|means|->) ?(?:the light is )?{_WORD}")
_WORD_FIRST = re.compile(rf"(?i){_START}{_WORD} ?[=:] ?(?P<symbol>[^\s,;)])(?![^\s,;)])")
_ONE_DIGIT = re.compile(r"(?i)[\s#(/]*+[01] ?(?:=|is|means)[a-z ]++[\s.),;]*+").fullmatch
_LONGEST_SEARCHED = 1 << 20


def without_key(text: str, remarks: Remarks) -> tuple[str, tuple[str, str] | None]:
    """The text that is left, and the symbols of off and on."""
    if len(text) > _LONGEST_SEARCHED or not any(word in text.lower() for word in ("on", "off", "lit")):
        return text, None
    lines = visible(text).split("\n")
    key = _SYMBOL_FIRST if _SYMBOL_FIRST.search("\n".join(lines)) else _WORD_FIRST
    keyed = [index for index, line in enumerate(lines) if key.search(line)]
    pairs = (pair for index in keyed for pair in key.finditer(lines[index]))
    symbols = {pair["word"].lower() in ("on", "lit"): pair["symbol"] for pair in pairs}
    if symbols in ({True: "0"}, {False: "1"}) and _ONE_DIGIT(lines[keyed[0]]):  # half a key, that is not the usual one
        symbols = {True: "0", False: "1"}
    if len(symbols) < 2 or symbols[False] == symbols[True]:
        return text, None
    remarks.notes.append(f"took the symbols from the key in line {keyed[0] + 1}")
    for index in keyed:  # a row may stand beside the key
        rest = key.split(lines[index])[0].rstrip(" \t,;(")
        cells = re.sub(r"[\s,;|]", "", rest)
        lines[index] = rest if len(cells) > 1 and set(cells) <= set("".join(symbols.values())) else ""
    return "\n".join(lines), (symbols[False], symbols[True])
