"""Puzzles as the page draws and edits them, so that it needs no parser and no table of rules."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..engine.result import json_safe
from ..puzzles import Puzzle
from ..puzzles.base import Array
from ..puzzles.coins import Coins
from ..puzzles.flip import Flip
from ..puzzles.flip_game import Links
from ..puzzles.flip_rules import play
from ..puzzles.tiling import Tiling
from ..puzzles.tiling_layout import Layout, Shape

_MOST_CELLS, _MOST_PIECES = 200 * 200, 200


def listed(puzzle: Puzzle) -> dict[str, Any]:
    view = None
    if isinstance(puzzle, Flip) and puzzle.game.lights.size <= _MOST_CELLS and puzzle.game.states < 1 << 31:
        view = _flip(puzzle)
    elif isinstance(puzzle, Tiling) and _is_drawable(puzzle.layout):
        view = _tiling(puzzle.layout)
    elif isinstance(puzzle, Coins) and puzzle.heads.size <= 1024:
        view = {"shape": puzzle.heads.shape, "heads": puzzle.heads.ravel().tolist()}
    return {"source": puzzle.source, "problem": json_safe(puzzle.to_dict()), "view": view}


def _flat(values: Array, missing: Array | None = None) -> list[int | None]:
    return (values if missing is None else np.where(missing, np.array(None), values)).ravel().tolist()


def _flip(flip: Flip) -> dict[str, Any]:
    game, wiring = flip.game, flip.game.wiring
    locked = np.zeros(game.button_shape, bool) if game.locked is None else game.locked
    if game.holes is not None and game.holes.shape == locked.shape:
        locked = locked & ~game.holes
    view = {
        "shape": game.lights.shape,
        "states": game.states,
        "lights": _flat(play(game), game.holes),
        "goal": _flat(game.goal, game.free)
        if isinstance(game.goal, np.ndarray)
        else {0: "off", 1: "on", None: "uniform"}[game.goal],
        "buttons": locked.size,
        "locked": np.flatnonzero(locked).tolist(),
    }
    if isinstance(wiring, Links):
        return view | {"links": np.column_stack([wiring.buttons, wiring.lights, wiring.amounts]).tolist()}
    return view | {"offsets": wiring}


def _is_drawable(layout: Layout) -> bool:
    longest = max(max(map(max, piece.cells)) for piece in layout.pieces)
    return layout.cells.size <= _MOST_CELLS and len(layout.pieces) <= _MOST_PIECES and longest < 100


def _tiling(layout: Layout) -> dict[str, Any]:
    symbols = np.array(["#", *layout.color_names[1:]])
    optional = layout.optional & (layout.goal not in ("pack", "most-cells"))

    def piece_view(piece: Shape) -> dict[str, Any]:
        count = "any" if piece.most is None else piece.most if piece.least == piece.most else [piece.least, piece.most]
        cells = [[*(0, *cell)[-3:], str(symbols[color])] for cell, color in zip(piece.cells, piece.colors, strict=True)]
        return {"name": piece.name, "cells": cells, "count": count, "orient": piece.orient}

    return {
        "shape": layout.cells.shape,
        "cells": np.where(layout.cells, symbols[layout.colors], ".").ravel().tolist(),
        "optional": np.flatnonzero(optional).tolist(),
        "pieces": [piece_view(piece) for piece in layout.pieces],
    }
