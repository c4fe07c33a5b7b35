"""The rectangles or boxes that might hold the pieces of a tiling with no board."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count, permutations
from math import isqrt
from operator import le

from ...core import caps
from ...core.errors import InputError, quoted
from ...core.puzzle import Puzzle
from ...geometry import Square
from ...pieces import PieceReader, Shape, entries_of, grid_of
from .layout import legend_for
from .puzzle import Tiling

Sides = tuple[int, ...]

_OF_A_BOARD = ("wrap", "checkered", "blocked", "optional", "max_empty", "placed", "rules", "matches")


class Boxes:
    """The boxes for one tiling's pieces. They have three sides if some piece has layers, and otherwise two."""

    def __init__(self, puzzle: Puzzle, must_come_apart: bool = False) -> None:
        self.loose = _checked(puzzle)
        self._must_come_apart = must_come_apart
        reader = PieceReader(Square(3), legend_for(self.loose, Square), [""], self.loose.orient)
        pieces = reader.read(entries_of(self.loose.pieces))
        for piece in pieces:
            if piece.least != piece.most:
                cause = f"the smallest box is for a fixed number of each piece, but {quoted(piece.name)} has a range"
                raise InputError(cause, "pieces")
        pieces = [piece for piece in pieces if piece.least]
        if not pieces:
            raise InputError("there are no pieces", "pieces", code="missing")
        is_solid = any(_extents(shape)[0] > 1 for piece in pieces for shape in piece.variants())
        self._dimensions = 3 if is_solid else 2
        self._can_turn = all(piece.orient != "fixed" for piece in pieces)
        self._extents = [[sorted(_extents(shape))[-self._dimensions :] for shape in it.variants()] for it in pieces]
        areas = [[piece.least * len(shape.cells) for shape in piece.variants()] for piece in pieces]
        self.least_volume = sum(map(min, areas))
        self._most_filled = sum(map(max, areas))
        self.may_leave_gaps = self.loose.goal == "pack"
        caps.enforce(self.least_volume, caps.CELLS, "cells", "pieces")

    def volumes(self) -> Iterable[int]:
        """The numbers of cells that a box may have, rising. With gaps there is no end, but some box will do."""
        return count(self.least_volume) if self.may_leave_gaps else range(self.least_volume, self._most_filled + 1)

    def of_volume(self, volume: int) -> Iterator[Sides]:
        """The boxes of this volume that are large enough for each piece alone, by the length of their longest side.

        Their sides rise. If some piece may not turn, each other order of the sides follows.
        """
        for sides in sorted(_factorings(volume, self._dimensions, 1), key=lambda sides: sides[::-1]):
            if all(any(all(map(le, extents, sides)) for extents in shapes) for shapes in self._extents):
                yield from [sides] if self._can_turn else sorted(set(permutations(sides)))

    def tiling(self, sides: Sides) -> Tiling:
        """The pieces with this box as their board."""
        boxed = self.loose.model_copy(update={"size": sides, "expect": None})
        return boxed._loaded_from(self.loose.source, None, self.loose.varied) if self.loose.source else boxed

    def why_none(self) -> str:
        noun = "box" if self._dimensions == 3 else "rectangle"
        how = " in a way that comes apart" if self._must_come_apart else ""
        return f'the pieces fill no {noun}{how}; with goal = "pack", cells may stay empty'


def _checked(puzzle: Puzzle) -> Tiling:
    if not isinstance(puzzle, Tiling):
        raise InputError("only a tiling has a smallest box", "smallest_box")
    if puzzle.has_board:
        raise InputError("this is for a tiling with no board; leave out `board` and `size`", "smallest_box")
    if grid_of(puzzle.grid, entries_of(puzzle.pieces)) is not Square:
        raise InputError("this is for pieces of squares or cubes", "smallest_box")
    if puzzle.goal not in ("fill", "pack"):
        raise InputError("for the smallest box, this is fill or pack", "goal")
    for name in _OF_A_BOARD:
        if getattr(puzzle, name) != Tiling.model_fields[name].default:
            raise InputError("this needs a board, so it does not go with the search for the smallest box", name)
    return puzzle


def _extents(shape: Shape) -> list[int]:
    return [max(axis) - min(axis) + 1 for axis in zip(*shape.cells, strict=True)]


def _factorings(volume: int, factors: int, least: int) -> Iterator[Sides]:
    """Each way to write the volume as a product of so many rising factors, of which none is below `least`."""
    if factors == 1:
        yield (volume,)
        return
    for side in range(least, isqrt(volume) + 1):
        if volume % side == 0:
            yield from ((side, *rest) for rest in _factorings(volume // side, factors - 1, side))
