"""An edge-matching puzzle in the terminal: each tile's number, with its four sides around it."""

from __future__ import annotations

from ...core.numbers import counted
from ...core.result import Result
from ...render.text import styled
from ...render.words import position, printable, wrapped
from .tiles import BOTTOM, LEFT, RIGHT, TOP, spelled
from .view import View, view_of

_LONGEST_SIDE = 12  # characters that are shown


def lines(result: Result, color: bool) -> list[str]:
    view = view_of(result)
    shown = _board(view, color) if view.board else [f"An empty {view.puzzle.size[0]}×{view.puzzle.size[1]} board"]
    if view.board and any(side.isdecimal() for sides in view.puzzle.sides for side in sides):
        shown.append(styled("(the number in the middle is the tile's index, from 0)", "faint", color))
    if view.spare:
        tiles = (printable(f"{tile}:{spelled(view.puzzle.sides[tile])}")[:60] + " " for tile in view.spare)
        shown += [line.rstrip() for line in wrapped("Tiles left:" if view.board else "Tiles:", tiles)]
    if view.hinted:
        tile, at, turns = view.hinted
        turning = f", after {counted(turns, 'quarter turn')} clockwise" if turns else ""
        shown.append(f"Hint: put tile {tile} at {position(at)}{turning}")
    if result.lift:
        shown.append(f"Hint: take back {counted(len(result.lift), 'tile')}")
        lifted = (view.puzzle.given[index] for index in result.lift)
        shown += [f"  tile {each.tile} at {position(each.at)}" for each in lifted]
    return shown


def _board(view: View, color: bool) -> list[str]:
    rows, columns = view.puzzle.size
    side_width = min(_LONGEST_SIDE, max(len(side) for sides in view.puzzle.sides for side in sides))
    middle_width = max(side_width, len(str(rows * columns - 1)))
    margin = " " * (side_width + 1)

    def tile_lines(at: tuple[int, int]) -> tuple[str, str, str]:
        tile, sides = view.board.get(at, ("·", ("",) * 4))
        words = [printable(side)[:side_width] for side in sides]
        is_hinted = view.hinted is not None and view.hinted.at == at
        number = styled(str(tile).center(middle_width), "mark" if is_hinted else "faint", color)
        return (
            margin + words[TOP].center(middle_width) + margin,
            f"{words[LEFT].rjust(side_width)} {number} {words[RIGHT].ljust(side_width)}",
            margin + words[BOTTOM].center(middle_width) + margin,
        )

    def rule(left: str, between: str, right: str) -> str:
        return "  " + left + between.join(["─" * (middle_width + 2 * len(margin))] * columns) + right

    shown = []
    for row in range(rows):
        shown.append(rule("├", "┼", "┤") if row else rule("┌", "┬", "┐"))
        tiles = [tile_lines((row, column)) for column in range(columns)]
        shown += [f"  │{'│'.join(parts)}│" for parts in zip(*tiles, strict=True)]
    return [*shown, rule("└", "┴", "┘")]
