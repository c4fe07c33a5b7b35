"""A flip game with its pictures spelled out as arrays, which an edit can change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.fields import Array
from ...formats.migrations import settled
from ...puzzles.flip.boards import goal_word, picture_of
from ...puzzles.flip.game import Game
from ...puzzles.flip.legends import FREE
from ...puzzles.flip.puzzle import Flip
from ...puzzles.flip.replay import play
from .boards import places_of

_REWRITTEN_FIELDS = ("board", "lights", "size", "symbols", "pressed", "locked", "states", "costs")


def buttons_in(times: Array) -> list[Any]:
    """The buttons as a problem file lists them, each repeated as often as `times` says."""
    buttons = []
    for position in np.argwhere(times).tolist():
        button = position if len(position) > 1 else position[0]
        buttons += [button] * int(times[tuple(position)])
    return buttons


def lights_of(game: Game) -> Array:
    """A mask of the positions that have a light, and no hole."""
    return np.ones(game.lights.shape, bool) if game.holes is None else ~game.holes


def has_own_buttons(flip: Flip) -> bool:
    """Whether the buttons are listed apart from the lights. Otherwise each light is a button."""
    return flip.game.grid is None and flip.edges is None


class FlipDraft:
    """An editable copy of a flip game. The presses made so far are applied to its lights."""

    def __init__(self, flip: Flip) -> None:
        game = self._game = flip.game
        self.fields = {name: value for name, value in flip.to_dict().items() if name not in _REWRITTEN_FIELDS}
        self.lights = play(game).astype(np.int64)
        self.holes = ~lights_of(game)
        self.states: Array | int = game.states if game.moduli is None else game.moduli
        self.costs = game.costs
        self.goal: Array | None = None
        self.locked = np.zeros(game.button_shape, bool) if game.locked is None else game.locked.copy()
        if not has_own_buttons(flip):  # a hole that is filled gets a usual button
            self.locked &= ~self.holes
            self.costs = None if game.costs is None else np.where(self.holes, 1, game.costs)
        if isinstance(game.goal, np.ndarray):
            self.goal = np.where(False if game.free is None else game.free, FREE, game.goal.astype(np.int64))
        elif "goal" in self.fields:  # it may be one of the symbols, which are not kept
            self.fields["goal"] = goal_word(game)

    def drawn_goal(self) -> Array:
        """The goal as an array. From now on the draft has that in place of a word such as "off"."""
        if self.goal is None:
            self.goal = np.full(self.lights.shape, FREE if self._game.goal is None else self._game.goal)
        return self.goal

    def resize(self, shape: Sequence[int]) -> None:
        """What lies within both boxes stays. New lights are off."""
        assert self._game.grid is not None
        if "buttons" in self.fields:
            raise InputError("its buttons are wired for this size; first choose a rule under “A press changes”")
        self.holes = _resized(self.holes, shape, False) | ~places_of(self._game.grid, ~self.holes, shape)
        self.lights = _resized(self.lights, shape, 0)
        self.locked = _resized(self.locked, shape, False)
        self.goal = None if self.goal is None else _resized(self.goal, shape, 0)
        self.costs = None if self.costs is None else _resized(self.costs, shape, 1)
        if isinstance(self.states, np.ndarray):
            self.states = _resized(self.states, shape, 2)

    def set_states(self, states: int) -> None:
        self.states = states
        self.lights = self.lights % states
        self.goal = None if self.goal is None else np.where(self.goal < 0, self.goal, self.goal % states)

    def puzzle(self, **changes: Any) -> Flip:
        """The draft as a puzzle, with these fields changed. A None takes a field out."""
        grid = self._game.grid
        states = self.states
        game = replace(self._game, holes=self.holes, states=0 if isinstance(states, np.ndarray) else states)
        # For pictures of plain numbers, which need no arrows to say which way triangles point.
        numbers = replace(game, states=0, grid=grid and replace(grid, parity=0))
        fields = self.fields | {"board" if grid else "lights": picture_of(game, self.lights)}
        if isinstance(states, np.ndarray):
            fields["states"] = picture_of(numbers, states)
        else:
            fields["states"] = states or "unbounded"
        if self.goal is not None:
            fields["goal"] = picture_of(replace(numbers, states=game.states), self.goal, self.goal == FREE)
        if self.costs is not None:
            fields["costs"] = picture_of(numbers, self.costs) if grid else self.costs.tolist()
        if locked := buttons_in(self.locked & ~self.holes if grid else self.locked):
            fields["locked"] = locked
        flip: Flip = settled({name: value for name, value in (fields | changes).items() if value is not None})
        return flip


def _resized(values: Array, shape: Sequence[int], filler: int) -> Array:
    """The array, cropped or padded to this shape. A flat array counts as one layer."""
    solid = (1, *shape)[-3:]
    old = values.reshape((1, *values.shape)[-3:])
    new = np.full(solid, filler, values.dtype)
    shared = tuple(slice(min(sides)) for sides in zip(old.shape, solid, strict=True))
    new[shared] = old[shared]
    return new.reshape(shape)
