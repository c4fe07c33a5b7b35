"""Tilings and packings: polyominoes, checkerboard puzzles and polycubes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import Field

from ...core.errors import InputError
from ...core.fields import AnyCase, Fields, Name, Natural, Picture, Position, Size, answer_field, integers
from ...core.numbers import counted
from ...core.puzzle import Expect, Puzzle, Solution
from . import rules
from .answers import read_drawn
from .layout import Layout, layout_of

Orient = Annotated[Literal["free", "rotate", "fixed"], AnyCase]


class Piece(Fields):
    """One shape, or a named set of them."""

    name: Name | None = None
    shape: Picture = Field(default=None, description="A picture like the board.")
    cells: tuple[tuple[int, ...], ...] | None = Field(default=None, description="Positions, in place of shape.")
    set: str | None = Field(default=None, description="A named set, in place of shape.")
    count: Natural | tuple[Natural, Natural] | Annotated[Literal["any"], AnyCase] = 1
    orient: Orient | None = None


class Placed(Fields):
    """A piece that is already down."""

    piece: Name
    cells: tuple[tuple[int, ...], ...]


class Placement(NamedTuple):
    piece: str
    cells: tuple[Position, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Placements(Solution):
    """Where each piece lies. The puzzle's own `placed` pieces come first, and number `given`."""

    placements: tuple[Placement, ...]
    given: int = 0

    def to_dict(self) -> dict[str, Any]:
        return {"placements": [{"piece": name, "cells": list(map(list, at))} for name, at in self.placements]}

    to_json = to_dict  # a position is never too large for JSON

    def first_move(self) -> dict[str, Any]:
        for name, cells in self.placements[self.given :]:
            return {"piece": name, "cells": list(map(list, cells))}
        return {}


class Tiling(Puzzle):
    """A board, flat or solid, and pieces to lay on it."""

    kind: Annotated[Literal["tiling"], AnyCase] = "tiling"
    board: Picture = Field(default=None, description="A cell: # x X * 1. None: . _ 0. Optional: ?. A letter: a color.")
    size: Size | None = Field(default=None, description="A full rectangle or box, in place of board.")
    checkered: bool = Field(default=False, description="Colors the board w and b in turn, w at the origin.")
    blocked: tuple[tuple[int, ...], ...] = Field(default=(), description="Positions taken out of the board.")
    pieces: str | tuple[Piece | str, ...] = Field(description="The name of a set, or a list of pieces and sets.")
    orient: Orient | None = Field(default=None, description="By default free in 2-D, and rotate in 3-D.")
    backs: Annotated[Literal["same", "opposite"], AnyCase] = Field(
        default="same", description="The color that a cell shows when its piece is turned over."
    )
    matches: tuple[tuple[Name, Name], ...] | None = Field(
        default=None, description="Pairs of a piece's color and a board's color that may meet."
    )
    optional: tuple[tuple[int, ...], ...] = Field(default=(), description="Positions that may stay empty.")
    max_empty: Natural | None = Field(default=None, description="The most cells that may stay empty.")
    placed: tuple[Placed, ...] = Field(default=(), description="Pieces already down.")
    goal: Annotated[Literal["fill", "pack", "most-cells", "fewest-pieces"], AnyCase] = "fill"

    counts_distinct: ClassVar[bool] = True
    _nested: ClassVar[dict[str, type[Fields]]] = {"expect": Expect, "pieces": Piece, "placed": Placed}

    def prepare(self) -> None:
        rules.check_placed(self.layout)
        if self.layout.renamed:
            changes = ", ".join(f"{old} is named {new}" for old, new in self.layout.renamed[:12])
            self.warn(f"a set has pieces whose names are taken, so its {changes}; a `name` beside `set` is a prefix")

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self)

    def replay(self, solution: Placements) -> int | None:
        return rules.replay(self.layout, solution.placements)

    def cost_in_words(self, cost: int) -> str:
        return counted(cost, "piece") if self.goal == "fewest-pieces" else f"{counted(cost, 'cell')} left empty"

    def read_solution(self, answer: Any) -> Placements:
        entries = answer_field(answer, "placements")
        if not isinstance(entries, list | tuple) or not all(isinstance(entry, Mapping) for entry in entries):
            return Placements(tuple(Placement(*piece) for piece in read_drawn(self.layout, entries)))
        placements = []
        for index, entry in enumerate(entries):
            place, cells = f"placements[{index}]", entry.get("cells")
            if "piece" not in entry or not isinstance(cells, list | tuple):
                raise InputError("a placement has a `piece` and a list of `cells`", place)
            placements.append(Placement(str(entry["piece"]), tuple(tuple(integers(at, place)) for at in cells)))
        return Placements(tuple(placements))
