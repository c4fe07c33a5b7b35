"""What `export` writes asks the same question when it is read back, or is refused."""

from functools import partial

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from puzzle_strategies import built, covers, flip_games, tilings

import xomino

MOST_SOLUTIONS = 60  # a formula's are counted one by one
EXAMPLES = settings(max_examples=settings.default.max_examples // 2, suppress_health_check=list(HealthCheck))

RULES = [
    {"apart": ["A"]},
    {"touch": ["A", "A"]},
    {"pieces": ["A"], "min": 2},
    {"pieces": ["A"], "meets": "border", "max": 1},
    "no-crossings",
    "fault-free",
]


@st.composite
def tilings_of_every_goal(draw):
    fields = draw(tilings())
    goal = draw(st.sampled_from([fields["goal"], "most-pieces", "cheapest"]))
    for piece in fields["pieces"]:
        if goal == "most-pieces" and piece["count"] == "any":
            piece["count"] = 3
        if goal == "cheapest":
            piece["cost"] = draw(st.integers(0, 3))
    return fields | {"goal": goal, "rules": draw(st.lists(st.sampled_from(RULES), max_size=1))}


literals = st.lists(st.sampled_from([-4, -3, -2, -1, 1, 2, 3, 4]), max_size=3)
formulas = st.fixed_dictionaries(
    {"variables": st.just(5), "clauses": st.lists(literals.filter(len), max_size=3)},
    optional={
        "xors": st.lists(literals, max_size=2),
        "soft": st.lists(st.fixed_dictionaries({"clause": literals, "weight": st.integers(0, 5)}), max_size=4),
        "show": st.lists(st.integers(1, 5), max_size=3),
    },
)
coins = st.fixed_dictionaries(
    {"board": st.lists(st.text("HT", min_size=2, max_size=2), min_size=2, max_size=2)},
    optional={"key": st.sampled_from([[0, 0], [1, 0]])},
)
strategies = st.fixed_dictionaries({"coins": st.integers(1, 3), "messages": st.integers(1, 3)})
lights_under_pieces = st.fixed_dictionaries(
    {
        "board": st.lists(st.text("01", min_size=3, max_size=3), min_size=2, max_size=2),
        "pieces": st.just({"D": "##", "I": ["#", "#"]}),
    }
)
KINDS = {
    "flip": (partial(built, "flip"), flip_games | lights_under_pieces),
    "tiling": (partial(built, "tiling"), tilings_of_every_goal()),
    "cover": (xomino.Cover, covers()),
    "formula": (xomino.Formula, formulas),
    "coins": (xomino.Coins, coins),
    "coin-strategy": (xomino.CoinStrategy, strategies),
}


def answers(puzzle):
    backend = "pysat" if puzzle.kind == "formula" else "auto"
    best = xomino.solve(puzzle, backend)
    return best.status, best.objective, xomino.count(puzzle, backend).count


def assert_same_question(puzzle, target, wanted):
    try:
        text = xomino.export(puzzle, target)
    except xomino.InputError:
        assert target in ("dlx", "tatham", "xmpuzzle")
        return
    status, objective, count = wanted
    if status == "optimal" and target in ("cnf", "xcnf"):  # these ask for any solution
        status, objective = "feasible", None
    elif status == "feasible" and target == "wcnf":  # and this for a best one
        status, objective = "optimal", 0
    read_as = {"xcnf": "cnf", "xmpuzzle": "burrtools"}.get(target, target)
    assert answers(xomino.loads(text, read_as)) == (status, objective, count), target


@pytest.mark.parametrize("kind", KINDS)
def test_random_puzzles(kind):
    make, strategy = KINDS[kind]

    @EXAMPLES
    @given(strategy)
    def check(fields):
        try:
            puzzle = make(**fields)
            wanted = answers(puzzle)
        except xomino.InputError:  # such as a rule that does not go with the grid, or a count without end
            assume(False)
        assume(wanted[2] <= MOST_SOLUTIONS)
        for target in ("cnf", "xcnf", "wcnf", "dlx", "toml", "json", "tatham", "xmpuzzle"):
            assert_same_question(puzzle, target, wanted)

    check()


def test_the_tetromino_tilings_of_a_square():
    puzzle = xomino.Tiling(size=(4, 4), pieces=[{"set": "tetrominoes", "count": "any"}])
    assert xomino.count(xomino.loads(xomino.export(puzzle, "cnf")), time_limit=10).count == 117


@pytest.mark.parametrize(("goal", "objective"), [("fewest-pieces", 3), ("most-pieces", 2), ("cheapest", 12)])
def test_the_constant_of_an_objective(goal, objective):
    piece = {"name": "D", "shape": "##", "count": [0, 5]} | ({"cost": 4} if goal == "cheapest" else {})
    puzzle = xomino.Tiling(size=(2, 3), pieces=[piece], goal=goal, placed=[{"piece": "D", "cells": [[0, 0], [1, 0]]}])
    assert xomino.solve(xomino.loads(xomino.export(puzzle, "wcnf")), "pysat").objective == objective
    if goal == "most-pieces":
        with pytest.raises(xomino.InputError, match="wcnf can"):
            xomino.export(puzzle, "dlx")
    else:
        assert xomino.solve(xomino.loads(xomino.export(puzzle, "dlx"), "dlx")).objective == objective


def test_cpsat_cannot_hold_a_projection():
    with pytest.raises(xomino.InputError, match="only some variables"):
        xomino.export(xomino.Formula(clauses=[[1, 2]], show=[1]), "cpsat")
