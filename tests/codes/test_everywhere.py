"""What every kind gets, asked of codes."""

import json
from itertools import product

import numpy as np
import pytest
from clusters import cluster
from code_families import bivariate_bicycle, quadratic_residue
from pysat.solvers import Solver
from serving import Server, eventually

import xomino
from xomino._kernels import Stop
from xomino.backends.native.codes import partition
from xomino.backends.protocol import Found
from xomino.cli.progress import progress_line
from xomino.core.question import Solve
from xomino.core.settings import Settings
from xomino.engine import parts
from xomino.engine import run as ask

HAMMING = ["1010101", "0110011", "0001111"]
FORMS = {
    "checks": ({"checks": HAMMING, "costs": [1, 2, 3, 1, 2, 3, 1]}, 4, 15),
    "generators": ({"generators": HAMMING}, 4, 7),
    "syndrome": ({"checks": HAMMING, "syndrome": [1, 1, 0]}, 1, 16),
    "logicals": ({"checks": HAMMING, "logicals": ["1111111"]}, 3, 8),
    "css": ({"x_checks": HAMMING, "z_checks": HAMMING}, 3, 16),
}
"""The fields, the least weight, and the number of solutions."""
GROSS = (12, 6, [(3, 0), (0, 1), (0, 2)], [(0, 3), (1, 0), (2, 0)])  # of distance 12
each_form = pytest.mark.parametrize(("fields", "weight", "count"), FORMS.values(), ids=FORMS)


@each_form
def test_check_accepts_just_the_listed_words(fields, weight, count):
    code = xomino.Code(**fields)
    sides = [{"side": "X"}, {"side": "Z"}] if code.is_css else [{}]
    words = [{"support": np.flatnonzero(bits).tolist()} | side for bits in product((0, 1), repeat=7) for side in sides]
    valid = [word for word in words if xomino.check(code, word)]
    listed = [word.to_dict() for word in xomino.solutions(code)]
    assert sorted(map(json.dumps, listed)) == sorted(map(json.dumps, valid))
    assert (len(valid), min(xomino.check(code, word).objective for word in valid)) == (count, weight)


@each_form
def test_a_hint_is_a_column_of_a_lightest_word(fields, weight, count):
    answer = xomino.solve(xomino.Code(**fields), hint=True).to_dict()
    lightest = xomino.solutions(xomino.Code(**fields), optimal=True)
    assert any(answer["hint"]["column"] in word.support for word in lightest)


@pytest.mark.parametrize("backend", ["native", "cpsat", "pysat", "pysat:rc2", "mip", "cryptominisat"])
def test_every_backend_agrees(backend):
    for fields, weight, _ in FORMS.values():
        result = xomino.solve(xomino.Code(**fields), backend)
        assert (result.status, result.objective) == ("optimal", weight)
    assert xomino.solve(xomino.Code(checks=["10", "01"]), backend).status == "infeasible"


@each_form
def test_an_export_reads_back_the_same(fields, weight, count):
    code = xomino.Code(**fields)
    for target in ("toml", "json"):
        assert xomino.loads(xomino.export(code, target), target).to_dict() == code.to_dict()
    for target in ("cnf", "xcnf"):
        assert xomino.count(xomino.loads(xomino.export(code, target), "cnf"), "pysat").count == count
    assert xomino.solve(xomino.loads(xomino.export(code, "wcnf"), "wcnf"), "pysat").objective == weight


@each_form
def test_cpsat_solves_the_exported_program(fields, weight, count):
    from ortools.sat.python import cp_model

    program, solver = cp_model.CpModel(), cp_model.CpSolver()
    assert program.proto.parse_text_format(xomino.export(xomino.Code(**fields), "cpsat"))
    solver.parameters.num_workers = 1
    assert (solver.solve(program), solver.objective_value) == (cp_model.OPTIMAL, weight)


@each_form
def test_a_proof_refutes_a_lighter_word(fields, weight, count, tmp_path):
    code = xomino.Code(**fields)
    assert xomino.solve(code, proof=tmp_path).objective == weight
    assert (tmp_path / "proof.drat").read_text("utf-8").splitlines()[-1] == "0"

    def is_satisfiable(text):
        clauses = [list(map(int, line.split()[:-1])) for line in text.splitlines() if line[0] not in "cp"]
        with Solver(bootstrap_with=clauses) as solver:
            return solver.solve()

    assert not is_satisfiable((tmp_path / "formula.cnf").read_text("utf-8"))
    assert is_satisfiable(xomino.export(code, "cnf", below=weight + 1))


def test_the_commands(run, tmp_path):
    (tmp_path / "steane.toml").write_text(xomino.export(xomino.Code(**FORMS["css"][0]), "toml"), "utf-8")
    solved = run("solve", "steane.toml", "--json", "--memory-limit", 1000)
    assert solved.objects[0]["objective"] == 3
    assert run("check", "steane.toml", "-", stdin=solved.out).status == 0
    compared = run("compare", "steane.toml", "--backend", "native", "--backend", "pysat", "--json")
    assert (compared.status, [each["objective"] for each in compared.objects]) == (0, [3, 3])


@pytest.fixture
def in_rounds(monkeypatch):
    """Makes even a quick proof go in several rounds of a few parts."""
    monkeypatch.setattr(parts, "HEAD_START", 1e-9)
    monkeypatch.setattr(parts, "PARTS", 3)
    monkeypatch.setattr(partition, "_LONGEST_WHOLE_STEP", 1e-6)
    monkeypatch.setattr(partition, "_SAMPLING_SECONDS", 0.0)
    monkeypatch.setattr(partition, "_SHORTEST_ROUND", 0.0)


@pytest.mark.usefixtures("in_rounds")
def test_an_interrupted_proof_keeps_its_word_and_its_rising_bound_and_resumes(tmp_path, monkeypatch):
    code, run_part, bounds, lines = bivariate_bicycle(*GROSS), parts._run_part, [], []
    settings = Settings(workers=1, checkpoint=tmp_path / "checkpoint")

    def one_round(part, *rest):
        allowed.append(part)
        if len(allowed) > parts.PARTS:
            lines.append(progress_line(states[0]))
            stop.set()
            stop.check()
        return run_part(part, *rest)

    monkeypatch.setattr(parts, "_run_part", one_round)
    for _ in range(12):
        stop, allowed, states = Stop(), [], []
        result = ask(code, Solve(), settings, stop=stop, watch=states.append)
        assert xomino.check(code, result).objective == result.objective >= 12 >= result.bound
        bounds.append(result.bound)
        if result.status == "optimal":
            break
        assert lines[-1].endswith(f"best {result.objective}, bound {result.bound}")
    assert bounds == sorted(set(bounds))
    assert len(bounds) > 1
    assert (result.status, result.objective) == ("optimal", 12)


@pytest.mark.usefixtures("in_rounds")
def test_a_limit_before_any_part_ends_gives_what_the_split_found(tmp_path, monkeypatch):
    monkeypatch.setattr(partition, "_LONGEST_WHOLE_STEP", 0.002)
    stop = Stop()

    def never(*_):
        stop.set()
        stop.check()

    monkeypatch.setattr(parts, "_run_part", never)
    result = ask(quadratic_residue(103), Solve(), Settings(checkpoint=tmp_path / "checkpoint"), stop=stop)
    assert (result.status, result.backend) == ("feasible", "native")
    assert 1 < result.bound < 19 <= result.objective


@pytest.mark.usefixtures("in_rounds")
def test_rounds_find_a_lighter_word_than_they_start_from(tmp_path):
    improved = 0
    for seed in range(12):
        random = np.random.default_rng(seed)
        fields = {"checks": random.integers(2, size=(40, 70)), "costs": random.integers(1, 1 + seed % 3 + 1, 70)}
        code, events = xomino.Code(**fields), []
        settings = Settings(checkpoint=tmp_path / str(seed))
        result = ask(code, Solve(), settings, listener=lambda _, event, events=events: events.append(event))
        assert (result.status, result.objective) == ("optimal", xomino.solve(code).objective)
        weights = [fields["costs"] @ event.values for event in events if isinstance(event, Found)]
        kinds = [type(event).__name__ for event in events]
        if "parts" in result.stats:
            before_parts = kinds[: kinds.index("Progress")].count("Found")
            improved += min(weights[:before_parts]) > result.objective
    assert improved


@pytest.mark.usefixtures("in_rounds")
def test_a_cluster_proves_a_distance(tmp_path):
    with cluster(tmp_path, workers=1) as (address, _):
        result = xomino.solve(bivariate_bicycle(*GROSS), scheduler=address)
    assert (result.status, result.objective) == ("optimal", 12)
    assert result.stats["parts"] > 3


def test_the_service(tmp_path):
    steane = {"kind": "code"} | FORMS["css"][0]
    with Server(tmp_path, "--workers", 1) as server:
        solved = server.post("/v1/solve", problem=steane).json()
        assert (solved["status"], solved["objective"]) == ("optimal", 3)
        assert server.post("/v1/check", problem=steane, answer=solved).json()["valid"]
        assert server.post("/v1/solve", problem=steane, hint=True).json()["hint"].keys() == {"column", "side"}
        counted = server.post("/v1/solve", problem=steane, task="count", by="cost").json()
        assert counted["by_cost"] == [{"cost": 3, "count": 14}, {"cost": 7, "count": 2}]
        assert len(server.post("/v1/solve", problem=steane, all=True).json()["solutions"]) == 16
        exported = server.post("/v1/export", problem=steane, to="toml").json()["text"]
        assert server.post("/v1/read", text=exported).json()[0]["problem"]["kind"] == "code"
        assert "flip game" in server.post("/v1/solve", problem=steane, task="analyze").json()["detail"]
        for state in ({"problem": steane}, {"problem": steane, "report": solved, "solution": solved["solution"]}):
            assert server.post("/v1/page/view", state=state).json()["view"]

        job = server.submit(problem=quadratic_residue(191).to_dict(), time_limit=600)

        def progress():
            now = server.get(job).json().get("progress") or {}
            return now.get("best") and now["bound"] > 1 and now

        seen = eventually(progress)
        result = server.delete(job).json()["result"]
        assert seen["bound"] <= 27 <= seen["best"]
        assert result["status"] == "feasible"
        assert 1 <= result["bound"] <= 27 <= result["objective"]
