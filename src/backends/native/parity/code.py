"""The solutions of a parity system as a binary code, in which the cheapest solution has the highest score.

term    Variables that always turn over together. Its weight is what that would cost, and may be negative.
word    A bit for each term: those that one solution has turned over, compared with a fixed first solution.
z       A word's coordinates: its bits at the pivots, which are `rank` terms that decide all the others.
score   The sum of the weights, each negated where the word has a 1. A cost higher by 1 is a score lower by 2.
reach   The sum of the weights' sizes. A word goes *against* a weight if it makes that count as negative, and
        its *loss* is the sum of the sizes that it goes against. So score = reach − 2·loss.
group   One class of a partition of the terms. A word's *share* in a group is its bits there, which are a word
        of the group's own, smaller code. The scores of its shares add up to its score.
limb    64 bits of a packed array.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock

import numpy as np
from propcache import cached_property

from .... import _kernels
from ...._kernels import Stop
from ....algebra import bits
from ....model import Array

LOWEST = -(1 << 62)  # below every score
ORIGIN = np.zeros(1, np.uint64)


def systematic(columns: Array, order: Array, stop: Stop) -> tuple[Array, Array]:
    """The columns in a new basis, in which the earliest independent ones of `order` are the unit vectors.

    Also gives those, the pivots. If `order` does not span all the columns, further pivots follow from the rest.
    """
    rest = np.ones(len(columns), bool)
    rest[order] = False
    order = np.concatenate([order, np.flatnonzero(rest)])
    reduced, pivots = _kernels.eliminate(_kernels.transpose(columns[order], 64 * columns.shape[1]), stop)
    result = np.empty((len(columns), max(1, -(-len(pivots) // 64))), np.uint64)
    result[order] = _kernels.transpose(reduced[: max(1, len(pivots))], len(columns))
    return result, order[pivots]


def restricted(permutations: Array | None, kept: Array) -> Array | None:
    """Those that map the kept indices to themselves, renumbered."""
    if permutations is None:
        return None
    number = np.full(permutations.shape[1], -1)
    number[kept] = np.arange(len(kept))
    images = number[permutations[:, kept]]
    return images[(images >= 0).all(axis=1)]


@dataclass(frozen=True, eq=False)
class Code:
    """Word z has, at each term, the parity of z against its column. At the pivots it spells z."""

    columns: Array
    pivots: Array
    weights: Array
    groups: Array | None  # each term's label, as in Hints.groups
    mirrors: Array | None = None  # permutations of the terms that may be symmetries; closed under products

    @property
    def rank(self) -> int:
        return len(self.pivots)

    @cached_property
    def reach(self) -> int:
        return int(np.abs(self.weights).sum())

    def led_by(self, terms: Array, stop: Stop) -> Code:
        """The same code, with its pivots taken from these terms first."""
        return Code(*systematic(self.columns, terms, stop), self.weights, self.groups, self.mirrors)

    def only(self, terms: Array, stop: Stop) -> Code:
        """The code on these terms alone, with the earliest independent ones as its pivots."""
        groups = None if self.groups is None else self.groups[terms]
        columns, pivots = systematic(self.columns[terms], np.arange(len(terms)), stop)
        return Code(columns, pivots, self.weights[terms], groups, restricted(self.mirrors, terms))

    def word(self, z: int) -> Array:
        return bits.dots(self.columns, z)

    def z_of(self, word: Array) -> int:
        return bits.to_int(bits.pack(word[self.pivots]))

    def turned(self, word: Array) -> Array:
        """The weights as seen from this word."""
        return np.where(word, -self.weights, self.weights)

    def score(self, word: Array) -> int:
        return int(self.turned(word).sum())

    def bit_field(self, start: int, count: int) -> Array:
        """Up to 64 bits of each column."""
        index, shift = divmod(start, 64)
        if not count:
            return np.zeros(len(self.columns), np.uint64)
        field: Array = self.columns[:, index] >> np.uint64(shift)
        if shift + count > 64:
            field = field | self.columns[:, index + 1] << np.uint64(64 - shift)
        return field & np.uint64((1 << count) - 1)

    def scan(self, z: int, start: int, count: int, threshold: int, keep: int, stop: Stop) -> list[int]:
        """The best of the words that differ from z only in these bits, if they score at least the threshold."""
        stop.check()  # a short scan ends before the kernel polls
        weights = self.turned(self.word(z)) if z else self.weights
        found, _ = _kernels.scan(self.bit_field(start, count), weights, count, ORIGIN, threshold, keep, stop)
        return [z ^ change << start for change in found.tolist()]


@dataclass(frozen=True, eq=False)
class Packing:
    """Lays terms out as bits, a copy for each binary digit of the weight, so that a loss is a sum of bit counts."""

    terms: Array  # by bit; −1 pads
    shifts: Array  # by limb: each of its bits weighs 2^shift

    @classmethod
    def of(cls, weights: Array, terms: Array) -> Packing:
        sizes = np.abs(weights[terms])
        slots, shifts = [np.zeros(0, np.int64)], []
        for place in reversed(range(int(sizes.max(initial=0)).bit_length())):
            plane = terms[sizes >> place & 1 == 1]
            slots += plane, np.full(-len(plane) % 64, -1)
            shifts += [place] * -(-len(plane) // 64)
        slots.append(np.full(-len(shifts) % 8 * 64, -1))
        return cls(np.concatenate(slots), np.array(shifts + [0] * (-len(shifts) % 8), np.uint64))

    def __add__(self, other: Packing) -> Packing:
        return Packing(np.concatenate([self.terms, other.terms]), np.concatenate([self.shifts, other.shifts]))

    def rows(self, code: Code) -> Array:
        """The word of each bit of z."""
        return _kernels.transpose(code.columns[self.terms] * (self.terms >= 0)[:, None], code.rank)

    def against(self, code: Code, word: Array) -> Array:
        """Where the word goes against the weights."""
        return bits.pack((word ^ (code.weights < 0))[self.terms] & (self.terms >= 0))


class Leader:
    """The best word of a code so far, and the most that any can score. Several threads may offer words."""

    def __init__(self, code: Code, changed: Callable[[bool], None] = lambda _: None) -> None:
        """`changed` is told True for a better word, and False for a new cap."""
        self.code, self._changed, self._lock = code, changed, Lock()
        self.word = np.zeros(len(code.weights), np.uint8)
        self.score, self.cap = code.score(self.word), code.reach

    @property
    def is_proved(self) -> bool:
        return self.cap < self.score + 2  # all scores have the same parity

    def offer(self, word: Array) -> None:
        score = self.code.score(word)
        with self._lock:
            if score > self.score:
                self.word, self.score = word, score
                self._changed(True)

    def cap_others(self, cap: int) -> None:
        """Every word that beats the leader scores at most this."""
        self.cap = min(self.cap, max(cap, self.score))
        self._changed(False)
