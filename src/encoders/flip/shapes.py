"""A flip game with pieces. A variable says how many pieces of a class lie in one place, since equal ones may stack.

Each class has a linear row that counts its pieces, and each light that matters has an equation.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..._kernels import Stop
from ...core.fields import Position
from ...model import Array, Equations, Linear, Model, Rows
from ...pieces import Placement, Placements
from ...puzzles.flip.game import Game
from ...puzzles.flip.wiring import Links
from ...puzzles.tiling.layout import Layout
from ..encoding import Encoding, Shortcuts, Verdict
from ..tiling.inventory import Inventory
from ..tiling.placements import PlacementFinder
from .equations import right_hand_sides, structure_of, with_moduli


class ShapesEncoding(Encoding):
    exhausted = "a complete search found no way to lay the pieces"

    def __init__(self, game: Game, inventory: Inventory, positions: Array, placements: list[Array]) -> None:
        self._inventory = inventory
        self._positions = positions
        self._cells = Rows.stacked(list(map(Rows.of_table, placements)), len(positions))
        ways = np.array(list(map(len, placements)), np.int64)
        self._class_of = np.repeat(np.arange(len(placements)), ways)
        counts = np.array([piece_class.least for piece_class in inventory.classes], np.int64)

        # To the equations, a placement is a button.
        lights = np.ravel_multi_index(tuple(positions.T), game.lights.shape)[self._cells.columns]
        wiring = Links(self._cells.row_of_entries(), lights, self._cells.coefficients)
        game = replace(game, wiring=wiring, button_shape=(self._cells.height,), locked=None)
        structure = structure_of(game)
        upper = np.append(counts[self._class_of], structure.upper[self._cells.height :])
        model = Model(
            upper,
            Equations(structure.matrix, right_hand_sides(game, structure), game.states),
            linear=Linear(Rows.of_sizes(ways, np.arange(self._cells.height), len(upper)), counts, counts),
        )
        self.model = with_moduli(model, game, structure.watched)

    def _covered(self, variable: int) -> tuple[Position, ...]:
        return tuple(sorted(map(tuple, self._positions[self._cells[variable]].tolist())))

    def decode(self, values: Array) -> Placements:
        chosen = np.repeat(np.arange(self._cells.height), values[: self._cells.height]).tolist()
        return self._inventory.solution(
            (self._inventory.classes[self._class_of[each]], self._covered(each)) for each in chosen
        )

    def placement(self, variable: int) -> dict[str, Any] | None:
        if variable >= self._cells.height:
            return None
        return Placement(self._inventory.classes[self._class_of[variable]].label, self._covered(variable)).to_dict()

    def describe(self, variable: int) -> str:
        if variable == self._cells.height:
            return "the state that all lights end in"
        cells = " ".join(str(list(cell)) for cell in self._covered(variable))
        return f"copies of piece {self._inventory.classes[self._class_of[variable]].label} on {cells}"


def placements_in(game: Game, stop: Stop) -> tuple[Inventory, Array, list[Array]]:
    """The pieces in classes, the lights' positions, and each class's placements as rows of indices into those."""
    assert game.grid is not None
    cells = np.ones(game.lights.shape, bool) if game.holes is None else ~game.holes
    inventory = Inventory(Layout.plain(game.grid, cells, game.pieces))
    finder = PlacementFinder(inventory)
    return inventory, finder.positions, finder.all_placements(stop)


def encode(game: Game, shortcuts: Shortcuts, stop: Stop) -> ShapesEncoding | Verdict:
    inventory, positions, placements = placements_in(game, stop)
    for piece_class, rows in zip(inventory.classes, placements, strict=True):
        if shortcuts and not len(rows):
            return Verdict(f"piece {piece_class.label} fits nowhere on the board")
    return ShapesEncoding(game, inventory, positions, placements)
