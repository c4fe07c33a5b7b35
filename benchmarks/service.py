"""The HTTP service, on loopback."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection
from random import Random
from statistics import median, quantiles
from time import perf_counter, sleep

import httpx
import psutil
from serving import Server, descendants, endless

import xomino
from xomino.core.settings import cores

from .measure import timed
from .rows import Row, baseline

_BOARDS = [{"kind": "flip", "board": xomino.generate("flip", seed=seed).board} for seed in range(100)]
_FEWEST = [xomino.solve(xomino.Flip(**board)).objective for board in _BOARDS]


def _times(server: Server, count: int, solves: bool = True) -> list[float]:
    """The seconds of each of so many requests on one connection: solves, or else health checks."""
    times = []
    with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
        for index in range(count):
            body, started = json.dumps({"problem": _BOARDS[index % 100]}).encode(), perf_counter()
            connection.request(*(("POST", "/v1/solve", body) if solves else ("GET", "/healthz")))
            answer = connection.getresponse().read()
            times.append(perf_counter() - started)
            assert not solves or json.loads(answer)["objective"] == _FEWEST[index % 100]
    return times


def _megabytes(server: Server) -> int:
    """Of the server and its workers, with shared pages counted once."""
    family = [psutil.Process(server.process.pid), *descendants(server.process.pid)]
    return sum(process.memory_full_info().pss for process in family) >> 20


def _load(server: Server, requests: int, solves: bool = True) -> float:
    """The seconds in which 16 clients together get so many answers."""
    with ThreadPoolExecutor(16) as clients:
        return timed(lambda: list(clients.map(lambda _: _times(server, requests // 16, solves), range(16))), 0)


def _kill_rounds(folder: str, rounds: int) -> tuple[int, int]:
    """Kills the server again and again as jobs come in. Returns how many were accepted, and how many ended right."""
    random, wanted = Random(0), {}
    slow = {"kind": "tiling", "size": [2, 5, 6], "pieces": "pentominoes"}

    def submit(server: Server) -> None:
        with suppress(httpx.TransportError):
            for index in range(40):
                if index % 5:
                    wanted[server.submit(problem=_BOARDS[index])] = ("objective", _FEWEST[index])
                else:
                    wanted[server.submit(problem=slow, task="count")] = ("count", 2112)

    for _ in range(rounds):
        with Server(folder) as server, ThreadPoolExecutor(1) as client:
            submitting = client.submit(submit, server)
            sleep(random.uniform(0.1, 0.5))
            server.process.kill()
            submitting.result()
    with Server(folder) as server:
        ends = {job: server.wait(job, "done", "failed") for job in wanted}
    return len(wanted), sum((ends[job]["result"] or {}).get(field) == value for job, (field, value) in wanted.items())


def service() -> Iterator[Row]:
    """The service"""
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        _load(server, 2000)
        warm, seconds, after = _megabytes(server), _load(server, 20_000), _megabytes(server)
        checks = baseline("as many empty requests", _load(server, 20_000, solves=False))
        yield Row("20,000 solves of 5×5 from 16 clients", seconds, checks)
        yield Row("the memory of all its processes after those", after, baseline("before", warm), 0.87, "megabytes")
        library = timed(lambda: [xomino.solve(xomino.Flip(**board)) for board in _BOARDS]) / 100
        idle, empty = _times(server, 2000), median(_times(server, 2000, solves=False))
        parts = baseline("the library's solve and an empty request", library + empty)
        yield Row("one such solve: the median", median(idle), parts, 1 / 5)
        for job in [server.submit(problem=endless()) for _ in range(cores())]:
            server.wait(job, "running")
        busy, calm = (quantiles(times, n=20)[-1] for times in (_times(server, 2000), idle))
        yield Row("its 95th percentile, with a long job in every worker", busy, baseline("with none", calm), 1 / 5)
    with tempfile.TemporaryDirectory() as folder:
        accepted, right = _kill_rounds(folder, 20)
    yield Row(
        "jobs that end right, through 20 rounds of `kill -9`", right, baseline("jobs accepted", accepted), 1, "count"
    )
