"""The routes of jobs."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator
from time import monotonic
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from . import messages, work
from .config import Config
from .editors.requests import FileJob
from .exchange import Exchange, as_json, busy
from .jobs import Jobs, QueueFull
from .messages import SolveRequest
from .openapi import body_description

_MISSING: dict[int | str, dict[str, Any]] = {404: {"model": messages.Refusal}}
_LONGEST_SILENCE = 15  # seconds, after which a proxy might hang up


def add_job_routes(app: FastAPI, config: Config, jobs: Jobs, exchange: Exchange) -> None:
    async def queued(body: SolveRequest | FileJob) -> Response:
        try:
            id = await asyncio.to_thread(jobs.submit, body)
        except QueueFull:
            raise busy("the queue of jobs is full") from None
        return as_json({"id": id, "state": "queued"}, 202, {"Location": f"/v1/jobs/{id}"})

    @app.post("/v1/jobs", status_code=202, response_model=messages.JobView, **body_description(SolveRequest))
    async def submit(request: Request) -> Response:
        """Queues the work. The job is on disk before this answers."""
        body = await exchange.body(request, SolveRequest)
        work.check_backends(body, config.backends)
        await exchange.answer(request, work.validate, body)
        return await queued(body)

    @app.post("/v1/page/file-job", include_in_schema=False)
    async def submit_file(request: Request) -> Response:
        return await queued(await exchange.body(request, FileJob))

    @app.get("/v1/jobs", response_model=list[messages.OpenJob])
    def open_jobs() -> Response:
        """The jobs that run or wait, from the oldest, up to 100."""
        return as_json(jobs.open_jobs())

    @app.get("/v1/jobs/{id}", response_model=messages.JobView, responses=_MISSING)
    def job(id: str) -> Response:
        """The job's state, and its best answer so far."""
        return as_json(_found(jobs.view(id)))

    @app.delete("/v1/jobs/{id}", response_model=messages.JobView, responses=_MISSING)
    def cancel(id: str) -> Response:
        """Cancels the job, and keeps its best answer so far."""
        return as_json(_found(jobs.cancel(id)))

    @app.get(
        "/v1/jobs/{id}/events",
        response_class=StreamingResponse,
        responses={200: {"content": {"text/event-stream": {}}}, **_MISSING},
    )
    def events(id: str) -> Response:
        """Server-sent events: `state`, `progress`, `result` for each better answer, and `end` with the job."""
        _found(jobs.view(id))
        return StreamingResponse(_events(jobs, id, exchange), media_type="text/event-stream")


def _found(view: dict[str, Any] | None) -> dict[str, Any]:
    if view is None:
        raise HTTPException(404, "there is no such job; it may have expired")
    return view


async def _events(jobs: Jobs, id: str, exchange: Exchange) -> AsyncIterator[str]:
    """The job's changes as server-sent events. It polls often at first, so that a short job is seen to end at once."""
    last: dict[str, Any] = {}
    pause = 0.01
    quiet_since = monotonic()
    while not exchange.closing.is_set() and (view := await asyncio.to_thread(jobs.view, id)):
        for name in ("state", "progress", "result"):
            if view.get(name) is not None and view[name] != last.get(name):
                quiet_since = monotonic()
                data = {"state": view[name]} if name == "state" else view[name]
                yield f"event: {name}\ndata: {json.dumps(data)}\n\n"
        if view["state"] not in ("queued", "running"):
            yield f"event: end\ndata: {json.dumps(view)}\n\n"
            return
        if monotonic() > quiet_since + _LONGEST_SILENCE:
            quiet_since = monotonic()
            yield ": waiting\n\n"
        last = view
        pause = min(0.2, 1.5 * pause)
        await asyncio.sleep(pause)
