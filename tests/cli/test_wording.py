"""Copies of a set, and what answers, warnings and pictures tell a newcomer."""

import re
from collections import Counter

import pytest

import xomino
from xomino.cli.options import Reading
from xomino.core.errors import InputError
from xomino.formats import read_text
from xomino.kinds.drawing import to_svg
from xomino.kinds.text import describe
from xomino.puzzles.tiling.bearings import COLORS
from xomino.render.text import frequencies
from xomino.render.words import verdict
from xomino.service.messages import GenerateRequest, SolveRequest
from xomino.service.work import solve


def dominoes(*size):
    return xomino.Tiling(size=size, pieces=[{"set": "dominoes", "count": "any"}])


def test_the_command_takes_copies_and_warns_of_an_idle_optimal(run):
    ran = run("count", "--size", "8x8", "--pieces", "dominoes", "--copies", "any", "--optimal")
    assert "12,988,816 solutions" in ran.out
    assert "no objective" in ran.err


@pytest.mark.parametrize(
    ("board", "pieces", "copies", "count"),
    [("###\n###", "dominoes", "3", 3), ("#####\n#####", "L", "0..2", 2), (" # #\n# # #\n # #", "trihexes", "any", 0)],
)
def test_copies_on_a_pasted_board(board, pieces, copies, count):
    (puzzle,) = read_text(board, "board", None, Reading(pieces=pieces, copies=copies).overrides())
    assert xomino.count(puzzle).count == count


@pytest.mark.parametrize("flags", [{"copies": "2"}, {"pieces": "dominoes", "copies": "many"}])
def test_copies_that_are_refused(flags):
    with pytest.raises(InputError, match="--copies"):
        Reading(**flags).overrides()


def test_too_few_pieces_point_to_copies():
    assert "--copies" in xomino.count(xomino.Tiling(size=(8, 8), pieces="dominoes")).reason


def test_a_request_takes_copies_and_warns_of_an_idle_optimal():
    problem = {"kind": "tiling", "size": [2, 3]}
    answer = solve(SolveRequest(problem=problem, pieces="dominoes", copies="any", task="count", optimal=True), None)
    assert answer["count"] == 3
    assert "no objective" in answer["warnings"][0]


def test_a_request_is_told_whose_the_memory_limit_is():
    with pytest.raises(InputError, match="serve --memory-limit"):
        SolveRequest(memory_limit=100)


@pytest.mark.parametrize("ask", [xomino.count, xomino.sample, lambda *it, **how: list(xomino.solutions(*it, **how))])
def test_the_library_warns_only_where_there_is_no_objective(ask, recwarn):
    ask(xomino.Flip(size=(4, 4)), optimal=True)
    assert not [each for each in recwarn if "objective" in str(each.message)]
    with pytest.warns(UserWarning, match="no objective"):
        ask(dominoes(2, 3), optimal=True)


def test_a_sample_that_is_cut_off_shows_no_board():
    assert "#" not in describe(xomino.Result(dominoes(4, 4), "unknown", samples=0, stopped="time"))


def test_a_long_count_says_its_digits():
    assert verdict(xomino.Result(dominoes(2, 2), "feasible", count=10**40, complete=True)).endswith("(41 digits)")


def test_a_heat_map_shows_each_way_in_its_color():
    picture = to_svg(xomino.count(dominoes(4, 4), by="placements"))
    assert "way 1: even start" in picture
    assert all(color in picture for color in COLORS[:4])


def test_each_patch_of_a_piece_is_labelled():
    arch = [[0, 0, 0], [0, 0, 2], [1, 0, 0], [1, 0, 1], [1, 0, 2]]
    puzzle = xomino.Tiling(size=(2, 1, 3), blocked=[[0, 0, 1]], pieces=[{"name": "U", "cells": arch}])
    assert to_svg(xomino.solve(puzzle)).count(">U<") == 3


def test_a_game_keeps_its_own_symbols_in_words_and_pictures():
    [board] = read_text("R G B\nG G G\nB R R", "t", overrides={"symbols": "RGB", "wrap": True, "rule": "king"})
    result = xomino.solve(board.model_copy(update={"goal": "G"}))
    assert list(board.reading.symbols) == ["R", "G", "B"]
    assert "× how many times one counts" in describe(result)
    labels = re.findall(r">(×?\w)</text>", to_svg(result))
    assert Counter(labels) == {"R": 3, "G": 4, "B": 2, "×1": 1, "×2": 1}


def test_frequencies_of_a_huge_count_fit_on_a_line():
    total = 2**820
    rows = [{"option": index, "count": count} for index, count in enumerate([total, total - 1, total // 2, 1, 0])]
    lines = frequencies(rows, total)[1:]
    assert [line.split()[0] for line in lines] == ["100.00%", ">99.99%", "50.00%", "<0.01%", "0.00%"]
    assert max(map(len, lines)) < 40


def test_several_presses_make_a_pack_in_the_library():
    levels = xomino.generate("flip", size=(5, 5), presses=[4, 6, 8])
    assert [xomino.solve(level).objective for level in levels] == [4, 6, 8]


def test_a_request_takes_a_range_as_the_command_does():
    assert GenerateRequest(kind="flip", presses="3..6").presses == [3, 4, 5, 6]
    assert GenerateRequest(kind="flip", presses="3").presses == 3
    with pytest.raises(InputError, match="runs backwards"):
        GenerateRequest(kind="tiling", grades="5..1")
