"""The loop that a worker process runs; worker.py is the caller's side.

A call is a function, its arguments and a memory limit. The worker replies "begun", then any number of "report"s, and
then one of "return", "raise" and "stopped".
"""

from __future__ import annotations

import gc
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from threading import Lock
from typing import IO, Any, NoReturn

from .. import _kernels
from ..core.errors import BackendError, XominoError
from .channel import READY, receive, send

memory_bytes = 0
"""In a worker, the limit on its present call, which then holds for the workers that it starts."""


def serve(parent: int, imports: list[str]) -> NoReturn:
    """Answers calls until the pipe closes or the parent ends."""
    _kernels.end_with_parent(parent)
    calls = _private_pipe(0, "rb")
    replies = _private_pipe(1, "wb")
    lock = Lock()  # a solver may report from several threads

    def reply(kind: str, value: Any) -> None:
        with lock:
            try:
                send(replies, (kind, value))
            except OSError:  # the caller is gone
                os._exit(0)

    for module in imports:
        with suppress(Exception):  # the call that needs it will say what is wrong
            import_module(module)
    gc.freeze()  # the modules stay for good, so collections need not go through them
    with suppress(OSError):
        replies.write(READY)
    with suppress(EOFError):
        while True:
            _answer(receive(calls), reply)
    os._exit(0)


def _answer(message: bytearray, reply: Callable[[str, Any], None]) -> None:
    global memory_bytes
    reply("begun", os.getpid())
    try:
        function, arguments, memory_bytes = pickle.loads(message)
        reply("return", function(*arguments, partial(reply, "report")))
    except _kernels.Stopped:
        reply("stopped", None)
    except (XominoError, MemoryError) as error:
        reply("raise", error)
    except Exception as error:
        reply("raise", BackendError(f"{type(error).__name__}: {error}"))


def _private_pipe(descriptor: int, mode: str) -> IO[bytes]:
    """A standard stream as a private pipe, so that a solver's own printing cannot mix with the messages."""
    pipe = os.fdopen(os.dup(descriptor), mode, 0)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return pipe
