"""The puzzles that several sections use."""

from __future__ import annotations

import numpy as np

import xomino
from xomino.model import Array
from xomino.puzzles.flip.boards import before


def random_lights(size: int, states: int = 2, seed: int = 0, presses: int | None = None, holes: float = 0) -> Array:
    """A solvable square board, made by random presses: exactly `presses` of them, if that is given.

    `holes` is the share of the cells that have no light. They hold -1.
    """
    random = np.random.default_rng(seed)
    is_hole = random.random((size, size)) < holes
    pressed = random.integers(0, states, (size, size)) * ~is_hole
    if presses is not None:
        pressed = (random.permutation(size * size) < presses).reshape(size, size)
    lights = before(xomino.Flip(board=np.where(is_hole, "_", "0"), states=states), pressed)
    return np.where(is_hole, -1, lights.astype(np.int8))


def random_board(size: int, states: int = 2, **options: float) -> xomino.Flip:
    """The game of `random_lights`."""
    lights = random_lights(size, states, **options)
    return xomino.Flip(board=np.where(lights < 0, "_", lights.astype(str)), states=states)


def tiling(name: str) -> xomino.Tiling:
    return xomino.load(f"problems/tiling/{name}.toml")


def queens(n: int) -> xomino.Cover:
    return xomino.Cover(
        primary=[f"{line}{i}" for line in "rc" for i in range(n)],
        secondary=[f"{line}{i}" for line in "ab" for i in range(2 * n - 1)],
        options=[[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c + n - 1}"] for r in range(n) for c in range(n)],
    )


def langford(n: int) -> xomino.Cover:
    """Langford pairs as an exact cover: the two copies of each number i have i places between them."""
    options = [[f"n{i}", f"s{j}", f"s{j + i + 1}"] for i in range(1, n + 1) for j in range(2 * n - i - 1)]
    return xomino.Cover(primary=[f"n{i}" for i in range(1, n + 1)] + [f"s{j}" for j in range(2 * n)], options=options)
