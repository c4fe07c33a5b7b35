"""A key beside a pasted board of lights, such as "X = on, O = off". It is obeyed or refused, and never dropped."""

from __future__ import annotations

import re
from collections.abc import Set
from typing import NamedTuple

from ..core.errors import Advice, Choice, InputError
from ..pictures import visible
from ..puzzles.flip.legends import legend_of

_START = r"(?<![^\s,;(#\"])"
_STATE = r"(?P<state>on|lit|off|unlit)\b"
_SYMBOL_FIRST = re.compile(
    rf"(?i){_START}(?P<symbol>[^\s,;(]{{1,2}}) ?(?:=|:|(?<= )is|means|->) ?(?:the light is )?{_STATE}(?! \w{{4}})"
    r"(?![ ,\t]++(?:on|off)\b(?! ?[=:]))"  # in "Row 1: on off on", the 1 is no symbol
)
_STATE_FIRST = re.compile(rf"(?i){_START}{_STATE} ?[=:] ?(?P<symbol>[^\s,;)])(?![^\s,;)])")
_KEY_MARKS = "=:>sS\uff1d\uff1a"
"""Every key has one of these, if only in "is" or "means"."""
_LONGEST_LINE = 10_000


class Key(NamedTuple):
    text: str
    """What is left without the key, with every line where it was."""
    symbols: tuple[str, ...] | None
    """Those of off and on, if the key gives them."""


def without_key(text: str, symbols: tuple[str, ...] | None, skipped: Set[int]) -> Key:
    """`symbols` are those that the user gave, which a key must agree with."""
    if not any(mark in text for mark in _KEY_MARKS):
        return Key(text, None)
    lines = visible(text).split("\n")
    states: dict[str, int] = {}
    last = 0
    for number, line in enumerate(lines, 1):
        if number in skipped or len(line) > _LONGEST_LINE:
            continue
        key = _SYMBOL_FIRST if _SYMBOL_FIRST.search(line) else _STATE_FIRST
        for pair in key.finditer(line):
            symbol, state, last = pair["symbol"], int(pair["state"].lower() in ("on", "lit")), number
            if states.setdefault(symbol, state) != state or list(states.values()).count(state) > 1:
                raise _refusal("this key differs from the one before it; give each board a file of its own", number)
            if symbols and symbols[state : state + 1] != (symbol,):
                raise _refusal("this key differs from the `symbols` that were given", number)
        if last == number:  # a row may stand beside the key
            rest = key.sub("", line).rstrip(" \t,;()")
            lines[number - 1] = rest if re.search(r"[^\s#/(]", rest) and rest.strip().lower() != "key:" else ""
    if len(states) == 2:
        return Key("\n".join(lines), tuple(sorted(states, key=states.__getitem__)))
    for symbol, state in states.items():
        if not symbols and legend_of(2, None).value(symbol) != state:
            raise _refusal(
                "this key names only one symbol; give both, off first" + Advice(", with --symbols", "symbols"), last
            )
    return Key("\n".join(lines), None)


def _refusal(cause: str, line: int) -> InputError:
    choice = Choice("the key is no part of the puzzle", {"skip_lines": [line]})
    return InputError(
        cause + Advice(f", or give --skip-lines {line}", "skip_lines"), code="ambiguous", line=line, choices=[choice]
    )
