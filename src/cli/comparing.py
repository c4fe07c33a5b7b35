"""Runs `compare`, with a live table."""

from __future__ import annotations

import csv
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from glob import escape
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from ..core.errors import InputError
from ..core.numbers import counted, rounded
from ..core.puzzle import Puzzle
from ..core.result import Result
from ..render.words import printable
from ..runtime.cluster import connect
from ..runtime.output import WriteError, write_file
from ..runtime.watchdog import off_the_clock
from ..tasks.compare import report
from ..tasks.compare.comparison import Cell, Comparison, cells_of, label_of
from ..tasks.compare.digits import timing
from ..tasks.compare.latex import latex_of
from ..tasks.compare.runs import Plan, results_of
from .outputs import check_output
from .session import FAILED, INTERRUPTED, Session, say

_LIVE_ROWS = 12
_PRINTED_ROWS = 500
_PLOTS = (".pdf", ".svg", ".png")


def _cell(cell: Cell) -> Text:
    """One backend on one problem: its answer, and then its time or why it fell short."""
    result = cell.result
    value = result.count if result.count is not None else result.objective
    if result.status == "infeasible":
        answer = "infeasible"
    elif value is None:
        answer = ""
    else:
        answer = rounded(value)
    if cell.shortfall is None:
        return Text.assemble((f"{answer} in " if answer else "", "dim"), timing(result.seconds))
    if result.status == "error":
        style = "bold red"
    elif result.stopped:
        style = "yellow"
    else:
        style = "dim"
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
            timing(each.par2),
            f"{each.solved} of {each.problems}",
            str(each.fastest),
            str(each.unsearched),
            str(each.errors),
        )
    return table


class _Standings:
    """The problems so far, of which only the last few are kept unless a report needs them all."""

    def __init__(self, session: Session, plan: Plan, keeps_all: bool) -> None:
        self._session = session
        self._keeps_all = keeps_all
        self.comparison = Comparison(plan)
        self.problems: deque[list[Result]] = deque(maxlen=_PRINTED_ROWS)
        self._current: list[Result] = []  # the runs so far of the problem in hand

    def add(self, result: Result) -> None:
        if result.status == "error":
            self._session.record_status(FAILED)
            say("error", f"{label_of(result.puzzle)}: {result.backend}: {result.reason}")
        result.solution = result.certificate = None  # no table shows them, and they can be large
        self._current.append(result)
        if self._keeps_all:
            self.comparison.results.append(result)

    def close_problem(self) -> None:
        """Scores the problem in hand, if there is one, and reports where the backends disagree."""
        if self._current:
            for words in self.comparison.score(self._current):
                self._session.record_status(FAILED)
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
    """The output files of a comparison, each named after its flag."""

    report: Path | None
    csv: Path | None
    table: Path | None
    plot: Path | None

    def check(self) -> None:
        if self.plot and self.plot.suffix.lower() not in _PLOTS:
            raise InputError(f"a plot ends in {', '.join(_PLOTS)}", source=str(self.plot))
        for path, suffixes in zip(self, ([".html"], [".csv"], [".tex"], _PLOTS), strict=True):
            check_output(path, *suffixes)

    def by_flag(self) -> dict[str, Path | None]:
        """Each file by its flag, along with the existing files that the plot's other figures might replace."""
        files = {f"--{name}": path for name, path in self._asdict().items()}
        if self.plot:
            for path in self.plot.parent.glob(f"{escape(self.plot.stem)}-*{escape(self.plot.suffix)}"):
                files[f"--plot (as {path.name})"] = path
        return files

    def write(self, session: Session, comparison: Comparison, csv_text: str, is_partial: bool) -> None:
        """Writes each file. One that cannot be written does not keep the others back."""
        for flag, path in self._asdict().items():
            try:
                if path:
                    _write_one(flag, path, comparison, csv_text, is_partial)
            except WriteError as error:
                session.report_unanswered(error)


def _write_one(flag: str, path: Path, comparison: Comparison, csv_text: str, is_partial: bool) -> None:
    if flag == "csv":
        write_file(path, csv_text, is_partial)
    elif flag == "report":
        write_file(path, report.html_of(comparison, is_partial), is_partial)
    elif flag == "table":
        write_file(path, latex_of(comparison), is_partial)
    else:
        from ..tasks.compare.plots import save_all

        paths = save_all(comparison, path, is_partial)
        say("note", f"{path} has time against size; {len(paths) - 1} more figures are beside it")


def run(session: Session, puzzles: Iterator[Puzzle], plan: Plan, files: Files) -> int:
    """Runs the plan on each puzzle, and returns the exit status. If it ends early, the finished runs are shown."""
    plan = plan.checked()
    standings = _Standings(session, plan, any((files.report, files.table, files.plot)))
    files.check()
    earlier_runs = plan.kept_runs()  # a wrong checkpoint is refused before any file is overwritten
    if earlier_runs and earlier_runs.count:
        runs = counted(earlier_runs.count, "finished run")
        say("note", f"{plan.settings.checkpoint} holds {runs}, not to be done again")
    if plan.settings.scheduler:
        connect(plan.settings.scheduler, plan.settings.time_limit)
    csv_text = StringIO()
    csv.writer(csv_text).writerow(report.CSV_HEADER)
    is_partial = True
    with ExitStack() as stack:
        live = None
        if sys.stderr.isatty() and not (session.as_json and sys.stdout.isatty()):
            live = stack.enter_context(Live(console=Console(stderr=True), transient=True, redirect_stdout=False))
        with session.until_ctrl_c(), session.until_error():
            for result, is_last in results_of(puzzles, plan):
                if session.as_json:
                    session.print_json(result.to_dict())
                    sys.stdout.flush()
                if files.csv:
                    csv.writer(csv_text).writerow(report.csv_row(result))
                standings.add(result)
                if is_last:
                    standings.close_problem()
                if live:
                    live.update(standings.tables(_LIVE_ROWS))
            is_partial = False
        standings.close_problem()
        if session.status == INTERRUPTED:
            say("note", "the comparison was interrupted; only the runs that finished are shown")

    with off_the_clock():  # the time limit is for each run, and what remains does not grow with a puzzle's size
        if standings.problems and not session.as_json:
            standings.print()
        if standings.problems:
            files.write(session, standings.comparison, csv_text.getvalue(), is_partial)
    return session.status
