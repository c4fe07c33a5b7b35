"""Shows how long work is going, on standard error: a live line in a terminal, and elsewhere a line now and then."""

from __future__ import annotations

import sys
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import Any, Self

from ..core.numbers import number
from ..engine import SolveState
from ..render.words import printable
from ..runtime.interrupts import ctrl_c_deferred

_TICK = 0.2  # seconds between two updates
_QUIET_SECONDS = 1.0  # quicker work shows no progress
# Outside a terminal, the lines come at doubling times, from the first one up to the longest gap.
_FIRST_LINE_SECONDS = 2
_LONGEST_GAP_SECONDS = 60


def progress_line(state: SolveState) -> str:
    words = [f"{state.seconds:.0f} s"]
    findings = state.findings
    puzzle = state.puzzle
    if findings is None:
        words.append("encoding")
    else:
        words.append(findings.backend or "searching")
        if "best_try" in findings.notes:
            words.append(f"the best try {findings.notes['best_try']}")
        elif findings.fraction is not None:
            words.append(f"{findings.fraction:.0%}")
        if findings.task.goal == "count" and (findings.count or findings.fraction is None):
            words.append(f"{number(findings.count)[:40]} so far")
        if findings.task.goal == "all":
            seen = state.result().count
            if seen:
                words.append(f"{number(seen)} so far")
        if findings.task.goal == "best":
            words.append(f"best {findings.best[0]:,}" if findings.best else "no solution yet")
            words.append(f"bound {findings.lower_bound:,}")
    return f"{printable(puzzle.name or puzzle.source or puzzle.kind)[-50:]}: {', '.join(words)}"


class Watcher:
    """A thread that shows the progress of the solve that it is told to `watch`.

    It also flushes standard output, so that results show while the next problem runs.
    """

    def __init__(self) -> None:
        self._state: SolveState | None = None
        self._live: Any = None
        self._lock = Lock()
        self._done = Event()
        self._thread = Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        with ctrl_c_deferred():
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self.clear()

    def watch(self, state: SolveState) -> None:
        self._state = state

    def clear(self) -> None:
        """Stops watching, and removes the live line. Call this before printing."""
        with self._lock:
            self._state = None
            if self._live is not None:
                self._live.stop()
                self._live = None

    def _run(self) -> None:
        reported = None  # the state that the last line was about
        due = 0.0
        while not self._done.wait(_TICK):
            with suppress(OSError, ValueError), self._lock:
                sys.stdout.flush()
                state = self._state
                if state is None or state.seconds < _QUIET_SECONDS:
                    continue
                elapsed = state.seconds
                if sys.stderr.isatty():
                    self._show(progress_line(state))
                elif elapsed >= (due if state is reported else _FIRST_LINE_SECONDS):
                    print(progress_line(state), file=sys.stderr)
                    reported = state
                    due = elapsed + min(elapsed, _LONGEST_GAP_SECONDS)

    def _show(self, words: str) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        if self._live is None:
            self._spinner = Spinner("dots")
            self._live = Live(
                self._spinner,
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        self._spinner.update(text=Text(words))
