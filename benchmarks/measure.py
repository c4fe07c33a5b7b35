"""The ways to take Xomino's times and its memory."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import xomino
from xomino.encoders.flip.equations import forget_structures

from .rows import Row, baseline

COMMAND = [str(Path(sys.executable).with_name("xomino"))]


def best_of(measure: Callable[[], float], seconds: float = 1.5) -> float:
    """The least of as many measurements as fit in that time, up to 200."""
    started = perf_counter()
    times = [measure()]
    while len(times) < 200 and perf_counter() - started + min(times) < seconds:
        times.append(measure())
    return min(times)


def timed(work: Callable[[], Any], seconds: float = 1.5) -> float:
    """The least wall time of the work, repeated for about so many seconds."""

    def once() -> float:
        started = perf_counter()
        work()
        return perf_counter() - started

    return best_of(once, seconds)


def solving(puzzle: xomino.Puzzle, status: str | None = "optimal", **options: Any) -> float:
    """The result's own seconds, on one worker, with no factorization left over from an earlier run."""

    def once() -> float:
        forget_structures()
        result = xomino.solve(puzzle, "native", workers=1, **options)
        assert result.solution, result
        assert status in (None, result.status), result
        return result.seconds

    return best_of(once)


def counting(puzzle: xomino.Puzzle, count: int, distinct: int | None = None, workers: int = 1) -> float:
    """The least seconds to count the solutions, which must come to the known `count`."""

    def once() -> float:
        result = xomino.count(puzzle, "native", distinct=distinct is not None, workers=workers)
        assert (result.count, result.distinct) == (count, distinct), result
        return result.seconds

    return best_of(once)


def peak_megabytes(command: list[Any]) -> int:
    """A command's peak memory. A small process starts it, since a child's peak starts from its parent's."""
    code = "import resource, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, check=True)"
    code += "; print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    kilobytes = subprocess.run([sys.executable, "-c", code, *map(str, command)], capture_output=True, check=True).stdout
    return int(kilobytes) >> 10


def memory(work: str, call: str) -> Row:
    """The peak memory of a new process that makes this call of the library, beside one with almost nothing to do."""
    peak, least = (
        peak_megabytes([sys.executable, "-c", f"import numpy as np, xomino; assert xomino.{each}.status != 'unknown'"])
        for each in (call, "solve(xomino.Flip(size=(5, 5)))")
    )
    return Row(f"{work}: peak memory", peak, baseline("a 5×5 flip game", least), unit="megabytes")


def running(command: list[Any], seconds: float = 3) -> float:
    """The least wall time of a command."""
    return timed(lambda: subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True), seconds)
