"""A cluster that loses its workers or its scheduler."""

import json
import subprocess
import sys

import pytest
from clusters import cluster
from serving import endless

import xomino


def batch(tmp_path, address, *flags):
    """The command, once the first of its problems is answered and the others are under way."""
    (tmp_path / "batch.jsonl").write_text(
        "\n".join(map(json.dumps, [{"kind": "flip", "size": [2, 2]}, *[endless()] * 3]))
    )
    command = [
        sys.executable,
        "-u",
        "-m",
        "xomino",
        "solve",
        tmp_path / "batch.jsonl",
        "--json",
        "--scheduler",
        address,
    ]
    process = subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert json.loads(process.stdout.readline())["objective"] == 4
    return process


def test_a_batch_with_no_worker_left_ends_at_its_time_limit(tmp_path):
    with (
        cluster(tmp_path, workers=1) as (address, (worker, _)),
        batch(tmp_path, address, "--time-limit", "2") as process,
    ):
        worker.kill()
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, "no workers left" in errors, "Traceback" in errors) == (3, True, False)


def test_a_lost_scheduler_is_one_line(tmp_path):
    with cluster(tmp_path, workers=1) as (address, (_, scheduler)), batch(tmp_path, address) as process:
        scheduler.kill()
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, errors) == (1, f"error: the scheduler at {address} was lost\n")


def test_the_library_reconnects_after_the_scheduler_restarts(tmp_path):
    def fewest(address):
        return xomino.compare(xomino.Flip(size=(5, 5)), ["native"], scheduler=address).results[0].objective

    with cluster(tmp_path, workers=1) as (address, _):
        assert fewest(address) == 15
    with pytest.raises(xomino.InputError, match="cannot reach the scheduler"):
        fewest(address)
    with cluster(tmp_path, workers=1, port=address.rpartition(":")[2]):
        assert fewest(address) == 15


def test_the_wait_for_a_first_worker_keeps_to_the_time_limit(monkeypatch):
    waits = []

    class Idle:
        def wait_for_workers(self, number, timeout):
            waits.append(timeout)
            raise TimeoutError

    monkeypatch.setattr("xomino.runtime.cluster._clients", {})
    monkeypatch.setattr("xomino.runtime.cluster._new_client", lambda address: Idle())
    with pytest.raises(xomino.InputError, match="has no workers"):
        xomino.solve(xomino.Flip(size=(3, 3)), scheduler="127.0.0.1:1", time_limit=1.5)
    assert waits == [1.5]
