"""A comparison's plots."""

from __future__ import annotations

import re
from collections import defaultdict
from io import BytesIO, StringIO
from itertools import cycle
from pathlib import Path
from statistics import median_high
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...core.result import Result
from ...formats.families import in_words
from ...render.words import printable
from ...runtime.output import write_files
from .comparison import Cell, Comparison, cells_of
from .runs import NO_PRESOLVE

_COLORS = ("#2563eb", "#e07b00", "#15803d", "#c026a3", "#555555", "#0e9fb0", "#b91c1c", "#7c5e10", "#6d28d9")
_MARKERS = "osD^vP*"
_MOST_LABELS_INSIDE = 6
_GUIDE: dict[str, Any] = {"color": "#9ca3af", "linewidth": 1}

Problems = list[dict[str, Cell]]
Styles = dict[str, dict[str, Any]]  # by backend, Matplotlib's keywords


def figures(comparison: Comparison) -> dict[str, Figure]:
    """By name: a cactus plot, time against size, and a scatter plot of the best backend against each other one."""
    problems = [cells_of(each, comparison.plan) for each in comparison.by_problem()]
    limit = comparison.plan.time_limit
    styles = _styles([each.backend for each in comparison.ranking])
    first, *others = styles
    scatters = {f"scatter {other}": _scatter(problems, styles, first, other, limit) for other in others}
    is_family = len({(result.kind, result.puzzle.name) for result in comparison}) == 1
    growth = _time_against_size(comparison.results, limit) if is_family else _growth(problems, styles, limit)
    return {"cactus": _cactus(problems, styles, limit), "growth": growth} | scatters


def _styles(labels: list[str]) -> Styles:
    """A backend has one color and marker, and a dashed line without presolve."""
    backends = sorted({label.removesuffix(NO_PRESOLVE) for label in labels})
    marks = dict(zip(backends, zip(cycle(_COLORS), cycle(_MARKERS)), strict=False))
    styles: Styles = {}
    for label in labels:
        color, marker = marks[label.removesuffix(NO_PRESOLVE)]
        text = printable(label).replace("$", r"\$")  # Matplotlib reads $...$ as mathematics
        styles[label] = {"label": text, "color": color, "marker": marker, "markersize": 4}
        if label.endswith(NO_PRESOLVE):
            styles[label]["dashes"] = (3, 2)
    return styles


def save_all(comparison: Comparison, path: Path, is_partial: bool = False) -> list[Path]:
    """Writes the plot of time against size to the path, and each other figure beside it. Gives all the paths."""
    contents: dict[Path, str | bytes] = {}
    for name, figure in figures(comparison).items():
        ending = "" if name == "growth" else "-" + "-".join(re.findall(r"[A-Za-z0-9]+", name))[:60]
        own_path = path.with_stem(path.stem + ending)
        if path.suffix.lower() == ".svg":
            contents[own_path] = svg_of(figure)
        else:
            picture = BytesIO()
            with rc_context({"pdf.fonttype": 42}):  # which journals ask for
                figure.savefig(picture, format=path.suffix.lower()[1:], dpi=200)
            contents[own_path] = picture.getvalue()
    write_files(contents, is_partial)
    return list(contents)


def svg_of(figure: Figure) -> str:
    """A figure as SVG, with its text as text, and the same bytes each time."""
    text = StringIO()
    with rc_context({"svg.hashsalt": "xomino", "svg.fonttype": "none"}):
        figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def _frame(title: str, x: str, y: str, limit: float) -> tuple[Figure, Axes]:
    """An empty plot with a logarithmic axis of time, and a line at the time limit."""
    figure = Figure((5.6, 3.9), layout="constrained")
    axes = figure.subplots()
    axes.set(title=title, xlabel=x, ylabel=y, yscale="log")
    axes.grid(color="#e5e7eb")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.axhline(limit, linestyle="--", **_GUIDE)
    axes.annotate("limit", (1, limit), (3, 0), ("axes fraction", "data"), "offset points", va="center", color="#6b7280")
    axes.plot([1], [limit], linestyle="none")  # a logarithmic axis needs a point, even if nothing was solved
    return figure, axes


def _add_legend(figure: Figure, axes: Axes) -> None:
    if len(axes.get_legend_handles_labels()[1]) <= _MOST_LABELS_INSIDE:
        axes.legend(fontsize=9)
    else:
        figure.set_figwidth(8.2)
        figure.legend(loc="outside right center", frameon=False, fontsize=8)


def _dots(style: dict[str, Any]) -> dict[str, Any]:
    """A backend's style for points with no line. A hollow marker takes the place of dashes."""
    plain = {name: value for name, value in style.items() if name != "dashes"}
    return plain | {"linestyle": "none", "fillstyle": "none" if "dashes" in style else "full"}


def _solved(problems: Problems, label: str) -> list[Cell]:
    return [cells[label] for cells in problems if label in cells and cells[label].shortfall is None]


def _cactus(problems: Problems, styles: Styles, limit: float) -> Figure:
    """The plot of solver competitions: each backend's times in rising order."""
    figure, axes = _frame("Problems solved within a time", "problems solved", "seconds for each", limit)
    for label, style in styles.items():
        times = sorted(cell.penalty for cell in _solved(problems, label))
        axes.plot(range(1, len(times) + 1), times, linewidth=1.3, **style)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _add_legend(figure, axes)
    return figure


def _growth(problems: Problems, styles: Styles, limit: float) -> Figure:
    """Time against the size of the model, for unrelated problems. A run that failed stands at the limit."""
    figure, axes = _frame("Growth by size", "variables in the model", "seconds", limit)
    # A run that was killed does not report its model, but another backend's run of that problem does.
    sizes = [max(cell.result.stats.get("variables", 0) for cell in cells.values()) for cells in problems]
    for label, style in styles.items():
        points = [
            (size, min(cells[label].penalty, limit))
            for size, cells in zip(sizes, problems, strict=True)
            if size and label in cells and not cells[label].is_unsearched
        ]
        axes.plot([size for size, _ in points], [seconds for _, seconds in points], alpha=0.75, **_dots(style))
    axes.set_xscale("log")
    _add_legend(figure, axes)
    return figure


def _time_against_size(results: list[Result], limit: float) -> Figure:
    """For each series the median time at each size, in a band of all its runs. One that failed stands at the limit."""
    searched = [result for result in results if not Cell(result, limit).is_unsearched]
    are_squares = all(map(_side, results))
    series: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for result in searched:
        size = _side(result) if are_squares else int(result.stats.get("variables", 0))
        if size:
            series[_series_of(result)][size].append(min(Cell(result, limit).penalty, limit))
    figure, axes = _frame("Time against size", "side" if are_squares else "variables in the model", "seconds", limit)
    for label, style in _styles(sorted(series)).items():
        xs, times = zip(*sorted(series[label].items()), strict=True)
        axes.plot(xs, list(map(median_high, times)), linewidth=1.3, **style)
        axes.fill_between(xs, list(map(min, times)), list(map(max, times)), color=style["color"], alpha=0.12, lw=0)
    sizes = [size for times_by_size in series.values() for size in times_by_size]
    if sizes:
        axes.set_xlim(min(sizes) - 0.5, max(sizes) + 0.5)
        _add_legend(figure, axes)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def _series_of(result: Result) -> str:
    """The name of a result's curve: whatever varies besides the size, and then its backend."""
    others = {key: value for key, value in (result.varied or {}).items() if key != "size"}
    backend = result.backend or ""
    return f"{in_words(others)}: {backend}" if others else backend


def _side(result: Result) -> int:
    """The side of a square or cubic board whose size varies; or else 0."""
    size = (result.varied or {}).get("size")
    return int(size[0]) if isinstance(size, list) and len(set(size)) == 1 else 0


def _scatter(problems: Problems, styles: Styles, first: str, other: str, limit: float) -> Figure:
    """A point for each problem, at its times with two backends. Above the diagonal, the first is faster."""
    across, up = styles[first]["label"], styles[other]["label"]
    figure, axes = _frame(f"{up} against {across}", f"{across}, seconds", f"{up}, seconds", limit)
    shared = [
        each for each in problems if all(label in each and not each[label].is_unsearched for label in (first, other))
    ]
    xs, ys = ([cells[label].penalty for cells in shared] for label in (first, other))
    low = min([*xs, *ys, limit]) / 2
    axes.plot([low, 3 * limit], [low, 3 * limit], **_GUIDE)
    axes.plot(xs, ys, alpha=0.75, **_dots(styles[other]))
    axes.axvline(limit, linestyle="--", **_GUIDE)
    axes.set_xscale("log")
    return figure
