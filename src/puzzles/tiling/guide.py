"""A tiling in a booklet: its rules in a player's words, and its card."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from ...core.fields import Array, Position
from ...core.numbers import counted
from ...core.result import Result
from ...pieces import Placement
from ...render.guide import Card, Figure, Guide, listed
from ...render.plan import Plan
from ...render.scene import Scene, flowed, named, titled
from ...render.words import rule_in_words
from .drawing import MOST_CELLS_DRAWN, MOST_IN_ONE_VIEW, board, paint, piece_panels, solid
from .layout import Layout
from .look import placements_of, shown_cells
from .puzzle import Tiling

_GOALS = {
    "fill": "Fill the {board} with the pieces, so that none overlap and none stick out.",
    "pack": "Fit all the pieces into the {board}, so that none overlap and none stick out. Gaps may be left.",
    "most-cells": "Fill as much of the {board} as you can. Pieces may not overlap or stick out.",
    "most-pieces": "Fit as many of the pieces into the {board} as you can. They may not overlap or stick out.",
    "fewest-pieces": "Fill the {board} with as few pieces as you can. They may not overlap or stick out.",
    "cheapest": "Fill the {board} as cheaply as you can. Pieces may not overlap or stick out.",
}
_FLAT_TURNS = {
    "free": "may be turned round, and turned over",
    "rotate": "may be turned round, but not turned over",
    "fixed": "must lie just as drawn: neither turned round nor turned over",
}
_SOLID_TURNS = {
    "free": "may be turned any way, and also used in mirror image",
    "rotate": "may be turned any way",
    "fixed": "must stand just as drawn, and may not be turned",
}
_NAMED_RULES = {
    "fault-free": "Every straight line of the grid across the board must pass through some piece.",
    "no-crossings": "No four pieces may meet at a corner.",
}


def guide(tiling: Tiling) -> Guide:
    layout = tiling.layout
    unmarked = replace(layout, placed=())
    regions = [
        titled(board(replace(unmarked, optional=_mask(layout, rule.region)), []), rule_in_words(rule.title), 16)
        for rule in layout.rules
        if rule.region and len(rule.region) < layout.cells.sum()
    ]
    figures = [
        Figure("The pieces", piece_panels(unmarked)),
        Figure("The dots mark each rule's region", regions, is_rule=True),
    ]
    return Guide(tuple(_rules(tiling)), figures)


def _mask(layout: Layout, cells: Iterable[Position]) -> Array:
    mask = np.zeros_like(layout.cells)
    mask[tuple(zip(*cells, strict=True))] = True
    return mask


def card(result: Result) -> Card:
    """The board with its given pieces and those that are left; or with its solution."""
    layout = cast(Tiling, result.puzzle).layout
    extras = piece_panels(layout) if result.solution is None else []
    unmarked = replace(layout, placed=())  # the given pieces need no rings, as a card has no others on its board
    placements = placements_of(result)
    if layout.cells.ndim == 2 or layout.cells.size > MOST_CELLS_DRAWN:
        return Card(board(unmarked, placements), extras)
    return Card(_solid_board(unmarked, placements), extras)


def _solid_board(layout: Layout, placements: Sequence[Placement]) -> Scene:
    """The solid, and beside it each layer from above, which shows what the solid hides."""
    whole = solid(layout, placements, 230, is_open=True)
    has_dots = layout.optional.any() and not layout.optional.all()
    if not placements and layout.cells.all() and not layout.colors.any() and not has_dots:
        return whole
    plan = Plan(layout.grid, shown_cells(layout), 110, (14, 28))
    paint(plan, layout, placements, None)
    names = {len(plan.layers) - 1: "top", 0: "bottom"}  # which is layer 0, as in the terminal
    layers = [named(layer, names.get(z, f"layer {z}"), 15) for z, layer in enumerate(plan.layers)]
    across = 2 if len(layers) == 4 else max(3, round(len(layers) ** 0.5))
    rows = flowed(layers, across * (max(layer.width for layer in layers) + 12), 12)
    height = max(whole.height, rows.height)
    parts = [(0.0, (height - whole.height) / 2, whole), (whole.width + 16, (height - rows.height) / 2, rows)]
    return Scene(whole.width + 16 + rows.width, height, parts=parts)


def _rules(tiling: Tiling) -> Iterator[str]:
    layout = tiling.layout
    is_solid = layout.cells.ndim == 3
    if layout.placed or tiling.difficulty is not None:
        yield "Set up the pieces that the card shows in place, and leave them there. Those left are drawn below."
    yield _GOALS[layout.goal].format(board="shape" if is_solid else "board")
    if all(piece.least == piece.most == 1 for piece in layout.pieces):
        yield "Use each piece once."
    elif all(piece.most == 1 for piece in layout.pieces):
        yield "Use each piece at most once. One that is marked 0–1 may be left out."
    else:
        yield "Use each piece once, or as often as it says beside its name."
    yield from _turns(layout, _SOLID_TURNS if is_solid else _FLAT_TURNS)
    if is_solid:
        yield "Where a card shows layers, each is seen from above."
        if any(len(piece.cells) > MOST_IN_ONE_VIEW for piece in layout.pieces):
            yield "A large piece is drawn twice, from opposite sides."
    if layout.goal == "cheapest":
        yield f"Each copy has its price: {listed([f'{piece.name} costs {piece.cost}' for piece in layout.pieces])}."
    yield from _board_rules(tiling)
    for rule in layout.rules:
        words = rule_in_words(rule.title)
        yield _NAMED_RULES.get(words, f"Keep to this rule too: {words}.")


def _turns(layout: Layout, words: dict[str, str]) -> Iterator[str]:
    names = defaultdict(list)
    for piece in layout.pieces:
        names[piece.orient].append(piece.name)
    for orient, own in names.items():
        yield f"{'A piece' if len(names) == 1 else listed(own)} {words[orient]}."
    if any(piece.others for piece in layout.pieces):
        yield "A piece that is drawn in several shapes is used in any one of them."


def _board_rules(tiling: Tiling) -> Iterator[str]:
    layout = tiling.layout
    if any(not layout.cells[cell] for cell in layout.labels):
        yield "The cells outside the board's outline, with dark lettering, must stay uncovered."
    if layout.optional.any() and not layout.optional[layout.cells].all():
        yield "A cell with a dot may stay empty."
    elif layout.optional.any() and layout.goal == "fill":
        yield "Cells may stay empty."
    if layout.max_empty is not None:
        yield f"At most {counted(layout.max_empty, 'cell')} may stay empty."
    if any(color for piece in layout.pieces for color in piece.all_colors()):
        pairs = listed([f"{own} on {below}" for own, below in tiling.matches or ()])
        allowed = f"only as follows: {pairs}" if tiling.matches is not None else "only if their colors are the same"
        yield f"A colored cell of a piece may lie on a colored cell of the board {allowed}."
        if any(piece.orient == "free" for piece in layout.pieces):
            yield f"The back of a piece has the {tiling.backs} colors."
    if tiling.wrap:
        edges = "Opposite edges" if tiling.wrap is True else f"The first and last {tiling.wrap}"
        yield f"{edges} of the board are joined: a piece may run off one and go on at the other."
