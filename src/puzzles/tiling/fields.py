"""A tiling as its file has it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from ...core.fields import (
    AnyCase,
    Fields,
    Name,
    NamedShape,
    Natural,
    OneOrMore,
    Picture,
    Size,
    TilingGridName,
    Wrap,
    plain,
)
from ...core.puzzle import Expect, Puzzle
from ...pieces import Orient, Piece, Pieces

LEAVE_GAPS = ("pack", "most-cells", "most-pieces")  # goals under which any cell may stay empty
LEAVE_PIECES = ("most-cells", "most-pieces")  # and those under which any piece may stay unused


def _cells(given: Any) -> Any:
    """A field of cells as a list of positions and labels.

    Two or three integers together are a position. Any other words or numbers together are so many labels.
    """
    is_stream = isinstance(given, Set | Iterator)
    given = plain(list(given) if is_stream else given)
    entries = given if isinstance(given, list) and not _is_position(given) else [given]
    cells: list[Any] = []
    for entry in entries:
        words = re.findall(r"[^\s,;]+", entry) if isinstance(entry, str) else entry
        are_labels = isinstance(words, list) and words and not all(re.fullmatch(r"-?[0-9.]+", str(it)) for it in words)
        cells += words if are_labels or (isinstance(words, list) and len(words) == 1) else [words]
    return cells


def _is_position(given: list[Any]) -> bool:
    return len(given) in (2, 3) and all(type(each) is int for each in given)


Names = Annotated[tuple[Name, ...], OneOrMore]
Cells = Annotated[tuple[tuple[int, ...] | Name, ...], BeforeValidator(_cells)]


class RuleFields(Fields):
    """One rule. A region is a list of positions, a picture like the board, or "border"."""

    apart: Names | None = Field(default=None, description="No two of these pieces are neighbors.")
    corners: bool = Field(default=False, description="Pieces that are apart share no corner either.")
    touch: Names | None = Field(default=None, description="Two pieces that are neighbors.")
    pieces: Names | None = Field(default=None, description="Those that the rest of the rule is about; by default all.")
    within: Picture = Field(default=None, description="A region in which they lie wholly.")
    outside: Picture = Field(default=None, description="A region in which they have no cell.")
    meets: Picture = Field(default=None, description="A region in which they have a cell.")
    min: Natural | None = Field(default=None, description="At least so many do, and not all.")
    max: Natural | None = Field(default=None, description="At most so many do.")


class Placed(Fields):
    """A piece that is already down."""

    piece: Name
    cells: Cells


class TilingFields(Puzzle):
    """The fields alone. The readers take this base of `Tiling`, since `Tiling` itself imports them."""

    kind: Annotated[Literal["tiling"], AnyCase] = "tiling"
    board: Picture = Field(default=None, description="A cell: # x X * 1. None: . _ 0. Optional: ?. A letter: a color.")
    symbols: str | tuple[Name, ...] | None = Field(
        default=None, description="The pictures' symbols of a gap and a cell."
    )
    size: Size | NamedShape | None = Field(default=None, description='The sides, or "hexagon:4", in place of board.')
    grid: TilingGridName | None = Field(default=None, description="By default square, or that of the set of pieces.")
    wrap: Wrap = Field(default=False, description="The last column joins the first, or the last row, or both.")
    checkered: bool = Field(default=False, description="Colors the board w and b in turn, w at the origin.")
    colors: str = Field(default="", description="Letters that are colors, though they match nothing.")
    labels: Picture = Field(default=None, description="A word for each cell, which serves in place of its position.")
    blocked: Cells = Field(default=(), description="Positions taken out of the board.")
    pieces: Pieces = Field(default=(), description="The name of a set, or a list of pieces and sets.")
    orient: Orient | None = Field(default=None, description="By default free in 2-D, and rotate in 3-D.")
    backs: Annotated[Literal["same", "opposite"], AnyCase] = Field(
        default="same", description="The color that a cell shows when its piece is turned over."
    )
    matches: tuple[tuple[Name, Name], ...] | None = Field(
        default=None, description="Pairs of a piece's color and a board's color that may meet."
    )
    optional: Cells = Field(default=(), description="Positions that may stay empty.")
    max_empty: Natural | None = Field(default=None, description="The most cells that may stay empty.")
    placed: tuple[Placed, ...] = Field(default=(), description="Pieces already down.")
    started: Annotated[Any, WithJsonSchema({"type": ["string", "array", "boolean"]})] = Field(
        default=None, description="The board with the names of the pieces that are down; true if `board` is that."
    )
    goal: Annotated[Literal["fill", "pack", "most-cells", "most-pieces", "fewest-pieces", "cheapest"], AnyCase] = "fill"
    rules: Annotated[tuple[RuleFields | str, ...], OneOrMore] = Field(
        default=(), description='Tables such as {apart = ["A", "B"]}; "no-crossings"; "fault-free".'
    )
    difficulty: Natural | None = Field(default=None, description="Of a generated challenge. Nothing reads it.")
    grade: Annotated[Natural, Field(ge=1, le=5)] | None = Field(
        default=None, description="Of a generated challenge, from 1 (starter) to 5 (wizard). Only booklets read it."
    )

    counts_distinct: ClassVar[bool] = True
    _nested: ClassVar[dict[str, type[Fields]]] = {
        "expect": Expect,
        "pieces": Piece,
        "placed": Placed,
        "rules": RuleFields,
    }
