"""Flip games: two states, and then the rest of the family."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import cache
from statistics import median

import numpy as np

import xomino
from xomino import _kernels
from xomino.backends.native.parity.code import LOWEST, ORIGIN
from xomino.render.words import duration

from . import peers
from .measure import Row, best_of, faster, peak_megabytes, random_board, solving, timed, within


@cache
def the_scan() -> float:
    """Our full scan of a random code of length 1,521 and dimension 32, which has no structure to use."""
    random = np.random.default_rng(0)
    columns, weights = random.integers(0, 1 << 32, 1521, dtype=np.uint64), random.choice([-1, 1], 1521)
    return timed(lambda: _kernels.scan(columns, weights, 32, ORIGIN, LOWEST, 1, _kernels.Stop()))


def _memory(work: str, puzzle: str) -> Row:
    """The peak memory of a new process that solves `puzzle`, which is a Python expression."""
    code = f"import numpy as np, xomino; assert xomino.solve({puzzle}, any=True, workers=1).status != 'unknown'"
    peak = peak_megabytes([sys.executable, "-c", code])
    return Row(f"{work}: peak memory", f"{peak} MB", is_met=peak < 1024)


def two_states() -> Iterator[Row]:
    """Two states"""
    board, walk = random_board(19), peers.gray_walk()
    ours, by_hand = solving(board), best_of(lambda: peers.elimination_and_walk(board))
    yield faster("fewest presses, random 19×19", ours, "elimination and a Gray-code walk, in Python", by_hand, 10)
    yield faster("fewest presses, random 19×19", ours, "CryptoMiniSat", peers.cryptominisat(board), 1000)
    yield faster("fewest presses, random 39×39", solving(random_board(39)), "Gray-code walk", walk, 500)
    yield faster("the scan: a random code of length 1,521 and dimension 32", the_scan(), "Gray-code walk", walk, 2000)
    for words, holes, target in (("plain", 0, 200), ("5% holes", 0.05, 50)):
        board = random_board(200, holes=holes)
        yield faster(
            f"any solution, 200×200, {words}", solving(board, None, any=True), "M4RI", peers.m4ri_on(board), target
        )
    dense = np.random.default_rng(0).integers(0, 1 << 64, (8192, 128), dtype=np.uint64)
    ours = timed(lambda: _kernels.eliminate(dense, _kernels.Stop()))
    yield faster("dense elimination, 8,192 × 8,192", ours, "M4RI", best_of(lambda: peers.m4ri(dense)), 2)

    huge = np.random.default_rng(0).integers(0, 2, (10_000, 10_000), dtype=np.uint8)
    ours = timed(lambda: xomino.solve(xomino.Flip(board=huge), any=True, workers=1).solution.presses, 2)
    peer = timed(lambda: peers.polynomial_method(huge), 2)
    yield faster("10,000×10,000, array in and checked array out", ours, "polynomial method", peer, 1)
    yield _memory(
        "10,000×10,000", "xomino.Flip(board=np.random.default_rng(0).integers(0, 2, (10000, 10000), np.uint8))"
    )
    yield _memory("2,000×2,000", "xomino.Flip(size=(2000, 2000))")
    yield _memory("2,000×2,000 torus, by peeling", "xomino.Flip(size=(2000, 2000), wrap=True)")


def large_null_spaces() -> Iterator[Row]:
    """The fewest presses, proved, where solutions are very many"""
    yield within("79×79 scrambled by 300 presses", solving(random_board(79, presses=300)), "the scan", the_scan(), 3)
    for size, target in ((61, 3), (65, 3), (79, 20)):
        yield within(f"all-on {size}×{size}", solving(xomino.Flip(size=(size, size))), "the scan", the_scan(), target)
    seconds = median(solving(random_board(79, seed=seed)) for seed in range(3))
    yield within("random 79×79, the median of three", seconds, "the scan", the_scan(), 60)
    for size, words, target in ((39, "3^18", 5), (44, "3^22", 100)):
        seconds = solving(random_board(size, 3))
        yield within(f"three states, random {size}×{size} ({words} solutions)", seconds, "the scan", the_scan(), target)


def _plain_cpsat(puzzle: xomino.Flip, limit: float) -> float:
    return min(xomino.solve(puzzle, "cpsat", presolve=False, workers=1, time_limit=limit).seconds, limit)


def _machine(seed: int) -> xomino.Flip:
    """Ten counters and 13 random buttons, with a goal that can be reached and is at most 300 for each counter."""
    random = np.random.default_rng(seed)
    matrix = random.random((10, 13)) < 0.5
    goal = matrix @ random.integers(0, 40, 13)
    if goal.max() > 300:
        return _machine(seed + 1000)
    buttons = [np.flatnonzero(column).tolist() for column in matrix.T]
    return xomino.Flip(states="unbounded", lights=[0] * 10, buttons=buttons, goal=goal)


def more_states() -> Iterator[Row]:
    """More states, and analysis"""
    for states in (3, 4, 6):
        boards = [random_board(size, states) for size in range(6, 10)]
        ours, peer = sum(map(solving, boards)), sum(_plain_cpsat(board, 3) for board in boards)
        yield faster(
            f"fewest presses, {states} states, 6×6 to 9×9 together", ours, "CP-SAT, cut off at 3 s each", peer, 100
        )
    machines = list(map(_machine, range(200)))
    ours = best_of(lambda: sum(xomino.solve(each, "native", workers=1).seconds for each in machines))
    yield faster("200 counter machines", ours, "CP-SAT", sum(_plain_cpsat(each, 3) for each in machines), 5)

    game = xomino.Flip(size=(5, 5))
    ours, peer = timed(lambda: xomino.analyze(game, worst_case=True)), timed(peers.breadth_first_distribution)
    yield faster("the distribution over all 5×5 boards", ours, "breadth-first search in NumPy", peer, 30)
    for size in (100, 300):
        yield Row(
            f"three states, any solution, {size}×{size}", duration(solving(random_board(size, 3), None, any=True))
        )
    yield _memory("three states, 300×300", "xomino.Flip(size=(300, 300), states=3)")
