"""The far side of workers.py: a process that forks workers, and the loop that each of them runs."""

from __future__ import annotations

import gc
import os
import signal
import socket
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from threading import Lock
from typing import Any, NoReturn

from .. import _kernels
from ..errors import BackendError, XominoError
from . import workers


def serve(descriptor: int) -> None:
    """Serves until the caller is gone. The workers then notice that their parent is."""
    channel = socket.socket(fileno=descriptor)
    connection, own_pid = Connection(os.dup(descriptor)), os.getpid()
    with suppress(EOFError, ConnectionError):
        for module in connection.recv():
            with suppress(Exception):  # the worker that needs it will say what is wrong
                import_module(module)
        gc.freeze()  # so that a collection in a worker does not copy every page
        connection.send(True)
        while True:
            verb, number = connection.recv()
            if verb == "end":
                os.kill(number, signal.SIGKILL)
                connection.send(os.waitstatus_to_exitcode(os.waitpid(number, 0)[1]))
                continue
            _, (theirs,), _, _ = socket.recv_fds(channel, 1, 1)
            if not (pid := os.fork()):
                connection.close()
                channel.close()
                _kernels.start_watchdog(own_pid, number)
                workers.inherited_memory_bytes = number
                _work(Connection(theirs))
            os.close(theirs)
            connection.send(pid)
    os._exit(0)


def _work(connection: Connection) -> NoReturn:
    lock = Lock()

    def report(value: Any) -> None:
        with lock:
            try:
                connection.send(("report", value))
            except ConnectionError:  # the caller is gone
                os._exit(0)

    try:
        while True:
            try:
                function, arguments = connection.recv()
                outcome = "return", function(*arguments, report)
            except (EOFError, ConnectionError):
                raise
            except _kernels.Stopped:
                outcome = "raise", None
            except (XominoError, MemoryError) as error:
                outcome = "raise", error
            except Exception as error:
                outcome = "raise", BackendError(f"{type(error).__name__}: {error}")
            with lock:
                connection.send(outcome)
    finally:
        os._exit(0)
