"""A comparison's plots."""

from __future__ import annotations

from io import StringIO
from itertools import cycle
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .comparison import Cell, Comparison, cells_of

_COLORS = ("#2563eb", "#e07b00", "#15803d", "#c026a3", "#555555", "#0e9fb0", "#b91c1c")
_MARKERS = "osD^vP*"
_GUIDE: dict[str, Any] = {"color": "#9ca3af", "linewidth": 1}

Problems = list[dict[str, Cell]]
Looks = dict[str, dict[str, Any]]  # by backend, Matplotlib's keywords


def figures(comparison: Comparison) -> dict[str, Figure]:
    problems, limit = [cells_of(each, comparison.plan) for each in comparison.by_problem()], comparison.plan.time_limit
    looks: Looks = {
        each.backend: {"label": each.backend.replace("$", r"\$"), "color": color, "marker": marker, "markersize": 4}
        for each, color, marker in zip(comparison.ranking, cycle(_COLORS), cycle(_MARKERS))
    }
    first, *others = looks
    scatters = {f"scatter {other}": _scatter(problems, looks, first, other, limit) for other in others}
    return {"cactus": _cactus(problems, looks, limit), "growth": _growth(problems, looks, limit)} | scatters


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
    axes.plot([1], [limit], linestyle="none")  # a logarithmic axis needs a point, even if nothing was solved
    return figure, axes


def _solved(problems: Problems, label: str) -> list[Cell]:
    return [cells[label] for cells in problems if label in cells and cells[label].shortfall is None]


def _cactus(problems: Problems, looks: Looks, limit: float) -> Figure:
    figure, axes = _frame("Problems solved within a time", "problems solved", "seconds for each", limit)
    for label, look in looks.items():
        times = sorted(cell.penalty for cell in _solved(problems, label))
        axes.plot(range(1, len(times) + 1), times, linewidth=1.3, **look)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False, fontsize=9)
    return figure


def _growth(problems: Problems, looks: Looks, limit: float) -> Figure:
    figure, axes = _frame("Growth by size", "variables in the model", "seconds", limit)
    for label, look in looks.items():
        cells = [cell for cell in _solved(problems, label) if cell.result.stats.get("variables")]
        sizes = [cell.result.stats["variables"] for cell in cells]
        axes.plot(sizes, [cell.penalty for cell in cells], linestyle="none", alpha=0.75, **look)
    axes.set_xscale("log")
    axes.legend(frameon=False, fontsize=9)
    return figure


def _scatter(problems: Problems, looks: Looks, first: str, other: str, limit: float) -> Figure:
    across, up = looks[first]["label"], looks[other]["label"]
    figure, axes = _frame(f"{up} against {across}", f"{across}, seconds", f"{up}, seconds", limit)
    shared = [
        each for each in problems if all(label in each and not each[label].is_unsearched for label in (first, other))
    ]
    xs, ys = ([cells[label].penalty for cells in shared] for label in (first, other))
    low = min([*xs, *ys, limit]) / 2
    axes.plot([low, 3 * limit], [low, 3 * limit], **_GUIDE)
    axes.plot(xs, ys, linestyle="none", alpha=0.75, **looks[other])
    axes.axvline(limit, linestyle="--", **_GUIDE)
    axes.set_xscale("log")
    return figure
