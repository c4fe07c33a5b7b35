"""The parts of a result's text that all kinds share: its title, and what was proved."""

from __future__ import annotations

from collections import Counter
from textwrap import wrap
from typing import Any

from ..core.numbers import number, rounded
from ..core.puzzle import Puzzle
from ..core.result import Result
from .words import duration, position, printable, verdict

_STYLES = {"bold": "1", "faint": "2", "good": "1;32", "warning": "1;33", "bad": "1;31", "lit": "33", "mark": "1;36"}
_LONGEST_BAR = 30
_COMMONEST_SHOWN = 10
_RAREST_SHOWN = 5
_STATUS_STYLES = {"optimal": "good", "feasible": "good", "infeasible": "bad", "error": "bad"}


def styled(text: str, style: str, color: bool) -> str:
    """Text in a style of the terminal, if `color` is on. The style is a name in `_STYLES`, or ANSI codes."""
    return f"\x1b[{_STYLES.get(style, style)}m{text}\x1b[0m" if color and text else text


def title(puzzle: Puzzle, color: bool) -> list[str]:
    """The lines above a board: the puzzle's name and source, its description, and how its picture was read."""
    name = printable(puzzle.name or "")
    source = printable(puzzle.source or "")
    lines = []
    if name and source:
        lines.append(styled(name, "bold", color) + styled(f"  {source}", "faint", color))
    elif name or source:
        lines.append(styled(name or source, "bold", color))
    description = " ".join((puzzle.description or "").split())
    about = wrap(printable(description)[:1000], 100)
    if puzzle.reading:
        about.append(printable(str(puzzle.reading)))
    return lines + [styled(part, "faint", color) for part in about]


def status_line(result: Result, color: bool) -> list[str]:
    """The lines below a board: the status, the answer in words, how it was found, and any reason."""
    style = "warning" if result.stopped else _STATUS_STYLES.get(result.status, "warning")
    how = styled(f"({_how_found(result)})", "faint", color)
    lines = [f"{styled(result.status, style, color)}: {verdict(result)}  {how}"]
    reason: object = result.reason
    if not reason and result.backend is None:
        reason = result.stats.get("method")
    if reason:
        sentence = printable(str(reason))
        lines += wrap(f"{sentence[0].upper()}{sentence[1:]}.", 100)
    return lines


def _how_found(result: Result) -> str:
    parts = []
    if result.backend:
        parts.append(result.backend)
    elif not result.stopped:
        parts.append("no search needed")
    parts.append(duration(result.seconds))
    left = result.stats.get("variables_after_presolve")
    if left is not None:
        before = int(result.stats.get("variables", 0))
        parts.append(f"presolve left {left} of {before} variables" if int(left) <= before else "after presolve")
    return ", ".join(parts)


def ranking(choices: list[dict[str, Any]]) -> list[str]:
    """The choices of pieces, from the one with the most solutions to the one with the fewest."""
    figures = [name for name in ("count", "distinct") if name in choices[0]]
    lines = ["".join(f"{name:>10}" for name in figures) + "  pieces"]
    for choice in sorted(choices, key=lambda choice: -choice["count"]):
        names = (f"{name}×{copies}" if copies > 1 else name for name, copies in Counter(choice["pieces"]).items())
        lines.append("".join(f"{choice[name]:>10,}" for name in figures) + f"  {printable(' '.join(names)) or 'none'}")
    return lines


def distribution(by_cost: list[dict[str, int]]) -> list[str]:
    """The number of solutions of each cost, with a bar."""
    most = max(row["count"] for row in by_cost)
    cost_width = max(len("cost"), *(len(number(row["cost"])) for row in by_cost))
    count_width = max(len("count"), len(number(most)))
    lines = [f"{'cost':>{cost_width}}  {'count':>{count_width}}"]
    for row in by_cost:
        bar = "#" * ((2 * _LONGEST_BAR * row["count"] + most) // (2 * most))
        lines.append(f"{number(row['cost']):>{cost_width}}  {number(row['count']):>{count_width}}  {bar}".rstrip())
    return lines


def frequencies(by_placements: list[dict[str, Any]], total: int) -> list[str]:
    """The commonest placements and the rarest, each with its share of the solutions."""
    rows = sorted(by_placements, key=lambda row: -row["count"])
    count_width = max(len("count"), *(len(rounded(row["count"])) for row in (rows[0], rows[-1])))

    def line(row: dict[str, Any]) -> str:
        return f"{_share(row['count'], total):>7}  {rounded(row['count']):>{count_width}}  {_placement_in_words(row)}"

    header = f"{'share':>7}  {'count':>{count_width}}  placement"
    left_out = len(rows) - _COMMONEST_SHOWN - _RAREST_SHOWN
    if left_out <= 1:
        return [header, *map(line, rows)]
    gap = f"{'…':>7}  {left_out:,} more, which --json lists"
    return [header, *map(line, rows[:_COMMONEST_SHOWN]), gap, *map(line, rows[-_RAREST_SHOWN:])]


def _share(count: int, total: int) -> str:
    """A percentage that is rounded to neither none nor all."""
    words = f"{count / total:.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(words, words) if 0 < count < total else words


def _placement_in_words(row: dict[str, Any]) -> str:
    if "piece" in row:
        return f"{printable(row['piece'])} on {' '.join(map(position, row['cells']))}"
    named = ((name, value) for name, value in row.items() if name != "count")
    return ", ".join(f"{name} {position(value) if isinstance(value, list) else value}" for name, value in named)
