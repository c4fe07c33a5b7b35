"""Lays a tiling's pieces by its rules, to check an answer. Shares nothing with the encoder."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from operator import sub

from ...core.errors import InputError, Violation, quoted, unknown
from ...core.fields import Position
from .layout import Layout, Shape

Laid = tuple[str, tuple[Position, ...]]
Poses = dict[tuple[Position, ...], set[tuple[int, ...]]]  # an outline, and the ways it can be colored


def replay(layout: Layout, placements: Sequence[Laid]) -> int | None:
    """The objective of placements that reach the goal."""
    covered = _lay(layout, placements)
    used = Counter(name for name, _ in placements)
    for piece in layout.pieces:
        if used[piece.name] < piece.least:
            raise Violation(f"piece {piece.name} is used {used[piece.name]} times, but is needed {piece.least}")
    if layout.placed:
        laid = {(name, frozenset(cells)) for name, cells in placements}
        for name, cells in layout.placed:
            if (name, frozenset(cells)) not in laid:
                raise Violation(f"the placed piece {name} has moved")
    empty = int(layout.cells.sum()) - len(covered)
    if empty:
        for cell in zip(*(axis.tolist() for axis in (layout.cells & ~layout.optional).nonzero()), strict=True):
            if cell not in covered:
                raise Violation(f"cell {list(cell)} is left empty")
    if layout.max_empty is not None and empty > layout.max_empty:
        raise Violation(f"{empty} cells are left empty, but at most {layout.max_empty} may be")
    return {"most-cells": empty, "fewest-pieces": len(placements)}.get(layout.goal)


def check_placed(layout: Layout) -> None:
    try:
        if layout.placed:
            _lay(layout, layout.placed)
    except Violation as violation:
        raise InputError(str(violation), "placed") from None


def _lay(layout: Layout, placements: Sequence[Laid]) -> dict[Position, str]:
    """Which piece covers each cell."""
    positions = zip(*(axis.tolist() for axis in layout.cells.nonzero()), strict=True)
    board = dict(zip(positions, layout.colors[layout.cells].tolist(), strict=True))
    pieces = {piece.name: piece for piece in layout.pieces}
    covered: dict[Position, str] = {}
    for name, times in Counter(name for name, _ in placements).items():
        if name not in pieces:
            raise Violation(unknown("piece", name, pieces))
        if (most := pieces[name].most) is not None and times > most:
            raise Violation(f"piece {name} is used {times} times, but its count is at most {most}")
    poses = {name: poses_of(pieces[name], layout.backs) for name in {name for name, _ in placements}}
    meets = layout.meets.tolist()
    for name, cells in placements:
        for cell in cells:
            if cell not in board:
                raise Violation(f"piece {name} lies off the board at {quoted(list(cell))}")
            if cell in covered:
                raise Violation(f"pieces {covered[cell]} and {name} overlap at {list(cell)}")
            covered[cell] = name
        ordered = sorted(cells)
        colorings = poses[name].get(outline(ordered))
        if colorings is None:
            raise Violation(f"piece {name} has the wrong shape, or is turned as it may not be")
        if not any(
            not any(colors) or all(meets[color][board[at]] for color, at in zip(colors, ordered, strict=True))
            for colors in colorings
        ):
            raise Violation(f"piece {name} lies on the wrong colors")
    return covered


def outline(ordered: Sequence[Position]) -> tuple[Position, ...]:
    """Sorted cells, as seen from the first."""
    return tuple([tuple(map(sub, cell, ordered[0])) for cell in ordered])


def poses_of(piece: Shape, backs: tuple[int, ...]) -> Poses:
    return _poses(piece.cells, piece.colors, piece.orient, backs)


@lru_cache(256)
def _poses(cells: tuple[Position, ...], colors: tuple[int, ...], orient: str, backs: tuple[int, ...]) -> Poses:
    """All that quarter turns, and turning over if that is allowed, can make of the piece."""
    poses: Poses = {}
    waiting = [list(zip(cells, colors, strict=True))]
    while waiting:
        pose = sorted(waiting.pop())
        seen = poses.setdefault(outline([at for at, _ in pose]), set())
        if (coloring := tuple(color for _, color in pose)) in seen:
            continue
        seen.add(coloring)
        if orient != "fixed":
            waiting.append([((*at[:-2], at[-1], -at[-2]), color) for at, color in pose])
            if len(cells[0]) == 3:
                waiting.append([((at[1], -at[0], at[2]), color) for at, color in pose])
        if orient == "free":
            waiting.append([((*at[:-1], -at[-1]), backs[color]) for at, color in pose])
    return poses
