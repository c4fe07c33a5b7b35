"""Reads the pieces of a flip game in which shapes are laid on the lights, as in Shapeshifter."""

from __future__ import annotations

from ...core import caps
from ...core.errors import Choice, InputError, path_of, quoted
from ...geometry import Grid
from ...pieces import PieceReader, Shape, entries_of, grid_of
from ...pieces.diagnostics import check_letters, check_shapes
from ...pieces.legends import legend_of
from .fields import FlipFields, without_effect

_OF_BUTTONS = ("rule", "buttons", "pressed", "locked", "costs", "rules", "objective")


def grid_type_of(flip: FlipFields) -> type[Grid]:
    """The grid that is named, or else that of a set of pieces."""
    named = flip.grid if "grid" in flip.model_fields_set else None
    return grid_of(named, [] if flip.pieces is None else entries_of(flip.pieces))


def pieces_of(flip: FlipFields, grid: Grid | None) -> tuple[Shape, ...]:
    """The game's pieces, if it has any. Such a game has no buttons, so their fields are refused."""
    if flip.pieces is None:
        if flip.orient is not None:
            raise without_effect("this is for a game with `pieces`", "orient")
        return ()
    if grid is None:
        raise InputError("pieces need a grid to lie on; give `board` in place of `lights`", "pieces")
    if flip.fold:
        raise InputError("pieces cannot be laid over the edges of a cube", "fold")
    for name in _OF_BUTTONS:
        if getattr(flip, name) != FlipFields.model_fields[name].default:
            raise without_effect("a game with `pieces` has no buttons, and so none of this", name)
    entries = entries_of(flip.pieces)
    reader = PieceReader(grid, legend_of(type(grid), None), [""], flip.orient or "fixed")
    pieces = reader.read(entries)
    check_letters(reader, pieces, colors=None)
    check_shapes(reader, pieces, has_colors=False)
    paths = [f"{path_of(place)}.group" for place, piece in entries if piece.group is not None]
    if paths:
        cause = "only a tiling's pieces are disassembled; leave `group` out"
        raise InputError(cause, paths[0], code="no-effect", choices=[Choice("no groups", dict.fromkeys(paths))])
    for piece in pieces:
        if piece.others:
            raise InputError(
                f"piece {quoted(piece.name)} has several `shapes`, which only a tiling's may have", "pieces"
            )
        if piece.least != piece.most or piece.cost != 1:
            cause = f"every copy of piece {quoted(piece.name)} is laid, so it has one number as its count, and no cost"
            raise InputError(cause, "pieces")
    caps.enforce(sum(piece.least for piece in pieces), caps.PIECES, "pieces", "pieces")
    return tuple(piece.uncolored() for piece in pieces)
