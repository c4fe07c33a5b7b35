"""Picks one solution of each orbit under a cover's symmetries, with no memory of those that came before."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from ..core.errors import InputError
from ..model import Array, Model
from .symmetry import find_anchor

_MOST_IMAGES_KEPT = 1 << 20

Form = list[bytes]  # of some options: the items of each, sorted


def group_of(model: Model) -> Array:
    if (group := model.symmetries) is None:
        raise InputError("this puzzle has too many symmetries to count up to them", "distinct")
    return group


class Orbits:
    """An orbit's leader holds a representative of the anchor, and comes first of those that do.

    So a search that breaks symmetry still meets every leader.
    """

    def __init__(self, model: Model) -> None:
        assert model.cover is not None
        group = group_of(model)
        self._group = group[np.lexsort(group.T[::-1])].astype(np.int32)  # so that the identity comes first
        self._options = model.cover.options.only(np.arange(group.shape[1]))
        remembered = lru_cache(_MOST_IMAGES_KEPT // len(group) + 1)
        self._images, self._hashes = remembered(self._images_of), remembered(self._hashes_of)
        self._all = np.arange(len(group))
        anchor = find_anchor(model)
        self._stabilizers = anchor and {each: self._stabilizer(each) for each in anchor.representatives.tolist()}

    def _images_of(self, option: int) -> list[bytes]:
        return [row.tobytes() for row in np.sort(self._group[:, self._options[option]], axis=1)]

    def _hashes_of(self, option: int) -> Array:
        return np.array(list(map(crc32, self._images(option))), np.uint32)

    def _stabilizer(self, option: int) -> Array:
        images = self._images(option)
        return np.flatnonzero([image == images[0] for image in images])

    def _forms(self, chosen: Sequence[int], symmetries: Array) -> list[Form]:
        images = list(map(self._images, chosen))
        return [sorted([each[symmetry] for each in images]) for symmetry in symmetries.tolist()]

    def least_form(self, chosen: Sequence[int]) -> tuple[bytes, ...]:
        """The same for two sets of options just when a symmetry maps one to the other."""
        return tuple(min(self._forms(chosen, self._all)))

    def led_by(self, chosen: Sequence[int]) -> int:
        """The size of the solution's orbit if it is the leader, and otherwise 0."""
        rivals = self._all
        if self._stabilizers:
            rivals = next((self._stabilizers[each] for each in chosen if each in self._stabilizers), rivals[:0])
        fixing = self._fixing_if_first(chosen, rivals) if len(rivals) > 1 else len(rivals)
        return fixing and len(self._all) // fixing

    def leads_its_choice(self, chosen: Sequence[int]) -> bool:
        """Whether it comes first of its images that use the same pieces; a mirror image may use others."""
        uses = np.bincount(self._options.select(np.array(chosen, np.int64)).columns, minlength=self._group.shape[1])
        return self._fixing_if_first(chosen, np.flatnonzero((uses[self._group] == uses).all(axis=1))) > 0

    def _fixing_if_first(self, chosen: Sequence[int], symmetries: Array) -> int:
        """How many of these fix the solution; or 0, if one of its images under them comes before it.

        The order is by a hash, and only then by form. By form alone, a search might meet no leader for hours.
        """
        hashes = sum(map(self._hashes, chosen), np.zeros(len(self._all), np.uint32))[symmetries]
        if hashes.argmin():
            return 0
        forms = self._forms(chosen, symmetries[hashes == hashes[0]])
        return forms.count(forms[0]) if forms[0] == min(forms) else 0
