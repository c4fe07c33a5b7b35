"""What the bases of codes tell of all their wanted words: random ones, and how often each variable is 1."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

import numpy as np

from ...._kernels import Stop
from ....algebra import bits
from ....model import Array, Model
from ...protocol import Counted, Limits
from .problem import WordProblem


def samples(problems: list[WordProblem], count: int, limits: Limits) -> Iterator[Array]:
    """Uniform solutions. One rank runs through all the codes, so each is chosen in proportion to its wanted words."""
    bases = [problem.basis(limits.stop) for problem in problems]
    total = sum(basis.wanted_words for basis in bases)
    random = Random(limits.seed)
    for _ in range(count):
        limits.stop.check()
        rank = random.randrange(total)
        side = 0
        while rank >= bases[side].wanted_words:
            rank -= bases[side].wanted_words
            side += 1
        basis = bases[side]
        # The trivial words have the lowest numbers, so the rank counts down from the highest.
        yield problems[side].values(basis.word((1 << basis.dimension) - 1 - rank))


def frequencies(model: Model, problems: list[WordProblem], stop: Stop) -> Counted:
    """Counts the wanted words of codes that have no syndrome: all the words, less the trivial ones."""
    counts = np.zeros(model.variables, object)
    total = 0
    for problem in problems:
        basis = problem.basis(stop)
        counts += _ones_in_span(problem, basis.rows, stop) - _ones_in_span(problem, basis.rows[: basis.trivial], stop)
        total += basis.wanted_words
    return Counted(total, by_variable=counts.tolist())


def _ones_in_span(problem: WordProblem, rows: Array, stop: Stop) -> Array:
    """In how many sums of the rows each variable is 1: in half of them, if any row changes it."""
    is_moved = np.zeros(len(problem.constants), bool)
    for row in rows:
        stop.check()
        is_moved |= problem.values(bits.unpack(row, problem.length)) != problem.constants
    words = 1 << len(rows)
    counts: Array = problem.constants.astype(object) * words
    counts[is_moved] = words // 2
    return counts
