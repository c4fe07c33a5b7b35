"""A tiling and its solution."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

from propcache import cached_property

from ...changes import in_first_reading
from ...core.errors import InputError, Violation
from ...core.fields import answer_field
from ...core.masks import refuse_array_like_board, refuse_booleans
from ...core.numbers import counted
from ...pieces import Placement, Placements, read_placements
from ...pieces.diagnostics import refuse_fields_as_pieces
from ...render.words import rule_in_words
from .answers import read_drawn, read_started
from .checks import check
from .fields import TilingFields
from .labels import refuse_labels_as_position
from .layout import Layout, layout_of, legend_for, started_picture
from .replay import Referee

_COSTS_IN_WORDS = {
    "fewest-pieces": ("piece", ""),
    "most-cells": ("cell", " left empty"),
    "most-pieces": ("piece", " left over"),
}


class Tiling(TilingFields):
    """A board, flat or solid, and pieces to lay on it."""

    counts_by: ClassVar[dict[str, Callable[[Any], tuple[str, ...]]]] = {"pieces": Placements.names}

    def __init__(self, /, **fields: Any) -> None:
        refuse_fields_as_pieces(fields.get("pieces"), TilingFields.model_fields)
        lists = [field for field in ("blocked", "optional") if field in fields]
        for field in lists:
            refuse_booleans(fields[field], field)
            refuse_labels_as_position(fields[field], fields.get("labels"), field)
        super().__init__(**fields)
        for field in lists:
            refuse_array_like_board(fields[field], self.layout.cells.shape, field)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Self:
        """A generated challenge keeps the reading in which its one solution was proved."""
        if fields.get("difficulty") is not None and fields.get("expect"):
            return in_first_reading(lambda own: cls(**own), fields)
        return cls(**fields)

    def prepare(self) -> None:
        try:
            if self.layout.placed:
                self.referee.lay(self.layout.placed)
        except Violation as violation:
            raise InputError(str(violation), "placed") from None
        check(self, self.layout)

    @cached_property
    def layout(self) -> Layout:
        layout = layout_of(self)
        if (picture := started_picture(self)) is None:
            return layout
        return replace(
            layout, placed=(*layout.placed, *read_started(layout, picture, legend_for(self, type(layout.grid))))
        )

    @cached_property
    def referee(self) -> Referee:
        return Referee(self.layout)

    def replay(self, solution: Placements) -> int | None:
        return self.referee.replay(solution.placements)

    def cost_in_words(self, cost: int) -> str:
        if self.goal not in _COSTS_IN_WORDS:
            return super().cost_in_words(cost)
        noun, ending = _COSTS_IN_WORDS[self.goal]
        return counted(cost, noun) + ending

    def conditions(self) -> list[str]:
        said = {f"the goal is {self.goal}": self.goal != "fill", "the board wraps around": self.wrap}
        rules = [rule_in_words(rule.title) for rule in self.layout.rules]
        return [words for words, holds in said.items() if holds] + rules

    def read_solution(self, answer: Any) -> Placements:
        entries = answer_field(answer, "placements")
        if listed := read_placements(entries):
            return listed
        drawn = read_drawn(self.layout, entries, legend_for(self, type(self.layout.grid)))
        return Placements(tuple(Placement(*piece) for piece in drawn))
