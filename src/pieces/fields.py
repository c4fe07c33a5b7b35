"""Pieces as a file has them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, Field

from ..core.fields import AnyCase, Fields, Name, Natural, Picture

Orient = Annotated[Literal["free", "rotate", "fixed"], AnyCase]
OWN_FIELDS = {"set", "shape", "shapes", "cells"}  # a table with one of these is a piece, and not a table of pieces


class Piece(Fields):
    """One piece, or a named set of them."""

    name: Name | None = None
    shape: Picture = Field(default=None, description="A picture like the board.")
    shapes: tuple[Picture, ...] | None = Field(
        default=None, description="Pictures, in place of shape: the piece is laid in any one of them."
    )
    cells: tuple[tuple[int, ...], ...] | None = Field(default=None, description="Positions, in place of shape.")
    set: str | None = Field(default=None, description="A named set, in place of shape.")
    pick: str | None = Field(default=None, description="Letters of the set; a repeated one is a count.")
    count: Natural | tuple[Natural, Natural] | Annotated[Literal["any"], AnyCase] = 1
    orient: Orient | None = None
    cost: Natural = Field(default=1, description="Of each copy, when a tiling's goal is cheapest.")
    group: Name | None = Field(default=None, description="Pieces of one group need not come apart from each other.")


def as_list(pieces: Any) -> Any:
    """The field `pieces` as a list. It may be written as one piece, or as a table from names to shapes or pieces."""
    if not isinstance(pieces, Mapping):
        return pieces
    if pieces.keys() & OWN_FIELDS:
        return [pieces]
    return [{"name": name, **(it if isinstance(it, Mapping) else {"shape": it})} for name, it in pieces.items()]


Pieces: TypeAlias = Annotated[str | tuple[Piece | str, ...], BeforeValidator(as_list)]
