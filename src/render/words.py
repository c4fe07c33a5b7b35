"""Small pieces of wording that all the renderers share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..engine.result import Result, digits

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """A user's text with nothing that a terminal would obey or XML refuse."""
    return _UNPRINTABLE.sub(" ", text)


def number(value: int) -> str:
    return f"{value:,}" if value.bit_length() < 1000 else digits(value)


def counted(value: int, noun: str, plural: str | None = None) -> str:
    return f"{number(value)} {noun if value == 1 else plural or noun + 's'}"


def duration(seconds: float) -> str:
    return (
        f"{seconds * 1e3:.{1 if seconds < 0.01 else 0}f} ms"
        if seconds < 1
        else f"{seconds:,.{2 if seconds < 100 else 0}f} s"
    )


def position(at: Sequence[int] | int) -> str:
    return str(at) if isinstance(at, int) else f"[{','.join(map(str, at))}]"


def wrapped(start: str, words: Iterable[str], width: int = 100) -> list[str]:
    lines = [start]
    for word in words:
        if len(lines[-1]) + len(word) >= width and lines[-1] != start:
            lines.append(" " * min(len(start), 8))
        lines[-1] += f" {word}"
    return lines


def objective(result: Result, value: int) -> str:
    goal = getattr(result.puzzle, "goal", None)
    if result.kind == "tiling":
        return counted(value, "piece") if goal == "fewest-pieces" else f"{counted(value, 'cell')} left empty"
    if result.kind == "flip" and getattr(result.puzzle, "costs", None) is None:
        return counted(value, "press", "presses")
    return f"cost {number(value)}"


def verdict(result: Result) -> str:
    """The answer in a few words."""
    if result.count is not None and (result.count or not result.complete):
        words = ("" if result.complete else "at least ") + counted(result.count, "solution")
        if result.objective is not None:
            words += f" with {objective(result, result.objective)}, the best"
        return words if result.distinct is None else f"{words}, {number(result.distinct)} distinct"
    if result.objective is None:
        bound = f"; any needs at least {objective(result, result.bound)}" if result.bound else ""
        return {"feasible": "solved", "infeasible": "no solution", "unknown": f"no solution yet{bound}"}.get(
            result.status, result.status
        )
    words = objective(result, result.objective)
    if result.status == "optimal":
        return f"{words}, proved best"
    return f"{words}, not proved best" + (f" (none is below {number(result.bound)})" if result.bound else "")
