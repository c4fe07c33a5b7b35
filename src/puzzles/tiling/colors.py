"""Refuses a tiling's colors that match nothing, since such letters were most likely meant as something else."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from ...core.errors import Advice, Choice, InputError
from ...pieces.legends import PLAIN
from .fields import TilingFields
from .layout import Layout


def check_colors(tiling: TilingFields, layout: Layout) -> None:
    """Raises `InputError` if a color, `backs` or `matches` plays no part in the tiling."""
    names = layout.color_names
    stray = sorted(set(tiling.colors) - set(names))
    if stray:
        kept = "".join(letter for letter in tiling.colors if letter in names)
        cause = f"no picture has the color {_spaced(stray)}; take it out, or type it in the board or a piece"
        raise _no_effect(cause, "colors", kept or None)
    on_board = set(np.unique(layout.colors[layout.cells]).tolist()) - {PLAIN} if len(names) > 1 else set()
    on_fronts = {color for piece in layout.pieces for color in piece.all_colors()} - {PLAIN}
    if tiling.backs == "opposite" and not on_fronts:
        cause = "only colored pieces on a colored board have backs that matter; color both, or leave `backs` out"
        raise _no_effect(cause, "backs", None)
    on_pieces = on_fronts | {layout.backs[color] for color in on_fronts}
    _check_matches(tiling, {names[color] for color in on_pieces}, {names[color] for color in on_board})
    _check_pieces(tiling, layout, on_board, on_fronts)
    _check_board(tiling, layout, on_board, on_pieces)


def _no_effect(cause: str, field: str, value: object) -> InputError:
    """The refusal of a field that has no effect, with the choice of setting it to `value`."""
    return InputError(cause, field, code="no-effect", choices=[Choice("it plays no part", {field: value})])


def _spaced(letters: Collection[str]) -> str:
    return " ".join(map(repr, sorted(letters)))


def _declared(tiling: TilingFields, letters: Collection[str]) -> tuple[Choice, str]:
    """The choice that these letters are colors, and how to say it."""
    colors = tiling.colors + "".join(sorted(letters))
    return Choice("the letters are colors", {"colors": colors}), f'colors = "{colors}"'


def _check_matches(tiling: TilingFields, on_pieces: set[str], on_board: set[str]) -> None:
    """Refuses each pair in `matches` that is not a color of the pieces followed by one of the board."""
    if tiling.matches is None:
        return
    if not on_pieces or not on_board:
        raise _no_effect(
            "only colored pieces on a colored board are matched; color both, or leave it out", "matches", None
        )
    useful = [list(pair) for pair in tiling.matches if pair[0] in on_pieces and pair[1] in on_board]
    for index, pair in enumerate(map(list, tiling.matches)):
        if pair not in useful:
            choices = [Choice("the pair plays no part", {"matches": useful})]
            if pair[1] in on_pieces and pair[0] in on_board:
                choices.append(Choice("the board's color is first", {f"matches.{index}": pair[::-1]}))
            cause = (
                f"{pair} matches nothing: a pair is a piece's color ({_spaced(on_pieces)}) and then "
                f"a board's ({_spaced(on_board)}); correct it, or take it out"
            )
            raise InputError(cause, f"matches[{index}]", code="no-effect", choices=choices)


def _check_pieces(tiling: TilingFields, layout: Layout, on_board: set[int], on_fronts: set[int]) -> None:
    """Refuses a color of the pieces that matches none of the board's, unless `colors` declares it."""
    names = layout.color_names
    unmatched = {names[color] for color in on_fronts if not any(layout.meets[color, other] for other in on_board)}
    letters = unmatched - set(tiling.colors)
    if letters:
        choice, saying = _declared(tiling, letters)
        cause = (
            f"the pieces' color {_spaced(letters)} matches none of the board's "
            f"({_spaced([names[color] for color in on_board])}); use the board's letters, or # for a cell that "
            f"matches any; or if that is meant, say {saying}"
        )
        raise InputError(cause, "pieces", code="ambiguous", choices=[choice])


def _check_board(tiling: TilingFields, layout: Layout, on_board: set[int], on_pieces: set[int]) -> None:
    """Refuses a color of the board that no piece matches, unless `colors` declares it."""
    names = layout.color_names
    unmatched = {color for color in on_board if not any(layout.meets[other, color] for other in on_pieces)}
    letters = {names[color] for color in unmatched} - set(tiling.colors)
    if not letters or _is_checkerboard(tiling, layout, on_board):
        return
    choice, saying = _declared(tiling, letters)
    start = f"the board's {_spaced(letters)} is a color that no piece matches"
    if letters <= {piece.name for piece in layout.pieces}:
        cause: str = f"{start}; for pieces that are placed, say started = true" + Advice(" (--started)", "started")
        cause += f", and for a color, {saying}"
        choices = [choice, Choice("the letters are pieces that are down", {"started": True})]
    elif not on_pieces or not any(PLAIN in piece.all_colors() for piece in layout.pieces):
        cause = f"{start}; write a cell as # and a gap as '.', or name your own with `symbols`; for a color, {saying}"
        choices = [choice]
    else:
        return  # the color keeps the pieces' colored cells off, and leaves room for their plain ones
    position = np.argwhere(layout.cells & (layout.colors == names.index(min(letters))))[0]
    raise InputError(cause, "board", code="ambiguous", position=position, choices=choices)


def _is_checkerboard(tiling: TilingFields, layout: Layout, on_board: set[int]) -> bool:
    """Whether the board is white and black in turn, which can only mean colors, whatever the pieces are."""
    if tiling.checkered:
        return True
    if {layout.color_names[color] for color in on_board} != {"w", "b"}:
        return False
    shades = np.argwhere(layout.cells).sum(axis=1) % 2
    return len(set(zip(shades.tolist(), layout.colors[layout.cells].tolist(), strict=True))) == 2
