"""A puzzle or a result as a scene with its captions."""

from __future__ import annotations

from ..core.display import Subject
from ..core.puzzle import Puzzle
from ..core.result import Result
from ..render.bars import bar_chart
from ..render.guide import Card, Guide
from ..render.palette import INK
from ..render.scene import Scene, caption, flowed, monospaced, padded
from ..render.svg import svg_of
from ..render.words import verdict
from .registry import kind_named
from .text import board


def body(result: Result) -> Scene:
    """The kind's own drawing of a result. A kind that has none gets a picture of its text."""
    draw_kind = kind_named(result.kind).draw
    if draw_kind is None:
        return monospaced(board(result, color=False))
    return draw_kind(result)


def card_of(result: Result) -> Card:
    """The pictures of a result in a booklet."""
    card = kind_named(result.kind).card
    return card(result) if card else Card(body(result))


def guide_of(puzzle: Puzzle) -> Guide:
    """How to play a puzzle."""
    guide = kind_named(puzzle.kind).guide
    if guide:
        return guide(puzzle)
    conditions = (f"{words[:1].upper()}{words[1:]}." for words in puzzle.conditions())
    return Guide(("Solve the puzzle on each card.", *conditions))


def _picture(result: Result) -> Scene:
    heat_map = kind_named(result.kind).heat_map
    if result.by_placements and heat_map:
        return heat_map(result)
    return bar_chart(result.by_cost) if result.by_cost else body(result)


def captioned(subject: Puzzle | Result, words: str | None = None) -> Scene:
    """A drawing with the puzzle's name above it, and below it `words`, or by default a result's verdict.

    A count by cost is drawn as a bar chart, and one by placements as a heat map.
    """
    result = subject if isinstance(subject, Result) else Result(subject, "unknown")
    picture = _picture(result) if subject is not result or result.puzzle.is_whole else caption("", 0)  # no box
    width = max(picture.width, 260)
    if words is None and isinstance(subject, Result):
        words = f"{verdict(result)}: {result.reason}" if result.reason else verdict(result)
    # A count that lost digits would be wrong, so it is never cut short, and has room for digits' greater width.
    below = caption(words or "", 0.93 * width, is_whole=True) if result.count else caption(words or "", width)
    return flowed([caption(result.puzzle.name or "", width, 16, INK), picture, below], 0, 10)


def draw(subject: Puzzle | Result, words: str | None = None) -> Scene:
    """A whole picture: the captioned drawing, with a margin."""
    return padded(captioned(subject, words))


def to_svg(subject: Subject) -> str:
    assert isinstance(subject, Puzzle | Result)
    return svg_of(draw(subject))
