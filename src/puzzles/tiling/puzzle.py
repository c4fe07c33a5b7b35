"""A tiling and its solution."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

from propcache import cached_property

from ...changes import in_first_reading
from ...core.errors import Advice, InputError, Violation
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
    """A tiling or packing puzzle: a board, flat or solid, and pieces to lay on it without overlap.

    Args:
        board: A picture, in which # is a cell, a dot is a gap, and a letter is a color.
        size: In place of `board`: the sides, or a shape such as "hexagon:4".
        pieces: The name of a set, such as "pentominoes", or a list of sets and of pieces with a `shape` and a `count`.
        grid: "square", "hex", "triangle", "spheres", "sticks", "rhombic" or "tetra-octa".
        wrap: Whether opposite edges of the board join.
        orient: How pieces may turn: "free", "rotate" or "fixed".
        blocked: Positions that are taken out of the board.
        optional: Positions that may stay empty.
        labels: A picture with a name for each cell, which then serves as its position.
        placed: Pieces that are on the board already.
        goal: "fill", "pack", "most-cells", "most-pieces", "fewest-pieces" or "cheapest".
        rules: Further rules, such as {"apart": ["A", "B"]}.

    The rarer fields are in docs/kinds/tiling.md. With no `pieces` it serves only as an outline for `generate`, and with
    no board only for `solve` with `smallest_box`.

    Raises:
        InputError: If a field is malformed, has no effect, or can be read in two ways.

    Example:
        >>> import xomino
        >>> tiling = xomino.Tiling(size=[2, 4], pieces=[{"shape": "##", "count": "any"}])
        >>> xomino.count(tiling).count
        5
    """

    counts_by: ClassVar[dict[str, Callable[[Any], tuple[str, ...]]]] = {"pieces": Placements.names}

    def __init__(self, /, **fields: Any) -> None:
        if "copies" in fields:  # which is a flag of the command, and a field of a request
            cause = 'give the pieces a `count` instead, as in pieces = [{ set = "dominoes", count = "any" }]'
            raise InputError(cause, "copies", code="unknown-name")
        refuse_fields_as_pieces(fields.get("pieces"), TilingFields.model_fields)
        lists = [field for field in ("blocked", "optional") if field in fields]
        for field in lists:
            refuse_booleans(fields[field], field)
            refuse_labels_as_position(fields[field], fields.get("labels"), field)
        super().__init__(**fields)
        for field in lists:
            # An outline has no layout yet, so there any array of 0 and 1 may be a mask.
            shape = self.layout.cells.shape if self.is_whole else getattr(fields[field], "shape", (0, 0))
            refuse_array_like_board(fields[field], shape, field)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Self:
        """The tiling of a problem file. A generated challenge keeps the reading in which it was proved unique."""
        if fields.get("difficulty") is not None and fields.get("expect"):
            return in_first_reading(lambda own: cls(**own), fields)
        return cls(**fields)

    @property
    def has_board(self) -> bool:
        return any(field is not None for field in (self.board, self.size, self.labels, started_picture(self)))

    @property
    def is_whole(self) -> bool:
        return self.has_board and "pieces" in self.model_fields_set

    def check_whole(self) -> None:
        if "pieces" not in self.model_fields_set:
            cause = "this is missing; `generate` can cut some from the board"
            raise InputError(cause, "pieces", self.source, code="missing")
        if not self.has_board:
            cause = "a tiling needs `board` or `size`" + Advice("; --smallest-box finds one for the pieces")
            raise InputError(cause, source=self.source, code="missing")

    def prepare(self) -> None:
        if self.has_board != ("pieces" in self.model_fields_set):
            return  # an outline to cut, or pieces to find a box for
        try:
            if self.layout.placed:
                self.referee.lay(self.layout.placed)
        except Violation as violation:
            raise InputError(str(violation), "placed") from None
        check(self, self.layout)

    @cached_property
    def layout(self) -> Layout:
        self.check_whole()
        layout = layout_of(self)
        picture = started_picture(self)
        if picture is None:
            return layout
        started = read_started(layout, picture, legend_for(self, type(layout.grid)))
        return replace(layout, placed=(*layout.placed, *started))

    @cached_property
    def referee(self) -> Referee:
        return Referee(self.layout)

    def replay(self, solution: Placements) -> int | None:
        return self.referee.replay(solution.placements)

    @property
    def placed_count(self) -> int:
        return len(self.layout.placed)

    def keeping(self, indices: Sequence[int]) -> Self:
        # The fields are not read again, since the picture of the pieces that are down may also be that of the board.
        fewer = self.model_construct(**self._given())
        fewer.__dict__["layout"] = replace(self.layout, placed=tuple(self.layout.placed[index] for index in indices))
        return fewer

    def cost_in_words(self, cost: int) -> str:
        if not self.has_board:  # of the smallest box
            return counted(cost, "cell")
        if self.goal not in _COSTS_IN_WORDS:
            return super().cost_in_words(cost)
        noun, ending = _COSTS_IN_WORDS[self.goal]
        return counted(cost, noun) + ending

    def conditions(self) -> list[str]:
        conditions = []
        if self.goal != "fill":
            conditions.append(f"the goal is {self.goal}")
        if self.wrap:
            conditions.append("the board wraps around")
        return conditions + [rule_in_words(rule.title) for rule in self.layout.rules]

    def read_solution(self, answer: Any) -> Placements:
        entries = answer_field(answer, "placements")
        listed = read_placements(entries)
        if listed is not None:
            return listed
        drawn = read_drawn(self.layout, entries, legend_for(self, type(self.layout.grid)))
        return Placements(tuple(Placement(*piece) for piece in drawn))
