"""An outside solver that misbehaves."""

import shlex
import sys
from pathlib import Path

import pytest
from faulty import ABORTED
from serving import Server, eventually, has_ended

import xomino

GAME = xomino.Flip(size=(3, 3))


def solver(folder, code, *arguments):
    (folder / "solver.py").write_text(
        f"import os, subprocess, sys, time\nif '--version' in sys.argv: sys.exit()\n{code}"
    )
    return f"dimacs:{shlex.join([sys.executable, str(folder / 'solver.py'), *arguments])}"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("os.abort()", ABORTED),
        ("print('s UNSATISFIABLE', flush=True); os.abort()", ABORTED),
        ("print('s UNSATISFIABLE'); sys.exit(10)", "status 10"),
        ("sys.stdout.buffer.write(bytes(range(256)))", "no answer"),
        ("print('s SATISFIABLE')", "lines with the solution are missing"),
        ("print('s SATISFIABLE\\nv 1 two 0')", "no literal"),
        ("print('s SATISFIABLE\\nv 0')", "leave a clause false"),
        ("print('s UNSATISFIABLE')", "elimination finds one"),
    ],
)
def test_a_crash_or_garbage_is_one_error_row(tmp_path, code, words):
    bad, good = xomino.compare(GAME, [solver(tmp_path, code), "native"], presolve=False).results
    assert (bad.status, good.status) == ("error", "optimal")
    assert words in bad.reason


def test_its_standard_error_is_no_part_of_its_answer(tmp_path):
    formula = xomino.Formula(clauses=[[1, 2]])
    with pytest.raises(xomino.BackendError, match=r"no answer.*it said 's UNSATISFIABLE'"):
        xomino.solve(formula, solver(tmp_path, "print('s UNSATISFIABLE', file=sys.stderr)"))
    chatty = solver(tmp_path, "print('v 1.2 of the solver', file=sys.stderr); print('s SATISFIABLE\\nv 1 2 0')")
    assert xomino.solve(formula, chatty).status == "feasible"


def test_no_shell_reads_the_command_and_the_seed_is_passed(tmp_path):
    backend = solver(tmp_path, "print(*sys.argv[1:3])", "$HOME;", "--seed={seed}")
    with pytest.raises(xomino.BackendError, match=r"\$HOME; --seed=7"):
        xomino.solve(GAME, backend, presolve=False, seed=7)


def test_a_limit_kills_its_children(tmp_path):
    pids = tmp_path / "pids"
    code = "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
    code += f"file = open({str(pids)!r}, 'w')\n"
    code += "print(sys.argv[-1], os.getpid(), child.pid, sep=chr(10), file=file, flush=True); child.wait()"
    assert xomino.solve(GAME, solver(tmp_path, code), presolve=False, time_limit=3).stopped == "time"
    formula, *started = pids.read_text("utf-8").splitlines()
    eventually(lambda: all(has_ended(int(pid)) for pid in started), 5)
    assert formula == "/dev/stdin" or not Path(formula).exists()


def test_it_reads_the_formula_by_the_path_that_it_is_given(tmp_path):
    backend = solver(tmp_path, "assert open(sys.argv[-1]).read().startswith('p cnf'); print('s SATISFIABLE\\nv 1 0')")
    unquoted = backend.replace("'", "")  # as a path is typed on Windows, with its backslashes
    assert xomino.solve(xomino.Formula(clauses=[[1]]), unquoted, presolve=False).status == "feasible"


def test_the_memory_limit_holds_for_it(tmp_path):
    backend = solver(tmp_path, "held = b'x' * (600 << 20); time.sleep(99)")
    assert xomino.solve(GAME, backend, presolve=False, memory_limit=400, time_limit=30).stopped == "memory"


def test_a_request_names_only_the_commands_that_were_listed(tmp_path):
    listed, problem = solver(tmp_path, "print('s UNSATISFIABLE')"), {"kind": "formula", "clauses": [[1, 2], [-1], [-2]]}
    with Server(tmp_path / "data", "--backend", listed) as server:
        assert server.post("/v1/solve", problem=problem, backend=listed).json()["status"] == "infeasible"
        for name in (f"{listed} more", f" {listed.replace('dimacs', 'DIMACS')}", f"mip:log_file={tmp_path}/log"):
            for route, more in (("/v1/solve", {}), ("/v1/jobs", {}), ("/v1/jobs", {"task": "compare"})):
                refusal = server.post(route, problem=problem, backend=[name], **more)
                assert (refusal.is_client_error, "serve --backend" in refusal.text) == (True, True)
