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
from .processes import detached_from_terminal, ending, kill_family
from .threads import POLL_SECONDS

_CHILDREN_SECONDS = 0.25  # between two searches for the programs that a worker has started
_UNREAD_MESSAGES = 64  # then the worker waits, so a slow reader of solutions takes no memory
_START = (
    "import sys; sys.path[:] = sys.argv[3:]; from xomino.runtime.worker_main import serve; "
    "serve(int(sys.argv[1]), sys.argv[2].split())"
)


class Crashed(BackendError):
    """A worker died."""


class DiedIdle(Crashed):
    """A worker died before it took up the call, which another may therefore try."""


class Worker:
    """The caller's handle on a worker process, which imports the modules `imports` and then calls `on_ready`.

    The process is a fresh interpreter, so it never runs the caller's main module or shares its threads.
    `multiprocessing` would do one or the other.
    """

    def __init__(self, imports: tuple[str, ...], on_ready: Callable[[], None]) -> None:
        self.imports = imports
        self.is_ready = False
        self.has_ended = False
        self.peak_bytes = 0  # during its last call
        self.has_begun = False  # whether it has taken up its last call
        with no_fork:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, str(os.getpid()), " ".join(imports), *map(str, sys.path)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                **detached_from_terminal(),  # Ctrl-C is the caller's to handle
            )
        self._handle = self._interpreter = psutil.Process(self._process.pid)
        self._children: list[psutil.Process] = []
        self._children_due = 0.0
        self._messages: Queue[bytearray | None] = Queue(_UNREAD_MESSAGES)
        Thread(target=self._listen, args=(on_ready,), daemon=True).start()

    def _listen(self, on_ready: Callable[[], None]) -> None:
        """Moves messages from the pipe to a queue, which unlike a pipe can be polled on every system."""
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
        """Runs a function in the worker, and returns its last message: "return", "raise" or "stopped", with a value.

        If this raises, the worker is still in the middle of the call, and must be killed.
        """
        assert self._process.stdin is not None
        with suppress(OSError):  # if it is dead, the listener will tell
            send(self._process.stdin, (function, arguments, memory_bytes))
        self.peak_bytes = 0
        self.has_begun = False
        due = monotonic() + POLL_SECONDS  # when to measure its memory next
        self._children = []
        self._children_due = due + _CHILDREN_SECONDS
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
        """The kind and value of the next message; (None, None) if none comes soon. Raises if the worker died."""
        try:
            message = self._messages.get(timeout=POLL_SECONDS)
        except Empty:
            if self._process.poll() is None:
                return None, None
            message = None  # it is dead, though a child of its own holds the pipe open
        if message is None:
            self.kill()
            status = self._process.returncode  # 0 where the caller ignores SIGCHLD, which loses the status
            cause = f"the solver's process {ending(status) if status else 'ended'}"
            raise Crashed(cause) if self.has_begun else DiedIdle(cause)
        kind, value = pickle.loads(message)
        return kind, Stopped() if kind == "stopped" else value

    def _note_interpreter(self, pid: int) -> None:
        """Finds the process to measure. In a virtual environment on Windows, the one started is only a launcher."""
        if pid != self._interpreter.pid:
            with suppress(psutil.Error):
                self._interpreter = psutil.Process(pid)

    def _measure(self) -> int:
        """Updates and returns `peak_bytes`: the most memory of the worker, or of any one program that it runs."""
        with suppress(psutil.Error):
            if monotonic() >= self._children_due:  # finding them means going through every process
                self._children = self._handle.children(recursive=True)
                self._children_due = monotonic() + _CHILDREN_SECONDS
            for process in (self._interpreter, *self._children):
                self.peak_bytes = max(self.peak_bytes, process.memory_info().rss)
        return self.peak_bytes

    def kill(self) -> None:
        """Kills the worker and all its descendants."""
        self.has_ended = True
        kill_family(self._handle)
        self._process.wait()
        assert self._process.stdin is not None
        self._process.stdin.close()
        with suppress(Empty):
            while True:  # which frees the listener
                self._messages.get_nowait()
