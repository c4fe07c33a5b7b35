"""Refuses a list of positions or indices that may have been meant as a mask, with a 0 or a 1 for each cell."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np

from .errors import Choice, InputError, quoted
from .fields import Array, plain


def refuse_booleans(given: Any, field: str) -> None:
    """Refuses true and false in a list of positions. Call it before validation turns them into 1 and 0."""
    if not isinstance(given, list | tuple | np.ndarray):
        return
    listed = plain(given)
    if not _has_boolean(listed):
        return
    cause = "this lists positions or indices, but true and false look like a mask"
    mask = _as_mask(listed)
    if mask is None:
        raise InputError(f"{cause}; write numbers", field)
    choices = [Choice("true and false are the numbers 1 and 0", {field: mask.tolist()}), _mask_choice(mask, field)]
    raise InputError(f"{cause}; {_mask_cure(mask)}", field, code="ambiguous", choices=choices)


def refuse_array_like_board(given: Any, shape: tuple[int, ...], field: str) -> None:
    """A program holds a mask as a NumPy array of 0 and 1 in the board's shape, or as what `np.nonzero` makes of it."""
    _refuse_index_arrays(given, len(shape), field)
    if not isinstance(given, np.ndarray) or given.shape != shape:
        return
    mask = _as_mask(given.tolist())
    if mask is None:
        return
    cause = f"an array in the board's shape looks like a mask; {_mask_cure(mask)}, and if not, give a plain list"
    choices = [Choice("the array lists positions", {field: mask.tolist()}), _mask_choice(mask, field)]
    raise InputError(cause, field, code="ambiguous", choices=choices)


def _refuse_index_arrays(given: Any, dimensions: int, field: str) -> None:
    """`np.nonzero` gives an array for each axis, and not one for each position."""
    if not isinstance(given, tuple) or len(given) != dimensions:
        return
    if not all(isinstance(axis, np.ndarray) and axis.ndim == 1 and len(axis) == len(given[0]) for axis in given):
        return
    choices = [
        Choice("each array is a position", {field: plain(given)}),
        Choice("each array is an axis", {field: np.transpose(given).tolist()}),
    ]
    cause = "a tuple of arrays, as np.nonzero gives, may have one for each axis; give np.argwhere(mask), or a list"
    raise InputError(cause, field, code="ambiguous", choices=choices)


def refuse_repeats(entries: Any, shape: tuple[int, ...], place: str, path: str, are_counted: bool = False) -> None:
    """Refuses a list of only 0s and 1s that names a position or an index twice, as a mask would.

    In a field where repeats `are_counted`, such as a button pressed twice, the list is only refused if it has the
    board's shape. `place` names the field in the message, and `path` in the error's choices.
    """
    mask = _as_mask(plain(entries)) if isinstance(entries, tuple) else None
    if mask is None:
        return
    is_flat = mask.ndim == len(shape) == 1
    if mask.shape != shape and (are_counted or not is_flat):
        return
    times = Counter(entries)
    repeated, most = times.most_common(1)[0]
    if most == 1:
        return
    if are_counted:
        literal: list[Any] = [{"button": plain(entry), "times": number} for entry, number in times.items()]
        cure = f"write {{button = {plain(repeated)}, times = {most}}}"
    else:
        literal = plain(list(times))
        cure = "list each once"
    cause = f"{plain(repeated)} is listed {most} times, so this may be a mask; {_mask_cure(mask)}, and if not, {cure}"
    choices = [Choice("it lists positions or indices", {path: literal}), _mask_choice(mask, path)]
    raise InputError(cause, place, code="ambiguous", choices=choices)


def _has_boolean(value: Any) -> bool:
    return any(map(_has_boolean, value)) if isinstance(value, list) else isinstance(value, bool)


def _as_mask(listed: list[Any]) -> Array | None:
    """The nested list as an array, if it is rectangular and holds only 0 and 1."""
    try:
        array = np.array(listed)
    except ValueError:  # the rows differ in length
        return None
    is_mask = array.size and array.dtype.kind in "biu" and ((array == 0) | (array == 1)).all()
    return array.astype(int) if is_mask else None


def _marked(mask: Array) -> list[Any]:
    """The indices, or the positions, of the mask's 1s."""
    marked: list[Any] = (np.flatnonzero(mask) if mask.ndim == 1 else np.argwhere(mask)).tolist()
    return marked


def _mask_choice(mask: Array, path: str) -> Choice:
    return Choice("it is a mask", {path: _marked(mask)})


def _mask_cure(mask: Array) -> str:
    return f"if it is one, list what it marks, {quoted(_marked(mask))}"
