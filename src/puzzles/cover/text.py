"""An exact cover in the terminal: the options chosen."""

from __future__ import annotations

from typing import cast

from ...core.result import Result
from ...render.words import printable
from .marks import chosen_options, marks_of
from .puzzle import Cover

_MOST_LISTED = 400
_WIDTH = 100


def chosen(result: Result) -> list[str]:
    """A line for each chosen option, with its items and its cost."""
    cover = cast(Cover, result.puzzle)
    options = chosen_options(result)
    width = len(str(max(options, default=0)))
    listed = []
    for option in options[:_MOST_LISTED]:
        line = printable(f"{option:>{width}}: {' '.join(cover.table.spelled(option))}")[:300]
        listed.append(f"{line} (cost {cover.costs[option]})" if cover.costs else line)
    if len(options) > _MOST_LISTED:
        listed.append(f"and {len(options) - _MOST_LISTED:,} more; --json lists them")
    return listed


def lines(result: Result, color: bool) -> list[str]:
    grid = marks_of(result)
    if not grid:
        return _listed(result)
    width = max(len(mark.text) for row in grid for mark in row)
    return ["  " + " ".join((mark.text or "·").rjust(width) for mark in row) for row in grid] + _listed(result)


def _listed(result: Result) -> list[str]:
    options = chosen(result)
    if not options:
        return ["Choose no option."] if result.solution or result.hint is not None else []
    width = max(map(len, options)) + 3
    across = max(1, _WIDTH // width) if len(options) > 12 else 1
    rows = (
        "  " + "".join(text.ljust(width) for text in options[i : i + across]).rstrip()
        for i in range(0, len(options), across)
    )
    return ["Hint: choose the option" if result.hint else "Choose the options", *rows]
