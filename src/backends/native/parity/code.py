"""The solutions of a parity system as a binary code, in which the cheapest solution has the highest score.

term    Variables that always turn over together. Its weight is what that would cost, and may be negative.
word    A bit for each term: those that one solution has turned over, compared with a fixed first solution.
z       A word's coordinates: its bits at the pivots, which are `rank` terms that decide all the others.
score   The sum of the weights, each negated where the word has a 1. A cost higher by 1 is a score lower by 2.
loss    A word goes *against* a weight if it makes that count as negative. Its loss is the sum of the sizes of
        those weights. With the *total weight* as the sum of all the sizes, score = total weight − 2·loss.
group   One class of a partition of the terms. A word's *share* in a group is its bits there, which are a word
        of the group's own, smaller code. The scores of its shares add up to its score.
limb    64 bits of a packed array.

In the words of coding theory, finding the word of the highest score is soft-decision maximum-likelihood decoding.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from threading import Lock

import numpy as np
from propcache import cached_property

from .... import _kernels
from ...._kernels import Stop
from ....algebra import bits
from ....model import Array

LOWEST = -(1 << 62)  # below every score
ORIGIN = np.zeros(1, np.uint64)  # the origins of a scan that starts only from z = 0


def systematic(columns: Array, order: Array, stop: Stop) -> tuple[Array, Array]:
    """The columns in a new basis, in which the earliest independent ones of `order` are the unit vectors.

    Also gives those, the pivots. If `order` does not span all the columns, further pivots follow from the rest.
    """
    rest = np.ones(len(columns), bool)
    rest[order] = False
    order = np.concatenate([order, np.flatnonzero(rest)])
    reduced, pivots = _kernels.eliminate(_kernels.transpose(columns[order], 64 * columns.shape[1]), stop)
    result = np.empty((len(columns), max(1, ceil(len(pivots) / 64))), np.uint64)
    result[order] = _kernels.transpose(reduced[: max(1, len(pivots))], len(columns))
    return result, order[pivots]


def restricted(permutations: Array | None, kept: Array) -> Array | None:
    """The permutations that map the kept indices among themselves, renumbered to act on those alone."""
    if permutations is None:
        return None
    number = np.full(permutations.shape[1], -1)
    number[kept] = np.arange(len(kept))
    images = number[permutations[:, kept]]
    return images[(images >= 0).all(axis=1)]


@dataclass(frozen=True, eq=False)
class Code:
    """A binary linear code with a weight for each term, given by the packed columns of a systematic generator matrix.

    The bit of word z at a term is the dot product of z and the term's column. At the pivots the word spells z.
    """

    columns: Array
    pivots: Array
    weights: Array
    groups: Array | None  # each term's group and subgroup, as in Hints.groups
    permutations: Array | None = None  # of the terms: candidates for symmetries, closed under products

    @property
    def rank(self) -> int:
        return len(self.pivots)

    @cached_property
    def total_weight(self) -> int:
        """The sum of the sizes of the weights, which no score can exceed."""
        return int(np.abs(self.weights).sum())

    def pivoted_on(self, terms: Array, stop: Stop) -> Code:
        """The same code, with its pivots taken from these terms first."""
        return Code(*systematic(self.columns, terms, stop), self.weights, self.groups, self.permutations)

    def punctured_to(self, terms: Array, stop: Stop) -> Code:
        """The code on these terms alone, with the earliest independent ones as its pivots."""
        groups = None if self.groups is None else self.groups[terms]
        columns, pivots = systematic(self.columns[terms], np.arange(len(terms)), stop)
        return Code(columns, pivots, self.weights[terms], groups, restricted(self.permutations, terms))

    def word(self, z: int) -> Array:
        """The word with coordinates z, as a 0 or 1 for each term."""
        return bits.dots(self.columns, z)

    def z_of(self, word: Array) -> int:
        """The coordinates of the word that agrees with these bits at the pivots."""
        return bits.to_int(bits.pack(word[self.pivots]))

    def signed_weights(self, word: Array) -> Array:
        """The weights, each negated where the word has a 1."""
        return np.where(word, -self.weights, self.weights)

    def score(self, word: Array) -> int:
        return int(self.signed_weights(word).sum())

    def bit_field(self, start: int, count: int) -> Array:
        """Bits `start` to `start + count − 1` of each column, as one number. `count` is at most 64."""
        index, shift = divmod(start, 64)
        if not count:
            return np.zeros(len(self.columns), np.uint64)
        field: Array = self.columns[:, index] >> np.uint64(shift)
        if shift + count > 64:
            field = field | self.columns[:, index + 1] << np.uint64(64 - shift)
        return field & np.uint64((1 << count) - 1)

    def scan(self, z: int, start: int, count: int, threshold: int, keep: int, stop: Stop) -> list[int]:
        """Tries every word that differs from z only in the `count` bits from `start`, by Walsh–Hadamard transforms.

        Returns the coordinates of the best `keep` of those that score at least the threshold.
        """
        stop.check()  # a short scan ends before the kernel polls
        weights = self.signed_weights(self.word(z)) if z else self.weights
        found, _ = _kernels.scan(self.bit_field(start, count), weights, count, ORIGIN, threshold, keep, stop)
        return [z ^ (change << start) for change in found.tolist()]


@dataclass(frozen=True, eq=False)
class Packing:
    """A layout of terms as bits, in which a word's loss is a weighted sum of population counts.

    A term has one bit for each 1 in the binary digits of its weight's size. Each limb holds bits of one digit.
    """

    terms: Array  # by bit; −1 pads
    shifts: Array  # by limb: each of its bits weighs 2^shift

    @classmethod
    def of(cls, weights: Array, terms: Array) -> Packing:
        sizes = np.abs(weights[terms])
        slots = [np.zeros(0, np.int64)]
        shifts = []
        for place in reversed(range(int(sizes.max(initial=0)).bit_length())):
            plane = terms[(sizes >> place) & 1 == 1]
            slots += [plane, np.full(-len(plane) % 64, -1)]
            shifts += [place] * ceil(len(plane) / 64)
        spare_limbs = -len(shifts) % 8  # the kernels read eight limbs at a time
        slots.append(np.full(spare_limbs * 64, -1))
        return cls(np.concatenate(slots), np.array(shifts + [0] * spare_limbs, np.uint64))

    def __add__(self, other: Packing) -> Packing:
        return Packing(np.concatenate([self.terms, other.terms]), np.concatenate([self.shifts, other.shifts]))

    def rows(self, code: Code) -> Array:
        """The rows of the generator matrix in this layout: one packed word for each bit of z."""
        return _kernels.transpose(code.columns[self.terms] * (self.terms >= 0)[:, None], code.rank)

    def against(self, code: Code, word: Array) -> Array:
        """The packed bits at which the word goes against the weights."""
        return bits.pack((word ^ (code.weights < 0))[self.terms] & (self.terms >= 0))


class Incumbent:
    """The best word of a code found so far, and an upper bound on the score of any word.

    All the searches of one code share it, and several threads may offer words at once.
    """

    def __init__(self, code: Code, changed: Callable[[bool], None] = lambda _: None) -> None:
        """`changed` is told True for a better word, and False for a new upper bound."""
        self.code = code
        self._changed = changed
        self._lock = Lock()
        self.word = np.zeros(len(code.weights), np.uint8)
        self.score = code.score(self.word)
        self.upper_bound = code.total_weight

    @property
    def is_proved(self) -> bool:
        return self.upper_bound < self.score + 2  # all scores have the same parity

    def offer(self, word: Array) -> None:
        """Keeps the word if it beats the best so far."""
        score = self.code.score(word)
        with self._lock:
            if score > self.score:
                self.word = word
                self.score = score
                self._changed(True)

    def tighten_bound(self, upper_bound: int) -> None:
        """Records that every word that beats the incumbent scores at most this."""
        self.upper_bound = min(self.upper_bound, max(upper_bound, self.score))
        self._changed(False)
