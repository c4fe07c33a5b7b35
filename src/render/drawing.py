"""A puzzle or a result as a scene with its captions, and several as a contact sheet."""

from __future__ import annotations

from collections.abc import Sequence

from ..engine.result import Result
from ..puzzles import Puzzle
from . import coin_drawing, cover_text, flip_drawing, tiling_drawing
from .palette import INK
from .scene import Label, Scene, caption, flowed, padded, titled
from .words import verdict


def _cover(result: Result) -> Scene:
    table = result.puzzle.table  # type: ignore[attr-defined]
    lines = cover_text.chosen(result) or [f"{len(table.names):,} items and {len(table.options):,} options"]
    columns = []
    for first in range(0, len(lines), 30):
        part = [line.strip()[:100] for line in lines[first : first + 30]]
        columns.append(Scene(7.6 * max(map(len, part)), 19 * len(part)))
        columns[-1].add(*(Label(0, 19 * index + 9, line, anchor="start") for index, line in enumerate(part)))
    return flowed(columns, 1000, 24)


def _body(result: Result) -> Scene:
    drawers = {"flip": flip_drawing.draw, "tiling": tiling_drawing.draw, "cover": _cover}
    return drawers.get(result.kind, coin_drawing.draw)(result)


def _captioned(subject: Puzzle | Result) -> Scene:
    result = subject if isinstance(subject, Result) else Result(subject, "unknown")
    body = _body(result)
    width = max(body.width, 260)
    words = verdict(result) + (f": {result.reason}" if result.reason else "") if subject is result else ""
    return flowed([caption(result.puzzle.name or "", width, 16, INK), body, caption(words, width)], 0, 10)


def draw(subject: Puzzle | Result) -> Scene:
    return padded(_captioned(subject))


def contact_sheet(results: Sequence[Result]) -> Scene:
    if len(results) == 1:
        return draw(results[0])
    is_one_puzzle = all(result.puzzle is results[0].puzzle for result in results)
    panels = [
        titled(_body(result), f"{index}" + (f": {verdict(result)}" if result.objective is not None else ""))
        if is_one_puzzle
        else _captioned(result)
        for index, result in enumerate(results, 1)
    ]
    width = max(
        1.3 * sum((panel.width + 24) * (panel.height + 24) for panel in panels) ** 0.5, 2 * panels[0].width + 24
    )
    heading = caption((results[0].puzzle.name or "") * is_one_puzzle, width, 16, INK)
    return padded(flowed([heading, flowed(panels, width, 24)], 0, 10))
