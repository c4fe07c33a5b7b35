"""The mechanics of a request: reading its body within the caps, and waiting for a worker while the client does."""

from __future__ import annotations

import asyncio
import json
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import HTTPException, Request, Response
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from .._kernels import Stop
from ..core.errors import InputError
from ..core.fields import explained
from ..formats.decoding import decoded
from ..formats.documents import json_values
from . import pool, work
from .config import BODY_BYTES, BODY_SECONDS, DEFAULT_TIME_LIMIT, STALL_SECONDS, WAITING_REQUESTS, Config
from .lanes import Lanes
from .messages import Timed

Body = TypeVar("Body", bound=Timed)
_HUNG_UP = 499  # nginx's status for a client that has left; only the metrics see it
_LARGEST_PARSED_INLINE = 1 << 16  # bytes; a larger body would hold up the event loop
_SECONDS_BEFORE_WATCHING = 0.05  # for a hang-up; most requests end sooner, and so save that task


def as_json(value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps(value), status, headers, "application/json")


def busy(why: str) -> HTTPException:
    return HTTPException(429, why, {"Retry-After": "5"})


class Exchange:
    """Reads requests, and has workers answer them. Setting `closing` ends all that are waiting."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._waiting: Counter[Callable[..., Any]] = Counter()  # by route, so that a crowd on one shuts no other
        self._lanes = Lanes()
        self.closing = Stop()

    async def body(self, request: Request, model: type[Body]) -> Body:
        """The body, read as JSON whatever its content type, with the messages and the limits of a problem file."""
        too_large = HTTPException(413, f"the body is too large; the limit is {BODY_BYTES:,} bytes")
        if int(request.headers.get("content-length") or 0) > BODY_BYTES:
            raise too_large
        data = bytearray()
        clock = asyncio.get_running_loop().time
        latest = clock() + BODY_SECONDS
        try:
            async with asyncio.timeout(STALL_SECONDS) as timeout:
                async for chunk in request.stream():
                    timeout.reschedule(min(latest, clock() + STALL_SECONDS))
                    data += chunk
                    if len(data) > BODY_BYTES:
                        raise too_large
        except TimeoutError:
            raise HTTPException(408, "the body did not arrive in time", {"Connection": "close"}) from None
        except ClientDisconnect:
            raise HTTPException(_HUNG_UP) from None
        if len(data) < _LARGEST_PARSED_INLINE:
            return self._parsed(bytes(data), model)
        return await asyncio.to_thread(self._parsed, bytes(data), model)

    def _parsed(self, data: bytes, model: type[Body]) -> Body:
        values = list(json_values(decoded(data)))
        most = self._config.max_time_limit
        if len(values) != 1 or not isinstance(values[0], dict):
            raise InputError('the body is one JSON object, such as {"problem": {"kind": "flip", "size": [5, 5]}}')
        has_own_limit = values[0].get("time_limit") is not None
        if not has_own_limit:
            values[0]["time_limit"] = min(DEFAULT_TIME_LIMIT, most)
        try:
            body: Body = model(**values[0])
        except ValidationError as error:
            raise explained(error, model, {}) from None
        if (body.time_limit or 0) > most:
            raise InputError(f"this service allows at most {most:g} seconds", "time_limit")
        body._has_own_limit = has_own_limit
        return body

    async def answer(self, request: Request, function: Callable[..., Any], body: Timed) -> Any:
        """What the function returns in a worker. If the client hangs up first, the worker is killed."""
        if self._waiting[function] >= WAITING_REQUESTS:
            advice = "send long work to /v1/jobs" if function is work.solve else "try again later"
            raise busy(f"{WAITING_REQUESTS} requests are waiting on this route already; {advice}")
        stop = Stop(parent=self.closing)
        loop = asyncio.get_running_loop()
        watchers: list[asyncio.Task[None]] = []

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            stop.set()

        def run(attempt: Stop, on_start: Callable[[], object]) -> Any:
            return pool.run(function, body, self._config, attempt, on_start=on_start)

        timer = loop.call_later(_SECONDS_BEFORE_WATCHING, lambda: watchers.append(loop.create_task(watch())))
        self._waiting[function] += 1
        try:
            return await self._lanes.run(run, stop)
        finally:
            self._waiting[function] -= 1
            stop.set()
            timer.cancel()
            for watcher in watchers:
                watcher.cancel()
