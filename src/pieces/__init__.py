"""Pieces that are laid on a grid, in tilings and in flip games: how they are written, and where they lie."""

from .fields import Orient, Piece, Pieces
from .placements import Placement, Placements, read_placements
from .reading import Entry, PieceReader, Shape, entries_of, grid_of

__all__ = [
    "Entry",
    "Orient",
    "Piece",
    "PieceReader",
    "Pieces",
    "Placement",
    "Placements",
    "Shape",
    "entries_of",
    "grid_of",
    "read_placements",
]
