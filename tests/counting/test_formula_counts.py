"""Plain, projected and weighted counts of formulas, and samples, against brute force."""

import json
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from importlib.util import find_spec
from itertools import product
from math import prod
from random import Random

import pytest

import xomino
from xomino.backends import Limits, Stop, Task, registry
from xomino.extend import encode
from xomino.tasks.export import export

needs_ganak = pytest.mark.skipif(not find_spec("pyganak"), reason="pyganak has no wheel here")
GANAK = pytest.param("ganak", marks=needs_ganak)


def random_fields(seed, *extras):
    random = Random(seed)
    size = random.randint(1, 7)

    def parts(most):
        lengths = random.choices([1, 2, 3, 3, 4], k=random.randint(0, most))
        return [[random.choice([-1, 1]) * random.randint(1, size) for _ in range(length)] for length in lengths]

    fields = {"variables": size, "clauses": parts(size + 1), "xors": parts(1)}
    if "soft" in extras:
        fields["soft"] = [{"clause": clause, "weight": random.randint(1, 9)} for clause in parts(4)]
    if "show" in extras and seed % 2:
        fields["show"] = random.sample(range(1, size + 1), random.randint(0, size))
    if "weights" in extras:
        fields["weights"] = weights = {}
        for variable in fields.get("show", range(1, size + 1)):
            literals = random.sample([variable, -variable], random.randint(0, 2))
            choices = [0, 0.1, 0.75, 1] if len(literals) == 1 else [0, 0.3, 1, 2.5, -1.5]
            weights |= {literal: random.choice(choices) for literal in literals}
    return fields


def solutions_of(fields):
    """Each as the set of its true literals."""
    for true in map(frozenset, product(*((each, -each) for each in range(1, fields["variables"] + 1)))):
        has_xors = all(sum(literal in true for literal in xor) % 2 for xor in fields["xors"])
        if has_xors and all(true & set(clause) for clause in fields["clauses"]):
            yield true


def projected(fields, solutions):
    shown = fields.get("show", range(1, fields["variables"] + 1))
    return {frozenset(literal for literal in true if abs(literal) in shown) for true in solutions}


def cost_of(fields, true):
    return sum(soft["weight"] for soft in fields["soft"] if not true & set(soft["clause"]))


def total_weight(fields, solutions):
    weights = {literal: Fraction(str(weight)) for literal, weight in fields["weights"].items()}
    weights = {-literal: 1 - weight for literal, weight in weights.items()} | weights
    return pytest.approx(float(sum(prod(weights.get(each, 1) for each in true) for true in solutions)), abs=1e-12)


def ganak_events(fields, task, seed=0):
    events = []
    model = encode(xomino.Formula(**fields)).model
    registry.backend_named("ganak").run(model, task, Limits(Stop(), seed=seed), events.append)
    return events


@pytest.mark.parametrize("backend", ["auto", GANAK, "pysat"])
@pytest.mark.parametrize("extras", [["show"], ["show", "weights"]])
def test_counts(backend, extras):
    for seed in range(24):
        fields = random_fields(seed, *extras)
        solutions = projected(fields, solutions_of(fields))
        result = xomino.count(xomino.Formula(**fields), backend=backend)
        assert (result.count, result.complete) == (len(solutions), True), fields
        assert result.weighted_count == (total_weight(fields, solutions) if "weights" in extras else None), fields


def test_weights_of_the_best_solutions_and_beside_a_breakdown():
    fields = {"variables": 3, "clauses": [[1, 2, 3]], "xors": [], "weights": {1: 0.25, 2: 3, -2: 2}}
    fields["soft"] = [{"clause": [-1, -2], "weight": 2}]
    solutions = list(solutions_of(fields))
    best = [true for true in solutions if not cost_of(fields, true)]
    assert xomino.count(xomino.Formula(**fields), optimal=True).weighted_count == total_weight(fields, best)
    result = xomino.count(xomino.Formula(**fields), by="cost")
    assert result.weighted_count == total_weight(fields, solutions)
    assert result.by_cost == [{"cost": 0, "count": 5}, {"cost": 2, "count": 2}]
    assert xomino.count(xomino.Formula(**fields), by="placements").weighted_count == total_weight(fields, solutions)


@pytest.mark.parametrize("backend", [GANAK, "native"])
@pytest.mark.parametrize("exponent", [-300, -105, 300])
def test_a_sum_beyond_floats_keeps_its_digits(backend, exponent):
    weights = dict.fromkeys([1, 2, 3, -1, -2, -3], f"1e{exponent}")
    result = xomino.count(xomino.Formula(variables=3, weights=weights), backend=backend)
    assert abs(result.weighted_count / Decimal(f"8e{3 * exponent}") - 1) < 1e-14
    assert Decimal(result.to_dict()["weighted_count"]) == result.weighted_count


@needs_ganak
def test_counts_that_no_listing_reaches():
    pairs = [[variable, variable + 1] for variable in range(1, 200, 2)]
    result = xomino.count(xomino.Formula(variables=20_200, clauses=pairs))
    assert (result.count, result.backend) == (3**100 * 2**20_000, "ganak")


@needs_ganak
@pytest.mark.parametrize(
    "puzzle",
    [
        xomino.Flip(size=(4, 4)),
        xomino.Flip(size=(2, 2), states=3),
        xomino.Tiling(size=(4, 4), pieces=[{"name": "D", "shape": ["##"], "count": "any"}]),
    ],
)
@pytest.mark.parametrize("presolve", [True, False])
def test_other_kinds(puzzle, presolve):
    assert xomino.count(puzzle, backend="ganak", presolve=presolve).count == xomino.count(puzzle).count


@needs_ganak
def test_breakdowns():
    for seed in range(15):
        fields = random_fields(seed, "soft")
        solutions = list(solutions_of(fields))
        by_cost = ganak_events(fields, Task("count", breakdown="cost"))[-1].by_cost
        assert by_cost == Counter(cost_of(fields, true) for true in solutions)
        by_variable = ganak_events(fields, Task("count", breakdown="variables"))[-1].by_variable
        variables = range(1, fields["variables"] + 1)
        assert by_variable[: len(variables)] == [sum(each in true for true in solutions) for each in variables]


@needs_ganak
def test_samples_are_uniform_over_the_shown_values():
    fields = {"variables": 5, "clauses": [[1, 2, 3], [-1, 4], [-2, -4, 5]], "xors": [], "show": [1, 2, 5]}
    found = [event.values.tolist() for event in ganak_events(fields, Task("sample", samples=2100))[1:]]
    drawn = [frozenset(each if value else -each for each, value in enumerate(values, 1)) for values in found]
    assert set(drawn) <= set(solutions_of(fields))
    tally = Counter(projected(fields, [true]).pop() for true in drawn)
    assert len(tally) == len(projected(fields, solutions_of(fields))) == 7
    assert sum((times - 300) ** 2 / 300 for times in tally.values()) < 22.5  # chi-square, 6 degrees, p = 0.001


def test_without_ganak(monkeypatch):
    monkeypatch.setattr(registry, "find_spec", lambda name: None if name == "pyganak" else find_spec(name))
    registry.backend_named.cache_clear()
    formula = xomino.Formula(clauses=[[1, 2]], show=[1], weights={1: 0.25})
    result = xomino.count(formula)
    assert (result.count, result.weighted_count, result.backend) == (2, 1, "pysat")
    with pytest.raises(xomino.InputError, match="needs the module pyganak; it has wheels for"):
        xomino.count(formula, backend="ganak")


def test_a_weighted_count_says_that_it_keeps_no_checkpoint(tmp_path):
    with pytest.warns(match="the checkpoint is not used: a weighted count"):
        result = xomino.count(xomino.Formula(clauses=[[1]], weights={1: 0.25}), checkpoint=tmp_path / "work")
    assert result.weighted_count == 0.25


def test_the_command_prints_only_its_answer(tmp_path):
    """Ganak prints a line when a formula has no solution."""
    path = tmp_path / "none.cnf"
    path.write_text("p cnf 2 4\nc p weight 1 1/4 0\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n")
    run = subprocess.run([sys.executable, "-m", "xomino", "count", path, "--json"], capture_output=True, text=True)
    answer = json.loads(run.stdout)
    assert (answer["status"], answer["weighted_count"]) == ("infeasible", 0)
    assert all("none.cnf: " in line for line in run.stderr.splitlines())  # only progress, on a slow machine


@pytest.mark.parametrize("target", ["cnf", "xcnf", "wcnf", "toml", "json"])
def test_exports_keep_the_weights(target, tmp_path):
    for seed in range(6):
        fields = random_fields(seed, "show", "weights")
        path = tmp_path / f"formula.{target.replace('xcnf', 'cnf')}"
        path.write_text(export(xomino.Formula(**fields), target), "utf-8")
        expected = total_weight(fields, projected(fields, solutions_of(fields)))
        assert xomino.count(xomino.load(path)).weighted_count == expected


def test_an_export_that_cannot_hold_weights_is_refused():
    with pytest.raises(xomino.InputError, match="cannot hold the weights"):
        export(xomino.Formula(variables=1, weights={1: 0.5}), "cpsat")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("c p weight 1 0.5", "line 2: write a weight as"),
        ("c p weight 1 0,5 0", "line 2: .* is no weight"),
        ("c p weight 1 1/0 0", "line 2: .* is no weight"),
        ("c p weight 1 1e-400 0", "line 2: .* out of range"),
        ("c p weight 3 0.5 0", "line 2: there is no variable 3"),
        ("c p weight 1 0.5 0\nc p weight 1 0.6 0", "line 3: .* another weight"),
        ("c p weight 1 2 0", "-1 needs a weight too"),
        ("c p weight 1 0.5 0\nc p show 2 0", "variable 1 has a weight but is not shown"),
        ("c p weight 1 0.5 0\nc t mc", "line 3: .* asks for a plain count"),
    ],
)
def test_bad_weights_in_dimacs(lines, message, tmp_path):
    path = tmp_path / "bad.cnf"
    path.write_text(f"p cnf 2 0\n{lines}\n")
    with pytest.raises(xomino.InputError, match=message):
        xomino.load(path)


@pytest.mark.parametrize("weights", [{0: 1}, {"x": 1}, {1: True}, {1: float("nan")}, {1: 1, "+1": 1}, {3: 1}, [1]])
def test_bad_weights_in_fields(weights):
    with pytest.raises(xomino.InputError, match="weights"):
        xomino.Formula(variables=2, weights=weights)


def test_cores_are_in_the_race_for_maxsat():
    formula = xomino.Formula(soft=[{"clause": clause} for clause in ([1, 2], [-1], [-2])])
    result = xomino.solve(formula, workers=1)
    assert (result.status, result.objective) == ("optimal", 1)
    assert "pysat:rc2" in result.stats["why"]
