"""Runs `analyze`, on problems or over a range of sizes."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from .. import caps, render
from ..errors import InputError, XominoError, quoted
from ..puzzles import Puzzle
from ..puzzles.flip import Flip
from ..render import analysis as shown
from ..render.scene import flowed
from ..render.words import number
from ..tasks.analysis import Analysis, analyze
from .options import Fields
from .session import Session, check_writable

_MOST_SIZES = 40_000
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
    caps.enforce(len(rows) * len(columns or [0]), _MOST_SIZES, "sizes", "--size")
    overrides = replace(fields, size=None).overrides()
    for size in ((r, c) for r in rows for c in columns or [r]):
        yield Flip(**overrides, size=size)._loaded_from("x".join(map(str, size)))


def run(
    session: Session,
    puzzles: Iterable[Puzzle],
    is_sweep: bool,
    picture: Path | None,
    table: Path | None,
    **wanted: bool | float | None,
) -> int:
    if picture:
        render.check_picture_path(picture)
    check_writable(picture)
    check_writable(table)
    kept: list[Analysis] = []
    for puzzle in puzzles:
        try:
            analysis = analyze(puzzle, patterns=not is_sweep, **wanted)  # type: ignore[arg-type]
        except XominoError as error:
            session.complain(error, puzzle.source)
            continue
        if session.as_json:
            session.print_json(analysis.to_dict())
        elif not is_sweep:
            session.print_text(shown.describe(analysis, session.color))
        if picture or table or (is_sweep and not session.as_json):
            kept.append(analysis)
    if is_sweep and kept and not (session.as_json or picture):
        print("\n".join(_tabulated(kept)))
    if table:
        from ..tasks.report import csv_cell

        with table.open("w", newline="", encoding="utf-8") as file:
            rows = (
                [
                    each.puzzle.source,
                    *(*each.puzzle.game.lights.shape, None)[:2],
                    *(getattr(each, name) for name in _COLUMNS),
                ]
                for each in kept
            )
            csv.writer(file).writerows(
                [["source", "rows", "columns", *_COLUMNS], *(map(csv_cell, row) for row in rows)]
            )
    if picture and kept:
        render.save(shown.heat_map(kept) if is_sweep else flowed([shown.draw(each) for each in kept[:20]], 0), picture)
    return session.status


def _tabulated(sweep: list[Analysis]) -> list[str]:
    columns = [name for name in _COLUMNS if any(getattr(each, name) is not None for each in sweep)]

    def cell(value: int | None) -> str:
        if isinstance(value, bool) or value is None:
            return {True: "yes", False: "no", None: ""}[value]
        return number(value) if value < 10**15 else f"about 10^{round(value.bit_length() * 0.30103)}"

    rows = [["size", *(name.replace("_", " ") for name in columns)]]
    rows += ([each.puzzle.source or "", *(cell(getattr(each, name)) for name in columns)] for each in sweep)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(text.rjust(width) for text, width in zip(row, widths, strict=True)) for row in rows]
