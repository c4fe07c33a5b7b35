"""How to go about any task."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real

from ..errors import InputError, quoted

_MOST_WORKERS = 1024


@cache
def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True, slots=True)
class Settings:
    backend: str = "auto"
    time_limit: float | None = None  # seconds for each problem, encoding included
    workers: int | None = None  # by default, all cores
    seed: int = 0
    presolve: bool = True
    memory_limit: int | None = None  # megabytes for the backend, which then runs in a process of its own
    scheduler: str | None = None
    checkpoint: str | os.PathLike[str] | None = None
    own_process: bool = False  # every backend runs in a new process, as a fair comparison needs

    def __post_init__(self) -> None:
        if not isinstance(self.backend, str):
            raise InputError(f"{quoted(self.backend)} is not the name of a backend", "backend")
        if self.time_limit is not None and not (isinstance(self.time_limit, Real) and self.time_limit > 0):
            raise InputError(f"give a number of seconds above 0, not {quoted(self.time_limit)}", "time limit")
        for name, least, most in (("workers", 1, _MOST_WORKERS), ("seed", 0, 1 << 62), ("memory_limit", 1, 1 << 40)):
            value = getattr(self, name)
            if (value is not None or name == "seed") and not (
                isinstance(value, Integral) and least <= int(value) <= most
            ):
                raise InputError(
                    f"give a whole number from {least} to {most:,}, not {quoted(value)}", name.replace("_", " ")
                )
