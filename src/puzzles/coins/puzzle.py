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
    """A board of coins, which names the square at the XOR of its heads' row-major indices."""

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
    """Color the cube of all boards, so that one flip reaches every color from every corner."""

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
        bits, corners = 1 << np.array(solution.colors), np.arange(1 << self.coins)
        reached = reduce(np.bitwise_or, (bits[corners ^ 1 << coin] for coin in range(self.coins)))
        if (short := np.bitwise_count(reached) < self.messages).any():
            raise Violation(f"no flip from corner {short.argmax()} reaches one of the colors")

    def read_solution(self, answer: Any) -> Coloring:
        return Coloring(tuple(integers(answer_field(answer, "colors"), "colors")))
