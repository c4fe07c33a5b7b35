"""Playing and showing an edge-matching puzzle."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np

from ...core.errors import InputError, Violation
from ...core.fields import Array, Position
from ...core.numbers import counted
from ...geometry import Square
from ...puzzles.edges import drawing
from ...puzzles.edges.puzzle import EdgeMatching
from ...puzzles.edges.tiles import SIDE_NAMES, Sides, TilePlacement, read_placements, turned
from ...puzzles.edges.view import view_of
from ...render import palette
from ...render.scene import Box, Scene, disc, titled
from ...render.svg import svg_of
from .boards import CELL_SIZE, Board, boards_of, framed, swatch
from .controls import Control, Panel, Tool, button
from .edges_setup import LONGEST_SIDE, EdgesSetup, with_placed
from .editor import Editor
from .reports import Status, capitalized, restored
from .state import Json, State
from .wording import place_in_words

_SHORT_SEARCH = 5  # seconds
_TRAY_TILE = 56  # pixels; a little more where the sides are words
_FRAME = 4  # pixels, of the border's color round the board


class EdgesEditor(Editor[EdgeMatching]):
    """The editor of an edge-matching puzzle. The selection's `piece` is the number of the tile in hand."""

    untitled = "Your edge-matching puzzle"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._setup = EdgesSetup(state)
        self._laid: dict[Position, TilePlacement] = {each.at: each for each in self.puzzle.given}
        self._held = next((tile for tile in range(len(self.puzzle.sides)) if str(tile) == self.selection.piece), None)
        self._may_turn = self.puzzle.orient == "rotate"
        self._turns = self.selection.turns if self._may_turn else 0
        self._fills = drawing.fills_of(self.puzzle)

    @classmethod
    def of(cls, state: State) -> Editor[EdgeMatching]:
        return cls(state) if max(cast(EdgeMatching, state.puzzle).size) <= LONGEST_SIDE else Editor(state)

    def places(self) -> Array:
        return np.ones(self.puzzle.size, bool)

    # Playing.

    def _with(self, placements: Iterable[TilePlacement], solution: Json | None = None) -> State:
        return self.state.played(with_placed(self.puzzle, placements), solution)

    def _without(self, tile: int) -> list[TilePlacement]:
        return [each for each in self.puzzle.given if each.tile != tile]

    def _lay_or_lift(self, cells: list[Position]) -> State:
        """A lifted tile is then in hand. With none in hand, a click on a tile of the answer lays that one."""
        row, column = cells[0]
        if lifted := self._laid.get((row, column)):
            return self._with(self._without(lifted.tile)).selecting(piece=str(lifted.tile), turns=lifted.turns)
        if self._held is None:
            return self._lay_from_answer((row, column))
        placements = [*self._without(self._held), TilePlacement(self._held, (row, column), self._turns)]
        try:
            self.puzzle.lay(placements)
        except Violation as violation:
            raise InputError(f"it does not fit there: {violation}") from None
        return self._with(placements).selecting(piece=None, turns=0)

    def _lay_from_answer(self, at: Position) -> State:
        solution = self.result.solution
        answer = solution or self.result.partial
        for each in answer.placements if answer else ():
            if each.at == at:
                # Equal tiles may have changed places, so the one that the answer has here can be laid elsewhere.
                return self._with([*self._without(each.tile), each], solution and solution.to_json())
        raise InputError("first choose a tile, under Tiles")

    def _turn_laid(self, cells: list[Position]) -> State:
        """Turns a tile on the board clockwise, until it fits again."""
        laid = self._laid.get(cells[0])
        if laid is None:
            raise InputError("no tile is laid there")
        for quarters in (1, 2, 3):
            placements = [*self._without(laid.tile), laid._replace(turns=(laid.turns + quarters) % 4)]
            try:
                self.puzzle.lay(placements)
            except Violation:
                continue
            return self._with(placements)
        raise InputError(f"tile {laid.tile} fits there in no other way")

    def asking(self, id: str, request: Json) -> State:
        """A hint comes from the solution on the board, if there is one."""
        solution = self.result.solution
        if not (request.get("hint") and solution and (move := self.puzzle.hint(solution))):
            return super().asking(id, request)
        (hinted,) = read_placements([move], "hint")
        note = f"Tile {hinted.tile} is laid at {place_in_words(hinted.at)}, as in the solution shown"
        return replace(self._with([*self._without(hinted.tile), hinted]), solution=solution.to_json(), note=note)

    def with_report(self, report: Json, is_final: bool) -> State:
        """As for any puzzle, but the tile that a hint names is laid at once."""
        state = super().with_report(report, is_final)
        if not is_final or report.get("hint") is None:
            return state
        result = restored(self.puzzle, report)
        if result.lift:
            tiles = ", ".join(f"tile {self.puzzle.given[index].tile}" for index in result.lift)
            return replace(state, note=f"This leads nowhere. Take back {tiles}")
        if not result.hint:  # the board is full
            return replace(state, report=None)
        (hinted,) = read_placements([result.hint], "hint")
        note = f"Tile {hinted.tile} is laid at {place_in_words(hinted.at)}; the rest can be solved"
        is_last = len(self._laid) + 1 == len(self.puzzle.sides)
        return replace(self._with([*self._without(hinted.tile), hinted]), note=None if is_last else note)

    def idle_status(self) -> Status:
        if len(self._laid) == len(self.puzzle.sides):
            return Status("You solved it", mood="good")
        rules = capitalized("; ".join(self.puzzle.conditions())) + "."
        if not self._laid:
            return Status("Lay tiles, or press Solve", rules)
        return Status(f"{len(self._laid)} of {counted(len(self.puzzle.sides), 'tile')} laid", rules)

    def status(self) -> Status:
        status = super().status()
        if self.result.partial is None:
            return status
        most = self.puzzle.replay_partial(self.result.partial)
        return Status(f"Unsolved: {most}", f"These are only the most placed so far. {status.detail}")

    # What there is to use.

    def tools(self) -> list[Tool]:
        if self._held is not None:
            words = f"A click lays tile {self._held}, or lifts another."
        elif self.result.solution or self.result.partial:
            words = "A click pins a tile of this answer in place, or frees it."
        else:
            words = "Choose a tile to lay, or click one to lift it."
        lay = Tool("lay", "Lay", words, self._lay_or_lift, False)
        turn = Tool("turn", "Turn in place", "A click turns a laid tile until it fits again.", self._turn_laid, False)
        return [lay, turn] if self._may_turn else [lay]

    def actions(self) -> list[Control]:
        return [
            self.ask("solve", "Solve"),
            self.ask("hint", "Hint", hint=True),
            self.ask("count", "Count", task="count", distinct=True),
        ]

    def questions(self) -> list[Control]:
        questions = [self.ask("short-search", f"Search for {_SHORT_SEARCH} s", time_limit=_SHORT_SEARCH)]
        if most := self.result.partial:
            questions.append(button("keep-partial", "Lay these tiles", partial(self._with, most.placements)))
        if self._laid:
            questions.append(button("lift-all-tiles", "Lift all tiles", partial(self._with, [])))
        return [*questions, *super().questions()]

    def panels(self) -> list[Panel]:
        next_turn = partial(self.state.selecting, turns=(self._turns + 1) % 4)
        turn = button("turn", "Turn", next_turn, disabled=self._held is None) if self._may_turn else None
        laid = {each.tile for each in self.puzzle.given}
        tiles = [self._tile(tile, tile in laid) for tile in range(len(self.puzzle.sides))]
        if self._held is None:
            tray = Panel("Tiles", [[turn], tiles], "Choose a tile to lay it, or to change its sides.")
        else:
            tray = Panel("Tiles", [[turn], tiles, self._setup.side_boxes(self._held, self._turns)])
        return [tray, self._setup.board_panel()]

    def _tile(self, tile: int, is_laid: bool) -> Control:
        is_held = tile == self._held
        sides = turned(self.puzzle.sides[tile], self._turns if is_held else 0)
        size = _TRAY_TILE * (1.25 if any(len(side) > 2 for side in self._fills) else 1)
        take = partial(self.state.selecting, piece=None if is_held else str(tile), turns=0, tool=None)
        svg = svg_of(self._picture(sides, size))
        return button(f"tile:{tile}", f"Tile {tile}", take, pressed=is_held, svg=svg, caption=str(tile), faded=is_laid)

    # What there is to see.

    def _picture(self, sides: Sides, size: float) -> Scene:
        scene = Scene(size, size)
        drawing.add_tile(scene, 0, 0, size, sides, self._fills)
        return scene

    def boards(self) -> list[Board]:
        shown: dict[Position, tuple[int, Sides]] = dict(view_of(self.result).board.items())
        plan = framed(Square(2), self.places())
        half = CELL_SIZE / 2
        if self.puzzle.outer is not None:
            left, top = (middle - half - _FRAME for middle in plan.center((0, 0)))
            height, width = (side * CELL_SIZE + 2 * _FRAME for side in self.puzzle.size)
            plan.add((0, 0), Box(left, top, width, height, self._fills[self.puzzle.outer], 2))
        for at in plan.cells:
            x, y = plan.center(at)
            if at in shown:
                drawing.add_tile(plan.layers[0], x - half, y - half, CELL_SIZE, shown[at][1], self._fills)
            else:
                plan.add(at, plan.tile(at, 1, palette.EMPTY, palette.DARK_SQUARE, 1))
            if at in self._laid:
                plan.add(at, disc(x, y, 2.5, palette.INK))
        for index in self.result.lift:
            x, y = plan.center(self.puzzle.given[index].at)
            plan.add((0, 0), Box(x - half, y - half, CELL_SIZE, CELL_SIZE, None, 0, palette.BAD, 3))

        def words(at: Position) -> str:
            if at not in shown:
                return "empty"
            tile, sides = shown[at]
            return f"tile {tile}, " + ", ".join(f"{name} {side}" for name, side in zip(SIDE_NAMES, sides, strict=True))

        return boards_of(plan, "The board", words)

    def figures(self) -> Sequence[Scene]:
        """The tile in hand, since on a phone the tray is out of sight of the board."""
        if self._held is None:
            return ()
        return [titled(self._picture(turned(self.puzzle.sides[self._held], self._turns), 1.5 * _TRAY_TILE), "In hand")]

    def legend(self) -> Iterator[Json]:
        if self._laid:
            yield swatch("laid, and so kept by the solver", disc(0, 0, 4, palette.INK))
        if self.result.lift:
            yield swatch("to take back", Box(-9, -9, 18, 18, None, 0, palette.BAD, 3))
