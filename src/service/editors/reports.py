"""What the page says of an answer. The words are the command's."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from pydantic import ValidationError

from ...core.errors import InputError, Violation
from ...core.numbers import from_json
from ...core.puzzle import Puzzle
from ...core.result import Result
from ...render.words import duration, verdict
from ..messages import Answer
from .state import Json
from .wording import plainly

_EXACT_NUMBERS = {"objective", "bound", "count", "distinct", "separable"}
_PLAIN_FIELDS = {"reason", "complete", "stopped", "backend", "seconds", "level", "moves", "samples"}


class Status(NamedTuple):
    """The line above the board."""

    headline: str
    detail: str = ""
    mood: str = ""  # good, bad or neither


def capitalized(words: str) -> str:
    return words[:1].upper() + words[1:]


def restored(puzzle: Puzzle, report: Json | None) -> Result:
    """The result that a report describes, without its solution."""
    if report is None:
        return Result(puzzle, "unknown")
    try:
        answer = Answer(**report)
        figures = {name: from_json(value) for name, value in answer if name in _EXACT_NUMBERS and value is not None}
    except (ValidationError, ArithmeticError, ValueError):
        raise InputError("this is no answer of the service", "report") from None
    result = Result(
        puzzle, answer.status or "unknown", hint=report.get("hint"), **answer.model_dump(include=_PLAIN_FIELDS)
    )
    for name, value in figures.items():
        setattr(result, name, value)
    for name in ("by_cost", "by_placements"):
        if rows := getattr(answer, name):
            exact = [row | {key: from_json(row[key]) for key in row.keys() & {"cost", "count"}} for row in rows]
            setattr(result, name, exact)
    if answer.certificate:
        with suppress(Violation):
            result.certificate = puzzle.read_certificate(answer.certificate)
    if answer.partial:
        with suppress(Violation, NotImplementedError):  # it came from the client, so it is shown only once replayed
            partial = puzzle.read_solution(answer.partial)
            puzzle.replay_partial(partial)
            result.partial = partial
    return result


def status_of(result: Result) -> Status:
    reason = f"{capitalized(plainly(result.reason))}. " if result.reason else ""
    how = ", ".join(filter(None, (result.backend, duration(result.seconds))))
    may_improve = result.status == "feasible" and result.objective
    if result.status == "infeasible":
        mood = "bad"
    elif result.stopped or result.complete is False or may_improve or result.status == "unknown":
        mood = ""
    else:
        mood = "good"
    return Status(capitalized(verdict(result)), f"{reason}({how})", mood)
