"""Small pieces of wording that all the renderers share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from ..core.numbers import counted, digits, number
from ..core.result import Result

# Control characters, overrides of the writing direction, lone surrogates, and two that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LONG_COUNT = 10**30  # from which the digits are too many to count by eye


def printable(text: str) -> str:
    """A user's text with nothing that a terminal would obey or XML refuse."""
    return _UNPRINTABLE.sub(" ", text)


def duration(seconds: float) -> str:
    if seconds < 0.01:
        return f"{seconds * 1e3:.1f} ms"
    if seconds < 1:
        return f"{seconds * 1e3:.0f} ms"
    if seconds < 100:
        return f"{seconds:.2f} s"
    return f"{seconds:,.0f} s"


def position(at: Sequence[int] | int) -> str:
    return str(at) if isinstance(at, int) else f"[{','.join(map(str, at))}]"


def wrapped(start: str, words: Iterable[str], width: int = 100) -> list[str]:
    """Lines that hold `start` and then the words. A word is never split, even if it has spaces in it."""
    lines = [start]
    for word in words:
        if len(lines[-1]) + len(word) >= width and lines[-1] != start:
            lines.append(" " * min(len(start), 8))
        lines[-1] += f" {word}"
    return lines


def side_by_side(panels: Sequence[list[str]], width: int, room: int = 110) -> list[list[str]]:
    """Rows of as many panels as fit the room, each row as its lines. A panel takes `width` columns."""
    across = max(1, room // width)
    rows = []
    for first in range(0, len(panels), across):
        lines = zip_longest(*panels[first : first + across], fillvalue="")
        rows.append(["".join(part.ljust(width) for part in parts).rstrip() for parts in lines])
    return rows


def verdict(result: Result) -> str:
    """The answer in a few words."""
    if result.samples:
        best = "" if result.objective is None else f" with {result.puzzle.cost_in_words(result.objective)}, the best"
        return counted(result.samples, "random solution") + best
    if result.samples == 0 and result.stopped:
        return "no sample is drawn yet"
    is_counted = result.count is not None and result.status != "infeasible"
    if is_counted and (result.objective is None or result.status == "optimal"):
        return _count_in_words(result)
    if result.partial is not None:
        return f"this is no solution, only the most placed so far: {result.puzzle.replay_partial(result.partial)}"
    if result.level is not None:
        apart = f"it comes apart in {counted(len(result.moves or ()), 'move')}, at level {result.level}"
        return f"{verdict(replace(result, level=None))}; {apart}"
    if result.objective is None:
        words = {
            "feasible": "solved" if result.hint is None else "solvable",
            "infeasible": "no solution",
            "unknown": "no solution yet",
        }
        bound = f"; any needs at least {result.puzzle.cost_in_words(result.bound)}" if result.bound else ""
        return words.get(result.status, result.status) + bound
    cost = result.puzzle.cost_in_words(result.objective)
    if result.size:
        cost = f"a {'×'.join(map(str, result.size))} box of {counted(result.objective, 'cell')}"
    if result.status == "optimal":
        return f"{cost}, proved best"
    bound = f" (none is below {number(result.bound)})" if result.bound else ""
    return f"{cost}, not proved best{bound}" + (", so none is counted yet" if is_counted else "")


def _count_in_words(result: Result) -> str:
    if not result.complete and not result.count and result.objective is None:
        return "no solution is counted yet"
    words = ("" if result.complete else "at least ") + counted(result.count or 0, "solution")
    if (result.count or 0) >= _LONG_COUNT:
        words += f" ({len(digits(result.count or 0)):,} digits)"
    if result.objective is not None:
        words += f" with {result.puzzle.cost_in_words(result.objective)}, the best"
    if result.weighted_count is not None:
        words += f", of total weight {result.weighted_count:.15g}"
    if result.distinct is not None:
        words += f", {number(result.distinct)} distinct"
    if result.separable is not None:
        words += f", of which {counted(result.separable, 'comes', 'come')} apart"
    if result.by_pieces is not None:
        words += f", from {counted(len(result.by_pieces), 'choice')} of pieces"
    return words


def csv_cell(value: Any) -> Any:
    """A value as it is written to CSV. Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    if type(value) is int:  # which leaves out bool
        return digits(value)
    if isinstance(value, float):
        return round(value, 6)
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def rule_in_words(title: str) -> str:
    """The words of a rule, from its title, which has the form "place in the file (words)"."""
    return title.partition(" (")[2].removesuffix(")")
