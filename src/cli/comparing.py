"""Runs `compare`, with a live table."""

from __future__ import annotations

import csv
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from ..engine.result import Result
from ..puzzles import Puzzle
from ..render.words import duration, printable
from ..tasks import report
from ..tasks.comparison import Comparison, Plan, is_solved, label_of, results_of
from .session import FAILED, INTERRUPTED, Session, check_writable, say

_LIVE_ROWS, _PRINTED_ROWS = 12, 500


def _cell(result: Result) -> Text:
    value = result.count if result.count is not None else result.objective
    answer = "" if value is None else f"{value}" if value < 10**12 else f"~10^{round(value.bit_length() * 0.30103)}"
    if is_solved(result):
        return Text.assemble(
            ("none" if result.status == "infeasible" else answer, "dim"), " ", duration(result.seconds)
        )
    if result.stopped:
        return Text.assemble((answer, "dim"), f" out of {result.stopped}", style="yellow")
    return Text(result.status, "bold red" if result.status == "error" else "dim")


def _results_table(problems: deque[list[Result]], last: int) -> Table:
    shown = list(problems)[-last:]
    labels = list(dict.fromkeys(each.backend or "" for results in shown for each in results))
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column("problem", overflow="fold")
    for label in labels:
        table.add_column(Text(label), justify="right")
    for results in shown:
        by_label = {each.backend: each for each in results}
        name = Text(printable(label_of(results[0].puzzle)).removeprefix("problems/").removesuffix(".toml"))
        table.add_row(name, *(_cell(by_label[label]) if label in by_label else "" for label in labels))
    return table


def _ranking_table(comparison: Comparison) -> Table:
    table = Table("backend", box=None, pad_edge=False, header_style="bold")
    for heading in ("PAR-2", "solved", "fastest on", "errors"):
        table.add_column(heading, justify="right")
    for each in comparison.ranking:
        table.add_row(
            Text(each.backend),
            duration(each.par2),
            f"{each.solved} of {each.problems}",
            str(each.fastest),
            str(each.errors),
        )
    return table


def run(
    session: Session, puzzles: Iterator[Puzzle], plan: Plan, report_path: Path | None, csv_path: Path | None
) -> int:
    comparison = Comparison(plan := plan.checked())
    check_writable(report_path)
    check_writable(csv_path)
    if plan.settings.scheduler:
        from ..engine.cluster import connect

        connect(plan.settings.scheduler)
    problems, current = deque[list[Result]](maxlen=_PRINTED_ROWS), list[Result]()

    def close_problem() -> None:
        for words in comparison.score(current):
            session.earn(FAILED)
            say("DISAGREEMENT", words)
        problems.append(list(current))
        current.clear()

    with ExitStack() as stack:
        file = stack.enter_context(csv_path.open("w", newline="", encoding="utf-8")) if csv_path else None
        if file:
            csv.writer(file).writerow(report.CSV_HEADER)
        is_live = sys.stderr.isatty() and not (session.as_json and sys.stdout.isatty())
        live = (
            stack.enter_context(Live(console=Console(stderr=True), transient=True, redirect_stdout=False))
            if is_live
            else None
        )
        try:
            for result, is_last in results_of(puzzles, plan):
                if session.as_json:
                    session.print_json(result.to_dict())
                    sys.stdout.flush()
                if file:
                    csv.writer(file).writerow(report.csv_row(result))
                    file.flush()
                if result.status == "error":
                    session.earn(FAILED)
                    say("error", f"{label_of(result.puzzle)}: {result.backend}: {result.reason}")
                result.solution = result.certificate = None
                current.append(result)
                if report_path:
                    comparison.results.append(result)
                if is_last:
                    close_problem()
                if live:
                    live.update(
                        Group(
                            _results_table(deque([*problems, current] if current else problems), _LIVE_ROWS),
                            "",
                            _ranking_table(comparison),
                        )
                    )
        except KeyboardInterrupt:
            session.earn(INTERRUPTED)
            if current:
                close_problem()

    if not session.as_json and problems:
        console = Console(width=None if sys.stdout.isatty() else 200, highlight=False)
        console.print(_results_table(problems, _PRINTED_ROWS), "", _ranking_table(comparison), "", sep="\n")
        if len(problems) == _PRINTED_ROWS:
            print(f"The table shows the last {_PRINTED_ROWS} problems; --csv and --json have them all.")
        print(
            "\n".join(f"DISAGREEMENT: {printable(words)}" for words in comparison.disagreements) or "No disagreement."
        )
    if report_path and problems:
        report_path.write_text(report.html_of(comparison, session.status == INTERRUPTED), "utf-8")
    return session.status
