"""A bar chart of the number of solutions of each cost."""

from __future__ import annotations

from decimal import Decimal
from itertools import pairwise
from math import log10

from . import palette
from .scene import Box, Label, Line, Scene

_WIDTH, _HEIGHT = 640, 260  # of the plot
_LEFT, _TOP, _BOTTOM = 56, 34, 44
_LINEAR_RANGE = 100  # the scale is logarithmic once the largest count is more than this many times the least
_DIGIT_WIDTH = 7


def bar_chart(by_cost: list[dict[str, int]]) -> Scene:
    """The costs lie on a true axis, so that one with no solution leaves a gap. The rows must rise by cost."""
    counts = {row["cost"]: row["count"] for row in by_cost}
    most = max(counts.values())
    is_logarithmic = most > _LINEAR_RANGE * min(counts.values())
    scene = Scene(_LEFT + _WIDTH + 20, _TOP + _HEIGHT + _BOTTOM)
    scene.add(Label(0, 8, "solutions, on a log scale" if is_logarithmic else "solutions", 12, palette.FAINT, "start"))
    scene.add(Label(_LEFT + _WIDTH / 2, scene.height - 8, "cost", 12, palette.FAINT))

    def y_of(count: int) -> float:
        # The logarithmic axis starts below 1, so that a single solution has a bar.
        share = (log10(count) + 0.3) / (log10(most) + 0.3) if is_logarithmic else count / most
        return _TOP + _HEIGHT * (1 - share)

    for tick in _powers_of_ten(most) if is_logarithmic else _round_numbers(0, most, 6):
        scene.add(Line(_LEFT, y_of(tick), _LEFT + _WIDTH, y_of(tick), palette.RULE))
        scene.add(Label(_LEFT - 6, y_of(tick), _short(tick), 11, palette.FAINT, "end"))

    first, last = min(counts), max(counts)
    pitch = _WIDTH / (last - first + 1)
    width = min(max(0.8 * pitch, 1), 60)
    base = _TOP + _HEIGHT

    def x_of(cost: int) -> float:
        return _LEFT + (cost - first + 0.5) * pitch

    tallest: dict[int, int] = {}  # of the bars that fall on one pixel
    for cost, count in counts.items():
        x = round(x_of(cost))
        tallest[x] = max(count, tallest.get(x, 0))
    xs = sorted(tallest)
    room = min((right - left for left, right in pairwise(xs)), default=_WIDTH)
    has_figures = len(tallest) == len(counts) and room >= _DIGIT_WIDTH * len(_short(most))
    for x, count in tallest.items():
        scene.add(Box(x - width / 2, y_of(count), width, base - y_of(count), palette.ACCENT))
        if has_figures:
            scene.add(Label(x, y_of(count) - 8, _short(count), 11))

    label_width = _DIGIT_WIDTH * max(len(str(first)), len(str(last))) + 4
    is_each_named = len(tallest) == len(counts) and room >= label_width
    for cost in counts if is_each_named else _round_numbers(first, last, _WIDTH // (2 * label_width)):
        scene.add(Label(x_of(cost), base + 12, str(cost), 11))
    scene.add(Line(_LEFT, base, _LEFT + _WIDTH, base))
    return scene


def _powers_of_ten(most: int) -> list[int]:
    decades = int(log10(most))
    return [10**exponent for exponent in _round_numbers(0, decades, 8)]


def _round_numbers(first: int, last: int, most: int) -> range:
    """About so many numbers, or fewer, a step of 1, 2 or 5 times a power of ten apart."""
    power = 10 ** int(log10(max(1, (last - first) // most)))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor * most >= last - first)
    return range(first + -first % step, last + 1, step)


def _short(count: int) -> str:
    """In full below a million, and otherwise as 1.2e9. A count may be too large for a float."""
    if count < 10**6:
        return f"{count:,}"
    mantissa, exponent = f"{Decimal(count):.1e}".split("e+")
    return f"{mantissa.removesuffix('.0')}e{exponent}"
