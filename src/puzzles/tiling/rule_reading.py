"""A tiling's `rules`, checked against its board and its pieces."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
from propcache import cached_property

from ...core.errors import Choice, InputError, path_of, quoted, unknown
from ...core.fields import Array, Position, inside, limits_of, plain
from ...core.numbers import range_in_words
from ...geometry import Grid
from ...geometry.plain import stepped
from ...pictures import Legend, read_on_grid
from ...pieces.legends import NO_CELL
from .fields import RuleFields
from .labels import Labels
from .rules import Apart, FaultFree, InRegion, NoCrossings, Relation, Rule, Touch, Uncrossed

_NAMED: dict[str, type[NoCrossings | FaultFree]] = {"no-crossings": NoCrossings, "fault-free": FaultFree}
_RELATIONS: tuple[Relation, ...] = get_args(Relation)
_MOST_NAMES_SHOWN = 8


class RuleReader:
    """Turns the entries of `rules` into `Rule`s. `names` are those of the tiling's pieces."""

    def __init__(self, grid: Grid, cells: Array, legend: Legend, labels: Labels, names: list[str]) -> None:
        self._grid = grid
        self._cells = cells
        self._legend = legend
        self._labels = labels
        self._names = names

    def read(self, rules: Sequence[RuleFields | str]) -> tuple[Rule, ...]:
        """The rules that are stated, in their order, and then any that the grid has by itself."""
        stated = tuple(self._rule(rule, f"rules[{index}]") for index, rule in enumerate(rules))
        if self._grid.has_junctions:
            return *stated, Uncrossed(title="the grid's rule (pieces do not cross)")
        return stated

    def _rule(self, rule: RuleFields | str, place: str) -> Rule:
        if isinstance(rule, str):
            return self._named(rule, place)
        given = {name for name in rule.model_fields_set if getattr(rule, name) is not None}
        if rule.apart is not None:
            _refuse_others(given, "apart", {"corners"}, place)
            return self._apart(rule.apart, rule.corners, place)
        if rule.touch is not None:
            _refuse_others(given, "touch", set(), place)
            return self._touch(rule.touch, place)
        relation = next((each for each in _RELATIONS if each in given), None)
        if relation is None and not given & {"min", "max"}:
            raise InputError("a rule needs `apart`, `touch`, `within`, `outside`, `meets`, `min` or `max`", place)
        _refuse_others(given, relation or max(given & {"min", "max"}), {"pieces", "min", "max"}, place)
        return self._in_region(rule, relation, place)

    def _named(self, word: str, place: str) -> Rule:
        name = word.strip().lower()
        if name not in _NAMED:
            forms = '"no-crossings", "fault-free", or a table such as {apart = ["A", "B"]}'
            raise InputError(f"unknown rule {quoted(word)}; write {forms}", place, code="unknown-name")
        if not self._grid.has_alike_axes or self._grid.dimensions != 2 or self._grid.periods:
            raise InputError(f"{name} is a rule for flat boards of squares that do not wrap", place)
        return _NAMED[name](title=f"{place} ({name})")

    def _apart(self, names: Sequence[str], corners: bool, place: str) -> Rule:
        if corners and self._grid.is_round:
            raise InputError(f"{self._grid.cell_name} have no corners", place)
        if corners and self._grid.has_junctions:
            raise InputError(f"{self._grid.cell_name} that share a point touch already; leave `corners` out", place)
        group = self._group(names, f"{place}.apart")
        ending = ", also at corners" if corners else ""
        title = f"{place} ({_listed(names)} apart{ending})"
        return Apart(title=title, groups=(group,), corners=corners)

    def _touch(self, names: Sequence[str], place: str) -> Rule:
        if len(names) != 2:
            raise InputError(f"this names two pieces, not {len(names)}", f"{place}.touch")
        groups = tuple(self._group([name], f"{place}.touch") for name in names)
        return Touch(title=f"{place} ({names[0]} touches {names[1]})", groups=groups)

    def _in_region(self, rule: RuleFields, relation: Relation | None, place: str) -> Rule:
        """A rule about where pieces lie. Without a relation it only counts them, and its region is the board."""
        group = self._group(self._names if rule.pieces is None else rule.pieces, f"{place}.pieces")
        limits = limits_of(rule.min, rule.max, place)
        subject = "the pieces" if rule.pieces is None else _listed(rule.pieces)
        subject = f"{range_in_words(*limits) if limits else 'each'} of {subject}"
        if relation is None:
            title = f"{place} ({subject} used)"
            return InRegion(title=title, groups=(group,), region=self._board, relation="within", limits=limits)
        given = getattr(rule, relation)
        region = self._region(given, f"{place}.{relation}")
        where = f"{relation.replace('meets', 'meeting')} the {'border' if _is_border(given) else 'region'}"
        title = f"{place} ({subject} {where})"
        return InRegion(title=title, groups=(group,), region=region, relation=relation, limits=limits)

    def _group(self, names: Sequence[str], place: str) -> frozenset[str]:
        if not names:
            raise InputError("this names no piece", place)
        strangers = set(names).difference(self._names)
        if strangers:
            raise InputError(unknown("piece", min(strangers), self._names), place, code="unknown-name")
        return frozenset(names)

    @cached_property
    def _board(self) -> frozenset[Position]:
        return frozenset(map(tuple, np.argwhere(self._cells).tolist()))

    def _region(self, given: Any, place: str) -> frozenset[Position]:
        region = self._board.intersection(self._marked(given, place))
        if not region:
            raise InputError("the region is empty: it holds no cell of the board", place)
        return region

    def _marked(self, given: Any, place: str) -> list[Position]:
        """The positions of a region, which is "border", a list of positions and labels, or a picture."""
        if _is_border(given):
            return list(filter(self._is_on_border, self._board))
        listed = self._without_labels(plain(given), place)
        if not is_positions(listed, self._cells.ndim):
            return self._drawn(given, place)
        marked = [self._cell(position, f"{place}[{index}]") for index, position in enumerate(listed)]
        if listed == plain(given) and np.shape(listed) == self._cells.shape and set(np.ravel(listed)) <= {0, 1}:
            self._refuse_picture_of_pairs(listed, place)
        return marked

    def _refuse_picture_of_pairs(self, pairs: list[list[int]], place: str) -> None:
        """Refuses pairs of 0 and 1 on a board of two columns, where they are positions as well as rows."""
        height = len(pairs)
        as_positions = ["".join("1" if [row, column] in pairs else "0" for column in (0, 1)) for row in range(height)]
        as_rows = ["".join(map(str, pair)) for pair in pairs]
        if as_positions != as_rows:
            choices = [
                Choice("it lists positions", {path_of(place): as_positions}),
                Choice("it is a picture", {path_of(place): as_rows}),
            ]
            cause = (
                f"this may be a list of positions or a picture; write {quoted(as_positions)} for the positions, "
                f"or {quoted(as_rows)} for the picture"
            )
            raise InputError(cause, place, code="ambiguous", choices=choices)

    def _without_labels(self, region: Any, place: str) -> Any:
        """The region with each label replaced by its position. A list that holds a label is no picture."""
        entries = region if isinstance(region, list) else [region]
        if not any(each in self._labels for each in entries):
            return region
        return [each if isinstance(each, list) else list(self._labels.position(str(each), place)) for each in entries]

    def _is_on_border(self, cell: Position) -> bool:
        grid = self._grid
        return any(stepped(grid, cell, step) not in self._board for step in grid.border_steps(grid.phase(cell)))

    def _cell(self, position: list[int], place: str) -> Position:
        cell = inside(position, self._cells.shape, place)
        is_off_stagger = self._grid.is_staggered and (sum(cell[-2:]) - sum(next(iter(self._board))[-2:])) % 2
        if is_off_stagger or not self._grid.holds(np.array(cell)):
            raise InputError(f"{position} is no cell of the board; a column is one character", place, code="off-board")
        return cell

    def _drawn(self, picture: Any, place: str) -> list[Position]:
        forms = 'a region is "border", a list of positions such as [[0, 0]], or a picture like the board'
        if isinstance(picture, str) and picture.strip().isalpha() and len(self._cells) > 1:
            raise InputError(f"unknown region {quoted(picture)}; {forms}", place)
        box, _ = read_on_grid(picture, type(self._grid), self._legend, [""], place)
        if box.shape != self._cells.shape:  # an indent is dropped, so a smaller picture could lie anywhere
            sides = ("×".join(map(str, each)) for each in (box.shape, self._cells.shape))
            advice = "draw all the board, with # in the region and . outside it; or list positions, as in [[0, 0]]"
            raise InputError(f"this picture is {' but the board '.join(sides)}; {advice}", place)
        cells = np.argwhere(box != NO_CELL).tolist()
        return [self._cell(cell, place) for cell in cells]


def _refuse_others(given: set[str], main: str, companions: set[str], place: str) -> None:
    """Refuses any given field of a rule but its main one and those that go with that."""
    others = given - companions - {main}
    if others:
        other = min(others)
        advice = "it goes only with `apart`" if other == "corners" else "write them as two rules"
        raise InputError(f"`{other}` does not go with `{main}`; {advice}", place)


def _is_border(region: Any) -> bool:
    return isinstance(region, str) and region.strip().lower() == "border"


def is_picture(region: Any, dimensions: int) -> bool:
    return region is not None and not _is_border(region) and not is_positions(region, dimensions)


def is_positions(region: Any, dimensions: int) -> bool:
    return isinstance(region, list) and all(
        isinstance(each, list) and list(map(type, each)) == [int] * dimensions for each in region
    )


def _listed(names: Sequence[str]) -> str:
    listed = ", ".join(names[:_MOST_NAMES_SHOWN])
    return f"{listed}, …" if len(names) > _MOST_NAMES_SHOWN else listed
