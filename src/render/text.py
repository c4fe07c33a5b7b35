"""The parts of a result's text that all kinds share: its title, and what was proved."""

from __future__ import annotations

from collections import Counter
from textwrap import wrap
from typing import Any

from ..core.puzzle import Puzzle
from ..core.result import Result
from .words import duration, printable, verdict

_STYLES = {"bold": "1", "faint": "2", "good": "1;32", "warning": "1;33", "bad": "1;31", "lit": "33", "mark": "1;36"}
_STATUS_STYLES = {"optimal": "good", "feasible": "good", "infeasible": "bad", "error": "bad"}


def styled(text: str, style: str, color: bool) -> str:
    return f"\x1b[{_STYLES.get(style, style)}m{text}\x1b[0m" if color and text else text


def title(puzzle: Puzzle, color: bool) -> list[str]:
    name, source = printable(puzzle.name or ""), printable(puzzle.source or "")
    line = styled(name or source, "bold", color) + styled(f"  {source}" if name and source else "", "faint", color)
    about = wrap(printable(" ".join((puzzle.description or "").split()))[:1000], 100)
    if puzzle.reading:
        about.append(printable(str(puzzle.reading)))
    return ([line] if line else []) + [styled(part, "faint", color) for part in about]


def status_line(result: Result, color: bool) -> list[str]:
    style = "warning" if result.stopped else _STATUS_STYLES.get(result.status, "warning")
    how = [result.backend or "no search needed" if not result.stopped else result.backend, duration(result.seconds)]
    if (left := result.stats.get("variables_after_presolve")) is not None:
        before = int(result.stats.get("variables", 0))
        how.append(f"presolve left {left} of {before} variables" if int(left) <= before else "after presolve")
    line = f"{styled(result.status, style, color)}: {verdict(result)}"
    lines = [f"{line}  {styled('(' + ', '.join(filter(None, how)) + ')', 'faint', color)}"]
    reason = result.reason or (result.stats.get("method") if result.backend is None else None)
    return lines + (wrap(f"{printable(str(reason))[0].upper()}{printable(str(reason))[1:]}.", 100) if reason else [])


def ranking(choices: list[dict[str, Any]]) -> list[str]:
    """The choices of pieces, from the one with the most solutions to the one with the fewest."""
    figures = [name for name in ("count", "distinct") if name in choices[0]]
    lines = ["".join(f"{name:>10}" for name in figures) + "  pieces"]
    for choice in sorted(choices, key=lambda choice: -choice["count"]):
        names = (name + f"×{copies}" * (copies > 1) for name, copies in Counter(choice["pieces"]).items())
        lines.append("".join(f"{choice[name]:>10,}" for name in figures) + f"  {printable(' '.join(names)) or 'none'}")
    return lines
