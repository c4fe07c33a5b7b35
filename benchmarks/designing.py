"""Sweeping, listing, taking apart and generating."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

import xomino
from xomino.core.question import Listing
from xomino.core.settings import Settings
from xomino.engine import run

from . import needs
from .measure import COMMAND, best_of, counting, running
from .peers.packers import burrtools
from .puzzles import tiling
from .rows import Row, baseline


def designing() -> Iterator[Row]:
    """Sweeping, listing and generating"""
    count = [*COMMAND, "count", "--workers", "1"]
    year, day = running([*count, "examples/calendar.toml"]), running([*count, "problems/tiling/puzzle-a-day.toml"])
    yield Row(
        "the command that counts all 372 dates of A-Puzzle-A-Day", year, baseline("that for one date", day), 1 / 20
    )

    pentominoes = tiling("pentominoes-6x10")

    def listing() -> float:
        fresh = pentominoes.model_copy()  # which has replayed no placement yet
        result = run(fresh, Listing(distinct=True), Settings(workers=1), visit=lambda one: None)
        assert result.distinct == 2339, result
        return result.seconds

    counted = baseline("counting them", counting(pentominoes, 9356, 2339))
    yield Row("listing and checking the 2,339 distinct pentomino tilings of 6×10", best_of(listing), counted, 1 / 10)

    def generating(seed: int) -> tuple[float, float]:
        started = perf_counter()
        cube = xomino.generate("tiling", size=(4, 4, 4), piece_count=5, level=4, unique=True, seed=seed)
        seconds = perf_counter() - started
        assert (xomino.solve(cube, disassemble=True).level or 0) >= 4
        return seconds, best_of(partial(_taking_apart, cube, 1, 1), 0.3)

    slowest, checking = max(map(generating, range(5)))
    work = "generating a 4×4×4 cube of five pieces, with one solution of level 4 or more: the slowest of five seeds"
    yield Row(work, slowest, baseline("checking that cube", checking))


def _taking_apart(puzzle: xomino.Puzzle, assemblies: int, separable: int) -> float:
    result = xomino.count(puzzle, disassemble=True, workers=1)
    assert (result.distinct, result.separable) == (assemblies, separable), result
    return result.seconds


def _burrs(path: Path) -> Iterator[Row]:
    found = xomino.count(xomino.load(path), disassemble=True, workers=1)
    peer = burrtools(path, found.distinct, found.separable)
    ours = best_of(lambda: _taking_apart(xomino.load(path), found.distinct, found.separable), 3)
    yield Row(
        f"`{path.stem}`: {found.distinct:,} assemblies, of which {found.separable:,} can come apart", ours, peer, 1
    )
    yield Row("the same, as a whole command", running([*COMMAND, "count", path, "--disassemble", "--workers", 1]), peer)


def taking_apart() -> Iterator[Row]:
    """Taking apart"""
    needs.programs("burrTxt")
    burrs, [arnes_cube] = needs.files("XOMINO_BURRS"), needs.files("XOMINO_ARNES_CUBE")  # not ours to bundle
    for path in burrs:
        yield from _burrs(path)
    result = xomino.count(xomino.load(arnes_cube), "native", distinct=True, workers=1)
    assert result.distinct == 352, result  # as BurrTools stored in the file
    work = "only finding the 352 assemblies of Arne's Cube, which has 216 variable cells"
    yield Row(work, result.seconds, burrtools(arnes_cube, 352), 1)
