"""Setting up an edge-matching puzzle: its size, its rules and the sides of its tiles."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import isqrt, prod
from typing import Any, cast

from ... import api
from ...core.errors import InputError, Violation
from ...formats.tatham import SeededRandom
from ...puzzles.edges.puzzle import EdgeMatching
from ...puzzles.edges.tiles import SIDE_NAMES, Sides, TilePlacement, read_side, read_tiles, spelled, turned
from ...tasks.generate.edges import cut_at_random
from .controls import Control, Panel, button, choice, number, text
from .shaping import REPLACED
from .state import State

LONGEST_SIDE = 20  # of a board that the page edits, in tiles
_MOST_DEALT_UNIQUE = 25  # tiles; with more, proving that a deal has one solution can take too long for a click
_SECONDS_TO_DEAL = 20
_MATCHES = {"the same": "same", "opposites, as a and A": "opposite"}
_ORIENTS = {"may turn": "rotate", "may not turn": "fixed"}
_NEW_TILE = ("a", "a", "a", "a")


def with_placed(puzzle: EdgeMatching, placements: Iterable[TilePlacement]) -> EdgeMatching:
    return puzzle.model_copy(update={"placed": [each.to_dict() for each in placements]})


class EdgesSetup:
    def __init__(self, state: State) -> None:
        self._state = state
        self._puzzle = cast(EdgeMatching, state.puzzle)

    def board_panel(self) -> Panel:
        puzzle = self._puzzle
        rows, columns = puzzle.size
        sizes = [
            number("rows", "Rows", rows, 1, LONGEST_SIDE, lambda side: self._resize((side, columns))),
            number("columns", "Columns", columns, 1, LONGEST_SIDE, lambda side: self._resize((rows, side))),
            button("generate", "Deal a board", partial(self._deal, puzzle.match)),
        ]
        rules = [
            choice("match", "Sides that meet are", puzzle.match, _MATCHES, self._with_match),
            choice("orient", "Tiles", puzzle.orient, _ORIENTS, lambda orient: self._with(orient=orient)),
            text(
                "border", "Border", puzzle.outer or "", lambda side: self._with(border=side or None), placeholder="any"
            ),
        ]
        typing = text("all-tiles", "Type all the tiles", "", self._with_typed, placeholder="abcd bbca …", wide=True)
        words = "A tile is its sides, clockwise from the top. If they are words, put ; between the tiles."
        return Panel("The board", [sizes, rules, [typing]], words)

    def side_boxes(self, tile: int, turns: int) -> list[Control]:
        """A box for each side of a tile, named as it shows after so many turns."""

        def with_side(direction: int, word: str) -> State:
            name = SIDE_NAMES[direction].capitalize()
            if self._puzzle.mate(read_side(word, name)) is None and word != self._puzzle.outer:
                raise InputError("write it in small letters or in capitals, so that it has an opposite", name)
            tiles = [list(sides) for sides in self._puzzle.sides]
            tiles[tile][(direction - turns) % 4] = word
            return self._with(tiles=_written(tiles))

        shown = turned(self._puzzle.sides[tile], turns)
        return [
            text(f"side:{name}", name.capitalize(), shown[direction], partial(with_side, direction))
            for direction, name in enumerate(SIDE_NAMES)
        ]

    def _with(self, **changes: Any) -> State:
        """The state with these fields changed. Of the tiles that were laid, those stay that still fit."""
        puzzle = self._puzzle.model_copy(update={"placed": (), **changes})
        kept: list[TilePlacement] = []
        for placement in self._puzzle.given:
            with suppress(Violation):
                puzzle.lay([*kept, placement])
                kept.append(placement)
        return self._state.changed(with_placed(puzzle, kept))

    def _resize(self, size: tuple[int, int]) -> State:
        """The first tiles stay, and any new ones are plain."""
        tiles = [*self._puzzle.sides, *[_NEW_TILE] * prod(size)][: prod(size)]
        state = self._with(size=size, tiles=_written(tiles))
        return replace(state, note="Now deal a board, or type the tiles' sides")

    def _with_typed(self, typed: str) -> State:
        tiles = [tile for tile in typed.split(";") if tile.strip()] if ";" in typed else typed
        return self._with(tiles=_written(read_tiles(tiles)))

    def _with_match(self, match: str) -> State:
        try:
            return self._with(match=match)
        except InputError:  # some sides, such as digits, have no opposites
            return replace(self._deal(match), note=REPLACED)

    def _deal(self, match: str) -> State:
        puzzle = self._puzzle
        places = len(puzzle.sides)
        fields: dict[str, Any] = {"size": puzzle.size, "match": match, "orient": puzzle.orient}
        if puzzle.outer is not None:
            fields["border"] = puzzle.outer
        seed = secrets.randbits(32)
        if places <= _MOST_DEALT_UNIQUE and min(puzzle.size) > 1:  # a strip has too few joints to force one solution
            dealt = api.generate("edge-matching", seed=seed, time_limit=_SECONDS_TO_DEAL, **fields)
            note = "A new board, with one distinct solution"
        else:
            blank = EdgeMatching(tiles=_written([_NEW_TILE] * places), **fields)
            dealt = cut_at_random(blank, isqrt(places) + 3, SeededRandom(str(seed)))
            note = "A new board, with at least one solution"
        return replace(self._state.changed(dealt), selection=self._state.selection.emptied(), note=note)


def _written(tiles: Iterable[Sequence[str]]) -> list[str | list[str]]:
    """The field `tiles`. A tile is a list unless its sides are single letters or digits."""

    def one(sides: Sides) -> str | list[str]:
        return spelled(sides) if all(len(side) == 1 and side.isalnum() for side in sides) else list(sides)

    return [one(tuple(sides)) for sides in tiles]
