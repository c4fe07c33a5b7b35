"""What is left of a flip game's rules once a player has pressed some buttons.

In a problem file the rules bind only the presses that are still to come. On the page they bind the whole play.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ...core.fields import Array
from ...formats.migrations import settled
from ...geometry.plain import stepped
from ...puzzles.flip.game import Game
from ...puzzles.flip.puzzle import Flip
from ...puzzles.flip.rules import Apart, Limit, Rule
from .flip_draft import buttons_in, has_own_buttons, lights_of


def broken_rule(game: Game) -> Rule | None:
    """A rule that the presses made have broken, so that no further press can mend it."""
    if game.pressed is None:
        return None
    for rule in game.rules:
        if isinstance(rule, Apart):
            if any(rule.breaches(game.pressed)):
                return rule
        elif rule.most is not None and game.pressed[rule.buttons].sum() > rule.most:
            return rule
    return None


def rest_of(flip: Flip) -> Flip:
    """The game whose solutions keep the rules together with the presses made. With a broken rule, the game itself."""
    game = flip.game
    if game.pressed is None or not game.rules or broken_rule(game):
        return flip
    fields = flip.to_dict()
    locked = np.zeros(game.button_shape, bool) if game.locked is None else game.locked.copy()
    rules: list[Any] = []
    for written, rule in zip(fields["rules"], game.rules, strict=True):
        if isinstance(rule, Apart):
            locked |= _neighbors(rule, game.pressed != 0)
            rules.append(written)
        elif limits := _limits_left(rule, game.pressed):
            rules.append({name: value for name, value in written.items() if name == "buttons"} | limits)
    if not has_own_buttons(flip):
        locked &= lights_of(game)
    kept = {name: value for name, value in fields.items() if name != "expect"}
    rest: Flip = settled(kept | {"rules": rules, "locked": buttons_in(locked)})
    return rest


def _limits_left(rule: Limit, pressed: Array) -> dict[str, int]:
    made = int(pressed[rule.buttons].sum())
    limits = {"min": rule.least - made} if rule.least > made else {}
    return limits if rule.most is None else limits | {"max": rule.most - made}


def _neighbors(rule: Apart, is_pressed: Array) -> Array:
    """A mask of the buttons that are beside another that is pressed."""
    if rule.grid is None:
        edges = [((first,), (second,)) for first, second in rule.edges.tolist()]
        pairs = [*edges, *((second, first) for first, second in edges)]
    else:
        grid = rule.grid
        cells = map(tuple, np.argwhere(is_pressed).tolist())
        pairs = [(cell, stepped(grid, cell, step)) for cell in cells for step in grid.steps(grid.phase(cell))]
    beside = np.zeros_like(is_pressed)
    for cell, near in pairs:
        is_on_board = all(0 <= index < side for index, side in zip(near, beside.shape, strict=True))
        if is_pressed[cell] and near != cell and is_on_board:
            beside[near] = True
    return beside
