"""Runs `analyze`, on problems or over a range of sizes."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import StringIO
from math import inf, log
from pathlib import Path
from typing import Any, NamedTuple

from .._kernels import Stop, Stopped
from ..core import caps
from ..core.errors import InputError, XominoError, quoted
from ..core.numbers import rounded
from ..core.puzzle import Puzzle
from ..puzzles.flip.puzzle import Flip
from ..render.files import format_of, save
from ..render.scene import Scene, flowed
from ..render.words import csv_cell
from ..runtime.output import write_file
from ..runtime.watchdog import restart_clock
from ..tasks.analysis import analyze
from ..tasks.analysis import showing as shown
from .options import Fields
from .outputs import check_output
from .session import INTERRUPTED, Session

_MOST_DRAWN = 20
_COLUMNS = ("rank", "nullity", "quiet_patterns", "solvable_one_in", "parity_fixed", "worst_case")


def swept(fields: Fields, all_rectangles: bool) -> Iterator[Puzzle]:
    """`1..9` is the squares, or for a heat map all rectangles of such sides; `1..9x5` has a range for each side."""
    match = re.fullmatch(r"([0-9]{1,6})(?:\.\.([0-9]{1,6}))?(?:x([0-9]{1,6})(?:\.\.([0-9]{1,6}))?)?", fields.size or "")
    if not match:
        raise InputError(f"a sweep needs a range such as 1..60 or 1..12x1..12, not {quoted(fields.size)}", "--size")
    rows = range(int(match[1]), int(match[2] or match[1]) + 1)
    columns = range(int(match[3]), int(match[4] or match[3]) + 1) if match[3] else rows if all_rectangles else None
    if not rows or not rows.start or (columns is not None and not (columns and columns.start)):
        raise InputError("a range runs from a size of at least 1 to a larger one", "--size")
    caps.enforce(len(rows) * len(columns or [0]), caps.SWEPT_SIZES, "sizes", "--size")
    overrides = replace(fields, size=None).overrides()
    if "vary" in overrides:
        raise InputError("a sweep varies only the size", "--states")
    for size in ((r, c) for r in rows for c in columns or [r]):
        yield Flip(**overrides, size=size)._loaded_from("x".join(map(str, size)))


class Line(NamedTuple):
    """What a table keeps of an analysis."""

    source: str
    shape: tuple[int, ...]
    states: int
    figures: dict[str, int | None]


def run(
    session: Session, puzzles: Iterable[Puzzle], is_sweep: bool, picture: Path | None, table: Path | None, **wanted: Any
) -> int:
    """A sweep has one time limit for all its sizes, and shows those that it reached."""
    format = format_of(picture) if picture else ""
    check_output(picture)
    check_output(table, ".csv")
    lines, drawn, stop = list[Line](), list[Scene](), Stop((is_sweep and wanted["time_limit"]) or inf)
    try:
        for puzzle in puzzles:
            try:
                analysis = analyze(puzzle, stop=stop, patterns=not is_sweep, **wanted)
                if session.as_json:
                    session.print_json(analysis.to_dict())
                elif not is_sweep:
                    session.print_text(shown.describe(analysis, session.color))
                if picture and not is_sweep and len(drawn) < _MOST_DRAWN:
                    drawn.append(shown.draw(analysis))
            except (XominoError, Stopped, MemoryError) as error:
                if not isinstance(error, XominoError):
                    error = session.watchdog.reached(error, puzzle.source)
                session.complain(error, puzzle.source)
                if stop.is_set():
                    break
                continue
            figures = {name: getattr(analysis, name) for name in _COLUMNS}
            lines.append(Line(puzzle.source or "", _size_of(analysis.puzzle), analysis.states, figures))
    except KeyboardInterrupt:
        session.earn(INTERRUPTED)
    except (Stopped, MemoryError) as cause:  # while a sweep built its next game
        session.complain(session.watchdog.reached(cause))
    restart_clock(len(lines))
    is_partial = session.status == INTERRUPTED
    if is_sweep and lines and not (session.as_json or picture):
        print("\n".join(_tabulated(lines)))
    if table and lines:
        write_file(table, _csv_of(lines), is_partial)
    if picture and lines:
        nullities = {line.shape: log((line.figures["quiet_patterns"] or 0) + 1, line.states) for line in lines}
        save(shown.heat_map(nullities) if is_sweep else flowed(drawn, 0), picture, format, is_partial)
    return session.status


def _size_of(flip: Flip) -> tuple[int, ...]:
    return flip.size if isinstance(flip.size, tuple) else flip.game.lights.shape


def _csv_of(lines: list[Line]) -> str:
    rows = ([line.source, *(*line.shape, None)[:2], *line.figures.values()] for line in lines)
    text = StringIO()
    csv.writer(text).writerows([["source", "rows", "columns", *_COLUMNS], *(map(csv_cell, row) for row in rows)])
    return text.getvalue()


def _tabulated(lines: list[Line]) -> list[str]:
    columns = [name for name in _COLUMNS if any(line.figures[name] is not None for line in lines)]

    def cell(value: int | None) -> str:
        if isinstance(value, bool) or value is None:
            return {True: "yes", False: "no", None: ""}[value]
        return rounded(value)

    rows = [["size", *(name.replace("_", " ") for name in columns)]]
    rows += ([line.source, *(cell(line.figures[name]) for name in columns)] for line in lines)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(text.rjust(width) for text, width in zip(row, widths, strict=True)) for row in rows]
