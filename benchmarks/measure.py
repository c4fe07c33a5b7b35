"""What a benchmark reports, and the ways to take a time."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any, Literal

import numpy as np

import xomino
from xomino.encoders.flip.equations import forget_structures
from xomino.puzzles.flip.boards import before
from xomino.render.words import duration

COMMAND = [str(Path(sys.executable).with_name("xomino"))]


@dataclass(frozen=True)
class Row:
    """One line of the benchmarks' page.

    Attributes:
        work: What was measured.
        ours: Xomino's figure, with its unit.
        peer: The peer's name and its time, as `name: time`; empty if there is no peer.
        ratio: The peer's time over ours if `sense` is "faster", and ours over the peer's if it is "within".
        target: What the ratio should reach ("faster") or stay under ("within").
        is_met: Whether it does. A run prints each miss; the page shows no targets.
    """

    work: str
    ours: str
    peer: str = ""
    ratio: float | None = None
    target: float | None = None
    sense: Literal["faster", "within"] = "faster"
    is_met: bool | None = None


def faster(work: str, ours: float, peer_name: str, peer: float, target: float) -> Row:
    """A row in which Xomino should be at least `target` times as fast as the peer."""
    return Row(
        work, duration(ours), f"{peer_name}: {duration(peer)}", peer / ours, target, "faster", peer / ours >= target
    )


def within(work: str, ours: float, peer_name: str, peer: float, target: float) -> Row:
    """A row in which Xomino should take at most `target` times as long as the peer."""
    return Row(
        work, duration(ours), f"{peer_name}: {duration(peer)}", ours / peer, target, "within", ours / peer <= target
    )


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


def peak_megabytes(command: list[str]) -> int:
    """A command's peak memory. A small process starts it, since a child's peak starts from its parent's."""
    code = "import resource, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL)"
    code += "; print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    peak = int(
        subprocess.run([sys.executable, "-c", code, *map(os.fspath, command)], capture_output=True, check=True).stdout
    )
    return peak >> (20 if sys.platform == "darwin" else 10)


def running(command: list[Any], seconds: float = 3) -> float:
    """The least wall time of a command."""
    return timed(lambda: subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True), seconds)


def random_board(
    size: int, states: int = 2, seed: int = 0, presses: int | None = None, holes: float = 0
) -> xomino.Flip:
    """A solvable square board, made by random presses: exactly `presses` of them, if that is given.

    `holes` is the share of the cells that have no light.
    """
    random = np.random.default_rng(seed)
    is_hole = random.random((size, size)) < holes
    pressed = random.integers(0, states, (size, size)) * ~is_hole
    if presses is not None:
        pressed = (random.permutation(size * size) < presses).reshape(size, size)
    lights = before(xomino.Flip(board=np.where(is_hole, "_", "0"), states=states), pressed)
    return xomino.Flip(board=np.where(is_hole, "_", lights.astype(str)), states=states)
