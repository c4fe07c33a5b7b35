"""Lays a tiling's pieces by its rules, to check an answer. Shares nothing with the encoder."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...core.errors import InputError, Violation, quoted, unknown
from ...core.fields import Position
from ...geometry import plain
from ...pieces import Shape
from .layout import Layout
from .rules import Laid, Table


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
    _check_rules(layout, placements)
    objectives = {
        "most-cells": empty,
        "most-pieces": sum(piece.most or 0 for piece in layout.pieces) - len(placements),
        "fewest-pieces": len(placements),
        "cheapest": sum(piece.cost * used[piece.name] for piece in layout.pieces),
    }
    return objectives.get(layout.goal)


def _check_rules(layout: Layout, placements: Sequence[Laid]) -> None:
    if not layout.rules:
        return
    table = Table(layout.grid, list(map(tuple, np.argwhere(layout.cells).tolist())), placements)
    for rule in layout.rules:
        for breach in rule.breaches(table):
            raise Violation(f"{rule.title} is broken: {breach}")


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
    poses = {name: poses_of(pieces[name], layout) for name in {name for name, _ in placements}}
    meets = layout.meets.tolist()
    for name, cells in placements:
        for cell in cells:
            if cell not in board:
                raise Violation(f"piece {name} lies off the board at {quoted(list(cell))}")
            if cell in covered:
                raise Violation(f"pieces {covered[cell]} and {name} overlap at {list(cell)}")
            covered[cell] = name
        colorings = plain.colorings_on(layout.grid, poses[name], cells) if cells else []
        if not colorings:
            raise Violation(f"piece {name} has the wrong shape, or is turned as it may not be")
        if not any(all(meets[color][board[at]] for at, color in each.items() if color) for each in colorings):
            raise Violation(f"piece {name} lies on the wrong colors")
    return covered


def poses_of(piece: Shape, layout: Layout) -> plain.Poses:
    return plain.poses(layout.grid, piece.cells, piece.colors, piece.orient, layout.backs)
