"""What a coset's structure tells of all its words: random ones, how often each entry is used, and their costs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import prod
from random import Random

import numpy as np

from ...._kernels import Stop
from ....algebra.modular import Coset
from ....model import Array, Model

_MOST_COST = 1 << 22  # of a histogram; 32-bit floats add whole numbers exactly up to 2^24
_MOST_ENTRIES = 1 << 22  # of one matrix of the scan
_MOST_INNER_WORDS = 1 << 11
_MOST_MODULUS = 1 << 12


def samples(coset: Coset, count: int, seed: int, stop: Stop) -> Iterator[Array]:
    """Uniform words. Each word has just one set of multiples within the orders of a Howell form, for any modulus."""
    random = Random(seed)
    orders = coset.orders
    exact = np.int64 if (len(orders) + 1) * coset.modulus**2 < 1 << 63 else object
    basis = coset.basis.astype(exact)
    start = coset.start.astype(exact)
    for _ in range(count):
        stop.check()
        multiples = np.array([random.randrange(order) for order in orders], exact)
        yield ((start + multiples @ basis) % coset.modulus).astype(np.int64)


def frequencies(coset: Coset) -> list[int]:
    """In how many words each entry is not 0.

    An entry takes equally often each value that differs from the start by a multiple of its step, which is the
    greatest common divisor of its column and the modulus.
    """
    size, modulus = coset.size, coset.modulus
    steps = np.gcd(np.gcd.reduce(coset.basis.astype(np.int64), axis=0), modulus).tolist()
    if_zero_is_met = {step: size - size * step // modulus for step in set(steps)}
    starts = coset.start.tolist()
    return [size if start % step else if_zero_is_met[step] for start, step in zip(starts, steps, strict=True)]


def has_few_costs(model: Model) -> bool:
    """Whether `by_cost` can take the cosets of this model."""
    assert model.equations is not None
    assert model.costs is not None
    modulus = model.equations.modulus
    most = int(model.costs.sum()) * (modulus - 1) if model.charges is None else int(model.charges.sum())
    return modulus <= _MOST_MODULUS and most < _MOST_COST


def by_cost(coset: Coset, stop: Stop) -> Counter[int]:
    """How many words have each cost.

    A word is the start, plus an inner sum of the first rows, plus an outer sum of the others. Write an inner sum with a
    1 for each entry's value, and an outer sum with what each entry would cost at each inner value. The word's cost is
    then a dot product, so one product of matrices weighs a whole block of words.
    """
    modulus, orders = coset.modulus, coset.orders
    columns, prices = _terms(coset, stop)
    terms = np.arange(len(prices))[:, None]
    values = np.arange(modulus)
    most_inner = min(_MOST_INNER_WORDS, _MOST_ENTRIES // prices.size)
    split = 0
    while split < len(orders) and prod(orders[: split + 1]) <= most_inner:
        split += 1
    inner = _sums(columns[:split], orders[:split], range(prod(orders[:split])), modulus)
    marks = (inner[:, :, None] == values).reshape(len(inner), -1).astype(np.float32)

    counts = np.zeros(int(prices.max(axis=1).sum()) + 1, np.int64)
    outer_words = prod(orders[split:])
    block = max(1, _MOST_ENTRIES // max(prices.size, len(inner)) // 4)
    for first in range(0, outer_words, block):
        stop.check()
        outer = _sums(columns[split:], orders[split:], range(first, min(first + block, outer_words)), modulus)
        shifted = prices[terms, (outer[:, :, None] + values) % modulus].reshape(len(outer), -1)
        counts += np.bincount((shifted @ marks.T).astype(np.int64).ravel(), minlength=len(counts))
    costs = np.flatnonzero(counts)
    return Counter(dict(zip(costs.tolist(), counts[costs].tolist(), strict=True)))


def _terms(coset: Coset, stop: Stop) -> tuple[Array, Array]:
    """Merges entries with equal columns. Gives the basis on those terms, and each term's cost at each value added."""
    columns, term_of = np.unique(coset.basis.astype(np.int64), axis=1, return_inverse=True)
    start = coset.start.astype(np.int64)
    weights = coset.weights.astype(np.int64)
    prices = np.zeros((columns.shape[1], coset.modulus), np.float32)
    for added in range(coset.modulus):
        stop.check()
        word = (start + added) % coset.modulus
        prices[:, added] = np.bincount(term_of.ravel(), weights * (word != 0 if coset.pays_once else word))
    return columns, prices


def _sums(rows: Array, orders: list[int], numbers: range, modulus: int) -> Array:
    """For each number, the sum of the rows whose multiples are its digits in the mixed radix of the orders."""
    rest = np.arange(numbers.start, numbers.stop)
    multiples = np.zeros((len(rest), len(orders)), np.int64)
    for place, order in enumerate(orders):
        rest, multiples[:, place] = np.divmod(rest, order)
    sums: Array = multiples @ rows % modulus
    return sums
