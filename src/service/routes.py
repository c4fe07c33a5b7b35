"""The routes."""

from __future__ import annotations

import asyncio
import json
import mimetypes
import sqlite3
from collections.abc import AsyncIterator, Callable
from functools import cache, partial
from pathlib import Path
from time import monotonic
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse, JSONResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, ProcessCollector, generate_latest
from pydantic import BaseModel

from .. import __version__
from .._kernels import Stopped
from ..backends.registry import catalog
from ..core.errors import InputError, LimitReached, XominoError
from . import bench, making, messages, pool, work
from .config import Config
from .exchange import Exchange, busy
from .guard import Guard
from .jobs import Jobs, QueueFull
from .messages import CheckRequest, ExportRequest, GenerateRequest, ReadRequest, SolveRequest, Timed
from .openapi import describe, takes
from .store import StoreFault

_PAGE = Path(__file__).with_name("page")


def _json(value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps(value), status, headers, "application/json")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, InputError):
        return _json({"detail": str(error), "place": error.place}, 422)
    if isinstance(error, StoreFault):
        return _json({"detail": str(error)}, 503, {"Retry-After": "30"})
    if isinstance(error, Stopped):
        return _json({"detail": "the work was stopped"}, 503)
    return _json({"detail": str(error)}, 422 if isinstance(error, LimitReached) else 500)


@cache
def _bundled() -> list[dict[str, Any]]:
    return list(map(work.listed, work.bundled()))


def build(config: Config, jobs: Jobs, exchange: Exchange) -> FastAPI:
    app = FastAPI(title="Xomino", version=__version__, docs_url=None, redoc_url=None)
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    gauge = Gauge("xomino_jobs", "Jobs in the store.", ["state"], registry=registry)
    for state in ("queued", "running", "done", "failed", "cancelled"):
        gauge.labels(state).set_function(partial(jobs.store.count, state))
    app.add_middleware(Guard, config=config, registry=registry)
    for error in (XominoError, Stopped, OSError, sqlite3.Error, Exception):
        app.add_exception_handler(error, _refuse)
    _add_waiting_routes(app, config, exchange)
    _add_job_routes(app, config, jobs, exchange)
    _add_page_routes(app, exchange)

    @app.get("/v1/backends", response_model=list[messages.BackendEntry])
    def backends() -> Response:
        """The backends, and whether each can be used."""
        return _json(catalog(config.backends))

    @app.get("/v1/problems", response_model=list[messages.Listed])
    def problems() -> Response:
        """The bundled problems."""
        return _json(_bundled())

    @app.get("/healthz")
    async def health() -> Response:
        """503 while jobs cannot be written to the disk."""
        fault = jobs.store.fault
        return _json({"status": "degraded", "detail": fault}, 503) if fault else _json({"status": "ok"})

    @app.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    def metrics() -> Response:
        """For Prometheus."""
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    describe(app, bool(config.token))
    return app


def _waiting_route(exchange: Exchange, function: Callable[..., Any], model: type[Timed]) -> Callable[..., Any]:
    async def route(request: Request) -> Response:
        return _json(await exchange.answer(request, function, await exchange.body(request, model)))

    return route


def _add_page_routes(app: FastAPI, exchange: Exchange) -> None:
    """Those under /v1/page serve the page alone, and may change with it."""

    @app.get("/", response_class=FileResponse, responses={200: {"content": {"text/html": {}}}})
    def page() -> Response:
        """The page to draw, solve and play puzzles."""
        return FileResponse(_PAGE / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # the registry of Windows may say text/plain, which browsers refuse
    app.mount("/page", StaticFiles(directory=_PAGE))
    for name, (function, model) in bench.ROUTES.items():
        app.post(f"/v1/page/{name}", include_in_schema=False)(_waiting_route(exchange, function, model))


def _add_waiting_routes(app: FastAPI, config: Config, exchange: Exchange) -> None:
    @app.post("/v1/solve", response_model=messages.Answer, **takes(SolveRequest))
    async def solve(request: Request) -> Response:
        """Solves, counts, analyzes or compares, and waits for the answer."""
        body, started = await exchange.body(request, SolveRequest), monotonic()
        work.check_backends(body, config.backends)
        try:
            return _json(await exchange.answer(request, work.solve, body))
        except LimitReached as reached:
            return _json(pool.cut_short(body, None, reached.limit, str(reached), monotonic() - started))

    def add(function: Any, model: Any, answer: type[BaseModel] | type[list[Any]], description: str) -> None:
        name, route = function.__name__, _waiting_route(exchange, function, model)
        app.post(f"/v1/{name}", name=name, description=description, response_model=answer, **takes(model))(route)

    add(work.check, CheckRequest, messages.Checked, "Replays an answer against the puzzle's rules.")
    add(making.generate, GenerateRequest, messages.Generated, "Makes a solvable puzzle, or a pack.")
    add(work.read, ReadRequest, list[messages.Listed], "The problems in a file of any format, up to 200.")
    add(making.export, ExportRequest, messages.Exported, "The problem in another format, or as a picture.")


def _add_job_routes(app: FastAPI, config: Config, jobs: Jobs, exchange: Exchange) -> None:
    missing: dict[int | str, dict[str, Any]] = {404: {"model": messages.Refusal}}

    def found(view: dict[str, Any] | None) -> dict[str, Any]:
        if view is None:
            raise HTTPException(404, "there is no such job; it may have expired")
        return view

    @app.post("/v1/jobs", status_code=202, response_model=messages.JobView, **takes(SolveRequest))
    async def submit(request: Request) -> Response:
        """Queues the work. The job is on disk before this answers."""
        body = await exchange.body(request, SolveRequest)
        work.check_backends(body, config.backends)
        await exchange.answer(request, work.validate, body)
        try:
            id = await asyncio.to_thread(jobs.submit, body)
        except QueueFull:
            raise busy("the queue of jobs is full") from None
        return JSONResponse({"id": id, "state": "queued"}, 202, {"Location": f"/v1/jobs/{id}"})

    @app.get("/v1/jobs", response_model=list[messages.OpenJob])
    def open_jobs() -> Response:
        """The jobs that run or wait, from the oldest, up to 100."""
        return _json(jobs.open_jobs())

    @app.get("/v1/jobs/{id}", response_model=messages.JobView, responses=missing)
    def job(id: str) -> Response:
        """The job's state, and its best answer so far."""
        return _json(found(jobs.view(id)))

    @app.delete("/v1/jobs/{id}", response_model=messages.JobView, responses=missing)
    def cancel(id: str) -> Response:
        """Cancels the job, and keeps its best answer so far."""
        return _json(found(jobs.cancel(id)))

    @app.get(
        "/v1/jobs/{id}/events",
        response_class=StreamingResponse,
        responses={200: {"content": {"text/event-stream": {}}}, **missing},
    )
    def events(id: str) -> Response:
        """Server-sent events: `state`, `progress`, `result` for each better answer, and `end` with the job."""
        found(jobs.view(id))
        return StreamingResponse(stream(id), media_type="text/event-stream")

    async def stream(id: str) -> AsyncIterator[str]:
        last, pause, quiet_since = dict[str, Any](), 0.01, monotonic()
        while not exchange.closing.is_set() and (view := await asyncio.to_thread(jobs.view, id)):
            for name in ("state", "progress", "result"):
                if view.get(name) is not None and view[name] != last.get(name):
                    quiet_since = monotonic()
                    data = {"state": view[name]} if name == "state" else view[name]
                    yield f"event: {name}\ndata: {json.dumps(data)}\n\n"
            if view["state"] not in ("queued", "running"):
                yield f"event: end\ndata: {json.dumps(view)}\n\n"
                return
            if monotonic() > quiet_since + 15:
                quiet_since = monotonic()
                yield ": waiting\n\n"
            last, pause = view, min(0.2, 1.5 * pause)
            await asyncio.sleep(pause)
