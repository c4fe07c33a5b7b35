"""What a worker process does for a backend."""

from __future__ import annotations

from time import perf_counter

from .._kernels import Stop
from ..model import Model
from .protocol import Backend, Emit, Limits, Task


def run_isolated(
    backend: Backend, model: Model, task: Task, workers: int, seed: int, memory_bytes: int | None, emit: Emit
) -> float:
    """Runs the backend, and returns the seconds that it took. It has no time limit: the parent kills the process."""
    backend.preload(model)
    started = perf_counter()
    backend.run(model, task, Limits(Stop(), workers, seed, memory_bytes), emit)
    return perf_counter() - started
