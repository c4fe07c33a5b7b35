"""Tilings and packings: polyominoes, checkerboard puzzles and polycubes."""
