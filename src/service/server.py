"""Starts the service."""

from __future__ import annotations

import socket
import sys
from asyncio import TimerHandle
from types import FrameType
from typing import Any

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from ..core.errors import InputError
from ..runtime.cluster import connect
from . import pool, work
from .config import STALL_SECONDS, Config, is_loopback
from .exchange import Exchange
from .jobs import Jobs
from .routes import build
from .store import Store


class HeaderTimeoutProtocol(H11Protocol):
    """Closes a connection on which no request's headers have come in time."""

    _timer: TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._await_request()

    def on_response_complete(self) -> None:
        self._await_request()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    def _await_request(self) -> None:
        last_request = self.cycle

        def close_if_stalled() -> None:
            if self.cycle is last_request:
                self.transport.close()

        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(STALL_SECONDS, close_if_stalled)


def _listen(config: Config) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(config.host, config.port, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, kind, protocol)
        if sys.platform != "win32":  # there, it would let two servers share a port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        listener.listen(1024)
    except OSError as error:
        raise InputError(f"cannot listen on {config.host}, port {config.port}: {error.strerror}") from None
    return listener


def serve(config: Config) -> None:
    """Runs the service until it is interrupted."""
    if not config.token and not is_loopback(config.host):
        raise InputError(
            f"other machines can reach {config.host!r}, so it needs a token: set XOMINO_TOKEN, or give --token"
        )
    if config.scheduler:
        connect(config.scheduler)
    listener = _listen(config)
    jobs = Jobs(Store(config.folder), config)
    exchange = Exchange(config)
    pool.warm(work.solve)
    jobs.start()

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            exchange.closing.set()  # waiting requests end; running jobs stay on disk, and run again
            super().handle_exit(sig, frame)

    settings = uvicorn.Config(
        build(config, jobs, exchange),
        http=HeaderTimeoutProtocol,
        log_level="warning",
        lifespan="off",
        proxy_headers=False,
        timeout_graceful_shutdown=2,
    )
    host = f"[{config.host}]" if ":" in config.host else config.host
    print(
        f"Xomino is at http://{host}:{listener.getsockname()[1]}/ and keeps its jobs in {config.folder}",
        file=sys.stderr,
        flush=True,
    )
    Server(settings).run([listener])
