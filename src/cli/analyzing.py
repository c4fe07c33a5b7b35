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
from ..tasks.analysis import analyze, showing
from .options import Fields
from .outputs import check_output
from .session import INTERRUPTED, Session

_MOST_DRAWN_ANALYSES = 20
_COLUMNS = ("rank", "nullity", "quiet_patterns", "solvable_one_in", "parity_fixed", "worst_case")
_LIGHTEST = "lightest_quiet"  # a last column, only where it is asked for


def swept(fields: Fields, all_rectangles: bool) -> Iterator[Puzzle]:
    """The flip game of the flags, in each size of the range in `--size`.

    `1..9x5` has a range for each side. `1..9` stands for the squares; or with `all_rectangles`, as a heat map needs,
    for every rectangle with such sides.
    """
    side = r"([0-9]{1,6})(?:\.\.([0-9]{1,6}))?"
    match = re.fullmatch(f"{side}(?:x{side})?", fields.size or "")
    if not match:
        raise InputError(f"a sweep needs a range such as 1..60 or 1..12x1..12, not {quoted(fields.size)}", "--size")
    rows = _side_lengths(match[1], match[2])
    columns: range | None = None  # for squares
    if match[3]:
        columns = _side_lengths(match[3], match[4])
    elif all_rectangles:
        columns = rows
    caps.enforce(len(rows) * len(columns) if columns else len(rows), caps.SWEPT_SIZES, "sizes", "--size")
    overrides = replace(fields, size=None).overrides()
    if "vary" in overrides:
        raise InputError("a sweep varies only the size", "--states")
    for height in rows:
        for width in columns or [height]:
            yield Flip(**overrides, size=(height, width))._loaded_from(f"{height}x{width}")


def _side_lengths(first: str, last: str | None) -> range:
    lengths = range(int(first), int(last or first) + 1)
    if not lengths or lengths.start == 0:
        raise InputError("a range runs from a size of at least 1 to a larger one", "--size")
    return lengths


class TableRow(NamedTuple):
    """What a table keeps of an analysis."""

    source: str
    shape: tuple[int, ...]
    states: int
    figures: dict[str, int | None]


def run(
    session: Session, puzzles: Iterable[Puzzle], is_sweep: bool, picture: Path | None, table: Path | None, **wanted: Any
) -> int:
    """Analyzes each puzzle, writes the table and the picture, and returns the exit status.

    A sweep has one time limit for all its sizes, and shows those that it reached. `wanted` has the keywords of
    `analyze`.
    """
    format = format_of(picture) if picture else ""
    check_output(picture)
    check_output(table, ".csv")
    lines: list[TableRow] = []
    drawn: list[Scene] = []
    sweep_limit = wanted["time_limit"] if is_sweep else None
    columns = (*_COLUMNS, _LIGHTEST) if wanted["lightest"] else _COLUMNS
    stop = Stop(sweep_limit or inf)

    def analyze_one(puzzle: Puzzle) -> TableRow:
        analysis = analyze(puzzle, stop=stop, patterns=not is_sweep, **wanted)
        if session.as_json:
            session.print_json(analysis.to_dict())
        elif not is_sweep:
            session.print_text(showing.describe(analysis, session.color))
        if picture and not is_sweep and len(drawn) < _MOST_DRAWN_ANALYSES:
            drawn.append(showing.draw(analysis))
        figures = {name: getattr(analysis, name) for name in columns}
        return TableRow(puzzle.source or "", _size_of(analysis.puzzle), analysis.states, figures)

    try:
        with session.until_ctrl_c():
            for puzzle in puzzles:
                try:
                    lines.append(analyze_one(puzzle))
                except (XominoError, Stopped, MemoryError) as error:
                    if not isinstance(error, XominoError):
                        error = session.watchdog.reached(error, puzzle.source)
                    session.report_unanswered(error, puzzle.source)
                    if stop.is_set():
                        break
    except (Stopped, MemoryError) as cause:  # while a sweep built its next game
        session.report_unanswered(session.watchdog.reached(cause))
    restart_clock(len(lines))
    is_partial = session.status == INTERRUPTED
    if is_sweep and lines and not (session.as_json or picture):
        print("\n".join(_tabulated(lines)))
    if table and lines:
        write_file(table, _csv_of(lines), is_partial)
    if picture and lines:
        nullities = {line.shape: log((line.figures["quiet_patterns"] or 0) + 1, line.states) for line in lines}
        save(showing.heat_map(nullities) if is_sweep else flowed(drawn, 0), picture, format, is_partial)
    return session.status


def _size_of(flip: Flip) -> tuple[int, ...]:
    return flip.size if isinstance(flip.size, tuple) else flip.game.lights.shape


def _csv_of(lines: list[TableRow]) -> str:
    text = StringIO()
    writer = csv.writer(text)
    writer.writerow(["source", "rows", "columns", *lines[0].figures])
    for line in lines:
        width = line.shape[1] if len(line.shape) > 1 else None
        writer.writerow(map(csv_cell, [line.source, line.shape[0], width, *line.figures.values()]))
    return text.getvalue()


def _tabulated(lines: list[TableRow]) -> list[str]:
    """The lines of a text table, with right-aligned columns and no empty ones."""
    columns = [name for name in lines[0].figures if any(line.figures[name] is not None for line in lines)]

    def cell(value: int | None) -> str:
        if value is None:
            return ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        return rounded(value)

    rows = [["size", *(name.replace("_", " ") for name in columns)]]
    rows += ([line.source, *(cell(line.figures[name]) for name in columns)] for line in lines)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(text.rjust(width) for text, width in zip(row, widths, strict=True)) for row in rows]
