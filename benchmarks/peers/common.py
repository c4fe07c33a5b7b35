"""What the peers share, and CP-SAT, which serves for every kind of puzzle."""

from __future__ import annotations

import ctypes
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import Any

import xomino
from xomino.kinds import encode
from xomino.model import Model

from ..measure import best_of
from ..rows import Peer


def model_of(puzzle: xomino.Puzzle) -> Model:
    return encode(puzzle).model


@cache
def compiled(name: str, *libraries: str) -> ctypes.CDLL:
    """A C or C++ file from this folder, compiled for this machine."""
    source = Path(__file__).with_name(name)
    compiler = ["cc" if source.suffix == ".c" else "c++", "-O3", "-march=native", "-shared", "-fPIC"]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*compiler, source, "-o", f"{folder}/peer.so", *libraries], check=True)
        return ctypes.CDLL(f"{folder}/peer.so")


def least(run: Callable[[], Peer]) -> Peer:
    """The quickest of as many runs as `best_of` allows."""
    runs: list[Peer] = []

    def once() -> float:
        runs.append(run())
        return runs[-1].figure

    best_of(once)
    return min(runs, key=lambda each: (each.is_cut_off, each.figure))


def command(name: str, words: Sequence[Any], answer: str, limit: float) -> Peer:
    """The time of a whole command, whose output must contain the known answer."""

    def run() -> Peer:
        started = perf_counter()
        try:
            printed = subprocess.check_output(
                list(map(str, words)), stderr=subprocess.DEVNULL, errors="replace", timeout=limit
            )
        except subprocess.TimeoutExpired:
            return Peer(name, limit, is_cut_off=True)
        assert answer in f"\n{printed}", printed
        return Peer(name, perf_counter() - started)

    return least(run)


def cpsat(puzzle: xomino.Puzzle, limit: float, **options: Any) -> Peer:
    """One run, which must end as the native backend's does."""
    result = xomino.solve(puzzle, "cpsat", workers=1, time_limit=limit, **options)
    if result.stopped == "time":
        return Peer("CP-SAT", limit, is_cut_off=True)
    ours = xomino.solve(puzzle, "native")
    assert (result.status, result.objective) == (ours.status, ours.objective), result
    return Peer("CP-SAT", result.seconds)


def together(runs: Sequence[Peer]) -> Peer:
    """The sum of one peer's times."""
    return replace(runs[0], figure=sum(run.figure for run in runs), is_cut_off=any(run.is_cut_off for run in runs))


def middle(runs: Sequence[Peer]) -> Peer:
    """The median of an odd number of runs."""
    return sorted(runs, key=lambda run: run.figure)[len(runs) // 2]
