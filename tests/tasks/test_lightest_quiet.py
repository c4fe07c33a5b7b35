"""`analyze --lightest`, against brute force."""

import csv
from itertools import product

import numpy as np
import pytest

import xomino
from xomino.service import work
from xomino.service.messages import SolveRequest
from xomino.tasks.analysis import lightest

WAYS = {
    "pivots": {"_LEAST_RATE_OF_A_CODE": 2},
    "code": {"_LEAST_RATE_OF_A_CODE": 0},
    "rule": {"_LEAST_RATE_OF_A_CODE": 2, "_MOST_TRIED_STATES": 0},
}


@pytest.mark.parametrize(("way", "games"), [("pivots", 150), ("code", 60), ("rule", 6)])
def test_random_games_agree_with_brute_force(way, games, monkeypatch):
    for name, value in WAYS[way].items():
        monkeypatch.setattr(lightest, name, value)
    random = np.random.default_rng(games)
    for _ in range(games):
        states = 2 if way == "code" else int(random.choice([2, 2, 3, 4, 6]))
        buttons = int(random.integers(2, 11 if states == 2 else 6))
        matrix = random.integers(states, size=(buttons, random.integers(1, buttons + 1)))
        costs = random.integers(way == "code", 5, buttons) if random.random() < 0.5 else None
        locked = np.flatnonzero(random.random(buttons) < 0.15).tolist()
        flip = xomino.Flip(
            lights=random.integers(states, size=matrix.shape[1]).tolist(),
            buttons=[[[light, amount] for light, amount in enumerate(row) if amount] for row in matrix.tolist()],
            states=states,
            locked=locked,
            goal=str(random.choice(["off", "uniform"])),
            **({} if costs is None else {"costs": costs.tolist()}),
        )
        ways = np.array(list(product(range(states), repeat=buttons)))[1:]
        quiet = ways[~(ways @ matrix % states).any(axis=1) & ~ways[:, locked].any(axis=1)]
        weights = np.ones(buttons, int) if costs is None else costs
        found = xomino.analyze(flip, lightest=True).to_dict()
        if len(quiet):
            assert found["lightest_pattern"] in quiet.tolist()
            assert found["lightest_quiet"] == weights @ found["lightest_pattern"] == (quiet @ weights).min()
        else:
            assert not {"lightest_quiet", "lightest_pattern"} & found.keys()


@pytest.mark.parametrize(
    "fields",
    [
        {"size": (4, 4)},
        {"size": (4, 4), "locked": [(0, 0)], "pressed": [(1, 1)], "goal": ["0?00", "0000", "1111", "0000"]},
        {"board": ["11_1", "1011", "_111"], "rule": "neighbors", "costs": ["12_4", "5111", "_921"]},
        {"size": (3, 3), "wrap": True, "objective": "buttons"},
        {"size": (2, 3), "states": 3},
        {"size": (1, 2), "states": 1000},
    ],
)
def test_a_grids_pattern_is_the_cheapest_that_keeps_a_dark_board_dark(fields):
    flip = xomino.Flip(**fields)
    kept = {name: value for name, value in fields.items() if name not in ("size", "pressed", "goal")}
    board = np.zeros(flip.game.lights.shape, int)
    if "board" in fields:
        board = [row.replace("1", "0") for row in fields["board"]]
    dark = xomino.Flip(**kept | {"board": board})
    costs = [xomino.check(dark, each).objective for each in xomino.solutions(dark) if each.presses.any()]
    analysis = xomino.analyze(flip, lightest=True)
    assert analysis.lightest_quiet == min(costs) == xomino.check(dark, analysis.lightest_pattern).objective


def test_a_limit_ends_it():
    with pytest.raises(xomino.LimitReached):
        xomino.analyze(xomino.Flip(size=(159, 159)), lightest=True, time_limit=0.3)


def test_it_is_in_the_text_the_picture_and_the_service():
    analysis = xomino.analyze(xomino.Flip(size=(5, 5)), lightest=True)
    assert "The lightest quiet pattern has 12 presses." in str(analysis)
    assert str(analysis).partition("A lightest quiet pattern:")[2].count("●") == 12
    assert "A lightest one" in analysis._repr_svg_()
    request = SolveRequest(problem={"kind": "flip", "size": [9, 9]}, task="analyze", lightest=True)
    assert work.solve(request, print)["lightest_quiet"] == 28
    assert "`lightest` had no effect" in work.solve(request.model_copy(update={"task": "count"}), print)["warnings"][0]


def test_a_sweep_has_a_column_for_it(run, tmp_path):
    assert "lightest quiet" in run("analyze", "--size", "3..5", "--lightest", "--csv", "sizes.csv").out
    rows = csv.DictReader((tmp_path / "sizes.csv").read_text("utf-8").splitlines())
    assert [row["lightest_quiet"] for row in rows] == ["", "8", "12"]
