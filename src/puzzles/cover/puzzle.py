"""Exact covers, with Knuth's secondary items, colors and multiplicities."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from propcache import cached_property
from pydantic import Field

from ...core import caps, errors
from ...core.errors import InputError, Violation, quoted, unknown
from ...core.fields import AnyCase, Fields, Name, Natural, Picture, answer_field, integers
from ...core.puzzle import Expect, Puzzle, Solution
from ...pictures import Legend, read_grid

BITS = Legend({"false": 0, "true": 1, "0": 0, "1": 1}, 2, "a matrix holds 0 and 1", {0: "0", 1: "1"}, digits=False)

Place = Annotated[int, Field(ge=0, lt=100)]
Side = Annotated[int, Field(ge=1)]


class Item(Fields):
    """A primary item that is covered from `min` to `max` times."""

    name: Name
    min: Natural | None = None
    max: Natural | None = None


class Drawing(Fields):
    """How an answer looks on a grid of squares. Nothing is solved by it."""

    marks: tuple[tuple[Name, tuple[tuple[Place, Place], ...]], ...] = Field(
        description="For each option: its text, and the positions in which that is written."
    )
    boxes: tuple[Side, Side] | None = Field(default=None, description="Thick lines after so many rows and columns.")


@dataclass(frozen=True, eq=False, slots=True)
class Choice(Solution):
    """The indices of the chosen options."""

    options: tuple[int, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"options": list(self.options)}

    def first_move(self) -> dict[str, Any]:
        return {"option": self.options[0]} if self.options else {}


@dataclass(frozen=True, eq=False, slots=True)
class Table:
    """A cover's items and options by number. The primary items come first."""

    names: list[str]
    ranges: list[tuple[int, int]]  # of the primary items
    options: list[list[tuple[int, str]]]  # items, each with its color or ""

    def is_ignored(self, option: int) -> bool:
        """Whether the option has no primary item. As in Knuth's programs, it is then never chosen."""
        return all(item >= len(self.ranges) for item, _ in self.options[option])

    def spelled(self, option: int) -> list[str]:
        """The option's entries as a file has them: "item" or "item:color"."""
        return [self.names[item] + (f":{color}" if color else "") for item, color in self.options[option]]


class Cover(Puzzle):
    """An exact cover problem: choose options so that each item is covered as often as it must be.

    The terms are Knuth's (The Art of Computer Programming, section 7.2.2.1).

    Args:
        primary: The items to cover exactly once, or tables of a `name`, a `min` and a `max`.
        secondary: The items to cover at most once, or any number of times in one color.
        options: Lists of "item" and "item:color".
        costs: The cost of each option. With them, the best answer costs the least.
        matrix: In place of items and options: a row of 0 and 1 for each option.

    Raises:
        InputError: If a field is malformed, or an option names an unknown item.

    Example:
        >>> import xomino
        >>> cover = xomino.Cover(primary=["a", "b", "c"], options=[["a", "b"], ["b", "c"], ["c"]])
        >>> sorted(xomino.solve(cover).solution.options)
        [0, 2]
    """

    kind: Annotated[Literal["cover"], AnyCase] = "cover"
    primary: tuple[Name | Item, ...] | None = Field(
        default=None, description="Items to cover exactly once, or in a range."
    )
    secondary: tuple[Name, ...] = Field(default=(), description="Items to cover at most once, or in one color.")
    options: tuple[tuple[Name, ...], ...] | None = Field(default=None, description='Lists of "item" and "item:color".')
    costs: tuple[Natural, ...] | None = Field(default=None, description="The cost of each option.")
    matrix: Picture = Field(default=None, description="Rows of 0 and 1, in place of primary and options.")
    drawing: Drawing | None = None

    _nested: ClassVar[dict[str, type[Fields]]] = {"expect": Expect, "primary": Item, "drawing": Drawing}

    def prepare(self) -> None:
        options = len(self.table.options)
        self._warn_of_ignored()
        if self.drawing and len(self.drawing.marks) != options:
            raise InputError(f"there are {len(self.drawing.marks)} marks for {options} options", "drawing.marks")
        if self.costs is not None:
            if len(self.costs) != options:
                raise InputError(f"there are {len(self.costs)} costs for {options} options", "costs")
            caps.enforce(sum(self.costs), caps.TOTAL_COST, "as the sum of the costs", "costs")

    @cached_property
    def table(self) -> Table:
        if self.matrix is None:
            return _listed_table(self)
        if self.primary is not None or self.options is not None or self.secondary:
            raise InputError("give either `matrix`, or items and `options`", "matrix")
        matrix = read_grid(self.matrix, BITS, "matrix")
        options = [[(item, "") for item in row.nonzero()[0].tolist()] for row in matrix]
        return Table([str(item) for item in range(matrix.shape[1])], [(1, 1)] * matrix.shape[1], options)

    def _warn_of_ignored(self) -> None:
        ignored = [option for option in range(len(self.table.options)) if self.table.is_ignored(option)]
        if len(ignored) == 1:
            self.warn(f"option {ignored[0]} has no primary item, and is ignored")
        elif ignored:
            self.warn(f"options {quoted(ignored)} have no primary item, and are ignored")

    def replay(self, solution: Choice) -> int | None:
        table = self.table
        if len(set(solution.options)) < len(solution.options):
            raise Violation("an option is chosen twice")
        uses = defaultdict(list)
        for option in solution.options:
            if not 0 <= option < len(table.options):
                raise Violation(f"there is no option {quoted(option)}")
            if table.is_ignored(option):
                raise Violation(f"option {option} has no primary item")
            for item, color in table.options[option]:
                uses[item].append(color)
        for item, (least, most) in enumerate(table.ranges):
            if not least <= len(uses[item]) <= most:
                wanted = least if least == most else f"{least} to {most}"
                raise Violation(f"item {table.names[item]} is covered {len(uses[item])} times, not {wanted}")
        for item, colors in uses.items():
            if item >= len(table.ranges) and len(colors) > 1 and (len(set(colors)) > 1 or not colors[0]):
                raise Violation(f"two options clash at the secondary item {table.names[item]}")
        return None if self.costs is None else sum(self.costs[option] for option in solution.options)

    def read_solution(self, answer: Any) -> Choice:
        options = answer_field(answer, "options")
        if isinstance(options, str):
            words = options.replace(",", " ").split()
            options = [int(word) if word.isdecimal() and len(word) < 20 else word for word in words]
        return Choice(tuple(integers(options, "options")))


def _refuse_half_range(item: Item, read: tuple[int, int], options: int, index: int) -> None:
    """Refuses a range with only one end, since the other may be meant as 1 or as no limit."""
    if (item.min is None) == (item.max is None) or item.max == 0:
        return
    least, most = read
    if item.min is None:
        missing, usual, widest = "min", least, 0
    else:
        missing, usual, widest = "max", most, max(options, most)
    if usual != widest:
        path = f"primary.{index}.{missing}"
        choices = [errors.Choice(f"the {missing} is {usual}", {path: usual}), errors.Choice("no limit", {path: widest})]
        cause = f"item {quoted(item.name)} has no `{missing}`; give {missing} = {usual}, or {widest} for no limit"
        raise InputError(cause, f"primary[{index}]", code="ambiguous", choices=choices)


def _range_of(item: Item, options: int, index: int) -> tuple[int, int]:
    """The least and the most times that a primary item is covered. `options` is how many the problem has."""
    least = item.min
    if least is None:
        least = 0 if item.max == 0 else 1
    most = max(least, 1) if item.max is None else item.max
    if least > most:
        raise InputError(f"item {quoted(item.name)} has a min above its max", f"primary[{index}]")
    caps.enforce(most, caps.STATES, "uses of an item", f"primary[{index}]")
    _refuse_half_range(item, (least, most), options, index)
    return least, most


def _listed_table(cover: Cover) -> Table:
    """The table of a cover that lists its items and options by name."""
    if not cover.primary or cover.options is None:
        raise InputError("a cover needs `primary` items and `options`, or a `matrix`")
    items = [Item(name=item) if isinstance(item, str) else item for item in cover.primary]
    ranges = [_range_of(item, len(cover.options), index) for index, item in enumerate(items)]
    numbers: dict[str, int] = {}
    for index, name in enumerate([*(item.name for item in items), *cover.secondary]):
        if name in numbers:
            raise InputError(f"item {quoted(name)} is named twice", "primary" if index < len(items) else "secondary")
        numbers[name] = index

    entries = {name: (number, "") for name, number in numbers.items()}
    options = []
    for index, option in enumerate(cover.options):
        for entry in option:
            if entry not in entries:
                entries[entry] = _colored_entry(entry, numbers, len(ranges), f"options[{index}]")
        options.append([entries[entry] for entry in option])
        if len(dict(options[-1])) < len(option):
            raise InputError(f"{quoted(list(option))} names an item twice", f"options[{index}]")
    return Table(list(numbers), ranges, options)


def _colored_entry(entry: str, numbers: dict[str, int], primaries: int, place: str) -> tuple[int, str]:
    """The number and the color of an entry "item:color". The first `primaries` numbers are of primary items."""
    name, _, color = entry.rpartition(":")
    if name not in numbers or not color:
        raise InputError(unknown("item", name if name and color else entry, numbers), place, code="unknown-name")
    if numbers[name] < primaries:
        raise InputError(f"the primary item {quoted(name)} cannot have a color", place)
    return numbers[name], color
