"""BurrTools' .xmpuzzle files, on cubes, triangular prisms and spheres."""
