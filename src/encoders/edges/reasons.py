"""Short proofs, by counting sides, that an edge-matching puzzle has no solution."""

from __future__ import annotations

from collections import Counter

from ...core.errors import quoted
from ...core.numbers import counted
from ...puzzles.edges.puzzle import EdgeMatching
from ...puzzles.edges.tiles import BOTTOM, LEFT, RIGHT, SIDE_NAMES, TOP


def why_impossible(puzzle: EdgeMatching) -> str | None:
    """A reason why the sides cannot all be paired or lie outside, if counting them gives one."""
    return _by_all_sides(puzzle) or (_by_direction(puzzle) if puzzle.orient == "fixed" else None)


def _by_all_sides(puzzle: EdgeMatching) -> str | None:
    outside = 2 * sum(puzzle.size)
    inner = Counter(side for sides in puzzle.sides for side in sides)
    if puzzle.outer is not None:
        if inner[puzzle.outer] < outside:
            have = f"the tiles have only {inner[puzzle.outer]}"
            return f"the border needs {outside} sides {quoted(puzzle.outer)}, but {have}"
        inner[puzzle.outer] -= outside
    unpaired = 0
    for side, count in sorted(inner.items()):
        mate = puzzle.mate(side)
        mates = 0 if mate is None else inner[mate]
        left_over = count % 2 if mate == side else max(0, count - mates)
        if left_over and puzzle.outer is not None:
            start = f"{counted(count, 'side')} {quoted(side)} must lie within the border"
            if mate == side:
                return f"{start}, but an odd number cannot meet in pairs"
            return f"{start}, but the tiles have {mates} to meet them"
        unpaired += left_over
    if unpaired > outside:
        return f"{unpaired} sides have no other to meet, but only {outside} lie on the outside"
    return None


def _by_direction(puzzle: EdgeMatching) -> str | None:
    """Where tiles cannot turn, a top meets only a bottom, and a left side only a right one."""
    rows, columns = puzzle.size
    for near, far, outside in ((TOP, BOTTOM, columns), (LEFT, RIGHT, rows)):
        met = Counter(puzzle.mate(sides[far]) for sides in puzzle.sides)
        unpaired = sum(max(0, count - met[side]) for side, count in Counter(s[near] for s in puzzle.sides).items())
        if unpaired > outside:
            start = f"{unpaired} {SIDE_NAMES[near]} sides have no {SIDE_NAMES[far]} side to meet"
            return f"{start}, but the {SIDE_NAMES[near]} of the board has room for {outside}"
    return None
