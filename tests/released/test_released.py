"""What users made with a release must work for good. released/README.md says what each fixture is."""

import base64
import json
import os
import shutil
import subprocess
import sys
import zlib

import pytest
from conftest import ROOT
from serving import Server

import xomino

RELEASED = ROOT / "tests/released"
RESULTS = [json.loads(line) for line in (RELEASED / "results.jsonl").read_text("utf-8").splitlines()]
LINKS = json.loads((RELEASED / "links.json").read_text("utf-8"))


def test_the_script(tmp_path):
    done = subprocess.run([sys.executable, RELEASED / "script.py", tmp_path], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "<text> states True\n"), done.stderr
    # It asks for the best solutions of a tiling that has no objective.
    assert done.stderr.count("Warning: ") == done.stderr.count("`optimal` has no effect") == 1


def test_the_backend_plug_in(tmp_path):
    record = tmp_path / "plain_backend-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: plain-backend\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[xomino.backends]\nplain = plain_backend:Plain\n")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [tmp_path, RELEASED, ROOT / "tests"]))}
    code = "import conftest, backend_suite; backend_suite.check_covers('plain')"
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_database(tmp_path):
    shutil.copy(RELEASED / "jobs.sqlite", tmp_path)
    jobs = json.loads((RELEASED / "jobs.json").read_text("utf-8"))
    with Server(tmp_path, "--keep-days", 100_000) as server:
        assert [server.get(f"/v1/jobs/{view['id']}").json() for view in jobs["ended"]] == jobs["ended"]
        for job, wanted in jobs["waiting"].items():
            assert wanted.items() <= server.wait(job, "done", "failed")["result"].items()


@pytest.mark.parametrize("stored", RESULTS, ids=lambda stored: stored["result"]["source"])
def test_results(stored):
    puzzle, then = xomino.loads(json.dumps(stored["problem"])), stored["result"]
    assert puzzle.to_dict() == stored["problem"]
    assert xomino.check(puzzle, then)
    now = xomino.solve(puzzle).to_dict()
    assert now.keys() >= then.keys()
    assert all(now.get(field) == then.get(field) for field in ("name", "kind", "status", "objective", "bound"))


@pytest.mark.parametrize("name", LINKS)
def test_the_problem_in_a_share_link(name):
    packed = LINKS[name]["link"].removeprefix("/#p=")
    result = xomino.solve(xomino.loads(zlib.decompress(base64.urlsafe_b64decode(packed + "==")).decode()))
    assert (result.status, result.objective) == (LINKS[name]["status"], LINKS[name]["objective"])


def resumed(run, tmp_path, command, name, problem=None):
    shutil.copy(RELEASED / f"{name}.checkpoint", tmp_path / "parts")
    ran = run(command, problem or RELEASED / f"{name}.json", "--checkpoint", "parts", "--json")
    assert ran.status == 0
    return ran.objects[0], ran.err


def is_kept_aside(tmp_path, name, warning):
    (aside,) = tmp_path.glob("parts.*")
    return aside.name in warning and aside.read_bytes() == (RELEASED / f"{name}.checkpoint").read_bytes()


def test_a_count_resumes_while_its_split_is_the_same(run, tmp_path):
    result, warning = resumed(run, tmp_path, "count", "count")
    assert (result["count"], result["complete"]) == (5430, True)
    assert result["stats"]["parts_resumed"] == 16
    assert is_kept_aside(tmp_path, "count", warning)


def test_a_scan_that_did_not_record_its_split_starts_again(run, tmp_path):
    result, warning = resumed(run, tmp_path, "solve", "scan")
    assert (result["status"], result["objective"]) == ("optimal", 42)
    assert not result["stats"].get("parts_resumed")
    assert is_kept_aside(tmp_path, "scan", warning)


def test_a_checkpoint_that_fits_no_model_is_not_refused(run, tmp_path):
    result, warning = resumed(run, tmp_path, "count", "count", "problems/tiling/soma.toml")
    assert result["count"] == 11520
    assert is_kept_aside(tmp_path, "count", warning)
