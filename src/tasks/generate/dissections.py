"""Makes a tiling by a random dissection of its board: the parts become the pieces, so it has a solution."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from itertools import chain, islice
from operator import eq
from string import ascii_uppercase
from typing import Any

import numpy as np

from ..._kernels import Stop, Stopped
from ...core import caps
from ...core.errors import BackendError, InputError
from ...core.fields import Position
from ...core.numbers import counted
from ...core.puzzle import Puzzle
from ...core.question import Count, Listing, Question, Solve
from ...core.result import Result
from ...core.settings import Settings
from ...engine import run
from ...formats.migrations import settled
from ...formats.tatham import SeededRandom
from ...geometry import GRIDS, Grid, Square
from ...pictures.sticks import drawn_sticks
from ...pieces import Piece
from ...puzzles.tiling.fields import LEAVE_GAPS, LEAVE_PIECES
from ...puzzles.tiling.layout import Layout
from ...puzzles.tiling.puzzle import Tiling
from ...puzzles.tiling.replay import likeness_of, mirror_image
from .choices import Choices
from .cuts import Cut, Cutter, sizes_near
from .interlocking import Climber, Slider
from .packs import IndependentSamples, PackGenerator, with_solution
from .peeling import peeled_regions
from .sampling import shuffled

_MOST_ATTEMPTS = 400
_MOST_CHOICES = 20_000
_MOVES_TOWARD_UNIQUE = 4000
_MOST_RIVALS = 30  # distinct assemblies; a cut with more is not told from any other such cut
_MOST_SLID = 32  # pieces; a solid with more is cut so that it needs no test
_TRIES_TO_COME_APART = 20
_PIECES_TO_INTERLOCK = 5


class BestSoFar(Exception):
    """A limit or Ctrl-C ended the search for a level. `puzzle` is the hardest that was found."""

    def __init__(self, puzzle: Tiling, shortfall: str, cause: BaseException) -> None:
        super().__init__(shortfall)
        self.puzzle = puzzle
        self.interrupt = cause if isinstance(cause, KeyboardInterrupt) else None


def random_dissection(
    fields: dict[str, Any],
    rng: SeededRandom,
    stop: Stop,
    unique: bool = False,
    piece_size: int | None = None,
    piece_count: int | None = None,
    level: int | None = None,
) -> Tiling:
    """A tiling of `piece_count` pieces, or of pieces with about `piece_size` cells. A solid one comes apart.

    If `unique`, it has one solution up to symmetry. If the fields have `pieces`, some of those are chosen, and always
    so. With a `level`, no assembly comes apart at a lower one; a limit then raises `BestSoFar`.
    """
    fields = _checked(fields, piece_size, piece_count, level)
    if "pieces" in fields:
        return next(_Chosen(fields, piece_count, rng, stop).puzzles())[1]
    board = _Board(fields, rng, stop, piece_size, piece_count)
    caps.enforce(len(board.cutter.cells), caps.UNIQUE_CELLS if unique or level else caps.PIECES, "cells to cut")
    if level:
        return _interlocking(board, level, unique)
    return _unique(board) if unique else board.tiling(board.random_cut())


def pack_of_dissections(fields: dict[str, Any], own: dict[str, Any], rng: SeededRandom, stop: Stop) -> PackGenerator:
    """The source of a pack of what `random_dissection` makes. `own` has its keywords."""
    fields = _checked(fields, own.get("piece_size"), own.get("piece_count"), own.get("level"))
    generator: PackGenerator
    if "pieces" in fields:
        generator = _Chosen(fields, own.get("piece_count"), rng, stop)
    else:
        generator = IndependentSamples(lambda: random_dissection(fields, rng, stop, **own), dissection_key, stop)
    generator.noun = fields.get("name", generator.noun)
    return generator


def _checked(
    fields: dict[str, Any], piece_size: int | None, piece_count: int | None, level: int | None
) -> dict[str, Any]:
    """The fields with their defaults. Raises `InputError` for what does not go together."""
    for name in ("rules", "placed", "started"):
        if fields.get(name):
            raise InputError(f"a tiling with `{name}` cannot be generated")
    if piece_size and piece_count:
        raise InputError("give the size of the pieces or their number, but not both", "piece count")
    if "pieces" in fields and (piece_size or level):
        cause = "this is for cutting new pieces, but `pieces` names those to choose from"
        raise InputError(cause, "level" if level else "piece size")
    fields = dict(fields)
    if "board" not in fields and "labels" not in fields:
        fields.setdefault("size", (4, 4, 4) if level else (6, 6))
    if fields.get("checkered") and "pieces" not in fields:
        fields.setdefault("orient", "rotate")
    return fields


class _Board:
    """A board to cut, with what was asked of its pieces."""

    def __init__(
        self, fields: dict[str, Any], rng: SeededRandom, stop: Stop, piece_size: int | None, piece_count: int | None
    ) -> None:
        self.fields = fields
        self.rng = rng
        self.stop = stop
        self.piece_size = piece_size
        self.piece_count = piece_count
        # Any piece serves to read the board alone. The first cell of a block is one that its grid can have.
        grid = GRIDS.get(str(fields.get("grid")).strip().lower(), Square)
        dimensions = grid.possible_dimensions[0]
        cell = np.argwhere(grid(dimensions).block((1,) * dimensions, False))[0].tolist()
        self.layout: Layout = settled({**fields, "kind": "tiling", "pieces": [{"cells": [cell]}]}).layout
        cells = list(map(tuple, np.argwhere(self.layout.cells).tolist()))
        caps.enforce(len(cells), caps.PIECES, "cells to cut")
        if piece_count and piece_count > len(cells):
            raise InputError(f"the board has only {counted(len(cells), 'cell')}", "piece count")
        self.cutter = Cutter(self.layout.grid, cells, rng)
        self._slider = Slider(self.layout, self.cutter, stop) if _can_lock(self.layout) else None

    def comes_apart(self, cut: Cut) -> bool:
        return self._slider is None or (
            len(cut) <= _MOST_SLID and self._slider.level(cut, always_replays=True) is not None
        )

    def random_cut(self, usual_size: int = 5) -> Cut:
        """A cut that comes apart. Its pieces have the usual size if nothing else was asked for."""
        cells = self.cutter.cells
        size = self.piece_size or min(usual_size, max(1, len(cells) // 2))
        for attempt in range(_MOST_ATTEMPTS):
            self.stop.check()
            if self.piece_count:  # smaller parts, to be joined, if these keep coming out too few
                size = max(1, len(cells) // self.piece_count - attempt // 5)
            is_large = len(cells) > size * _MOST_SLID
            if self._slider and (is_large or attempt >= _TRIES_TO_COME_APART):
                peeled = peeled_regions(self.layout.grid, cells, size, self.piece_count, self.rng)
                if peeled:
                    return self.cutter.cut_of(peeled)
                continue
            cut: Cut | None = self.cutter.cut_of(_dissect(self.layout.grid, cells, size, self.rng))
            if cut and self.piece_count:
                cut = self.cutter.merged(cut, self.piece_count)
                cut = cut and self.cutter.evened(cut)
            if cut and self.comes_apart(cut):
                return cut
        raise InputError(f"none of {_MOST_ATTEMPTS} cuts of this board has so many joined pieces", "piece count")

    def tiling(self, cut: Cut, **more: Any) -> Tiling:
        shapes = shuffled(self.rng, [_picture_of(self.cutter.positions(part), self.layout) for part in cut])
        names = ascii_uppercase if len(shapes) <= len(ascii_uppercase) else range(1, len(shapes) + 1)
        pieces = tuple(Piece(name=str(name), shape=shape) for name, shape in zip(names, shapes, strict=False))
        return Tiling(**(self.fields | more), pieces=pieces)


def _can_lock(layout: Layout) -> bool:
    """Whether the board is a solid whose pieces slide, and so may hold each other fast."""
    return layout.cells.ndim == 3 and bool(layout.grid.slides()) and not layout.grid.periods


def _unique(board: _Board) -> Tiling:
    """A tiling with one solution: of a random cut, or else by moving single cells toward fewer solutions."""
    for attempt in range(_MOST_ATTEMPTS):
        # Larger pieces fit in fewer ways, so they grow while no dissection has a unique solution.
        cut = board.random_cut(5 + attempt // 20)
        tiling = board.tiling(cut)
        if _assemblies(tiling, 1, board.stop) == 1:
            return _as_unique(tiling, board.stop)
    sizes = sizes_near(cut)
    fewest = _MOST_RIVALS + 1
    for _ in range(_MOVES_TOWARD_UNIQUE):
        moved = board.cutter.moved(cut, sizes)
        if moved == cut:
            break
        if not board.comes_apart(moved):
            continue
        tiling = board.tiling(moved)
        assemblies = _assemblies(tiling, min(fewest, _MOST_RIVALS), board.stop)
        if assemblies == 1:
            return _as_unique(tiling, board.stop)
        if assemblies <= fewest:
            cut = moved
            fewest = assemblies
    advice = "fewer pieces with --piece-count" if board.piece_count else "larger pieces with --piece-size"
    raise InputError(f"no cut that was tried has just one solution; try {advice}", "unique")


class _Chosen(PackGenerator):
    """Tilings with one solution, each by some of the `pieces`."""

    def __init__(self, fields: dict[str, Any], piece_count: int | None, rng: SeededRandom, stop: Stop) -> None:
        super().__init__(stop)
        self._fields = fields
        self._rng = rng
        layout = settled({**fields, "kind": "tiling"}).layout
        self._can_lock = _can_lock(layout)
        area = int(layout.cells.sum())
        caps.enforce(area, caps.UNIQUE_CELLS, "cells to fill")
        self._choices = Choices(fields, piece_count)
        if not self._choices.total:
            some = counted(piece_count, "piece") if piece_count else "pieces"
            raise InputError(f"no choice of {some} from these has {area} cells, as the board has", "pieces")
        self.has_tried_all = self._choices.total <= _MOST_CHOICES

    def puzzles(self) -> Iterator[tuple[int, Tiling]]:
        is_first = True
        for tiling in self.unseen(self._unique_tilings(), dissection_key, is_random=False):
            is_first = False
            yield 0, tiling
        if is_first:
            tried = counted(min(self._choices.total, _MOST_CHOICES), "choice")
            scope = "there are no others" if self.has_tried_all else "another seed tries others"
            raise InputError(f"{tried} from these gave no puzzle with just one solution, and {scope}", "pieces")

    def _unique_tilings(self) -> Iterator[Tiling]:
        for pieces in islice(self._choices.shuffled(self._rng), _MOST_CHOICES):
            tiling = Tiling(**(self._fields | {"pieces": pieces}))
            if _assemblies(tiling, 1, self.stop) != 1:
                continue
            if not self._can_lock or _least_level(tiling, self.stop) is not None:
                yield _as_unique(tiling, self.stop)


def _interlocking(board: _Board, level: int, unique: bool) -> Tiling:
    """A solid of which no assembly comes apart below this level."""
    if not _can_lock(board.layout):
        raise InputError(
            "this is for a solid of cubes or triangular prisms, such as 4x4x4, that does not wrap", "level"
        )
    if board.layout.goal in LEAVE_PIECES:
        raise InputError("this lets pieces stay unused, so it does not go with `level`", "goal")
    if board.fields.get("max_empty") is not None:
        raise InputError("the search chooses the hollows, so this does not go with `level`", "max_empty")
    if not board.piece_size and not board.piece_count:
        board.piece_count = min(_PIECES_TO_INTERLOCK, len(board.cutter.cells))
    if level == 1 and not unique:  # no assembly has a lower one, so there is no need to list them
        return board.tiling(_cut_to_interlock(board))
    best: tuple[Tiling, int] | None = None
    try:
        for best in _ever_harder(board, unique):
            if best[1] >= level:
                return best[0]
    except (Stopped, MemoryError, KeyboardInterrupt) as cause:
        if best is None:
            raise
        shortfall = f"the search ended before level {level} was reached; this puzzle has level {best[1]}"
        raise BestSoFar(best[0], shortfall, cause) from None
    raise AssertionError("the search has no end of its own")


def _cut_to_interlock(board: _Board) -> Cut:
    cut = board.random_cut()
    if not 1 < len(cut) <= _MOST_SLID:
        raise InputError(f"this needs from 2 to {_MOST_SLID} pieces, but the cut has {len(cut)}", "level")
    return cut


def _ever_harder(board: _Board, unique: bool) -> Iterator[tuple[Tiling, int]]:
    """Tilings of rising levels, each with its level, which the engine has found from the pieces alone."""
    climber = Climber(board.layout, board.cutter, board.rng, board.stop)
    cells = board.cutter.cells
    has_gaps = board.layout.goal in LEAVE_GAPS
    # The player is not told where the hollows are, so any cell that might be one may stay empty.
    optional = [cell for index, cell in enumerate(cells) if index in climber.hollows or board.layout.optional[cell]]
    record = 0
    while True:
        start = _cut_to_interlock(board)
        for cut, own_level in chain([(start, 1)], climber.walk(start)):
            if own_level <= record:
                continue
            is_full = sum(map(len, cut)) == len(cells)
            tiling = board.tiling(cut) if is_full or has_gaps else board.tiling(cut, optional=optional)
            most = 1 if unique else _MOST_RIVALS
            assemblies = _assemblies(tiling, most, board.stop)
            if assemblies > most:
                continue
            least = _least_level(tiling, board.stop)
            if least is None:
                raise BackendError("a generated solid failed its check: it does not come apart")
            if least > record:
                record = least
                expect = {"status": "feasible", "distinct": assemblies}
                yield tiling.model_copy(update={"expect": expect}), least


def _dissect(grid: Grid, cells: list[Position], size: int, rng: SeededRandom) -> list[list[Position]]:
    """Divides the cells into connected regions, each grown at random from the first cell that is left.

    A region that is hemmed in at half the size or less joins its smallest neighbor.
    """
    owner: dict[Position, list[Position] | None] = dict.fromkeys(cells)
    regions = []

    # By each cell of a junction: its partner straight across, and the two cells of the other way.
    ways = defaultdict(list)
    for four in grid.junctions(np.array(cells)).tolist():
        for index in range(4):
            ways[cells[four[index]]].append([cells[four[index ^ other]] for other in (1, 2, 3)])

    def would_cross(part: list[Position], region: list[Position]) -> bool:
        """Whether the part, joined to the region, would run through a point that another region runs through."""
        return any(
            owner[across] is region and owner[left] is owner[right] and owner[left] not in (None, region, part)
            for cell in part
            for across, left, right in ways.get(cell, ())
        )

    def around(region: list[Position]) -> list[Position]:
        return [near for cell in region for near in _by_axis(cell, grid.around(cell)) if near in owner]

    for cell in cells:
        if owner[cell] is not None:
            continue
        region = owner[cell] = [cell]
        while len(region) < size:
            free = [near for near in around(region) if owner[near] is None and not would_cross([near], region)]
            if not free:
                break
            region.append(free[rng.below(len(free))])
            owner[region[-1]] = region
        others = [other for near in around(region) if (other := owner[near]) is not None and other is not region]
        others = [other for other in others if not would_cross(region, other)]
        if 2 * len(region) <= size and others:
            host = min(others, key=len)
            host += region
            owner |= dict.fromkeys(region, host)
        else:
            regions.append(region)
    return regions


def _by_axis(cell: Position, neighbors: list[Position]) -> list[Position]:
    """The neighbors in an order that does not depend on the grid's table, so that a seed keeps its dissection."""
    return sorted(neighbors, key=lambda near: (list(map(eq, near, cell)), near))


def _picture_of(region: list[Position], layout: Layout) -> Any:
    """A region as the `shape` of a piece, with the board's colors."""
    cells = np.array(replace(layout.grid, parity=0).fitted(region, layout.grid.parity))
    box = np.full(cells.max(axis=0) + 1, ".")
    box[tuple(cells.T)] = [layout.color_names[layout.colors[cell]] or "#" for cell in region]
    if layout.grid.has_junctions:
        return drawn_sticks(box.tolist())
    if box.ndim == 2:
        return ["".join(row) for row in box.tolist()]
    if box.shape[2] == 1:
        return box.tolist()
    return [["".join(row) for row in layer] for layer in box.tolist()]


def _assemblies(tiling: Tiling, most: int, stop: Stop) -> int:
    """The number of solutions up to symmetry, or `most` + 1 if there are more than `most`."""
    return _asked(tiling, Listing(limit=most + 1, distinct=True), stop).distinct or 0


def _least_level(tiling: Tiling, stop: Stop) -> int | None:
    """The lowest level of any assembly that comes apart, or None if none does."""
    levels: list[int] = []
    _asked(tiling, Listing(disassemble=True), stop, lambda one: levels.append(one.level or 0))
    return min(levels, default=None)


def _as_unique(tiling: Tiling, stop: Stop) -> Tiling:
    """The tiling with its `expect`, once a count has confirmed what a listing found."""
    if _asked(tiling, Count(distinct=True), stop).distinct != 1:
        raise BackendError("a generated tiling failed its check: it has not just one solution")
    if _can_lock(tiling.layout) and _least_level(tiling, stop) is None:
        raise BackendError("a generated solid failed its check: it does not come apart")
    return tiling.model_copy(update={"expect": {"status": "feasible", "distinct": 1}})


def with_assembly(puzzle: Puzzle, stop: Stop) -> Puzzle:
    """The puzzle with a solution in its `expect`. For a solid that was cut, it is one that comes apart."""
    if isinstance(puzzle, Tiling) and puzzle.difficulty is None and _can_lock(puzzle.layout):
        result = _asked(puzzle, Solve(disassemble=True), stop)
        if result.solution is not None:
            found = {"status": result.status, "solution": result.solution.to_json()}
            return puzzle.model_copy(update={"expect": found | puzzle.to_dict().get("expect", {})})
    return with_solution(puzzle, stop)


def _asked(tiling: Tiling, question: Question, stop: Stop, visit: Callable[[Result], None] | None = None) -> Result:
    """The whole answer to a question. A limit is raised, so that no part of an answer is taken for all of it."""
    result = run(tiling, question, Settings(), stop=stop, visit=visit)
    stop.check()
    if result.stopped:
        raise MemoryError if result.stopped == "memory" else Stopped
    return result


def fields_to_cut(base: Puzzle | None, fields: dict[str, Any]) -> dict[str, Any] | None:
    """The fields for `random_dissection`, if `base` is an outline: a tiling with a board and no pieces.

    Pieces that fill it only all together leave no choice. With those it is a whole tiling, and this gives None.
    """
    if not isinstance(base, Tiling) or base.pieces:
        return None
    if not base.has_board:
        raise InputError("a tiling needs `board` or `size`", code="missing")
    given = {name: value for name, value in base.to_dict().items() if name not in ("kind", "expect")} | fields
    if "pieces" in given:
        layout = settled({**given, "kind": "tiling"}).layout
        is_fixed = all(piece.least == piece.most for piece in layout.pieces)
        if is_fixed and sum(piece.least * len(piece.cells) for piece in layout.pieces) == layout.cells.sum():
            return None
    return given


def dissection_key(tiling: Tiling) -> Hashable:
    """A key that is equal for two dissections of one board into the same pieces, or their mirror images."""
    layout = tiling.layout
    stocks = layout.pieces, [mirror_image(piece, layout) for piece in layout.pieces]
    return frozenset(frozenset(Counter(likeness_of(piece, layout) for piece in stock).items()) for stock in stocks)
