"""What a benchmark reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Peer:
    """The figure that Xomino's stands beside.

    Attributes:
        name: The program, or the work, that it is of.
        figure: In the unit of its row.
        is_cut_off: Whether the peer had not finished after that time.
        is_baseline: Whether it is only for scale, and no program that a user would pick.
    """

    name: str
    figure: float
    is_cut_off: bool = False
    is_baseline: bool = False


def baseline(name: str, figure: float) -> Peer:
    return Peer(name, figure, is_baseline=True)


@dataclass(frozen=True)
class Row:
    """One line of the benchmarks' page.

    Attributes:
        work: What was measured.
        ours: Xomino's figure.
        peer: The other figure, from the same run.
        target: The least `advantage` that we aim at: 1 / 3 allows three times the peer's time. A run prints each miss.
        unit: Of both figures.
    """

    work: str
    ours: float
    peer: Peer
    target: float = 0
    unit: Literal["seconds", "megabytes", "count"] = "seconds"

    @property
    def advantage(self) -> float:
        """How many times better Xomino's figure is."""
        return self.ours / self.peer.figure if self.unit == "count" else self.peer.figure / self.ours

    @property
    def is_lost(self) -> bool:
        """Whether a user would do better with the peer, by enough to show in two digits."""
        return self.advantage < 1 / 1.05 and not self.peer.is_baseline
