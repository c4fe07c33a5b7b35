"""The types of a problem file's fields, and the translation of pydantic's errors into plain messages."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from propcache import cached_property
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema

from .errors import InputError, quoted, unknown

Array: TypeAlias = NDArray[Any]
Position: TypeAlias = tuple[int, ...]

Natural: TypeAlias = Annotated[int, Field(ge=0)]
Name: TypeAlias = Annotated[str, Field(coerce_numbers_to_str=True)]


def _split_size(size: Any) -> Any:
    """Splits a size that is written as text, such as "5x5", into its side lengths."""
    if isinstance(size, list | tuple) and any(isinstance(side, bool) for side in size):
        raise InputError("a side is a number, not true or false", "size")
    return re.split(r"\s*[xX×,]\s*", size.strip()) if isinstance(size, str) else size


def _lowered(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


def _as_list(given: Any) -> Any:
    """Lets a single entry stand for a list of one."""
    return [given] if isinstance(given, str | Mapping) else given


def names_no_cells(label: str) -> bool:
    """Whether a table's row or column with this label holds totals or an index, which may look like cells."""
    return bool(re.fullmatch(r"(?i)(?:\w+[ _])?(?:totals?|sums?)|count|index|id|Unnamed: 0", label))


def _as_picture(given: Any) -> Any:
    """Turns a pandas DataFrame or a masked array into a plain grid of cells. A masked cell becomes a hole."""
    if hasattr(given, "to_numpy") and hasattr(given, "columns"):
        # pandas tells equal names apart as 1 and 1.1, so these were a row that it took for the header.
        if any(re.fullmatch(r"(?i)(?:.|true|false)\.[0-9]+", str(name)) for name in given.columns):
            raise InputError("the DataFrame's header looks like a row of the board; read it with header=None")
        if "Unnamed: 0" in given.columns:
            raise InputError("the DataFrame's column 'Unnamed: 0' looks like an index; read it with index_col=0")
        for label in (*given.columns, *getattr(given, "index", ())):
            if names_no_cells(str(label)):
                raise InputError(f"in the DataFrame, {quoted(label)} may label no cells; drop it, or give .to_numpy()")
        return given.to_numpy()
    if isinstance(given, np.ndarray) and hasattr(given, "mask"):
        return np.where(given.mask, "_", np.asarray(given, object)).tolist() if given.mask.any() else np.asarray(given)
    return given


Picture: TypeAlias = Annotated[Any, BeforeValidator(_as_picture), WithJsonSchema({"type": ["string", "array"]})]
OneOrMore = BeforeValidator(_as_list)
Size: TypeAlias = Annotated[tuple[Annotated[int, Field(ge=1)], ...], BeforeValidator(_split_size)]
AnyCase = BeforeValidator(_lowered)
NamedShape: TypeAlias = Annotated[str, Field(pattern=r"^[a-z]+:"), AnyCase]
GridName: TypeAlias = Annotated[Literal["square", "hex", "triangle", "spheres", "rhombic", "tetra-octa"], AnyCase]
TilingGridName: TypeAlias = Annotated[
    Literal["square", "hex", "triangle", "spheres", "rhombic", "tetra-octa", "sticks"], AnyCase
]
Wrap: TypeAlias = Annotated[Literal["columns", "rows"], AnyCase] | bool


class Fields(BaseModel):
    """A table of a problem file."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, ignored_types=(cached_property,))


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
    return value if value is None or isinstance(value, int | float | str) else str(value)


def inside(position: Any, shape: tuple[int, ...], place: str) -> Position:
    """The position as a tuple. Raises `InputError` unless it is on a board of this shape."""
    form = "[row, column]" if len(shape) == 2 else "[layer, row, column]"
    if not isinstance(position, list | tuple) or len(position) != len(shape):
        raise InputError(f"{quoted(plain(position))} is no position; write {form}", place)
    if not all(0 <= index < side for index, side in zip(position, shape, strict=True)):
        cause = f"{quoted(list(position))} is off the {'×'.join(map(str, shape))} board; {form} counts from 0"
        raise InputError(cause, place, code="off-board")
    return tuple(position)


def limits_of(least: int | None, most: int | None, place: str) -> tuple[int, int | None] | None:
    """A rule's `min` and `max` as a range, in which no `max` is None; or None if the rule has neither."""
    if least is not None and most is not None and least > most:
        raise InputError(f"the min {quoted(least)} is above the max {quoted(most)}", place)
    if least is None and most is None:
        return None
    return least or 0, most


def answer_field(answer: Any, field: str) -> Any:
    """The field of an answer in JSON form; any other answer is that field itself."""
    if not isinstance(answer, Mapping):
        return answer
    if field not in answer:
        raise InputError(f"the answer has no {field!r}")
    return answer[field]


def integers(values: Any, place: str) -> list[int]:
    """The values as a list of Python's integers. Anything else, even a boolean, raises `InputError`."""
    values = plain(values)
    if not isinstance(values, list) or any(type(value) is not int for value in values):
        raise InputError(f"{quoted(values)} is not a list of whole numbers", place)
    return values


def explained(error: ValidationError, model: type[Fields], tables: dict[str, type[Fields]]) -> InputError:
    """One `InputError` for all the faults that pydantic found in `model`, whose nested tables are `tables`.

    An unknown field is reported first, since a misspelled name explains a missing one. Otherwise pydantic reports a
    fault for each branch of a union, and the deepest is in the branch that the user meant.
    """
    faults = error.errors(include_url=False)
    extras = [fault for fault in faults if fault["type"] == "extra_forbidden"]
    same_field = [fault for fault in faults if fault["loc"][:1] == faults[0]["loc"][:1]]
    fault = extras[0] if extras else max(same_field, key=lambda fault: len(fault["loc"]))
    top, *rest = fault["loc"] or ("",)
    nested = tables.get(str(top))
    names = list(nested.model_fields) if nested else []
    place = str(top)
    for step in rest:
        if isinstance(step, int):
            place += f"[{step}]"
        elif step in names:  # any other step is pydantic's name for a branch of a union
            place += f".{step}"
    if extras:
        known = names if rest else model.model_fields
        return InputError(unknown("field", fault["loc"][-1], known), place if rest else None, code="unknown-name")
    if fault["type"] == "missing":
        return InputError("this is missing", place, code="missing")
    if fault["type"] == "literal_error":
        choices = re.findall(r"'([^']*)'", str(fault.get("ctx", {}).get("expected")))
        return InputError(unknown("value", fault["input"], choices), place, code="unknown-name")
    wanted = re.sub(r"a valid tuple|a valid list", "a list", fault["msg"].replace("Input should", "should"))
    wanted = re.sub(r"a valid dictionary.*", "a table of fields", wanted).split(", unable")[0]
    return InputError(f"{wanted}, but is {quoted(fault['input'])}", place)
