"""What can be asked of a puzzle."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Solve:
    """A best solution; with `any`, the first one found. A `hint` shows only its next move."""

    any: bool = False
    hint: bool = False
    trace: bool = False


@dataclass(frozen=True, slots=True)
class Count:
    """How many solutions there are; with `optimal`, how many best ones. `distinct` adds how many up to symmetry."""

    optimal: bool = False
    distinct: bool = False


@dataclass(frozen=True, slots=True)
class Listing:
    """Each solution, or the first `limit`; with `optimal`, only best ones."""

    optimal: bool = False
    limit: int | None = None


Question: TypeAlias = Solve | Count | Listing
