"""The beam's turns in the search for one cover."""

from __future__ import annotations

import numpy as np

from .... import _kernels
from ....model import Model
from ...protocol import Emit, Found, Limits
from ..beam import Beams, Ranges, fits_a_box

_MANY_KINDS = 16  # of pieces; with fewer, a complete search is seldom lost
_HEAD_START_AN_ENTRY = 1e-6  # seconds; many times what it takes to set the complete searches up
_RESERVE = 0.02  # seconds that must be due before the beam's tables are built


class BeamTurns:
    """The beams get a `head_start`, in seconds, and then `share` times as long as each complete search."""

    def __init__(self, model: Model, limits: Limits, emit: Emit) -> None:
        assert model.cover is not None
        self._model = model
        self._limits = limits
        self._emit = emit
        self._beams: Beams | None = None
        self._seconds_due = -_RESERVE
        self._is_possible = True
        are_favored = len(model.cover.lower) - model.hints.cells >= _MANY_KINDS
        self.head_start = _HEAD_START_AN_ENTRY * len(model.cover.options.columns) if are_favored else 0.0
        self.share = 30 if are_favored else 1

    @staticmethod
    def suit(model: Model) -> bool:
        """Whether the cover is a tiling whose only items are its cells and its pieces."""
        cover = model.cover
        packing = model.hints.packing
        if cover is None or packing is None or not model.variables:
            return False
        return cover.options.values is None and len(cover.lower) == len(packing.positions) + len(packing.least)

    def search(self, seconds: float) -> bool:
        """Runs beams for about so long, and returns whether one found a solution."""
        self._seconds_due += seconds
        if self._seconds_due > 0 and self._is_possible and self._beams is None:
            self._beams = self._new_beams()
            self._is_possible = self._beams is not None
        packing = self._model.hints.packing
        assert packing is not None
        while self._beams and self._beams.seconds < self._seconds_due:
            result = self._beams.run_once(Ranges(packing.least, packing.most))
            if result.is_solved:
                values = np.zeros(self._model.variables, np.uint8)
                values[result.options] = 1
                self._emit(Found(values))
                return True
        return False

    def _new_beams(self) -> Beams | None:
        cover = self._model.cover
        packing = self._model.hints.packing
        assert cover is not None
        assert packing is not None
        if not fits_a_box(packing):
            return None
        kernel = _kernels.CoverMatrix(cover.options, cover.lower, cover.upper, np.zeros(cover.options.height, np.int64))
        try:
            return Beams(packing, kernel, self._limits, self._emit)
        except OverflowError:
            return None
