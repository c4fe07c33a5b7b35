"""Flip games: Lights Out, Merlin and their kin."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, WithJsonSchema

from ..errors import InputError
from . import flip_rules
from .base import AnyCase, Array, Name, Picture, Puzzle, Size, Solution, answer_field
from .flip_game import Game, game_of
from .lights import HOLE, NUMBERS, read_grid, read_list

Button = int | tuple[int, int]


@dataclass(frozen=True, eq=False, slots=True)
class Presses(Solution):
    """How often to press each button: a NumPy array like the board, or a flat one without a grid."""

    presses: Array

    def to_dict(self) -> dict[str, Any]:
        return {"presses": self.presses.tolist()}

    def first_move(self) -> dict[str, Any]:
        if not self.presses.any():
            return {}
        at = [int(index) for index in np.unravel_index((self.presses != 0).argmax(), self.presses.shape)]
        return {"press": at if len(at) == 2 else at[0]}


@dataclass(frozen=True, eq=False, slots=True)
class Certificate:
    """Why a board is unsolvable: no press changes this weighted sum of its lights, and the goal's differs."""

    weights: Array
    modulus: int

    def to_dict(self) -> dict[str, Any]:
        return {"weights": self.weights.tolist(), "modulus": self.modulus}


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

    def __init__(self, /, **fields: Any) -> None:
        if "blocked" in fields:
            raise InputError("this is for tilings; in a flip game, draw a hole as _", "blocked")
        if "graph" in fields and hasattr(fields["graph"], "adj") and "edges" not in fields:
            fields["edges"] = fields.pop("graph")
        if hasattr(fields.get("edges"), "adj"):
            fields = _graph_as_lists(fields)
        super().__init__(**fields)

    def _prepare(self) -> None:
        self.game  # noqa: B018

    @cached_property
    def game(self) -> Game:
        return game_of(self)

    def replay(self, solution: Presses) -> int:
        return flip_rules.replay(self.game, solution.presses)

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


def _graph_as_lists(fields: dict[str, Any]) -> dict[str, Any]:
    """Nodes 0 to n − 1 keep their numbers; any others are numbered in the graph's order."""
    graph = fields["edges"]
    nodes = list(range(len(graph))) if set(graph) == set(range(len(graph))) else list(graph)
    index = {node: number for number, node in enumerate(nodes)}
    lists = {"edges": [[index[a], index[b]] for a, b in graph.edges()]}
    if graph.is_directed():
        fields = {"directed": True} | fields
    for field in ("lights", "goal", "costs"):
        if isinstance(by_node := fields.get(field), dict):
            if missing := [node for node in nodes if node not in by_node]:
                raise InputError(f"node {missing[0]!r} has no value", field)
            lists[field] = [by_node[node] for node in nodes]
    if fields.get("lights") is None:
        starts_off = str(fields.get("goal")).lower() == "on" or fields.get("states") == "unbounded"
        lists["lights"] = [int(not starts_off)] * len(nodes)  # type: ignore[list-item]
    elif len(fields["lights"]) != len(nodes) and not isinstance(fields["lights"], str):
        raise InputError(f"there are {len(fields['lights'])} lights for {len(nodes)} nodes", "lights")
    return fields | lists
