"""The prisoners' coins, from each prisoner's side."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np

from ... import api
from ...core.fields import Array, Position
from ...geometry import Square
from ...puzzles.coins import drawing
from ...puzzles.coins.puzzle import Coins
from ...puzzles.coins.text import move_of
from ...render import palette
from ...render.scene import Box, Scene, disc
from .boards import Board, boards_of, framed, swatch
from .controls import Control, Panel, Tool, button, choice, named
from .editor import Editor
from .reports import Status
from .state import Json, State
from .wording import place_in_words

_MOST_COINS = 1024
_SIZES = ("2x2", "2x4", "4x4", "2x8", "8x8", "16x16")


class CoinsEditor(Editor[Coins]):
    """The editor of the prisoners' coins. The first prisoner's puzzle has a key, and the second's has none."""

    untitled = "The prisoners' coins"

    @classmethod
    def of(cls, state: State) -> Editor[Coins]:
        return cls(state) if cast(Coins, state.puzzle).heads.size <= _MOST_COINS else Editor(state)

    def places(self) -> Array:
        return np.ones_like(self.puzzle.heads)

    def _with(self, heads: Array, key: Position | None) -> State:
        board = ["".join("TH"[coin] for coin in row) for row in heads.tolist()]
        return self.state.played(self.puzzle.model_copy(update={"board": board, "key": key}))

    def _turn(self, cells: list[Position]) -> State:
        """Turns a coin. If it is the one that the answer marks, the second prisoner's part begins."""
        heads = self.puzzle.heads.copy()
        is_the_move = cells[0] == move_of(self.result).get("flip")
        heads[cells[0]] ^= True
        return self._with(heads, None if is_the_move else self.puzzle.key)

    def _hide(self, cells: list[Position]) -> State:
        return self._with(self.puzzle.heads, cells[0])

    def _clear(self) -> State:
        """Turns every coin to tails, ready for the user's own board."""
        return self._with(np.zeros_like(self.puzzle.heads), self.puzzle.key).selecting(tool=None)

    def _generate(self, size: str) -> State:
        generated = api.generate("coins", size=size, seed=secrets.randbits(32))
        return replace(self.state.changed(generated), selection=self.selection.emptied())

    def tools(self) -> list[Tool]:
        return [
            Tool("turn-coin", "Turn a coin", "A click turns a coin over.", self._turn, False),
            Tool(
                "hide-key",
                "Hide the key",
                "A click hides the key, and makes you the first prisoner.",
                self._hide,
                False,
            ),
        ]

    def actions(self) -> list[Control]:
        if flip := move_of(self.result).get("flip"):
            return [button("turn-and-leave", "Turn it, and leave", partial(self._turn, [flip]))]
        if self.puzzle.key is None:
            return [self.ask("read-key", "Read the key")]
        return [self.ask("which-coin", "Which coin?")]

    def questions(self) -> list[Control]:
        return []

    def panels(self) -> list[Panel]:
        size = "x".join(map(str, self.puzzle.heads.shape))
        second = button("second-prisoner", "Be the second prisoner", partial(self._with, self.puzzle.heads, None))
        new_game = [
            choice("size", "Size", size, named(_SIZES), self._generate),
            button("generate", "Deal again", partial(self._generate, size)),
            button("clear", "Clear", self._clear),
        ]
        return [Panel("The warden", [new_game, [second if self.puzzle.key else None]])]

    def idle_status(self) -> Status:
        if self.puzzle.key is None:
            return Status("You are the second prisoner", "You see only the coins. Where is the key?")
        return Status("You are the first prisoner", "You see the key, and must turn exactly one coin.")

    def status(self) -> Status:
        move = move_of(self.result) if "status" in self.report else {}
        if "flip" in move:
            return Status(
                f"Turn the coin at {place_in_words(move['flip'])}", "Then the coins name the key's square.", "good"
            )
        if "key" in move:
            how = "Each region below gives a binary digit of the square's number: 1 if its heads are odd."
            return Status(f"The key is at {place_in_words(move['key'])}", how, "good")
        return super().status()

    def boards(self) -> list[Board]:
        heads = self.puzzle.heads
        move = move_of(self.result)
        key = self.puzzle.key or move.get("key")
        plan = framed(Square(2), np.ones_like(heads))
        drawing.paint(plan, heads, key, move.get("flip"))

        def words(cell: Position) -> str:
            face = "heads" if heads[cell] else "tails"
            return f"{face}, the key" if cell == key else face

        return boards_of(plan, "The coins", words)

    def figures(self) -> Sequence[Scene]:
        heads = self.puzzle.heads
        return drawing.region_panels(heads, max(5, 100 // max(heads.shape))) if "key" in move_of(self.result) else ()

    def legend(self) -> Iterator[Json]:
        yield swatch("heads", disc(0, 0, 10, palette.state_color(1)))
        yield swatch("tails", disc(0, 0, 10, palette.DARK_SQUARE))
        yield swatch("the key", Box(-10, -10, 20, 20, drawing.KEY_GROUND, 2, palette.GOOD, 2.5))
        yield swatch("the coin to turn", disc(0, 0, 9, palette.EMPTY, palette.ACCENT, 3.5))
