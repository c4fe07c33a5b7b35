"""Picks one solution of each orbit under a cover's symmetries, with no memory of those that came before."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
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
        self._images = lru_cache(_MOST_IMAGES_KEPT // len(group) + 1)(self._images_of)
        self._all = range(len(group))
        anchor = find_anchor(model)
        self._stabilizers = anchor and {each: self._stabilizer(each) for each in anchor.representatives.tolist()}

    def _images_of(self, option: int) -> list[bytes]:
        return [row.tobytes() for row in np.sort(self._group[:, self._options[option]], axis=1)]

    def _stabilizer(self, option: int) -> list[int]:
        images = self._images(option)
        return [symmetry for symmetry in self._all if images[symmetry] == images[0]]

    def _forms(self, chosen: Sequence[int], symmetries: Iterable[int]) -> list[Form]:
        images = list(map(self._images, chosen))
        return [sorted([each[symmetry] for each in images]) for symmetry in symmetries]

    def least_form(self, chosen: Sequence[int]) -> bytes:
        """The same for two sets of options just when a symmetry maps one to the other."""
        return b"\xff\xff\xff\xff".join(min(self._forms(chosen, self._all)))

    def led_by(self, chosen: Sequence[int]) -> int:
        """The size of the solution's orbit if it is the leader, and otherwise 0."""
        rivals: Sequence[int] = self._all
        if self._stabilizers:
            rivals = next(filter(None, map(self._stabilizers.get, chosen)), ())
        if len(rivals) < 2:
            return len(self._all) * len(rivals)
        forms = self._forms(chosen, rivals)
        return len(self._all) // forms.count(forms[0]) if _is_first(forms) else 0

    def leads_its_choice(self, chosen: Sequence[int]) -> bool:
        """Whether it comes first of its images that use the same pieces; a mirror image may use others."""
        uses = np.bincount(np.concatenate([self._options[each] for each in chosen]), minlength=self._group.shape[1])
        forms = self._forms(chosen, np.flatnonzero((uses[self._group] == uses).all(axis=1)).tolist())
        return _is_first(forms)


def _is_first(forms: list[Form]) -> bool:
    """By a hash, so that leaders come all through a search. In its own order, millions of others might come first."""
    texts = list(map(b"".join, forms))
    return forms[0] == min(zip(map(crc32, texts), forms, strict=True))[1]
