"""A formula in conjunctive normal form, with encodings of XOR, cardinality and pseudo-Boolean constraints."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import combinations, product, zip_longest

from ..core import caps
from ..core.errors import InputError, Unsupported, unknown

Term = tuple[int, int]  # a literal, and its positive weight

_CARDINALITY = {"totalizer": 6, "sequential": 1, "network": 3, "modulo": 8}  # PySAT's numbers for them
_CHOICES = {
    "amo": ("pairwise", "sequential", "product"),
    "card": tuple(_CARDINALITY),
    "cut": ("3", "4", "5", "6", "7", "8"),
    "symmetry": ("on", "off"),
}


@dataclass(frozen=True)
class Style:
    """Which encodings to use. `python -m benchmarks encodings` measures them."""

    cut: str = "5"  # the cutting number: the most literals in one chunk of a long XOR
    amo: str = "product"  # the at-most-one encoding
    card: str = "sequential"  # the encoding of other cardinality constraints
    symmetry: str = "on"

    @staticmethod
    def has_setting(name: str) -> bool:
        return name in _CHOICES

    @classmethod
    def parse(cls, settings: Iterable[str]) -> Style:
        chosen = {}
        for setting in settings:
            name, _, value = setting.partition("=")
            if name not in _CHOICES:
                raise InputError(
                    unknown("encoding setting", name, [each.name for each in fields(cls)]), code="unknown-name"
                )
            if value not in _CHOICES[name]:
                raise InputError(f"{name} is one of {', '.join(_CHOICES[name])}, not {value!r}")
            chosen[name] = value
        return cls(**chosen)


@dataclass
class Formula:
    """Variables count from 1. With `keeps_xors`, parities stay in `xors` and are not encoded as clauses.

    To try another encoding, override `xor`, `at_most_one`, `at_most` or `add`.
    """

    style: Style = Style()
    keeps_xors: bool = False
    variables: int = 0
    clauses: list[list[int]] = field(default_factory=list)
    xors: list[tuple[list[int], bool]] = field(default_factory=list)
    _false: int = 0

    def new(self) -> int:
        """A new variable."""
        self.variables += 1
        return self.variables

    def false(self) -> int:
        """A literal that is always false."""
        if not self._false:
            self._false = self.new()
            self.clauses.append([-self._false])
        return self._false

    def expect(self, clauses: int) -> None:
        """Raises `Unsupported` if adding this many clauses would pass the limit on a formula's size."""
        if (total := len(self.clauses) + clauses) > caps.CLAUSES:
            raise Unsupported(f"too large for a SAT solver: some {total:,} clauses, and the limit is {caps.CLAUSES:,}")

    def xor(self, variables: Sequence[int], odd: bool) -> None:
        """Requires an odd, or an even, number of the variables to be true.

        An XOR of n literals takes 2^(n−1) clauses, so a long one is split into chunks, joined by new variables.
        """
        if self.keeps_xors and variables:
            self.xors.append((list(variables), odd))
            return
        chunk_size = int(self.style.cut)
        waiting = deque(variables)
        self.expect(len(waiting) << (chunk_size - 2))
        while len(waiting) > chunk_size:
            chunk = [waiting.popleft() for _ in range(chunk_size - 1)]
            chunk_parity = self.new()
            self._short_xor([*chunk, chunk_parity], False)
            waiting.append(chunk_parity)
        self._short_xor(list(waiting), odd)

    def _short_xor(self, literals: list[int], odd: bool) -> None:
        """The direct encoding: one clause rules out each assignment of the wrong parity."""
        for signs in product((1, -1), repeat=len(literals)):
            if signs.count(-1) % 2 != odd:
                self.clauses.append([sign * literal for sign, literal in zip(signs, literals, strict=True)])

    def at_most_one(self, literals: Sequence[int]) -> None:
        if len(literals) <= 6 or self.style.amo == "pairwise":
            self.expect(len(literals) ** 2 // 2)
            self.clauses += ([-a, -b] for a, b in combinations(literals, 2))
            return
        self.expect(3 * len(literals))
        if self.style.amo == "sequential":  # Sinz, 2005
            earlier = literals[0]
            for literal in literals[1:]:
                so_far = self.new()
                self.clauses += [-earlier, -literal], [-earlier, so_far], [-literal, so_far]
                earlier = so_far
        else:  # Chen, 2010: the literals stand in a square, with at most one row and one column in use
            side = int(len(literals) ** 0.5) + 1
            rows = [self.new() for _ in range(-(-len(literals) // side))]
            columns = [self.new() for _ in range(side)]
            for index, literal in enumerate(literals):
                self.clauses += [-literal, rows[index // side]], [-literal, columns[index % side]]
            self.at_most_one(rows)
            self.at_most_one(columns)

    def at_most(self, literals: Sequence[int], most: int) -> None:
        if most >= len(literals):
            return
        if most < 0:
            self.clauses.append([])
        elif most == 0:
            self.clauses += ([-literal] for literal in literals)
        elif most == len(literals) - 1:
            self.clauses.append([-literal for literal in literals])
        elif most == 1:
            self.at_most_one(literals)
        elif len(literals) > 500 and most > 30:  # PySAT's encodings grow with the product of the two
            self.number_at_most(self.add([(literal, 1) for literal in literals]), most)
        else:
            self.expect(len(literals) * min(len(literals), 500))
            from pysat.card import CardEnc

            encoded = CardEnc.atmost(list(literals), most, self.variables, encoding=_CARDINALITY[self.style.card])
            self.variables = max(self.variables, encoded.nv)
            self.clauses += encoded.clauses

    def add(self, terms: Iterable[Term], constant: int = 0) -> list[int]:
        """The bits of a weighted sum, the lowest first, from a network of adders (Warners, 1998)."""
        columns: list[deque[int]] = []
        summands = list(terms)
        if constant:
            summands.append((-self.false(), constant))
        for literal, weight in summands:
            columns += (deque() for _ in range(weight.bit_length() - len(columns)))
            for place in range(weight.bit_length()):
                if weight >> place & 1:
                    columns[place].append(literal)
        self.expect(14 * sum(map(len, columns)))  # a full adder has 14 clauses, and removes one bit
        for place, column in enumerate(columns):
            while len(column) > 1:
                inputs = [column.popleft() for _ in range(min(3, len(column)))]
                total, carry = self.new(), self.new()
                self._short_xor([*inputs, total], False)
                self.clauses += ([-a, -b, carry] for a, b in combinations(inputs, 2))
                self.clauses += ([*some, -carry] for some in combinations(inputs, len(inputs) - 1))
                column.append(total)
                if place + 1 == len(columns):
                    columns.append(deque())
                columns[place + 1].append(carry)
        return [column[0] if column else self.false() for column in columns]

    def number_at_most(self, bits: Sequence[int], most: int) -> None:
        """Requires the binary number with these bits, the lowest first, to be at most `most`."""
        if most < 0:
            self.clauses.append([])
        elif not most >> len(bits):
            ones: list[int] = []
            for place in reversed(range(len(bits))):
                if most >> place & 1:
                    ones.append(-bits[place])
                else:
                    self.clauses.append([*ones, -bits[place]])

    def number_at_least(self, bits: Sequence[int], least: int) -> None:
        """Requires the number to be at least `least`, by bounding its complement from above."""
        self.number_at_most([-bit for bit in bits], (1 << len(bits)) - 1 - least)

    def any_of(self, literals: Sequence[int]) -> int:
        """A literal that is true just when one of these is."""
        if len(literals) == 1:
            return literals[0]
        some = self.new()
        self.clauses += [-some, *literals], *([-literal, some] for literal in literals)
        return some

    def numbers_equal(self, left: Sequence[int], right: Sequence[int]) -> None:
        for a, b in zip_longest(left, right, fillvalue=self.false()):
            self.clauses += [-a, b], [a, -b]
