"""Counting and sampling tilings by dominoes and lozenges."""

from __future__ import annotations

from collections.abc import Iterator
from unittest.mock import patch

import xomino
from xomino.backends.native import matchings
from xomino.render.words import duration

from .covers import counting
from .measure import Row, faster, timed


def aztec_diamond(order: int) -> xomino.Tiling:
    offsets = [abs(2 * index + 1 - 2 * order) for index in range(2 * order)]
    board = ["".join("#" if row + column <= 2 * order else "." for column in offsets) for row in offsets]
    return xomino.Tiling(board=board, pieces=[{"set": "dominoes", "count": "any"}])


def _in_time(work: str, seconds: float, target: float) -> Row:
    return Row(work, duration(seconds), is_met=seconds <= target)


def planar_matchings() -> Iterator[Row]:
    """Dominoes and lozenges, by determinants"""
    small = aztec_diamond(12)
    with patch.object(matchings, "family_for", return_value=None):
        by_frontier = counting(small, 2**78)
    yield faster("the Aztec diamond of order 12", counting(small, 2**78), "the frontier count", by_frontier, 1)

    large = aztec_diamond(40)
    yield _in_time("the Aztec diamond of order 40 (2^820)", counting(large, 2**820), 2)
    yield _in_time(
        "one sample of the Aztec diamond of order 40", timed(lambda: list(xomino.sample(large, 1, workers=1))), 10
    )
    yield Row(
        "the frequencies of placements in the Aztec diamond of order 40",
        duration(timed(lambda: xomino.count(large, by="placements", workers=1))),
    )

    hexagon = xomino.Tiling(grid="triangle", size="hexagon:20", pieces=[{"shape": "^v", "count": "any"}])
    yield Row("lozenges on the hexagon of side 20", duration(timed(lambda: xomino.count(hexagon, workers=1))))
