"""The moves of a disassembly, in words and as views of the solid."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from operator import add
from typing import NamedTuple, cast

from ...core.fields import Position
from ...core.result import Result
from ...render.palette import PAPER, mixed
from ...render.scene import Scene, titled
from ...render.solid import View
from ...render.words import position, printable
from .look import look_of
from .puzzle import Tiling
from .sliding import Stage, are_clear, read_slides, replay_slides

COMPASS = "north is toward row 0, and layer 0 is at the bottom"
_WAYS = (("down", "", "up"), ("north", "", "south"), ("west", "", "east"))


class Arrangement(NamedTuple):
    """The pieces that are still together, after one step of a move."""

    move: int
    pieces: dict[int, list[Position]]
    is_last: bool  # of its move


class Steps:
    """The disassembly of a result, replayed so that each move can be described and drawn."""

    def __init__(self, result: Result) -> None:
        self._layout = cast(Tiling, result.puzzle).layout
        self._placements = result.solution.placements
        self.stages = replay_slides(self._layout, self._placements, read_slides(result.moves))
        copies = Counter(name for name, _ in self._placements)
        self._names = [
            f"{printable(name)} (from {position(min(cells))})" if copies[name] > 1 else printable(name)
            for name, cells in self._placements
        ]

    def words(self, move: int) -> str:
        """The numbered instruction for one move."""
        stage = self.stages[move]
        names = ", ".join(self._names[piece] for piece in stage.pieces)
        ways = zip(_WAYS[-len(stage.step) :], stage.step, strict=True)
        way = "-".join(words[1 + max(-1, min(1, length))] for words, length in ways if length)
        if stage.separates:
            return f"{move + 1}. Take {names} away, {way}"
        return f"{move + 1}. Slide {names} {way} by {stage.steps}"

    def arrangements(self) -> Iterator[Arrangement]:
        """The arrangement before each move, and after each of its steps.

        Pieces that leave go only until they are clear, and their own moves start again from where they were.
        """
        places = {piece: list(cells) for piece, (_, cells) in enumerate(self._placements)}
        for move, stage in enumerate(self.stages):
            shown = {piece: places[piece] for piece in stage.part}
            yield Arrangement(move, shown, False)
            for taken in range(1, stage.steps + 1):
                shown = shown | {piece: _moved(shown[piece], stage.step) for piece in stage.pieces}
                is_last = taken == stage.steps or (stage.separates and _have_left(stage, shown))
                yield Arrangement(move, shown, is_last)
                if is_last:
                    break
            if not stage.separates:
                places |= shown

    def panel(self, arrangement: Arrangement) -> Scene:
        return titled(next(self.scenes([arrangement], 240)), self.words(arrangement.move), 16)

    def scenes(self, arrangements: list[Arrangement], room: float) -> Iterator[Scene]:
        """A view of each arrangement, all in one frame. The pieces that stay are paler."""
        cells = {cell for arrangement in arrangements for own in arrangement.pieces.values() for cell in own}
        view = View(self._layout.grid, cells, room)
        strong = look_of(self._layout, self._placements).colors
        for arrangement in arrangements:
            moving = self.stages[arrangement.move].pieces
            colors = {
                piece: mixed(strong[piece], PAPER, 0 if piece in moving else 0.45) for piece in arrangement.pieces
            }
            yield view.scene({cell: colors[piece] for piece, own in arrangement.pieces.items() for cell in own})


def _moved(cells: list[Position], step: Position) -> list[Position]:
    return [tuple(map(add, cell, step)) for cell in cells]


def _have_left(stage: Stage, pieces: dict[int, list[Position]]) -> bool:
    """Whether the moving pieces are clear of the rest, with a step to spare so that a gap shows."""
    back = tuple(-length for length in stage.step)
    leaving = [cell for piece in stage.pieces for cell in _moved(pieces[piece], back)]
    return are_clear(leaving, [cell for piece in stage.part.difference(stage.pieces) for cell in pieces[piece]])
