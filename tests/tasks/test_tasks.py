"""Analyzing, generating and exporting."""

from collections import Counter
from hashlib import sha256
from itertools import product

import numpy as np
import oracle
import pytest
from hypothesis import assume, given
from ortools.sat.python import cp_model
from puzzle_strategies import built, covers, flip_games, grid_games
from pysat.examples.rc2 import RC2
from pysat.formula import CNF, WCNF
from pysat.solvers import Solver

import xomino
from xomino.puzzles.flip.replay import play


@given(grid_games())
def test_analysis_against_every_board(fields):
    fields = {name: value for name, value in fields.items() if name not in ("pressed", "costs")}
    states, cells = fields["states"], oracle.flat(fields["board"])
    assume(states ** len(cells) <= 81)
    analysis, width, solved = (xomino.analyze(built("flip", **fields), worst_case=True), len(fields["board"][0]), [])
    boards = list(product(*(["_"] if cell == "_" else range(states) for cell in cells)))
    for board in boards:
        rows = [list(board[first : first + width]) for first in range(0, len(board), width)]
        solved += filter(None, [oracle.flip_solutions(fields | {"board": rows})])
    least = Counter(min(each.values()) for each in solved)
    assert analysis.distribution == [least[presses] for presses in range(max(least) + 1)]
    assert analysis.worst_case == max(least)
    assert analysis.solvable_one_in * len(solved) == len(boards)
    assert analysis.parity_fixed == all(len({cost % 2 for cost in each.values()}) == 1 for each in solved)
    dark = [[cell if cell == "_" else 0 for cell in row] for row in fields["board"]]
    assert analysis.quiet_patterns == len(oracle.flip_solutions(fields | {"board": dark, "goal": "off"})) - 1


def test_the_distribution_of_lights_out():
    wanted = [
        1,
        25,
        300,
        2300,
        12650,
        53130,
        176176,
        467104,
        982335,
        1596279,
        1935294,
        1684446,
        1004934,
        383670,
        82614,
        7350,
    ]
    assert xomino.analyze(xomino.Flip(size=(5, 5)), worst_case=True).distribution == wanted


def test_the_two_ways_to_a_distribution_agree(monkeypatch):
    by_table = xomino.analyze(xomino.Flip(size=(5, 5)), worst_case=True)
    monkeypatch.setattr("xomino.core.caps.WORST_CASE_BOARDS", 1)
    by_classes = xomino.analyze(xomino.Flip(size=(5, 5)), worst_case=True)
    assert (by_classes.worst_case, by_classes.distribution) == (15, by_table.distribution)
    with pytest.raises(xomino.InputError, match="too large"):
        xomino.analyze(xomino.Flip(size=(19, 19)), worst_case=True)


@pytest.mark.parametrize(("size", "states"), [((5, 5), 2), ((5, 5), 3), ((3, 4), 4), ((4, 4), 2)])
def test_the_tables_work_by_hand(size, states):
    dark = xomino.Flip(board=np.zeros(size, int), states=states)
    analysis = xomino.analyze(dark, inverse=True, chase=True)
    for at, presses in analysis.inverse:
        assert presses is None or np.argwhere(play(dark.game, presses)).tolist() == [at]
    assert all(presses is not None for _, presses in analysis.inverse) == analysis.reversible
    for last, top in analysis.chase:
        game, presses = (
            xomino.Flip(board=np.vstack([np.zeros((size[0] - 1, size[1]), int), last.astype(int)]), states=states).game,
            np.zeros(size, int),
        )
        presses[0] = top
        for row in range(1, size[0]):
            presses[row] = -play(game, presses)[row - 1] % states
        assert not play(game, presses).any()
    assert len(analysis.chase) == 7 or (size, states) != ((5, 5), 2)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"states": 3},
        {"rule": "random", "size": (4, 4)},
        {"rule": "merlin"},
        {"goal": "uniform", "rule": "king"},
        {"wrap": True, "size": (6, 6)},
    ],
)
def test_generated_boards_need_what_was_asked(fields):
    assert xomino.solve(xomino.generate("flip", seed=1, **fields)).status == "optimal"
    assert xomino.solve(xomino.generate("flip", seed=2, presses=6, **fields)).objective == 6


def test_the_hardest_board_and_beyond():
    assert xomino.solve(xomino.generate("flip", presses=15)).objective == 15
    with pytest.raises(xomino.InputError, match="the worst case is 15"):
        xomino.generate("flip", presses=16)


def test_generated_boards_are_uniform():
    seen = Counter(xomino.generate("flip", size=(2, 3), seed=seed).board for seed in range(800))
    assert len(seen) == 15  # the 16 solvable boards, but for the solved one
    assert 25 < min(seen.values()) <= max(seen.values()) < 80


@pytest.mark.parametrize("fields", [{"size": (5, 6)}, {"size": (8, 8), "checkered": True}, {"size": (3, 3, 3)}])
def test_generated_tilings(fields):
    assert xomino.solve(xomino.generate("tiling", **fields)).status == "feasible"
    assert xomino.count(xomino.generate("tiling", unique=True, **fields), distinct=True).distinct == 1


def test_a_seed_gives_the_same_file_everywhere(isa):
    puzzles = [
        xomino.generate("flip", seed=7, presses=14),
        xomino.generate("tiling", seed=7, unique=True),
        xomino.generate("coins", seed=7),
    ]
    text = "".join(xomino.export(each, "json") for each in puzzles)  # TOML's spacing is up to tomlkit
    assert sha256(text.encode()).hexdigest()[:16] == "9f46c3a131db9b40"


def outside_answers(puzzle):
    """By other solvers, from the exported files: twice whether there is a solution, and twice its least cost."""
    with Solver(bootstrap_with=CNF(from_string=xomino.export(puzzle, "cnf"))) as solver:
        answers = [solver.solve()]
    native_xor = pytest.importorskip("pycryptosat").Solver()
    for line in xomino.export(puzzle, "xcnf").splitlines():
        literals = [] if line[0] in "cp" else list(map(int, line.lstrip("x").split()[:-1]))
        if line[0] == "x":
            native_xor.add_xor_clause(list(map(abs, literals)), sum(literal < 0 for literal in literals) % 2 == 0)
        elif literals:
            native_xor.add_clause(literals)
    answers.append(native_xor.solve()[0])
    with RC2(WCNF(from_string=xomino.export(puzzle, "wcnf"))) as maxsat:
        answers.append(None if maxsat.compute() is None else maxsat.cost)
    program, solver = cp_model.CpModel(), cp_model.CpSolver()
    assert program.proto.parse_text_format(xomino.export(puzzle, "cpsat"))
    return [*answers, round(solver.objective_value) if solver.solve(program) == cp_model.OPTIMAL else None]


@given(flip_games | covers())
def test_other_solvers_read_the_exports(fields):
    is_cover = "options" in fields
    puzzle = built("cover" if is_cover else "flip", **fields)
    truth = (oracle.cover_solutions if is_cover else oracle.flip_solutions)(fields)
    best = min(cost or 0 for cost in truth.values()) if truth else None
    assert outside_answers(puzzle) == [bool(truth), bool(truth), best, best]
    if is_cover:
        assert xomino.count(xomino.loads(xomino.export(puzzle, "dlx"), "dlx")).count == len(truth)


def test_another_exact_cover_solver_reads_dlx(tmp_path):
    miniexact = pytest.importorskip("miniexact")
    head, *options = (
        line.split()
        for line in xomino.export(xomino.load("problems/tiling/soma.toml"), "dlx").splitlines()
        if line[0] != "|"
    )
    solver, count = miniexact.miniexacts_x(), 0
    for item in head:
        solver.primary(item)
    for option in options:
        for item in option:
            solver.add(item)
        solver.add(0)
    while solver.solve() == 10:
        count += 1
    assert count == 11520
