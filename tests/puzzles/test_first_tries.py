"""Puzzles as a newcomer types them, and what is said in return."""

import pytest

import xomino
from xomino import EdgeMatching, Flip, InputError, Tiling
from xomino.puzzles.edges import text as edges_text
from xomino.puzzles.tiling import text as tiling_text


def test_a_large_board_with_no_solution_is_not_printed():
    def shown(size):
        return tiling_text.lines(xomino.solve(Tiling(size=size, pieces="soma")), False)

    assert shown((10, 10, 10)) == ["(the board has 1,000 cells; --picture draws it)"]
    assert "#" in "".join(shown((2, 2, 2)))


def test_a_large_board_with_a_piece_on_it_is_printed():
    puzzle = Tiling(size=(15, 3), pieces={"D": "##"}, placed=[{"piece": "D", "cells": [[0, 0], [0, 1]]}])
    assert len(tiling_text.lines(xomino.solve(puzzle), False)) == 31


@pytest.mark.parametrize(
    ("kind", "fields", "advice"),
    [
        (Tiling, {"board": "+-+-+\n| | |\n+-+-+", "pieces": {"I": "+-+"}}, 'grid = "sticks"'),
        (Tiling, {"size": (2, 3), "pieces": {"A": ["##/#.", "##/##"]}}, "`shapes`"),
        (Flip, {"fold": True, "board": " 1\n1111\n 1"}, "the hole _"),
        (Flip, {"fold": True, "board": "_1\n1111\n_1"}, "the hole _"),
        (Flip, {"fold": True, "size": (3, 3, 3)}, "unfolded"),
        (EdgeMatching, {"size": (1, 1), "match": "opposite", "tiles": [["Cat"] * 4]}, "cat and CAT"),
    ],
)
def test_a_refusal_names_the_cure(kind, fields, advice):
    with pytest.raises(InputError, match=advice):
        kind(**fields)


@pytest.mark.parametrize("halves", [("a", "A"), (1, -1), ("+1", "-1"), ("red head", "red tail")])
def test_halves_without_a_match_get_a_warning(halves):
    fields = {"size": (1, 2), "tiles": [[half] * 4 for half in halves]}
    [warning] = EdgeMatching(**fields).warnings()
    assert 'match = "opposite"' in warning
    assert not EdgeMatching(**fields, match="same").warnings()


def test_capitals_as_further_colors_get_no_warning():
    assert not EdgeMatching(size=(1, 1), tiles=["abcA"]).warnings()


def test_tetravex_may_have_a_tile_on_each_line():
    puzzle = EdgeMatching(size=(1, 2), tiles="1 2 3 4\n5, 6, 7, 2\n", orient="fixed")
    assert puzzle.sides == (tuple("1234"), tuple("5672"))
    assert "index" in edges_text.lines(xomino.solve(puzzle), False)[-1]


@pytest.mark.parametrize(("grid", "slides"), [("square", True), ("spheres", False)])
def test_a_burrtools_file_offers_to_disassemble_only_where_pieces_slide(grid, slides):
    puzzle = Tiling(grid=grid, size=(1, 1, 2), pieces={"D": "##"})
    again = xomino.loads(xomino.export(puzzle, "xmpuzzle"), format="burrtools")
    assert ("disassemble" in again.description) == slides
