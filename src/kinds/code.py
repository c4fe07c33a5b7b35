"""The kind of codes."""

from __future__ import annotations

from ..encoders.code.encoder import encode
from ..puzzles.code.puzzle import Code
from .kind import Kind

__all__ = ["KIND", "Code"]

KIND = Kind(Code, encode)
