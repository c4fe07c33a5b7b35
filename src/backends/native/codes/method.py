"""What the methods that prove a bound have in common."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from ....model import Array
from ...protocol import Limits

Part = tuple[int, int]
"""Which share of the work, and of how many."""


class Best(Protocol):
    """The lightest word so far. Several threads may offer one at once."""

    @property
    def weight(self) -> int:
        """Its weight; or, until there is one, more than any word's."""

    def offer(self, word: Array) -> None: ...


class Method(Protocol):
    """A search that offers light words, and proves step by step that there are no others."""

    name: str

    def seconds_to_prove(self, bound: int) -> float:
        """About how long one core would take until every word that weighs less has been met."""

    def seconds_for_step(self, proved: int, weight: int) -> float:
        """The same for its next step, if this bound is proved already, and the best word has this weight."""

    def step(self, proved: int, best: Best, limits: Limits, progress: Callable[[float], None]) -> int:
        """Gives a bound: no word is lighter than both that and the best word."""

    def search_part(self, bound: int, part: Part, best: Best, limits: Limits) -> None:
        """One share of the search for words below this bound. All shares together meet the lightest."""
