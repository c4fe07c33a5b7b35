"""The prisoners' chessboard: one turned coin tells where the key is."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from operator import xor
from typing import Annotated, Any, Literal

import numpy as np
from propcache import cached_property
from pydantic import Field

from ...core import caps
from ...core.errors import Violation
from ...core.fields import AnyCase, Array, Picture, Position, answer_field, inside, integers
from ...core.puzzle import Puzzle, Solution
from ...pictures import Legend, read_grid

SIDES = Legend(
    dict.fromkeys(["T", "t", "0", "false", "tails"], 0) | dict.fromkeys(["H", "h", "1", "true", "heads"], 1),
    2,
    "heads are H, 1 or true, and tails are T, 0 or false",
    {0: "tails", 1: "heads"},
    digits=False,
)


@dataclass(frozen=True, eq=False, slots=True)
class CoinMove(Solution):
    """The coin that the first prisoner turns, or the key that the second one reads."""

    flip: Position | None = None
    key: Position | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"flip": list(self.flip)} if self.flip is not None else {"key": list(self.key or ())}


class Coins(Puzzle):
    """The prisoners' chessboard: turn one coin so that the board names the square of the key.

    A board names the square whose row-major index is the XOR of the indices of its heads. That works just if the
    number of coins is a power of two.

    Args:
        board: A picture of heads (H or 1) and tails (T or 0).
        key: The [row, column] to name. Without it, the answer is the square that the board names already.

    Raises:
        InputError: If the picture cannot be read, or the key is off the board.

    Example:
        >>> import xomino
        >>> xomino.solve(xomino.Coins(board=["TH", "TT"], key=[1, 1])).solution.flip
        (1, 0)
    """

    kind: Annotated[Literal["coins"], AnyCase] = "coins"
    board: Picture = Field(description="Heads: H 1 true. Tails: T 0 false.")
    key: tuple[int, ...] | None = Field(default=None, description="The square to name. Without it, the board is read.")

    def prepare(self) -> None:
        caps.enforce(self.heads.size, caps.CELLS, "coins", "board")
        if self.key is not None:
            inside(self.key, self.heads.shape, "key")

    @cached_property
    def heads(self) -> Array:
        return read_grid(self.board, SIDES, "board").astype(bool)

    def replay(self, solution: CoinMove) -> None:
        heads = self.heads.copy()
        move = solution.key if self.key is None else solution.flip
        if move is None or len(move) != 2 or not all(0 <= move[axis] < heads.shape[axis] for axis in (0, 1)):
            raise Violation("the answer names no square of the board")
        if heads.size & (heads.size - 1):
            raise Violation(f"no strategy works with {heads.size} coins")
        if self.key is not None:
            heads[move] = not heads[move]
        named = divmod(reduce(xor, np.flatnonzero(heads).tolist(), 0), heads.shape[1])
        if named != (self.key or move):
            raise Violation(f"the coins name {list(named)}, not {list(self.key or move)}")

    def read_solution(self, answer: Any) -> CoinMove:
        field = "key" if self.key is None else "flip"
        return CoinMove(**{field: tuple(integers(answer_field(answer, field), field))})


@dataclass(frozen=True, eq=False, slots=True)
class Coloring(Solution):
    """The message that each board stands for. Bit i of a board's index is coin i."""

    colors: tuple[int, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"colors": list(self.colors)}


class CoinStrategy(Puzzle):
    """The search for a strategy by which turning one coin can send any of several messages.

    The boards are the corners of a hypercube, and a strategy colors each with a message, so that every corner has
    a neighbor of every color.

    Args:
        coins: The number of coins.
        messages: The number of messages that must be told from each other.

    Raises:
        InputError: If either number is out of range.

    Example:
        >>> import xomino
        >>> print(xomino.solve(xomino.CoinStrategy(coins=3, messages=3)).status)
        infeasible
    """

    kind: Annotated[Literal["coin-strategy"], AnyCase] = "coin-strategy"
    coins: int = Field(ge=1, le=caps.STRATEGY_COINS)
    messages: int = Field(ge=1, le=caps.STATES)

    def replay(self, solution: Coloring) -> None:
        if len(solution.colors) != 1 << self.coins:
            raise Violation(f"there are {len(solution.colors)} colors for {1 << self.coins} corners")
        if not 0 <= min(solution.colors) <= max(solution.colors) < self.messages:
            raise Violation(f"a color is outside 0 to {self.messages - 1}")
        if self.messages > self.coins:
            raise Violation(f"{self.coins} flips cannot reach {self.messages} colors")
        # Each color is a bit, so the OR over a corner's neighbors is the set of colors that one flip reaches.
        bits = 1 << np.array(solution.colors)
        corners = np.arange(1 << self.coins)
        reached = reduce(np.bitwise_or, (bits[corners ^ 1 << coin] for coin in range(self.coins)))
        short = np.bitwise_count(reached) < self.messages
        if short.any():
            raise Violation(f"no flip from corner {short.argmax()} reaches one of the colors")

    def read_solution(self, answer: Any) -> Coloring:
        return Coloring(tuple(integers(answer_field(answer, "colors"), "colors")))
