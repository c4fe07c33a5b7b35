"""The two kinds of the prisoners' coins: one board, and a whole strategy."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.result import Result
from ..encoders.coins import board, strategy
from ..puzzles.coins.puzzle import Coins, CoinStrategy
from ..puzzles.coins.text import board_lines, strategy_lines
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


KIND = Kind(Coins, board.encode, board_lines, _draw_board)
STRATEGY_KIND = Kind(CoinStrategy, strategy.encode, strategy_lines, _draw_strategy)
