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
Looks = dict[str, dict[str, Any]]  # by backend, Matplotlib's keywords


def figures(comparison: Comparison) -> dict[str, Figure]:
    problems, limit = [cells_of(each, comparison.plan) for each in comparison.by_problem()], comparison.plan.time_limit
    looks = _looks([each.backend for each in comparison.ranking])
    first, *others = looks
    scatters = {f"scatter {other}": _scatter(problems, looks, first, other, limit) for other in others}
    is_family = len({(result.kind, result.puzzle.name) for result in comparison}) == 1
    growth = _spread(comparison.results, limit) if is_family else _growth(problems, looks, limit)
    return {"cactus": _cactus(problems, looks, limit), "growth": growth} | scatters


def _looks(labels: list[str]) -> Looks:
    """A backend has one color and marker, and a dashed line without presolve."""
    backends = sorted({label.removesuffix(NO_PRESOLVE) for label in labels})
    marks = dict(zip(backends, zip(cycle(_COLORS), cycle(_MARKERS)), strict=False))
    return {
        label: {"label": printable(label).replace("$", r"\$"), "color": color, "marker": marker, "markersize": 4}
        | ({"dashes": (3, 2)} if label.endswith(NO_PRESOLVE) else {})
        for label in labels
        for color, marker in [marks[label.removesuffix(NO_PRESOLVE)]]
    }


def save_all(comparison: Comparison, path: Path, is_partial: bool = False) -> list[Path]:
    """Time against size goes to the path, and each other figure beside it."""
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
    with rc_context({"svg.hashsalt": "xomino", "svg.fonttype": "none"}):
        figure.savefig(text := StringIO(), format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def _frame(title: str, x: str, y: str, limit: float) -> tuple[Figure, Axes]:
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
        axes.legend(frameon=False, fontsize=9)
    else:
        figure.set_figwidth(8.2)
        figure.legend(loc="outside right center", frameon=False, fontsize=8)


def _dots(look: dict[str, Any]) -> dict[str, Any]:
    """With no line to be dashed, a hollow marker takes its place."""
    plain = {name: value for name, value in look.items() if name != "dashes"}
    return plain | {"linestyle": "none", "fillstyle": "none" if "dashes" in look else "full"}


def _solved(problems: Problems, label: str) -> list[Cell]:
    return [cells[label] for cells in problems if label in cells and cells[label].shortfall is None]


def _cactus(problems: Problems, looks: Looks, limit: float) -> Figure:
    figure, axes = _frame("Problems solved within a time", "problems solved", "seconds for each", limit)
    for label, look in looks.items():
        times = sorted(cell.penalty for cell in _solved(problems, label))
        axes.plot(range(1, len(times) + 1), times, linewidth=1.3, **look)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _add_legend(figure, axes)
    return figure


def _growth(problems: Problems, looks: Looks, limit: float) -> Figure:
    figure, axes = _frame("Growth by size", "variables in the model", "seconds", limit)
    for label, look in looks.items():
        cells = [cell for cell in _solved(problems, label) if cell.result.stats.get("variables")]
        sizes = [cell.result.stats["variables"] for cell in cells]
        axes.plot(sizes, [cell.penalty for cell in cells], alpha=0.75, **_dots(look))
    axes.set_xscale("log")
    _add_legend(figure, axes)
    return figure


def _spread(results: list[Result], limit: float) -> Figure:
    """For each series the median time at each size, in a band of all its runs. One that failed stands at the limit."""
    searched = [result for result in results if not Cell(result, limit).is_unsearched]
    are_squares = all(map(_side, results))
    series: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for result in searched:
        if size := _side(result) if are_squares else int(result.stats.get("variables", 0)):
            series[_series_of(result)][size].append(min(Cell(result, limit).penalty, limit))
    figure, axes = _frame("Time against size", "side" if are_squares else "variables in the model", "seconds", limit)
    for label, look in _looks(sorted(series)).items():
        xs, times = zip(*sorted(series[label].items()), strict=True)
        axes.plot(xs, list(map(median_high, times)), linewidth=1.3, **look)
        axes.fill_between(xs, list(map(min, times)), list(map(max, times)), color=look["color"], alpha=0.12, lw=0)
    if sizes := [size for times_by_size in series.values() for size in times_by_size]:
        axes.set_xlim(min(sizes) - 0.5, max(sizes) + 0.5)
        _add_legend(figure, axes)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def _series_of(result: Result) -> str:
    """Its backend, after whatever varies besides the size."""
    others = {key: value for key, value in (result.varied or {}).items() if key != "size"}
    return f"{in_words(others)}: " * bool(others) + (result.backend or "")


def _side(result: Result) -> int:
    """Of a square or a cube whose size varies; or else 0."""
    size = (result.varied or {}).get("size")
    return int(size[0]) if isinstance(size, list) and len(set(size)) == 1 else 0


def _scatter(problems: Problems, looks: Looks, first: str, other: str, limit: float) -> Figure:
    across, up = looks[first]["label"], looks[other]["label"]
    figure, axes = _frame(f"{up} against {across}", f"{across}, seconds", f"{up}, seconds", limit)
    shared = [
        each for each in problems if all(label in each and not each[label].is_unsearched for label in (first, other))
    ]
    xs, ys = ([cells[label].penalty for cells in shared] for label in (first, other))
    low = min([*xs, *ys, limit]) / 2
    axes.plot([low, 3 * limit], [low, 3 * limit], **_GUIDE)
    axes.plot(xs, ys, alpha=0.75, **_dots(looks[other]))
    axes.axvline(limit, linestyle="--", **_GUIDE)
    axes.set_xscale("log")
    return figure
