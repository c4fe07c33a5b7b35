"""An edge-matching puzzle as an exact cover with colors (after Knuth, TAOCP 7.2.2.1).

An option lays one *face*, which is a tile as it looks in one of its turns, in one place. The items are, in order:

- the places, along the board's short side first;
- the *stocks*, each of equal tiles, with their number as its multiplicity;
- if the board has rotations, four *marks* for each place. An option takes the mark of each direction in which the top
  of its tile may be said to point. They constrain nothing, but let a permutation of items turn the options;
- the *joints* between places, each colored by the side to its left or above it;
- with a border, the outer sides, colored too, so that a search can count how many sides of each color are left.
"""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from ..._kernels import Stop
from ...core.errors import quoted
from ...model import Array, Covering, Hints, Model, Rows
from ...puzzles.edges.puzzle import EdgeMatching
from ...puzzles.edges.tiles import BOTTOM, LEFT, RIGHT, SIDE_NAMES, TOP, Sides, TilePlacement, TilePlacements, spelled
from ..encoding import Encoding, Shortcuts, Verdict
from .reasons import why_impossible


def _rolled(sides: Sides, turns: int) -> Sides:
    """The sides after 0 to 3 quarter turns clockwise. The rules turn tiles by code of their own."""
    return sides[4 - turns :] + sides[: 4 - turns]


class EdgeEncoding(Encoding):
    """A variable for each face in each place where the border and the placed tiles allow it."""

    def __init__(self, puzzle: EdgeMatching, stop: Stop) -> None:
        self._puzzle = puzzle
        rows, columns = puzzle.size
        self._places = rows * columns
        self._place_at = np.arange(self._places).reshape((rows, columns), order="F" if rows < columns else "C")
        self._positions = np.argwhere(self._place_at >= 0)[np.argsort(self._place_at.ravel())]
        self._turns = range(4 if puzzle.orient == "rotate" else 1)
        stocks: defaultdict[Sides, list[int]] = defaultdict(list)
        for tile, sides in enumerate(puzzle.sides):
            stocks[min(_rolled(sides, turns) for turns in self._turns)].append(tile)
        self._stocks = list(stocks.values())
        self._stock_of = {_rolled(sides, turns): stock for stock, sides in enumerate(stocks) for turns in self._turns}
        self._faces = list(self._stock_of)
        self._given = {at: _rolled(puzzle.sides[tile], turns) for tile, at, turns in puzzle.given}
        self._place, self._face = self._allowed().nonzero()
        stop.check()
        self.model = self._build()

    def _allowed(self) -> Array:
        """For each place and each face, whether that is an option."""
        puzzle = self._puzzle
        is_allowed = np.ones((self._places, len(self._faces)), bool)
        rims = self._place_at[0], self._place_at[:, -1], self._place_at[-1], self._place_at[:, 0]
        if puzzle.outer is not None:
            # If the border takes all the sides of its color, none of them lies within.
            supply = sum(sides.count(puzzle.outer) for sides in puzzle.sides)
            is_only_outside = supply <= 2 * sum(puzzle.size) or puzzle.mate(puzzle.outer) is None
            for direction, rim in enumerate(rims):
                shows_border = np.array([face[direction] == puzzle.outer for face in self._faces])
                is_allowed[rim] &= shows_border
                if is_only_outside:
                    is_allowed[np.delete(np.arange(self._places), rim)] &= ~shows_border
        for at, face in self._given.items():
            is_allowed[self._place_at[at]] &= np.arange(len(self._faces)) == self._faces.index(face)
        return is_allowed

    def _build(self) -> Model:
        """Lays each option out as a row of a table, in which −1 is no item."""
        place, face = self._place, self._face
        rotations = [turns for turns in range(4) if self._is_symmetric(turns)]
        counts = [1] * self._places + [len(tiles) for tiles in self._stocks]
        self._first_mark = len(counts)
        has_marks = len(rotations) > 1 and self._puzzle.orient == "rotate"
        self._first_joint = self._first_mark + 4 * self._places * has_marks
        columns = [place[:, None], self._places + np.array(list(self._stock_of.values()))[face, None]]
        if has_marks:
            first_tiles = [self._puzzle.sides[self._stocks[stock][0]] for stock in self._stock_of.values()]
            pairs = zip(first_tiles, self._faces, strict=True)
            points = np.array([[_rolled(tile, turns) == shown for turns in range(4)] for tile, shown in pairs])
            columns.append(np.where(points[face], self._first_mark + 4 * place[:, None] + np.arange(4), -1))
        self._joints = self._numbered_joints()
        items = np.hstack([*columns, self._joints[place]], dtype=np.int32)
        colors = np.zeros_like(items)
        colors[:, -4:] = self._colors()
        width = max(self._first_joint, int(self._joints.max()) + 1)
        is_entry = items >= 0
        options = Rows.of_sizes(is_entry.sum(axis=1), items[is_entry], width, colors[is_entry])
        lower = np.pad(np.array(counts, np.int64), (0, width - len(counts)))
        cover = Covering(options, lower, np.maximum(lower, 1))
        model = Model(np.ones(len(place), np.int64), cover=cover, hints=Hints(cells=self._places))
        group = {tuple(self._permutation(turns).tolist()) for turns in rotations}  # of one fixed tile, all are alike
        return model.with_symmetries(np.array(sorted(group)))

    def _numbered_joints(self) -> Array:
        """For each place and each of its sides, the item there; −1 for an outer side that may be anything."""
        joints = np.full((self._places, 4), -1)
        at = self._place_at
        following = self._first_joint
        for near, far, direction, back in ((at[:, :-1], at[:, 1:], RIGHT, LEFT), (at[:-1], at[1:], BOTTOM, TOP)):
            numbers = following + np.arange(near.size)
            joints[near.ravel(), direction] = numbers
            joints[far.ravel(), back] = numbers
            following += near.size
        if self._puzzle.outer is not None:
            joints[joints < 0] = following + np.arange((joints < 0).sum())
        return joints

    def _colors(self) -> Array:
        """For each option, the colors that it gives its four joints."""
        numbers: dict[str | None, int] = {}
        table = []
        for top, right, bottom, left in self._faces:
            words = self._puzzle.mate(top), right, bottom, self._puzzle.mate(left)
            table.append([numbers.setdefault(word, len(numbers) + 1) for word in words])
        return np.array(table, np.int32)[self._face]

    def _is_symmetric(self, turns: int) -> bool:
        """Whether turning the whole board maps the puzzle to itself: its shape, its tiles, and those placed."""
        turned_board = np.rot90(self._place_at, -turns)
        if turned_board.shape != self._place_at.shape:
            return False
        for face, stock in self._stock_of.items():
            image = self._stock_of.get(_rolled(face, turns))
            if image is None or len(self._stocks[image]) != len(self._stocks[stock]):
                return False
        given = {int(self._place_at[at]): face for at, face in self._given.items()}
        sources = ((int(turned_board[at]), face) for at, face in self._given.items())
        return all(source in given and _rolled(given[source], turns) == face for source, face in sources)

    def _permutation(self, turns: int) -> Array:
        """The images of the places, the stocks and the marks, when the whole board turns clockwise."""
        places = np.empty(self._places, np.int64)
        places[np.rot90(self._place_at, -turns)] = self._place_at
        stocks = [self._stock_of[_rolled(self._puzzle.sides[tiles[0]], turns)] for tiles in self._stocks]
        marks = self._first_mark + 4 * places[:, None] + (np.arange(4) + turns) % 4
        return np.concatenate([places, self._places + np.array(stocks), marks.ravel()])[: self._first_joint]

    def _placement(self, variable: int, tile: int | None = None) -> TilePlacement:
        """The option as a placement of this tile, or by default of the first tile of its stock."""
        face = self._faces[self._face[variable]]
        if tile is None:
            tile = self._stocks[self._stock_of[face]][0]
        turns = next(turns for turns in self._turns if _rolled(self._puzzle.sides[tile], turns) == face)
        row, column = self._positions[self._place[variable]].tolist()
        return TilePlacement(tile, (row, column), turns)

    def decode(self, values: Array) -> TilePlacements:
        """The placed tiles keep their own numbers. The rest of each stock is dealt in reading order."""
        given = {each.at: each for each in self._puzzle.given}
        taken = {each.tile for each in given.values()}
        left = [(tile for tile in tiles if tile not in taken) for tiles in self._stocks]
        chosen = values.nonzero()[0].tolist()
        placements = []
        for at, variable in sorted((self._placement(variable).at, variable) for variable in chosen):
            stock = self._stock_of[self._faces[self._face[variable]]]
            placements.append(given.get(at) or self._placement(variable, next(left[stock], None)))
        return TilePlacements(tuple(placements))

    def decode_partial(self, values: Array) -> TilePlacements:
        return self.decode(values)

    def model_under_rotations(self) -> Model:
        return self.model  # tiles are never turned over, so it has no other symmetries

    def placement(self, variable: int) -> dict[str, Any]:
        return self._placement(variable).to_dict()

    def describe(self, variable: int) -> str:
        tile, at, turns = self._placement(variable)
        return f"tile {tile} at {list(at)}, turned {turns}"

    def describe_item(self, item: int) -> str:
        if item < self._places:
            return f"the place {self._positions[item].tolist()}"
        if item < self._first_mark:
            tile = self._stocks[item - self._places][0]
            return f"tile {tile} ({quoted(spelled(self._puzzle.sides[tile]))})"
        if item < self._first_joint:
            place, direction = divmod(item - self._first_mark, 4)
            return f"a tile at {self._positions[place].tolist()} that points to the {SIDE_NAMES[direction]}"
        place, direction = np.argwhere(self._joints == item)[0].tolist()
        return f"the {SIDE_NAMES[direction]} side of {self._positions[place].tolist()}"


def encode(puzzle: EdgeMatching, shortcuts: Shortcuts, stop: Stop) -> EdgeEncoding | Verdict:
    if shortcuts and (reason := why_impossible(puzzle)):
        return Verdict(reason)
    encoding = EdgeEncoding(puzzle, stop)
    cover = encoding.model.cover
    assert cover is not None
    is_unused = (np.bincount(cover.options.columns, minlength=len(cover.lower)) == 0) & (cover.lower > 0)
    if shortcuts and is_unused.any():
        item = int(is_unused.argmax())
        name = encoding.describe_item(item)
        return Verdict(f"no tile fits {name}" if item < encoding.model.hints.cells else f"{name} fits in no place")
    return encoding
