"""A flip game as arrays."""

from __future__ import annotations

from dataclasses import dataclass

from ...core.fields import Array
from ...geometry import Grid
from ...pictures import Legend
from ...pieces import Shape
from .rules import Rule
from .wiring import Links, Offsets


@dataclass(eq=False, slots=True)
class Game:
    """A flip game after reading. None stands for no holes, no free lights, nothing pressed, and so on.

    A *hole* is a position with no light. A *free* light may end in any state.
    """

    states: int  # 0 for counters that never wrap; with `moduli`, their least common multiple
    legend: Legend
    grid: Grid | None  # None for lights in a list
    lights: Array  # before `pressed`, and 0 at a hole
    holes: Array | None
    goal: Array | int | None  # None for `uniform`
    free: Array | None
    wiring: Offsets | Links  # from a button to the lights that it changes
    wrap: bool  # of the offsets
    button_shape: tuple[int, ...]
    is_merlin: bool = False
    pressed: Array | None = None
    locked: Array | None = None  # holes too, on a grid
    costs: Array | None = None
    pays_once: bool = False  # a button, however often it is pressed
    moduli: Array | None = None  # each light's number of states, where they differ
    rules: tuple[Rule, ...] = ()
    pieces: tuple[Shape, ...] = ()  # which are laid in place of any presses

    @property
    def variations(self) -> list[str]:
        """The fields that make this more than a linear game, in which presses add up and each has its cost."""
        used = {
            "`rules`": self.rules,
            "`pieces`": self.pieces,
            "mixed `states`": self.moduli is not None,
            "buttons as the `objective`": self.pays_once and self.states != 2,
        }
        return [name for name, is_used in used.items() if is_used]
