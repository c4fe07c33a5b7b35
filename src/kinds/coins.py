"""The two kinds of the prisoners' coins: one board, and a whole strategy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.result import Result
from ..encoders.coins import board, strategy
from ..puzzles.coins.puzzle import Coins, CoinStrategy
from ..puzzles.coins.text import board_lines, strategy_lines
from ..render.guide import Guide
from .kind import Kind

if TYPE_CHECKING:
    from ..render.scene import Scene

__all__ = ["KIND", "STRATEGY_KIND", "CoinStrategy", "Coins"]


def _draw_board(result: Result) -> Scene:
    from ..puzzles.coins.drawing import draw_board

    return draw_board(result)


def _draw_strategy(result: Result) -> Scene:
    from ..puzzles.coins.drawing import draw_strategy

    return draw_strategy(result)


_BOARD_GUIDE = Guide(
    (
        "Number the squares from 0 in reading order, and write the number of each head (H) in binary.",
        "The board names a square: each binary digit of its number is 1 if an odd number of heads have a 1 there.",
        "Turn over exactly one coin, so that the board names the square in the green frame. With no frame, find the "
        "square that it names.",
    )
)


def _strategy_guide(puzzle: CoinStrategy) -> Guide:
    return Guide(
        (
            f"Give every row of {puzzle.coins} coins one of the numbers from 0 to {puzzle.messages - 1}.",
            "From any row, you must be able to reach each of the numbers by turning over exactly one coin.",
        )
    )


KIND = Kind(Coins, board.encode, board_lines, _draw_board, guide=lambda _: _BOARD_GUIDE)
STRATEGY_KIND = Kind(CoinStrategy, strategy.encode, strategy_lines, _draw_strategy, guide=_strategy_guide)
