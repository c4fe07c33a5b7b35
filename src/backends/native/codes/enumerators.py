"""Counts a code's wanted words: in all, by weight, or only the lightest; and lists them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....algebra import bits, dense
from ....model import Array, Model
from ....runtime.threads import spread
from ...protocol import Counted, Limits, Task
from ..parity.code import Packing
from . import clusters
from .problem import WordProblem
from .scan import MOST_DIMENSION, Scan

_MOST_WEIGHTS = 1 << 22
_JOB_BITS = 24
_QUICK_BITS = 30  # so many words are weighed in about a second
_MOST_SPARSE_CHECKS = 12  # of a column, on average, for clusters to be of use


def count(model: Model, problems: list[WordProblem], task: Task, limits: Limits) -> Counted:
    if task.optimum is None and task.breakdown is None:
        return Counted(sum(problem.basis(limits.stop).wanted_words for problem in problems))
    totals: Counter[int] = Counter()
    for problem in problems:
        if task.optimum is None:
            totals += enumerator(problem, limits)
        else:
            totals[task.optimum - model.offset] += _count_lightest(problem, task.optimum - model.offset, limits)
    by_cost = {model.offset + weight: words for weight, words in totals.items() if words}
    return Counted(totals.total(), by_cost=by_cost if task.breakdown else None)


def words(problem: WordProblem, weight: int | None, limits: Limits) -> Iterator[Array]:
    """Each wanted word; or each of this weight, if none is lighter."""
    basis = problem.basis(limits.stop)
    is_dense = len(problem.checks.columns) > _MOST_SPARSE_CHECKS * problem.length
    if weight is None:
        rows = bits.unpack(basis.rows, basis.width)
        word = basis.origin
        # In a Gray code, the first 2^t steps change only the first t rows, so they are just the trivial words.
        first = 0 if basis.is_coset else 1 << basis.trivial
        for step in range(first, 1 << basis.dimension):
            limits.stop.check()
            word = basis.word(step ^ step >> 1) if step == first else word ^ rows[(step & -step).bit_length() - 1]
            yield word
    elif basis.dimension <= (MOST_DIMENSION if is_dense else _QUICK_BITS):
        yield from Scan(problem, basis).words_up_to(weight, limits.stop)
    else:
        yield from map(problem.word_of, clusters.all_lightest(problem, weight, limits))


def has_few_weights(costs: Array) -> bool:
    """Whether a table with an entry for each weight is small enough."""
    return int(costs.sum()) < _MOST_WEIGHTS


def enumerator(problem: WordProblem, limits: Limits) -> Counter[int]:
    """How many wanted words have each weight: all the words, less the trivial ones."""
    basis = problem.basis(limits.stop)
    counts = by_weight(basis.rows, basis.origin, problem.costs, limits)
    if not basis.is_coset:
        counts -= by_weight(basis.rows[: basis.trivial], basis.origin, problem.costs, limits)
    return counts


def _count_lightest(problem: WordProblem, weight: int, limits: Limits) -> int:
    basis = problem.basis(limits.stop)
    has_small_dual = problem.length - basis.trivial <= _QUICK_BITS and _is_uniform(problem.costs)
    has_small_dual |= problem.observables is None and problem.length - basis.dimension <= _QUICK_BITS
    if has_few_weights(problem.costs) and _is_uniform(problem.costs) and has_small_dual:
        return enumerator(problem, limits)[weight]
    return sum(1 for _ in words(problem, weight, limits))


def _is_uniform(costs: Array) -> bool:
    return bool(0 < costs.min() == costs.max())


def by_weight(rows: Array, origin: Array, costs: Array, limits: Limits) -> Counter[int]:
    """Counts the origin plus each sum of the rows by weight: directly, or from the dual code if that is smaller."""
    length = len(costs)
    if 2 * len(rows) <= length or not _is_uniform(costs):
        return Counter(dict(enumerate(_histogram(rows, origin, costs, limits)))) + Counter()
    dual = dense.null_space(rows, length, limits.stop)
    ones, nothing = np.ones(length, np.int64), np.zeros(length, np.uint8)
    # For a coset, a dual word counts as −1 if its overlap with the origin is odd. Only one row is left odd.
    is_odd = dense.overlaps(dual, bits.pack(origin)[None])[:, 0] == 1
    odd = dual[is_odd][:1]
    even = np.vstack([dual[~is_odd], dual[is_odd][1:] ^ odd]) if len(odd) else dual
    signed = _histogram(even, nothing, ones, limits)
    if len(odd):
        negative = _histogram(even, bits.unpack(odd[0], length), ones, limits)
        signed = [plus - minus for plus, minus in zip(signed, negative, strict=True)]
    counts = _macwilliams(signed, len(dual), limits.stop)
    return Counter({weight * int(costs[0]): words for weight, words in enumerate(counts) if words})


def _macwilliams(dual_counts: list[int], dual_dimension: int, stop: Stop) -> list[int]:
    """MacWilliams' identity: A_k = Σ B_j K_k(j) / 2^r, where K_k is the Krawtchouk polynomial for the length n.

    Only the weights j that the dual code has take part, and those are few if the code is long.
    """
    length = len(dual_counts) - 1
    weights = [weight for weight, words in enumerate(dual_counts) if words]
    is_odd = np.array(weights, np.int64) % 2 == 1
    slopes = np.array([length - 2 * weight for weight in weights], object)
    terms = np.array([dual_counts[weight] for weight in weights], object)  # each B_j K_k(j)
    previous = np.zeros(len(weights), object)
    counts = [0] * (length + 1)
    for k in range(length // 2 + 1):
        stop.check()
        even = terms[~is_odd].sum()
        odd = terms[is_odd].sum()
        counts[k] = (even + odd) >> dual_dimension
        counts[length - k] = (even - odd) >> dual_dimension  # K_(n−k)(j) = (−1)^j K_k(j)
        # (k + 1) K_(k+1)(j) = (n − 2j) K_k(j) − (n − k + 1) K_(k−1)(j)
        following = (slopes * terms - (length - k + 1) * previous) // (k + 1)
        previous = terms
        terms = following
    return counts


def _histogram(rows: Array, origin: Array, costs: Array, limits: Limits) -> list[int]:
    """For each weight from 0 to the sum of the costs, how many of the words have it."""
    layout = Packing.of(costs, np.arange(len(costs)))
    is_used = layout.terms >= 0
    packed = bits.pack(bits.unpack(rows, len(costs))[:, layout.terms] & is_used)
    start = bits.pack(origin[layout.terms] & is_used)
    own, outer = packed[:_JOB_BITS], packed[_JOB_BITS:]
    workers, weights = limits.workers if len(outer) else 1, int(costs.sum()) + 1

    def run(worker: int, stop: Stop) -> Array:
        counts = np.zeros(weights, np.int64)
        for choice in range(worker, 1 << len(outer), workers):
            stop.check()
            taken = [index for index in range(choice.bit_length()) if choice >> index & 1]
            shifted = start ^ np.bitwise_xor.reduce(outer[taken], axis=0)
            counts += _kernels.weight_histogram(shifted, own, layout.shifts, weights, stop)
        return counts

    totals: list[int] = np.sum(spread(run, range(workers), limits), axis=0).tolist()
    return totals
