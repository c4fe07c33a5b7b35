"""A flip game as /v1/read shows it, so that a client needs no parser and no table of rules."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...core.fields import Array
from .puzzle import Flip
from .replay import play
from .wiring import Links

_MOST_CELLS = 200 * 200


def _flat(values: Array, missing: Array | None = None) -> list[int | None]:
    return (values if missing is None else np.where(missing, np.array(None), values)).ravel().tolist()


def view(flip: Flip) -> dict[str, Any] | None:
    game, wiring = flip.game, flip.game.wiring
    is_flat = game.grid is None or (game.grid.has_alike_axes and game.lights.ndim == 2 and isinstance(flip.wrap, bool))
    if not is_flat or game.variations or game.lights.size > _MOST_CELLS or game.states >= 1 << 31:
        return None
    locked = np.zeros(game.button_shape, bool) if game.locked is None else game.locked
    if game.holes is not None and game.holes.shape == locked.shape:
        locked = locked & ~game.holes
    shown = {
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
        amounts = wiring.amounts % game.states if game.states else wiring.amounts
        return shown | {"links": np.column_stack([wiring.buttons, wiring.lights, amounts]).tolist()}
    return shown | {"offsets": wiring}
