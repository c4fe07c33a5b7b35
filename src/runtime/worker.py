"""One worker: a Python process that runs functions for this one, and can be killed at any moment."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from time import monotonic
from typing import Any

import psutil

from .._kernels import Stop, Stopped
from ..core.errors import BackendError
from ..core.forking import no_fork
from .channel import await_ready, receive, send
from .interrupts import ctrl_c_deferred
from .processes import apart_from_terminal, ending, kill_family
from .threads import POLL_SECONDS

_CHILDREN_SECONDS = 0.25
_UNREAD_MESSAGES = 64  # then the worker waits, so a slow reader of solutions takes no memory
_START = "import sys; sys.path[:] = sys.argv[3:]; import xomino.runtime.worker_main as m; "
_START += "m.serve(int(sys.argv[1]), sys.argv[2].split())"


class Crashed(BackendError):
    """A worker died."""


class DiedIdle(Crashed):
    """It died before it took up the call, which another may therefore try."""


class Worker:
    """It starts as a fresh interpreter, so it never runs the caller's main module or shares its threads."""

    def __init__(self, imports: tuple[str, ...], on_ready: Callable[[], None]) -> None:
        self.imports, self.is_ready, self.has_ended = imports, False, False
        self.peak_bytes, self.has_begun = 0, False  # of its last call
        with no_fork:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, str(os.getpid()), " ".join(imports), *map(str, sys.path)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                **apart_from_terminal(),  # Ctrl-C is the caller's to handle
            )
        self._handle = self._interpreter = psutil.Process(self._process.pid)
        self._children, self._children_due = list[psutil.Process](), 0.0
        self._messages: Queue[bytearray | None] = Queue(_UNREAD_MESSAGES)
        Thread(target=self._listen, args=(on_ready,), daemon=True).start()

    def _listen(self, on_ready: Callable[[], None]) -> None:
        """Not every system can wait on a pipe with a time-out, so a thread waits and the caller polls a queue."""
        assert self._process.stdout is not None
        with self._process.stdout as replies, suppress(EOFError, OSError):
            await_ready(replies)
            self.is_ready = True
            on_ready()
            while not self.has_ended:
                self._messages.put(receive(replies))
        self.is_ready = self.has_ended = True
        on_ready()
        self._messages.put(None)

    def call(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        report: Callable[[Any], None],
        stop: Stop,
        memory_bytes: int,
    ) -> tuple[str, Any]:
        """The last message of the call. If this raises, the worker is in the middle of it, and must be killed."""
        assert self._process.stdin is not None
        with suppress(OSError):  # if it is dead, the listener will tell
            send(self._process.stdin, (function, arguments, memory_bytes))
        self.peak_bytes, self.has_begun, due = 0, False, monotonic() + POLL_SECONDS
        self._children, self._children_due = [], due + _CHILDREN_SECONDS
        while True:
            with ctrl_c_deferred():
                kind, value = self._next_message()
            if kind == "begun":
                self.has_begun = True
                self._note_interpreter(value)
            elif kind == "report":
                report(value)
            elif kind is not None:
                self._measure()
                return kind, value
            stop.check()
            if monotonic() >= due:
                due = monotonic() + POLL_SECONDS
                if self._measure() > memory_bytes > 0:
                    raise MemoryError

    def _next_message(self) -> tuple[str | None, Any]:
        try:
            message = self._messages.get(timeout=POLL_SECONDS)
        except Empty:
            if self._process.poll() is None:
                return None, None
            message = None  # it is dead, though a child of its own holds the pipe open
        if message is None:
            self.kill()
            status = self._process.returncode  # 0 where the caller ignores SIGCHLD, which loses the status
            raise (Crashed if self.has_begun else DiedIdle)(
                f"the solver's process {ending(status) if status else 'ended'}"
            )
        kind, value = pickle.loads(message)
        return kind, Stopped() if kind == "stopped" else value

    def _note_interpreter(self, pid: int) -> None:
        """In a virtual environment on Windows, the process that was started is only a launcher."""
        if pid != self._interpreter.pid:
            with suppress(psutil.Error):
                self._interpreter = psutil.Process(pid)

    def _measure(self) -> int:
        """The peak of the worker, or of a program that it runs."""
        with suppress(psutil.Error):
            if monotonic() >= self._children_due:  # finding them means going through every process
                self._children, self._children_due = (
                    self._handle.children(recursive=True),
                    monotonic() + _CHILDREN_SECONDS,
                )
            for process in (self._interpreter, *self._children):
                self.peak_bytes = max(self.peak_bytes, process.memory_info().rss)
        return self.peak_bytes

    def kill(self) -> None:
        """With all its descendants."""
        self.has_ended = True
        kill_family(self._handle)
        self._process.wait()
        assert self._process.stdin is not None
        self._process.stdin.close()
        with suppress(Empty):
            while True:  # which frees the listener
                self._messages.get_nowait()
