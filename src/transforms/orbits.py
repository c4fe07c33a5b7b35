"""Picks one solution from each class of symmetric solutions of a cover, without remembering earlier solutions.

The orbit of a solution is the set of its images under the symmetry group, and its stabilizer is the set of symmetries
that map it to itself. The orbit's size is the group's size divided by the stabilizer's. A solution is given as
`chosen`, the list of its options.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from ..core.errors import InputError
from ..model import Array, Model
from .symmetry import find_anchor

_MOST_IMAGES_KEPT = 1 << 20

Form = list[bytes]  # a set of options in a form that can be compared: the sorted items of each, sorted


def group_of(model: Model) -> Array:
    """The model's symmetry group. Raises `InputError` if the encoder did not list one because it is too large."""
    if (group := model.symmetries) is None:
        raise InputError("this puzzle has too many symmetries to count up to them", "distinct")
    return group


class Orbits:
    """Decides whether a solution is the representative of its orbit.

    A search that breaks symmetry finds only the solutions that hold a representative option of the anchor (see
    `symmetry.Anchor`). So an orbit's representative is the first of those, in a fixed order, and such a search still
    finds every representative. With no anchor, it is the first of the whole orbit.
    """

    def __init__(self, model: Model) -> None:
        assert model.cover is not None
        group = group_of(model)
        self._group = group[np.lexsort(group.T[::-1])].astype(np.int32)  # so that the identity comes first
        self._options = model.cover.options.only(np.arange(group.shape[1]))
        cached = lru_cache(_MOST_IMAGES_KEPT // len(group) + 1)
        self._images = cached(self._images_of)
        self._hashes = cached(self._hashes_of)
        self._all = np.arange(len(group))
        anchor = find_anchor(model)
        representatives = anchor.representatives.tolist() if anchor else []
        self._stabilizers = {option: self._stabilizer(option) for option in representatives}

    def _images_of(self, option: int) -> list[bytes]:
        """The option's image under each symmetry, as the bytes of its sorted items."""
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
        """A canonical form: two sets of options have the same one exactly when a symmetry maps one to the other."""
        return tuple(min(self._forms(chosen, self._all)))

    def size_if_representative(self, chosen: Sequence[int]) -> int:
        """The size of the solution's orbit if the solution is its representative, and otherwise 0."""
        symmetries = self._all
        if self._stabilizers:
            # Only the symmetries that fix the anchor's option lead to other solutions that the search finds.
            for option in chosen:
                if option in self._stabilizers:
                    symmetries = self._stabilizers[option]
                    break
            else:
                return 0

        if len(symmetries) == 1:
            return len(self._all)
        stabilizer_size = self._stabilizer_size_if_first(chosen, symmetries)
        return len(self._all) // stabilizer_size if stabilizer_size else 0

    def represents_its_piece_set(self, chosen: Sequence[int]) -> bool:
        """Whether it comes first of its images that use the same pieces; a mirror image may use others."""
        uses = np.bincount(self._options.select(np.array(chosen, np.int64)).columns, minlength=self._group.shape[1])
        return self._stabilizer_size_if_first(chosen, np.flatnonzero((uses[self._group] == uses).all(axis=1))) > 0

    def _stabilizer_size_if_first(self, chosen: Sequence[int], symmetries: Array) -> int:
        """How many of these fix the solution; or 0, if one of its images under them comes before it.

        The order is by a hash, and only then by form. By form alone, a search might meet no representative for hours.
        """
        hashes = sum(map(self._hashes, chosen), np.zeros(len(self._all), np.uint32))[symmetries]
        if hashes.argmin():
            return 0
        forms = self._forms(chosen, symmetries[hashes == hashes[0]])
        return forms.count(forms[0]) if forms[0] == min(forms) else 0
