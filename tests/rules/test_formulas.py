"""Formulas and DIMACS files."""

from itertools import product
from random import Random

import numpy as np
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
        ("c t pmc\nc p show 3 0\np cnf 3 0\nc p show 1 0", {"variables": 3, "show": [1, 3]}),
        ("c ind set\nc ind 2 0\np cnf 3 0", {"variables": 3, "show": [2]}),
        ("p cnf 3 0\nc p show 0", {"variables": 3, "show": []}),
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
        ("p cnf 1 5\n1 0", "line 1: the header says 5 clauses, but the file has 1; is it cut short"),
        ("p cnf 1 1\n1 0\n0", "has 2; if they all belong"),
        ("p wcnf 2 2 9\n1 -1\n2 -2 0", "does line 2 lack its 0"),
        ("h 1 2 0\n3 -1\n2 -2 0", "line 2: this line does not end with 0"),
        ("h 1 0\n%\nh -1 0", "line 3: this comes after the %"),
        ("p cnf 2 0\nc MUST MULTIPLY BY 2**3", "line 2: a count cannot be multiplied"),
        ("c t pmc\np cnf 2 0", "no `c p show` line"),
        ("c t mc\np cnf 2 0\nc p show 1 0", "over all variables"),
        ("p cnf 2 0\nc p show 1 0\nc ind 2 0", "different variables"),
        ("p cnf 2 0\nc p show 1 2", "line 2: .* do not end with 0"),
        ("p cnf 2 0\nc p show -1 0", "no variable to show"),
        ("p cnf 2 0\nc p show 3 0", "line 2: there is no variable 3"),
    ],
)
def test_bad_dimacs(text, words):
    with pytest.raises(xomino.InputError, match=words):
        xomino.loads(text, "cnf")


def test_wcnf_under_the_header_of_cnf_is_unweighted_maxsat():
    assert xomino.loads("p cnf 1 2\n1 0\n-1 0", "wcnf") == xomino.Formula(
        variables=1, soft=[{"clause": [1], "weight": 1}, {"clause": [-1], "weight": 1}]
    )


def test_numpy_numbers():
    rows = np.array([[1, -2], [2, 3]])
    soft = [{"clause": rows[0], "weight": rows[1, 1]}]
    given = xomino.Formula(variables=rows.max(), clauses=rows, xors=[list(rows[1])], soft=soft, show=np.arange(1, 3))
    plain = {"clauses": rows.tolist(), "xors": [[2, 3]], "soft": [{"clause": [1, -2], "weight": 3}], "show": [1, 2]}
    assert given == xomino.Formula(variables=3, **plain)
    for wrong in (rows > 0, rows / 2, np.ma.masked_less(rows, 0)):
        with pytest.raises(xomino.InputError, match="clauses"):
            xomino.Formula(clauses=wrong)


@pytest.mark.parametrize("backend", ["auto", "cpsat", "pysat", "mip", "cryptominisat"])
def test_random_projections(backend):
    for seed in range(24):
        random = Random(seed)
        fields = random_formula(random, 1 if seed % 2 else 3)
        show = random.sample(range(1, fields["variables"] + 1), random.randint(0, min(3, fields["variables"])))
        puzzle, truth = xomino.Formula(**fields, show=show), all_values(fields)

        def shown(values, show=show):
            return tuple(values[variable - 1] for variable in show)

        options = {"optimal": bool(fields["soft"] and seed % 3), "presolve": seed % 8 < 6}
        wanted = {shown(each) for each in truth if not options["optimal"] or truth[each] == min(truth.values())}
        assert xomino.count(puzzle, backend, **options).count == len(wanted)
        assert sorted(shown(each.values) for each in xomino.solutions(puzzle, backend, **options)) == sorted(wanted)


def test_elimination_counts_a_projection_of_xors():
    formula = xomino.Formula(xors=[[each, each + 1] for each in range(1, 200, 2)], show=range(1, 151))
    assert xomino.count(formula, time_limit=10).count == 2**75


def test_a_backend_that_cannot_project_still_solves():
    formula = xomino.Formula(xors=[[1, 2, 3]], show=[1])
    assert xomino.solve(formula, "native").status == "feasible"
    with pytest.raises(xomino.Unsupported, match="only some of the variables"):
        xomino.count(formula, "native")


@pytest.mark.parametrize("variable", [0, -1, 3])
def test_only_variables_are_shown(variable):
    with pytest.raises(xomino.InputError, match="show: there is no variable"):
        xomino.Formula(variables=2, show=[variable])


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


SOFT = xomino.Formula(clauses=[[1, 2]], soft=[{"clause": [-1], "weight": 3}, {"clause": [-2], "weight": 5}])


@pytest.mark.parametrize("lines", ["v 1 0\nv 2 0", "v 10\nv 01", "v 1 -2\nv -1 2", "v 1 -1 2 0", "o 5\nv 2\no 3\nv 1"])
def test_several_answers_are_not_joined(lines):
    with pytest.raises(xomino.InputError, match="several answers"):
        xomino.check(SOFT, f"s SATISFIABLE\n{lines}\n")


def test_the_last_o_line_is_held_to_the_solution():
    assert xomino.check(SOFT, "o 8\r\no 3\r\ns OPTIMUM FOUND\r\nv 1\r\nv -2 0\r\n").objective == 3
    false = xomino.check(SOFT, "o 3\ns OPTIMUM FOUND\nv 01\n")
    assert (false.valid, false.reason) == (False, "the `o` line claims an objective of 3, but it is 5")
