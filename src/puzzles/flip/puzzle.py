"""Flip games: Lights Out, Merlin and their kin."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, WithJsonSchema

from ...core.errors import InputError, Violation, warn
from ...core.fields import AnyCase, Array, Name, Picture, Size, answer_field
from ...core.numbers import EXACT_IN_JSON, counted
from ...core.puzzle import Puzzle, Solution
from ...pictures.legend import HOLE, NUMBERS, read_grid, read_list
from . import graphs, proofs, rules
from .game import Game, game_of
from .proofs import Certificate

Button = int | tuple[int, int]


@dataclass(frozen=True, eq=False, slots=True)
class Presses(Solution):
    """How often to press each button: a NumPy array like the board, or a flat one without a grid."""

    presses: Array

    def to_dict(self) -> dict[str, Any]:
        return {"presses": self.presses.tolist()}

    def to_json(self) -> dict[str, Any]:
        is_small = self.presses.itemsize == 1 or self.presses.max(initial=0) <= EXACT_IN_JSON
        return self.to_dict() if is_small else Solution.to_json(self)

    def first_move(self) -> dict[str, Any]:
        if not self.presses.any():
            return {}
        at = [int(index) for index in np.unravel_index((self.presses != 0).argmax(), self.presses.shape)]
        return {"press": at if len(at) == 2 else at[0]}


class Flip(Puzzle):
    """A board of lights, where each button steps some of them on. The best answer costs the least."""

    kind: Annotated[Literal["flip"], AnyCase] = "flip"
    board: Picture = Field(default=None, description="Off: 0 . ~ -. On: 1 * # x. Digits are states, and _ is a hole.")
    size: Size | None = Field(default=None, description="Rows and columns, in place of board.")
    symbols: str | tuple[Name, ...] | None = Field(default=None, description="The pictures' symbols, state 0 first.")
    states: int | Annotated[Literal["unbounded"], AnyCase] = Field(2, description="A press adds 1 modulo this.")
    rule: Picture = Field(
        default=None, description="plus, neighbors, king, diagonal, knight, row-column, merlin, or a picture."
    )
    wrap: bool = Field(default=False, description="The edges join, as on a torus.")
    goal: Picture = Field(default=None, description="off, on, uniform, or a picture in which ? is any state.")
    pressed: tuple[Button, ...] | str | int = Field(default=(), description="Buttons that are already pressed.")
    locked: tuple[Button, ...] | str | int = Field(default=(), description="Buttons that may not be pressed.")
    costs: Picture = Field(default=None, description="The cost of each button, in the shape of the answer.")
    lights: Picture = Field(default=None, description="The states of lights that are on no grid.")
    buttons: tuple[tuple[Button, ...], ...] | None = Field(
        default=None, description="For each button, the lights that it changes; [light, amount] adds more than 1."
    )
    edges: Annotated[Any, WithJsonSchema({"type": "array"})] = Field(
        default=None, description="Pairs of neighboring lights. The library also takes a NetworkX graph."
    )
    directed: bool = Field(default=False, description="An edge works only from its first light to its second.")
    nodes: tuple[Any, ...] | None = Field(default=None, description="A label for each light of a graph.")

    def __init__(self, /, **fields: Any) -> None:
        if "blocked" in fields:
            raise InputError("this is for tilings; in a flip game, draw a hole as _", "blocked")
        if "graph" in fields and hasattr(fields["graph"], "adj") and "edges" not in fields:
            fields["edges"] = fields.pop("graph")
        warnings: list[str] = []
        if hasattr(fields.get("edges"), "adj"):
            fields, warnings = graphs.from_networkx(fields)
        elif fields.get("nodes") is not None:
            fields = graphs.by_index(fields)
        super().__init__(**fields)
        for warning in warnings:
            self.warn(warning)
            warn(warning)

    def prepare(self) -> None:
        lights = self.game.lights
        if self.nodes is not None and (self.edges is None or len(self.nodes) != lights.size):
            raise InputError(f"give `edges`, and a label for each of the {lights.size} lights", "nodes")

    @cached_property
    def game(self) -> Game:
        return game_of(self)

    def replay(self, solution: Presses) -> int:
        return rules.replay(self.game, solution.presses)

    def check_certificate(self, certificate: Certificate) -> str:
        return proofs.explain(self.game, certificate, self.nodes)

    def read_certificate(self, answer: Mapping[str, Any]) -> Certificate:
        game = self.game
        if str(answer.get("modulus")) != str(game.states):
            raise Violation("the certificate's modulus is not the number of states")
        weights = (read_grid if game.lights.ndim == 2 else read_list)(
            answer_field(answer, "weights"), NUMBERS, "weights"
        )
        return Certificate(weights.clip(0) % max(1, game.states), game.states)

    def hint(self, solution: Presses) -> dict[str, Any]:
        move = solution.first_move()
        return move | {"node": self.nodes[move["press"]]} if move and self.nodes else move

    def cost_in_words(self, cost: int) -> str:
        return counted(cost, "press", "presses") if self.costs is None else super().cost_in_words(cost)

    def read_solution(self, answer: Any) -> Presses:
        read = read_grid if len(self.game.button_shape) == 2 else read_list
        picture = answer_field(answer, "presses")
        if not self.game.button_shape[0] and not len(picture):
            return Presses(np.zeros(0, np.int64))
        try:
            presses = read(picture, NUMBERS, "presses")
        except InputError:
            if not isinstance(picture, str) or not self.symbols:
                raise
            presses = read(picture, self.game.legend, "presses")
        return Presses(np.where(presses == HOLE, 0, presses))
