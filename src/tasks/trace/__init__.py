"""A search, move by move."""
