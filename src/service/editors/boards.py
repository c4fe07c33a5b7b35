"""Boards as the page gets them: a picture, and where in it each cell lies."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import ceil, cos, sin, tau
from typing import NamedTuple

import numpy as np

from ...core.fields import Array, Position
from ...geometry import Grid
from ...geometry.grid import Point
from ...render import palette
from ...render.plan import Plan
from ...render.scene import Label, Scene, Shape
from ...render.svg import svg_of
from .state import Json

MOST_CELLS = 200 * 200
CELL_SIZE = 40  # of a cell; the page scales the picture
SWATCH = 24
CIRCLE = tuple((cos(tau * step / 16) / 2, sin(tau * step / 16) / 2) for step in range(16))
# A stick's bar is too thin for a finger, so it is clicked in all the room that it has: a level one, and an upright one.
STICKS = tuple(((-x, -y), (x, -y), (x, y), (-x, y)) for x, y in ((0.6, 0.4), (0.4, 0.6)))


class Hotspot(NamedTuple):
    """A cell that can be clicked. `outline` is an index into its board's `outlines`."""

    position: Position
    center: Point
    outline: int
    words: str  # for a screen reader
    reach: Sequence[Position] = ()  # what a click here would cover


class Board(NamedTuple):
    """One layer of a board: its picture, and its cells that can be clicked."""

    title: str
    scene: Scene
    outlines: Sequence[Sequence[Point]] = ()  # about a center, for a cell 1 across
    spots: Sequence[Hotspot] = ()

    def to_json(self) -> Json:
        outlines = [
            [(round(x * CELL_SIZE, 1), round(y * CELL_SIZE, 1)) for x, y in outline] for outline in self.outlines
        ]
        cells = [(at, round(x, 1), round(y, 1), *rest) for at, (x, y), *rest in self.spots]
        return {"title": self.title, "svg": svg_of(self.scene), "outlines": outlines, "cells": cells}


def places_of(grid: Grid, is_cell: Array, shape: Sequence[int] | None = None) -> Array:
    """A mask of the positions that could hold a cell, in the board's own box or in one of this `shape`.

    On a staggered grid, such as hexagons, those are every second position: the ones with the parity of the first cell.
    """
    positions = np.moveaxis(np.indices(shape or is_cell.shape), 0, -1)
    is_in_stagger: Array = (positions[..., -2:].sum(axis=-1) - np.argwhere(is_cell)[0, -2:].sum()) % 2 == 0
    return (is_in_stagger | (not grid.is_staggered)) & grid.holds(positions)


def framed(grid: Grid, is_cell: Array) -> Plan:
    """An empty plan of the board, with its rows and columns numbered, and an outline where a cell could be added."""
    lettering = max(13, CELL_SIZE * max(is_cell.shape[-2:]) / (80 if grid.is_typed_by_column else 45))
    places = places_of(grid, is_cell)
    plan = Plan(grid, places, 0, (CELL_SIZE, CELL_SIZE), 1.9 * lettering)
    for gap in map(tuple, np.argwhere(places & ~is_cell).tolist()):
        plan.add(gap, plan.tile(gap, 0.82, palette.PAPER, palette.RULE, 1))
    for layer in np.ndindex(is_cell.shape[:-2]):
        plan.add((*layer, 0, 0), *_axis_labels(plan, layer, is_cell.shape[-2:], lettering))
    return plan


def _axis_labels(plan: Plan, layer: Position, shape: Sequence[int], size: float) -> Iterator[Label]:
    (x, _), (next_x, _) = plan.center((*layer, 0, 0)), plan.center((*layer, 0, 1))
    for row in _labeled_indices(shape[0], 1.3 * size / CELL_SIZE):
        y = sum(plan.center((*layer, row, column))[1] for column in (0, 1)) / 2
        yield Label(plan.margin / 2, y, str(row), size, palette.FAINT)
    for column in _labeled_indices(shape[1], 0.7 * size * len(str(shape[1])) / (next_x - x)):
        yield Label(plan.center((*layer, 0, column))[0], plan.margin / 2, str(column), size, palette.FAINT)


def _labeled_indices(count: int, cells_for_a_label: float) -> range:
    """Every index, every second, or a multiple of five apart, so that the labels do not overlap."""
    if cells_for_a_label <= 2:
        return range(0, count, ceil(cells_for_a_label))
    return range(0, count, 5 * ceil(cells_for_a_label / 5))


def boards_of(
    plan: Plan,
    title: str,
    words: Callable[[Position], str],
    reach: Callable[[Position], Sequence[Position]] = lambda _: (),
) -> list[Board]:
    """A board for each layer of the plan. `words` and `reach` give those fields of each cell's `Hotspot`."""
    grid = plan.grid
    spots: list[list[Hotspot]] = [[] for _ in plan.layers]
    for cell in plan.cells:
        said = f"Row {cell[-2]}, column {cell[-1]}: {words(cell)}"
        spots[cell[0] if len(cell) == 3 else 0].append(
            Hotspot(cell, plan.center(cell), grid.phase(cell), said, reach(cell))
        )
    outlines: Sequence[Sequence[Point]] = [CIRCLE] if grid.is_round else grid.outlines()
    if grid.has_junctions:
        outlines = STICKS
    titles = [title] if len(spots) == 1 else [f"Layer {layer}" for layer in range(len(spots))]
    return [Board(name, scene, outlines, own) for name, scene, own in zip(titles, plan.layers, spots, strict=True)]


def swatch(words: str, *shapes: Shape) -> Json:
    """An entry of the legend. The shapes lie about the origin."""
    centered = Scene(SWATCH, SWATCH, parts=[(SWATCH / 2, SWATCH / 2, Scene(0, 0, list(shapes)))])
    return {"words": words, "svg": svg_of(centered)}
