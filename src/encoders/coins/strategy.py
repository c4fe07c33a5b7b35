"""A strategy for the prisoners' coins, as a cover.

The boards are the corners of a hypercube, and a flip moves along an edge. A strategy colors each corner with a message,
so that every corner has a neighbor of every color.
"""

from __future__ import annotations

import numpy as np

from ..._kernels import Stop
from ...core import caps
from ...model import Array, Covering, Model, Rows
from ...puzzles.coins.puzzle import CoinStrategy, Coloring
from ..encoding import Encoding, Shortcuts, Verdict

_MOST_COINS_SEARCHED = 7


class StrategyEncoding(Encoding):
    """An option for each corner and color. The items are the corners, and then "this corner sees this color"."""

    def __init__(self, coins: int, messages: int) -> None:
        self._coins = coins
        self._messages = messages
        corners = 1 << coins
        caps.enforce(corners * messages * coins, caps.PLACEMENT_CELLS, "entries in the model")
        corner, color = np.divmod(np.arange(corners * messages), messages)
        seen_from = corners + (corner[:, None] ^ (1 << np.arange(coins))) * messages + color[:, None]
        items = corners * (1 + messages)
        options = Rows.of_sizes(np.full(len(corner), coins + 1), np.column_stack([corner, seen_from]).ravel(), items)
        upper = np.where(np.arange(items) < corners, 1, max(1, coins - messages + 1))
        self.model = Model(np.ones(len(corner), np.int64), cover=Covering(options, np.ones(items, np.int64), upper))

    def decode(self, values: Array) -> Coloring:
        return Coloring(tuple(values.reshape(-1, self._messages).argmax(axis=1).tolist()))

    def describe(self, variable: int) -> str:
        return f"corner {variable // self._messages} has color {variable % self._messages}"

    def describe_item(self, item: int) -> str:
        corner, color = divmod(item - (1 << self._coins), self._messages)
        return f"corner {item}" if corner < 0 else f"color {color} next to corner {corner}"


def encode(puzzle: CoinStrategy, shortcuts: Shortcuts, stop: Stop) -> StrategyEncoding | Verdict:
    coins, messages = puzzle.coins, puzzle.messages
    corners = 1 << coins
    least = -(-corners // coins)
    if shortcuts and messages > coins:
        return Verdict(f"{coins} flips cannot reach {messages} different colors")
    if shortcuts and least * messages > corners:
        return Verdict(
            f"a corner is one flip from {coins} others, so each color needs at least {least} of the {corners} "
            f"corners, and {messages} colors would need {least * messages}"
        )
    used = 1 << (coins.bit_length() - 1)  # the largest power of two that is at most `coins`
    wanted = Shortcuts.LARGE_CONSTRUCTIONS if coins > _MOST_COINS_SEARCHED else Shortcuts.CONSTRUCTIONS
    if shortcuts >= wanted and messages <= used:
        named = np.zeros(1, np.int64)
        for coin in range(coins):
            named = np.concatenate([named, named ^ (coin if coin < used else 0)])
        how = f"a board's color is the XOR of the indices of its heads among the first {used} coins, modulo {messages}"
        return Verdict(how, Coloring(tuple((named % messages).tolist())))
    return StrategyEncoding(coins, messages)
