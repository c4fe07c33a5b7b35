"""Tilings by many different pieces, by beam search.

A giant set comes as a `Packing`, whose placements are never listed. A smaller one comes as a cover, where the beam
takes turns with the complete searches: see `cover/beam_turns.py`.
"""

from __future__ import annotations

from itertools import count

import numpy as np

from ...._kernels import BeamResult
from ....core.errors import Unsupported
from ....model import Array, Model, Packing
from ...protocol import Bound, Emit, Found, Limits, Task
from ..family import Family, preload_set_routines
from .beams import Beams, Ranges
from .box import fits_a_box

__all__ = ["Beams", "PackingFamily", "Ranges", "fits_a_box"]

# A board that so many beams could not nearly fill may have no tiling at all, which only a complete search can show.
_PATIENT_RUNS = 4
_NEARLY_FULL = 0.9
_SECONDS_A_PLACED_CELL = 7e-7  # many times what it takes to list the placements


class PackingFamily(Family):
    """A `Packing`, with no objective or with that of the fewest gaps. It raises `Unsupported` when it gives up."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        packing = model.packing
        assert packing is not None
        try:
            beams = Beams(packing, None, limits, emit)
        except OverflowError as error:
            raise Unsupported(str(error)) from None
        cells = len(packing.positions)
        patience = _SECONDS_A_PLACED_CELL * cells * len(beams.box.steps)
        fewest_gaps = cells + 1
        for run in count(1):
            ranges = Ranges(packing.least, packing.most)
            if model.costs is not None and packing.may_be_empty is not None:
                # Runs aim at the bound, and in turn at any gain. A beam spends whatever gaps it is allowed.
                ranges = with_gaps(packing, beams.box.sizes, model.least_objective if run % 2 else fewest_gaps - 1)
            result = beams.run_once(ranges)
            values = _values(model, beams, result)
            if values is not None and model.objective(values) < fewest_gaps:
                fewest_gaps = model.objective(values)
                emit(Found(values))
                if task.goal == "any" or fewest_gaps <= model.least_objective:
                    emit(Bound(model.least_objective))
                    return
            is_hopeless = run >= _PATIENT_RUNS and beams.filled_share < _NEARLY_FULL
            if is_hopeless or beams.seconds > patience:
                raise Unsupported("the beams have not settled it")

    def preload(self, model: Model) -> None:
        preload_set_routines()


def with_gaps(packing: Packing, sizes: Array, most_gaps: int) -> Ranges:
    """The pieces' ranges, if at most so many cells stay empty. A piece is needed if the others have too few cells."""
    most = packing.most.copy()
    most[-1] = min(most[-1], most_gaps)
    spare_cells = int(most @ sizes) - len(packing.positions)
    return Ranges(np.maximum(packing.least, most - spare_cells // sizes), most)


def _values(model: Model, beams: Beams, result: BeamResult) -> Array | None:
    """The run's solution. What a failed run has laid is one too, if the rest of the board may stay empty."""
    packing, box = model.packing, beams.box
    assert packing is not None
    cells = len(packing.positions)
    shapes, first_cells = np.array(result.placements, np.int64).reshape(-1, 2).T
    is_piece = box.shape_pieces[shapes] != box.gap
    values = np.zeros(model.variables, np.int64)
    values[first_cells[is_piece]] = shapes[is_piece] + 1
    if box.gap < 0:
        return values if result.is_solved else None
    is_empty = np.ones(cells, bool)
    for shape, cell in zip(shapes[is_piece].tolist(), first_cells[is_piece].tolist(), strict=True):
        steps = box.steps[box.shape_starts[shape] : box.shape_starts[shape + 1]]
        is_empty[box.number_at.ravel()[box.places[cell] + steps]] = False
    values[cells:] = is_empty
    uses = np.bincount(box.shape_pieces[shapes[is_piece]], minlength=box.pieces)
    uses[box.gap] = is_empty.sum()
    is_allowed = (packing.least <= uses).all() and (uses <= packing.most).all() and box.may_be_empty[is_empty].all()
    return values if is_allowed else None
