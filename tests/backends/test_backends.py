import os
import re
import tomllib

import backend_suite
import pytest
from conftest import CADICAL, ROOT

import xomino
from xomino.backends import Bound, Limits, Stop, Task
from xomino.backends.registry import BUILT_IN, backend_named
from xomino.backends.sat.pysat import solver_names
from xomino.extend import encode

BACKENDS = ["auto", "native", "cpsat", "pysat", "cryptominisat", "mip", "mip:scip", "pysat:rc2", CADICAL]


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


@pytest.mark.parametrize(
    "backend",
    [
        "cpsat:linearization_level=2,search_branching=fixed_search",
        "pysat:cadical153,elim=0,cut=3",
        "pysat:rc2,adapt=1,minz=true",
        "cryptominisat:polar=rnd,amo=pairwise",
        "mip:presolve=off",
        pytest.param("mip:scip,presolving/maxrounds=0", marks=pytest.mark.skipif(os.name == "nt", reason="refused")),
    ],
)
def test_parameters(backend):
    result = xomino.solve(xomino.Flip(size=(5, 5)), backend, presolve=False, seed=3, workers=1)
    assert (result.objective, result.bound, result.backend) == (15, 15, backend)


@pytest.mark.parametrize(
    ("plain", "tuned"),
    [("cpsat", "cpsat:cp_model_presolve=false,linearization_level=0"), ("pysat", "pysat:phase=0,lucky=0,restart=0")],
)
def test_parameters_reach_the_solver(plain, tuned):
    solved = (xomino.solve(xomino.Flip(size=(9, 9)), name, presolve=False, workers=1) for name in (plain, plain, tuned))
    first, again, other = (result.stats["conflicts"] for result in solved)
    assert first == again != other


def test_rc2_reports_its_bounds_as_it_goes():
    events = []
    backend_named("pysat:rc2").run(
        encode(xomino.Flip(size=(5, 5))).model, Task("best", presolve=False), Limits(Stop()), events.append
    )
    bounds = [event.value for event in events if isinstance(event, Bound)]
    assert (bounds == sorted(bounds), len(set(bounds)) > 3, bounds[-1]) == (True, True, 15)


def test_mip_declines_what_floating_point_cannot_tell_apart():
    puzzle = xomino.Cover(primary=["a"], options=[["a"], ["a"]], costs=[2**50 + 1, 2**50])
    with pytest.raises(xomino.Unsupported, match="floating point"):
        xomino.solve(puzzle, "mip")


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
        ("pysat:glucos42", "glucose42"),
        ("pysat:cut=1", "cut is one of"),
        ("native:x", "no variants"),
        ("cpsat:linearisation_level=2", "did you mean 'linearization_level'"),
        ("cpsat:linearization_level=high", "no value of"),
        ("cpsat:relative_gap_limit=0.5", "cannot be set"),
        ("pysat:elimm=0", "did you mean 'elim'"),
        ("pysat:phase=7", "from 0 to 1"),
        ("pysat:glucose4,elim=0", "unknown setting"),
        ("cryptominisat:nonesuch=1", "nonesuch"),
        ("mip:gurobi", "highs, scip"),
        ("mip:nonesuch=1", "highs has no parameter"),
        ("mip:scip,presolving/maxrounds=many", "scip has no parameter"),
        ("mip:mip_rel_gap=0.5", "cannot be set"),
        ("mip:small_matrix_value=1", "that may be set"),
        ("mip:scip,constraints/countsols/active=true", "that may be set"),
        ("cpsat:stop_after_first_solution=true", "cannot be set"),
        ("cpsat:instantiate_all_variables=false", "cannot be set"),
        ("cpsat:use_lns_only=true", "cannot be set"),
        ("dimacs", "name a solver's command"),
        ("dimacs:no-such-solver", "no program"),
    ],
)
def test_bad_backend_names(name, words):
    with pytest.raises(xomino.InputError, match=re.escape(words)):
        xomino.solve(xomino.Flip(size=(2, 2)), name)


def test_the_built_in_table_is_the_entry_points():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["entry-points"]["xomino.backends"] == BUILT_IN


def test_a_parameter_that_may_spoil_a_count_is_taken_only_for_solving():
    puzzle, backend = xomino.Flip(size=(4, 4)), "cpsat:symmetry_level=3"
    assert xomino.solve(puzzle, backend).objective == 4
    with pytest.raises(xomino.Unsupported, match="just once"):
        xomino.count(puzzle, backend)
