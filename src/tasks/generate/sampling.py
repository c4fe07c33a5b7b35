"""Random choices that are the same on any machine."""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import TypeVar

import numpy as np

from ...core import caps
from ...core.fields import Array
from ...formats.tatham import SeededRandom

Item = TypeVar("Item")


def random_array(rng: SeededRandom, limit: int, shape: tuple[int, ...]) -> Array:
    """Whole numbers from 0 to `limit` − 1, each as likely as any other."""
    caps.enforce(prod(shape), caps.GENERATED_CELLS, "cells to generate")
    return np.array([rng.below(limit) for _ in range(prod(shape))], np.int64).reshape(shape)


def shuffled(rng: SeededRandom, items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda _: rng.below(1 << 30))
