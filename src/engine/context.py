"""What every step of answering a question needs to know."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ..backends.protocol import Backend, Event, Limits
from ..core.puzzle import Puzzle
from ..core.question import Question
from ..core.settings import Settings
from ..encoders.encoding import Encoding
from ..kinds import Kind

if TYPE_CHECKING:
    from ..runtime.checkpoint import Checkpoint

Listener = Callable[[Encoding, Event], None]
"""Hears each event of a search, with the encoding that gives it its meaning."""


class Context(NamedTuple):
    """One question about one puzzle, and the means to answer it."""

    puzzle: Puzzle
    kind: Kind[Any]
    question: Question
    settings: Settings
    backend: Backend | None
    """None for `auto`."""
    limits: Limits
    checkpoint: Checkpoint | None = None
    listener: Listener | None = None
