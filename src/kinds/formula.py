"""The kind of formulas."""

from __future__ import annotations

from ..encoders.formula.encoder import encode
from ..puzzles.formula.puzzle import Formula
from ..puzzles.formula.text import lines
from .kind import Kind

__all__ = ["KIND", "Formula"]


KIND = Kind(Formula, encode, lines)
