"""What a worker process does with the page's requests."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from itertools import islice
from typing import Any, Literal

from ...core.errors import InputError, Violation, quoted
from ...core.fields import Fields, Natural
from ...core.numbers import json_safe
from ...core.puzzle import Puzzle
from ...core.result import Result
from ...formats.migrations import VERSION, from_stored
from ...kinds.drawing import body
from ...render.svg import svg_of
from ...runtime.journal import fingerprint
from ..config import MOST_READ
from ..exporting import heard
from ..messages import ReadRequest, Timed
from ..work import Report, bundled, puzzles_in
from .registry import editor_of
from .reports import in_page_words
from .state import Hand, Json, State

_ROOM_FOR_PICTURES = 6 << 20  # characters, on all the cards of one answer
_MISFITS = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError, Violation)


class Sent(Fields):
    """A `State` in JSON."""

    problem: Json
    version: Literal[1, 2] = 1  # of the problem. The stores and links of Xomino 0.1 say none
    hand: Hand = Hand()
    report: Json | None = None
    solution: Json | None = None
    step: Natural = 0

    def state(self) -> State:
        return State(from_stored(self.problem, self.version), self.hand, self.report, self.solution, self.step)


class ViewRequest(Timed):
    """With a `report` that has come, or the `control` that was used, or neither."""

    state: Sent
    report: Json | None = None
    is_final: bool = True
    control: str | None = None
    value: Any = None


@contextmanager
def _reworded() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        reworded = InputError(in_page_words(str(error)), code=error.code, choices=error.choices)
        reworded.field, reworded.position, reworded.line = error.field, error.position, error.line
        raise reworded from None


def _refusing_damaged_states(
    route: Callable[[ViewRequest, Report], Json],
) -> Callable[[ViewRequest, Report], Json]:
    """The editors take a hand, a report and a solution to be their own work, but the client may send anything.

    Whether those fit the puzzle shows only in using them. If that fails, and the puzzle alone can be shown, then the
    fault is the request's.
    """

    @wraps(route)
    def guarded(request: ViewRequest, report: Report) -> Json:
        sent = request.state
        beside = [sent.hand.model_dump(exclude_defaults=True), sent.report, sent.solution, request.report]
        try:
            json.dumps(beside, allow_nan=False)  # they go back to the page, which cannot read a NaN
            return route(request, report)
        except _MISFITS as error:
            if not any(beside):
                raise
            editor_of(State(from_stored(sent.problem, sent.version), Hand())).view()
            raise InputError("its hand, report or solution does not fit the puzzle", "state") from error

    return guarded


@_refusing_damaged_states
@_reworded()
def view(request: ViewRequest, report: Report) -> Json:
    before = state = request.state.state()
    if request.report is not None:
        state = editor_of(state).told(request.report, request.is_final)
    elif request.control is not None:
        state = editor_of(state).used(request.control, request.value)
    sent = {name: getattr(state, name) for name in ("report", "solution", "step")}
    sent |= {"problem": json_safe(state.puzzle.to_dict()), "hand": state.hand.model_dump(exclude_defaults=True)}
    return {
        "state": sent | {"version": VERSION},
        "view": editor_of(state).view(),
        "change": _change(before.puzzle, state.puzzle),
    }


def _change(old: Puzzle, new: Puzzle) -> str | None:
    """Either can be undone, but a new name leaves the work on the puzzle running."""
    if old == new:
        return None
    return "name" if fingerprint(old) == fingerprint(new) else "puzzle"


@_refusing_damaged_states
@_reworded()
def file(request: ViewRequest, report: Report) -> Json:
    state = request.state.state()
    for each in editor_of(state).files():
        if each.label == request.control:
            with heard() as warnings:
                data = b64encode(each.make()).decode()
            words = f"{(state.puzzle.name or state.puzzle.kind)[:70]} {each.sort}"
            stem = re.sub(r"\W+", "-", words.lower()).strip("-")
            return {"name": f"{stem or 'puzzle'}.{each.suffix}", "base64": data, "warnings": warnings}
    raise InputError(f"there is no {quoted(request.control)} of the puzzle as it now is")


def _cards(puzzles: Iterable[Puzzle]) -> Iterator[Json]:
    room = _ROOM_FOR_PICTURES
    for puzzle in puzzles:
        svg = svg_of(body(Result(puzzle, "unknown"))) if room > 0 else None
        room -= len(svg or "")
        yield {
            "source": puzzle.source,
            "title": puzzle.name or puzzle.source,
            "problem": json_safe(puzzle.to_dict()),
            "version": VERSION,
            "warnings": list(map(in_page_words, puzzle.warnings())),
            "svg": svg,
        }


@_reworded()
def opened(request: ReadRequest, report: Report) -> Json:
    puzzles = list(islice(puzzles_in(request), MOST_READ + 1))
    return {"cards": list(_cards(puzzles[:MOST_READ])), "has_more": len(puzzles) > MOST_READ}


@cache
def _bundled_cards() -> list[Json]:
    return list(_cards(bundled()))


def gallery(request: Timed, report: Report) -> list[Json]:
    return _bundled_cards()


ROUTES: dict[str, tuple[Callable[..., Any], type[Timed]]] = {
    "view": (view, ViewRequest),
    "file": (file, ViewRequest),
    "open": (opened, ReadRequest),
    "gallery": (gallery, Timed),
}
