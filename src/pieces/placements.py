"""Where pieces lie."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..core.errors import InputError
from ..core.fields import Position, integers
from ..core.puzzle import Solution


class Placement(NamedTuple):
    """The name of a piece, and the cells that one copy of it covers."""

    piece: str
    cells: tuple[Position, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"piece": self.piece, "cells": list(map(list, self.cells))}


@dataclass(frozen=True, eq=False, slots=True)
class Placements(Solution):
    """Where each piece lies. The puzzle's own `placed` pieces come first, and number `given`."""

    placements: tuple[Placement, ...]
    given: int = 0

    def to_dict(self) -> dict[str, Any]:
        return {"placements": [{"piece": name, "cells": list(map(list, at))} for name, at in self.placements]}

    to_json = to_dict  # a position is never too large for JSON

    def names(self) -> tuple[str, ...]:
        """The names of the pieces that are used, sorted, once for each copy."""
        return tuple(sorted([name for name, _ in self.placements]))

    def first_move(self) -> dict[str, Any]:
        if len(self.placements) <= self.given:
            return {}
        name, cells = self.placements[self.given]
        return {"piece": name, "cells": list(map(list, cells))}


def read_placements(entries: Any) -> Placements | None:
    """The placements that a JSON list gives. None for anything else, such as a picture."""
    if not isinstance(entries, list | tuple) or not all(isinstance(entry, Mapping) for entry in entries):
        return None
    placements = []
    for index, entry in enumerate(entries):
        place = f"placements[{index}]"
        cells = entry.get("cells")
        if "piece" not in entry or not isinstance(cells, list | tuple):
            raise InputError("a placement has a `piece` and a list of `cells`", place)
        placements.append(Placement(str(entry["piece"]), tuple(tuple(integers(at, place)) for at in cells)))
    return Placements(tuple(placements))
