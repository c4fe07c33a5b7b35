"""Tables for solving a flip game by hand."""

from __future__ import annotations

from itertools import product

import numpy as np

from ... import _kernels
from ..._kernels import Stop
from ...algebra.modular import orders_of
from ...core import caps
from ...core.errors import InputError
from ...core.question import Solve
from ...core.settings import Settings
from ...engine import run
from ...model import Array
from ...puzzles.flip.boards import with_lights
from ...puzzles.flip.puzzle import Flip
from ...puzzles.flip.wiring import STENCILS

_LONGEST_CHASE = 64  # entries; a longer table gives only generators, which the player adds up


def inverse(flip: Flip, stop: Stop) -> list[tuple[list[int], Array | None]]:
    """For each light, the cheapest presses that add 1 to it alone, if any do."""
    game = flip.game
    table = []
    caps.enforce(game.lights.size, caps.INVERTED_LIGHTS, "lights to invert")
    for at in np.argwhere(np.ones(game.lights.shape, bool) if game.holes is None else ~game.holes).tolist():
        lights = np.zeros(game.lights.shape, np.int64)
        lights[tuple(at)] = game.states - 1
        result = run(with_lights(flip, lights, goal="off"), Solve(), Settings(), stop=stop)
        stop.check()
        table.append((at, result.solution.presses if result.solution else None))
    return table


def chase(flip: Flip, stop: Stop) -> tuple[list[tuple[Array, Array]], bool]:
    """The table for light chasing, and whether it is complete.

    To chase is to clear each row by pressing in the row below, which leaves lights only in the last row. The
    table pairs each last row that can be left with the presses in the top row after which a second chase clears
    it.
    """
    game, states = flip.game, flip.game.states
    is_plus = (
        isinstance(game.wiring, tuple) and set(game.wiring) <= set(STENCILS["plus"]) and flip.rule in (None, "plus")
    )
    if not is_plus or game.wrap or game.locked is not None or game.free is not None or game.goal is None:
        raise InputError(
            "chasing needs the plus rule and one goal, on a whole grid of squares that does not wrap", "chase"
        )
    height, width = game.lights.shape
    caps.enforce(width, caps.CHASED_COLUMNS, "columns to chase")
    # Chase all top buttons at once: row i of `presses` is what button i makes the player press in the current row.
    above, presses = np.zeros((width, width), object), np.eye(width, dtype=object)
    for _ in range(height):
        stop.check()
        beside = np.zeros((width, width + 2), object)
        beside[:, 1:-1] = presses
        above, presses = presses, -(above + presses + beside[:, :-2] + beside[:, 2:]) % states
    # `presses` is now what each top button, chased, takes from the last row.
    # Reducing it beside the identity gives generators of the last rows, each beside its top row.
    form, pivots = _kernels.howell_form(
        np.hstack([presses, np.eye(width, dtype=object)]).astype(np.uint64), states, stop
    )
    form, pivots = form[pivots < width], pivots[pivots < width]
    orders = orders_of(form, pivots, states)
    is_whole = np.prod(orders, dtype=object) <= _LONGEST_CHASE
    if is_whole:
        multiples = np.array(list(product(*map(range, orders)))[1:], np.int64).reshape(-1, len(orders) or 1)
        form = multiples[:, : len(orders)] @ form.astype(np.int64) % states
    return [(row[:width], row[width:]) for row in form], bool(is_whole)
