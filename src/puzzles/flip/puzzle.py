"""A flip game and its solution."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from propcache import cached_property

from ...changes import in_first_reading
from ...core.errors import InputError, Violation
from ...core.fields import Array, answer_field
from ...core.masks import refuse_array_like_board, refuse_booleans
from ...core.numbers import EXACT_IN_JSON, counted
from ...core.puzzle import Solution
from ...pictures import Legend, legend_on
from ...pictures.legend import symbols_of
from ...pieces import Placements, read_placements
from ...pieces.diagnostics import refuse_fields_as_pieces
from ...render.words import rule_in_words
from . import graphs, proofs
from .fields import FlipFields
from .game import Game
from .goals import one_state
from .legends import HOLE, NUMBERS
from .pictures import ARROWS, read_like
from .proofs import Certificate
from .reading import GOALS, game_of
from .replay import replay, replay_pieces
from .wiring import RULES

LEVEL_WORDS = "It can be done with"  # how the description of a generated level starts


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
        return {"press": at if len(at) > 1 else at[0]}


class Flip(FlipFields):
    """A board of lights, where each button steps some of them on. The best answer costs the least."""

    def __init__(self, /, **fields: Any) -> None:
        if "blocked" in fields:
            raise InputError("this is for tilings; in a flip game, draw a hole as _", "blocked")
        if "graph" in fields and hasattr(fields["graph"], "adj") and "edges" not in fields:
            fields["edges"] = fields.pop("graph")
        refuse_fields_as_pieces(fields.get("pieces"), FlipFields.model_fields)
        lists = {field: fields[field] for field in ("locked", "pressed") if field in fields}
        for field, given in lists.items():
            refuse_booleans(given, field)
        if hasattr(fields.get("edges"), "adj"):
            fields = graphs.from_networkx(fields)
        elif fields.get("nodes") is not None:
            fields = graphs.by_index(fields)
        super().__init__(**fields)
        for field, given in lists.items():
            refuse_array_like_board(given, self.game.button_shape, field)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Self:
        """The game of a problem file, in which an integer is an index, whatever the nodes' labels are.

        A generated level keeps the reading in which its presses were counted.
        """
        if isinstance(nodes := fields.get("nodes"), list | tuple):
            fields = {**fields, "nodes": graphs.StoredLabels(nodes)}
        if fields.get("expect") and str(fields.get("description")).startswith(LEVEL_WORDS):
            return in_first_reading(lambda own: cls(**own), fields)
        return cls(**fields)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        return self.from_fields({**self._given(), **(update or {})})

    def prepare(self) -> None:
        lights = self.game.lights
        for field, given in (("nodes", self.nodes), ("positions", self.positions)):
            if given is not None and (self.edges is None or len(given) != lights.size):
                raise InputError(f"give `edges`, and one of these for each of the {lights.size} lights", field)

    @cached_property
    def game(self) -> Game:
        return game_of(self)

    def replay(self, solution: Presses | Placements) -> int | None:
        if isinstance(solution, Presses):
            return replay(self.game, solution.presses)
        replay_pieces(self.game, solution.placements)
        return None

    def check_certificate(self, certificate: Certificate) -> str:
        return proofs.explain(self.game, certificate, self.nodes)

    def read_certificate(self, answer: Mapping[str, Any]) -> Certificate:
        game = self.game
        if str(answer.get("modulus")) != str(game.states):
            raise Violation("the certificate's modulus is not the number of states")
        weights = read_like(answer_field(answer, "weights"), game.grid, game.lights.shape, NUMBERS, "weights")
        return Certificate(weights.clip(0) % max(1, game.states), game.states)

    def hint(self, solution: Presses | Placements) -> dict[str, Any]:
        move = solution.first_move()
        return move | {"node": self.nodes[move["press"]]} if move and self.nodes else move

    def cost_in_words(self, cost: int) -> str:
        if self.costs is not None:
            return super().cost_in_words(cost)
        return counted(cost, "button") if self.game.pays_once else counted(cost, "press", "presses")

    def conditions(self) -> list[str]:
        game = self.game
        goal = _named(self.goal, GOALS)
        if goal not in GOALS and (state := one_state(self.goal, game.legend, symbols_of(self.symbols))) is not None:
            goal = f"state {state} for every light"
        said = {
            f"the goal is {goal}": isinstance(game.goal, np.ndarray) or game.goal != 0,
            f"the rule of a press is {_named(self.rule, RULES)}": self.rule not in (None, "plus") or self.buttons,
            f"a light has {game.states} states": game.states > 2 and game.moduli is None,
            "the board wraps around": self.wrap,
        }
        rules = [rule_in_words(rule.title) for rule in game.rules]
        return [words for words, holds in said.items() if holds] + rules

    def read_solution(self, answer: Any) -> Presses | Placements:
        if not self.game.pieces:
            return self._read_presses(answer)
        if placements := read_placements(answer_field(answer, "placements")):
            return placements
        raise InputError("pieces may overlap, so the answer lists each with its `piece` and `cells`", "placements")

    def _read_presses(self, answer: Any) -> Presses:
        picture, game = answer_field(answer, "presses"), self.game
        if not game.button_shape[0] and not len(picture):
            return Presses(np.zeros(0, np.int64))
        try:
            presses = _presses(picture, game, NUMBERS)
        except InputError:
            if not isinstance(picture, str) or not self.symbols:
                raise
            presses = _presses(picture, game, game.legend)
        return Presses(np.where(presses == HOLE, 0, presses))


def _presses(picture: Any, game: Game, legend: Legend) -> Array:
    """A typed answer may have a title and labels. An empty cell of a spreadsheet is no press."""
    if isinstance(picture, str):
        if re.search(r"\[[●·]\]", picture) and re.search(r"[●·](?!\])", picture):
            raise InputError(
                "this is a drawing of the board; give the answer of --json, or 1 for each press", "presses"
            )
        from ...pictures.hints import Hints
        from ...pictures.pasted import find_boards

        typed = legend_on(type(game.grid), legend, ARROWS) if game.grid else legend
        hints = Hints(blank_line="layers" if len(game.button_shape) == 3 else "nothing", size=game.button_shape)
        (board,) = find_boards(picture, typed, hints, None if legend.symbols or typed.by_column else ".")
        picture = board.picture(typed)
    return read_like(picture, game.grid, game.button_shape, legend, "presses", game.holes)


def _named(given: Any, names: Collection[str]) -> str:
    return given if isinstance(given, str) and given in names else "a pattern of its own"
