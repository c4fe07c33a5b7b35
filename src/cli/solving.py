"""Runs `solve`, `count` and `sample` over a batch of problems."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from .._kernels import Stop, Stopped
from ..backends.registry import backend_named
from ..core.errors import BackendError, InputError, XominoError
from ..core.puzzle import Puzzle
from ..core.question import NO_OBJECTIVE, Count, Listing, Question, Sample, Solve, lacks_objective
from ..core.result import Result, heading
from ..core.settings import Settings
from ..engine import run
from ..kinds import text
from ..runtime.watchdog import restart_clock
from .options import Reading, Solving
from .outputs import check_output
from .progress import Watcher
from .session import INTERRUPTED, LIMITED, Session, say
from .summary import Summary

if TYPE_CHECKING:
    from ..tasks.document import Document


def _answer_on_worker(question: Question, settings: Settings, puzzle: Puzzle, stop: Stop) -> Result:
    """Answers one problem on a worker of the cluster. An error names the problem, as the caller cannot."""
    try:
        return run(puzzle, question, settings, stop=stop)
    except BackendError as error:
        raise BackendError(f"{puzzle.source}: {error}") from None


class Batch:
    """One question, asked of each of a command's problems in turn. It prints the results and writes the files."""

    def __init__(
        self,
        session: Session,
        question: Question,
        flags: Solving,
        picture: Path | None = None,
        trace: Path | None = None,
        proof: Path | None = None,
        optimal: bool = False,
    ) -> None:
        self._session = session
        self._question = question
        self._wants_best = optimal
        self._is_verbose = flags.verbose
        self._settings = flags.settings(flags.backend, flags.checkpoint)
        self._picture_path = picture
        self._trace_path = trace
        self._proof_folder = proof
        self._document: Document | None = None
        self._listed = 0  # solutions shown so far of the problem in hand
        session.summary = Summary(isinstance(question, Count))
        if isinstance(question, Solve | Sample):
            session.unanswered = {"status": "unknown"}
        elif isinstance(question, Count):
            session.unanswered = {"status": "unknown", "count": 0, "complete": False}

    @property
    def _summary(self) -> Summary:
        summary: Summary = self._session.summary
        return summary

    def run(self, paths: list[str] | None, reading: Reading) -> int:
        settings = self._settings
        outputs = {
            "--picture": self._picture_path,
            "--trace": None if str(self._trace_path) == "-" else self._trace_path,
            "--checkpoint": Path(settings.checkpoint) if settings.checkpoint else None,
        }
        if self._proof_folder:
            from ..tasks.proofs import files_in

            outputs["--proof (its formula)"], outputs["--proof"] = files_in(self._proof_folder)
        with self._session.working(settings, paths, outputs, is_batch=True):
            needs_no_board = isinstance(self._question, Solve) and self._question.smallest_box
            return self._run(self._session.puzzles(paths, reading, may_be_partial=needs_no_board))

    def _run(self, puzzles: Iterator[Puzzle]) -> int:
        settings = self._settings
        self._check_beforehand()
        for_one = {"--trace": self._trace_path, "--checkpoint": settings.checkpoint, "--proof": self._proof_folder}
        if any(for_one.values()) or settings.scheduler:
            firsts = list(islice(puzzles, 2))
            puzzles = chain(firsts, puzzles)
            for flag, given in for_one.items():
                if given and len(firsts) > 1:
                    raise InputError("this takes one problem at a time", flag)
            # A cluster gets several problems whole, one to a task. The engine splits a single one into parts.
            if len(firsts) > 1 and not isinstance(self._question, Listing | Sample):
                return self._work_and_finish(self._answer_on_cluster, puzzles)
        if self._proof_folder:
            from ..tasks.proofs import make_folder

            make_folder(self._proof_folder)
        return self._work_and_finish(self._answer_locally, puzzles)

    def _check_beforehand(self) -> None:
        """Refuses an unknown backend, an unwritable file or an absent scheduler before any work is done."""
        settings = self._settings
        if settings.backend != "auto":
            backend_named(settings.backend)
        path = self._picture_path
        if path:
            from ..render import files
            from ..tasks import document

            has_moves = isinstance(self._question, Solve) and self._question.disassemble
            self._document = document.Document(
                path, files.format_of(path, document.FORMATS if has_moves else files.STILL_FORMATS)
            )
        check_output(self._picture_path)
        check_output(None if str(self._trace_path) == "-" else self._trace_path, ".txt", ".gif")
        if settings.scheduler:
            from ..runtime.cluster import connect

            connect(settings.scheduler, settings.time_limit)

    def _work_and_finish(self, work: Callable[[Iterator[Puzzle]], None], puzzles: Iterator[Puzzle]) -> int:
        """Does the work, and then writes the picture and the summary, even if the work ended early."""
        session = self._session
        try:
            with session.until_ctrl_c(self._show):
                work(puzzles)
        except XominoError as error:  # as of a proof; the answer's picture is still wanted
            session.report(error)
        if self._document:
            restart_clock(self._document.panels)
            self._document.close(is_partial=session.status == INTERRUPTED)
        if not session.as_json and self._summary.problems + session.faults > 1 and self._summary.problems:
            session.print_text(self._summary.text(session.faults))
        return session.status

    def _answer_on_cluster(self, puzzles: Iterator[Puzzle]) -> None:
        from ..runtime.cluster import in_order

        given = self._settings
        assert given.scheduler is not None
        work = partial(_answer_on_worker, self._question, replace(given, scheduler=None, workers=given.workers or 1))
        for outcome in in_order(given.scheduler, work, puzzles, given.time_limit):
            if isinstance(outcome, Result):
                self._show(outcome)
            else:
                self._session.report_unanswered(outcome)

    def _answer_locally(self, puzzles: Iterator[Puzzle]) -> None:
        with Watcher() as watcher:
            for puzzle in puzzles:
                try:
                    try:
                        result = self._answer(puzzle, watcher)
                    finally:
                        watcher.clear()
                except XominoError as error:
                    self._session.report_unanswered(error, puzzle.source)
                except (Stopped, MemoryError) as cause:
                    self._session.report_limit(cause, puzzle.source, heading(puzzle))
                else:
                    if self._show(result):
                        self._prove(result)

    def _prove(self, result: Result) -> None:
        folder = self._proof_folder
        if folder:
            sys.stdout.flush()
            from ..tasks.proofs import write_proof

            if write_proof(result, folder, self._settings):
                say("note", f"{folder / 'proof.drat'} refutes {folder / 'formula.cnf'}")

    def _answer(self, puzzle: Puzzle, watcher: Watcher) -> Result:
        self._listed = 0
        if self._trace_path:
            from .tracing import traced

            return traced(puzzle, self._question, self._settings, watcher.watch, self._trace_path, self._session)

        def visit(result: Result) -> None:
            watcher.clear()
            self._listed += 1
            self._show_listed(result, self._listed)

        return run(puzzle, self._question, self._settings, watch=watcher.watch, visit=visit)

    def _show_listed(self, result: Result, ordinal: int) -> None:
        session = self._session
        if self._document and self._question == Sample(1):
            self._document.add(result, "a random solution")
        elif self._document:
            self._document.add_listed(result, ordinal)
        if session.as_json:
            session.print_json(result.to_dict())
        else:
            session.print_text(text.listed(result, ordinal, session.color))

    def _show(self, result: Result) -> bool:
        """Prints and draws a result, and returns whether that was done within the limits."""
        is_printed = False
        try:
            self._print(result)
            is_printed = True
            self._session.save_position(is_answered=True)
            if self._document and not self._listed:
                self._document.add(result)
        except (Stopped, MemoryError) as cause:
            self._session.report_limit(cause, result.source, heading(result.puzzle), is_printed)
            if is_printed and self._document:
                say("note", "the answer stands, but its picture was not finished; the limit holds for drawing too")
            return False
        return True

    def _print(self, result: Result) -> None:
        session = self._session
        ends_a_list = self._listed > 0
        if not session.as_json:
            session.print_text(text.describe(result, session.color, has_title=not ends_a_list))
        elif not ends_a_list:
            session.print_json(result.to_dict())
        elif result.stopped:
            say("warning", f"{result.source}: {result.reason}")
        if self._wants_best and lacks_objective(result.status, result.objective, result.stopped):
            say("warning", f"{result.source}: {NO_OBJECTIVE}")
        self._summary.add(result)
        if result.stopped:
            session.record_status(LIMITED)
        if self._is_verbose:
            stats = dict(result.stats)
            why = stats.pop("why", None)
            if why:
                say("note", f"auto chose {result.backend}: {why}")
            figures = "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in stats.items())
            say("note", figures or "no search was needed")
