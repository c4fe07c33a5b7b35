"""Dask and checkpoints."""

import json
import socket
import subprocess
import sys

import numpy as np
import pytest
from clusters import cluster
from serving import Server, endless, eventually

import xomino
from xomino.engine import parts

BOX = ["count", "problems/tiling/pentominoes-3x4x5.toml", "--json"]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with cluster(tmp_path_factory.mktemp("dask")) as running:
        yield running


def finished_parts(path):
    return path.read_text("utf-8").count('"part"') if path.exists() else 0


def test_a_batch_and_a_comparison(dask, run):
    here, there = (run("solve", "problems/flip", "--json", *flags).objects for flags in ([], ["--scheduler", dask[0]]))
    assert [(each["source"], each.get("objective")) for each in there] == [
        (each["source"], each.get("objective")) for each in here
    ]
    ran = run(
        "compare", "problems/coins", "--backend", "native", "--backend", "pysat", "--scheduler", dask[0], "--json"
    )
    assert (ran.status, [each["backend"] for each in ran.objects[:2]]) == (0, ["native", "pysat"])


def test_a_scan_in_parts(dask, monkeypatch):
    random = np.random.default_rng(0)
    buttons = [np.flatnonzero(random.random(120) < 0.5).tolist() for _ in range(152)]
    puzzle = xomino.Flip(lights=random.integers(0, 2, 120), buttons=buttons)
    monkeypatch.setattr(parts, "HEAD_START", 0)
    result = xomino.solve(puzzle, scheduler=dask[0])
    assert (result.status, result.objective, result.stats["parts"]) == ("optimal", xomino.solve(puzzle).objective, 32)


def test_the_service_cancels_work_on_dask(dask, tmp_path):
    with Server(tmp_path, "--scheduler", dask[0], "--workers", 2) as server:
        jobs = [server.submit(problem=endless()) for _ in range(2)]
        for job in jobs:
            eventually(lambda job=job: (server.get(job).json().get("progress") or {}).get("seconds", 0) > 2)
        assert [server.delete(job).json()["state"] for job in jobs] == ["cancelled"] * 2
    assert xomino.compare(xomino.Flip(size=(5, 5)), ["native"], scheduler=dask[0]).results[0].objective == 15


def test_killing_a_worker_and_then_the_client_changes_no_count(tmp_path, run):
    checkpoint = tmp_path / "parts.jsonl"
    with cluster(tmp_path) as (address, workers):
        command = [sys.executable, "-m", "xomino", *BOX, "--scheduler", address, "--checkpoint", checkpoint]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as client:
            eventually(lambda: finished_parts(checkpoint) >= 2)
            workers[0].kill()
            eventually(lambda: finished_parts(checkpoint) >= 6)
            client.kill()
    with checkpoint.open("a") as file:
        file.write('{"part": "cut sho')
    (result,) = run(*BOX, "--checkpoint", checkpoint).objects
    assert (result["count"], result["complete"]) == (31520, True)
    assert result["stats"]["parts_resumed"] >= 6
    refused = run("count", "problems/tiling/soma.toml", "--checkpoint", checkpoint)
    assert (refused.status, "another problem" in refused.err) == (2, True)


def test_another_file_is_not_taken_for_a_checkpoint(tmp_path):
    (tmp_path / "notes.json").write_text(text := json.dumps({"mine": 1}))
    with pytest.raises(xomino.InputError, match="not a checkpoint"):
        xomino.count(xomino.Flip(size=(5, 5)), checkpoint=tmp_path / "notes.json")
    assert (tmp_path / "notes.json").read_text("utf-8") == text


def test_an_unreachable_scheduler_is_named_first(run):
    with socket.socket() as held:  # bound, so the port is ours, but not listening
        held.bind(("127.0.0.1", 0))
        ran = run("solve", "problems", "--scheduler", f"127.0.0.1:{held.getsockname()[1]}")
    assert (ran.status, ran.out, "cannot reach the scheduler" in ran.err) == (2, "", True)
