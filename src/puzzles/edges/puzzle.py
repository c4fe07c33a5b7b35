"""An edge-matching puzzle: its fields and its rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from propcache import cached_property
from pydantic import Field, WithJsonSchema

from ...core import caps
from ...core.errors import InputError, Violation, quoted
from ...core.fields import AnyCase, Name, OneOrMore, Size, answer_field
from ...core.numbers import counted
from ...core.puzzle import Puzzle
from .tiles import (
    SIDE_NAMES,
    STEPS,
    Sides,
    TilePlacement,
    TilePlacements,
    other_halves,
    read_placements,
    read_side,
    read_tiles,
    turned,
)

_HALVES = "write one half of a picture in small letters and the other in capitals, as cat and CAT"


class EdgeMatching(Puzzle):
    """Square tiles to lay on a rectangle so that the sides that meet match, as in TetraVex or Eternity II.

    Args:
        size: Rows and columns. Every place takes a tile, and every tile is used.
        tiles: Each is its four sides, clockwise from the top: four characters, or a list of four words.
        match: Sides that meet are the "same", or "opposite": one word in small letters and in capitals.
        border: What every outer side must be; by default, anything.
        orient: Whether tiles may "rotate", or are "fixed".
        placed: Placements already made, each with its `tile`, where it is `at`, and its `turns`.

    Raises:
        InputError: A field is malformed, the tiles are not as many as the places, or `placed` breaks a rule.

    Example:
        >>> import xomino
        >>> puzzle = xomino.EdgeMatching(size=(1, 2), tiles=["xxxa", "axxx"], border="x")
        >>> xomino.count(puzzle).count
        1
    """

    kind: Annotated[Literal["edge-matching"], AnyCase] = "edge-matching"
    size: Size = Field(description="Rows and columns.")
    tiles: Annotated[Any, WithJsonSchema({"type": ["array", "string"]})] = Field(
        description="Each is its four sides, clockwise from the top: four characters, or a list of four words."
    )
    match: Annotated[Literal["same", "opposite"], AnyCase] = Field(
        "same", description="Sides that meet are the same, or one word in small letters and in capitals."
    )
    border: Name | None = Field(None, description="What every outer side must be.")
    orient: Annotated[Literal["rotate", "fixed"], AnyCase] = Field("rotate", description="Whether tiles may turn.")
    placed: Annotated[tuple[Any, ...], OneOrMore] = Field((), description="Placements already made.")

    counts_distinct: ClassVar[bool] = True

    def prepare(self) -> None:
        places = places_of(self.size)
        if len(self.sides) != places:
            amount = "few" if len(self.sides) < places else "many"
            board = f"a {self.size[0]}×{self.size[1]} board takes {counted(places, 'tile')}"
            raise InputError(f"too {amount} tiles: {board}, but the list has {len(self.sides)}", "tiles")
        outer = self.outer
        for index, sides in enumerate(self.sides):
            for side in sides:
                if side != outer and self.mate(side) is None:
                    raise InputError(f"{quoted(side)} has no opposite; {_HALVES}", f"tiles[{index}]")
        if "match" not in self.model_fields_set:
            self._warn_of_halves()
        try:
            self.lay(self.given)
        except Violation as violation:
            raise InputError(str(violation), "placed") from None

    def _warn_of_halves(self) -> None:
        """Warns if every side seems to be half of a picture, since equal halves would then be made to meet."""
        inner = {side for sides in self.sides for side in sides} - {self.outer}
        halves = [(side, other_halves(side) & inner) for side in sorted(inner)]
        if halves and all(others for _, others in halves):
            side, others = halves[0]
            self.warn(
                f"{quoted(side)} meets only {quoted(side)}, and not {quoted(min(others))}; for halves that meet, "
                f'say match = "opposite", and {_HALVES}; or else say match = "same"'
            )

    @cached_property
    def sides(self) -> tuple[Sides, ...]:
        """The sides of each tile."""
        return read_tiles(self.tiles)

    @cached_property
    def outer(self) -> str | None:
        """The side that `border` names."""
        return None if self.border is None else read_side(self.border, "border")

    @cached_property
    def given(self) -> tuple[TilePlacement, ...]:
        """The placements of `placed`."""
        return read_placements(self.placed, "placed")

    def mate(self, side: str) -> str | None:
        """The side that may meet this one, if any may."""
        if self.match == "same":
            return side
        has_one_case = side.islower() or side.isupper()
        return side.swapcase() if has_one_case and side.swapcase().swapcase() == side else None

    def lay(self, placements: Iterable[TilePlacement]) -> dict[tuple[int, int], Sides]:
        """The sides that show in each place that has a tile. Raises `Violation` if the tiles break a rule."""
        board: dict[tuple[int, int], Sides] = {}
        used = set()
        for tile, at, turns in placements:
            if not 0 <= tile < len(self.sides):
                raise Violation(f"there is no tile {quoted(tile)}; they count from 0 to {len(self.sides) - 1}")
            if not self._has(at):
                raise Violation(
                    f"{quoted(list(at))} is off the {self.size[0]}×{self.size[1]} board, which counts from 0"
                )
            if not 0 <= turns < 4:
                raise Violation(f"tile {tile} has {quoted(turns)} turns; give 0 to 3")
            if turns and self.orient == "fixed":
                raise Violation(f"tile {tile} is turned, but the tiles are fixed")
            if tile in used:
                raise Violation(f"tile {tile} is used twice")
            if at in board:
                raise Violation(f"two tiles are at {list(at)}")
            used.add(tile)
            board[at] = turned(self.sides[tile], turns)
        for at in board:
            self._check_sides(board, at)
        return board

    def _has(self, at: tuple[int, int]) -> bool:
        return 0 <= at[0] < self.size[0] and 0 <= at[1] < self.size[1]

    def _check_sides(self, board: dict[tuple[int, int], Sides], at: tuple[int, int]) -> None:
        for direction, side in enumerate(board[at]):
            beyond = at[0] + STEPS[direction][0], at[1] + STEPS[direction][1]
            if beyond in board and board[beyond][direction - 2] != self.mate(side):
                fault = f"which does not match {quoted(board[beyond][direction - 2])} at {list(beyond)}"
            elif not self._has(beyond) and self.outer not in (None, side):
                fault = f"but the border is {quoted(self.outer)}"
            else:
                continue
            raise Violation(f"the {SIDE_NAMES[direction]} side at {list(at)} is {quoted(side)}, {fault}")

    def replay(self, solution: TilePlacements) -> None:
        board = self.lay(solution.placements)
        for at, sides in self.lay(self.given).items():
            if board.get(at) != sides:
                raise Violation(f"the tile that was placed at {list(at)} is not there as it was")
        if len(board) < len(self.sides):
            raise Violation(f"only {len(board)} of the {len(self.sides)} tiles are on the board")

    def replay_partial(self, partial: TilePlacements) -> str:
        return f"{len(self.lay(partial.placements))} of {counted(len(self.sides), 'tile')}"

    def read_solution(self, answer: Any) -> TilePlacements:
        return TilePlacements(read_placements(answer_field(answer, "placements"), "placements"))

    def hint(self, solution: TilePlacements) -> dict[str, Any]:
        """The first placement that is not made yet; nothing if the board is full."""
        taken = {each.at for each in self.given}
        return next((each.to_dict() for each in solution.placements if each.at not in taken), {})

    @property
    def placed_count(self) -> int:
        return len(self.given)

    def keeping(self, indices: Sequence[int]) -> Self:
        return self.model_copy(update={"placed": [self.given[index].to_dict() for index in indices]})

    def conditions(self) -> list[str]:
        conditions = ["tiles may turn" if self.orient == "rotate" else "tiles may not turn"]
        if self.match == "opposite":
            conditions.append("small letters meet their capitals")
        if self.outer is not None:
            conditions.append(f"every outer side is {self.outer}")
        return conditions


def places_of(size: tuple[int, ...]) -> int:
    """The number of places on a board. Raises `InputError` unless it is a rectangle within the limit."""
    if len(size) != 2:
        raise InputError("the board has two sides: [rows, columns]", "size")
    caps.enforce(size[0] * size[1], caps.MATCHED_TILES, "places", "size")
    return size[0] * size[1]
