"""The service under faults: a full disk, a restart, and clients that stall."""

import json
import socket
import sqlite3
import sys
from contextlib import closing

import pytest
from serving import SMALL, Server, endless, eventually

from xomino.service.store import _MIGRATIONS, Store


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_a_full_disk_strands_nothing(tmp_path):
    from resource import RLIM_INFINITY, RLIMIT_FSIZE, prlimit

    with Server(tmp_path, "--workers", 1) as server:
        ending, cancelled = server.submit(problem=endless(), time_limit=3), server.submit(problem=endless())
        waiting, last = server.submit(problem=endless()), server.submit(problem=SMALL)
        prlimit(server.process.pid, RLIMIT_FSIZE, (1, RLIM_INFINITY))
        assert server.delete(waiting).json()["state"] == "cancelled"
        assert server.wait(ending, "done")["result"]["status"] == "feasible"
        server.wait(cancelled, "running")
        assert server.delete(cancelled).json()["state"] == "cancelled"
        assert server.wait(last, "done")["result"]["objective"] == 15
        refused, health = server.post("/v1/jobs", problem=SMALL), server.get("/healthz")
        assert (refused.status_code, "disk" in refused.json()["detail"]) == (503, True)
        assert (health.status_code, health.json()["status"]) == (503, "degraded")
        assert server.post("/v1/solve", problem=SMALL).json()["objective"] == 15

        prlimit(server.process.pid, RLIMIT_FSIZE, (RLIM_INFINITY, RLIM_INFINITY))
        eventually(lambda: server.get("/healthz").status_code == 200)
        views = [server.get(job).json() for job in (ending, cancelled, waiting, last)]
        server.process.kill()
    with Server(tmp_path) as server:
        assert [server.get(job).json() for job in (ending, cancelled, waiting, last)] == views


def test_a_restart_takes_nothing_back(tmp_path):
    with Server(tmp_path, "--workers", 1) as server:
        job = server.submit(problem=endless())
        eventually(lambda: (server.get(job).json().get("progress") or {}).get("seconds", 0) > 3)
        before = server.get(job).json()["result"]
        server.process.kill()
    with Server(tmp_path, "--workers", 1) as server:

        def has_run_a_while():
            view = server.get(job).json()
            assert view["result"]["bound"] >= before["bound"] > 0
            assert view["result"]["objective"] <= before["objective"]
            return (view.get("progress") or {}).get("seconds", 0) > 1.5

        eventually(has_run_a_while)


def test_stalled_requests_are_closed(server):
    starts = [
        b"",
        b"GET /healthz HTTP/1.1\r\nHo",
        b"POST /v1/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ]
    connections = [socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2])), 40) for _ in starts]
    for connection, start in zip(connections, starts, strict=True):
        connection.sendall(start)
    answers = []
    for connection in connections:
        with connection, connection.makefile("rb") as stream:
            answers.append(stream.read()[:12])
    assert answers == [b"", b"", b"HTTP/1.1 408"]


def test_a_port_that_is_taken_is_refused(server, run):
    refused = run("serve", "--port", server.url.rpartition(":")[2], "--data", "other")
    assert (refused.status, "cannot listen" in refused.err) == (2, True)


def test_head(server):
    job = server.submit(problem=endless())
    for path in ("/", "/healthz", "/v1/backends", "/metrics", job, f"{job}/events"):
        response = server.client.head(path)
        assert (response.status_code, response.content) == (200, b"")
    assert server.delete(job).json()["state"] == "cancelled"


@pytest.mark.parametrize(("text", "words"), [("010\n111\n010", "1 press"), ("10", "no solution")])
def test_a_whole_result_can_be_drawn(server, text, words):
    result = server.post("/v1/solve", text=text).json()
    assert words in server.post("/v1/export", text=text, to="svg", answer=result).json()["text"]
    assert server.post("/v1/export", text="11", to="svg", answer=result).status_code == 422


@pytest.mark.parametrize("asked", [{"hint": True}, {"limit": 2}, {"task": "count"}])
def test_a_result_of_any_question_can_be_drawn(server, asked):
    result = server.post("/v1/solve", problem=SMALL, **asked).json()
    drawn = server.post("/v1/export", problem=SMALL, to="svg", answer=result).json()
    assert ("15 presses" in drawn["text"], "warnings" in drawn) == ("limit" in asked, "limit" not in asked)


def test_an_option_of_another_task_gets_a_warning(server):
    answer = server.post("/v1/solve", problem=SMALL, task="count", hint=True, worst_case=True).json()
    assert answer["count"] == 4
    assert ["`hint`" in answer["warnings"][0], "`worst_case`" in answer["warnings"][0]] == [True, True]
    assert "warnings" not in server.post("/v1/solve", problem=SMALL, hint=True).json()


def test_one_odd_job_spoils_no_list_of_jobs(tmp_path):
    """Python writes NaN and half a surrogate pair into JSON, and SQLite does not read them."""
    store = Store(tmp_path)
    store.add("half", json.dumps({"problem": SMALL | {"name": "a\ud83d"}, "task": "count"}))
    store.add("nan", json.dumps({"problem": SMALL | {"name": float("nan")}, "task": "analyze"}))
    store.add("file", json.dumps({"text": "1", "filename": "\udce9.txt"}))
    listed = [(job["task"], job["name"]) for job in store.open_jobs(10)]
    assert listed == [("count", "a\ufffd"), ("analyze", "nan"), ("solve", "\ufffd.txt")]
    store.update("file", "failed", error="\udce9.txt: no good")
    store.tidy(1000)
    assert (store.view("file")["error"], store.count("queued")) == ("\ufffd.txt: no good", 2)


@pytest.mark.parametrize("request_", [{"problem": {"kind": "flip", "name": float("inf")}}, {"text": "1"}, {}])
def test_the_first_schema_is_migrated_whatever_its_jobs_hold(tmp_path, request_):
    with closing(sqlite3.connect(tmp_path / "jobs.sqlite", isolation_level=None)) as database:
        database.executescript(f"{_MIGRATIONS[0]} PRAGMA user_version = 1;")
        statement = "INSERT INTO jobs (id, state, request, created) VALUES ('a', 'queued', ?, 0)"
        database.execute(statement, [json.dumps(request_)])
    assert json.loads(Store(tmp_path)._row("a", "request")["request"]) == request_ | {"version": 1}
