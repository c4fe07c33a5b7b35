"""Each kind of puzzle as a model, with the way back from the model's values."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from .._kernels import Stop
from ..puzzles import Puzzle
from .encoding import Encoding, Shortcuts, Verdict

__all__ = ["Encoding", "Shortcuts", "Verdict", "encode", "encoder_of"]


@cache
def encoder_of(kind: str) -> Callable[[Any, Shortcuts, Stop], Encoding | Verdict]:
    module = import_module(f".{kind.replace('-', '_')}", __name__)
    encoder: Callable[[Any, Shortcuts, Stop], Encoding | Verdict] = module.encode
    return encoder


def encode(puzzle: Puzzle, shortcuts: Shortcuts, stop: Stop) -> Encoding | Verdict:
    return encoder_of(puzzle.kind)(puzzle, shortcuts, stop)
