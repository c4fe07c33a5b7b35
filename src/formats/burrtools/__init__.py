"""BurrTools' .xmpuzzle files, on all five of its grids."""
