"""A symmetry may fix no solution that is as good as the best."""

import pytest

import xomino


@pytest.mark.parametrize("pieces", ["monominoes", "dominoes", "trominoes"])
@pytest.mark.parametrize("size", [(2, 2), (1, 5), (3, 3), (3, 4)])
def test_most_pieces(size, pieces):
    for count in (1, 2, 3):
        puzzle = xomino.Tiling(size=size, goal="most-pieces", pieces=[{"set": pieces, "count": count}])
        listed = list(xomino.solutions(puzzle, optimal=True, distinct=True))
        assert xomino.count(puzzle, optimal=True, distinct=True).distinct == len(listed)
