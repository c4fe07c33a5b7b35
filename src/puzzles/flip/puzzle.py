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
    """A flip game such as Lights Out: each press of a button advances the states of some lights.

    The best answer reaches the goal at the least cost, which by default is the number of presses.

    Args:
        board: A picture of the lights' states, in which _ is a hole.
        size: In place of `board`: the sides, or a shape such as "hexagon:4".
        states: How many states a light has; by default 2.
        rule: Which lights a press changes: "plus" (the default), another named rule, or a picture.
        goal: "off" (the default), "on", "uniform", or a picture.
        wrap: Whether opposite edges of the board join.
        fold: Whether the board is the net of a cube, whose faces join as it folds.
        locked: Buttons that may not be pressed.
        costs: The cost of each button.
        lights: In place of a grid: a list of states, which goes with `buttons` or `edges`.
        buttons: For each button, the lights that it changes.
        edges: Pairs of neighboring lights, or a NetworkX graph.
        grid: "square", "hex", "triangle", "spheres", "rhombic" or "tetra-octa".
        symbols: The board's own symbols, state 0 first.
        pressed: Buttons that were pressed already.
        rules: Which buttons may be pressed together, such as "apart".
        pieces: Shapes to lay on the lights, in place of buttons.

    The rarer fields are in docs/kinds/flip.md.

    Raises:
        InputError: If a field is malformed, has no effect, or can be read in two ways.

    Example:
        >>> import xomino
        >>> flip = xomino.Flip(board=["010", "111", "010"])
        >>> xomino.solve(flip).solution.presses.tolist()
        [[0, 0, 0], [0, 1, 0], [0, 0, 0]]
    """

    def __init__(self, /, **fields: Any) -> None:
        if "blocked" in fields:
            raise InputError("this is for tilings; in a flip game, draw a hole as _", "blocked")
        # A NetworkX graph is known by its attribute `adj`, so that NetworkX need not be imported.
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
        nodes = fields.get("nodes")
        if isinstance(nodes, list | tuple):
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
        conditions = []
        if isinstance(game.goal, np.ndarray) or game.goal != 0:
            conditions.append(f"the goal is {self._goal_in_words()}")
        if self.rule not in (None, "plus") or self.buttons:
            conditions.append(f"the rule of a press is {_named(self.rule, RULES)}")
        if game.states > 2 and game.moduli is None:
            conditions.append(f"a light has {game.states} states")
        if self.wrap:
            conditions.append("the board wraps around")
        if self.fold:
            conditions.append("the board folds into a cube")
        return conditions + [rule_in_words(rule.title) for rule in game.rules]

    def _goal_in_words(self) -> str:
        goal = _named(self.goal, GOALS)
        if goal in GOALS:
            return goal
        state = one_state(self.goal, self.game.legend, symbols_of(self.symbols))
        return goal if state is None else f"state {state} for every light"

    def read_solution(self, answer: Any) -> Presses | Placements:
        if not self.game.pieces:
            return self._read_presses(answer)
        placements = read_placements(answer_field(answer, "placements"))
        if placements is not None:
            return placements
        raise InputError("pieces may overlap, so the answer lists each with its `piece` and `cells`", "placements")

    def _read_presses(self, answer: Any) -> Presses:
        picture = answer_field(answer, "presses")
        game = self.game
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
    """The presses that a picture shows. It may have a title and labels, and an empty cell is no press."""
    if isinstance(picture, str):
        if re.search(r"\[[●·]\]", picture) and re.search(r"[●·](?!\])", picture):
            raise InputError(
                "this is a drawing of the board; give the answer of --json, or 1 for each press", "presses"
            )
        # Imported here, since solving a board needs neither.
        from ...pictures.hints import Hints
        from ...pictures.pasted import find_boards

        typed = legend_on(type(game.grid), legend, ARROWS) if game.grid else legend
        hints = Hints(blank_line="layers" if len(game.button_shape) == 3 else "nothing", size=game.button_shape)
        (board,) = find_boards(picture, typed, hints, None if legend.symbols or typed.by_column else ".")
        picture = board.picture(typed)
    return read_like(picture, game.grid, game.button_shape, legend, "presses", game.holes)


def _named(given: Any, names: Collection[str]) -> str:
    return given if isinstance(given, str) and given in names else "a pattern of its own"
