"""Counts that no listing can reach, and samples."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Iterator
from time import perf_counter

import numpy as np

import xomino
from xomino.render.words import duration

from . import peers
from .covers import counting, tiling
from .measure import Row, best_of, faster, peak_megabytes, timed, within

_COUNT_12X12 = 13664822582333502156627512


def _tetrominoes(rows: int, columns: int) -> xomino.Tiling:
    return xomino.Tiling(size=(rows, columns), pieces=[{"set": "tetrominoes", "count": "any"}])


def _plain_frontier(puzzle: xomino.Tiling, count: int) -> float:
    model = peers.model_of(puzzle)
    cells = model.hints.cells
    placements = sorted(sorted(option) for option in model.cover.options.only(np.arange(cells)).lists())
    masks = np.array([sum(1 << cell - each[0] for cell in each) for each in placements], np.uint64)
    starts = np.searchsorted([each[0] for each in placements], np.arange(cells + 1))
    digits = np.zeros(2, np.uint64)
    count_tilings = peers.compiled("plain_frontier.cpp").count_tilings
    count_tilings.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p]
    started = perf_counter()
    count_tilings(masks.ctypes.data, starts.ctypes.data, cells, digits.ctypes.data)
    seconds = perf_counter() - started
    assert int.from_bytes(digits.tobytes(), "little") == count
    return seconds


def frontiers() -> Iterator[Row]:
    """Counting without listing, and sampling"""
    square = _tetrominoes(12, 12)
    alone = counting(square, _COUNT_12X12)
    yield faster("tetrominoes on 12×12", alone, "the plain frontier count", _plain_frontier(square, _COUNT_12X12), 5)
    yield faster("tetrominoes on 12×12, two workers", counting(square, _COUNT_12X12, None, 2), "one worker", alone, 1.5)
    code = f"import xomino; xomino.count(xomino.loads({xomino.export(square, 'json')!r}), workers=1)"
    peak = peak_megabytes([sys.executable, "-c", code])
    yield Row("tetrominoes on 12×12: peak memory", f"{peak} MB", is_met=peak < 2000)

    long, short = (best_of(lambda n=n: xomino.count(_tetrominoes(4, n), workers=1).seconds) for n in (5000, 500))
    yield within("tetrominoes on 4×5,000", long, "4×500", short, 30)
    pentominoes = tiling("pentominoes-6x10")
    sampling = timed(lambda: list(xomino.sample(pentominoes, 1000, workers=1)))
    yield within("1,000 samples of the pentominoes on 6×10", sampling, "their count", counting(pentominoes, 9356), 10)


def largest_frontier() -> Iterator[Row]:
    """The largest count"""
    result = xomino.count(_tetrominoes(14, 14), workers=2, memory_limit=20_000)
    assert result.complete, result
    yield Row(f"tetrominoes on 14×14, two workers ({result.count:,})", duration(result.seconds))
