"""Makes a board of coins with its key."""

from __future__ import annotations

from typing import Any

from ..._kernels import Stop
from ...core.errors import InputError
from ...formats.tatham import SeededRandom
from ...puzzles.coins.puzzle import Coins
from ...puzzles.flip.puzzle import Flip
from .sampling import random_array


def _flat_shape(size: Any) -> tuple[int, ...]:
    shape = Flip(size=size).game.lights.shape  # a flip game reads and checks every form of a size
    if len(shape) != 2:
        raise InputError("a board of coins has two sides: [rows, columns]", "size")
    return shape


def random_coins(fields: dict[str, Any], rng: SeededRandom, stop: Stop) -> Coins:
    height, width = _flat_shape(fields.pop("size", (8, 8)))
    coins = height * width
    if coins.bit_count() != 1:
        raise InputError(f"{coins} coins have no strategy; their number must be a power of two", "size")
    rows = random_array(rng, 2, (height, width)).tolist()
    board = "".join(" ".join("TH"[coin] for coin in row) + "\n" for row in rows)
    return Coins(**fields, board=board, key=divmod(rng.below(coins), width))
