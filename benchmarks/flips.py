"""Flip games: two states, and then the rest of the family."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from random import Random
from statistics import median

import numpy as np

import xomino
from xomino import _kernels
from xomino.backends.native.parity.code import LOWEST, ORIGIN
from xomino.encoders.flip.equations import forget_structures
from xomino.model import Array

from .measure import best_of, memory, solving, timed
from .peers import flips as peers
from .peers.common import cpsat, together
from .puzzles import random_board, random_lights
from .rows import Peer, Row, baseline


@cache
def _the_scan() -> float:
    """Our full scan of a random code of length 1,521 and dimension 32, which has no structure to use."""
    random = np.random.default_rng(0)
    columns, weights = random.integers(0, 1 << 32, 1521, dtype=np.uint64), random.choice([-1, 1], 1521)
    return timed(lambda: _kernels.scan(columns, weights, 32, ORIGIN, LOWEST, 1, _kernels.Stop()))


def _array_to_array(lights: Array, states: int = 2) -> float:
    def solve() -> Array:
        forget_structures()
        return xomino.solve(xomino.Flip(board=lights, states=states), any=True, workers=1).solution.presses

    return timed(solve, 3)


def two_states() -> Iterator[Row]:
    """Two states"""
    board, work = random_board(19), "the fewest presses on a random 19×19"
    ours, by_hand = solving(board), best_of(lambda: peers.elimination_and_walk(board))
    yield Row(work, ours, Peer("elimination and a Gray-code walk", by_hand), 10)
    yield Row(work, ours, Peer("CryptoMiniSat", peers.cryptominisat(board)), 1000)
    walk = baseline("a Gray-code walk, scaled up", peers.gray_walk())
    yield Row("the fewest presses on a random 39×39, of 2^32 solutions", solving(random_board(39)), walk, 500)
    yield Row("the scan: the lightest of 2^32 words of a random code", _the_scan(), walk, 2000)
    for words, holes, target in (("200×200", 0, 200), ("200×200 with 5% holes", 0.05, 50)):
        board = random_board(200, holes=holes)
        yield Row(
            f"any solution of {words}", solving(board, None, any=True), Peer("M4RI", peers.m4ri_on(board)), target
        )
    dense = np.random.default_rng(0).integers(0, 1 << 64, (8192, 128), dtype=np.uint64)
    ours = timed(lambda: _kernels.eliminate(dense, _kernels.Stop()))
    yield Row("dense elimination, 8,192×8,192", ours, Peer("M4RI", best_of(lambda: peers.m4ri(dense))), 2)

    huge = np.random.default_rng(0).integers(0, 2, (10_000, 10_000), dtype=np.uint8)
    peer = Peer("the polynomial method", timed(lambda: peers.polynomial_method(huge), 3))
    yield Row("any solution of 10,000×10,000, from array to array", _array_to_array(huge), peer, 1)
    for work, fields in (
        ("10,000×10,000", "board=np.random.default_rng(0).integers(0, 2, (10000, 10000), np.uint8)"),
        ("2,000×2,000", "size=(2000, 2000)"),
        ("a torus of 2,000×2,000", "size=(2000, 2000), wrap=True"),
    ):
        yield memory(work, f"solve(xomino.Flip({fields}), any=True, workers=1)")


def large_null_spaces() -> Iterator[Row]:
    """Very many solutions"""
    scan = baseline("the scan", _the_scan())
    yield Row("79×79 scrambled by 300 presses", solving(random_board(79, presses=300)), scan, 1 / 3)
    for size, scans in ((61, 3), (65, 3), (79, 20)):
        yield Row(f"all-on {size}×{size}", solving(xomino.Flip(size=(size, size))), scan, 1 / scans)
    seconds = median(solving(random_board(79, seed=seed)) for seed in range(3))
    yield Row("random 79×79, of 2^64 solutions: the median of three", seconds, scan, 1 / 60)
    for size, power, scans in ((39, 18, 5), (44, 22, 100)):
        work = f"three states, random {size}×{size}, of 3^{power} solutions"
        yield Row(work, solving(random_board(size, 3)), scan, 1 / scans)


def _machine(seed: int) -> xomino.Flip:
    """Ten counters and 13 random buttons, with a goal that can be reached and is at most 300 for each counter."""
    random = np.random.default_rng(seed)
    matrix = random.random((10, 13)) < 0.5
    goal = matrix @ random.integers(0, 40, 13)
    if goal.max() > 300:
        return _machine(seed + 1000)
    buttons = [np.flatnonzero(column).tolist() for column in matrix.T]
    return xomino.Flip(states="unbounded", lights=[0] * 10, buttons=buttons, goal=goal)


def _shapeshifter(seed: int, side: int = 6, states: int = 3, pieces: int = 14) -> xomino.Flip:
    """Each piece has 3 to 8 cells, grown at random in a box of 4×4, and is taken off the board at a random place."""
    random, lights, shapes = Random(seed), np.zeros((side, side), np.int64), []
    for _ in range(pieces):
        cells, size = {(random.randrange(4), random.randrange(4))}, random.randint(3, 8)
        while len(cells) < size:
            (row, column), (down, right) = (
                random.choice(sorted(cells)),
                random.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]),
            )
            if 0 <= row + down < 4 and 0 <= column + right < 4:
                cells.add((row + down, column + right))
        shape = np.array(sorted(cells)) - np.min(list(cells), axis=0)
        lights[tuple((shape + [random.randrange(side - reach) for reach in shape.max(axis=0).tolist()]).T)] -= 1
        shapes.append({"cells": shape.tolist()})
    return xomino.Flip(board=lights % states, states=states, pieces=shapes)


def more_states() -> Iterator[Row]:
    """More states, and other games"""
    for states in (3, 4, 6):
        boards = [random_board(size, states) for size in range(6, 10)]
        peer = together([cpsat(board, 3, presolve=False) for board in boards])
        yield Row(f"the fewest presses with {states} states, 6×6 to 9×9 together", sum(map(solving, boards)), peer, 100)
    for size in (100, 300):
        lights = random_lights(size, 3)
        peer = Peer("chasing, with FLINT", timed(partial(peers.chase_and_flint, lights, 3), 3))
        yield Row(
            f"any solution of {size}×{size} with 3 states, from array to array", _array_to_array(lights, 3), peer, 1
        )
    yield memory("300×300 with 3 states", "solve(xomino.Flip(size=(300, 300), states=3), any=True, workers=1)")
    board = random_board(39, 3)
    buttons = solving(board.model_copy(update={"objective": "buttons"}))
    presses = baseline("the fewest presses", solving(board))
    yield Row("the fewest buttons on a random 39×39 with 3 states", buttons, presses, 1 / 3)

    machines = list(map(_machine, range(200)))
    ours = sum(xomino.solve(each, "native", workers=1).seconds for each in machines)
    yield Row("200 machines of counters", ours, together([cpsat(each, 3, presolve=False) for each in machines]), 5)
    boards = list(map(_shapeshifter, range(10)))
    ours, peer = sum(solving(board, "feasible") for board in boards), together([cpsat(board, 15) for board in boards])
    yield Row("ten boards of Shapeshifter, 6×6 with 3 states and 14 pieces", ours, peer, 5)

    analyze = partial(xomino.analyze, xomino.Flip(size=(5, 5)), worst_case=True)
    assert list(analyze().distribution) == peers.breadth_first_distribution()
    search = baseline("breadth-first search in NumPy", timed(peers.breadth_first_distribution))
    yield Row("the fewest presses for every 5×5 board", timed(analyze), search, 30)
