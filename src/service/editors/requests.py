"""What a worker process does with the page's requests."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, wraps
from itertools import islice
from pathlib import PurePath
from time import monotonic
from typing import Any, Literal

from pydantic import Field

from ...core.errors import InputError, Violation, quoted
from ...core.numbers import json_safe
from ...core.puzzle import Puzzle
from ...core.result import Result
from ...formats.migrations import VERSION, from_stored
from ...kinds.drawing import body
from ...render.svg import svg_of
from ...runtime.journal import fingerprint
from ..config import MOST_READ
from ..exporting import collected_warnings
from ..messages import ReadRequest, Timed
from ..work import UNNAMED, Report, bundled, puzzles_in
from .editor import STROKE
from .files import Order
from .refusals import reworded_for_page
from .registry import editor_of
from .state import Json, Selection, State
from .stored import StoredState
from .wording import plainly

_ROOM_FOR_PICTURES = 6 << 20  # characters, on all the cards of one answer
_MOST_STROKES = 50  # in one request, since the answer holds a whole state for each
_SECONDS_FOR_STROKES = 0.5  # after which the page is shown how far they have got
_MOST_DROPPED_LINES = 12  # that a card lists
_MISFITS = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError, Violation)


class ViewRequest(Timed):
    """A state, with a `report` that has come, or the id and `value` of a `control` that was used, or neither."""

    state: StoredState
    report: Json | None = None
    is_final: bool = True
    control: str | None = None
    value: Any = None


class FileJob(ViewRequest):
    """A request for a file that takes long. The list of jobs shows it by its `task` and `filename`."""

    task: Literal["file"]
    filename: str = Field(default="", max_length=200)


class StrokesRequest(Timed):
    """A state, and the clicks or drags that were made on its board, in order."""

    state: StoredState
    strokes: list[Any] = Field(min_length=1, max_length=_MOST_STROKES)


class OpenRequest(ReadRequest):
    """A text or a file, with the `changes` of the choices that the user made among its readings."""

    changes: Json = Field(default_factory=dict)

    def overrides(self) -> dict[str, Any]:
        return super().overrides() | self.changes


def _refusing_damaged_states(
    route: Callable[[ViewRequest, Report], Json],
) -> Callable[[ViewRequest, Report], Json]:
    """The editors take a selection, a report and a solution to be their own work, but the client may send anything.

    Whether those fit the puzzle shows only in using them. If that fails, and the puzzle alone can be shown, then the
    fault is the request's.
    """

    @wraps(route)
    def guarded(request: ViewRequest, report: Report) -> Json:
        sent = request.state
        extras = [sent.selection.model_dump(exclude_defaults=True), sent.report, sent.solution, request.report]
        try:
            json.dumps(extras, allow_nan=False)  # they go back to the page, which cannot read a NaN
            return route(request, report)
        except _MISFITS as error:
            if not any(extras):
                raise
            editor_of(State(from_stored(sent.problem, sent.version), Selection())).view()
            raise InputError("its selection, report or solution does not fit the puzzle", "state") from error

    return guarded


@_refusing_damaged_states
@reworded_for_page()
def view(request: ViewRequest, report: Report) -> Json:
    """The next state, its view, and what changed."""
    before = state = request.state.state()
    if request.report is not None:
        state = editor_of(state).with_report(request.report, request.is_final)
    elif request.control is not None:
        state = editor_of(state).use(request.control, request.value)
    sent = {name: getattr(state, name) for name in ("report", "solution", "step")}
    sent |= {
        "problem": json_safe(state.puzzle.to_dict()),
        "selection": state.selection.model_dump(exclude_defaults=True),
    }
    return {
        "state": sent | {"version": VERSION},
        "view": editor_of(state).view(),
        "change": _change(before.puzzle, state.puzzle),
    }


def strokes(request: StrokesRequest, report: Report) -> list[Json]:
    """What `view` gives for each stroke in turn, with the view itself only in the last.

    It stops before a stroke that is refused, or when its time is up. The page then sends the rest again.
    """
    deadline = monotonic() + _SECONDS_FOR_STROKES
    state = request.state
    answers: list[Json] = []
    for stroke in request.strokes:
        try:
            answer = view(ViewRequest(state=state, control=STROKE, value=stroke), report)
        except InputError:
            if not answers:
                raise
            break
        if answers:
            del answers[-1]["view"]
        answers.append(answer)
        state = StoredState(**answer["state"])
        if monotonic() > deadline:
            break
    return answers


def _change(old: Puzzle, new: Puzzle) -> str | None:
    """What changed: "puzzle", "name" or nothing. Either can be undone, but only the first ends running work."""
    if old == new:
        return None
    return "name" if fingerprint(old) == fingerprint(new) else "puzzle"


@_refusing_damaged_states
def file(request: ViewRequest, report: Report) -> Json:
    return made_file(request, lambda _: None)


@reworded_for_page()
def made_file(request: ViewRequest, progress: Callable[[float], None]) -> Json:
    """The file whose id is `request.control`. `progress` gets the share of the work that is done."""
    state = request.state.state()
    order = Order(state.selection.paper, request.time_limit, progress)
    editor = editor_of(state)
    for each in editor.files():
        if each.id == request.control:
            with collected_warnings() as warnings:
                data = b64encode(each.make(order)).decode()
            words = f"{(state.puzzle.name or editor.untitled)[:70]} {each.name_ending}"
            stem = re.sub(r"\W+", "-", words.lower()).strip("-")
            return {
                "name": f"{stem or 'puzzle'}.{each.suffix}",
                "base64": data,
                "warnings": list(map(plainly, warnings)),
            }
    raise InputError(f"there is no {quoted(request.control)} of the puzzle as it now is")


def _reading_of(puzzle: Puzzle) -> str | None:
    """How a pasted board was read, with the lines that were left out."""
    if puzzle.reading is None:
        return None
    words = str(replace(puzzle.reading, dropped={}))
    lines = [f"line {number} ({quoted(text)})" for number, text in puzzle.reading.dropped.items()]
    if len(lines) > _MOST_DROPPED_LINES:
        lines[_MOST_DROPPED_LINES:] = [f"and {len(lines) - _MOST_DROPPED_LINES:,} more"]
    return f"{words}; left out {', '.join(lines)}." if lines else f"{words}."


def _cards(puzzles: Iterable[Puzzle]) -> Iterator[Json]:
    """The puzzles as the gallery shows them. Once the room for pictures is used up, the rest have none."""
    room = _ROOM_FOR_PICTURES
    for puzzle in puzzles:
        svg = svg_of(body(Result(puzzle, "unknown"))) if room > 0 else None
        room -= len(svg or "")
        yield {
            "source": puzzle.source,
            "title": puzzle.name or puzzle.source,
            "problem": json_safe(puzzle.to_dict()),
            "version": VERSION,
            "warnings": puzzle.warnings(),
            "reading": _reading_of(puzzle),
            "svg": svg,
        }


@reworded_for_page()
def opened(request: OpenRequest, report: Report) -> Json:
    """The cards of the puzzles in a text or a file."""
    puzzles = list(islice(puzzles_in(request), MOST_READ + 1))
    cards = list(_cards(puzzles[:MOST_READ]))
    for card, puzzle in zip(cards, puzzles, strict=False):
        if puzzle.name:
            continue
        if request.filename:  # its name is the only one that the puzzle has, and the files that are saved keep it
            line = card["source"].removeprefix(request.filename)
            card["problem"]["name"] = PurePath(request.filename).stem + line
        else:
            card["title"] = card["source"].replace(f"{UNNAMED}:", "From line ").replace(UNNAMED, "Pasted")
    return {"cards": cards, "has_more": len(puzzles) > MOST_READ}


@cache
def _bundled_cards() -> list[Json]:
    return list(_cards(bundled()))


def gallery(request: Timed, report: Report) -> list[Json]:
    return _bundled_cards()


ROUTES: dict[str, tuple[Callable[..., Any], type[Timed]]] = {
    "view": (view, ViewRequest),
    "file": (file, ViewRequest),
    "open": (opened, OpenRequest),
    "strokes": (strokes, StrokesRequest),
    "gallery": (gallery, Timed),
}
