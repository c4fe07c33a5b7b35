"""What a worker process does with requests for puzzles, files and pictures."""

from __future__ import annotations

import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from typing import Any

from .. import api
from ..core.claims import HasSolution, result_of
from ..core.errors import InputError, Violation, XominoWarning, warn
from ..core.numbers import json_safe
from ..core.puzzle import Puzzle
from ..core.question import Solve
from ..formats.families import members
from ..kinds import from_fields
from ..tasks.check import claim_of
from ..tasks.document import FORMATS, Document, draw_all, draw_solutions
from ..tasks.fabrication.measures import NESTING_SECONDS, Measures
from .config import MOST_LISTED
from .messages import ExportRequest, GenerateRequest
from .work import Report, listed, puzzle_in, puzzles_in, with_warnings

_SHARE_TO_GENERATE = 0.8  # of a pack's time; the rest is for handing over what was made by then


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Gives a list, which holds the block's distinct warnings once the block has ended."""
    words: list[str] = []
    with warnings.catch_warnings(record=True, category=XominoWarning, action="always") as caught:
        yield words
    words += dict.fromkeys(str(each.message) for each in caught if each.category is XominoWarning)


def generate(request: GenerateRequest, report: Report) -> dict[str, Any]:
    options = request.model_dump(exclude_none=True, exclude={"base"})
    if (request.count or request.grades or request.level) and request.time_limit:
        options["time_limit"] *= _SHARE_TO_GENERATE
    with collected_warnings() as caught:
        made: Any = api.generate(from_=_base_of(request), **options)
    if isinstance(made, Puzzle):
        return with_warnings(listed(made), caught)
    return with_warnings(listed(made[0]) | {"problems": [json_safe(each.to_dict()) for each in made]}, caught)


def _base_of(request: GenerateRequest) -> Puzzle | list[Puzzle] | None:
    """What to generate from. Graded challenges may be spread over a family."""
    if request.base is None:
        return None
    if request.grades is None or "vary" not in request.base:
        return from_fields(request.base)
    return [from_fields(fields) for fields, _ in members(request.base)]


def export(request: ExportRequest, report: Report) -> dict[str, Any]:
    format = request.to.lower()
    unused = ("below", "cell", "gap") if format in FORMATS else ("answer", "answers", "paper", "per_page", "title")
    with collected_warnings() as caught:
        for name in unused:
            if name in request.model_fields_set and getattr(request, name):
                warn(f"`{name}` has no effect on {format}")
        if format in FORMATS:
            Measures(kerf=request.kerf, sheet=request.sheet, thickness=request.thickness).check_for(format)
            picture = BytesIO()
            _draw(request, Document(picture, format, request.paper, request.per_page, request.title))
            data = picture.getvalue()
            answer = {"text": data.decode()} if format == "svg" else {"base64": b64encode(data).decode()}
        else:
            sizes = {name: getattr(request, name) for name in ("below", *Measures._fields)}
            if request.sheet is not None and request.time_limit:
                seconds = request.time_limit * _SHARE_TO_GENERATE
                # A search for fewer sheets may use all the time it gets, so a default limit only ever shortens it.
                if request._has_own_limit or seconds < NESTING_SECONDS:
                    sizes["time_limit"] = seconds
            answer = {"text": api.export(puzzle_in(request), format, **sizes)}
    return with_warnings(answer, caught)


def _draw(request: ExportRequest, document: Document) -> None:
    """Draws the request's problems, or its one problem with the `answer` that came with it."""
    answer = request.answer
    if (
        isinstance(answer, dict)
        and "status" in answer
        and not any(map(answer.get, ("solution", "solutions", "certificate")))
    ):
        warn("the result has no solution or certificate, so the puzzle is drawn alone")
        answer = None
    if answer is None:
        puzzles = list(islice(puzzles_in(request), MOST_LISTED + 1))
        if len(puzzles) > MOST_LISTED:
            raise InputError(f"one picture takes at most {MOST_LISTED:,} problems")
        draw_all(puzzles, document, api.solve if request.answers else None)
    elif request.answers:
        raise InputError("this solves the problems, so it does not go with an `answer`", "answers")
    elif isinstance(answer, dict) and isinstance(answer.get("solutions"), list):
        draw_solutions(puzzle_in(request), answer["solutions"], document)
    else:
        _draw_answer(puzzle_in(request), answer, document)


def _draw_answer(puzzle: Puzzle, answer: Any, document: Document) -> None:
    try:
        claim = claim_of(puzzle, answer)
    except Violation as violation:
        raise InputError(str(violation), "answer") from None
    # Whether an answer from outside is the best is not known here, so the caption says neither.
    words = puzzle.cost_in_words(claim.cost) if isinstance(claim, HasSolution) and claim.cost is not None else None
    document.add(result_of(puzzle, Solve(), [claim]), words)
    document.close()
