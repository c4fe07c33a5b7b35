"""Sweeping, listing and taking apart."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import xomino
from xomino.core.question import Listing
from xomino.core.settings import Settings
from xomino.engine import run
from xomino.render.words import duration

from .covers import counting, tiling
from .measure import COMMAND, Row, best_of, running, within


def designing() -> Iterator[Row]:
    """Sweeping and listing"""
    count = [*COMMAND, "count", "--workers", "1"]
    year, day = running([*count, "examples/calendar.toml"]), running([*count, "problems/tiling/puzzle-a-day.toml"])
    yield within("the command that counts all 372 dates of A-Puzzle-A-Day", year, "the command for one date", day, 20)

    pentominoes = tiling("pentominoes-6x10")

    def listing() -> float:
        fresh = pentominoes.model_copy()  # which has replayed no placement yet
        result = run(fresh, Listing(distinct=True), Settings(workers=1), visit=lambda one: None)
        assert result.distinct == 2339, result
        return result.seconds

    counted = counting(pentominoes, 9356, 2339)
    yield within("listing the 2,339 distinct 6×10, each replayed", best_of(listing), "counting them", counted, 10)


def interlocking() -> Iterator[Row]:
    """Designing solids"""
    times = []
    for seed in range(5):
        started = perf_counter()
        cube = xomino.generate("tiling", size=(4, 4, 4), piece_count=5, level=4, unique=True, seed=seed)
        times.append(perf_counter() - started)
        assert xomino.count(cube, distinct=True).distinct == 1
        assert (xomino.solve(cube, disassemble=True).level or 0) >= 4
    work = "generating a 4×4×4 cube of five pieces, with one solution and level 4 or more: the slowest of five seeds"
    yield Row(work, duration(max(times)), is_met=max(times) <= 300)


def taking_apart() -> Iterator[Row]:
    """Taking apart"""
    for path in os.environ.get("XOMINO_BURRS", "").split(os.pathsep):
        if path:
            yield _burrs(Path(path))


def _burrs(path: Path) -> Row:
    """BurrTools' examples, and other designers' burrs, are not ours to bundle."""
    burrs = xomino.load(path)
    found = xomino.count(burrs, disassemble=True, workers=1)

    def disassembling() -> float:
        result = xomino.count(burrs, disassemble=True, workers=1)
        assert (result.distinct, result.separable) == (found.distinct, found.separable), result
        return result.seconds

    def only_counting() -> float:
        result = xomino.count(burrs, distinct=True, workers=1)
        assert result.distinct == found.distinct, result
        return result.seconds

    work = (
        f"finding the {found.distinct:,} assemblies of `{path.stem}`, and the {found.separable:,} that can come apart"
    )
    return within(work, best_of(disassembling, 3), "only counting them", best_of(only_counting), 5)
