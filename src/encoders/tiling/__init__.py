"""A tiling as a cover."""
