"""The application, and its routes but for those of jobs."""

from __future__ import annotations

import mimetypes
import sqlite3
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from time import monotonic
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, ProcessCollector, generate_latest
from pydantic import BaseModel

from .. import __version__
from .._kernels import Stopped
from ..backends.registry import catalog
from ..core.errors import InputError, LimitReached, XominoError
from ..core.numbers import json_safe
from . import editors, exporting, messages, pool, work
from .config import Config
from .exchange import Exchange, as_json
from .guard import Guard
from .job_routes import add_job_routes
from .jobs import Jobs
from .messages import CheckRequest, ExportRequest, GenerateRequest, ReadRequest, SolveRequest, Timed
from .openapi import body_description, describe
from .store import StoreFault

_PAGE = Path(__file__).with_name("page")
# Python would ask the registry of Windows, which may say text/plain, and browsers refuse that.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


async def _refuse(request: Request, error: Exception) -> Response:
    """The response to an exception."""
    if isinstance(error, InputError):
        return as_json({"place": None, "cause": error.cause} | json_safe(error.to_dict()), 422)
    if isinstance(error, StoreFault):
        return as_json({"detail": str(error)}, 503, {"Retry-After": "30"})
    if isinstance(error, Stopped):
        return as_json({"detail": "the work was stopped"}, 503)
    return as_json({"detail": str(error)}, 422 if isinstance(error, LimitReached) else 500)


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
    add_job_routes(app, config, jobs, exchange)
    _add_page_routes(app, exchange)

    @app.get("/v1/backends", response_model=list[messages.BackendEntry])
    def backends() -> Response:
        """The backends, and whether each can be used."""
        return as_json(catalog(config.backends))

    @app.get("/v1/problems", response_model=list[messages.Listed])
    def problems() -> Response:
        """The bundled problems."""
        return as_json(_bundled())

    @app.get("/healthz")
    async def health() -> Response:
        """503 while jobs cannot be written to the disk."""
        fault = jobs.store.fault
        return as_json({"status": "degraded", "detail": fault}, 503) if fault else as_json({"status": "ok"})

    @app.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    def metrics() -> Response:
        """For Prometheus."""
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    describe(app, bool(config.token))
    return app


def _waiting_route(exchange: Exchange, function: Callable[..., Any], model: type[Timed]) -> Callable[..., Any]:
    """A route that reads a body of this model, and answers with what the function returns in a worker."""

    async def route(request: Request) -> Response:
        return as_json(await exchange.answer(request, function, await exchange.body(request, model)))

    return route


def _add_page_routes(app: FastAPI, exchange: Exchange) -> None:
    """Adds the page and its routes. Those under /v1/page serve the page alone, and may change with it."""

    @app.get("/", response_class=FileResponse, responses={200: {"content": {"text/html": {}}}})
    def page() -> Response:
        """The page to draw, solve and play puzzles."""
        return FileResponse(_PAGE / "index.html")

    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/page", StaticFiles(directory=_PAGE))
    for name, (function, model) in editors.ROUTES.items():
        app.post(f"/v1/page/{name}", include_in_schema=False)(_waiting_route(exchange, function, model))


def _add_waiting_routes(app: FastAPI, config: Config, exchange: Exchange) -> None:
    @app.post("/v1/solve", response_model=messages.Answer, **body_description(SolveRequest))
    async def solve(request: Request) -> Response:
        """Solves, counts, samples, analyzes or compares, and waits for the answer."""
        body = await exchange.body(request, SolveRequest)
        started = monotonic()
        work.check_backends(body, config.backends)
        try:
            return as_json(await exchange.answer(request, work.solve, body))
        except LimitReached as reached:
            return as_json(pool.cut_short(body, None, reached.limit, str(reached), monotonic() - started))

    def add(function: Any, model: Any, answer: type[BaseModel] | type[list[Any]], description: str) -> None:
        name = function.__name__
        route = _waiting_route(exchange, function, model)
        app.post(f"/v1/{name}", name=name, description=description, response_model=answer, **body_description(model))(
            route
        )

    add(work.check, CheckRequest, messages.Checked, "Replays an answer against the puzzle's rules.")
    add(exporting.generate, GenerateRequest, messages.Generated, "Makes a solvable puzzle, or a pack.")
    add(work.read, ReadRequest, list[messages.Listed], "The problems in a file of any format, up to 200.")
    add(exporting.export, ExportRequest, messages.Exported, "The problem in another format, or as a picture.")
