"""The settings that every task shares: its backend, its limits, and where it runs."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real

from . import caps
from .errors import InputError, quoted


@cache
def cores() -> int:
    """How many cores this process may use, which can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True, slots=True)
class Settings:
    """How to go about a task, as opposed to what is asked. A value that cannot be used raises `InputError`."""

    backend: str = "auto"
    time_limit: float | None = None  # seconds for each problem, encoding included
    workers: int | None = None  # by default, all cores
    seed: int = 0
    presolve: bool = True
    memory_limit: int | None = None  # megabytes for each process; the backend then runs in one of its own
    scheduler: str | None = None
    checkpoint: str | os.PathLike[str] | None = None
    is_comparison: bool = False  # a named backend always gets the model, and runs in a process of its own

    def __post_init__(self) -> None:
        if not isinstance(self.backend, str):
            raise InputError(f"{quoted(self.backend)} is not the name of a backend", "backend")
        if self.time_limit is not None and not (isinstance(self.time_limit, Real) and self.time_limit > 0):
            raise InputError(f"give a number of seconds above 0, not {quoted(self.time_limit)}", "time limit")
        for name, least, most in (("workers", 1, caps.WORKERS), ("seed", 0, 1 << 62), ("memory_limit", 1, 1 << 40)):
            value = getattr(self, name)
            if value is not None or name == "seed":
                object.__setattr__(self, name, whole_number(value, least, most, name))


def whole_number(value: object, least: int, most: int, option: str) -> int:
    """An option's value as a Python integer, checked against its range. NumPy's integers are taken too."""
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        raise InputError(f"give a whole number from {least} to {most:,}, not {quoted(value)}", option.replace("_", " "))
    return int(value)
