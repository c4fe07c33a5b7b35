"""A tiling as its file has it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, WithJsonSchema, field_validator

from ...core.fields import AnyCase, Fields, GridName, Name, NamedShape, Natural, Picture, Size, Wrap
from ...core.puzzle import Expect, Puzzle

Orient = Annotated[Literal["free", "rotate", "fixed"], AnyCase]


class Piece(Fields):
    """One shape, or a named set of them."""

    name: Name | None = None
    shape: Picture = Field(default=None, description="A picture like the board.")
    cells: tuple[tuple[int, ...], ...] | None = Field(default=None, description="Positions, in place of shape.")
    set: str | None = Field(default=None, description="A named set, in place of shape.")
    pick: str | None = Field(default=None, description="Letters of the set; a repeated one is a count.")
    count: Natural | tuple[Natural, Natural] | Annotated[Literal["any"], AnyCase] = 1
    orient: Orient | None = None


class Placed(Fields):
    """A piece that is already down."""

    piece: Name
    cells: tuple[tuple[int, ...], ...]


class TilingFields(Puzzle):
    kind: Annotated[Literal["tiling"], AnyCase] = "tiling"
    board: Picture = Field(default=None, description="A cell: # x X * 1. None: . _ 0. Optional: ?. A letter: a color.")
    symbols: str | tuple[Name, ...] | None = Field(
        default=None, description="The pictures' symbols of a gap and a cell."
    )
    size: Size | NamedShape | None = Field(default=None, description='The sides, or "hexagon:4", in place of board.')
    grid: GridName | None = Field(default=None, description="By default square, or that of the set of pieces.")
    wrap: Wrap = Field(default=False, description="The last column joins the first, or the last row, or both.")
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
    started: Annotated[Any, WithJsonSchema({"type": ["string", "array", "boolean"]})] = Field(
        default=None, description="The board with the names of the pieces that are down; true if `board` is that."
    )
    goal: Annotated[Literal["fill", "pack", "most-cells", "fewest-pieces"], AnyCase] = "fill"

    @field_validator("pieces", mode="before")
    @classmethod
    def _listed(cls, pieces: Any) -> Any:
        """A table from names to shapes, or to pieces, stands for the list of them."""
        if not isinstance(pieces, Mapping):
            return pieces
        if pieces.keys() & {"set", "shape", "cells"}:
            return [pieces]
        return [{"name": name, **(it if isinstance(it, Mapping) else {"shape": it})} for name, it in pieces.items()]

    counts_distinct: ClassVar[bool] = True
    _nested: ClassVar[dict[str, type[Fields]]] = {"expect": Expect, "pieces": Piece, "placed": Placed}
