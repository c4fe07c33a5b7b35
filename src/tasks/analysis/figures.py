"""What an analysis has found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ...core.fields import Array
from ...core.numbers import json_safe
from ...core.result import heading
from ...puzzles.flip.puzzle import Flip

_PLAIN_FIELDS = (
    "lights",
    "buttons",
    "states",
    "rank",
    "nullity",
    "quiet_patterns",
    "parity_fixed",
    "solvable_one_in",
    "reversible",
    "lightest_quiet",
    "worst_case",
    "distribution",
)


@dataclass(repr=False)
class Figures:
    """The fields are those of `xomino analyze --json`; docs/reference/results.md describes each."""

    puzzle: Flip
    lights: int
    buttons: int
    states: int
    rank: int | None
    nullity: int | None
    quiet_patterns: int
    parity_fixed: bool
    solvable_one_in: int
    patterns: list[Array] = field(default_factory=list)
    has_all_patterns: bool = True
    lightest_quiet: int | None = None
    lightest_pattern: Array | None = None
    worst_case: int | None = None
    worst_board: Array | None = None
    distribution: list[int] | None = None
    inverse: list[tuple[list[int], Array | None]] | None = None
    chase: list[tuple[Array, Array]] | None = None
    has_whole_chase: bool = True
    seconds: float = 0.0

    @property
    def reversible(self) -> bool:
        """Whether every board is solvable."""
        return self.solvable_one_in == 1

    def to_dict(self) -> dict[str, Any]:
        fields = {"size": list(self.puzzle.game.lights.shape)} | {name: getattr(self, name) for name in _PLAIN_FIELDS}
        fields["patterns"] = [pattern.tolist() for pattern in self.patterns]
        if self.lightest_pattern is not None:
            fields["lightest_pattern"] = self.lightest_pattern.tolist()
        if self.worst_board is not None:
            fields["worst_board"] = self.worst_board.tolist()
        if self.inverse is not None:
            fields["inverse"] = [
                {"light": at if len(at) > 1 else at[0], "presses": None if presses is None else presses.tolist()}
                for at, presses in self.inverse
            ]
        if self.chase is not None:
            fields["chase"] = [{"last_row": last.tolist(), "press": top.tolist()} for last, top in self.chase]
        known = {name: json_safe(value) for name, value in fields.items() if value is not None}
        return heading(self.puzzle) | known | {"seconds": round(self.seconds, 6)}

    def __repr__(self) -> str:
        return f"Analysis(rank={self.rank}, nullity={self.nullity}, worst_case={self.worst_case})"
