"""Chooses how far the pieces that are taken away go, so that no later move on either side meets the other."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....core.fields import Array
from ..sliding import Slide
from .assembly import Assembly, Split


def slides_of(assembly: Assembly, splits: Sequence[Split]) -> list[Slide]:
    """All slides of a disassembly, in order.

    Each split comes before those of its two sides, so in reverse order the room that each side needs is known in time.
    The assembly has made the splits' slides, but no piece has left.
    """
    boxes: dict[frozenset[int], Array] = {}  # two corners of all the space that a part needs, from when it is alone

    def box_of(part: Sequence[int]) -> Array:
        if frozenset(part) in boxes:
            return boxes[frozenset(part)]
        return _hull(np.array([corner for piece in part for corner in assembly.corners(piece)]))

    slides: list[Slide] = []
    for split in reversed(splits):
        leaving = box_of(split.leaving.pieces)
        staying = box_of(split.staying)
        step = np.array(split.leaving.by)
        axis = np.flatnonzero(step)[0]
        overlap = staying[1, axis] - leaving[0, axis] if step[axis] > 0 else leaving[1, axis] - staying[0, axis]
        by = step * max(1, overlap // abs(step[axis]) + 1)
        travelled = sum((np.abs(slide.by) for slide in split.slides), np.zeros_like(step))
        box = _hull(np.vstack([staying, leaving, leaving + by])) + np.array([-travelled, travelled])
        boxes[frozenset((*split.staying, *split.leaving.pieces))] = box
        slides[:0] = [*split.slides, Slide(split.leaving.pieces, tuple(by.tolist()))]
    return slides


def _hull(corners: Array) -> Array:
    """The lowest and the highest corner of the bounding box of these points."""
    return np.array([corners.min(axis=0), corners.max(axis=0)])
