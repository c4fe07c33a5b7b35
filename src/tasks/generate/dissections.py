"""Makes a tiling by a random dissection of its board: the parts become the pieces, so it has a solution."""

from __future__ import annotations

from collections import Counter, defaultdict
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
from ...geometry import GRIDS, Grid, Square
from ...pictures.sticks import drawn_sticks
from ...pieces import Piece
from ...puzzles.tiling.layout import Layout
from ...puzzles.tiling.puzzle import Tiling
from ...puzzles.tiling.replay import likeness_of, mirror_image
from .sampling import shuffled

_MOST_ATTEMPTS = 400


def random_dissection(
    fields: dict[str, Any], rng: SeededRandom, stop: Stop, unique: bool = False, piece_size: int | None = None
) -> Tiling:
    """A tiling whose pieces have about `piece_size` cells; if `unique`, with one solution up to symmetry."""
    if "pieces" in fields:
        raise InputError("these are cut from the board; to keep given ones, generate `from` their tiling", "pieces")
    if fields.get("rules"):
        raise InputError("a tiling with `rules` cannot be generated")
    if "board" not in fields:
        fields.setdefault("size", (6, 6))
    if fields.get("checkered"):
        fields.setdefault("orient", "rotate")
    # Any piece serves to read the board alone. The first cell of a block is one that its grid can have.
    grid = GRIDS.get(str(fields.get("grid")).strip().lower(), Square)
    dimensions = grid.possible_dimensions[0]
    cell = np.argwhere(grid(dimensions).block((1,) * dimensions, False))[0].tolist()
    layout = settled({**fields, "kind": "tiling", "pieces": [{"cells": [cell]}]}).layout
    cells = list(map(tuple, np.argwhere(layout.cells).tolist()))
    caps.enforce(len(cells), caps.UNIQUE_CELLS if unique else caps.PIECES, "cells to cut")
    for attempt in range(_MOST_ATTEMPTS):
        # Larger pieces fit in fewer ways, so they grow while no dissection has a unique solution.
        size = piece_size or min(5 + attempt // 20, max(1, len(cells) // 2))
        shapes = shuffled(rng, [_picture_of(region, layout) for region in _dissect(layout.grid, cells, size, rng)])
        names = ascii_uppercase if len(shapes) <= len(ascii_uppercase) else range(1, len(shapes) + 1)
        pieces = tuple(Piece(name=str(name), shape=shape) for name, shape in zip(names, shapes, strict=False))
        tiling = Tiling(**fields, pieces=pieces)
        if not unique:
            return tiling
        if _is_unique(tiling, stop):
            return tiling.model_copy(update={"expect": {"status": "feasible", "distinct": 1}})
    raise InputError(
        f"none of {_MOST_ATTEMPTS} cuts has just one solution; try larger pieces with --piece-size", "unique"
    )


def _dissect(grid: Grid, cells: list[Position], size: int, rng: SeededRandom) -> list[list[Position]]:
    """Divides the cells into connected regions, each grown at random from the first cell that is left.

    A region that is hemmed in at half the size or less joins its smallest neighbor.
    """
    owner: dict[Position, list[Position] | None] = dict.fromkeys(cells)
    regions = []

    # By each cell of a junction: its partner straight across, and the two cells of the other way.
    ways = defaultdict(list)
    for four in grid.junctions(np.array(cells)).tolist():
        for index in range(4):
            ways[cells[four[index]]].append([cells[four[index ^ other]] for other in (1, 2, 3)])

    def would_cross(part: list[Position], region: list[Position]) -> bool:
        """Whether the part, joined to the region, would run through a point that another region runs through."""
        return any(
            owner[across] is region and owner[left] is owner[right] and owner[left] not in (None, region, part)
            for cell in part
            for across, left, right in ways.get(cell, ())
        )

    def around(region: list[Position]) -> list[Position]:
        return [near for cell in region for near in _by_axis(cell, grid.around(cell)) if near in owner]

    for cell in cells:
        if owner[cell] is not None:
            continue
        region = owner[cell] = [cell]
        while len(region) < size:
            free = [near for near in around(region) if owner[near] is None and not would_cross([near], region)]
            if not free:
                break
            region.append(free[rng.below(len(free))])
            owner[region[-1]] = region
        others = [other for near in around(region) if (other := owner[near]) is not None and other is not region]
        others = [other for other in others if not would_cross(region, other)]
        if 2 * len(region) <= size and others:
            host = min(others, key=len)
            host += region
            owner |= dict.fromkeys(region, host)
        else:
            regions.append(region)
    return regions


def _by_axis(cell: Position, neighbors: list[Position]) -> list[Position]:
    """The neighbors in an order that does not depend on the grid's table, so that a seed keeps its dissection."""
    return sorted(neighbors, key=lambda near: (list(map(eq, near, cell)), near))


def _picture_of(region: list[Position], layout: Layout) -> Any:
    """A region as the `shape` of a piece, with the board's colors."""
    cells = np.array(replace(layout.grid, parity=0).fitted(region, layout.grid.parity))
    box = np.full(cells.max(axis=0) + 1, ".")
    box[tuple(cells.T)] = [layout.color_names[layout.colors[cell]] or "#" for cell in region]
    if layout.grid.has_junctions:
        return drawn_sticks(box.tolist())
    if box.ndim == 2:
        return ["".join(row) for row in box.tolist()]
    if box.shape[2] == 1:
        return box.tolist()
    return [["".join(row) for row in layer] for layer in box.tolist()]


def _is_unique(tiling: Tiling, stop: Stop) -> bool:
    """Whether there is one solution up to symmetry.

    One orbit has at most as many solutions as the board has symmetries, so a short listing rules out most
    tilings.
    """
    most = len(tiling.layout.grid.symmetries(np.argwhere(tiling.layout.cells))[0])
    seen = run(tiling, Listing(limit=most + 1), Settings(), stop=stop).count or 0
    is_unique = seen <= most and run(tiling, Count(distinct=True), Settings(), stop=stop).distinct == 1
    stop.check()
    return is_unique


def dissection_key(tiling: Tiling) -> Hashable:
    """A key that is equal for two dissections of one board into the same pieces, or their mirror images."""
    layout = tiling.layout
    stocks = layout.pieces, [mirror_image(piece, layout) for piece in layout.pieces]
    return frozenset(frozenset(Counter(likeness_of(piece, layout) for piece in stock).items()) for stock in stocks)
