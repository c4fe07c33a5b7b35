"""A comparison as CSV rows, and as one HTML file that works offline."""

from __future__ import annotations

import os
import platform
from base64 import b64encode
from collections.abc import Sequence
from datetime import UTC, datetime
from io import StringIO
from itertools import cycle, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import __version__
from ..backends.registry import backend_named
from ..engine.result import Result, digits
from ..engine.settings import cores
from ..render.words import duration, printable, verdict
from .comparison import Comparison, disagreements, is_solved, label_of, penalized_times

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OWN = ("source", "name", "kind", "backend", "status", "objective", "bound", "count", "stopped", "seconds", "reason")
_STATS = ("encode_seconds", "search_seconds", "variables", "constraints", "variables_after_presolve", "peak_megabytes")
CSV_HEADER = (*_OWN, *_STATS)
_LOOKS = list(
    zip(("#2563eb", "#e07b00", "#15803d", "#c026a3", "#555555", "#0e9fb0", "#b91c1c"), "osD^vP*", strict=True)
)

Times = list[tuple[dict[str, float], int]]  # for each problem, each backend's time, and the model's size


def csv_cell(value: Any) -> Any:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    if not isinstance(value, str):
        return digits(value) if type(value) is int else round(value, 6) if isinstance(value, float) else value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_row(result: Result) -> list[Any]:
    values = [result.puzzle.name if name == "name" else getattr(result, name) for name in _OWN]
    return [csv_cell(value) for value in (*values, *map(result.stats.get, _STATS))]


def machine() -> str:
    processor, info = platform.processor() or platform.machine(), Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else ():
        if line.startswith("model name"):
            processor = line.partition(":")[2].strip()
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return f"{processor}, {cores()} cores, {memory:.0f} GB, {platform.system()}, Python {platform.python_version()}"


def _figure(title: str, x: str, y: str) -> tuple[Figure, Any]:
    from matplotlib.figure import Figure

    figure = Figure((5.6, 3.9), layout="constrained")
    axes = figure.subplots()
    axes.set(title=title, xlabel=x, ylabel=y, yscale="log")
    axes.grid(color="#e5e7eb")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def plots(comparison: Comparison) -> dict[str, Figure]:
    from matplotlib.ticker import MaxNLocator

    limit, labels = comparison.plan.settings.time_limit or 0, [each.backend for each in comparison.ranking]
    times: Times = [
        (penalized_times(results, comparison.plan), max(int(each.stats.get("variables", 0)) for each in results))
        for results in _by_problem(comparison.results)
    ]
    cactus, cactus_axes = _figure("Problems solved within a time", "problems solved", "seconds for each")
    growth, growth_axes = _figure("Growth by size", "variables in the model", "seconds")
    for label, (color, marker) in zip(labels, cycle(_LOOKS), strict=False):
        look = {"label": label.replace("$", r"\$"), "color": color, "marker": marker, "markersize": 4}
        solved = sorted((by[label], size) for by, size in times if by.get(label, 2 * limit) <= limit)
        cactus_axes.plot(range(1, len(solved) + 1), [seconds for seconds, _ in solved], linewidth=1.3, **look)
        sized = [(size, seconds) for seconds, size in solved if size]
        growth_axes.plot(
            [size for size, _ in sized], [seconds for _, seconds in sized], linestyle="none", alpha=0.75, **look
        )
    cactus_axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    growth_axes.set_xscale("log")
    for axes in (cactus_axes, growth_axes):
        axes.axhline(limit, color="#9ca3af", linestyle="--", linewidth=1)
        axes.plot([1], [limit], linestyle="none")
        if labels:
            axes.legend(frameon=False, fontsize=9)
    figures = {"cactus": cactus, "growth": growth}

    for label, (color, marker) in zip(labels[1:], cycle(_LOOKS[1:]), strict=False):
        pairs = [(by[labels[0]], by[label]) for by, _ in times if label in by and labels[0] in by]
        first, other = (name.replace("$", r"\$") for name in (labels[0], label))
        figures[f"scatter {label}"], axes = _figure(
            f"{other} against {first}", f"{first}, seconds", f"{other}, seconds"
        )
        low = min((min(pair) for pair in pairs), default=limit) / 2
        axes.plot([low, 3 * limit], [low, 3 * limit], color="#9ca3af", linewidth=1)
        axes.plot(
            [x for x, _ in pairs],
            [y for _, y in pairs],
            color=color,
            marker=marker,
            markersize=5,
            linestyle="none",
            alpha=0.75,
        )
        axes.axhline(limit, color="#9ca3af", linestyle="--", linewidth=1)
        axes.axvline(limit, color="#9ca3af", linestyle="--", linewidth=1)
        axes.set_xscale("log")
    return figures


def svg_of(figure: Figure) -> str:
    from matplotlib import rc_context

    with rc_context({"svg.hashsalt": "xomino", "svg.fonttype": "none"}):
        figure.savefig(text := StringIO(), format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def _by_problem(results: Sequence[Result]) -> list[list[Result]]:
    return [list(group) for _, group in groupby(results, lambda each: each.source or id(each.puzzle))]


def html_of(comparison: Comparison, is_interrupted: bool = False) -> str:
    from jinja2 import Environment

    plan, labels = comparison.plan, [each.backend for each in comparison.ranking]
    rows = []
    for results in _by_problem(comparison.results):
        times = penalized_times(results, plan)
        last = {each.backend: each for each in results}
        best = min((seconds for label, seconds in times.items() if is_solved(last[label])), default=None)
        cells = [(last.get(label), times.get(label), times.get(label) == best) for label in labels]
        rows.append((results[0].puzzle, cells, disagreements(results)))
    environment = Environment(
        autoescape=True, trim_blocks=True, finalize=lambda v: printable(v) if type(v) is str else v
    )
    environment.globals |= {"duration": duration, "verdict": verdict, "is_solved": is_solved, "label_of": label_of}
    return environment.from_string(Path(__file__).with_name("report.jinja").read_text("utf-8")).render(
        comparison=comparison,
        plan=plan,
        labels=labels,
        rows=rows,
        plots={name: b64encode(svg_of(figure).encode()).decode() for name, figure in plots(comparison).items()},
        machine=machine(),
        workers=plan.settings.workers or cores(),
        versions={"xomino": __version__}
        | {name: backend_named(name).version() for name in plan.backends if name != "auto"},
        date=f"{datetime.now(UTC):%Y-%m-%d}",
        is_interrupted=is_interrupted,
    )
