"""Runs `solve` and `count` over a batch of problems."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from .._kernels import Stop, Stopped
from ..backends.registry import backend_named
from ..core.errors import BackendError, InputError, Interrupted, XominoError
from ..core.puzzle import Puzzle
from ..core.question import Count, Listing, Question, Solve
from ..core.result import Result, heading
from ..core.settings import Settings
from ..engine import run
from ..kinds import text
from ..render.text import title
from ..runtime.watchdog import restart_clock
from .options import Reading, Solving
from .outputs import check_output
from .progress import Watcher
from .session import INTERRUPTED, LIMITED, Session, say
from .summary import Summary


def _remotely(question: Question, settings: Settings, puzzle: Puzzle, stop: Stop) -> Result:
    try:
        return run(puzzle, question, settings, stop=stop)
    except BackendError as error:
        raise BackendError(f"{puzzle.source}: {error}") from None


class Batch:
    def __init__(
        self,
        session: Session,
        question: Question,
        flags: Solving,
        picture: Path | None = None,
        trace: Path | None = None,
        proof: Path | None = None,
    ) -> None:
        self._session, self._question, self._is_verbose = session, question, flags.verbose
        self._settings = flags.settings(flags.backend, flags.checkpoint)
        self._picture_path, self._trace_path, self._proof_folder = picture, trace, proof
        self._document: Any = None
        self._listed = 0
        session.summary = Summary(isinstance(question, Count))
        if isinstance(question, Solve):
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
            return self._run(self._session.puzzles(paths, reading))

    def _run(self, puzzles: Iterator[Puzzle]) -> int:
        settings = self._settings
        self._check_beforehand()
        for_one = {"--trace": self._trace_path, "--checkpoint": settings.checkpoint, "--proof": self._proof_folder}
        if any(for_one.values()) or settings.scheduler:
            firsts = list(islice(puzzles, 2))
            puzzles = chain(firsts, puzzles)
            for flag in (flag for flag, given in for_one.items() if given and len(firsts) > 1):
                raise InputError("this takes one problem at a time", flag)
            if len(firsts) > 1 and not isinstance(self._question, Listing):
                return self._finished(self._on_cluster, puzzles)
        if self._proof_folder:
            from ..tasks.proofs import make_folder

            make_folder(self._proof_folder)
        return self._finished(self._here, puzzles)

    def _check_beforehand(self) -> None:
        settings = self._settings
        if settings.backend != "auto":
            backend_named(settings.backend)
        if path := self._picture_path:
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

            connect(settings.scheduler)

    def _finished(self, work: Callable[[Iterator[Puzzle]], None], puzzles: Iterator[Puzzle]) -> int:
        session = self._session
        try:
            work(puzzles)
        except KeyboardInterrupt as interrupt:
            session.earn(INTERRUPTED)
            if isinstance(interrupt, Interrupted):
                restart_clock()
                self._show(interrupt.result)
        except XominoError as error:  # as of a proof; the answer's picture is still wanted
            session.report(error)
        if self._document:
            restart_clock(self._document.panels)
            self._document.close(is_partial=session.status == INTERRUPTED)
        if not session.as_json and self._summary.problems + session.faults > 1 and self._summary.problems:
            session.print_text(self._summary.text(session.faults))
        return session.status

    def _on_cluster(self, puzzles: Iterator[Puzzle]) -> None:
        from ..runtime.cluster import in_order

        given = self._settings
        assert given.scheduler is not None
        work = partial(_remotely, self._question, replace(given, scheduler=None, workers=given.workers or 1))
        for outcome in in_order(given.scheduler, work, puzzles, given.time_limit):
            if isinstance(outcome, Result):
                self._show(outcome)
            else:
                self._session.complain(outcome)

    def _here(self, puzzles: Iterator[Puzzle]) -> None:
        with Watcher() as watcher:
            for puzzle in puzzles:
                try:
                    try:
                        result = self._answered(puzzle, watcher)
                    finally:
                        watcher.clear()
                except XominoError as error:
                    self._session.complain(error, puzzle.source)
                except (Stopped, MemoryError) as cause:
                    self._session.cut_short(cause, puzzle.source, heading(puzzle))
                else:
                    if self._show(result):
                        self._prove(result)

    def _prove(self, result: Result) -> None:
        if folder := self._proof_folder:
            sys.stdout.flush()
            from ..tasks.proofs import write_proof

            if write_proof(result, folder, self._settings):
                say("note", f"{folder / 'proof.drat'} refutes {folder / 'formula.cnf'}")

    def _answered(self, puzzle: Puzzle, watcher: Watcher) -> Result:
        asked, self._listed = (puzzle, self._question, self._settings), 0
        if self._trace_path:
            from .tracing import traced

            return traced(*asked, watcher.watch, self._trace_path, self._session)

        def visit(result: Result) -> None:
            watcher.clear()
            self._listed += 1
            self._show_listed(result, self._listed)

        return run(*asked, watch=watcher.watch, visit=visit)

    def _show_listed(self, result: Result, place: int) -> None:
        session = self._session
        if self._document:
            self._document.add_listed(result, place)
        if session.as_json:
            session.print_json(result.to_dict())
        else:
            lines = title(result.puzzle, session.color) if place == 1 else []
            cost = "" if result.objective is None else f": {result.puzzle.cost_in_words(result.objective)}"
            session.print_text("\n".join([*lines, f"Solution {place}{cost}", *text.board(result, session.color)]))

    def _show(self, result: Result) -> bool:
        """Whether it was shown within the limits."""
        is_printed = False
        try:
            self._print(result)
            is_printed = True
            self._session.mark(is_answered=True)
            if self._document and not self._listed:
                self._document.add(result)
        except (Stopped, MemoryError) as cause:
            self._session.cut_short(cause, result.source, heading(result.puzzle), is_printed)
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
        self._summary.add(result)
        if result.stopped:
            session.earn(LIMITED)
        if self._is_verbose:
            stats = dict(result.stats)
            if why := stats.pop("why", None):
                say("note", f"auto chose {result.backend}: {why}")
            say(
                "note",
                "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in stats.items())
                or "no search was needed",
            )
