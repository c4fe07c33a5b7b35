"""Grids: their cells, neighbors and rigid motions."""
