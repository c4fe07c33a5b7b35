"""The prisoners' coins on one board, as a choice of exactly one square.

A board names the square whose index is the XOR of the indices of its heads. There is a variable for each square, and
for each bit of an index a parity equation over the squares that have that bit, its *region*.
"""

from __future__ import annotations

import numpy as np

from ..._kernels import Stop
from ...core.errors import Unsupported
from ...model import Array, Covering, Equations, Model, Rows
from ...puzzles.coins.puzzle import CoinMove, Coins
from ..encoding import Encoding, Shortcuts, Verdict


class CoinsEncoding(Encoding):
    def __init__(self, puzzle: Coins) -> None:
        self._puzzle = puzzle
        heads = puzzle.heads.ravel()
        places = np.arange(heads.size.bit_length() - 1)
        regions = np.array([np.arange(heads.size) >> place & 1 for place in places], bool).reshape(-1, heads.size)
        key = 0 if puzzle.key is None else int(np.ravel_multi_index(puzzle.key, puzzle.heads.shape))
        rhs = ((regions & heads).sum(axis=1) + (key >> places)) % 2
        one = np.ones(1, np.int64)
        self.model = Model(
            np.ones(heads.size, np.int64),
            Equations(Rows.of_dense(regions), rhs.astype(np.uint8), 2),
            Covering(Rows(np.arange(heads.size + 1), np.zeros(heads.size, np.int32), 1), one, one),
        )

    def decode(self, values: Array) -> CoinMove:
        square = divmod(int(values.argmax()), self._puzzle.heads.shape[1])
        return CoinMove(key=square) if self._puzzle.key is None else CoinMove(flip=square)

    def describe(self, variable: int) -> str:
        square = list(divmod(variable, self._puzzle.heads.shape[1]))
        return f"the key is at {square}" if self._puzzle.key is None else f"turn the coin at {square}"


def encode(puzzle: Coins, shortcuts: Shortcuts, stop: Stop) -> CoinsEncoding | Verdict:
    coins = puzzle.heads.size
    if coins & (coins - 1) == 0:
        return CoinsEncoding(puzzle)
    reason = (
        f"no strategy serves every board and key: the {coins} flips of any board must name {coins} different "
        f"squares, so each square would be named by 2^{coins}/{coins} boards, and as {coins} is no power of two "
        "that is no whole number"
    )
    if not shortcuts:
        raise Unsupported(f"there is no model to build, since {reason}")
    return Verdict(reason)
