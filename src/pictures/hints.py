"""What is known of a pasted text from outside it."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass
from typing import Literal, TypeAlias

Where: TypeAlias = Literal["none", "top", "left", "both"]
"""Where a table has labels."""


@dataclass(frozen=True)
class Hints:
    """What the user said about a text, to settle whatever has two readings."""

    skip_lines: Set[int] = frozenset()
    labels: Where | None = None
    blank_line: Literal["boards", "layers", "nothing"] | None = None
    size: tuple[int, ...] | None = None
    kind: str = ""
    """The kind of puzzle, if it has settings that people put in words."""
    given: Set[str] = frozenset()
    """The fields that the user set, of which the text may therefore speak."""
    has_open_states: bool = False
    """The number of states was not given, so that a header such as 0,1,2,3 may be a row."""
    has_colors: bool = False
    """The pieces may have colors, so that a header such as a,b,c may be a row."""
