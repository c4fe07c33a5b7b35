"""Keeps the best solution and the best bound in a checkpoint, in the puzzle's own terms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..core.claims import Claim, CostsAtLeast, result_of
from ..core.errors import XominoError
from ..core.question import Count, Question, Solve
from ..runtime.checkpoint import Checkpoint
from ..runtime.threads import every
from .context import Context
from .replay import replayed
from .state import SolveState

_SAVE_SECONDS = 1.0


def stored_claims(context: Context, checkpoint: Checkpoint) -> Iterator[Claim]:
    """What earlier runs found. A named backend does its own solving, so it resumes only what it found itself."""
    if not _is_about_costs(context.question):
        return
    named = context.backend and context.backend.name
    answers = [answer for answer in checkpoint.answers if named in (None, answer["backend"])]
    latest = {answer["backend"]: answer["solution"] for answer in answers if answer["solution"]}
    for backend, solution in latest.items():
        yield replayed(context.puzzle, backend, context.puzzle.read_solution(solution))
    for answer in answers:
        if answer["bound"] is not None:
            yield CostsAtLeast(answer["backend"], answer["bound"])


@contextmanager
def saving_answers(state: SolveState, checkpoint: Checkpoint) -> Iterator[None]:
    """Within the block, a better solution or bound is saved every second; and once more as it ends."""
    if not _is_about_costs(state.question):
        yield
        return
    saved = result_of(state.puzzle, Solve(), state.claims())

    def save() -> None:
        nonlocal saved
        now = result_of(state.puzzle, Solve(), state.claims())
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


def _is_about_costs(question: Question) -> bool:
    return not isinstance(question, Count) or question.optimal
