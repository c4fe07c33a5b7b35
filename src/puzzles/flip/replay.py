"""Plays a flip game by its rules, to check presses and certificates. Shares nothing with the encoder."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from ...core.errors import Violation, quoted, unknown
from ...core.fields import Array
from ...geometry import plain
from ...pieces import Placement
from .game import Game
from .wiring import Links, Offsets

Window = tuple[slice, slice]
_CELLS_IN_A_BAND = 1 << 18  # a band of rows of this size stays in the processor's cache while every offset is added


def replay(game: Game, presses: Array) -> int:
    """The cost of presses that win the game. Raises `Violation` if they break a rule or miss the goal."""
    if presses.shape != game.button_shape:
        raise Violation(f"the presses have the shape {list(presses.shape)}, not {list(game.button_shape)}")
    most = int(presses.view(f"u{presses.itemsize}").max(initial=0))  # a negative number reads as a huge one
    if most >= (game.states or 1 << 63):
        at = _first((presses < 0) | (presses >= (game.states or np.inf)))
        raise Violation(f"button {at} is pressed {presses[tuple(np.atleast_1d(at))]} times, which is out of range")
    if game.locked is not None and presses[game.locked].any():
        raise Violation(f"button {_first(game.locked & (presses != 0))} is locked or a hole, but is pressed")

    _check_goal(game, play(game, presses))
    for rule in game.rules:
        breach = next(rule.breaches(presses), None)
        if breach is not None:
            raise Violation(f"{rule.title} is broken: {breach}")
    return _cost(game, presses, most)


def _cost(game: Game, presses: Array, most: int) -> int:
    """The cost of the presses, of which `most` is the largest. Python's integers are used where int64 may overflow."""
    if game.costs is None and (most <= 1 or game.pays_once):
        return int(np.count_nonzero(presses))
    costs = np.ones(presses.shape, np.int64) if game.costs is None else game.costs
    exact = np.int64 if most * int(costs.sum()) < 1 << 63 else object
    return int((costs.astype(exact) * (presses != 0 if game.pays_once else presses).astype(exact)).sum())


def replay_pieces(game: Game, placements: Sequence[Placement]) -> None:
    """Raises `Violation` unless the placements lay every piece and win the game."""
    assert game.grid is not None
    pieces = {piece.name: piece for piece in game.pieces}
    used = Counter(name for name, _ in placements)
    for name in used:
        if name not in pieces:
            raise Violation(unknown("piece", name, pieces))
    for piece in game.pieces:
        if used[piece.name] != piece.least:
            raise Violation(f"piece {piece.name} is laid {used[piece.name]} times, not {piece.least}")
    board = set(map(tuple, np.argwhere(np.ones(game.lights.shape) if game.holes is None else ~game.holes).tolist()))
    lights = game.lights.astype(np.int64)
    for name, cells in placements:
        piece = pieces[name]
        for cell in cells:
            if cell not in board:
                raise Violation(f"piece {name} lies off the board at {quoted(list(cell))}")
            lights[cell] += 1
        orientations = plain.orientations(game.grid, piece.cells, piece.colors, piece.orient, (0,))
        if len(set(cells)) != len(piece.cells) or not plain.colorings_on(game.grid, orientations, cells):
            raise Violation(f"piece {name} has the wrong shape, or is turned as it may not be")
    _check_goal(game, _wrapped(game, lights % game.states if game.states else lights))


def _check_goal(game: Game, lights: Array) -> None:
    goal = game.goal
    if goal is None:
        goal = lights.flat[0] if game.holes is None else lights[~game.holes][0]
    # In the commonest case the goal is all off and nothing is lit, which one pass over the lights shows.
    if game.holes is not None or game.free is not None or np.ndim(goal) or goal or lights.any():
        wrong = (lights != goal) & _watched(game)
        if wrong.any():
            at = _first(wrong)
            ends = lights[wrong][0]
            wanted = np.broadcast_to(goal, lights.shape)[wrong][0]
            raise Violation(f"light {at} ends in state {ends}, not {wanted}")


def play(game: Game, presses: Array | None = None) -> Array:
    """The lights after the game's own `pressed` and then `presses`."""
    lights = game.lights
    for times in (game.pressed, presses):
        if times is not None:
            lights = _spread(game, times, lights, backwards=False)
    return _wrapped(game, lights if game.holes is None else np.where(game.holes, 0, lights))


def _wrapped(game: Game, lights: Array) -> Array:
    """The lights reduced modulo their own numbers of states, where those differ."""
    return lights if game.moduli is None else lights % game.moduli


def check_certificate(game: Game, weights: Array) -> tuple[int, int]:
    """The weighted sums of the board and of the goal, if the weights prove that no presses join them."""
    if weights.shape != game.lights.shape or game.goal is None or not game.states or game.pieces:
        raise Violation("the certificate does not fit the game")
    if (weights != 0)[~np.broadcast_to(_watched(game), weights.shape)].any():
        raise Violation("the certificate gives weight to a hole or a free light")
    if game.moduli is not None and (weights.astype(object) * game.moduli % game.states).any():
        raise Violation("the certificate's sum changes when a light wraps round")
    changes = _spread(game, weights, np.zeros(game.button_shape, np.int8), backwards=True) != 0
    if game.locked is not None:
        changes &= ~game.locked
    if changes.any():
        raise Violation(f"button {_first(changes)} changes the certificate's sum")
    used = weights != 0
    now, wanted = (
        int((weights[used].astype(object) * np.broadcast_to(states, weights.shape)[used].astype(object)).sum())
        % game.states
        for states in (play(game), game.goal)
    )
    if now == wanted:
        raise Violation("the certificate's sum is the same for the board and the goal")
    return now, wanted


def felt_by_buttons(game: Game, weights: Array) -> Array:
    """For each button, the exact sum of the weights of its lights, each times the amount that it adds."""
    return _spread(replace(game, states=0), weights, np.zeros(game.button_shape, np.int64), backwards=True)


def _watched(game: Game) -> Any:
    """The lights that the goal speaks of: a Boolean array, or True for all."""
    watched: Any = True if game.holes is None else ~game.holes
    return watched if game.free is None else watched & ~game.free


def _first(where: Array) -> Any:
    """The first marked position, as a message names it."""
    at = np.argwhere(where)[0].tolist()
    return at if len(at) > 1 else at[0]


def _spread(game: Game, amounts: Array, onto: Array, backwards: bool) -> Array:
    """`onto`, with each button's amount added to the lights that it changes.

    This multiplies by the game's matrix. `backwards` multiplies by its transpose, and so adds each light's amount to
    its buttons.
    """
    wiring = game.wiring
    states = game.states
    if states == 2 and not isinstance(wiring, Links):
        total = onto.astype(np.int8)
        amounts = amounts.view(np.int8) if amounts.itemsize == 1 else (amounts & 1).astype(np.int8)
        for buttons, lights in _windows(wiring, total.shape, game.wrap):
            part = total[buttons if backwards else lights]
            part ^= amounts[lights if backwards else buttons]
        return total

    # `reach` bounds how many amounts can fall on one entry, and so tells whether int64 can overflow.
    reach = int(abs(wiring.amounts).max(initial=0)) * wiring.amounts.size if isinstance(wiring, Links) else len(wiring)
    exact = np.int64 if reach * int(amounts.max(initial=0)) + int(onto.max(initial=0)) < 1 << 63 else object
    total = onto.astype(exact)
    amounts = amounts.astype(exact)
    if isinstance(wiring, Links):
        source, target = (wiring.lights, wiring.buttons) if backwards else (wiring.buttons, wiring.lights)
        np.add.at(total.reshape(-1), target, amounts.ravel()[source] * wiring.amounts.astype(exact))
    else:
        for buttons, lights in _windows(wiring, total.shape, game.wrap):
            total[buttons if backwards else lights] += amounts[lights if backwards else buttons]
    return total % states if states else total


@lru_cache(32)
def _windows(offsets: Offsets, shape: tuple[int, int], wrap: bool) -> list[tuple[Window, Window]]:
    """Rectangles of buttons, each with the lights at one offset from it, in bands that stay in the cache."""
    height, width = shape
    band = max(1, _CELLS_IN_A_BAND // width)
    return [
        ((button_rows, button_columns), (light_rows, light_columns))
        for top in range(0, height, band)
        for down, right in offsets
        for button_rows, light_rows in _spans(top, min(top + band, height), down, height, wrap)
        for button_columns, light_columns in _spans(0, width, right, width, wrap)
    ]


def _spans(start: int, end: int, step: int, side: int, wrap: bool) -> Iterator[tuple[slice, slice]]:
    """The buttons from `start` to `end` along one axis, each span with the lights that are `step` further on."""
    for shift in (step, step - side) if wrap else (step,):
        first = max(start, -shift)
        last = min(end, side - shift)
        if first < last:
            yield slice(first, last), slice(first + shift, last + shift)
