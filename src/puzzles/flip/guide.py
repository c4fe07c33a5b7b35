"""A flip game in a booklet: its goal, what a button does, and its card."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np

from ...core.fields import Array
from ...core.result import Result
from ...render import palette
from ...render.guide import Card, Figure, Guide
from ...render.scene import Line, Scene, named, padded
from ...render.words import rule_in_words
from .drawing import lights_of, piece_panels
from .game import Game
from .puzzle import Flip
from .replay import play
from .rules import Limit
from .text import marks_of

_MOST_LIGHTS = 400  # in a figure
_MOST_BUTTONS = 36  # that each get a figure
_CHANGED = {
    "plus": "that light and the lights next to it",
    "neighbors": "the lights next to it, but not that light itself",
    "king": "that light and all the lights around it, corners too",
    "diagonal": "that light and the lights at its corners",
    "knight": "that light and those a knight's move away",
    "row-column": "every light in its row and its column",
}
_TURNS = {
    "free": "A piece may be turned round, and turned over.",
    "rotate": "A piece may be turned round, but not turned over.",
    "fixed": "A piece lies just as it is drawn: neither turned round nor turned over.",
}


def guide(flip: Flip) -> Guide:
    game = flip.game
    figures = []
    if game.pieces:
        figures.append(Figure("The pieces", piece_panels(game, Result(flip, "unknown"))))
    if game.lights.size <= _MOST_LIGHTS:
        limits = [rule for rule in game.rules if isinstance(rule, Limit) and not rule.buttons.all()]
        figures.append(Figure("The buttons of each rule", [_buttons_of(flip, limit) for limit in limits], is_rule=True))
        if not game.pieces:
            figures.append(_presses(flip))
        if game.goal is not None:
            figures.append(Figure("The goal", [_goal(flip)]))
    return Guide(tuple(_rules(flip)), figures)


def card(result: Result) -> Card:
    """The lights, with the presses of a solution; or with the pieces, and a goal that is a pattern."""
    flip = cast(Flip, result.puzzle)
    game = flip.game
    extras = piece_panels(game, result) if game.pieces else []
    if result.solution is None and _has_pattern(game):
        extras.append(named(_goal(flip), "Goal", 24))
    return Card(lights_of(flip, game, play(game), marks_of(result)), extras)


def _has_pattern(game: Game) -> bool:
    return isinstance(game.goal, np.ndarray) or (game.goal is not None and game.free is not None)


def _rules(flip: Flip) -> Iterator[str]:
    game = flip.game
    yield _goal_in_words(game)
    if game.pieces:
        yield "Lay every piece on the board. Pieces may overlap, and each changes all the lights under it."
        orients = {piece.orient for piece in game.pieces}
        if len(orients) == 1:
            yield _TURNS[orients.pop()]
        else:
            yield from (f"{piece.name}: {_TURNS[piece.orient]}" for piece in game.pieces)
    else:
        yield _press_in_words(flip)
    yield _change_in_words(game)
    if flip.wrap:
        edges = "Opposite edges" if flip.wrap is True else f"The first and last {flip.wrap}"
        yield f"{edges} of the board are joined, so their lights are next to each other."
    if flip.fold:
        yield "The board folds into a cube. Lights that then meet over an edge are next to each other."
    if game.pieces:
        return
    if flip.locked != ():
        yield "A light with a cross cannot be pressed." if flip.buttons is None else f"Never press: {flip.locked}."
    for rule in game.rules:
        words = rule_in_words(rule.title)
        yield f"Keep to this limit on {words}." if isinstance(rule, Limit) else "Press no two neighboring lights."
    if game.costs is not None:
        prices = ", ".join(map(str, game.costs.ravel()[:_MOST_LIGHTS].tolist()))
        each = "once, however often it is pressed" if game.pays_once else "for each press"
        yield f"Pay as little as you can. A button is paid {each}. In reading order, they cost {prices}."
    else:
        moves = "different buttons" if game.pays_once else "presses"
        yield f"Use as few {moves} as you can. The order does not matter."
    if game.grid or flip.edges is not None:
        yield f"In an answer, a blue dot marks each light to press{'' if game.states == 2 else ', and says how often'}."


def _goal_in_words(game: Game) -> str:
    if game.goal is None:
        return "Make all the lights alike."
    if _has_pattern(game):
        free = " A light that the goal leaves out may end as it likes." if game.free is not None else ""
        return f"Make the lights look like the goal on the card.{free}"
    if game.states == 2:
        return f"Turn all the lights {'on' if game.goal else 'off'}. A yellow light is on, and a dark one is off."
    return f"Bring every light to {game.goal}."


def _press_in_words(flip: Flip) -> str:
    if flip.buttons is not None or flip.game.is_merlin:
        return "Each button changes its own set of lights."
    if flip.edges is not None:
        itself = "" if _rule_name(flip) == "neighbors" else "that light and "
        along = "that its lines lead to" if flip.directed else "joined to it by a line"
        return f"Each light is a button. Pressing it changes {itself}the lights {along}."
    changed = _CHANGED.get(_rule_name(flip), "the lights of a pattern, which moves with the button")
    layers = " That takes in the layers above and below." if flip.game.lights.ndim == 3 else ""
    return f"Each light is a button. Pressing it changes {changed}.{layers}"


def _rule_name(flip: Flip) -> str:
    """The name of the rule of a press; empty for one that is a picture."""
    rule = "plus" if flip.rule is None else flip.rule
    name = rule.strip().lower().replace("_", "-").replace(" ", "-") if isinstance(rule, str) else ""
    return name if name in _CHANGED else ""


def _change_in_words(game: Game) -> str:
    if game.moduli is not None:
        counts = ", ".join(map(str, game.moduli.ravel()[:_MOST_LIGHTS].tolist()))
        return f"A light that changes counts up, and is 0 again on reaching its limit. In reading order: {counts}."
    if game.states == 2:
        return "A light that changes goes off if it was on, and on if it was off."
    if not game.states:
        return "A light that changes counts up, and never goes down again."
    return f"A light that changes counts up, and after {game.states - 1} comes 0 again."


def _goal(flip: Flip) -> Scene:
    game = flip.game
    assert game.goal is not None
    hidden = np.zeros(game.lights.shape, bool)
    for mask in (game.holes, game.free):
        if mask is not None:
            hidden |= mask
    shown = replace(game, holes=game.holes if hidden.all() else hidden, locked=None)
    return lights_of(flip, shown, np.broadcast_to(game.goal, hidden.shape), None)


def _buttons_of(flip: Flip, limit: Limit) -> Scene:
    marked = lights_of(flip, flip.game, np.zeros_like(flip.game.lights), limit.buttons.astype(np.int64))
    return named(marked, rule_in_words(limit.title), 16)


def _presses(flip: Flip) -> Figure:
    """What a press does to a dark board: each button's, if they differ, or else that of one in the middle."""
    game = replace(flip.game, lights=np.zeros_like(flip.game.lights), pressed=None, locked=None)

    def press(button: int) -> Array:
        presses = np.zeros(game.button_shape, np.int64)
        presses.flat[button] = 1
        return presses

    if flip.buttons is not None or game.is_merlin:
        buttons = int(np.prod(game.button_shape))
        pictures = []
        for button in range(min(buttons, _MOST_BUTTONS)):
            after = lights_of(flip, game, play(game, press(button)), press(button) if game.grid else None)
            pictures.append(padded(after, 14) if game.grid else named(after, f"Button {button}", 20))
        heading = "What each button does" if buttons <= _MOST_BUTTONS else "What the first buttons do"
        return Figure(heading, pictures, is_rule=True)
    cells = np.argwhere(np.ones(game.button_shape, bool) if game.holes is None else ~game.holes)
    middle = cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()]
    presses = press(int(np.ravel_multi_index(tuple(middle), game.button_shape)))
    before = lights_of(flip, game, game.lights, presses)
    after = lights_of(flip, game, play(game, presses), None)
    return Figure("What a press does", [before, _arrow(before.height), after], is_rule=not _rule_name(flip))


def _arrow(height: float) -> Scene:
    y = height / 2
    tails = ((8, y), (46, y - 14), (46, y + 14))
    return Scene(70, height, [Line(*tail, 62, y, palette.FAINT, 5) for tail in tails])
