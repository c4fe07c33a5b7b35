"""Replays a disassembly by sliding its pieces cell by cell. Shares nothing with the search that finds one.

An *assembly* is a solution of a tiling. A *part* is a set of its pieces that are still together: at first all of them.
A slide moves some pieces of one part, and *separates* it if they end clear of the rest.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from operator import add
from typing import Any, NamedTuple

from ...core import caps
from ...core.errors import InputError, Violation
from ...core.fields import Position, integers
from ...geometry import Grid
from .layout import Layout
from .rules import Laid

SHARED_GROUP = "several groups"  # stands for copies that a BurrTools file shares among groups


class Slide(NamedTuple):
    """One move of a disassembly: some pieces shift together along a straight line."""

    pieces: tuple[int, ...]  # indices of placements
    by: Position

    def to_dict(self) -> dict[str, list[int]]:
        return {"pieces": list(self.pieces), "by": list(self.by)}


class Stage(NamedTuple):
    """A slide that has been replayed."""

    pieces: tuple[int, ...]
    step: Position
    steps: int
    part: frozenset[int]  # the pieces that were still together with these
    separates: bool


def read_slides(moves: Any) -> list[Slide]:
    """The slides of a disassembly in its JSON form."""
    if not isinstance(moves, list) or not all(isinstance(each, Mapping) for each in moves):
        raise InputError("this is a list of tables with `pieces` and `by`", "moves")
    return [
        Slide(*(tuple(integers(move.get(field), f"moves[{index}].{field}")) for field in Slide._fields))
        for index, move in enumerate(moves)
    ]


def level_of(stages: Sequence[Stage]) -> int:
    """The level of a burr: the number of moves up to the first that frees some pieces. 0 if none does."""
    return next((number for number, stage in enumerate(stages, 1) if stage.separates), 0)


def may_stay_together(layout: Layout, names: Iterable[str]) -> bool:
    """Whether these pieces need no further separation: there is only one, or all are in one `group`."""
    groups = {piece.name: piece.group for piece in layout.pieces}
    own = [groups[name] for name in names]
    return len(own) < 2 or (len(set(own)) == 1 and None not in own)


def replay_slides(layout: Layout, placements: Sequence[Laid], slides: Sequence[Slide]) -> list[Stage]:
    """Raises `Violation` unless no piece ever meets another, and in the end every piece is free."""
    cells = [list(own) for _, own in placements]
    owners = {cell: index for index, own in enumerate(cells) for cell in own}
    parts = [frozenset(range(len(cells)))]
    stages = []
    for number, (pieces, by) in enumerate(slides, 1):
        moving = frozenset(pieces)
        part = next((each for each in parts if moving and moving <= each), None)
        if part is None:
            raise Violation(f"move {number} does not name pieces that are still together")
        step, steps = _in_steps(layout.grid, by, number)
        for index in moving:
            for cell in cells[index]:
                del owners[cell]
        for index in moving:
            hit = _first_hit(layout.grid, cells[index], step, steps, owners)
            if hit is not None:
                raise Violation(f"in move {number}, piece {placements[index][0]} runs into {placements[hit][0]}")
            cells[index] = [tuple(map(add, cell, by)) for cell in cells[index]]
        owners |= {cell: index for index in moving for cell in cells[index]}
        moved = [cell for index in moving for cell in cells[index]]
        others = [cell for index in part - moving for cell in cells[index]]
        separates = bool(others) and are_clear(moved, others)
        if separates:
            parts.remove(part)
            parts += [moving, part - moving]
        stages.append(Stage(tuple(sorted(moving)), step, steps, part, separates))
    for part in parts:
        names = sorted(placements[index][0] for index in part)
        if not may_stay_together(layout, names):
            raise Violation(f"after the moves, pieces {', '.join(names[:12])} are still together")
    return stages


def are_clear(these: Sequence[Position], those: Sequence[Position]) -> bool:
    """Whether, along some axis, the one set of cells ends before the other begins."""
    axes = zip(zip(*these, strict=True), zip(*those, strict=True), strict=True)
    return any(max(one) < min(other) or max(other) < min(one) for one, other in axes)


def _in_steps(grid: Grid, by: Position, number: int) -> tuple[Position, int]:
    """A slide as a unit step and a number of them. `number` is that of the move, for messages."""
    for forward in grid.slides():
        steps = max(map(abs, by), default=0) // max(forward)
        for step in (forward, tuple(-each for each in forward)):
            if steps and by == tuple(steps * each for each in step):
                caps.enforce(steps, caps.CELLS, "steps", f"moves[{number - 1}]")
                return step, steps
    raise Violation(f"move {number} is no straight slide on this grid")


def _first_hit(
    grid: Grid, cells: list[Position], step: Position, steps: int, owners: dict[Position, int]
) -> int | None:
    """The first piece that the cells run into as they slide, or None."""
    ahead = [tuple(map(add, cell, step)) for cell in cells]
    # A triangle that slides along its edge passes through the one that lies between its start and its end.
    if step not in grid.steps():
        ways = zip(cells, ahead, strict=True)
        ahead += [near for start, end in ways for near in grid.around(start) if near in grid.around(end)]
    ahead = list(set(ahead).difference(cells))
    for _ in range(steps):
        hits = owners.keys() & ahead
        if hits:
            return owners[next(iter(hits))]
        ahead = [tuple(map(add, cell, step)) for cell in ahead]
    return None
