"""What the cells of a flip game's pictures mean."""

from __future__ import annotations

from functools import lru_cache

from ...core import caps
from ...core.errors import Advice, InputError, quoted
from ...pictures import Legend
from ...pictures.legend import COLORED_EMOJI, DARK_EMOJI, LIGHT_EMOJI

HOLE = -1
FREE = -2
_MARKS = {"_": HOLE, "?": FREE}
_MARK_NAMES = {HOLE: "a hole", FREE: "any state"}
_OFF = dict.fromkeys([*".~-·○", *DARK_EMOJI, "false", "off"], 0)
_ON = dict.fromkeys([*"*#xX●•", *LIGHT_EMOJI, *COLORED_EMOJI, "true", "on"], 1)

NUMBERS = Legend(_OFF | _ON | _MARKS, caps.STATES, "write a whole number from 0 up")
RULE = Legend(
    _OFF | _ON | {"_": 0, "0": 0, "1": 1},
    2,
    "a rule's picture holds only 0 and 1; other amounts need `buttons`",
    digits=False,
)


@lru_cache(64)
def legend_of(states: int, symbols: tuple[str, ...] | None) -> Legend:
    """The legend of a board with so many states, where 0 states means counters that never wrap."""
    limit = states or caps.STATES
    names = _MARK_NAMES | ({0: "off", 1: "on"} if states == 2 else {})
    if symbols is None:
        advice: str = "name the picture's symbols, state 0 first" + Advice(
            ", with `symbols` or --symbols (such as OX)", "symbols"
        )
        return Legend(_OFF | _ON | _MARKS, limit, advice, names)
    if len(symbols) > limit:
        raise InputError(
            f"there are {len(symbols)} symbols for {states} states" + Advice("; set `states` or --states", "states"),
            "symbols",
        )
    meanings = _MARKS | {symbol: state for state, symbol in enumerate(symbols)}
    advice = f"the symbols are {quoted(list(symbols))}"
    return Legend(meanings, limit, advice, names, digits=False, symbols=frozenset(meanings))
