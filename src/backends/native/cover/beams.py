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
_LARGEST_PIECE = 1000
_MANY_KINDS = 16  # of pieces; with fewer, a complete search is seldom lost
_HEAD_START_AN_ENTRY = 3e-6  # seconds; many times what it takes to set the complete searches up
_RESERVE = 0.02  # seconds that must be due before the first beam is built
_FIRST_WIDTH, _WIDENING = 8, 1.15
_LAST_WIDENING, _ENDING = 16, 0.3  # the beam grows so much wider over this last share of the board
_SMOOTHNESS = 0.25  # the worth of one side less on the empty region, in cells covered
_LEARNING = 1.5  # the weight that a piece gains if all the last states still held it


@dataclass
class _Course:
    """The runs of a beam that fills the board from one end."""

    is_backward: bool
    weights: Array
    width: float = _FIRST_WIDTH
    steps: int = 0
    cells_left: list[int] = field(default_factory=list)  # where each run died

    @property
    def debt(self) -> float:
        """The end from which the beam lately got further is given more of the work."""
        return self.steps * (min(self.cells_left[-3:], default=0) + 1.0) ** 2


class Beams:
    """They get a `head_start`, in seconds, and then `share` times as long as each complete search."""

    def __init__(self, model: Model, limits: Limits, emit: Emit) -> None:
        assert model.cover is not None
        self._model, self._cover, self._cells = model, model.cover, model.hints.cells
        self._limits, self._emit = limits, emit
        self._kernels, self._lock = dict[bool, _kernels.Beam](), Lock()
        self._runs, self._fewest_left, self._credit = 0, self._cells, -_RESERVE
        are_favored = len(self._cover.lower) - self._cells >= _MANY_KINDS
        self.head_start = _HEAD_START_AN_ENTRY * len(self._cover.options.columns) * are_favored
        self.share = 30 if are_favored else 1

    @cached_property
    def _courses(self) -> list[_Course]:
        weights = _first_weights(self._cover.options, self._cells)
        return [_Course(bool(index % 2), weights) for index in range(max(2, self._limits.workers))]

    @cached_property
    def _widest(self) -> float:
        """What the memory allows: each state has a link on every level, a copy of the board and its candidates."""
        levels = self._cells * self._model.variables // len(self._cover.options.columns) + 1
        state_bytes = 8 * levels * _ENDING + len(self._cover.lower) / 4 + 400
        return max(1, caps.MEMO_BYTES / self._limits.workers / state_bytes / _LAST_WIDENING)

    @cached_property
    def _matrix(self) -> _kernels.CoverMatrix:
        cover = self._cover
        return _kernels.CoverMatrix(cover.options, cover.lower, cover.upper, np.zeros(self._model.variables, np.int64))

    @staticmethod
    def suit(model: Model) -> bool:
        cover, hints = model.cover, model.hints
        if cover is None or hints.neighbors is None or not (model.variables and 0 < hints.cells <= _MOST_CELLS):
            return False
        options = cover.options
        has_only_pieces = (options.sums(options.columns >= hints.cells) <= 1).all()  # and no items of rules
        return options.values is None and bool(has_only_pieces and options.sizes.max() <= _LARGEST_PIECE)

    def search(self, seconds: float) -> bool:
        """Whether they found a solution in about so long. Steps measure the time, so one seed gives one answer."""
        self._credit += seconds
        while self._credit > 0:
            courses = sorted(self._courses, key=lambda course: course.debt)[: self._limits.workers]
            seeds = range(self._runs, self._runs + len(courses))
            self._runs += len(courses)
            results = spread(self._run, list(zip(courses, seeds, strict=True)), self._limits)
            if solved := [result for result in results if len(result.options)]:
                values = np.zeros(self._model.variables, np.uint8)
                values[solved[0].options] = 1
                self._emit(Note("method", "beam"))
                self._emit(Found(values))
                return True
            # A beam that dies at once pays for its width all the same, and so soon leaves the field to the others.
            steps = max(*(result.steps for result in results), courses[0].width * self._cells)
            self._credit -= timings.BEAM_RUN + steps * timings.BEAM_STEP
            self._fewest_left = min(self._fewest_left, *(result.cells_left for result in results))
            filled = min(0.99, 1 - self._fewest_left / self._cells)
            self._emit(Note("best_try", f"fills {filled:.0%}"))
            self._emit(Progress(filled))
        return False

    def _run(self, job: tuple[_Course, int], stop: Stop) -> _kernels.BeamResult:
        course, number = job
        seed = (self._limits.seed + (number << 32)) % (1 << 64)
        beam = self._kernel(course.is_backward, stop)
        result = beam.run(
            course.weights.tolist(),
            _SMOOTHNESS,
            int(course.width),
            int(course.width * _LAST_WIDENING),
            _ENDING,
            seed,
            stop,
        )
        if result.unused:
            course.weights = course.weights + _LEARNING * np.array(result.unused)
        course.width = min(course.width * _WIDENING, self._widest)
        course.steps += result.steps
        course.cells_left.append(result.cells_left)
        return result

    def _kernel(self, is_backward: bool, stop: Stop) -> _kernels.Beam:
        assert self._model.hints.neighbors is not None
        with self._lock:
            if is_backward not in self._kernels:
                self._kernels[is_backward] = _kernels.Beam(self._matrix, self._model.hints.neighbors, is_backward, stop)
            return self._kernels[is_backward]


def _first_weights(options: Rows, cells: int) -> Array:
    """A large piece with few placements is awkward."""
    pieces = options.columns[options.starts[1:] - 1]
    placements = np.maximum(np.bincount(pieces, minlength=options.width)[cells:], 1)
    areas = np.bincount(pieces, options.sizes - 1, options.width)[cells:] / placements
    weights: Array = areas - np.log(placements)
    return weights
