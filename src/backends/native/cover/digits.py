"""Large numbers as the kernels have them: in 64-bit digits, the lowest first."""

from __future__ import annotations

import numpy as np

from ....model import Array


def from_digits(digits: list[int] | Array) -> int:
    return int.from_bytes(np.asarray(digits, "<u8").tobytes(), "little")


def to_digits(numbers: list[int], digits: int) -> Array:
    """A row of so many digits for each number."""
    octets = b"".join(number.to_bytes(8 * digits, "little") for number in numbers)
    return np.frombuffer(octets, "<u8").reshape(len(numbers), digits)
