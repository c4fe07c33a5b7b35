"""A flip game in the terminal."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import cast

import numpy as np

from ...core.fields import Array, Position
from ...core.result import Result
from ...pieces import Placement
from ...render.text import styled
from ...render.words import position, printable, wrapped
from .game import Game
from .puzzle import Flip
from .replay import play

_WIDEST_ROOMY = 32
_WIDEST = 160
_TALLEST = 200
_MOST_MOVES = 2500
_MOST_PIECES = 100


def marks_of(result: Result) -> Array | None:
    """The presses to show: the solution's, or the one that a hint gives."""
    game = cast(Flip, result.puzzle).game
    if game.pieces:
        return None
    if result.hint:
        marks = np.zeros(game.button_shape, np.int8)
        marks[tuple(np.atleast_1d(result.hint["press"]))] = 1
        return marks
    return None if result.solution is None else result.solution.presses


def labels_of(flip: Flip) -> list[str]:
    return [printable(str(node)) for node in flip.nodes or ()]


def lines(result: Result, color: bool) -> list[str]:
    """The board with its marks, a key to them, and the moves in words."""
    flip = cast(Flip, result.puzzle)
    presses = marks_of(result)
    game = flip.game
    labels = labels_of(flip)
    if result.certificate is not None:
        weights = result.certificate.weights
        key = "( ) marks the lights to watch" + (", and × how many times one counts" if weights.max() > 1 else "")
        return [*grid(game, play(game), weights, color, "()", labels), *_key(game, key, color)]
    on_board = presses if presses is not None and (game.grid or flip.buttons is None) else None
    found = grid(game, play(game), on_board, color, labels=labels) if game.lights.size <= _WIDEST * _TALLEST else []
    if not found:
        sides = "×".join(map(str, game.lights.shape))
        found = [styled(f"(the board has {sides} lights; --picture draws it)", "faint", color)]
    elif on_board is not None and on_board.any():
        key = "@ and o mark a press, on a light that is on or off" if _is_dense(game) else "[ ] marks a press"
        found += _key(game, key, color)
    if found and not game.states and isinstance(game.goal, np.ndarray) and game.free is None:
        found += ["The goal:", *grid(game, game.goal, None, color, labels=labels)]
    if game.pieces:
        return found + _laying(result)
    if result.hint is not None and not result.hint:
        return [*found, "Hint: there is nothing to press."]
    if presses is None:
        return found
    return found + moves(game, presses, "Hint: press" if result.hint else "Press", labels)


def placements_of(result: Result) -> Sequence[Placement]:
    if result.hint:
        return [Placement(result.hint["piece"], tuple(map(tuple, result.hint["cells"])))]
    return () if result.solution is None else result.solution.placements


def _laying(result: Result) -> list[str]:
    """A line for each piece to lay."""
    placements = placements_of(result)
    if len(placements) > _MOST_PIECES:
        return [f"Lay {len(placements):,} pieces; --json lists them."]
    width = max((len(name) for name, _ in placements), default=0)
    start = "Hint: lay" if result.hint else "Lay"
    each = (wrapped(f"{start} {printable(name):>{width}} on", map(position, sorted(at))) for name, at in placements)
    return [line for part in each for line in part]


def _key(game: Game, words: str, color: bool) -> list[str]:
    """The line that explains the marks, if the board is small enough to be shown."""
    if game.lights.ndim == 2 and (game.lights.shape[0] > _TALLEST or game.lights.shape[1] > _WIDEST):
        return []
    if own_symbols(game) == "·●" and not (game.grid and game.grid.arrows):
        words = f"● on, · off, {words}"
    return [styled(words, "faint", color)]


def own_symbols(game: Game) -> str:
    """The user's symbols by state, if each is one plain character. Without any, states show as numbers."""
    symbols = [symbol for symbol, state in game.legend.meanings.items() if state >= 0 and game.legend.symbols]
    if len(symbols) == game.states and all(len(each) == 1 and "!" <= each <= "~" for each in symbols):
        return "".join(symbols)
    return "·●" if game.states == 2 else ""


def _is_dense(game: Game) -> bool:
    """Whether the board is too wide for brackets round a press."""
    return game.states == 2 and game.lights.ndim > 1 and game.lights.shape[-1] > _WIDEST_ROOMY


def grid(
    game: Game, lights: Array, marks: Array | None, color: bool, brackets: str = "[]", labels: Sequence[str] = ()
) -> list[str]:
    """The lights as lines of text, with the marked ones in brackets. Empty if they are too many to show.

    Lights that are on no grid stand in a row, each above its label or its index.
    """
    if _is_too_large(game, lights):
        return []
    holes = np.zeros(lights.shape, bool) if game.holes is None else game.holes
    marks = np.zeros(lights.shape, np.int8) if marks is None else marks
    if _is_dense(game) and brackets == "[]":
        symbols = np.where(holes, " ", np.array(list("·●o@"))[lights + 2 * marks])
        is_spaced = lights.shape[-1] <= 60 and not (game.grid and game.grid.is_staggered)
        gap = " " if is_spaced else ""
        return _in_layers(symbols, lambda row: " " + gap.join(row))

    below = [label[:12] for label in labels or map(str, range(lights.size))] if game.grid is None else []
    width = max(map(len, [str(int(lights.max())), *below]))
    times = len(str(int(marks.max()))) + 2 if int(marks.max()) > 1 and game.grid else 0
    cells = np.empty(lights.shape, object)
    for at in np.ndindex(lights.shape):
        mark = int(marks[at])
        symbol = (" " if holes[at] else _symbol(game, at, int(lights[at]))).rjust(width)
        left, right = (styled(bracket, "mark", color) if mark else " " for bracket in brackets)
        often = f"×{mark}".ljust(times) if times and mark > 1 else " " * times
        cells[at] = left + styled(symbol, "lit" if lights[at] else "faint", color) + right + often
    if game.grid:
        return _in_layers(_staggered(cells, holes, width + 2 + times) if game.grid.is_staggered else cells, "".join)
    return _above_labels(cells, below, width, color)


def _is_too_large(game: Game, lights: Array) -> bool:
    if game.grid is None:
        return lights.size > 400
    columns: int = lights.shape[-1]
    return lights.size // columns > _TALLEST or columns > _WIDEST


def _above_labels(cells: Array, labels: list[str], width: int, color: bool) -> list[str]:
    """A list of lights in rows that fit a terminal, each row above its labels."""
    found = []
    step = max(1, 96 // (width + 2))
    for first in range(0, cells.size, step):
        found.append("".join(cells[first : first + step]).rstrip())
        below = "".join(f" {label:>{width}} " for label in labels[first : first + step])
        found.append(styled(below.rstrip(), "faint", color))
    return found


def _symbol(game: Game, at: Position, state: int) -> str:
    names: Sequence[str] = own_symbols(game)
    if game.grid and game.grid.arrows and names == "·●":
        names = [arrow for arrow, phase in game.grid.arrows.items() if phase == game.grid.phase(at)]
    return names[state] if state < len(names) else str(state)


def _staggered(cells: Array, holes: Array, width: int) -> Array:
    """The cells of a board of hexagons, padded so that its rows interlock.

    A cell spreads over two columns, so it takes the place of the gap after it, and any other gap is half as wide.
    """
    half = -(-width // 2)
    is_after_cell = np.roll(~holes, 1, axis=-1) & (np.arange(holes.shape[-1]) > 0)
    return np.where(is_after_cell, " " * (2 * half - width), np.where(holes, " " * half, cells))


def _in_layers(cells: Array, joined: Callable[[list[str]], str]) -> list[str]:
    if cells.ndim == 2:
        return [joined(row).rstrip() for row in cells.tolist()]
    return [line for z, layer in enumerate(cells) for line in (f"layer {z}", *_in_layers(layer, joined))]


def moves(game: Game, presses: Array, start: str, labels: Sequence[str] = ()) -> list[str]:
    """The presses as a sentence that begins with `start`."""
    count = int(np.count_nonzero(presses))
    if not count:
        return ["There is nothing to press."]
    if count > _MOST_MOVES:
        return [f"{start} {count:,} buttons; --json lists them."]
    places = np.argwhere(presses).tolist()
    if labels:
        noun = "node"
        names = [labels[node] for node in np.flatnonzero(presses).tolist()]
    elif game.is_merlin:
        noun = "key"
        names = [str(3 * row + column + 1) for row, column in places]
    else:
        noun = "button" if presses.ndim == 1 else ""
        names = [position(at if len(at) > 1 else at[0]) for at in places]
    if noun:
        start += f" {noun}s" if count > 1 else f" {noun}"
    times = presses[presses != 0].tolist()
    return wrapped(start, (name if often == 1 else f"{name}×{often}" for name, often in zip(names, times, strict=True)))
