"""Keeps an inquiry's best solution and bound in its checkpoint, in the puzzle's own terms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..core.claims import Claim, CostsAtLeast, result_of
from ..core.errors import XominoError
from ..core.question import Count, Solve
from ..runtime.checkpoint import Checkpoint
from ..runtime.threads import every
from .inquiry import Inquiry

_SAVE_SECONDS = 1.0


@contextmanager
def resumed(inquiry: Inquiry) -> Iterator[None]:
    assert inquiry.settings.checkpoint is not None
    checkpoint = inquiry.checkpoint = Checkpoint(inquiry.settings.checkpoint, inquiry.puzzle)
    if isinstance(inquiry.question, Count) and not inquiry.question.optimal:
        yield  # a plain count says nothing of costs
        return
    inquiry.claims += _stored(inquiry, checkpoint)
    saved = result_of(inquiry.puzzle, Solve(), inquiry.claims)

    def save() -> None:
        nonlocal saved
        now = result_of(inquiry.puzzle, Solve(), inquiry.all_claims())
        is_better = now.objective != saved.objective
        if now.backend and (is_better or now.bound != saved.bound):
            solution = now.solution.to_json() if is_better else None
            checkpoint.add_answer({"solution": solution, "bound": now.bound, "backend": now.backend})
            saved = now

    def save_quietly() -> None:
        with suppress(XominoError):  # the last try will raise it
            save()

    try:
        with every(_SAVE_SECONDS, save_quietly):
            yield
    finally:
        save()


def _stored(inquiry: Inquiry, checkpoint: Checkpoint) -> Iterator[Claim]:
    """A named backend does its own solving, so it resumes only what it found itself."""
    named = inquiry.backend and inquiry.backend.name
    answers = [answer for answer in checkpoint.answers if named in (None, answer["backend"])]
    latest = {answer["backend"]: answer["solution"] for answer in answers if answer["solution"]}
    yield from (inquiry.replayed(by, inquiry.puzzle.read_solution(solution)) for by, solution in latest.items())
    yield from (CostsAtLeast(each["backend"], each["bound"]) for each in answers if each["bound"] is not None)
