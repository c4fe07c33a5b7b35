"""DRAT proofs, held to another checker; and a SAT solver's answers, read back."""

import pytest
from dratify import check_proof, parse_dimacs
from pysat.formula import CNF
from pysat.solvers import Solver

import xomino

PUZZLES = {
    "fewest presses": xomino.Flip(size=(4, 4)),
    "no presses": xomino.Flip(board="00"),
    "unsolvable": xomino.Flip(board="10"),
    "three states": xomino.Flip(size=(2, 3), states=3, objective="buttons"),
    "mutilated": xomino.Tiling(size=(6, 6), blocked=[(0, 0), (5, 5)], pieces=[{"shape": "##", "count": "any"}]),
    "too much area": xomino.Tiling(size=(2, 2), pieces=[{"shape": "##", "count": 3}]),
    "most pieces": xomino.Tiling(size=(3, 3), pieces="tetrominoes", goal="most-pieces"),
    "cover": xomino.Cover(primary=["a", "b"], options=[["a"], ["b"], ["a", "b"]], costs=[1, 2, 4]),
    "empty clause": xomino.Formula(variables=1, clauses=[[]]),
    "formula": xomino.Formula(xors=[[1, 2]], soft=[{"clause": [-1], "weight": 2}, {"clause": [-2], "weight": 3}]),
}


def is_verified(formula, proof):
    outcome = check_proof(parse_dimacs(formula), proof)
    return outcome.ok and outcome.reached_empty


@pytest.mark.parametrize("name", PUZZLES)
def test_a_proof_refutes_the_exported_formula(name, tmp_path):
    result = xomino.solve(PUZZLES[name], proof=tmp_path / "new")
    formula, proof = ((tmp_path / "new" / file).read_text("utf-8") for file in ("formula.cnf", "proof.drat"))
    assert formula == xomino.export(PUZZLES[name], "cnf", below=result.objective)
    assert is_verified(formula, proof)


def test_a_spoiled_proof_fails(tmp_path):
    game = PUZZLES["fewest presses"]
    assert xomino.solve(game, proof=tmp_path).objective == 4
    steps = (tmp_path / "proof.drat").read_text("utf-8").splitlines(keepends=True)
    assert not is_verified((tmp_path / "formula.cnf").read_text("utf-8"), "".join(steps[len(steps) // 2 :][-3:]))
    assert not is_verified(xomino.export(game, "cnf", below=5), "".join(steps))


def test_a_mere_solution_has_no_proof(tmp_path):
    with pytest.warns(UserWarning, match="no proof is written"):
        xomino.solve(xomino.Tiling(size=(1, 2), pieces="dominoes"), proof=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["fewest presses", "three states", "most pieces", "cover", "formula"])
def test_check_reads_a_solvers_lines(name):
    puzzle, best = PUZZLES[name], xomino.solve(PUZZLES[name]).objective
    with Solver(bootstrap_with=CNF(from_string=xomino.export(puzzle, "cnf", below=best + 1))) as solver:
        assert solver.solve()
        literals = solver.get_model()
    for values in ("\nv ".join(map(str, [*literals, 0])), "".join(str(int(each > 0)) for each in literals)):
        outcome = xomino.check(puzzle, f"c hello\ns SATISFIABLE\nv {values}\n")
        assert (outcome.valid, outcome.objective) == (True, best)
        assert xomino.check(puzzle, outcome.to_dict()["solution"])


def test_a_solvers_word_is_not_taken():
    game = PUZZLES["fewest presses"]
    assert not xomino.check(game, "s SATISFIABLE\nv 1 -2 0")
    with pytest.raises(xomino.InputError, match="no solution to replay"):
        xomino.check(game, "s UNSATISFIABLE")
    with pytest.raises(xomino.InputError, match="no objective"):
        xomino.export(PUZZLES["mutilated"], "cnf", below=3)
