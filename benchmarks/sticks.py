"""Polysticks."""

from __future__ import annotations

from collections.abc import Iterator

import xomino

from . import peers
from .covers import counting
from .measure import Row, faster

_LIMIT = 60  # seconds, for a peer


def sticks() -> Iterator[Row]:
    """Polysticks"""
    puzzle = xomino.Tiling(size=(5, 5), pieces=[{"set": "tetrasticks", "count": [0, 1]}])
    ours = counting(puzzle, 14_360, 1_795)
    name, peer = peers.exact_cover(puzzle, 14_360, _LIMIT)
    if peer >= _LIMIT:
        name = f"miniexact and xcover, both cut off at {_LIMIT} s"
    yield faster("15 of the 16 tetrasticks on 5×5 (14,360; 1,795 distinct)", ours, name, min(peer, _LIMIT), 10)
