"""Formulas and DIMACS files."""

from itertools import product
from random import Random

import pytest
from backend_suite import agrees, agrees_without_shortcuts, is_within_reach

import xomino


def random_formula(random, longest):
    variables = random.randint(1, 6)

    def parts(most, longest):
        sizes = [random.choice([0] + [*range(1, longest + 1)] * 9) for _ in range(random.randint(0, most))]
        return [[random.choice([-1, 1]) * random.randint(1, variables) for _ in range(size)] for size in sizes]

    soft = [{"clause": clause, "weight": random.randint(0, 9)} for clause in parts(7, longest)]
    return {
        "variables": variables,
        "clauses": parts(2 * longest - 1, longest),
        "xors": parts(3, 4),
        "soft": soft or None,
    }


def all_values(fields):
    truth = {}
    for values in product((0, 1), repeat=fields["variables"]):

        def true(literals, values=values):
            return sum(values[abs(literal) - 1] == (literal > 0) for literal in literals)

        if all(map(true, fields["clauses"])) and all(true(xor) % 2 for xor in fields["xors"]):
            truth[values] = fields["soft"] and sum(it["weight"] for it in fields["soft"] if not true(it["clause"]))
    return truth


@pytest.mark.parametrize(
    ("backend", "longest"),
    [("native", 1), ("cpsat", 1), ("cpsat", 3), ("pysat", 1), ("pysat", 3), ("mip", 3), ("pysat:rc2", 3)],
)
def test_random_formulas(backend, longest):
    for seed in range(30):
        fields = random_formula(Random(seed), longest)
        puzzle, truth = xomino.Formula(**fields), all_values(fields)
        if not is_within_reach(backend, fields, truth):
            continue
        agrees(puzzle, truth, lambda solution: solution.values, backend)
        agrees_without_shortcuts(puzzle, truth, lambda solution: solution.values, backend)


@pytest.mark.parametrize(("variables", "xors"), [(40, 14), (62, 12)])
def test_soft_units_of_either_sign_in_a_large_null_space(variables, xors):
    """Negating a variable everywhere changes no cost."""
    random = Random(variables)
    rows = [random.sample(range(1, variables + 1), 12) for _ in range(xors)]
    weights = [random.randint(1, 5) for _ in range(variables)]
    results = set()
    for signs in ([-1] * variables, random.choices([-1, 1], k=variables)):
        soft = [{"clause": [signs[index] * (index + 1)], "weight": weight} for index, weight in enumerate(weights)]
        formula = xomino.Formula(xors=[[-signs[it - 1] * it for it in row] for row in rows], soft=soft)
        counted = xomino.count(formula, "native", optimal=True)
        results.add((counted.status, counted.objective, counted.count))
    assert len(results) == 1


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("c a\np cnf 3 2\n1 -2\n0 2 0\n%\n0\n", {"variables": 3, "clauses": [[1, -2], [2]]}),
        ("p cnf 2 2\r\nx1 -2 0\r\nx -1 0\r\n", {"variables": 2, "xors": [[1, -2], [-1]]}),
        ("c a\n3 -1 0\nh 1 2 0\n", {"clauses": [[1, 2]], "soft": [{"clause": [-1], "weight": 3}]}),
        ("p wcnf 2 2 9\n9 1 0\n8 2 0", {"variables": 2, "clauses": [[1]], "soft": [{"clause": [2], "weight": 8}]}),
        ("p wcnf 1 1\n99 1 0", {"variables": 1, "soft": [{"clause": [1], "weight": 99}]}),
    ],
)
def test_dimacs(text, fields):
    assert xomino.loads(text) == xomino.Formula(**fields)


def test_the_suffix_says_that_clauses_have_weights(tmp_path):
    for suffix, objective in ((".wcnf", 2), (".cnf", None)):
        (path := (tmp_path / "formula").with_suffix(suffix)).write_text("2 1 0\n3 -1 0\n")
        assert xomino.solve(xomino.load(path)).objective == objective


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("p cnf 2 1\n1 3 0", "line 2: there is no variable 3"),
        ("p cnf 2 1\n1 2", "cut short"),
        ("p cnf 2\n1 0", "line 1: .* is no header"),
        ("p cnf 2 2\n1 2\nx1 0", "lack its 0"),
        ("p wcnf 2 1 5\n1.5 1 0", "not a whole number"),
        ("p wcnf 2 1 5\n-1 2 0", "is negative"),
        ("p cnf 99999999999 0", "too large"),
    ],
)
def test_bad_dimacs(text, words):
    with pytest.raises(xomino.InputError, match=words):
        xomino.loads(text)


def test_a_wrong_header_gets_a_warning():
    assert xomino.loads("p cnf 1 5\n1 0").warnings() == ["the file has 1 clause, but its header says 5"]


def test_what_export_writes_is_read_back():
    game = xomino.Flip(size=(5, 5))
    assert xomino.solve(xomino.loads(xomino.export(game, "wcnf"))).objective == 15
    assert xomino.count(xomino.loads(xomino.export(game, "xcnf")), "native").count == 4
    for rule, status in (({"touch": ["A", "B"]}, "feasible"), ({"apart": ["A", "B"]}, "infeasible")):
        tiling = xomino.Tiling(size=(2, 2), pieces={"A": "##", "B": "##"}, rules=rule)
        assert xomino.solve(xomino.loads(xomino.export(tiling, "cnf"))).status == status


@pytest.mark.parametrize("answer", ["[1, 0]\n", "1 0", "10", "s SATISFIABLE\nv 1 -2 0"])
def test_typed_answers(answer):
    assert xomino.check(xomino.Formula(clauses=[[1, 2], [-2]]), answer)
