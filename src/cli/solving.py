"""Runs `solve` and `count` over a batch of problems."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from .._kernels import Stop
from ..backends.registry import backend_named
from ..engine.job import Job
from ..engine.result import Result, digits
from ..engine.settings import Settings
from ..errors import BackendError, InputError, Interrupted, XominoError
from ..puzzles import Puzzle
from .progress import Watcher
from .session import INTERRUPTED, LIMITED, Session, check_writable, say

MOST_PICTURED = 100


@dataclass(frozen=True)
class Question:
    counts: bool = False
    any: bool = False
    hint: bool = False
    lists: bool = False
    limit: int | None = None
    optimal: bool = False
    distinct: bool = False
    picture: Path | None = None
    trace: Path | None = None
    verbose: bool = False

    def ask(self, job: Job) -> Result:
        return job.count(self.optimal, self.distinct) if self.counts else job.solve(self.any, self.hint)


def _remotely(question: Question, settings: Settings, puzzle: Puzzle, stop: Stop) -> Result:
    try:
        return question.ask(Job(puzzle, settings, stop))
    except BackendError as error:
        raise BackendError(f"{puzzle.source}: {error}") from None


class Batch:
    def __init__(self, session: Session, question: Question, settings: Settings) -> None:
        self._session, self._question, self._settings = session, question, settings
        self._pictured: list[Result] = []
        self._problems = self._solved = self._infeasible = 0
        self._sum: int | None = None

    def run(self, puzzles: Iterator[Puzzle]) -> int:
        question, settings = self._question, self._settings
        self._check_beforehand()
        if question.trace or settings.checkpoint or settings.scheduler:
            firsts = list(islice(puzzles, 2))
            puzzles = chain(firsts, puzzles)
            if len(firsts) > 1 and (question.trace or settings.checkpoint):
                raise InputError("this takes one problem at a time", "--trace" if question.trace else "--checkpoint")
            if len(firsts) > 1 and not question.lists:
                return self._finished(self._on_cluster, puzzles)
        return self._finished(self._here, puzzles)

    def _check_beforehand(self) -> None:
        question, settings = self._question, self._settings
        if settings.backend != "auto":
            backend_named(settings.backend)
        if question.picture:
            from ..render import check_picture_path

            check_picture_path(question.picture)
        for path in (question.picture, question.trace):
            check_writable(None if str(path) == "-" else path)
        if settings.scheduler:
            from ..engine.cluster import connect

            connect(settings.scheduler)

    def _finished(self, work: Callable[[Iterator[Puzzle]], None], puzzles: Iterator[Puzzle]) -> int:
        session = self._session
        try:
            work(puzzles)
        except KeyboardInterrupt as interrupt:
            session.earn(INTERRUPTED)
            if isinstance(interrupt, Interrupted):
                self._show(interrupt.result)
        if self._pictured and self._question.picture:
            from ..render import save
            from ..render.drawing import contact_sheet

            save(contact_sheet(self._pictured[:MOST_PICTURED]), self._question.picture)
            if len(self._pictured) > MOST_PICTURED:
                say("note", f"the picture shows the first {MOST_PICTURED}")
        if not session.as_json and self._problems + session.faults > 1 and self._problems:
            session.print_text(self._summary())
        return session.status

    def _on_cluster(self, puzzles: Iterator[Puzzle]) -> None:
        from ..engine.cluster import in_order

        settings = replace(self._settings, scheduler=None, workers=self._settings.workers or 1)
        for outcome in in_order(str(self._settings.scheduler), partial(_remotely, self._question, settings), puzzles):
            if isinstance(outcome, Result):
                self._show(outcome)
            else:
                self._session.complain(outcome)

    def _here(self, puzzles: Iterator[Puzzle]) -> None:
        question = self._question
        with Watcher() as watcher:
            for puzzle in puzzles:
                try:
                    try:
                        result = self._listed(puzzle, watcher) if question.lists else self._answered(puzzle, watcher)
                    finally:
                        watcher.clear()
                except XominoError as error:
                    self._session.complain(error, puzzle.source)
                else:
                    self._show(result)

    def _answered(self, puzzle: Puzzle, watcher: Watcher) -> Result:
        job = watcher.job = Job(puzzle, self._settings)
        if self._question.trace is None:
            return self._question.ask(job)
        from .tracing import traced

        return traced(job, self._question.any, self._question.trace)

    def _listed(self, puzzle: Puzzle, watcher: Watcher) -> Result:
        from ..render import text, words

        session, seen = self._session, 0

        def visit(result: Result) -> None:
            nonlocal seen
            watcher.clear()
            seen += 1
            self._picture(result)
            if session.as_json:
                session.print_json(result.to_dict())
            else:
                heading = text.title(puzzle, session.color) if seen == 1 else []
                cost = "" if result.objective is None else f": {words.objective(result, result.objective)}"
                session.print_text("\n".join([*heading, f"Solution {seen}{cost}", *text.board(result, session.color)]))

        watcher.job = job = Job(puzzle, self._settings)
        result = job.list_all(visit, self._question.optimal, self._question.limit)
        if result.status == "infeasible":  # solving gives the certificate too
            return (
                Job(puzzle, replace(self._settings, backend="auto")).solve(any=True)
                if puzzle.kind == "flip"
                else result
            )
        return result

    def _picture(self, result: Result) -> None:
        if self._question.picture and len(self._pictured) <= MOST_PICTURED:
            self._pictured.append(result)

    def _show(self, result: Result) -> None:
        session = self._session
        ends_a_list = self._question.lists and bool(result.count)
        self._problems += 1
        self._solved += result.status in ("optimal", "feasible")
        self._infeasible += result.status == "infeasible"
        if (value := result.count if self._question.counts else result.objective) is not None:
            self._sum = (self._sum or 0) + value
        if result.stopped:
            session.earn(LIMITED)
        if not ends_a_list:
            self._picture(result)
        if not session.as_json:
            from ..render.text import describe

            session.print_text(describe(result, session.color, has_title=not ends_a_list))
        elif not ends_a_list:
            session.print_json(result.to_dict())
        elif result.stopped:
            say("warning", f"{result.source}: {result.reason}")
        if self._question.verbose:
            stats = dict(result.stats)
            if why := stats.pop("why", None):
                say("note", f"auto chose {result.backend}: {why}")
            say(
                "note",
                "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in stats.items())
                or "no search was needed",
            )

    def _summary(self) -> str:
        open_ended = self._problems - self._solved - self._infeasible
        counts = ((self._infeasible, "with no solution"), (open_ended, "unknown"), (self._session.faults, "failed"))
        rest = ", ".join(f"{count:,} {words}" for count, words in counts if count)
        line = f"Solved {self._solved:,} of {self._problems + self._session.faults:,} problems"
        line += f" ({rest})." if rest else "."
        summed = "counts" if self._question.counts else "objectives"
        return line if self._sum is None else f"{line} Sum of the {summed}: {digits(self._sum)}"
