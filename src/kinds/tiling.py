"""The kind of tilings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._kernels import Stop
from ..core.result import Result
from ..encoders.encoding import Encoding
from ..encoders.tiling.encoder import encode
from ..puzzles.tiling.puzzle import Tiling
from ..puzzles.tiling.text import lines
from .kind import Disassembler, Kind

if TYPE_CHECKING:
    from ..render.guide import Card, Guide
    from ..render.scene import Scene

__all__ = ["KIND", "Tiling"]

_GIANT_SET = 50  # pieces; with fewer, the placements are soon listed, and a complete search stands a chance


def _draw(result: Result) -> Scene:
    from ..puzzles.tiling.drawing import draw

    return draw(result)


def _disassembler(tiling: Tiling) -> Disassembler:
    from ..puzzles.tiling.disassembly import SlidingDisassembler

    return SlidingDisassembler(tiling)


def _heat_map(result: Result) -> Scene:
    from ..puzzles.tiling.heat_map import heat_map

    return heat_map(result)


def _encode_compactly(tiling: Tiling, stop: Stop) -> Encoding | None:
    if len(tiling.layout.pieces) < _GIANT_SET:
        return None
    from ..encoders.tiling.compact import encode_compactly

    return encode_compactly(tiling, stop)


def _guide(tiling: Tiling) -> Guide:
    from ..puzzles.tiling.guide import guide

    return guide(tiling)


def _card(result: Result) -> Card:
    from ..puzzles.tiling.guide import card

    return card(result)


KIND = Kind(
    Tiling,
    encode,
    lines,
    _draw,
    disassembler=_disassembler,
    heat_map=_heat_map,
    guide=_guide,
    card=_card,
    encode_compactly=_encode_compactly,
)
