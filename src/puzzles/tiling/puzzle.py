"""A tiling and its solution."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...core.errors import InputError
from ...core.fields import Position, answer_field, integers
from ...core.lazy import cached_property
from ...core.numbers import counted
from ...core.puzzle import Solution
from . import rules
from .answers import read_drawn, read_started
from .doubts import doubts
from .fields import TilingFields
from .layout import Layout, layout_of, legend_for, started_picture


class Placement(NamedTuple):
    piece: str
    cells: tuple[Position, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Placements(Solution):
    """Where each piece lies. The puzzle's own `placed` pieces come first, and number `given`."""

    placements: tuple[Placement, ...]
    given: int = 0

    def to_dict(self) -> dict[str, Any]:
        return {"placements": [{"piece": name, "cells": list(map(list, at))} for name, at in self.placements]}

    to_json = to_dict  # a position is never too large for JSON

    def first_move(self) -> dict[str, Any]:
        for name, cells in self.placements[self.given :]:
            return {"piece": name, "cells": list(map(list, cells))}
        return {}


class Tiling(TilingFields):
    """A board, flat or solid, and pieces to lay on it."""

    def prepare(self) -> None:
        rules.check_placed(self.layout)
        self.remarks.warnings += doubts(self, self.layout)

    @cached_property
    def layout(self) -> Layout:
        layout = layout_of(self)
        if (picture := started_picture(self)) is None:
            return layout
        return replace(
            layout, placed=(*layout.placed, *read_started(layout, picture, legend_for(self, type(layout.grid))))
        )

    def replay(self, solution: Placements) -> int | None:
        return rules.replay(self.layout, solution.placements)

    def cost_in_words(self, cost: int) -> str:
        return counted(cost, "piece") if self.goal == "fewest-pieces" else f"{counted(cost, 'cell')} left empty"

    def read_solution(self, answer: Any) -> Placements:
        entries = answer_field(answer, "placements")
        if not isinstance(entries, list | tuple) or not all(isinstance(entry, Mapping) for entry in entries):
            return Placements(
                tuple(
                    Placement(*piece)
                    for piece in read_drawn(self.layout, entries, legend_for(self, type(self.layout.grid)))
                )
            )
        placements = []
        for index, entry in enumerate(entries):
            place, cells = f"placements[{index}]", entry.get("cells")
            if "piece" not in entry or not isinstance(cells, list | tuple):
                raise InputError("a placement has a `piece` and a list of `cells`", place)
            placements.append(Placement(str(entry["piece"]), tuple(tuple(integers(at, place)) for at in cells)))
        return Placements(tuple(placements))
