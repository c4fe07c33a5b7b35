"""The prisoners' coins in the terminal: both prisoners' sides, and strategies."""

from __future__ import annotations

from typing import cast

import numpy as np

from ...core.fields import Array, Position
from ...core.result import Result
from ...render.text import styled
from ...render.words import position, side_by_side, wrapped
from .puzzle import Coins, CoinStrategy


def move_of(result: Result) -> dict[str, Position]:
    """The `flip` or the `key` of the result's hint or solution; empty if it has neither."""
    move = result.hint or (result.solution.to_dict() if result.solution else {})
    return {name: tuple(at) for name, at in move.items()}


def regions(heads: Array) -> list[Array]:
    """For each bit of a square's index, from the highest, the squares that have it."""
    index = np.arange(heads.size).reshape(heads.shape)
    return [index >> bit & 1 == 1 for bit in reversed(range(heads.size.bit_length() - 1))]


def board_lines(result: Result, color: bool) -> list[str]:
    """The board, the first prisoner's flip, and how the second prisoner reads the key."""
    puzzle = cast(Coins, result.puzzle)
    heads = puzzle.heads.copy()
    move = move_of(result)
    is_small = max(heads.shape) <= 32
    found = _board(heads, move.get("flip"), puzzle.key or move.get("key"), color) if is_small else []
    if not move:
        return found
    if "flip" in move:
        heads[move["flip"]] ^= True
        found.append(
            f"The first prisoner sees the key ( ) at {position(puzzle.key or ())} "
            f"and turns the coin [ ] at {position(move['flip'])}."
        )
    counts = [int((region & heads).sum()) for region in regions(heads)]
    digits = "".join(str(count % 2) for count in counts) or "0"
    square = int(digits, 2)
    found.append("The second prisoner counts the heads in each region; an odd count is a 1:")
    if is_small:
        panels = [
            [
                *(" ".join("·TH"[cell] for cell in row) for row in (region * (1 + heads)).tolist()),
                f"{count} → {count % 2}",
            ]
            for region, count in zip(regions(heads), counts, strict=True)
        ]
        found += (f" {line}" for row in side_by_side(panels, max(2 * heads.shape[1] + 3, 10), 116) for line in row)
    return [*found, f"Binary {digits} is square {square}, so the key is at {position(divmod(square, heads.shape[1]))}."]


def _board(heads: Array, flip: Position | None, key: Position | None, color: bool) -> list[str]:
    def cell(at: Position) -> str:
        brackets = "  "
        if at == flip:
            brackets = "[]"
        elif at == key:
            brackets = "()"
        return (
            styled(brackets[0], "mark", color)
            + styled("TH"[int(heads[at])], "lit" if heads[at] else "faint", color)
            + styled(brackets[1], "mark", color)
        )

    return ["".join(cell((r, c)) for c in range(heads.shape[1])).rstrip() for r in range(len(heads))]


def strategy_lines(result: Result, color: bool) -> list[str]:
    """For each message, the boards that stand for it."""
    puzzle = cast(CoinStrategy, result.puzzle)
    colors = result.solution.colors if result.solution else (result.hint or {}).get("colors")
    if not colors:
        return []
    if puzzle.coins > 5:
        return [f"Each of the {len(colors):,} boards has its message; --json lists them."]
    boards = ["".join("TH"[corner >> coin & 1] for coin in range(puzzle.coins)) for corner in range(len(colors))]
    return [
        line
        for message in range(puzzle.messages)
        for line in wrapped(
            f"message {message}:", (board for board, own in zip(boards, colors, strict=True) if own == message)
        )
    ]
