"""Runs `compare`, with a live table."""

from __future__ import annotations

import csv
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from ..core.errors import InputError
from ..core.lazy import load
from ..core.numbers import counted, rounded
from ..core.puzzle import Puzzle
from ..core.result import Result
from ..render.words import duration, printable
from ..runtime.cluster import connect
from ..tasks.compare import report
from ..tasks.compare.comparison import Cell, Comparison, cells_of, label_of
from ..tasks.compare.latex import latex_of
from ..tasks.compare.runs import Plan, results_of
from .session import FAILED, INTERRUPTED, Session, check_writable, say

_LIVE_ROWS, _PRINTED_ROWS = 12, 500
_PLOTS = (".pdf", ".svg", ".png")


def _cell(cell: Cell) -> Text:
    result = cell.result
    value = result.count if result.count is not None else result.objective
    answer = "none" if result.status == "infeasible" else "" if value is None else rounded(value)
    if cell.shortfall is None:
        return Text.assemble((answer, "dim"), " ", duration(result.seconds))
    style = "bold red" if result.status == "error" else "yellow" if result.stopped else "dim"
    return Text.assemble((answer, "dim"), f" {cell.shortfall}", style=style)


def _results_table(problems: Sequence[list[Result]], plan: Plan) -> Table:
    labels = list(dict.fromkeys(each.backend or "" for results in problems for each in results))
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column("problem", overflow="fold")
    for label in labels:
        table.add_column(Text(label), justify="right")
    for results in problems:
        by_label = cells_of(results, plan)
        name = Text(printable(label_of(results[0].puzzle)).removeprefix("problems/").removesuffix(".toml"))
        table.add_row(name, *(_cell(by_label[label]) if label in by_label else "" for label in labels))
    return table


def _ranking_table(comparison: Comparison) -> Table:
    table = Table("backend", box=None, pad_edge=False, header_style="bold")
    for heading in ("PAR-2", "solved", "fastest on", "not searched", "errors"):
        table.add_column(heading, justify="right")
    for each in comparison.ranking:
        table.add_row(
            Text(each.backend),
            duration(each.par2),
            f"{each.solved} of {each.problems}",
            str(each.fastest),
            str(each.unsearched),
            str(each.errors),
        )
    return table


class _Tally:
    """The problems so far, of which only the last few are kept unless a report needs them all."""

    def __init__(self, session: Session, plan: Plan, keeps_all: bool) -> None:
        self._session, self._keeps_all, self.comparison = session, keeps_all, Comparison(plan)
        self.problems, self._current = deque[list[Result]](maxlen=_PRINTED_ROWS), list[Result]()

    def add(self, result: Result) -> None:
        if result.status == "error":
            self._session.earn(FAILED)
            say("error", f"{label_of(result.puzzle)}: {result.backend}: {result.reason}")
        result.solution = result.certificate = None
        self._current.append(result)
        if self._keeps_all:
            self.comparison.results.append(result)

    def close_problem(self) -> None:
        if self._current:
            for words in self.comparison.score(self._current):
                self._session.earn(FAILED)
                say("DISAGREEMENT", words)
            self.problems.append(self._current)
            self._current = []

    def tables(self, rows: int) -> Group:
        shown = [each for each in (*self.problems, self._current) if each][-rows:]
        return Group(_results_table(shown, self.comparison.plan), "", _ranking_table(self.comparison))

    def print(self) -> None:
        Console(width=None if sys.stdout.isatty() else 1000, highlight=False).print(
            self.tables(_PRINTED_ROWS), "", sep="\n"
        )
        if len(self.problems) == _PRINTED_ROWS:
            print(f"The table shows the last {_PRINTED_ROWS} problems; --csv and --json have them all.")
        if any(each.unsearched for each in self.comparison.ranking):
            print("What was not searched is left out of the plots; --no-presolve makes the solvers do all the work.")
        found = self.comparison.disagreements
        print("\n".join(f"DISAGREEMENT: {printable(words)}" for words in found) or "No disagreement.")


class Files(NamedTuple):
    """Where to write what."""

    report: Path | None
    csv: Path | None
    table: Path | None
    plot: Path | None

    def check(self) -> None:
        if self.plot and self.plot.suffix.lower() not in _PLOTS:
            raise InputError(f"a plot ends in {', '.join(_PLOTS)}", source=str(self.plot))
        for path, suffixes in zip(self, ([".html"], [".csv"], [".tex"], _PLOTS), strict=True):
            check_writable(path, *suffixes)

    def write(self, comparison: Comparison, is_interrupted: bool) -> None:
        """The CSV is written as the runs end."""
        if self.report:
            self.report.write_text(report.html_of(comparison, is_interrupted), "utf-8")
        if self.table:
            self.table.write_text(latex_of(comparison), "utf-8")
        if self.plot:
            paths = load(".tasks.compare.plots:save_all")(comparison, self.plot)
            say("note", f"{self.plot} has time against size; {len(paths) - 1} more figures are beside it")


def run(session: Session, puzzles: Iterator[Puzzle], plan: Plan, files: Files) -> int:
    tally, csv_path = _Tally(session, plan := plan.checked(), any((files.report, files.table, files.plot))), files.csv
    files.check()
    if (kept := plan.kept_runs()) and kept.count:  # a wrong checkpoint is refused before any file is overwritten
        say("note", f"{plan.settings.checkpoint} holds {counted(kept.count, 'finished run')}, not to be done again")
    if plan.settings.scheduler:
        connect(plan.settings.scheduler)
    with ExitStack() as stack:
        file = stack.enter_context(csv_path.open("w", 1, "utf-8", newline="")) if csv_path else None
        if file:
            csv.writer(file).writerow(report.CSV_HEADER)
        live = None
        if sys.stderr.isatty() and not (session.as_json and sys.stdout.isatty()):
            live = stack.enter_context(Live(console=Console(stderr=True), transient=True, redirect_stdout=False))
        try:
            for result, is_last in results_of(puzzles, plan):
                if session.as_json:
                    session.print_json(result.to_dict())
                    sys.stdout.flush()
                if file:
                    csv.writer(file).writerow(report.csv_row(result))
                tally.add(result)
                if is_last:
                    tally.close_problem()
                if live:
                    live.update(tally.tables(_LIVE_ROWS))
        except KeyboardInterrupt:
            session.earn(INTERRUPTED)
            tally.close_problem()
            say("note", "the comparison was interrupted; only the runs that finished are shown")

    if tally.problems and not session.as_json:
        tally.print()
    if tally.problems:
        files.write(tally.comparison, session.status == INTERRUPTED)
    return session.status
