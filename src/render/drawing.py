"""A puzzle or a result as a scene with its captions, and several as a contact sheet."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.kinds import kind_named
from ..core.puzzle import Puzzle
from ..core.result import Result
from . import text
from .palette import INK
from .scene import Scene, caption, flowed, padded, titled, typed
from .svg import svg_of
from .words import verdict


def _body(result: Result) -> Scene:
    drawer = kind_named(result.kind).part("draw")
    scene: Scene = drawer(result) if drawer else typed(text.board(result, False))
    return scene


def _captioned(subject: Puzzle | Result, words: str | None = None) -> Scene:
    result = subject if isinstance(subject, Result) else Result(subject, "unknown")
    body = _body(result)
    width = max(body.width, 260)
    if words is None:
        words = verdict(result) + (f": {result.reason}" if result.reason else "") if subject is result else ""
    return flowed([caption(result.puzzle.name or "", width, 16, INK), body, caption(words, width)], 0, 10)


def draw(subject: Puzzle | Result, words: str | None = None) -> Scene:
    """`words` stand below it, in place of a result's verdict."""
    return padded(_captioned(subject, words))


def to_svg(subject: Puzzle | Result, words: str | None = None) -> str:
    return svg_of(draw(subject, words))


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
