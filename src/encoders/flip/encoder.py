"""A flip game as equations: a variable for each button that may be pressed, a row for each light that matters."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._kernels import Stop
from ...model import Array, Equations, Hints, Model, Rows, Stencil
from ...puzzles.flip.game import Game
from ...puzzles.flip.proofs import Certificate
from ...puzzles.flip.puzzle import Flip, Presses
from ...puzzles.flip.wiring import Links
from ..encoding import Encoding, Shortcuts

_LARGEST_SHARED = 1 << 14  # cells of a board whose structure is kept for the next board like it
_MOST_SHARED = 32
_GROUPED = range(512, 1 << 20)  # cells of the boards for which groups are worth hinting at


@dataclass(frozen=True, eq=False)
class Structure:
    """All of a game's model that does not depend on the lights' states. A mask of None means all."""

    matrix: Rows | Stencil
    watched: Array | None
    allowed: Array | None
    buttons: int
    upper: Array
    unit_costs: Array
    hints: Hints


_shared: dict[Any, Structure] = {}


def forget_structures() -> None:
    """Drops the kept structures, and with them their factorizations."""
    _shared.clear()


class FlipEncoding(Encoding):
    def __init__(self, game: Game) -> None:
        self._game = game
        self.structure = structure = _structure(game)
        sides, upper, costs = _sides(game, structure), structure.upper, structure.unit_costs
        if game.costs is not None:
            costs = np.zeros(len(upper), np.int64)
            costs[: structure.buttons] = _picked(game.costs, structure.allowed)
        if not game.states:
            upper = self._most_presses(structure.matrix.rows(), sides, costs)
            self.exhausted = "no whole numbers of presses bring every counter to its goal"
        elif game.goal is None:
            self.exhausted = "elimination shows that no presses make all the lights equal, in any state"
        self.model = Model(upper, Equations(structure.matrix, sides, game.states), None, costs, 0, structure.hints)

    def _most_presses(self, rows: Rows, sides: Array, costs: Array) -> Array:
        """A counter only grows, so no button can add more to it than it lacks."""
        unlimited = np.iinfo(np.int64).max
        upper = np.full(rows.width, unlimited)
        np.minimum.at(upper, rows.columns, np.repeat(np.maximum(sides, 0), rows.sizes) // rows.coefficients)
        idle = upper == unlimited
        if self._game.free is not None and idle.any():
            lit = None if self._game.holes is None else ~self._game.holes
            acting = _matrix(self._game, lit, self.structure.allowed, 0).rows().columns
            if len(endless := acting[idle[acting]]):
                self.endless = "a button changes only counters whose goal is ?, so it can be pressed without end"
                self.endless_at_no_cost = not costs[endless].all()
        upper[idle] = 0
        return upper

    def decode(self, values: Array) -> Presses:
        return Presses(_scattered(values[: self.structure.buttons], self.structure.allowed, self._game.button_shape))

    def certificate(self, weights: Array) -> Certificate | None:
        if self._game.goal is None:
            return None
        return Certificate(self.on_lights(weights), self._game.states)

    def on_lights(self, values: Array) -> Array:
        """A number for each row, in the shape of the board."""
        return _scattered(values, self.structure.watched, self._game.lights.shape)

    def describe(self, variable: int) -> str:
        if variable == self.structure.buttons:
            return "the state that all lights end in"
        if not hasattr(self, "_positions"):
            allowed = self.structure.allowed
            self._positions = np.argwhere(np.ones(self._game.button_shape, bool) if allowed is None else allowed)
        at = self._positions[variable].tolist()
        return f"presses of button {at if len(at) > 1 else at[0]}"


def encode(flip: Flip, shortcuts: Shortcuts, stop: Stop) -> FlipEncoding:
    return FlipEncoding(flip.game)


def _picked(values: Array, mask: Array | None) -> Array:
    return values.ravel() if mask is None else values[mask]


def _scattered(values: Array, mask: Array | None, shape: tuple[int, ...]) -> Array:
    if mask is None:
        return values.reshape(shape)
    whole = np.zeros(shape, values.dtype)
    whole[mask] = values
    return whole


def _structure(game: Game) -> Structure:
    wiring = game.wiring
    if game.lights.size > _LARGEST_SHARED or not game.states:
        return _new_structure(game)
    arrays = [game.holes, game.free, game.locked]
    if isinstance(wiring, Links):
        arrays += wiring.buttons, wiring.lights, wiring.amounts
    key = (
        (game.states, game.lights.shape, game.button_shape, game.wrap, game.goal is None),
        None if isinstance(wiring, Links) else wiring,
        *[None if array is None else array.tobytes() for array in arrays],
    )
    structure = _shared.get(key)
    if structure is None:
        if len(_shared) >= _MOST_SHARED:
            _shared.clear()
        structure = _shared[key] = _new_structure(game)
    return structure


def _new_structure(game: Game) -> Structure:
    ignored = [mask for mask in (game.holes, game.free) if mask is not None]
    watched = ~(ignored[0] | ignored[-1]) if ignored else None
    allowed = None if game.locked is None else ~game.locked
    is_uniform = game.goal is None
    matrix = _matrix(game, watched, allowed, game.states - 1 if is_uniform else 0)
    variables = matrix.width
    costs = np.broadcast_to(np.int64(1), variables)
    groups = None
    if is_uniform:
        costs = np.append(costs[1:], 0)
    if isinstance(matrix, Stencil) and game.states == 2 and game.lights.size in _GROUPED:
        r, c = (axis.astype(np.uint8) for axis in np.indices(matrix.shape, sparse=True))
        groups = np.zeros(variables, np.uint8)
        groups[: variables - is_uniform] = _picked((r & 1 | (r & 2) << 1) | (c & 1 | (c & 2) << 1) << 1, allowed)
    upper = np.broadcast_to(np.int64(game.states - 1), variables)
    return Structure(matrix, watched, allowed, variables - is_uniform, upper, costs, Hints(groups))


def _matrix(game: Game, lights: Array | None, buttons: Array | None, shared: int) -> Rows | Stencil:
    wiring = game.wiring
    if not isinstance(wiring, Links):
        height, width = game.lights.shape
        return Stencil((height, width), wiring, game.wrap, lights, buttons, shared)
    amounts = wiring.amounts % game.states if game.states else wiring.amounts
    kept, rows, columns = amounts != 0, wiring.lights, wiring.buttons
    height, width = game.lights.size, int(np.prod(game.button_shape))
    if lights is not None:
        kept, rows, height = kept & lights.ravel()[rows], lights.cumsum()[rows] - 1, int(lights.sum())
    if buttons is not None:
        kept, columns, width = (kept & buttons.ravel()[columns], buttons.cumsum()[columns] - 1, int(buttons.sum()))
    rows, columns, amounts = rows[kept], columns[kept], amounts[kept]
    if shared:
        rows, columns = np.append(rows, np.arange(height)), np.append(columns, np.full(height, width))
        amounts = np.append(amounts, np.full(height, shared))
    return Rows.of_entries(rows, columns, (height, width + bool(shared)), amounts)


def _sides(game: Game, structure: Structure) -> Array:
    """What the presses must add to each watched light. Under `uniform`, the shared variable is the goal."""
    goal = 0 if game.goal is None else game.goal
    if game.states == 2 and game.pressed is None:
        differences = game.lights if isinstance(goal, int) and not goal else game.lights ^ goal
        return _picked(differences, structure.watched).view(np.uint8)
    sides = _picked(goal - game.lights.astype(np.int64), structure.watched)
    if game.pressed is not None:
        done = game.pressed > 0
        sides = sides.astype(object) - _matrix(game, structure.watched, done, 0).rows().times(game.pressed[done])
    if not game.states:
        return np.maximum(sides, -1).astype(np.int64)  # any overshoot is as hopeless as one of 1
    return (sides % game.states).astype(np.uint8 if game.states == 2 else np.int64)
