"""A flip game in the terminal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

import numpy as np

from ...core.fields import Array
from ...core.result import Result
from ...render.text import styled
from ...render.words import position, printable, wrapped
from .game import Game
from .puzzle import Flip
from .rules import play

_WIDEST_ROOMY, _WIDEST, _TALLEST, _MOST_MOVES = 32, 160, 200, 2500


def marks_of(result: Result) -> Array | None:
    """The presses to show: the solution's, or the one that a hint gives."""
    game = cast(Flip, result.puzzle).game
    if result.hint:
        marks = np.zeros(game.button_shape, np.int8)
        marks[tuple(np.atleast_1d(result.hint["press"]))] = 1
        return marks
    return None if result.solution is None else result.solution.presses


def labels_of(flip: Flip) -> list[str]:
    return [printable(str(node)) for node in flip.nodes or ()]


def lines(result: Result, color: bool) -> list[str]:
    flip, presses = cast(Flip, result.puzzle), marks_of(result)
    game, labels = flip.game, labels_of(flip)
    if result.certificate is not None:
        return [
            *grid(game, play(game), result.certificate.weights, color, "()", labels),
            *_key(game, "( ) marks the lights to watch", color),
        ]
    on_board = presses if presses is not None and (game.lights.ndim == 2 or flip.buttons is None) else None
    found = grid(game, play(game), on_board, color, labels=labels) if game.lights.size <= _WIDEST * _TALLEST else []
    if not found:
        found = [
            styled(
                f"(the board has {'×'.join(map(str, game.lights.shape))} lights; --picture draws it)", "faint", color
            )
        ]
    elif on_board is not None and on_board.any():
        is_roomy = game.lights.shape[-1] <= _WIDEST_ROOMY or game.lights.ndim == 1 or game.states != 2
        found += _key(
            game, "[ ] marks a press" if is_roomy else "@ and o mark a press, on a light that is on or off", color
        )
    if found and not game.states and isinstance(game.goal, np.ndarray) and game.free is None:
        found += ["The goal:", *grid(game, game.goal, None, color, labels=labels)]
    if result.hint is not None and not result.hint:
        return [*found, "Hint: there is nothing to press."]
    return found if presses is None else found + moves(game, presses, "Hint: press" if result.hint else "Press", labels)


def _key(game: Game, words: str, color: bool) -> list[str]:
    if game.lights.ndim == 2 and (game.lights.shape[0] > _TALLEST or game.lights.shape[1] > _WIDEST):
        return []
    return [styled("● on, · off, " * (_own_symbols(game) == "·●") + words, "faint", color)]


def _own_symbols(game: Game) -> str:
    """The user's symbols by state, if each is one plain character. Without any, states show as numbers."""
    symbols = [symbol for symbol, state in game.legend.meanings.items() if state >= 0 and game.legend.symbols]
    if len(symbols) == game.states and all(len(each) == 1 and "!" <= each <= "~" for each in symbols):
        return "".join(symbols)
    return "·●" if game.states == 2 else ""


def grid(
    game: Game, lights: Array, marks: Array | None, color: bool, brackets: str = "[]", labels: Sequence[str] = ()
) -> list[str]:
    """Lights that are on no grid stand in a row, each above its label or its index."""
    is_flat = lights.ndim == 1
    if lights.size > 400 if is_flat else len(lights) > _TALLEST or lights.shape[1] > _WIDEST:
        return []
    holes = np.zeros(lights.shape, bool) if game.holes is None else game.holes
    marks = np.zeros(lights.shape, np.int8) if marks is None else marks
    rows = [
        list(zip(*row, strict=True))
        for row in zip(*(np.atleast_2d(part).tolist() for part in (lights, holes, marks)), strict=True)
    ]
    if game.states == 2 and not is_flat and lights.shape[1] > _WIDEST_ROOMY and brackets == "[]":
        gap = " " * (lights.shape[1] <= 60)
        return [" " + gap.join(" " if hole else "·●o@"[state + 2 * mark] for state, hole, mark in row) for row in rows]

    names = _own_symbols(game)
    below = [label[:12] for label in labels or map(str, range(lights.size))] if is_flat else []
    width = max(map(len, [str(int(lights.max())), *below]))
    times = len(str(int(marks.max()))) + 2 if int(marks.max()) > 1 and not is_flat else 0

    def cell(state: int, hole: bool, mark: int) -> str:
        symbol = (" " if hole else names[state] if state < len(names) else str(state)).rjust(width)
        left, right = (styled(bracket, "mark", color) if mark else " " for bracket in brackets)
        often = (f"×{mark}" if mark > 1 else "").ljust(times) if times else ""
        return left + styled(symbol, "lit" if state else "faint", color) + right + often

    if not is_flat:
        return ["".join(cell(*each) for each in row).rstrip() for row in rows]
    found, step = [], max(1, 96 // (width + 2))
    for first in range(0, lights.size, step):
        part = rows[0][first : first + step]
        found.append("".join(cell(*each) for each in part).rstrip())
        found.append(
            styled("".join(f" {label:>{width}} " for label in below[first : first + step]).rstrip(), "faint", color)
        )
    return found


def moves(game: Game, presses: Array, start: str, labels: Sequence[str] = ()) -> list[str]:
    count = int(np.count_nonzero(presses))
    if not count:
        return ["There is nothing to press."]
    if count > _MOST_MOVES:
        return [f"{start} {count:,} buttons; --json lists them."]
    names = [
        str(3 * at[0] + at[1] + 1) if game.is_merlin else position(at if len(at) == 2 else at[0])
        for at in np.argwhere(presses).tolist()
    ]
    noun = " key" if game.is_merlin else " button" if presses.ndim == 1 else ""
    if labels:
        noun, names = " node", [labels[node] for node in np.flatnonzero(presses).tolist()]
    times = presses[presses != 0].tolist()
    words = (name if often == 1 else f"{name}×{often}" for name, often in zip(names, times, strict=True))
    return wrapped(f"{start}{noun}{'s' * bool(noun and count > 1)}", words)
