"""Tells which boards of a flip game are equivalent: some symmetry of the whole game maps one to the other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from math import prod
from typing import Any

import networkx as nx
import numpy as np

from ...core import caps
from ...core.fields import Array
from ...puzzles.flip.boards import states_of
from ...puzzles.flip.replay import felt_by_buttons
from ...puzzles.flip.rules import Limit
from ...puzzles.flip.wiring import Links
from .flips import BoardMaker

_MOST_SHIFTS = 64  # with more states than this, boards that differ by a step of all lights count as different


class BoardClasses:
    """Gives each board a key, which is equal for equivalent boards.

    On a grid the key is the board's least image under the symmetries. Elsewhere the game and its board become a
    labeled graph, and the key numbers the isomorphism classes of the graphs seen so far.
    """

    def __init__(self, boards: BoardMaker) -> None:
        self._boards = boards
        self._game = game = boards.game
        shape = game.lights.shape
        self._is_cell = np.ones(shape, bool) if game.holes is None else ~game.holes
        self._is_watched = self._is_cell if game.free is None else self._is_cell & ~game.free
        # What sets each light and each button apart, besides the wiring.
        fixed = game.goal if game.states else game.lights
        of_lights = (
            self._is_cell,
            self._is_watched,
            np.where(self._is_watched, fixed if fixed is not None else 0, 0),
            states_of(game),
        )
        self._lights = np.column_stack([np.broadcast_to(each, shape).ravel() for each in of_lights])
        limits = [rule.buttons for rule in game.rules if isinstance(rule, Limit)]
        of_buttons = (0 if game.locked is None else game.locked, 1 if game.costs is None else game.costs, *limits)
        self._buttons = np.column_stack([np.broadcast_to(each, game.button_shape).ravel() for each in of_buttons])
        self._symmetries = self._grid_symmetries() if game.grid else None
        self._graphs: dict[str, list[Any]] = defaultdict(list)

    def key(self, board: Array) -> Hashable:
        """Where any one state may be the goal, stepping all the lights alike is a symmetry too."""
        game = self._game
        can_shift = game.goal is None and 0 < game.states <= _MOST_SHIFTS
        shifts = range(game.states if can_shift else 1)
        variants = [(board + shift) % states_of(game) if shift else board for shift in shifts]
        return frozenset(self._canonical(np.where(self._is_watched, each, 0).astype(np.int64)) for each in variants)

    def _canonical(self, board: Array) -> Hashable:
        if self._symmetries is not None:
            return min(bytes(image) for image in board[self._is_cell][self._symmetries])
        graph = self._graph(board)
        # Isomorphic graphs have equal hashes, so the slow exact test is needed only among those.
        graph_hash = nx.weisfeiler_lehman_graph_hash(graph, node_attr="mark")
        known = self._graphs[graph_hash]
        for index, other in enumerate(known):
            if nx.vf2pp_is_isomorphic(graph, other, "mark"):
                return graph_hash, index
        known.append(graph)
        return graph_hash, len(known) - 1

    def _grid_symmetries(self) -> Array:
        """The board's symmetries that keep the wiring too, as permutations of its cells.

        This is a fingerprint test. Each light gets a random weight, and each button the weighted sum of the
        lights that it steps. A symmetry of the wiring only permutes those sums; any other map almost surely
        changes them.
        """
        grid, cells = self._game.grid, np.argwhere(self._is_cell)
        assert grid is not None
        most = len(cells) * prod(period or 1 for period in grid.periods) * len(grid.motions.reflects)
        caps.enforce(most, caps.DEALT_IMAGES, "lights, times the board's symmetries", "count")
        weights = np.random.default_rng(0).integers(1 << 40, size=len(cells))
        marks = self._lights[self._is_cell.ravel()]
        own = self._signature(weights)
        moved = (each for each in grid.symmetries(cells)[1] if (marks[each] == marks).all())
        return np.array([each for each in moved if self._signature(weights[each]) == own])

    def _signature(self, of_cells: Array) -> list[Any]:
        """The sum of these weights under each button, or under each placement of a piece, in sorted order."""
        weights = np.zeros(self._is_cell.shape, np.int64)
        weights[self._is_cell] = of_cells
        if self._game.pieces:
            ways = self._boards.ways_to_lay
            return sorted((copies, sorted(weights.ravel()[rows].sum(axis=1).tolist())) for copies, rows in ways)
        felt, buttons = felt_by_buttons(self._game, weights).ravel(), self._boards.buttons
        return sorted(zip(felt[buttons].tolist(), self._buttons[buttons].tolist(), strict=True))

    def _graph(self, board: Array) -> Any:
        """Lights, buttons and links as marked nodes. On a graph, each button is also joined to its own light."""
        links, graph = self._game.wiring, nx.empty_graph()
        assert isinstance(links, Links)
        for light, marks in enumerate(np.column_stack([board, self._lights]).tolist()):
            graph.add_node(("light", light), mark=f"light {marks}")
        for button, marks in enumerate(self._buttons.tolist()):
            graph.add_node(("button", button), mark=f"button {marks}")
        triples = np.column_stack([links.buttons, links.lights, links.amounts]).tolist()
        own = [[node, node, "own"] for node in range(board.size if self._boards.base.edges is not None else 0)]
        for index, (button, light, amount) in enumerate(triples + own):
            if amount == 1:
                graph.add_edge(("button", button), ("light", light))
            else:
                graph.add_node(("link", index), mark=f"link {amount}")
                nx.add_path(graph, [("button", button), ("link", index), ("light", light)])
        return graph
