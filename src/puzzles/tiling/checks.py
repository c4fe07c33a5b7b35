"""Refuses a tiling in which a field can have no effect, or that has two readings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.errors import Choice, InputError, path_of
from ...core.fields import plain
from ...pieces import Entry, entries_of
from ...pieces.legends import NO_CELL, OPTIONAL
from ...pieces.reading import own_orient
from .colors import check_colors
from .fields import LEAVE_GAPS, RuleFields, TilingFields
from .layout import Layout, is_drawn_by_started, redrawn_board, started_picture, typed_board
from .rule_reading import is_picture


def check(tiling: TilingFields, layout: Layout) -> None:
    """Raises `InputError` for the first field that has no effect or is ambiguous."""
    entries = entries_of(tiling.pieces)
    check_colors(tiling, layout)
    _check_costs(tiling, entries)
    _check_empty_cells(tiling, layout)
    _check_orient(tiling, entries)
    _check_symbols(tiling, layout, entries)
    _check_started(tiling, layout)
    _check_layers(tiling, layout)


def _check_costs(tiling: TilingFields, entries: Sequence[Entry]) -> None:
    paths = [f"{path_of(place)}.cost" for place, piece in entries if piece.cost != 1]
    if paths and tiling.goal != "cheapest":
        cause = f'a cost plays no part when the goal is {tiling.goal}; say goal = "cheapest", or leave `cost` out'
        choices = [Choice("costs play no part", dict.fromkeys(paths)), Choice("the least cost", {"goal": "cheapest"})]
        raise InputError(cause, paths[0], code="no-effect", choices=choices)


def _check_empty_cells(tiling: TilingFields, layout: Layout) -> None:
    """Refuses `max_empty` where no cell may stay empty, and optional cells where every cell may."""
    if tiling.max_empty and not layout.optional.any():
        cause = 'no cell may stay empty; say goal = "pack" or mark cells as `optional`, or leave `max_empty` out'
        choices = [
            Choice("every cell is filled", {"max_empty": None}),
            Choice("any cell may stay empty", {"goal": "pack"}),
        ]
        raise InputError(cause, "max_empty", code="no-effect", choices=choices)
    if tiling.goal not in LEAVE_GAPS:
        return
    cause = f'under {tiling.goal} every cell may stay empty; if only these may, say goal = "fill", and if not, '
    only_these = Choice("only these may stay empty", {"goal": "fill"})
    if tiling.optional:
        choices = [Choice("any cell may stay empty", {"optional": None}), only_these]
        raise InputError(f"{cause}leave `optional` out", "optional", code="no-effect", choices=choices)
    if tiling.board is not None and not is_drawn_by_started(tiling):
        board = typed_board(tiling, layout)
        if (board == OPTIONAL).any():
            position = np.argwhere(board == OPTIONAL)[0]
            redrawn = redrawn_board(tiling, layout, np.where(board == OPTIONAL, 0, board))
            choices = [Choice("any cell may stay empty", {"board": redrawn}), only_these]
            cause += "type them as plain cells"
            raise InputError(cause, "board", code="no-effect", position=position, choices=choices)


def _check_orient(tiling: TilingFields, entries: Sequence[Entry]) -> None:
    """Refuses an `orient` that every piece overrides."""
    own = {own_orient(piece) or tiling.orient for _, piece in entries}
    if tiling.orient is not None and tiling.orient not in own:
        cause = "every piece or set has an `orient` of its own; give this one beside each, or leave it out"
        choices = [Choice("the pieces keep their own", {"orient": None})]
        raise InputError(cause, "orient", code="no-effect", choices=choices)


def _check_symbols(tiling: TilingFields, layout: Layout, entries: Sequence[Entry]) -> None:
    """Refuses `symbols` where the tiling has no picture."""
    if tiling.symbols is None or tiling.board is not None or started_picture(tiling) is not None:
        return
    rules = [rule for rule in tiling.rules if isinstance(rule, RuleFields)]
    regions: list[Any] = [region for rule in rules for region in (rule.within, rule.outside, rule.meets)]
    if any(piece.shape is not None or piece.shapes for _, piece in entries):
        return
    if not any(is_picture(plain(region), layout.cells.ndim) for region in regions):
        cause = "there is no picture to read with these; give a `board`, or leave `symbols` out"
        raise InputError(cause, "symbols", code="no-effect", choices=[Choice("they play no part", {"symbols": None})])


def _check_started(tiling: TilingFields, layout: Layout) -> None:
    """Refuses a `started` board that is full only because its dots were read as gaps.

    In a picture of placed pieces, people type the free cells as dots.
    """
    if not is_drawn_by_started(tiling) or sum(len(cells) for _, cells in layout.placed) < layout.cells.sum():
        return
    board = typed_board(tiling, layout)
    if (board == NO_CELL).any():
        picture = plain(started_picture(tiling))
        choices = [Choice("the board is full", {"board": redrawn_board(tiling, layout, board), "started": picture})]
        if layout.grid.has_alike_axes:
            choices.append(Choice("the gaps are free", {"board": None, "size": list(board.shape), "started": picture}))
        cause = (
            "the board has no free cell, as a dot or a blank is a gap; write a free cell as #, "
            "or if the board is full, draw its outline as `board` beside `started`"
        )
        raise InputError(cause, "started", code="ambiguous", choices=choices)


def _check_layers(tiling: TilingFields, layout: Layout) -> None:
    """Refuses a solid board whose pieces fill just one layer, since each layer was likely meant as a board."""
    if not isinstance(tiling.board, str) or layout.cells.ndim < 3 or len(layout.cells) < 2 or tiling.started:
        return
    if layout.optional.any() or any(piece.least != piece.most or piece.others for piece in layout.pieces):
        return
    area = sum(piece.least * len(piece.cells) for piece in layout.pieces)
    if area != layout.cells.sum() and area in layout.cells.sum(axis=(1, 2)):
        cause = (
            "the blank lines make this one solid board, but the pieces fill just one of its layers; "
            "make separate boards separate problems, or write the layers as lists of rows"
        )
        choices = [Choice("it is one solid", {"board": redrawn_board(tiling, layout, typed_board(tiling, layout))})]
        raise InputError(cause, "board", code="ambiguous", choices=choices)
