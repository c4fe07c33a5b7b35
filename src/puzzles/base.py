"""What every kind of puzzle has: validated fields, and rules by which to replay an answer."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema

from ..errors import InputError, quoted, unknown

Array: TypeAlias = NDArray[Any]
Position: TypeAlias = tuple[int, ...]

Picture: TypeAlias = Annotated[Any, WithJsonSchema({"type": ["string", "array"]})]
Natural: TypeAlias = Annotated[int, Field(ge=0)]
Name: TypeAlias = Annotated[str, Field(coerce_numbers_to_str=True)]


def _sides(size: Any) -> Any:
    if isinstance(size, list | tuple) and any(isinstance(side, bool) for side in size):
        raise InputError("a side is a number, not true or false", "size")
    return re.split(r"\s*[xX×,]\s*", size.strip()) if isinstance(size, str) else size


def _lowered(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


Size: TypeAlias = Annotated[tuple[Annotated[int, Field(ge=1)], ...], BeforeValidator(_sides)]
AnyCase = BeforeValidator(_lowered)


class Fields(BaseModel):
    """A table of a problem file."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Expect(Fields):
    """Known answers, for `compare` and for tests. No encoder or backend sees them."""

    status: Annotated[Literal["optimal", "feasible", "infeasible"], AnyCase] | None = None
    objective: Natural | None = None
    count: Natural | None = None
    distinct: Natural | None = None
    source: str | None = None


class Solution:
    """An answer to a puzzle."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    def first_move(self) -> dict[str, Any]:
        """What a hint reveals."""
        return self.to_dict()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(repr(self.to_dict()))


class Puzzle(Fields):
    """The base of `Flip`, `Tiling`, `Cover`, `Coins` and `CoinStrategy`. Bad fields raise `InputError`."""

    kind: str
    name: Name | None = None
    description: str | None = None
    expect: Expect | None = None

    _nested: ClassVar[dict[str, type[Fields]]] = {"expect": Expect}

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise explained(error, type(self), self._nested) from None
        self._prepare()

    def _prepare(self) -> None:
        """Reads the pictures and checks the fields against each other."""

    @property
    def source(self) -> str | None:
        """Where the puzzle was loaded from."""
        return self.__dict__.get("_source")

    def _loaded_from(self, source: str) -> Self:
        self.__dict__["_source"] = source
        return self

    def warnings(self) -> list[str]:
        """What is odd about the puzzle, but does not stop it from being solved."""
        return []

    def replay(self, solution: Any) -> int | None:
        """Plays an answer by the rules. Returns its cost, if there are costs, or raises `Violation`."""
        raise NotImplementedError

    def read_solution(self, answer: Any) -> Solution:
        """An answer from its JSON form, or from a picture."""
        raise NotImplementedError

    def _given(self) -> dict[str, Any]:
        given = self.model_fields_set | {"kind"}
        return {name: getattr(self, name) for name in type(self).model_fields if name in given}

    def to_dict(self) -> dict[str, Any]:
        """The fields of a problem file that holds this puzzle."""
        return {name: plain(value) for name, value in self._given().items() if value is not None}

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        return type(self)(**{**self._given(), **(update or {})})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.kind, self.name))

    def _repr_svg_(self) -> str:
        from ..render import to_svg

        return to_svg(self)


def plain(value: Any) -> Any:
    """A value as JSON's own types."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, BaseModel):
        return plain(value.model_dump(exclude_unset=True, exclude_none=True, warnings=False))
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [item if type(item) is int else plain(item) for item in value]
    return value


def inside(position: Any, shape: tuple[int, ...], place: str) -> Position:
    """A position, checked against the board's shape."""
    form = "[row, column]" if len(shape) == 2 else "[layer, row, column]"
    if not isinstance(position, list | tuple) or len(position) != len(shape):
        raise InputError(f"{quoted(plain(position))} is no position; write {form}", place)
    if not all(0 <= index < side for index, side in zip(position, shape, strict=True)):
        raise InputError(
            f"{quoted(list(position))} is off the {'×'.join(map(str, shape))} board; {form} counts from 0", place
        )
    return tuple(position)


def answer_field(answer: Any, field: str) -> Any:
    """The field of an answer in JSON form; any other answer is that field itself."""
    if not isinstance(answer, Mapping):
        return answer
    if field not in answer:
        raise InputError(f"the answer has no {field!r}")
    return answer[field]


def integers(values: Any, place: str) -> list[int]:
    values = plain(values)
    if not isinstance(values, list) or any(type(value) is not int for value in values):
        raise InputError(f"{quoted(values)} is not a list of whole numbers", place)
    return values


def explained(error: ValidationError, model: type[Fields], tables: dict[str, type[Fields]]) -> InputError:
    """Pydantic reports a fault for each branch of a union; the deepest one is the one the user meant."""
    faults = error.errors(include_url=False)
    extras = [fault for fault in faults if fault["type"] == "extra_forbidden"]
    same_field = [fault for fault in faults if fault["loc"][:1] == faults[0]["loc"][:1]]
    fault = extras[0] if extras else max(same_field, key=lambda fault: len(fault["loc"]))
    top, *rest = fault["loc"] or ("",)
    nested = tables.get(str(top))
    names = list(nested.model_fields) if nested else []
    place = str(top) + "".join(
        f"[{step}]" if isinstance(step, int) else f".{step}" if step in names else "" for step in rest
    )
    if extras:
        known = names if rest else model.model_fields
        return InputError(unknown("field", fault["loc"][-1], known), place if rest else None)
    if fault["type"] == "missing":
        return InputError("this is missing", place)
    if fault["type"] == "literal_error":
        choices = re.findall(r"'([^']*)'", str(fault.get("ctx", {}).get("expected")))
        return InputError(unknown("value", fault["input"], choices), place)
    wanted = re.sub(r"a valid tuple|a valid list", "a list", fault["msg"].replace("Input should", "should"))
    wanted = re.sub(r"a valid dictionary.*", "a table of fields", wanted).split(", unable")[0]
    return InputError(f"{wanted}, but is {quoted(fault['input'])}", place)
