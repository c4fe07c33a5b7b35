"""What a reader has to say about input that it could read."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(slots=True)
class Remarks:
    warnings: list[str] = field(default_factory=list)
    """What looks like a mistake, with its cure."""
    notes: list[str] = field(default_factory=list)
    """What was dropped and how symbols were read, for `--verbose`."""
