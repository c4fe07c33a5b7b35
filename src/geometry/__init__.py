"""Grids: their cells, neighbors, rigid motions and outlines. No code elsewhere knows which grid it has."""

from .grid import Grid
from .tables import Square

__all__ = ["Grid", "Square"]
