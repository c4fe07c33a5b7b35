"""A flip game's rules as linear rows and clauses."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...core.numbers import counted
from ...model import Array, Clauses, Linear, Model, Rows
from ...puzzles.flip.game import Game
from ...puzzles.flip.rules import Apart, Limit

_NO_LIMIT = np.iinfo(np.int64).max


def with_rules(model: Model, game: Game) -> Model:
    """The model's first variables are the buttons that may be pressed, in reading order."""
    for rule in game.rules:
        if isinstance(rule, Apart):
            model = replace(model, clauses=_never_both(_neighbors(rule, _allowed(game)), model.variables))
        else:
            limits = [_row(rule, _allowed(game)), *filter(None, [model.linear])]
            model = replace(model, linear=Linear.stacked(limits, model.variables))
    return model


def why_rules_fail(game: Game) -> str | None:
    """Why a rule can never be kept, if counting its buttons shows that."""
    for rule in game.rules:
        if isinstance(rule, Limit) and game.states:
            most = int((rule.buttons & _allowed(game)).sum()) * (game.states - 1)
            if most < rule.least:
                return f"{rule.title} cannot be kept: its buttons allow only {counted(most, 'press', 'presses')}"
    return None


def _allowed(game: Game) -> Array:
    return np.ones(game.button_shape, bool) if game.locked is None else ~game.locked


def _row(rule: Limit, allowed: Array) -> Linear:
    row = Rows.of_table(np.flatnonzero(rule.buttons[allowed])[None])
    return Linear(row, np.array([rule.least]), np.array([_NO_LIMIT if rule.most is None else rule.most]))


def _neighbors(rule: Apart, allowed: Array) -> Array:
    """The pairs of variables whose buttons are neighbors, each pair once."""
    if rule.grid is not None:
        pairs = np.column_stack(rule.grid.neighbors(np.argwhere(allowed)))
    else:
        pairs = np.sort((allowed.cumsum() - 1)[rule.edges[allowed[rule.edges].all(axis=1)]], axis=1)
    return np.unique(pairs[pairs[:, 0] < pairs[:, 1]], axis=0)


def _never_both(pairs: Array, variables: int) -> Clauses:
    return Clauses(replace(Rows.of_table(pairs, variables), values=np.full(pairs.size, -1)))
