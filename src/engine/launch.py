"""Runs one backend on one task, here or in a process of its own."""

from __future__ import annotations

from time import perf_counter

from .. import _kernels
from .._kernels import Stop, Stopped
from ..backends.protocol import Backend, Emit, Limits, Note, Task
from ..errors import BackendError, XominoError
from ..model import Model
from .settings import Settings

# What a backend of this package would otherwise import on its first run, and be timed for.
WARM = tuple(
    f"xomino.{module}"
    for module in (
        "engine.launch",
        "backends.sat",
        *(f"backends.native.{name}" for name in ("parity", "best_word", "modular", "integer", "cover", "one_choice")),
    )
)


def is_isolated(backend: Backend, settings: Settings) -> bool:
    return backend.isolated or settings.own_process or settings.memory_limit is not None


def _imports(backend: Backend) -> tuple[str, ...]:
    return (*WARM, *backend.imports, type(backend).__module__)


def warm(backend: Backend, stop: Stop) -> None:
    from . import workers

    workers.warm(_imports(backend), stop)


def launch(backend: Backend, model: Model, task: Task, settings: Settings, limits: Limits, emit: Emit) -> None:
    if is_isolated(backend, settings):
        from . import workers

        workers.call(
            _run_apart,
            (backend, model, task, limits.workers, limits.seed, settings.own_process),
            emit,
            limits.stop,
            imports=_imports(backend),
            memory_bytes=(settings.memory_limit or 0) << 20,
            is_new=settings.own_process,
        )
        return
    try:
        backend.run(model, task, limits, emit)
    except (Stopped, XominoError, MemoryError, BrokenPipeError):
        raise
    except Exception as error:
        raise BackendError(f"{backend.name} failed: {type(error).__name__}: {error}") from error


def _run_apart(backend: Backend, model: Model, task: Task, workers: int, seed: int, measures: bool, emit: Emit) -> None:
    started = perf_counter()
    backend.run(model, task, Limits(Stop(), workers, seed), emit)
    if measures:
        emit(Note("search_seconds", round(perf_counter() - started, 6)))
        emit(Note("peak_megabytes", _kernels.peak_bytes() >> 20))
