"""The kind of tilings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.result import Result
from ..encoders.tiling.encoder import encode
from ..puzzles.tiling.puzzle import Tiling
from ..puzzles.tiling.text import lines
from .kind import Disassembler, Kind

if TYPE_CHECKING:
    from ..render.scene import Scene

__all__ = ["KIND", "Tiling"]


def _draw(result: Result) -> Scene:
    from ..puzzles.tiling.drawing import draw

    return draw(result)


def _disassembler(tiling: Tiling) -> Disassembler:
    from ..puzzles.tiling.disassembly import SlidingDisassembler

    return SlidingDisassembler(tiling)


def _heat_map(result: Result) -> Scene:
    from ..puzzles.tiling.heat_map import heat_map

    return heat_map(result)


KIND = Kind(Tiling, encode, lines, _draw, disassembler=_disassembler, heat_map=_heat_map)
