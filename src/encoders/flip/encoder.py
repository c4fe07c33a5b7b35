"""A flip game as equations: a variable for each button that may be pressed, a row for each light that matters."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from propcache import cached_property

from ..._kernels import Stop
from ...core.errors import InputError
from ...model import Array, Equations, Model, Rows
from ...puzzles.flip.game import Game
from ...puzzles.flip.proofs import Certificate
from ...puzzles.flip.puzzle import Flip, Presses
from ..encoding import Encoding, Shortcuts, Verdict
from .equations import matrix_of, picked, right_hand_sides, scales_of, scattered, structure_of, with_moduli
from .rules import why_rules_fail, with_rules


class FlipEncoding(Encoding):
    """The equations of a game of buttons and lights. A game whose `states` is 0 has counters, which never wrap."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.structure = structure = structure_of(game)
        rhs = right_hand_sides(game, structure)
        upper = structure.upper
        costs = structure.unit_costs
        if game.costs is not None:
            costs = np.zeros(len(upper), np.int64)
            costs[: structure.buttons] = picked(game.costs, structure.allowed)
        if not game.states:
            upper = self._most_presses(structure.matrix.rows(), rhs, costs)
            self.exhausted = "no whole numbers of presses bring every counter to its goal"
        elif game.goal is None:
            self.exhausted = "elimination shows that no presses make all the lights equal, in any state"
        model = Model(upper, Equations(structure.matrix, rhs, game.states), costs=costs, hints=structure.hints)
        if game.pays_once and game.states != 2:
            model = replace(model, costs=None, charges=costs)
        self.model = with_rules(with_moduli(model, game, structure.watched), game)
        if game.variations and game.rules:
            self.exhausted = "no presses reach the goal and keep the rules"
        elif game.variations:
            self.exhausted = "no presses reach the goal"

    def _most_presses(self, rows: Rows, rhs: Array, costs: Array) -> Array:
        """An upper bound on each button's presses. A counter only grows, so no button may add more than it lacks."""
        unlimited = np.iinfo(np.int64).max
        upper = np.full(rows.width, unlimited)
        np.minimum.at(upper, rows.columns, np.repeat(np.maximum(rhs, 0), rows.sizes) // rows.coefficients)
        idle = upper == unlimited
        if self._game.rules and idle.any():  # a rule could need such a button, and nothing bounds its presses
            cause = f"nothing bounds the {self.describe(int(idle.argmax()))}, as it changes no counter with a goal"
            raise InputError(f"{cause}; lock it", "rules")
        if self._game.free is not None and idle.any():
            lit = None if self._game.holes is None else ~self._game.holes
            acting = matrix_of(self._game, lit, self.structure.allowed, 0).rows().columns
            endless = acting[idle[acting]]
            if len(endless):
                self.endless = "a button changes only counters whose goal is ?, so it can be pressed without end"
                self.endless_at_no_cost = not costs[endless].all()
        upper[idle] = 0
        return upper

    def decode(self, values: Array) -> Presses:
        return Presses(scattered(values[: self.structure.buttons], self.structure.allowed, self._game.button_shape))

    def certificate(self, stop: Stop) -> Certificate | None:
        weights = self.refuting_weights(stop)
        if weights is None or self._game.goal is None:
            return None
        weights = self.on_lights(weights)
        if self._game.moduli is not None:
            weights = (weights.astype(object) * scales_of(self._game) % self._game.states).astype(np.int64)
        return Certificate(weights, self._game.states)

    def on_lights(self, values: Array) -> Array:
        """A number for each row, in the shape of the board."""
        return scattered(values, self.structure.watched, self._game.lights.shape)

    @cached_property
    def _positions(self) -> Array:
        """The position of each variable's button."""
        allowed = self.structure.allowed
        return np.argwhere(np.ones(self._game.button_shape, bool) if allowed is None else allowed)

    def placement(self, variable: int) -> dict[str, Any] | None:
        if variable >= self.structure.buttons:
            return None
        at = self._positions[variable].tolist()
        return {"button": at if len(at) > 1 else at[0]}

    def describe(self, variable: int) -> str:
        if variable == self.structure.buttons:
            return "the state that all lights end in"
        at = self._positions[variable].tolist()
        return f"presses of button {at if len(at) > 1 else at[0]}"


def encode(flip: Flip, shortcuts: Shortcuts, stop: Stop) -> Encoding | Verdict:
    if flip.game.pieces:
        from . import shapes

        return shapes.encode(flip.game, shortcuts, stop)
    if shortcuts and (reason := why_rules_fail(flip.game)):
        return Verdict(reason)
    return FlipEncoding(flip.game)
