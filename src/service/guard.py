"""Middleware before every route: it checks who may ask, adds the security headers, and keeps the metrics."""

from __future__ import annotations

import re
from hmac import compare_digest
from time import perf_counter

from prometheus_client import CollectorRegistry, Counter, Histogram
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .config import Config, is_loopback

_POLICY = b"default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'; base-uri 'none'"
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-cache"),
]


class Guard:
    def __init__(self, app: ASGIApp, config: Config, registry: CollectorRegistry) -> None:
        self._app = app
        self._config = config
        self._requests = Counter("xomino_requests", "Requests answered.", ["route", "status"], registry=registry)
        self._seconds = Histogram("xomino_request_seconds", "Time to answer.", ["route"], registry=registry)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        """The response to a request that may not be served, or None."""
        headers = dict(scope["headers"])
        token = self._config.token
        host = headers.get(b"host", b"").decode("latin-1").lower()
        # Another site's name that resolves to this machine would otherwise let its pages in.
        if not token and not is_loopback(re.sub(r":[0-9]+$", "", host).strip("[]")):
            return JSONResponse({"detail": "the Host header must name a loopback address"}, 403)
        origin = headers.get(b"origin")
        if origin is not None and origin.decode("latin-1").lower() not in (f"http://{host}", f"https://{host}"):
            return JSONResponse({"detail": "requests from another site's pages are not served"}, 403)
        if token and scope["path"].startswith(("/v1/", "/metrics")):
            scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
            if scheme.lower() != b"bearer" or not compare_digest(given.strip(), token.encode()):
                return JSONResponse(
                    {"detail": "this service needs its token, as Authorization: Bearer TOKEN"},
                    401,
                    {"WWW-Authenticate": "Bearer"},
                )
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = perf_counter()
        is_head = scope["method"] == "HEAD"
        if is_head:  # it is answered as GET is, and ended after the headers
            scope = {**scope, "method": "GET"}

        async def send_and_count(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
                route = getattr(scope.get("route"), "path", "other")
                self._requests.labels(route, message["status"]).inc()
                self._seconds.labels(route).observe(perf_counter() - started)
            if not is_head:
                await send(message)
            elif message["type"] == "http.response.start":
                await send(message)
                await send({"type": "http.response.body"})

        responder = self._refusal(scope) or self._app
        await responder(scope, receive, send_and_count)
