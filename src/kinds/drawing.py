"""A puzzle or a result as a scene with its captions."""

from __future__ import annotations

from ..core.display import Subject
from ..core.puzzle import Puzzle
from ..core.result import Result
from ..render.palette import INK
from ..render.scene import Scene, caption, flowed, padded, typed
from ..render.svg import svg_of
from ..render.words import verdict
from .registry import kind_named
from .text import board


def body(result: Result) -> Scene:
    drawer = kind_named(result.kind).draw
    return drawer(result) if drawer else typed(board(result, False))


def captioned(subject: Puzzle | Result, words: str | None = None) -> Scene:
    result = subject if isinstance(subject, Result) else Result(subject, "unknown")
    picture = body(result)
    width = max(picture.width, 260)
    if words is None:
        words = verdict(result) + (f": {result.reason}" if result.reason else "") if subject is result else ""
    return flowed([caption(result.puzzle.name or "", width, 16, INK), picture, caption(words, width)], 0, 10)


def draw(subject: Puzzle | Result, words: str | None = None) -> Scene:
    """`words` stand below it, in place of a result's verdict."""
    return padded(captioned(subject, words))


def to_svg(subject: Subject) -> str:
    assert isinstance(subject, Puzzle | Result)
    return svg_of(draw(subject))
