"""Sweeping, listing and taking apart."""

from __future__ import annotations

import os
from collections.abc import Iterator

import xomino
from xomino.core.question import Listing
from xomino.core.settings import Settings
from xomino.engine import run

from .covers import counting, tiling
from .measure import COMMAND, Row, best_of, running, within


def designing() -> Iterator[Row]:
    """Sweeping and listing"""
    count = [*COMMAND, "count", "--workers", "1"]
    year, day = running([*count, "examples/calendar.toml"]), running([*count, "problems/tiling/puzzle-a-day.toml"])
    yield within("the command that counts all 372 dates of A-Puzzle-A-Day", year, "for one date", day, 20)

    pentominoes = tiling("pentominoes-6x10")

    def listing() -> float:
        fresh = pentominoes.model_copy()  # which has replayed no placement yet
        result = run(fresh, Listing(distinct=True), Settings(workers=1), visit=lambda one: None)
        assert result.distinct == 2339, result
        return result.seconds

    counted = counting(pentominoes, 9356, 2339)
    yield within("listing the 2,339 distinct 6×10, each replayed", best_of(listing), "counting them", counted, 10)


def taking_apart() -> Iterator[Row]:
    """Taking apart"""
    path = os.environ.get("XOMINO_BURRS")
    if path:
        yield _burrs(xomino.load(path))


def _burrs(burrs: xomino.Puzzle) -> Row:
    """BurrTools' example SolidSixPieceBurrs.xmpuzzle is not ours to bundle."""

    def disassembling() -> float:
        result = xomino.count(burrs, disassemble=True, workers=1)
        assert (result.distinct, result.separable) == (588, 179), result
        return result.seconds

    def only_counting() -> float:
        result = xomino.count(burrs, distinct=True, workers=1)
        assert result.distinct == 588, result
        return result.seconds

    work = "taking apart the 588 solid six-piece burrs"
    return within(work, best_of(disassembling), "only counting them", best_of(only_counting), 5)
