"""The kind of edge-matching puzzles."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.result import Result
from ..encoders.edges.encoder import encode
from ..puzzles.edges.puzzle import EdgeMatching
from ..puzzles.edges.text import lines
from .kind import Kind

if TYPE_CHECKING:
    from ..render.guide import Card, Guide
    from ..render.scene import Scene

__all__ = ["KIND", "EdgeMatching"]


def _draw(result: Result) -> Scene:
    from ..puzzles.edges.drawing import draw

    return draw(result)


def _heat_map(result: Result) -> Scene:
    from ..puzzles.edges.drawing import heat_map

    return heat_map(result)


def _guide(puzzle: EdgeMatching) -> Guide:
    from ..puzzles.edges.guide import guide

    return guide(puzzle)


def _card(result: Result) -> Card:
    from ..puzzles.edges.guide import card

    return card(result)


KIND = Kind(EdgeMatching, encode, lines, _draw, heat_map=_heat_map, guide=_guide, card=_card)
