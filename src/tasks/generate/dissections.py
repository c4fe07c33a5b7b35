"""Makes a tiling by cutting its board into pieces."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from operator import eq
from string import ascii_uppercase
from typing import Any

import numpy as np

from ..._kernels import Stop
from ...core import caps
from ...core.errors import InputError
from ...core.fields import Position
from ...core.question import Count, Listing
from ...core.settings import Settings
from ...engine import run
from ...formats.migrations import settled
from ...formats.tatham import SeededRandom
from ...geometry import Grid
from ...pieces import Piece
from ...puzzles.tiling.layout import Layout
from ...puzzles.tiling.puzzle import Tiling
from ...puzzles.tiling.replay import likeness_of, mirror_image
from .sampling import shuffled

_MOST_CUTS = 400


def random_dissection(
    fields: dict[str, Any], rng: SeededRandom, stop: Stop, unique: bool = False, piece_size: int | None = None
) -> Tiling:
    if "pieces" in fields:
        raise InputError("these are cut from the board; to keep given ones, generate `from` their tiling", "pieces")
    if fields.get("rules"):
        raise InputError("a tiling with `rules` cannot be generated")
    if "board" not in fields:
        fields.setdefault("size", (6, 6))
    if fields.get("checkered"):
        fields.setdefault("orient", "rotate")
    layout = settled({**fields, "kind": "tiling", "pieces": [{"cells": [[0, 0]]}]}).layout  # the board alone
    cells = list(map(tuple, np.argwhere(layout.cells).tolist()))
    caps.enforce(len(cells), caps.UNIQUE_CELLS if unique else caps.PIECES, "cells to cut")
    for attempt in range(_MOST_CUTS):
        size = piece_size or min(5 + attempt // 20, max(1, len(cells) // 2))
        shapes = shuffled(rng, [_drawn(region, layout) for region in _cut(layout.grid, cells, size, rng)])
        names = ascii_uppercase if len(shapes) <= len(ascii_uppercase) else range(1, len(shapes) + 1)
        pieces = tuple(Piece(name=str(name), shape=shape) for name, shape in zip(names, shapes, strict=False))
        tiling = Tiling(**fields, pieces=pieces)
        if not unique:
            return tiling
        if _is_unique(tiling, stop):
            return tiling.model_copy(update={"expect": {"status": "feasible", "distinct": 1}})
    raise InputError(f"none of {_MOST_CUTS} cuts has just one solution; try larger pieces with --piece-size", "unique")


def _cut(grid: Grid, cells: list[Position], size: int, rng: SeededRandom) -> list[list[Position]]:
    """Grows each piece from the first cell left. One that is cut off small joins a neighbor."""
    owner: dict[Position, list[Position] | None] = dict.fromkeys(cells)
    regions = []

    def around(region: list[Position]) -> list[Position]:
        return [near for cell in region for near in _by_axis(cell, grid.around(cell)) if near in owner]

    for cell in cells:
        if owner[cell] is not None:
            continue
        region = owner[cell] = [cell]
        while len(region) < size and (free := [near for near in around(region) if owner[near] is None]):
            region.append(free[rng.below(len(free))])
            owner[region[-1]] = region
        others = [other for near in around(region) if (other := owner[near]) is not None and other is not region]
        if 2 * len(region) <= size and others:
            host = min(others, key=len)
            host += region
            owner |= dict.fromkeys(region, host)
        else:
            regions.append(region)
    return regions


def _by_axis(cell: Position, neighbors: list[Position]) -> list[Position]:
    """An order that does not rest on the grid's table, since a seed must always give the same cut."""
    return sorted(neighbors, key=lambda near: (list(map(eq, near, cell)), near))


def _drawn(region: list[Position], layout: Layout) -> Any:
    cells = np.array(replace(layout.grid, parity=0).fitted(region, layout.grid.parity))
    box = np.full(cells.max(axis=0) + 1, ".")
    box[tuple(cells.T)] = [layout.color_names[layout.colors[cell]] or "#" for cell in region]
    if box.ndim == 2:
        return ["".join(row) for row in box.tolist()]
    return box.tolist() if box.shape[2] == 1 else [["".join(row) for row in layer] for layer in box.tolist()]


def _is_unique(tiling: Tiling, stop: Stop) -> bool:
    """Listing gives up as soon as there are more solutions than a board has symmetries."""
    most = len(tiling.layout.grid.symmetries(np.argwhere(tiling.layout.cells))[0])
    seen = run(tiling, Listing(limit=most + 1), Settings(), stop=stop).count or 0
    is_unique = seen <= most and run(tiling, Count(distinct=True), Settings(), stop=stop).distinct == 1
    stop.check()
    return is_unique


def dissection_key(tiling: Tiling) -> Hashable:
    """The same for two cuts of one board that give the same pieces, or their mirror images."""
    layout = tiling.layout
    stocks = layout.pieces, [mirror_image(piece, layout) for piece in layout.pieces]
    return frozenset(frozenset(Counter(likeness_of(piece, layout) for piece in stock).items()) for stock in stocks)
