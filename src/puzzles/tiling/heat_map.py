"""A count by placements as a heat map of the board."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

import numpy as np

from ...core.fields import Position
from ...core.result import Result
from ...geometry import Grid, Square
from ...render import palette
from ...render.heat import colored_board, heat_panels, shares_of
from ...render.plan import Plan
from ...render.scene import Scene, caption, flowed
from ...render.solid import View
from .bearings import COLORS, bearings_of
from .puzzle import Tiling


def heat_map(result: Result) -> Scene:
    """For each piece, how often it covers each cell. If there is only one piece, for each way that it lies."""
    layout = cast(Tiling, result.puzzle).layout
    rows = result.by_placements or []
    total = result.count or 1
    names = [row["piece"] for row in rows]
    if len(set(names)) != 1:
        shares = shares_of(names, rows, total, layout.cells.shape)
        meaning = "share of the solutions in which the piece covers the cell"
        return heat_panels(layout.grid, layout.cells, shares, meaning)

    placements = [list(map(tuple, row["cells"])) for row in rows]
    bearings = bearings_of(layout.grid, placements)
    # Of each way, the placement that spans the least, since that one crosses no seam.
    examples: dict[int, list[Position]] = {}
    for bearing, cells in zip(bearings, placements, strict=True):
        if bearing not in examples or (layout.grid.periods and _span(cells) < _span(examples[bearing])):
            examples[bearing] = cells
    titles = [_title(layout.grid, bearing, examples[bearing]) for bearing in range(len(examples))]
    shares = shares_of([titles[bearing] for bearing in bearings], rows, total, layout.cells.shape)
    shares = {title: shares[title] for title in titles}

    def key(title: str) -> Scene:
        bearing = titles.index(title)
        color = COLORS[bearing] if len(titles) <= len(COLORS) else palette.DARK_SQUARE
        return _key(layout.grid, examples[bearing], color)

    meaning = "share of the solutions in which a piece that lies this way covers the cell"
    panels = heat_panels(layout.grid, layout.cells, shares, meaning, key)
    if len(shares) > len(COLORS):
        return panels
    weights = np.stack([*shares.values(), 1 - sum(shares.values())], axis=-1)
    colors = np.array([palette.rgb(color) for color in (*COLORS[: len(shares)], palette.EMPTY)])
    blend = colored_board(layout.grid, layout.cells, weights @ colors, 640)
    words = caption(
        "Each way that the piece lies has the color shown below. Where that is pure, the solutions agree.", 640, 12
    )
    return flowed([blend, words, panels], 0)


def _span(cells: list[Position]) -> int:
    return sum(max(axis) - min(axis) for axis in zip(*cells, strict=True))


def _title(grid: Grid, bearing: int, cells: list[Position]) -> str:
    """Two ways of a domino look alike, so its title says whether its first cell's coordinates have an even sum."""
    if isinstance(grid, Square) and len(cells) == 2 and _span(cells) == 1:
        return f"way {bearing + 1}: {'odd' if sum(min(cells)) % 2 else 'even'} start"
    return f"way {bearing + 1}"


def _key(grid: Grid, cells: list[Position], color: str) -> Scene:
    """The piece as it lies on these cells, in this color."""
    if not grid.is_layered:
        return View(grid, cells, 60).scene(dict.fromkeys(cells, color))
    positions = np.array(cells)
    if positions.shape[1] == 3:  # leave out the empty layers below it
        positions[:, 0] -= positions[:, 0].min()
    is_cell = np.zeros(positions.max(axis=0) + 1, bool)
    is_cell[tuple(positions.T)] = True
    plan = Plan(replace(grid, periods=()), is_cell, 100, (2, 13))
    for cell in plan.cells:
        plan.add(cell, plan.tile(cell, 1, color, palette.INK, 0.6))
    return plan.scene(has_titles=False)
