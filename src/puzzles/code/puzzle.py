"""A code, its words, and the rules by which a word is replayed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from propcache import cached_property
from pydantic import BeforeValidator, Field

from ...core import caps
from ...core.errors import InputError, Violation, quoted
from ...core.fields import AnyCase, Picture, answer_field, integers, plain
from ...core.numbers import counted, number
from ...core.puzzle import Puzzle, Solution
from ...pictures import read_list
from .matrices import SYNDROME_BITS, Matrix, MatrixField, mask_of, read_matrix

MATRICES = ("checks", "generators", "logicals", "x_checks", "z_checks")
_FORMS = (
    {"checks"},
    {"generators"},
    {"checks", "syndrome"},
    {"checks", "logicals"},
    {"x_checks", "z_checks"},
)
Side = Literal["X", "Z"]


@dataclass(frozen=True, eq=False, slots=True)
class Word(Solution):
    """The columns at which a word is 1, rising; and for a CSS code, whether it is an X or a Z operator."""

    support: tuple[int, ...]
    side: Side | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"support": list(self.support)} | ({"side": self.side} if self.side else {})

    def first_move(self) -> dict[str, Any]:
        if not self.support:
            return {}
        return {"column": self.support[0]} | ({"side": self.side} if self.side else {})


class Code(Puzzle):
    """A binary linear code, or a quantum CSS code. The best solution is a lightest word.

    Args:
        checks, generators: Either one defines a code. A solution is a codeword other than zero.
        syndrome: Beside `checks`: a solution is an error with this syndrome.
        logicals: Beside `checks`: a solution is a codeword with an odd overlap with one of these rows.
        x_checks, z_checks: A solution is a logical operator of this CSS code.
        costs: The weight of each column, by default 1.

    Raises:
        InputError: The matrices do not fit each other, or the X and Z checks do not commute.

    Example:
        >>> import xomino
        >>> hamming = xomino.Code(checks=["1010101", "0110011", "0001111"])
        >>> xomino.solve(hamming).objective
        3
    """

    kind: Annotated[Literal["code"], AnyCase] = "code"
    checks: MatrixField = Field(default=None, description="The parity-check matrix.")
    generators: MatrixField = Field(default=None, description="Rows whose sums are the codewords, in place of checks.")
    syndrome: Picture = Field(default=None, description="0 or 1 for each check, to decode.")
    logicals: MatrixField = Field(default=None, description="A word must have an odd overlap with one of these rows.")
    x_checks: MatrixField = Field(default=None, description="The X stabilizers of a CSS code.")
    z_checks: MatrixField = Field(default=None, description="The Z stabilizers of a CSS code.")
    costs: Annotated[tuple[Annotated[int, Field(ge=1)], ...] | None, BeforeValidator(plain)] = Field(
        default=None, description="The weight of each column, by default 1."
    )

    def prepare(self) -> None:
        given = {name for name in (*MATRICES, "syndrome") if getattr(self, name) is not None}
        if given not in _FORMS:
            forms = "`checks`, perhaps with `syndrome` or `logicals`; `generators`; or `x_checks` and `z_checks`"
            has = f", but this has {' and '.join(f'`{name}`' for name in sorted(given))}" if given else ""
            raise InputError(f"a code needs {forms}{has}", code="invalid" if given else "missing")
        for name, matrix in self.matrices.items():
            if matrix.columns != self.length:
                first = next(iter(self.matrices))
                cause = f"this has {matrix.columns:,} columns, but `{first}` has {self.length:,}"
                if len(matrix.rows) == self.length or len(self.matrices[first].rows) == matrix.columns:
                    cause += "; is one of them transposed?"
                raise InputError(cause, name)
        if self.syndrome is not None and len(self.syndrome_bits) != len(self.matrices["checks"].rows):
            checks = counted(len(self.matrices["checks"].rows), "check")
            cause = f"the syndrome has {counted(len(self.syndrome_bits), 'bit')} for {checks}"
            if len(self.syndrome_bits) == self.length:
                cause += "; is it a received word, or is `checks` transposed?"
            raise InputError(cause, "syndrome")
        if self.costs is not None:
            if len(self.costs) != self.length:
                raise InputError(f"there are {len(self.costs):,} costs for {self.length:,} columns", "costs")
            caps.enforce(sum(self.costs), caps.TOTAL_COST // 2, "as the sum of the costs", "costs")
        if self.is_css:
            _check_commute(self.matrices["x_checks"], self.matrices["z_checks"])

    @cached_property
    def matrices(self) -> dict[str, Matrix]:
        """Those that were given, by their fields."""
        return {name: read_matrix(given, name) for name in MATRICES if (given := getattr(self, name)) is not None}

    @cached_property
    def syndrome_bits(self) -> list[int]:
        if isinstance(self.syndrome, list | tuple) and not self.syndrome:
            return []
        bits: list[int] = read_list(self.syndrome, SYNDROME_BITS, "syndrome").tolist()
        return bits

    @property
    def length(self) -> int:
        """The number of columns: bits, qubits, or errors."""
        return next(iter(self.matrices.values())).columns

    @property
    def is_css(self) -> bool:
        return self.x_checks is not None

    @cached_property
    def dimension(self) -> int:
        """k: the number of bits, or of logical qubits, that the code holds."""
        if self.generators is not None:
            return len(self._echelon_forms["generators"])
        if self.is_css:
            return self.length - sum(map(len, self._echelon_forms.values()))
        return self.length - len(_echelon_form(self.matrices["checks"]))

    def replay(self, solution: Word) -> int:
        support = set(solution.support)
        if len(support) < len(solution.support):
            raise Violation("a column is listed twice")
        for column in support:
            if not 0 <= column < self.length:
                raise Violation(f"there is no column {quoted(column)}")
        if self.is_css:
            self._replay_operator(support, solution.side)
        elif solution.side is not None:
            raise Violation("only the word of a CSS code has a side")
        elif self.generators is not None:
            self._check_is_nonzero(support)
            if not self._is_sum_of("generators", support):
                raise Violation("the word is no sum of generators")
        else:
            self._replay_on_checks(support)
        return len(support) if self.costs is None else sum(self.costs[column] for column in support)

    def _replay_operator(self, support: set[int], side: Side | None) -> None:
        if side is None:
            raise Violation('an operator needs a `side`, "X" or "Z", or to be written as a Pauli string')
        other = "Z" if side == "X" else "X"
        parities = self._parities(f"{other.lower()}_checks", support)
        if any(parities):
            raise Violation(f"the operator does not commute with {other} check {parities.index(1)}")
        if self._is_sum_of(f"{side.lower()}_checks", support):
            raise Violation(f"the operator is a sum of {side} checks, so it is a stabilizer")

    def _replay_on_checks(self, support: set[int]) -> None:
        parities = self._parities("checks", support)
        wanted = [0] * len(parities) if self.syndrome is None else self.syndrome_bits
        for check, (parity, bit) in enumerate(zip(parities, wanted, strict=True)):
            if parity != bit:
                raise Violation(f"check {check} has the parity {parity}, and not {bit}")
        if self.syndrome is None:
            self._check_is_nonzero(support)
        if self.logicals is not None and not any(self._parities("logicals", support)):
            raise Violation("the word has an even overlap with every logical")

    @staticmethod
    def _check_is_nonzero(support: set[int]) -> None:
        if not support:
            raise Violation("the word is zero")

    def _parities(self, field: str, support: set[int]) -> list[int]:
        return [len(support.intersection(row)) % 2 for row in self.matrices[field].rows]

    def _is_sum_of(self, field: str, support: set[int]) -> bool:
        return not _reduced(mask_of(list(support), self.length), self._echelon_forms[field])

    @cached_property
    def _echelon_forms(self) -> dict[str, dict[int, int]]:
        """For each matrix whose row space the rules speak of: a basis of it, by each row's highest bit."""
        return {field: _echelon_form(self.matrices[field]) for field in self.matrices.keys() - {"checks", "logicals"}}

    def read_solution(self, answer: Any) -> Word:
        """An answer is the JSON form of a word, its list of columns, or the word written out in full."""
        if word := self._written_out(plain(answer)):
            return word
        support = answer_field(answer, "support")
        if isinstance(support, str):
            words = support.strip(" \t\r\n[]").replace(",", " ").split()
            support = [int(word) if word.isdecimal() and len(word) < 20 else word for word in words]
        side = answer.get("side") if isinstance(answer, Mapping) else None
        if side not in (None, "X", "Z"):
            raise InputError(f'a side is "X" or "Z", not {quoted(side)}', "side")
        return Word(tuple(sorted(integers(support, "support"))), side)

    def _written_out(self, answer: Any) -> Word | None:
        """The word, if the answer has a symbol for each column: 0 and 1, or for a CSS code a Pauli string."""
        if type(answer) is int and answer.bit_length() < 10_000:  # a file's 1110000 is a number in JSON
            answer = str(answer)
        if isinstance(answer, str):
            symbols = [symbol for symbol in answer if symbol not in " \t\r\n[],"]
            if len(answer.replace(",", " ").strip(" \t\r\n[]").split()) not in (1, len(symbols)):
                return None  # columns of several digits, such as 0 10 11
        elif isinstance(answer, list) and all(entry in (0, 1) for entry in answer):
            symbols = [str(int(entry)) for entry in answer]
        else:
            return None
        if len(symbols) != self.length:
            return None
        support = tuple(column for column, symbol in enumerate(symbols) if symbol not in "0I_")
        used = set(symbols)
        # With no symbol twice, as in 0 1, this is a list of columns.
        if used <= {"0", "1"} and len(used) < len(symbols):
            return Word(support)
        sides: tuple[Side, ...] = ("X", "Z")
        return next((Word(support, side) for side in sides if used - {"I", "_"} == {side}), None)

    def cost_in_words(self, cost: int) -> str:
        return f"weight {number(cost)}"


def _echelon_form(matrix: Matrix) -> dict[int, int]:
    basis: dict[int, int] = {}
    for row in matrix.masks():
        if rest := _reduced(row, basis):
            basis[rest.bit_length()] = rest
    return basis


def _reduced(word: int, basis: dict[int, int]) -> int:
    """What is left of a word once the basis has cleared what it can, from the highest bit down."""
    while word.bit_length() in basis:
        word ^= basis[word.bit_length()]
    return word


def _check_commute(x_checks: Matrix, z_checks: Matrix) -> None:
    z_checks_at = defaultdict(list)
    for index, row in enumerate(z_checks.rows):
        for column in row:
            z_checks_at[column].append(index)
    for index, row in enumerate(x_checks.rows):
        overlaps = Counter(other for column in row for other in z_checks_at[column])
        for other, shared in overlaps.items():
            if shared % 2:
                cause = f"X check {index} and Z check {other} do not commute: they share {counted(shared, 'column')}"
                raise InputError(cause, "x_checks")
