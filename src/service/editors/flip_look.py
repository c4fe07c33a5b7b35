"""How a flip game looks on the page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from ...core.fields import Array, Position
from ...core.result import Result
from ...puzzles.flip import drawing
from ...puzzles.flip.legends import FREE
from ...puzzles.flip.puzzle import Flip
from ...puzzles.flip.replay import play
from ...puzzles.flip.text import labels_of, marks_of
from ...render import palette
from ...render.plan import Plan
from ...render.scene import Label, Pixels, Scene, Shape, disc, titled
from .boards import CIRCLE, SWATCH, Board, Hotspot, boards_of, framed, swatch
from .flip_draft import FlipDraft, has_own_buttons, lights_of
from .state import Json

_MOST_DRAWN_ONE_BY_ONE = 10_000  # lights; a larger board is drawn as pixels
_MOST_PREVIEWED = 150  # lights, of a board on which the pointer shows what a press changes
MOST_PATTERNS = 12  # quiet patterns in sight


class FlipLook:
    """The boards, legend and figures of a flip game: its lights and the answer's marks, or else its goal."""

    def __init__(self, result: Result, shows_goal: bool, shows_reach: bool) -> None:
        self._shows_reach = shows_reach
        self._result = result
        self._flip = cast(Flip, result.puzzle)
        game = self._game = self._flip.game
        self._has_light = lights_of(game)
        self._has_own_buttons = has_own_buttons(self._flip)
        presses = None if self._has_own_buttons else marks_of(result)
        weights = None if result.certificate is None else result.certificate.weights
        # The lights' states, the presses to mark, and the weights of a certificate that there is no solution.
        self._shown: tuple[Array, Array | None, Array | None]
        if shows_goal:
            self._shown = FlipDraft(self._flip).drawn_goal(), None, None
        else:
            self._shown = play(game), presses, weights

    def boards(self) -> list[Board]:
        if self._game.grid is None:
            return [self._listed_board(*self._shown)]
        plan = framed(self._game.grid, self._has_light)
        self._paint(plan, *self._shown)
        return boards_of(plan, "The board", self._words, self._reach)

    def _reach(self, cell: Position) -> Sequence[Position]:
        """The lights that a press here changes. The page marks them until the service has answered the click."""
        if not self._shows_reach or self._game.lights.size > _MOST_PREVIEWED:
            return ()
        press = np.zeros(self._game.button_shape, np.int64)
        press[cell] = 1
        return list(map(tuple, np.argwhere(play(self._game, press) != self._shown[0]).tolist()))

    def _paint(self, plan: Plan, lights: Array, presses: Array | None, weights: Array | None) -> None:
        if lights.size > _MOST_DRAWN_ONE_BY_ONE and plan.grid.has_alike_axes and lights.ndim == 2:
            image = drawing.image_of(self._game, lights, weights if presses is None else presses)
            plan.add((0, 0), Pixels(plan.margin, plan.margin, image, plan.size))
            return
        drawing.paint(plan, self._game, lights.clip(0), presses, weights)
        for cell in plan.cells:
            if self._has_light[cell]:
                plan.add(cell, *self._annotations(cell, *plan.center(cell), lights))

    def _listed_board(self, lights: Array, presses: Array | None, weights: Array | None) -> Board:
        """The board of a game with no grid, drawn as a graph."""
        centers = drawing.spots_of(self._flip)
        scene = drawing.graph(self._flip, centers, lights.clip(0), presses, weights)
        spots = []
        names = labels_of(self._flip) or list(map(str, range(lights.size)))
        for light, (x, y) in enumerate(centers.tolist()):
            scene.add(*self._annotations((light,), x, y, lights))
            spots.append(Hotspot((light,), (x, y), 0, f"Light {names[light]}: {self._words((light,))}"))
        return Board("The lights", scene, [CIRCLE], spots)

    def _annotations(self, cell: Position, x: float, y: float, lights: Array) -> Iterator[Shape]:
        """What is drawn over a light: a ? if it may end in any state, and its button's cost."""
        if lights[cell] == FREE:
            yield from (disc(x, y, 11, palette.EMPTY), Label(x, y, "?", 16))
        if self._game.costs is not None and not self._has_own_buttons:
            ink = palette.INK if lights[cell] > 0 else palette.PAPER
            yield Label(x + 11, y + 12, str(self._game.costs[cell]), 9, ink)

    def _words(self, cell: Position) -> str:
        lights, presses, weights = self._shown
        if not self._has_light[cell]:
            return "a hole"
        words = "any state" if lights[cell] == FREE else self._state_in_words(int(lights[cell]))
        if presses is not None and presses[cell]:
            return f"{words}, press {presses[cell]}"
        is_locked = not self._has_own_buttons and self._game.locked is not None and self._game.locked[cell]
        if is_locked:
            words += ", locked"
        if weights is not None and weights[cell]:
            words += ", watched"
        return words

    def _state_in_words(self, state: int) -> str:
        return ("off", "on")[state] if self._game.states == 2 else str(state)

    def legend(self) -> Iterator[Json]:
        game = replace(self._game, states=2)
        _, presses, weights = self._shown
        off = disc(0, 0, 11, palette.state_color(0))
        if self._game.states == 2:
            for state in (0, 1):
                yield swatch(self._state_in_words(state), disc(0, 0, 11, palette.state_color(state)))
        if presses is not None:
            words = "press this" if self._game.states == 2 else "press this so often"
            yield swatch(words, off, *drawing.marks_on(game, 0, 0, SWATCH, 0, 1, 0))
        if weights is not None:
            yield swatch("a light to watch, in the proof", off, *drawing.marks_on(game, 0, 0, SWATCH, 0, 0, 1))
        if not self._has_own_buttons and game.locked is not None and (game.locked & self._has_light).any():
            yield swatch("locked", off, *drawing.cross(0, 0, SWATCH))
        if game.costs is not None and not self._has_own_buttons:
            yield swatch("what a press costs", off, Label(3, 3, "5", 10, palette.PAPER))

    def figures(self, patterns: list[Any]) -> Sequence[Scene]:
        game = self._game
        figures = drawing.piece_panels(game, self._result) if game.pieces else []
        if isinstance(game.goal, np.ndarray):
            figures.insert(0, titled(self._small(game.goal, None, game.free), "The goal"))
        for index, pattern in enumerate(patterns[:MOST_PATTERNS], 1):
            if self._has_own_buttons:
                figures.append(titled(Scene(400, 0), f"Quiet pattern {index}, by button: {pattern}"))
            else:
                figures.append(titled(self._small(0 * game.lights, np.array(pattern), None), f"Quiet pattern {index}"))
        return figures

    def _small(self, lights: Array, presses: Array | None, free: Array | None) -> Scene:
        """A thumbnail of the board, without the lights that are `free`."""
        if self._game.grid is None:
            return drawing.graph(self._flip, drawing.spots_of(self._flip), lights, presses, None)
        holes = ~self._has_light | (False if free is None else free)
        game = replace(self._game, holes=holes, locked=None)
        return Scene(0, 0) if holes.all() else drawing.board(game, lights, presses, side=200)
