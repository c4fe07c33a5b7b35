"""The frontier count as a product of transfer matrices. kernels/cover/transfer_count.cpp describes it."""

from __future__ import annotations

import numpy as np

from ....core import caps
from ....model import Array
from ...protocol import Emit, Limits, Note, Progress
from .digits import from_digits
from .searches import PreparedCover

_MOST_STOCK_FIELDS = 2  # with more kinds of piece in limited supply, few states have the same local part
_NO_EXPONENTS = np.zeros(0, np.uint32)


def suits(prepared: PreparedCover) -> bool:
    return prepared.first_cell is not None and prepared.first_cell.stock_fields <= _MOST_STOCK_FIELDS


def count(prepared: PreparedCover, limits: Limits, emit: Emit) -> int | None:
    """The number of solutions; or None, as soon as it turns out that the method does not pay."""
    counts = _run(prepared, _NO_EXPONENTS, limits, emit, may_give_up=True)
    return counts[0] if counts else None


def count_by_exponent(prepared: PreparedCover, exponents: Array, limits: Limits, emit: Emit) -> list[int]:
    """For each number from 0 up, in how many solutions the options' exponents add up to it."""
    return _run(prepared, exponents, limits, emit, may_give_up=False)


def usable_bytes(limits: Limits) -> int:
    """The memory that a frontier may fill: most of the user's limit, or else half of what the machine has free."""
    if limits.memory_bytes:
        return limits.memory_bytes * 2 // 3
    import psutil

    return max(caps.MEMO_BYTES, psutil.virtual_memory().available // 2)


def _run(prepared: PreparedCover, exponents: Array, limits: Limits, emit: Emit, may_give_up: bool) -> list[int]:
    assert prepared.first_cell is not None
    emit(Note("method", "transfer matrices"))
    counts = prepared.first_cell.count_by_transfer(
        prepared.starts,
        exponents,
        limits.workers,
        usable_bytes(limits),
        may_give_up,
        lambda share: emit(Progress(share)),
        limits.stop,
    )
    return list(map(from_digits, counts))
