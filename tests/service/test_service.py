import base64
import gzip
import json
import re
import socket
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import jsonschema
import psutil
import pytest
from serving import SMALL, Server, descendants, endless, eventually, is_busy, is_gone

from xomino.service.config import BODY_BYTES

DOMINOES = {"kind": "tiling", "size": [2, 4], "pieces": [{"set": "dominoes", "count": 4}]}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), "--workers", 2) as server:
        yield server


def described(server, method, path, response):
    """The body, once it is seen to fit the service's own OpenAPI description."""
    document = server.get("/openapi.json").json()
    schema = document["paths"][path][method]["responses"][str(response.status_code)]["content"]["application/json"][
        "schema"
    ]
    jsonschema.validate(response.json(), schema | {"components": document["components"]})
    return response.json()


@pytest.mark.parametrize(
    ("path", "body", "wanted"),
    [
        ("solve", {"problem": SMALL}, {"status": "optimal", "objective": 15, "backend": "native"}),
        ("solve", {"problem": SMALL, "backend": "cpsat", "no_presolve": True}, {"objective": 15, "backend": "cpsat"}),
        ("solve", {"text": "O X O\nX X X\nO X O", "symbols": "OX", "hint": True}, {"hint": {"press": [1, 1]}}),
        ("solve", {"text": "3x3c#1"}, {"objective": 3}),
        ("solve", {"base64": base64.b64encode(gzip.compress("11\n11".encode("utf-16"))).decode()}, {"objective": 4}),
        ("solve", {"problem": SMALL | {"size": [79, 79]}, "task": "count"}, {"count": str(2**64)}),
        ("solve", {"problem": DOMINOES, "task": "count", "distinct": True}, {"count": 5, "distinct": 4}),
        ("solve", {"text": "p cnf 1 1\nc p weight 1 1/4 0\n1 0", "task": "count"}, {"weighted_count": 0.25}),
        ("solve", {"problem": DOMINOES, "limit": 3}, {"count": 3, "complete": False}),
        ("solve", {"problem": DOMINOES, "trace": True}, {"status": "feasible", "trace_skipped": 0}),
        ("solve", {"problem": SMALL, "task": "analyze", "worst_case": True}, {"nullity": 2, "worst_case": 15}),
        ("solve", {"problem": SMALL, "task": "compare", "backend": ["native", "pysat"]}, {"disagreements": []}),
        ("check", {"text": "010\n111\n010", "answer": "000\n010\n000"}, {"valid": True, "objective": 1}),
        ("check", {"text": "010\n111\n010", "answer": {"presses": [[1, 0, 0]] * 3}}, {"valid": False}),
        ("generate", {"kind": "flip", "size": "4x4", "presses": 5}, {"source": None}),
        ("export", {"text": "11", "to": "tatham"}, {"text": "2x1:f,c\n"}),
    ],
)
def test_routes_that_wait(server, path, body, wanted):
    response = server.post(f"/v1/{path}", **body)
    assert response.status_code == 200, response.text
    assert wanted.items() <= described(server, "post", f"/v1/{path}", response).items()
    document = server.get("/openapi.json").json()
    schema = document["paths"][f"/v1/{path}"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    jsonschema.validate(body, schema | {"components": document["components"]})


def test_other_routes(server):
    assert server.get("/healthz").json() == {"status": "ok"}
    assert {"native", "cpsat", "pysat"} <= {
        each["name"] for each in described(server, "get", "/v1/backends", server.get("/v1/backends"))
    }
    problems = described(server, "get", "/v1/problems", server.get("/v1/problems"))
    assert "problems/flip/classic-5x5.toml" in [each["source"] for each in problems]
    assert len(described(server, "post", "/v1/read", server.post("/v1/read", text="11\n11\n\n10\n01"))) == 2
    assert 'xomino_requests_total{route="/healthz",status="200"}' in server.get("/metrics").text
    assert "<title>Xomino</title>" in server.get("/").text
    assert server.get("/page/%2e%2e/config.py").status_code == 404


@pytest.mark.parametrize("path", ["/v1/solve", "/v1/jobs"])
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"problem": {"kind": "flip", "bord": ["1"]}}, "did you mean 'board'"),
        ({"problem": {"kind": "flip", "size": [10**6, 10**6]}}, "the limit is"),
        ({"problem": SMALL, "time_limit": 1e9}, "at most 3600 seconds"),
        ({"problem": SMALL, "time_limit": -1}, "greater than 0"),
        ({"problem": SMALL, "backend": "nope"}, "unknown backend"),
        (SMALL, "a problem goes inside the request"),
        ({"problem": SMALL, "scheduler": "anything"}, "unknown field 'scheduler'"),
        ({"problem": SMALL, "checkpoint": "anything"}, "unknown field 'checkpoint'"),
        ({"text": "problems/flip/classic-5x5.toml"}, "no format that Xomino knows"),
        ({"problem": SMALL, "text": "1"}, "exactly one of"),
        ({"text": "11\n11\n\n11\n11"}, "several problems"),
        ({"problem": DOMINOES, "task": "analyze"}, "only a flip game"),
        ({"base64": "?"}, "not Base64"),
    ],
)
def test_bad_requests(server, path, body, words):
    response = server.post(path, **body)
    assert response.status_code == 422
    assert words in described(server, "post", path, response)["detail"]


@pytest.mark.parametrize(
    "content", [b"", b"{", b"[1]", b"[" * 100_000, b'{"seed": 1' + b"0" * 5000 + b"}", b"\xff\xfe\x00"]
)
def test_bodies_that_are_no_request(server, content):
    assert server.client.post("/v1/solve", content=content).status_code == 422


def test_a_body_past_the_cap(server):
    assert server.client.post("/v1/solve", content=b" " * (BODY_BYTES + 1)).status_code == 413
    assert server.client.post("/v1/solve", content=iter([b" " * (BODY_BYTES // 2)] * 3)).status_code == 413


def test_another_site_cannot_drive_it(server):
    for headers in (
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ):
        assert server.post("/v1/solve", headers, problem=SMALL).status_code == 403
    assert server.post("/v1/solve", {"Origin": server.url}, problem=SMALL).status_code == 200


def test_a_token(tmp_path, run):
    refused = run("serve", "--host", "0.0.0.0", "--data", tmp_path)
    assert (refused.status, "needs a token" in refused.err) == (2, True)
    with Server(tmp_path, env={"XOMINO_TOKEN": "secret"}) as server:
        assert [server.get(path).status_code for path in ("/", "/healthz", "/v1/backends", "/metrics")] == [
            200,
            200,
            401,
            401,
        ]
        assert server.post("/v1/solve", {"Authorization": "Bearer wrong"}, problem=SMALL).status_code == 401
        assert server.post("/v1/solve", {"Authorization": "Bearer secret"}, problem=SMALL).status_code == 200
        assert "another server" in run("serve", "--port", 0, "--data", tmp_path).err
        assert (
            "cannot listen" in run("serve", "--port", server.url.rpartition(":")[2], "--data", tmp_path / "other").err
        )


def test_a_job_from_start_to_end(server):
    job = server.submit(problem=SMALL)
    assert server.wait(job, "done")["result"]["objective"] == 15
    assert described(server, "delete", "/v1/jobs/{id}", server.delete(job))["state"] == "done"
    assert [
        each.status_code
        for each in (server.get("/v1/jobs/x"), server.delete("/v1/jobs/x"), server.get("/v1/jobs/x/events"))
    ] == [404] * 3
    limited = server.wait(server.submit(problem=endless(), time_limit=0.5), "done")["result"]
    assert (limited["status"], limited["stopped"]) == ("feasible", "time")


def test_samples_by_the_route_and_as_a_job(server):
    request = {"problem": SMALL, "task": "sample", "count": 6, "seed": 2}
    answer = server.post("/v1/solve", **request).json()
    assert (answer["status"], answer["samples"], len(answer["solutions"])) == ("feasible", 6, 6)
    assert server.wait(server.submit(**request), "done")["result"]["solutions"] == answer["solutions"]
    assert server.post("/v1/solve", **request | {"count": 1001}).status_code == 422
    counted = server.post("/v1/solve", problem=SMALL, task="count", by="placements").json()
    assert sum(row["count"] for row in counted["by_placements"]) == 4 * 15


def test_events_and_cancelling(server):
    job, seen = server.submit(problem=endless()), []
    with server.client.stream("GET", f"{job}/events") as stream:
        lines = stream.iter_lines()
        for line in lines:
            if line.startswith("event: "):
                seen.append((line[7:], json.loads(next(lines)[6:])))
                if seen[-1][0] == "result" and "objective" in seen[-1][1] and server.job_workers():
                    cancelled = server.delete(job).json()
    assert {"state", "progress", "result", "end"} == {name for name, _ in seen}
    assert seen[-1][1] == cancelled
    assert (cancelled["state"], cancelled["result"]["status"]) == ("cancelled", "feasible")
    assert not any(map(is_busy, server.job_workers()))
    assert server.post("/v1/check", problem=endless(), answer=cancelled["result"]).json()["valid"]


def test_a_client_that_hangs_up_stops_its_work(server):
    body = json.dumps({"problem": endless(), "workers": 1, "time_limit": 600}).encode()
    with socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2]))) as connection:
        connection.sendall(
            b"POST /v1/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
        )
        time.sleep(2)  # for a worker to take it up
        workers = descendants(server.process.pid)
    eventually(lambda: any(map(is_gone, workers)))
    eventually(lambda: not any(map(is_busy, workers)))


def test_many_clients_reuse_the_workers(server):
    with ThreadPoolExecutor(8) as clients:
        answers = list(clients.map(lambda _: server.post("/v1/solve", problem=SMALL).json()["objective"], range(300)))
    assert answers == [15] * 300
    assert len(descendants(server.process.pid)) < 30


def test_a_full_queue_leaves_small_solves_free(tmp_path):
    with Server(tmp_path, "--workers", 1, "--max-queue", 1) as server:
        server.wait(server.submit(problem=endless()), "running")
        waiting = server.submit(problem=SMALL)
        refused = server.post("/v1/jobs", problem=SMALL)
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "5")
        assert server.post("/v1/solve", problem=SMALL).json()["objective"] == 15
        listed = described(server, "get", "/v1/jobs", server.get("/v1/jobs"))
        assert [job["state"] for job in listed] == ["running", "queued"]
        assert server.delete(waiting).json()["state"] == "cancelled"


def test_jobs_outlive_kill_9_and_solvers_do_not(tmp_path):
    with Server(tmp_path, "--workers", 1) as server:
        finished = server.wait(done := server.submit(problem=SMALL), "done")
        server.wait(long := server.submit(problem=SMALL | {"size": [39, 39]}, backend="pysat"), "running")
        queued = server.submit(problem=DOMINOES, task="count")

        def has_a_solver():
            assert (job := server.get(long).json())["state"] == "running", job
            return any(worker.children() for worker in server.job_workers())

        eventually(has_a_solver)
        solvers = descendants(server.process.pid)
        server.process.kill()
        eventually(lambda: all(map(is_gone, solvers)), 10)
    with Server(tmp_path, "--workers", 2) as server:
        assert server.get(done).json() == finished
        assert server.wait(queued, "done")["result"]["count"] == 5
        server.wait(long, "running")


def test_a_job_that_keeps_killing_its_worker_fails(tmp_path):
    with Server(tmp_path, "--workers", 1) as server:
        job = server.submit(problem=endless())

        def kill_until_failed():
            for worker in server.job_workers():
                with suppress(psutil.Error):
                    worker.kill()
            return server.get(job).json().get("error")

        assert re.search(r"(signal|status) \d+, 3 times", eventually(kill_until_failed))
        assert server.wait(server.submit(problem=SMALL), "done", "failed")["state"] == "done"


def test_the_memory_limit_and_expiry(tmp_path):
    with Server(tmp_path, "--memory-limit", 150, "--keep-days", 0) as server:
        result = server.post("/v1/solve", problem={"kind": "flip", "size": [3000, 3000], "wrap": True}).json()
        assert (result["status"], result["stopped"]) == ("unknown", "memory")
        job = server.submit(problem=SMALL)
        eventually(lambda: server.get(job).status_code == 404)


def test_the_database_has_a_version(tmp_path, run):
    with Server(tmp_path):
        database = sqlite3.connect(tmp_path / "jobs.sqlite")
        assert [database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("user_version", "journal_mode")] == [
            2,
            "wal",
        ]
    database.execute("PRAGMA user_version = 99")
    database.close()
    assert "later Xomino" in run("serve", "--port", 0, "--data", tmp_path).err


def test_a_designer_is_served(server):
    def post(path, **body):
        return described(server, "post", f"/v1/{path}", server.post(f"/v1/{path}", **body))

    assert len(post("solve", problem=DOMINOES, all=True, distinct=True)["solutions"]) == 4
    assert post("solve", problem=DOMINOES, task="count", by="pieces")["by_pieces"][0]["count"] == 5
    assert post("solve", problem=DOMINOES, task="count", disassemble=True)["separable"] == 4
    apart = post("solve", problem=DOMINOES, disassemble=True)
    assert base64.b64decode(post("export", problem=DOMINOES, to="gif", answer=apart)["base64"])[:3] == b"GIF"
    pack = post("generate", kind="tiling", count=50, **{"from": DOMINOES})
    assert "different puzzles exist" in pack["warnings"][0]
    lines = "\n".join(map(json.dumps, pack["problems"]))
    assert base64.b64decode(post("export", text=lines, to="pdf", answers=True)["base64"])[:4] == b"%PDF"
    assert post("export", problem=DOMINOES, to="stl", cell=10, thickness=3)["text"].startswith("solid")
    assert "1 sheet of 300x200" in post("export", problem=DOMINOES, to="cut", kerf=0.2, sheet=[300, 200])["text"]
    assert "no effect" in post("export", problem=DOMINOES, to="svg", cell=10)["warnings"][0]
