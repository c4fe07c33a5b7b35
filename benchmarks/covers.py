"""Counting tilings and exact covers."""

from __future__ import annotations

from collections.abc import Iterator

import xomino
from xomino.render.words import duration

from . import peers
from .measure import Row, best_of, faster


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


def tiling(name: str) -> xomino.Puzzle:
    return xomino.load(f"problems/tiling/{name}.toml")


def counting(puzzle: xomino.Puzzle, count: int, distinct: int | None = None, workers: int = 1) -> float:
    """The least seconds to count the solutions, which must come to the known `count`."""

    def once() -> float:
        result = xomino.count(puzzle, "native", distinct=distinct is not None, workers=workers)
        assert (result.count, result.distinct) == (count, distinct), result
        return result.seconds

    return best_of(once)


def counts() -> Iterator[Row]:
    """Counting tilings and exact covers"""
    for words, puzzle, count, target in (
        ("pentominoes 6×10", tiling("pentominoes-6x10"), 9356, 120),
        ("pentominoes 2×5×6", tiling("pentominoes-2x5x6"), 2112, 60),
        ("Luers' checkerboard", tiling("03-luers"), 12026, 60),
        ("Soma", tiling("soma"), 11520, 60),
        ("hexiamonds on the 6×6 rhombus", tiling("hexiamonds"), 624, 20),
        ("the Kanoodle pyramid", tiling("kanoodle-pyramid"), 2448, 20),
        ("13 queens", queens(13), 73712, 5),
        ("Langford 12", langford(12), 216288, 5),
    ):
        yield faster(f"{words} ({count:,})", counting(puzzle, count), *peers.exact_cover(puzzle, count), target)

    alone = counting(tiling("pentominoes-3x4x5"), 31520, 3940)
    yield Row("pentominoes 3×4×5 (31,520; 3,940 distinct)", duration(alone))
    yield faster(
        "pentominoes 3×4×5 on two workers",
        counting(tiling("pentominoes-3x4x5"), 31520, 3940, 2),
        "one worker",
        alone,
        1.8,
    )
    y = xomino.Tiling(size=(15, 15), pieces=[{"shape": ["####", ".#.."], "count": 45}])
    yield Row("Y pentominoes on 15×15 (1,696)", duration(counting(y, 1696)))
    dominoes = xomino.Tiling(size=(16, 16), pieces=[{"set": "dominoes", "count": 128}])
    yield Row("dominoes on 16×16 (2.4·10^30)", duration(counting(dominoes, 2444888770250892795802079170816)))
