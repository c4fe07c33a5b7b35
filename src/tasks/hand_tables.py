"""Tables for solving a flip game by hand."""

from __future__ import annotations

from itertools import product

import numpy as np

from .. import _kernels, caps
from .._kernels import Stop
from ..algebra.modular import orders_of
from ..engine.job import Job
from ..engine.settings import Settings
from ..errors import InputError
from ..model import Array
from ..puzzles.flip import Flip
from ..puzzles.flip_game import STENCILS
from .boards import with_lights

_MOST_INVERTED_LIGHTS, _WIDEST_CHASE, _LONGEST_CHASE = 1024, 200, 64


def inverse(flip: Flip, stop: Stop) -> list[tuple[list[int], Array | None]]:
    """For each light, the cheapest presses that add 1 to it alone, if any do."""
    game, table = flip.game, []
    caps.enforce(game.lights.size, _MOST_INVERTED_LIGHTS, "lights to invert")
    for at in np.argwhere(np.ones(game.lights.shape, bool) if game.holes is None else ~game.holes).tolist():
        lights = np.zeros(game.lights.shape, np.int64)
        lights[tuple(at)] = game.states - 1
        result = Job(with_lights(flip, lights, goal="off"), Settings(), stop).solve()
        stop.check()
        table.append((at, result.solution.presses if result.solution else None))
    return table


def chase(flip: Flip, stop: Stop) -> tuple[list[tuple[Array, Array]], bool]:
    """Last rows that chasing can leave, each with the top row that then clears it; and whether that is all of them."""
    game, states = flip.game, flip.game.states
    is_plus = (
        isinstance(game.wiring, tuple) and set(game.wiring) <= set(STENCILS["plus"]) and flip.rule in (None, "plus")
    )
    if not is_plus or game.wrap or game.locked is not None or game.free is not None or game.goal is None:
        raise InputError("chasing needs the plus rule and one goal, on a whole grid that does not wrap", "chase")
    height, width = game.lights.shape
    caps.enforce(width, _WIDEST_CHASE, "columns to chase")
    above, presses = np.zeros((width, width), object), np.eye(width, dtype=object)
    for _ in range(height):
        stop.check()
        beside = np.zeros((width, width + 2), object)
        beside[:, 1:-1] = presses
        above, presses = presses, -(above + presses + beside[:, :-2] + beside[:, 2:]) % states
    # `presses` is now what each top button, chased, takes from the last row.
    form, pivots = _kernels.howell_form(
        np.hstack([presses, np.eye(width, dtype=object)]).astype(np.uint64), states, stop
    )
    form, pivots = form[pivots < width], pivots[pivots < width]
    orders = orders_of(form, pivots, states)
    is_whole = np.prod(orders, dtype=object) <= _LONGEST_CHASE
    if is_whole:
        mixes = np.array(list(product(*map(range, orders)))[1:], np.int64).reshape(-1, len(orders) or 1)
        form = mixes[:, : len(orders)] @ form.astype(np.int64) % states
    return [(row[:width], row[width:]) for row in form], bool(is_whole)
