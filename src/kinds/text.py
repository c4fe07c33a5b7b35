"""A puzzle or a result for the terminal: its kind's own board, between the title and what was proved."""

from __future__ import annotations

import json
from textwrap import wrap

from ..core.display import Subject
from ..core.result import Result
from ..render.text import ranking, status_line, title
from .registry import kind_named


def board(result: Result, color: bool) -> list[str]:
    """A kind with no text of its own shows the JSON of its answer."""
    if lines := kind_named(result.kind).text:
        return list(lines(result, color))
    answer = result.hint or (result.solution and result.solution.to_json())
    return wrap(json.dumps(answer), 100) if answer else []


def describe(result: Result, color: bool = False, has_title: bool = True) -> str:
    body = board(result, color) if result.count is None or result.certificate else []
    body += ranking(result.by_pieces) if result.by_pieces else []
    return "\n".join([*(title(result.puzzle, color) if has_title else []), *body, *status_line(result, color)])


def to_text(subject: Subject) -> str:
    assert isinstance(subject, Result)
    return describe(subject)
