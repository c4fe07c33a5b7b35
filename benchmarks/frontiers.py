"""Counts that no listing can reach, and samples."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import prod

import xomino

from .measure import best_of, counting, memory, timed
from .peers import covers as peers
from .puzzles import tiling
from .rows import Row, baseline

COUNT_12X12 = 13664822582333502156627512


def tetrominoes(rows: int, columns: int) -> xomino.Tiling:
    return xomino.Tiling(size=(rows, columns), pieces=[{"set": "tetrominoes", "count": "any"}])


def frontiers() -> Iterator[Row]:
    """Without listing"""
    square = tetrominoes(12, 12)
    peer = peers.plain_frontier(square, COUNT_12X12)
    yield Row("counting the tetromino tilings of 12×12", counting(square, COUNT_12X12), peer, 5)
    yield memory("the same count", f"count(xomino.loads({xomino.export(square, 'json')!r}), workers=1)")
    long, short = (best_of(lambda n=n: xomino.count(tetrominoes(4, n), workers=1).seconds) for n in (5000, 500))
    yield Row("counting those of 4×5,000", long, baseline("4×500", short), 1 / 30)
    pentominoes = tiling("pentominoes-6x10")
    sampling = timed(lambda: list(xomino.sample(pentominoes, 1000, workers=1)))
    counted = baseline("their count", counting(pentominoes, 9356))
    yield Row("1,000 samples of the pentominoes on 6×10", sampling, counted, 1 / 10)


def _aztec_diamond(order: int) -> xomino.Tiling:
    offsets = [abs(2 * index + 1 - 2 * order) for index in range(2 * order)]
    board = ["".join("#" if row + column <= 2 * order else "." for column in offsets) for row in offsets]
    return xomino.Tiling(board=board, pieces=[{"set": "dominoes", "count": "any"}])


def _plane_partitions(side: int) -> int:
    """MacMahon's formula for the lozenge tilings of a regular hexagon."""
    return int(prod(Fraction(i + j + side + 1, i + j + 1) for i, j in product(range(side), repeat=2)))


def planar_matchings() -> Iterator[Row]:
    """Dominoes and lozenges"""
    square = xomino.Tiling(size=(16, 16), pieces=[{"set": "dominoes", "count": "any"}])
    hexagon = xomino.Tiling(grid="triangle", size="hexagon:20", pieces=[{"shape": "^v", "count": "any"}])
    diamond = _aztec_diamond(40)
    for words, puzzle, count in (
        ("dominoes on 16×16", square, 2444888770250892795802079170816),
        ("lozenges on the hexagon of side 20", hexagon, _plane_partitions(20)),
        ("dominoes on the Aztec diamond of order 40", diamond, 2**820),
    ):
        yield Row(f"counting {words}", counting(puzzle, count), peers.kasteleyn(puzzle, count), 1)
    counted = baseline("its count", counting(diamond, 2**820))
    yield Row("one sample of that diamond", timed(lambda: list(xomino.sample(diamond, 1, workers=1))), counted)
    frequencies = timed(lambda: xomino.count(diamond, by="placements", workers=1))
    yield Row("how often each placement occurs in it", frequencies, counted)
