import re
import tomllib

import backend_suite
import pytest
from conftest import ROOT

import xomino
from xomino.backends.registry import BUILT_IN
from xomino.backends.sat.pysat import solver_names

BACKENDS = ["auto", "native", "cpsat", "pysat", "cryptominisat"]


@pytest.mark.parametrize("backend", BACKENDS)
def test_flip_games(backend):
    backend_suite.check_flip_games(backend)


@pytest.mark.parametrize("backend", BACKENDS[2:])
def test_flip_games_without_presolve(backend):
    backend_suite.check_flip_games(backend, presolve=False)


@pytest.mark.parametrize("backend", BACKENDS)
def test_covers(backend):
    backend_suite.check_covers(backend)


@pytest.mark.parametrize("backend", BACKENDS)
def test_tilings(backend):
    backend_suite.check_tilings(backend)


def test_native_on_each_instruction_path(isa):
    backend_suite.check_flip_games("native")
    backend_suite.check_covers("native")


@pytest.mark.parametrize("solver", sorted(set(solver_names().values())))
def test_every_pysat_solver_minimizes_and_counts(solver):
    backend = f"pysat:{solver}"
    assert xomino.solve(xomino.Flip(size=(5, 5)), backend, presolve=False).objective == 15
    assert xomino.count(xomino.Tiling(size=(4, 4), pieces=[{"set": "dominoes", "count": 8}]), backend).count == 36
    assert xomino.solve(xomino.Flip(size=(3, 3)), backend).objective == 5
    assert xomino.solve(xomino.Flip(board="10"), backend, presolve=False).status == "infeasible"


@pytest.mark.parametrize(
    "style",
    [
        "cut=3",
        "cut=7",
        "amo=pairwise",
        "amo=sequential",
        "card=totalizer",
        "card=network",
        "card=modulo",
        "symmetry=off",
    ],
)
def test_every_encoding_gives_the_same_answers(style):
    backend = f"pysat:{style}"
    assert xomino.count(xomino.Flip(size=(4, 4), rule="row-column"), backend, presolve=False).count == 1
    tiling = xomino.Tiling(size=(3, 4), pieces=[{"set": "dominoes", "count": 3}, {"shape": "##\n#.", "count": 2}])
    counted, native = xomino.count(tiling, backend, distinct=True), xomino.count(tiling, distinct=True)
    assert (counted.count, counted.distinct) == (native.count, native.distinct) != (0, 0)


@pytest.mark.parametrize("backend", BACKENDS)
def test_coins(backend):
    for seed in range(6):
        coins = xomino.generate("coins", size=(2 ** (seed % 3), 8), seed=seed)
        row, column = xomino.solve(coins, backend).solution.flip
        heads = coins.heads.copy()
        heads[row, column] ^= True
        assert xomino.solve(xomino.Coins(board=heads), backend).solution.key == coins.key
    assert xomino.solve(xomino.Coins(board="H", key=(0, 0)), backend).solution.flip == (0, 0)
    assert "power of two" in xomino.solve(xomino.Coins(board=["H" * 9] * 9), backend).reason


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("coins", "messages", "exists"),
    [(1, 1, True), (2, 3, False), (3, 2, True), (3, 3, False), (4, 4, True), (5, 4, True), (9, 7, True)],
)
def test_coin_strategies(backend, coins, messages, exists):
    result = xomino.solve(xomino.CoinStrategy(coins=coins, messages=messages), backend)
    assert result.status == ("feasible" if exists else "infeasible")
    if exists and backend != "auto" and coins < 8:
        assert result.backend == backend


def test_presolve_says_what_it_left():
    stats = xomino.solve(xomino.Flip(size=(5, 5)), "cpsat").stats
    assert (stats["variables"], stats["variables_after_presolve"]) == (25, 2)


def test_a_backend_declines_what_it_cannot_prove():
    puzzle = xomino.Flip(lights=[5], buttons=[[0], [[0, 3]]], states=2**61 - 1)
    with pytest.raises(xomino.Unsupported, match="cpsat cannot"):
        xomino.solve(puzzle, "cpsat")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cpsta", "did you mean 'cpsat'"),
        ("pysat:kisat404", "kissat404"),
        ("pysat:cut=1", "cut is one of"),
        ("native:x", "no variants"),
    ],
)
def test_bad_backend_names(name, words):
    with pytest.raises(xomino.InputError, match=re.escape(words)):
        xomino.solve(xomino.Flip(size=(2, 2)), name)


def test_the_built_in_table_is_the_entry_points():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert project["entry-points"]["xomino.backends"] == BUILT_IN
