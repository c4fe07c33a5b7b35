"""Searches for a solid of a high level, by moving one cell at a time from piece to piece.

A full box has level 1 however it is cut: whatever can slide one step has a clear way out. So the search may leave a
few cells hollow. Chen, Wang, Song and Bickel (2022) also reach high levels by moving single cells of a hollowed solid.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce
from operator import add, or_

from ..._kernels import Stop
from ...core.fields import Position
from ...formats.tatham import SeededRandom
from ...puzzles.tiling.disassembly.search import SlideSearch
from ...puzzles.tiling.layout import Layout
from ...puzzles.tiling.sliding import level_of, replay_slides
from .cuts import Cut, Cutter, Part, sizes_near

_MOST_BYTES = 16 << 20  # for one assembly; one that needs more is passed over
_ASSEMBLIES_PER_SEARCH = 200  # the kernel keeps every piece that it has seen, so it is renewed
_PATIENCE = 8000  # moves without a gain, after which a walk starts afresh
_ODDS_OF_A_LOSS = 40  # one move in so many is taken though it loses a point
_CELLS_PER_HOLLOW = 20


class Slider:
    """Tells whether the parts of a cut come apart by sliding, and at what level."""

    def __init__(self, layout: Layout, cutter: Cutter, stop: Stop) -> None:
        self._layout = layout
        self._cutter = cutter
        self._stop = stop
        self._search = SlideSearch(layout)
        self._asked = 0

    def level(self, cut: Cut, always_replays: bool = False) -> int | None:
        """The level of this assembly, or None if it was not seen to come apart."""
        self._asked += 1
        if self._asked % _ASSEMBLIES_PER_SEARCH == 0:
            self._search = SlideSearch(self._layout)
        name = self._layout.pieces[0].name  # sliding asks only for a piece's group, and this has none
        laid = [(name, tuple(self._cutter.positions(part))) for part in cut]
        try:
            slides = self._search.slides(self._search.numbers_of(laid), _MOST_BYTES, self._stop)
        except MemoryError:
            return None
        if slides is None:
            return None
        if len(slides) < len(cut) and not always_replays:  # so few free every part only if each separates some
            return min(1, len(slides))
        return level_of(replay_slides(self._layout, laid, slides))


class Climber:
    """Walks among the cuts that come apart, toward higher levels.

    Most cuts have level 1, which shows no way up. Among those, a cut scores by how few ways out it has.
    """

    def __init__(self, layout: Layout, cutter: Cutter, rng: SeededRandom, stop: Stop) -> None:
        self._cutter = cutter
        self._slider = Slider(layout, cutter, stop)
        self._rng = rng
        self._stop = stop
        self.hollows = cutter.inner or list(range(len(cutter.cells)))
        """The cells that may stay empty: the hidden ones, if there are any."""
        self._most_hollows = max(1, len(cutter.cells) // _CELLS_PER_HOLLOW)
        self._ahead = [_cells_ahead(cutter.cells, step) for step in layout.grid.slides()]
        self._shadows: Callable[[Part], list[int]] = lru_cache(256)(self._shadows_of)
        self._bits: Callable[[Part], int] = lru_cache(256)(lambda part: sum(1 << cell for cell in part))

    def walk(self, cut: Cut) -> Iterator[tuple[Cut, int]]:
        """Each cut that the walk moves to, with its level. It starts from one that comes apart."""
        sizes = sizes_near(cut)
        score = -self._ways_out(cut)
        record = score
        idle = 0
        while idle < _PATIENCE * max(1, record):
            self._stop.check()
            idle += 1
            moved = self._cutter.moved(cut, sizes, self.hollows, self._most_hollows)
            least = score - (self._rng.below(_ODDS_OF_A_LOSS) == 0 and score != 2)
            ways_out = self._ways_out(moved)
            if ways_out and -ways_out < least:
                continue
            level = self._slider.level(moved)
            if level is None or (-ways_out or level) < least:
                continue
            cut = moved
            score = -ways_out or level
            if score > record:
                record = score
                idle = 0
            yield cut, level

    def _shadows_of(self, part: Part) -> list[int]:
        """For each line of sliding, the cells that lie ahead of the part, as bits."""
        return [reduce(or_, (ahead[cell] for cell in part)) for ahead in self._ahead]

    def _ways_out(self, cut: Cut) -> int:
        """How many sets of parts can be taken straight out, counting for each part the least set that holds it."""
        bits = list(map(self._bits, cut))
        everything = (1 << len(cut)) - 1
        ways = 0
        for shadows in zip(*map(self._shadows, cut), strict=True):
            pushed = [
                sum(1 << other for other, cells in enumerate(bits) if shadow & cells) | 1 << own
                for own, shadow in enumerate(shadows)
            ]
            for between in range(len(cut)):  # Warshall's closure: a part also pushes what those ahead of it push
                pushed = [each | pushed[between] if each >> between & 1 else each for each in pushed]
            ways += len(set(pushed) - {everything})
        return ways


def _cells_ahead(cells: Sequence[Position], step: Position) -> list[int]:
    """For each cell, those that it meets as it slides by this step again and again, as bits."""
    indices = {cell: index for index, cell in enumerate(cells)}
    length = max(map(max, cells))
    ahead = []
    for cell in cells:
        bits = 0
        for _ in range(length):
            cell = tuple(map(add, cell, step))
            if cell in indices:
                bits |= 1 << indices[cell]
        ahead.append(bits)
    return ahead
