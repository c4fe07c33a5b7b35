"""The matrix and the right-hand sides of a flip game's equations. Boards of one game share the matrix."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...model import Array, Equations, Hints, Model, Rows, Stencil
from ...puzzles.flip.game import Game
from ...puzzles.flip.wiring import Links

_LARGEST_SHARED = 1 << 14  # cells of a board whose structure is kept for the next board like it
_MOST_SHARED = 32
_GROUPED = range(512, 1 << 20)  # cells of the boards for which groups are worth hinting at


@dataclass(frozen=True, eq=False)
class Structure:
    """The part of a game's model that does not depend on the lights' states.

    `watched` marks the lights that have a goal, and so a row. `allowed` marks the buttons that may be pressed, and so
    have a variable. A mask of None means all. `buttons` is the number of those variables; under the goal `uniform`, one
    more variable holds the state in which all lights end.
    """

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


def picked(values: Array, mask: Array | None) -> Array:
    """The values under the mask, in reading order."""
    return values.ravel() if mask is None else values[mask]


def scattered(values: Array, mask: Array | None, shape: tuple[int, ...]) -> Array:
    """The inverse of `picked`, with 0 outside the mask."""
    if mask is None:
        return values.reshape(shape)
    whole = np.zeros(shape, values.dtype)
    whole[mask] = values
    return whole


def structure_of(game: Game) -> Structure:
    """The game's structure. Small ones are cached, so that a batch of boards factors its matrix once."""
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
    matrix = matrix_of(game, watched, allowed, game.states - 1 if is_uniform else 0)
    variables = matrix.width
    buttons = variables - 1 if is_uniform else variables
    costs = np.broadcast_to(np.int64(1), variables)
    groups = None
    if is_uniform:
        costs = np.append(costs[1:], 0)
    if isinstance(matrix, Stencil) and game.states == 2 and game.lights.size in _GROUPED:
        # A button's group is the parities of its row and column, and its subgroup is the next bit of each.
        r, c = (axis.astype(np.uint8) for axis in np.indices(matrix.shape, sparse=True))
        groups = np.zeros(variables, np.uint8)
        row_bits = (r & 1) | ((r & 2) << 1)
        column_bits = (c & 1) | ((c & 2) << 1)
        groups[:buttons] = picked(row_bits | (column_bits << 1), allowed)
    upper = np.broadcast_to(np.int64(game.states - 1), variables)
    return Structure(matrix, watched, allowed, buttons, upper, costs, Hints(groups))


def matrix_of(game: Game, lights: Array | None, buttons: Array | None, shared: int) -> Rows | Stencil:
    """What each of the masked buttons adds to each of the masked lights. `shared` is as in `Stencil`."""
    wiring = game.wiring
    if not isinstance(wiring, Links):
        height, width = game.lights.shape
        return Stencil((height, width), wiring, game.wrap, lights, buttons, shared)
    amounts = wiring.amounts % game.states if game.states else wiring.amounts
    kept = amounts != 0
    rows, columns = wiring.lights, wiring.buttons
    height, width = game.lights.size, int(np.prod(game.button_shape))
    if lights is not None:
        kept &= lights.ravel()[rows]
        rows = lights.cumsum()[rows] - 1
        height = int(lights.sum())
    if buttons is not None:
        kept &= buttons.ravel()[columns]
        columns = buttons.cumsum()[columns] - 1
        width = int(buttons.sum())
    rows, columns, amounts = rows[kept], columns[kept], amounts[kept]
    if shared:
        rows, columns = np.append(rows, np.arange(height)), np.append(columns, np.full(height, width))
        amounts = np.append(amounts, np.full(height, shared))
    return Rows.of_entries(rows, columns, (height, width + bool(shared)), amounts)


def right_hand_sides(game: Game, structure: Structure) -> Array:
    """What the presses must add to each watched light. Under `uniform`, the shared variable is the goal."""
    goal = 0 if game.goal is None else game.goal
    if game.states == 2 and game.pressed is None:
        differences = game.lights if isinstance(goal, int) and not goal else game.lights ^ goal
        return picked(differences, structure.watched).view(np.uint8)
    rhs = picked(goal - game.lights.astype(np.int64), structure.watched)
    if game.pressed is not None:
        done = game.pressed > 0
        rhs = rhs.astype(object) - matrix_of(game, structure.watched, done, 0).rows().times(game.pressed[done])
    if not game.states:
        return np.maximum(rhs, -1).astype(np.int64)  # any overshoot is as hopeless as one of 1
    return (rhs % game.states).astype(np.uint8 if game.states == 2 else np.int64)


def scales_of(game: Game) -> Array:
    """For each light, the factor that makes its equation one modulo the number that all share."""
    assert game.moduli is not None
    return game.states // game.moduli


def with_moduli(model: Model, game: Game, watched: Array | None) -> Model:
    """The model for lights with different numbers of states, with every row scaled to one common modulus.

    a = b modulo m exactly when k·a = k·b modulo k·m. Under `uniform`, the goal must be a state that every light has.
    """
    if game.moduli is None:
        return model
    assert model.equations is not None
    rows = model.equations.matrix.rows()
    moduli = picked(game.moduli, watched)
    scales = picked(scales_of(game), watched)
    row = rows.row_of_entries()
    values = rows.coefficients % moduli[row] * scales[row]
    kept = values != 0
    scaled = Rows.of_entries(row[kept], rows.columns[kept], (rows.height, rows.width), values[kept])
    equations = Equations(scaled, model.equations.sides % moduli * scales, game.states)
    upper = model.upper if game.goal is not None else np.append(model.upper[:-1], moduli.min() - 1)
    return replace(model, upper=upper, equations=equations)
