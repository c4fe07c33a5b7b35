"""Runs ever wider beams. See kernels/beam/beam.hpp."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .... import _kernels
from ...._kernels import BeamResult, Stop
from ....core import caps
from ....model import Array, Packing
from ....runtime.threads import spread
from ...protocol import Emit, Limits, Note, Progress
from .. import timings
from .box import Box

_PILOT_WIDTH = 4  # states
_FIRST_WIDTH = 6
_WIDENING = 1.5  # from one run to the next
_LAST_WIDENING = 400  # within a run, the beam grows at most so much wider
_LEAST_TALLY = 1e-3
_LEARNING = 0.3  # the price that a piece gains if all the last states still lacked it
_FEWEST_PILOT_STEPS = 150  # of all pilots together; with fewer, the tallies are mostly chance


@dataclass(frozen=True)
class Ranges:
    """How often each piece must, and may, be laid in one run."""

    least: Array
    most: Array


class Beams:
    """The beam searches of one tiling. They can find a solution, but never prove that there is none.

    Raises:
        OverflowError: The pieces are too large for the kernel's tables.
    """

    def __init__(self, packing: Packing, cover: _kernels.CoverMatrix | None, limits: Limits, emit: Emit) -> None:
        self.box = Box(packing)
        self.seconds = 0.0
        """An estimate from the steps taken, so that one seed gives one answer."""
        self._limits = limits
        self._emit = emit
        self._kernel = _kernels.Beam(self.box, cover, limits.stop)
        self._cells = len(packing.positions)
        self._distances = _distances_from_ends(packing.positions)
        self._runs = 0
        self._fewest_left = self._cells
        self._width = float(_FIRST_WIDTH)
        state_bytes = 8 * (self._cells + self.box.pieces) + 400  # as a parent and as a child, with its candidates
        most_bytes = min(caps.MEMO_BYTES, (limits.memory_bytes or 2 * caps.MEMO_BYTES) // 2)
        self._widest = max(1, most_bytes // limits.workers // state_bytes)
        self._prices = self._piloted_prices(Ranges(packing.least, packing.most))

    def run_once(self, ranges: Ranges) -> BeamResult:
        """Runs a beam on each worker, and gives the best result."""
        seeds = range(self._runs, self._runs + self._limits.workers)
        self._runs += len(seeds)
        width = min(int(self._width), self._widest)
        last_width = min(int(self._width * _LAST_WIDENING), self._widest)

        def run(number: int, stop: Stop) -> BeamResult:
            distances = self._distances[number % len(self._distances)]
            seed = self._seed(number)
            return self._kernel.run(ranges.least, ranges.most, self._prices, distances, width, last_width, seed, stop)

        results = spread(run, seeds, self._limits)
        best = min(results, key=lambda result: (not result.is_solved, result.cells_left))
        self._prices = self._prices + _LEARNING * np.mean([result.tallies for result in results], axis=0)
        self._width = min(self._width * _WIDENING, self._widest)
        # A beam that dies at once pays for its width all the same, and so soon leaves the field to other searches.
        steps = max(width * self._cells, *(result.steps for result in results))
        self.seconds += timings.BEAM_RUN + steps * timings.BEAM_STEP
        self._fewest_left = min(self._fewest_left, best.cells_left)
        if best.is_solved:
            self._emit(Note("method", "beam"))
        elif self.filled_share:
            self._emit(Note("best_try", f"fills {self.filled_share:.0%}"))
            self._emit(Progress(self.filled_share))
        return best

    @property
    def filled_share(self) -> float:
        """Of the board, in the best run that failed."""
        return min(0.99, 1 - self._fewest_left / self._cells)

    def _seed(self, number: int) -> int:
        return (self._limits.seed + (number << 32)) % (1 << 64)

    def _piloted_prices(self, ranges: Ranges) -> Array:
        """A piece that seldom fits well gets a high price, so that it is laid early, while there is a choice."""
        tallies = np.zeros(self.box.pieces)
        no_prices = np.zeros(self.box.pieces)
        pilots = int(np.clip(_FEWEST_PILOT_STEPS * self.box.sizes.mean() / self._cells, 1, 8))
        for number in range(pilots):
            distances = self._distances[number % len(self._distances)]
            width = _PILOT_WIDTH
            result = self._kernel.pilot(
                ranges.least, ranges.most, no_prices, distances, width, width, self._seed(number), self._limits.stop
            )
            tallies += result.tallies
            self.seconds += timings.BEAM_RUN + result.steps * timings.BEAM_STEP
        # A piece with many copies must fit well as many times.
        copies = np.maximum(ranges.least, 1)
        prices: Array = -np.log(np.maximum(tallies / pilots / copies, _LEAST_TALLY))
        return prices


def _distances_from_ends(positions: Array) -> list[Array]:
    """Each cell's distance from a corner of the board, and from the corner opposite. A tiling best ends in a corner."""

    def distances_from(point: Array) -> Array:
        distances: Array = np.linalg.norm(positions - point, axis=1)
        return distances

    first = distances_from(positions[distances_from(positions.mean(axis=0)).argmax()])
    return [first, distances_from(positions[first.argmax()])]
