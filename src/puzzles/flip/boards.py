"""Builds a flip game with other lights, as analyzing and generating both do."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.fields import Array
from ...geometry import Grid
from .game import Game
from .puzzle import Flip
from .replay import play


def picture_of(game: Game, states: Array, free: Array | None = None) -> Any:
    """The states as a problem file would have them."""
    cells = states.astype(object)
    for mask, symbol in ((free, "?"), (game.holes, "_")):
        if mask is not None:
            cells[mask] = symbol
    if game.grid and game.grid.parity:
        _say_the_parity(game.grid, cells)
    if cells.ndim != 2 or not 0 < game.states <= 10:
        return cells.tolist()
    is_spaced = cells.shape[1] <= 50 and not (game.grid and game.grid.is_typed_by_column)
    gap = " " if is_spaced else ""
    return "".join(gap.join(map(str, row)) + "\n" for row in cells.tolist())


def _say_the_parity(grid: Grid, cells: Array) -> None:
    """Writes the lights that are off or on as arrows, since digits do not show which way a triangle points."""
    places = [tuple(at) for at in np.argwhere((cells == 0) | (cells == 1)).tolist()]
    if not places:
        raise InputError("this board cannot be written with digits; draw it so that [0, 0] would point up", "board")
    for at in places:
        cells[at] = [arrow for arrow, phase in grid.arrows.items() if phase == grid.phase(at)][cells[at]]


def goal_word(game: Game) -> str:
    """The name of a goal that is no picture."""
    if game.goal is None:
        return "uniform"
    return ("off", "on")[int(game.goal)]


def with_lights(flip: Flip, lights: Array, **changes: Any) -> Flip:
    """The same game from another start, with nothing pressed yet."""
    game = flip.game
    dropped = ("size", "symbols", "pressed", "expect", "name", "description")
    fields = {name: value for name, value in flip.to_dict().items() if name not in dropped}
    fields["board" if game.grid else "lights"] = picture_of(game, lights)
    if flip.symbols is not None and game.states > 2 and game.moduli is None:
        fields["states"] = game.states  # which the symbols may have implied
    if flip.symbols is not None and isinstance(game.goal, np.ndarray):
        fields["goal"] = picture_of(game, game.goal, game.free)
    elif flip.symbols is not None and "goal" in fields:
        fields["goal"] = goal_word(game)
    return Flip.from_fields(fields | changes)


def states_of(game: Game) -> Array | int:
    """The number of states: one for all lights, or an array with one for each."""
    return game.states if game.moduli is None else game.moduli


def before(flip: Flip, presses: Array) -> Array:
    """The lights from which these presses reach the goal; under `uniform`, all 0."""
    game = flip.game
    added = play(replace(game, lights=np.zeros_like(game.lights), pressed=None), presses).astype(np.int64)
    lights: Array = ((0 if game.goal is None else game.goal) - added) % states_of(game)
    return lights
