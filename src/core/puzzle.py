"""What every kind of puzzle has: validated fields, and rules by which to replay an answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import ValidationError, model_validator

from .display import shown
from .errors import InputError
from .fields import AnyCase, Fields, Name, Natural, explained, plain
from .forking import no_fork
from .numbers import json_safe, number
from .reading import Reading
from .unicode import mended, refuse_surrogates


class Expect(Fields):
    """Known answers, for `compare` and for tests. No encoder or backend sees them."""

    status: Annotated[Literal["optimal", "feasible", "infeasible"], AnyCase] | None = None
    objective: Natural | None = None
    count: Natural | None = None
    distinct: Natural | None = None
    rotations_only: bool = False  # whether `distinct` keeps mirror images apart
    solution: dict[str, Any] | None = None  # one solution, as `solve --json` has it
    source: str | None = None

    @model_validator(mode="after")
    def _check_rotations_only(self) -> Self:
        if self.rotations_only and self.distinct is None:
            raise ValueError("`rotations_only` says how `distinct` is counted, but there is no `distinct`")
        return self


class Solution:
    """The base of each kind's answers. Two are equal if their fields are."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """The solution's fields, as JSON's own types."""
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        """The same as `to_dict`, but with each integer above 2^53 as a string, so that no reader rounds it."""
        safe: dict[str, Any] = json_safe(self.to_dict())
        return safe

    def first_move(self) -> dict[str, Any]:
        """What a hint reveals."""
        return self.to_dict()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(repr(self.to_dict()))


class Puzzle(Fields):
    """The base of every kind of puzzle: immutable, validated fields, and the rules that an answer must obey.

    Make one with a kind's class, such as `Flip` or `Tiling`, or read one with `load`. A subclass adds its fields, and
    overrides `replay` and `read_solution`; see docs/extending.md.

    Attributes:
        kind: The name of the kind, as in a problem file.
        name: A title to show.
        description: Free text about the puzzle.
        expect: Known answers, which `compare` checks the backends against.

    Raises:
        InputError: A field is unknown, missing or wrong.

    Example:
        >>> import xomino
        >>> puzzle = xomino.Flip(size=(3, 3), name="small")
        >>> puzzle.model_copy(update={"size": (4, 4)}).to_dict()
        {'kind': 'flip', 'name': 'small', 'size': [4, 4]}
    """

    kind: str
    name: Name | None = None
    description: str | None = None
    expect: Expect | None = None

    counts_distinct: ClassVar[bool] = False
    """Whether its encoder proves the puzzle's whole symmetry, so that solutions can be counted up to it."""
    counts_by: ClassVar[dict[str, Callable[[Any], tuple[str, ...]]]] = {}
    """What its solutions can be sorted by, each with the function that tells a solution's choice."""
    _nested: ClassVar[dict[str, type[Fields]]] = {"expect": Expect}

    def __init__(self, /, **fields: Any) -> None:
        for name, value in fields.items():
            if name in ("name", "description") and isinstance(value, str):
                fields[name] = mended(value)  # they are only shown, so this cannot change the puzzle
            else:
                refuse_surrogates(value, name)
        try:
            with no_fork:  # pydantic builds a class's validator on first use, under a lock
                super().__init__(**fields)
        except ValidationError as error:
            raise explained(error, type(self), self._nested) from None
        self.prepare()

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> Self:
        """The puzzle of a problem file. A kind overrides this where a file means more than the same keywords do."""
        return cls(**fields)

    def prepare(self) -> None:
        """Reads the pictures and checks the fields against each other."""

    @property
    def is_whole(self) -> bool:
        """False if it lacks a field that only some tasks can do without, such as a tiling's board."""
        return True

    def check_whole(self) -> None:
        """Raises `InputError`, naming what it lacks, unless it `is_whole`."""

    @property
    def is_weighted(self) -> bool:
        """Whether its solutions have weights, which a count sums."""
        return False

    @property
    def source(self) -> str | None:
        """Where the puzzle was loaded from."""
        return self.__dict__.get("_source")

    @property
    def varied(self) -> dict[str, Any] | None:
        """For one of a family, the values that `vary` gave it."""
        return self.__dict__.get("_varied") or None

    @property
    def reading(self) -> Reading | None:
        """For a pasted board, how its text was read."""
        return self.__dict__.get("_reading")

    @property
    def added_fields(self) -> frozenset[str]:
        """The fields that its file lacks, and that were set as it was read."""
        added: frozenset[str] = self.__dict__.get("_added_fields", frozenset())
        return added

    def _loaded_from(self, source: str, reading: Reading | None = None, varied: dict[str, Any] | None = None) -> Self:
        """Records where the puzzle came from. That is kept outside the fields, so it is not compared or written."""
        self.__dict__.update(_source=source, _reading=reading, _varied=varied)
        return self

    def warn(self, warning: str) -> None:
        """Adds to `warnings`."""
        self.__dict__.setdefault("_warnings", []).append(warning)

    def warnings(self) -> list[str]:
        """What is odd about the puzzle, but leaves no doubt about what it is."""
        return list(self.__dict__.get("_warnings", ()))

    def replay(self, solution: Any) -> int | None:
        """Plays an answer by the rules. Returns its cost, if there are costs, or raises `Violation`."""
        raise NotImplementedError

    def replay_partial(self, partial: Any) -> str:
        """Plays an unfinished answer by the rules. Says how far it gets, as "7 of 9 tiles", or raises `Violation`."""
        raise NotImplementedError

    def read_solution(self, answer: Any) -> Solution:
        """An answer from its JSON form, or from a picture."""
        raise NotImplementedError

    def check_certificate(self, certificate: Any) -> str:
        """Says in words why the certificate proves that there is no solution, or raises `Violation`."""
        raise NotImplementedError

    def read_certificate(self, answer: Mapping[str, Any]) -> Solution:
        """A certificate from its JSON form."""
        raise InputError(f"a {self.kind} puzzle has no certificates")

    def hint(self, solution: Any) -> dict[str, Any]:
        """The part of a solution that a hint reveals."""
        move: dict[str, Any] = solution.first_move()
        return move

    @property
    def placed_count(self) -> int:
        """How many pieces are down already. A kind that has such pieces overrides this and `keeping`."""
        return 0

    def keeping(self, indices: Sequence[int]) -> Self:
        """The puzzle with only these of its placed pieces. It is for solving, and need not be fit to write."""
        raise NotImplementedError

    def cost_in_words(self, cost: int) -> str:
        return f"cost {number(cost)}"

    def conditions(self) -> list[str]:
        """What a player must be told that its drawing does not show, in a few words each."""
        return []

    def _given(self) -> dict[str, Any]:
        """The fields that the user set, in the order in which the class declares them."""
        given = self.model_fields_set | {"kind"}
        return {name: getattr(self, name) for name in type(self).model_fields if name in given}

    def to_dict(self) -> dict[str, Any]:
        """The fields of a problem file that holds this puzzle."""
        return {name: plain(value) for name, value in self._given().items() if value is not None}

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A copy with some fields changed. Unlike pydantic's own, it is validated and prepared afresh."""
        return type(self)(**{**self._given(), **(update or {})})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.kind, self.name))

    def _repr_svg_(self) -> str | None:
        return shown(self, "svg") if self.is_whole else None
