"""The fields of a flip game that speak of its buttons: which are pressed or locked, their costs, and the rules."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from ...core import caps
from ...core.errors import Choice, InputError, path_of, quoted
from ...core.fields import Array, inside, limits_of, plain
from ...core.masks import refuse_repeats
from ...core.numbers import range_in_words
from .fields import FlipFields, Pressed, PressLimit
from .game import Game
from .legends import NUMBERS
from .pictures import read_shaped
from .rules import Apart, Limit


def _tally(game: Game, buttons: Any, place: str) -> Array:
    """How often each button is named."""
    if not isinstance(buttons, tuple):
        buttons = buttons if isinstance(buttons, str) else quoted(buttons)
        if not game.is_merlin or not re.fullmatch(r"[0-9\s,]*", buttons):
            raise InputError("this is a list of buttons, such as [[0, 1]]; only merlin's keys may be a string", place)
        buttons = [int(key) for key in re.findall("[0-9]", buttons)]
    tally = np.zeros(game.button_shape, np.int64)
    for entry in buttons:
        button, times = (entry.button, entry.times) if isinstance(entry, Pressed) else (entry, 1)
        if game.is_merlin and isinstance(button, int):
            if not 1 <= button <= 9:
                raise InputError(f"there is no key {quoted(button)}; merlin's keys are 1 to 9", place, code="off-board")
            tally.flat[button - 1] += times
        elif tally.ndim > 1:
            tally[inside(button, tally.shape, place)] += times
        elif isinstance(button, int) and 0 <= button < tally.size:
            tally[button] += times
        else:
            raise InputError(
                f"there is no button {quoted(plain(button))}, only 0 to {tally.size - 1}", place, code="off-board"
            )
    return tally


def _named(game: Game, buttons: Any, place: str) -> Array:
    """A Boolean array of the buttons that a field lists."""
    refuse_repeats(buttons, game.button_shape, place, path_of(place))
    named: Array = _tally(game, buttons, place) > 0
    if game.holes is not None and game.grid and game.grid.is_typed_by_column and (named & game.holes).any():
        at = np.argwhere(named & game.holes)[0].tolist()
        raise InputError(f"{at} is no cell of the board; a column is one character", place, code="off-board")
    return named


def set_buttons(game: Game, flip: FlipFields) -> None:
    """Fills in the game's locked and pressed buttons, its costs and its rules."""
    # A hole has no button, except where the buttons are a list of their own.
    absent = game.holes if flip.buttons is None or flip.lights is None else None
    game.locked = absent if flip.locked == () else _locked(game, flip, absent)
    if flip.pressed != ():
        game.pressed = _pressed(game, flip, absent)
    if flip.costs is not None and game.button_shape[0]:
        game.costs = _costs(game, flip, absent)
    game.pays_once = flip.objective == "buttons"
    game.rules = tuple(
        _apart(game, flip, rule, f"rules[{index}]") if isinstance(rule, str) else _limit(game, rule, f"rules[{index}]")
        for index, rule in enumerate(flip.rules)
    )


def _locked(game: Game, flip: FlipFields, absent: Array | None) -> Array:
    named = _named(game, flip.locked, "locked")
    if absent is None:
        return named
    if game.grid and (named & absent).any():
        rest = Choice("it plays no part", {"locked": np.argwhere(named & ~absent).tolist()})
        cause = "a hole has no button to lock; rows and columns count from 0, so correct it, or take it out"
        raise InputError(cause, "locked", code="no-effect", position=np.argwhere(named & absent)[0], choices=[rest])
    locked: Array = named | absent
    return locked


def _pressed(game: Game, flip: FlipFields, absent: Array | None) -> Array:
    refuse_repeats(flip.pressed, game.button_shape, "pressed", "pressed", are_counted=True)
    pressed = _tally(game, flip.pressed, "pressed")
    if absent is not None and pressed[absent].any():
        at = np.argwhere(absent & (pressed > 0))[0].tolist()
        raise InputError(f"{at} is a hole, which has no button", "pressed", code="off-board")
    return pressed


def _costs(game: Game, flip: FlipFields, absent: Array | None) -> Array:
    costs = read_shaped(flip.costs, game.grid, NUMBERS, game.button_shape, "costs")
    if absent is not None:
        costs = np.where(absent, 0, costs)
    if costs.min() < 0:
        raise InputError(f"button {np.argwhere(costs < 0)[0].tolist()} needs a number", "costs")
    caps.enforce(sum(costs.ravel().tolist()), caps.TOTAL_COST, "as the sum of the costs", "costs")
    return costs


def _limit(game: Game, rule: PressLimit, place: str) -> Limit:
    limits = limits_of(rule.min, rule.max, place)
    if limits is None:
        raise InputError("a limit on presses needs `min`, `max` or both", place)
    caps.enforce(max(rule.min or 0, rule.max or 0), caps.STATES, "presses", place)
    if rule.buttons is None:
        return Limit(f"{place} (presses: {range_in_words(*limits)})", np.ones(game.button_shape, bool), *limits)
    buttons = _named(game, rule.buttons, f"{place}.buttons")
    if not buttons.any():
        raise InputError("this names no button", f"{place}.buttons")
    return Limit(f"{place} (presses of its buttons: {range_in_words(*limits)})", buttons, *limits)


def _apart(game: Game, flip: FlipFields, word: str, place: str) -> Apart:
    if word.strip().lower() != "apart":
        raise InputError(
            f'unknown rule {quoted(word)}; write "apart", or a table of buttons, min and max',
            place,
            code="unknown-name",
        )
    if flip.fold:
        raise InputError(
            "this rule does not reach over the edges of a cube; give the game as a graph of `edges`", place
        )
    if game.grid is None and flip.edges is None:
        raise InputError("buttons have neighbors only on a grid, or on a graph of `edges`", place)
    return Apart(f"{place} (apart)", game.grid, np.array(plain(flip.edges) or [], np.int64).reshape(-1, 2))
