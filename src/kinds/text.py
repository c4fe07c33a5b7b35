"""A puzzle or a result for the terminal: its kind's own board, between the title and what was proved."""

from __future__ import annotations

import json
from textwrap import wrap

from ..core.display import Subject
from ..core.result import Result
from ..render.text import distribution, frequencies, ranking, status_line, title
from .registry import kind_named


def board(result: Result, color: bool) -> list[str]:
    """The kind's own lines for a result. A kind that has none shows the JSON of its answer."""
    if not result.puzzle.is_whole:  # no box was found for the pieces
        return []
    write_kind = kind_named(result.kind).text
    if write_kind is not None:
        return list(write_kind(result, color))
    answer = result.hint
    if not answer and result.solution:
        answer = result.solution.to_json()
    return wrap(json.dumps(answer), 100) if answer else []


def listed(result: Result, ordinal: int, color: bool) -> str:
    """One solution of a listing. The first has the puzzle's title above it."""
    puzzle = result.puzzle
    write_entry = kind_named(result.kind).entry
    lines = title(puzzle, color) if ordinal == 1 else []
    if write_entry and ordinal == 1:
        lines += [*board(Result(puzzle, "unknown"), color), ""]
    cost = "" if result.objective is None else f": {puzzle.cost_in_words(result.objective)}"
    lines.append(f"Solution {ordinal}{cost}")
    lines += write_entry(result) if write_entry else board(result, color)
    return "\n".join(lines)


def describe(result: Result, color: bool = False, has_title: bool = True) -> str:
    """A result as the command line prints it."""
    lines = title(result.puzzle, color) if has_title else []
    is_sample = result.samples is not None and result.status != "infeasible"
    if (result.count is None and not is_sample) or result.certificate:
        lines += board(result, color)
    if result.by_pieces:
        lines += ranking(result.by_pieces)
    if result.by_cost:
        lines += distribution(result.by_cost)
    if result.by_placements and result.count:
        lines += frequencies(result.by_placements, result.count)
    lines += status_line(result, color)
    return "\n".join(lines)


def to_text(subject: Subject) -> str:
    assert isinstance(subject, Result)
    return describe(subject)
