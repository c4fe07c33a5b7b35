"""A tiling with its board and pieces spelled out cell by cell, which an edit can change."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ...core.errors import InputError, Violation
from ...core.fields import Position
from ...formats.migrations import settled
from ...geometry import Grid
from ...pieces import PieceReader, Placement, Shape, entries_of
from ...puzzles.tiling.fields import LEAVE_GAPS
from ...puzzles.tiling.layout import legend_for
from ...puzzles.tiling.puzzle import Tiling
from ...puzzles.tiling.rule_reading import is_positions
from ...puzzles.tiling.rules import InRegion
from .boards import places_of
from .state import Json

PLAIN = "#"
_REWRITTEN_FIELDS = (
    "board",
    "size",
    "symbols",
    "checkered",
    "blocked",
    "optional",
    "labels",
    "placed",
    "started",
    "pieces",
    "colors",
)
_DEFAULT_ORIENT = "unsaid"  # an orient that is left to the puzzle, and so follows the board from flat to solid

Symbols = dict[Position, str]  # for each cell, `PLAIN` or a color's letter


class TilingDraft:
    """An editable copy of a tiling. `pieces` has each piece's fields, and `shapes` its cells, both by name.

    Of a piece with several shapes, `shapes` has the first, and `further_shapes` the rest.
    """

    def __init__(self, tiling: Tiling) -> None:
        layout = tiling.layout
        self.grid = layout.grid
        self.shape = tuple(layout.cells.shape)
        self._was_cell = layout.cells
        self.fields = {name: value for name, value in tiling.to_dict().items() if name not in _REWRITTEN_FIELDS}
        self.cells = {cell: layout.color_names[layout.colors[cell]] or PLAIN for cell in _cells_of(layout.cells)}
        self.optional = set() if tiling.goal in LEAVE_GAPS else set(_cells_of(layout.optional))
        self.labels = dict(layout.labels)
        self.placed = [Placement(*each) for each in layout.placed]

        names = [""]  # the pieces are read anew, since on a plain board the layout has dropped their colors
        shapes = PieceReader(self.grid, legend_for(tiling, type(self.grid)), names, _DEFAULT_ORIENT).read(
            entries_of(tiling.pieces)
        )
        self.pieces = {shape.name: _fields_of(shape) for shape in shapes}
        self.shapes = {shape.name: _symbols_of(shape, names) for shape in shapes}
        self.further_shapes = {
            shape.name: [_symbols_of(variant, names) for variant in shape.variants()[1:]] for shape in shapes
        }
        self.rules: list[Any] = self.fields.pop("rules", [])
        for given, rule in zip(self.rules, layout.rules, strict=False):  # a grid's own rule comes last
            if not isinstance(rule, InRegion) or given.get(rule.relation) in (None, "border"):
                continue
            # A region is kept as positions, which survive a resize. A given list stays, as it may name gaps.
            if not is_positions(given[rule.relation], len(self.shape)):
                given[rule.relation] = sorted(rule.region or ())

    def places(self, shape: tuple[int, ...]) -> list[Position]:
        return _cells_of(places_of(self.grid, self._was_cell, shape))

    def resize(self, shape: tuple[int, ...]) -> None:
        """What lies within both boxes stays, and the new places get cells."""
        shapes = chain(self.shapes.values(), *self.further_shapes.values())
        is_flat = all(len({cell[:-2] for cell in cells}) == 1 for cells in shapes)
        shape = shape if is_flat else (1, *shape)[-3:]  # solid pieces need a board with layers

        def moved(cell: Position) -> Position | None:
            """The cell's position in the new box, or None if it lies outside."""
            solid = (0, *cell)[-3:]
            is_inside = all(index < side for index, side in zip(solid, (1, *shape)[-3:], strict=True))
            return solid[-len(shape) :] if is_inside else None

        def all_moved(cells: Iterable[Position]) -> list[Position]:
            return [new for cell in cells if (new := moved(cell))]

        before = set(all_moved(np.ndindex(self.shape)))
        added = set(self.places(shape)) - before
        self.cells = dict.fromkeys(added, PLAIN) | {new: it for cell, it in self.cells.items() if (new := moved(cell))}
        self.labels = {new: word for cell, word in self.labels.items() if (new := moved(cell))}
        self.optional = set(all_moved(self.optional))
        self.shape = shape
        self.placed = [Placement(name, tuple(all_moved(cells))) for name, cells in self.placed]
        for rule in self.rules:
            for name in ("within", "outside", "meets"):
                if isinstance(rule, dict) and isinstance(rule.get(name), list):
                    rule[name] = all_moved(rule[name])

    def written_pieces(self) -> list[Json]:
        written = []
        for name, fields in self.pieces.items():
            pictures = [_piece_picture(self.grid, it) for it in (self.shapes[name], *self.further_shapes.get(name, ()))]
            written.append(fields | ({"shapes": pictures} if len(pictures) > 1 else {"shape": pictures[0]}))
        return written

    def puzzle(self, **changes: Any) -> Tiling:
        """The draft as a puzzle, with these fields changed.

        Of the pieces that were laid, those stay that still fit. Settings that can have no effect are left out.
        """
        if not self.cells:
            raise InputError("the board needs a cell")
        blocked = sorted(self.labels.keys() - self.cells.keys())  # a cell that has a label stays in sight
        fields: Json = self.fields | {
            "grid": self.grid.name,
            "board": _picture(self.grid, dict.fromkeys(blocked, PLAIN) | self.cells, self.shape),
            "labels": self.labels and _rows(self.labels, self.shape, "."),
            "blocked": blocked,
            "optional": sorted(self.optional & self.cells.keys()),
            "pieces": self.written_pieces(),
            "rules": self.rules,
        }
        tiling: Tiling = settled(
            {name: value for name, value in (fields | changes).items() if value not in ([], {}, None)}
        )
        kept = _fitting(tiling, self.placed)
        return with_placed(tiling, kept) if kept else tiling


def with_placed(tiling: Tiling, placements: Iterable[tuple[str, Sequence[Position]]]) -> Tiling:
    """The tiling with just these pieces laid, in place of any that its picture shows as started."""
    if tiling.started:
        draft = TilingDraft(tiling)
        draft.placed = []
        tiling = draft.puzzle()
    return tiling.model_copy(update={"placed": [{"piece": name, "cells": cells} for name, cells in placements]})


def with_only(tiling: Tiling, solution: Sequence[Placement]) -> Tiling:
    """A tiling that has this solution and no other. Cells that it leaves empty go, and with them the goal and rules."""
    covered = {cell for _, cells in solution for cell in cells}
    if len(covered) < tiling.layout.cells.sum():
        draft = TilingDraft(tiling)
        draft.cells = {cell: draft.cells[cell] for cell in covered}
        draft.placed = []
        for fields in draft.pieces.values():
            fields["count"] = "any"
        tiling = draft.puzzle(goal=None, rules=None, optional=None, max_empty=None)
    return with_placed(tiling, solution).model_copy(update={"expect": None})


def _fitting(tiling: Tiling, placements: Iterable[Placement]) -> list[Placement]:
    kept: list[Placement] = []
    for placement in placements:
        try:
            tiling.referee.lay([*kept, placement])
        except Violation:
            continue
        kept.append(placement)
    return kept


def _cells_of(mask: Any) -> list[Position]:
    return list(map(tuple, np.argwhere(mask).tolist()))


def _symbols_of(shape: Shape, color_names: Sequence[str]) -> Symbols:
    return {cell: color_names[color] or PLAIN for cell, color in zip(shape.cells, shape.colors, strict=True)}


def _fields_of(shape: Shape) -> Json:
    """The piece's name, and those of its fields that are not at their default."""
    count: str | int | list[int]
    if shape.most is None:
        count = "any"
    elif shape.least == shape.most:
        count = shape.most
    else:
        count = [shape.least, shape.most]
    usual = {"count": 1, "orient": _DEFAULT_ORIENT, "cost": 1, "group": None}
    own = {"count": count, "orient": shape.orient, "cost": shape.cost, "group": shape.group}
    return {"name": shape.name} | {name: value for name, value in own.items() if value != usual[name]}


def _rows(words: Mapping[Position, str], shape: Sequence[int], filler: str) -> list[list[str]]:
    """The rows of a picture, one layer after another."""
    return [[words.get((*row, column), filler) for column in range(shape[-1])] for row in np.ndindex(*shape[:-1])]


def _picture(grid: Grid, cells: Symbols, shape: Sequence[int]) -> list[Any]:
    if grid.parity:  # only an arrow can say that the triangle at the origin would point down
        if PLAIN not in cells.values():
            raise InputError("on this board of triangles, the board and each piece need a cell with no color")
        cells = {cell: "△▽"[grid.phase(cell)] if symbol == PLAIN else symbol for cell, symbol in cells.items()}
    rows: list[Any] = _rows(cells, shape, ".")
    rows = rows if shape[-1] == 1 else list(map("".join, rows))  # single letters in lists would be read as one layer
    return rows if len(shape) == 2 else [rows[first : first + shape[1]] for first in range(0, len(rows), shape[1])]


def _piece_picture(grid: Grid, cells: Symbols) -> list[Any]:
    is_flat = len({cell[:-2] for cell in cells}) == 1
    fitted = grid.fitted([cell[-2:] if is_flat else cell for cell in cells], grid.parity)
    return _picture(grid, dict(zip(fitted, cells.values(), strict=True)), np.max(fitted, axis=0) + 1)
