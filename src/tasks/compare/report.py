"""A comparison as CSV rows, and as one HTML file that works offline."""

from __future__ import annotations

import platform
from base64 import b64encode
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil

from ... import __version__
from ...backends.registry import backend_named
from ...core.result import Result
from ...core.settings import cores
from ...formats.families import in_words
from ...render.words import csv_cell, printable, verdict
from .agreement import disagreements
from .comparison import Comparison, cells_of, fastest_of, label_of
from .digits import timing

_RESULT_FIELDS = (
    "source",
    "name",
    "kind",
    "backend",
    "status",
    "objective",
    "bound",
    "count",
    "stopped",
    "seconds",
    "reason",
)
_STATS = (
    "encode_seconds",
    "search_seconds",
    "variables",
    "constraints",
    "variables_after_presolve",
    "peak_megabytes",
    "answered_by",
    "clauses",
    "conflicts",
    "nodes",
)
CSV_HEADER = (*_RESULT_FIELDS, *_STATS, "seed", "varied", "version")


def csv_row(result: Result) -> list[Any]:
    values = [result.puzzle.name if name == "name" else getattr(result, name) for name in _RESULT_FIELDS]
    values += map(result.stats.get, _STATS)
    values += [result.seed, in_words(result.varied) if result.varied else None, result.version]
    return list(map(csv_cell, values))


def machine() -> str:
    """This computer in one line, to stand beside timings."""
    processor = platform.processor() or platform.machine()
    cpuinfo = Path("/proc/cpuinfo")  # on Linux, `platform` gives only the architecture
    if cpuinfo.exists():
        for line in cpuinfo.read_text().splitlines():
            if line.startswith("model name"):
                processor = line.partition(":")[2].strip()
    memory = psutil.virtual_memory().total / 2**30
    return f"{processor}, {cores()} cores, {memory:.0f} GB, {platform.system()}, Python {platform.python_version()}"


def html_of(comparison: Comparison, is_interrupted: bool = False) -> str:
    from jinja2 import Environment

    from . import plots

    plan = comparison.plan
    labels = [each.backend for each in comparison.ranking]
    rows = []
    for results in comparison.by_problem():
        cells = cells_of(results, plan)
        shown = [(cells.get(label), label == fastest_of(cells)) for label in labels]
        rows.append((results[0].puzzle, shown, disagreements(results)))
    environment = Environment(
        autoescape=True, trim_blocks=True, finalize=lambda v: printable(v) if type(v) is str else v
    )
    environment.globals |= {"timing": timing, "verdict": verdict, "label_of": label_of}
    return environment.from_string(Path(__file__).with_name("report.jinja").read_text("utf-8")).render(
        comparison=comparison,
        plan=plan,
        labels=labels,
        rows=rows,
        plots={
            name: b64encode(plots.svg_of(figure).encode()).decode()
            for name, figure in plots.figures(comparison).items()
        },
        machine=machine(),
        workers=plan.settings.workers or cores(),
        versions={"xomino": __version__}
        | {name: backend_named(name).version() for name in plan.backends if name != "auto"},
        date=f"{datetime.now(UTC):%Y-%m-%d}",
        is_interrupted=is_interrupted,
    )
