"""Reads a flip game's goal where it is one state for every light."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...core.errors import Choice, InputError, quoted
from ...pictures import Legend

_WORDS = ("off", "on")


def one_state(goal: Any, legend: Legend, symbols: tuple[str, ...] | None) -> int | None:
    """The state that the goal names by a word, a symbol or a number. None for `uniform` or a picture."""
    if isinstance(goal, str) and goal.strip().lower() in _WORDS:
        return _state_of_word(goal.strip().lower(), symbols or ())
    if isinstance(goal, list | tuple) and len(goal) == 1:  # the way to name a symbol that is also a word
        return symbols.index(goal[0]) if symbols and isinstance(goal[0], str) and goal[0] in symbols else None
    is_number = isinstance(goal, int | np.integer) and not isinstance(goal, bool)
    if not is_number and not isinstance(goal, str):
        return None
    word = quoted(int(goal)) if is_number else str(goal).strip()
    if symbols and word in symbols:
        return symbols.index(word)
    has_leading_zero = word.startswith("0") and len(word) > 1  # then it is a row of digits, and no number
    if not symbols and not has_leading_zero and legend.value(word) >= 0:
        return legend.value(word)
    if is_number or (len(word) == 1 and word != "?"):
        known = f"the symbols are {quoted(list(symbols))}" if symbols else f"the states are 0 to {legend.limit - 1}"
        raise InputError(f"there is no state {word}; {known}", "goal", code="unknown-symbol")
    return None


def refuse_digits_of_picture(goal: Any, symbols: tuple[str, ...] | None, shape: tuple[int, ...]) -> None:
    """Refuses a goal such as "12" on a row of two lights, which may be state 12 for both, or a state for each."""
    digits = goal.strip() if isinstance(goal, str) and not symbols else ""
    if digits.isdecimal() and len(digits) > 1 and shape in ((len(digits),), (1, len(digits))):
        choices = [
            Choice("a state for each light", {"goal": " ".join(digits)}),
            Choice("one state for all", {"goal": int(digits)}),
        ]
        cause = f'for a state for each light write "{" ".join(digits)}", and for one state, {digits} with no quotes'
        raise InputError(cause, "goal", code="ambiguous", choices=choices)


def _state_of_word(word: str, symbols: tuple[str, ...]) -> int:
    """The state that "off" or "on" names. Refused where the user's own symbols make the word ambiguous."""
    state = _WORDS.index(word)
    lowered = [symbol.lower() for symbol in symbols]
    if word in lowered and lowered.index(word) != state:
        other = symbols[lowered.index(word)]
        cause = f'{word} is state {state}, but also one of the symbols; write goal = ["{other}"] for that symbol'
    elif word == "on" and len(symbols) > 2 and word not in lowered:
        other = symbols[-1]
        cause = (
            f"which of {len(symbols)} symbols is on? Name the one that every light must show, "
            f'as in goal = "{other}" or --goal {other}'
        )
    else:
        return state
    choices = [Choice(f"every light is {each}", {"goal": [each]}) for each in (*symbols[state : state + 1], other)]
    raise InputError(cause, "goal", code="ambiguous", choices=choices)
