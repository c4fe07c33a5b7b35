"""Grids: their cells, neighbors, rigid motions and outlines. No code elsewhere knows which grid it has."""

from .grid import Grid
from .tables import GRIDS, Square

__all__ = ["GRIDS", "Grid", "Square"]
