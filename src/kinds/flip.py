"""The kind of flip games."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.result import Result
from ..encoders.flip.encoder import encode
from ..puzzles.flip.puzzle import Flip
from ..puzzles.flip.text import lines
from .kind import Kind

if TYPE_CHECKING:
    from ..render.guide import Card, Guide
    from ..render.scene import Scene

__all__ = ["KIND", "Flip"]


def _draw(result: Result) -> Scene:
    from ..puzzles.flip.drawing import draw

    return draw(result)


def _heat_map(result: Result) -> Scene:
    from ..puzzles.flip.heat_map import heat_map

    return heat_map(result)


def _guide(flip: Flip) -> Guide:
    from ..puzzles.flip.guide import guide

    return guide(flip)


def _card(result: Result) -> Card:
    from ..puzzles.flip.guide import card

    return card(result)


KIND = Kind(Flip, encode, lines, _draw, heat_map=_heat_map, guide=_guide, card=_card)
