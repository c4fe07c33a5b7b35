"""Graded challenges, hints from a dead end, and packs as a game reads them."""

import json
import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

import xomino
from xomino import Flip, InputError, Tiling

FIVE = range(1, 6)
DOMINOES = Tiling(size=(6, 6), pieces=[{"name": "D", "shape": "##", "count": 18}])


def with_placed(puzzle, placed):
    return puzzle.model_copy(update={"placed": list(placed)})


def afresh(puzzle):
    return xomino.loads(xomino.export(puzzle, "json"))


def is_forced(challenge, tray):
    """Whether some cell or piece always has just one way left, by plain sets and no search."""
    ways = {(row["piece"], *map(tuple, row["cells"])) for row in tray}
    moves = [(each.piece, *each.cells) for each in challenge.placed]
    while ways := {way for way in ways if all(set(way).isdisjoint(move) for move in moves)}:
        uses = Counter(item for way in ways for item in way)
        moves = [way for way in ways if any(uses[item] == 1 for item in way)][:1]
        if not moves:
            return False
    return True


def test_grades_are_even_rise_and_have_one_solution():
    base = xomino.load("problems/tiling/puzzle-a-day.toml")
    pack = [afresh(each) for each in xomino.generate("tiling", from_=base, count=10, grades=FIVE)]
    assert [each.grade for each in pack] == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5]
    assert all(pack[index].difficulty < pack[index + 1].difficulty for index in (1, 3, 5, 7))
    loose = base.model_copy(update={"goal": "most-cells", "expect": None})
    tray = [
        row
        for piece in base.pieces
        for row in xomino.count(loose.model_copy(update={"pieces": [piece]}), by="placements").by_placements
    ]
    for challenge in pack:
        assert xomino.count(challenge).count == 1
        fewer = combinations(challenge.placed, len(challenge.placed) - 1)
        can_spare = any(xomino.count(with_placed(challenge, each)).count == 1 for each in fewer)
        if challenge.grade <= 2:
            assert can_spare
            assert is_forced(challenge, tray)
        if challenge.grade == 5:
            assert not can_spare
            assert not is_forced(challenge, tray)


def test_a_family_makes_one_graded_pack(run):
    cards = run("generate", "tiling", "--from", Path("examples/calendar.toml").resolve(), "--grades", "1..5").objects
    assert [card["grade"] for card in cards] == list(FIVE)
    assert len({str(card["blocked"]) for card in cards}) == 5
    assert all(xomino.count(xomino.loads(json.dumps(card))).count == 1 for card in cards)


def test_a_seed_matters_for_dominoes():
    packs = [xomino.generate("tiling", from_=DOMINOES, grades=FIVE, seed=seed) for seed in (1, 2, 1)]
    assert packs[0] == packs[2]
    assert not {str(xomino.solve(each).solution) for each in packs[0]} & {
        str(xomino.solve(each).solution) for each in packs[1]
    }
    assert all(xomino.count(each).count == 1 for each in packs[0])
    board = Tiling(size=(10, 10), pieces=[{"shape": "##", "count": 50}])
    assert len({xomino.solve(board, seed=seed).solution for seed in range(3)}) == 3


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("flip", {"grades": 1}),
        ("flip", {"grades": [1, 2], "from_": Flip(size=(3, 3))}),
        ("tiling", {"grades": [1, 2], "size": (4, 4)}),
        ("tiling", {"grades": 6, "from_": DOMINOES}),
        ("tiling", {"grades": 1, "from_": DOMINOES, "unique": True}),
        ("tiling", {"from_": [DOMINOES]}),
        ("flip", {"presses": 0}),
    ],
)
def test_options_that_cannot_apply(kind, options):
    with pytest.raises(InputError, match=r"grades|presses|unique"):
        xomino.generate(kind, **options)


def random_start(base, seed):
    """Placements that each belong to some solution, laid at random while they fit."""
    rows = xomino.count(base, by="placements").by_placements
    placed = []
    for row in random.Random(seed).sample(rows, min(60, len(rows))):
        move = {name: value for name, value in row.items() if name != "count"}
        try:
            with_placed(base, [*placed, move])
        except InputError:
            continue
        placed.append(move)
    return placed[:7]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "base",
    [Tiling(size=(4, 5), pieces=[{"shape": "##", "count": 10}]), xomino.load("problems/tiling/puzzle-a-day.toml")],
)
def test_a_hint_lifts_as_few_as_brute_force(base, seed):
    placed = random_start(base, seed)

    def is_solvable(lifted):
        kept = (each for index, each in enumerate(placed) if index not in lifted)
        return xomino.solve(with_placed(base, kept)).status != "infeasible"

    result = xomino.solve(with_placed(base, placed), hint=True)
    assert is_solvable(result.lift)
    if result.lift:
        assert (result.status, result.to_dict()["hint"]) == ("infeasible", {"lift": result.lift})
        assert not any(map(is_solvable, combinations(range(len(placed)), len(result.lift) - 1)))


def test_the_text_says_what_to_take_back(run):
    tiling = {"kind": "tiling", "size": [1, 4], "pieces": [{"name": "D", "shape": "##", "count": 2}]}
    placed = [{"piece": "D", "cells": [[0, 1], [0, 2]]}]
    assert (
        "take back 1 piece\n  D on [0,1] [0,2]"
        in run("solve", "-", "--hint", stdin=json.dumps(tiling | {"placed": placed})).out
    )
    tiles = {"kind": "edge-matching", "size": [1, 2], "tiles": ["abcd", "efgb"], "orient": "fixed"}
    wrong = json.dumps(tiles | {"placed": [{"tile": 0, "at": [0, 1], "turns": 0}]})
    assert "take back 1 tile\n  tile 0 at [0,1]" in run("solve", "-", "--hint", stdin=wrong).out
    hopeless = xomino.solve(Tiling(size=(1, 5), pieces=tiling["pieces"], placed=placed), hint=True)
    assert (hopeless.hint, "taken back" in hopeless.reason) == (None, True)


def test_a_pack_for_a_game(run, tmp_path):
    path = tmp_path / "levels.json"
    run("generate", "flip", "--size", "3..4", "--count", 3, "--solutions", "-o", path)
    levels = json.loads(path.read_text())
    assert [level["name"] for level in levels] == [f"Level {number}" for number in range(1, 7)]
    assert [each["valid"] for each in run("check", path, path, "--json").objects] == [True] * 6
    levels[0]["expect"]["solution"] = levels[1]["expect"]["solution"]
    assert xomino.compare(xomino.loads(json.dumps(levels[0])), ["native"]).disagreements


@pytest.mark.parametrize("kind", ["flip", "tiling", "coins", "edge-matching"])
def test_every_kind_can_carry_its_solution(kind):
    puzzle = xomino.loads(xomino.export(xomino.generate(kind, size=(4, 4), solutions=True), "toml"))
    assert xomino.check(puzzle, puzzle.expect.solution)


@pytest.mark.parametrize("rules", [["apart"], [{"max": 4}], [{"min": 3, "max": 6}]])
def test_levels_with_rules_agree_with_a_general_solver(rules):
    for level in xomino.generate("flip", size=(4, 4), rules=rules, count=6, solutions=True):
        assert xomino.solve(afresh(level), "cpsat").objective == level.expect.objective
        assert xomino.check(level, level.expect.solution).objective == level.expect.objective


def test_no_level_is_solved_already():
    assert all(xomino.generate("flip", size=(1, 2), seed=seed).game.lights.any() for seed in range(8))
    with pytest.warns(UserWarning, match="only"):
        pack = xomino.generate("flip", from_=Flip(size=(1, 3), pieces=[{"shape": "##", "count": 2}]), count=5)
    assert all(level.game.lights.any() for level in pack)
