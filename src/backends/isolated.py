"""What a worker process does for a backend."""

from __future__ import annotations

from time import perf_counter

from .._kernels import Stop
from ..model import Model
from .protocol import Backend, Emit, Limits, Task


def run_isolated(backend: Backend, model: Model, task: Task, workers: int, seed: int, emit: Emit) -> float:
    """Gives the seconds that the backend took."""
    backend.preload(model)
    started = perf_counter()
    backend.run(model, task, Limits(Stop(), workers, seed), emit)
    return perf_counter() - started
