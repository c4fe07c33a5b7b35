"""Beam searches for one tiling by many pieces. Each that dies shows the next which pieces to use sooner."""

from __future__ import annotations

from dataclasses import dataclass, field
from threading import Lock

import numpy as np
from propcache import cached_property

from .... import _kernels
from ...._kernels import Stop
from ....core import caps
from ....model import Array, Model, Rows
from ....runtime.threads import spread
from ...protocol import Emit, Found, Limits, Note, Progress
from .. import timings

_MOST_CELLS = 1 << 14  # each state has a copy of the board
_LARGEST_PIECE = 1000  # items of an option; the kernel counts its sides in 16 bits
_MANY_KINDS = 16  # of pieces; with fewer, a complete search is seldom lost
_HEAD_START_AN_ENTRY = 3e-6  # seconds; many times what it takes to set the complete searches up
_RESERVE = 0.02  # seconds that must be due before the first beam is built
_FIRST_WIDTH = 8  # states
_WIDENING = 1.15  # from one run to the next
_LAST_WIDENING = 16  # within a run, the beam grows so much wider
_ENDING = 0.3  # over this last share of the board
_SMOOTHNESS = 0.25  # the worth of one side less on the empty region, in cells covered
_LEARNING = 1.5  # the weight that a piece gains if all the last states still held it


@dataclass
class _Series:
    """The successive runs of a beam that fills the board from one end, and the weights of pieces that they learned."""

    is_backward: bool
    weights: Array
    width: float = _FIRST_WIDTH
    steps: int = 0
    cells_left: list[int] = field(default_factory=list)  # where each run died

    @property
    def rank(self) -> float:
        """The series of the lowest rank runs next. So the end from which the beam lately got further gets more work."""
        return self.steps * (min(self.cells_left[-3:], default=0) + 1.0) ** 2


class Beams:
    """The beam searches of one tiling. They can find a solution, but never prove that there is none.

    They get a `head_start`, in seconds, and then `share` times as long as each complete search.
    """

    def __init__(self, model: Model, limits: Limits, emit: Emit) -> None:
        assert model.cover is not None
        self._model = model
        self._cover = model.cover
        self._cells = model.hints.cells
        self._limits = limits
        self._emit = emit
        self._kernels: dict[bool, _kernels.Beam] = {}
        self._lock = Lock()
        self._runs = 0
        self._fewest_left = self._cells
        self._seconds_left = -_RESERVE
        are_favored = len(self._cover.lower) - self._cells >= _MANY_KINDS
        self.head_start = _HEAD_START_AN_ENTRY * len(self._cover.options.columns) if are_favored else 0.0
        self.share = 30 if are_favored else 1

    @cached_property
    def _series(self) -> list[_Series]:
        weights = _first_weights(self._cover.options, self._cells)
        return [_Series(bool(index % 2), weights) for index in range(max(2, self._limits.workers))]

    @cached_property
    def _widest(self) -> float:
        """The greatest width that memory allows. Each state has a link on every level, a board and its candidates."""
        levels = self._cells * self._model.variables // len(self._cover.options.columns) + 1
        state_bytes = 8 * levels * _ENDING + len(self._cover.lower) / 4 + 400
        return max(1, caps.MEMO_BYTES / self._limits.workers / state_bytes / _LAST_WIDENING)

    @cached_property
    def _matrix(self) -> _kernels.CoverMatrix:
        cover = self._cover
        return _kernels.CoverMatrix(cover.options, cover.lower, cover.upper, np.zeros(self._model.variables, np.int64))

    @staticmethod
    def suit(model: Model) -> bool:
        """Whether the model is a tiling with no colors and no rules, of a size that the kernel takes."""
        cover = model.cover
        hints = model.hints
        if cover is None or hints.neighbors is None or not (model.variables and 0 < hints.cells <= _MOST_CELLS):
            return False
        options = cover.options
        has_only_pieces = (options.sums(options.columns >= hints.cells) <= 1).all()  # and no items of rules
        return options.values is None and bool(has_only_pieces and options.sizes.max() <= _LARGEST_PIECE)

    def search(self, seconds: float) -> bool:
        """Runs beams for about so long, and returns whether one found a solution.

        Steps measure the time, so one seed gives one answer.
        """
        self._seconds_left += seconds
        while self._seconds_left > 0:
            due = sorted(self._series, key=lambda series: series.rank)[: self._limits.workers]
            seeds = range(self._runs, self._runs + len(due))
            self._runs += len(due)
            results = spread(self._run, list(zip(due, seeds, strict=True)), self._limits)
            solved = [result for result in results if len(result.options)]
            if solved:
                values = np.zeros(self._model.variables, np.uint8)
                values[solved[0].options] = 1
                self._emit(Note("method", "beam"))
                self._emit(Found(values))
                return True
            # A beam that dies at once pays for its width all the same, and so soon leaves the field to the others.
            steps = max(*(result.steps for result in results), due[0].width * self._cells)
            self._seconds_left -= timings.BEAM_RUN + steps * timings.BEAM_STEP
            self._fewest_left = min(self._fewest_left, *(result.cells_left for result in results))
            filled = min(0.99, 1 - self._fewest_left / self._cells)
            self._emit(Note("best_try", f"fills {filled:.0%}"))
            self._emit(Progress(filled))
        return False

    def _run(self, job: tuple[_Series, int], stop: Stop) -> _kernels.BeamResult:
        series, number = job
        seed = (self._limits.seed + (number << 32)) % (1 << 64)
        beam = self._kernel(series.is_backward, stop)
        result = beam.run(
            series.weights.tolist(),
            _SMOOTHNESS,
            int(series.width),
            int(series.width * _LAST_WIDENING),
            _ENDING,
            seed,
            stop,
        )
        if result.unused:
            series.weights = series.weights + _LEARNING * np.array(result.unused)
        series.width = min(series.width * _WIDENING, self._widest)
        series.steps += result.steps
        series.cells_left.append(result.cells_left)
        return result

    def _kernel(self, is_backward: bool, stop: Stop) -> _kernels.Beam:
        assert self._model.hints.neighbors is not None
        with self._lock:
            if is_backward not in self._kernels:
                self._kernels[is_backward] = _kernels.Beam(self._matrix, self._model.hints.neighbors, is_backward, stop)
            return self._kernels[is_backward]


def _first_weights(options: Rows, cells: int) -> Array:
    """What a state gains by using each piece, before any learning. A large piece with few placements gains most."""
    pieces = options.columns[options.starts[1:] - 1]
    placements = np.maximum(np.bincount(pieces, minlength=options.width)[cells:], 1)
    areas = np.bincount(pieces, options.sizes - 1, options.width)[cells:] / placements
    weights: Array = areas - np.log(placements)
    return weights
