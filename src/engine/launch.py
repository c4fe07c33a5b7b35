"""Runs one backend on one task, here or in a process of its own."""

from __future__ import annotations

from time import perf_counter

from .._kernels import Stop, Stopped
from ..backends.protocol import Backend, Emit, Limits, Note, Task
from ..backends.registry import backend_named
from ..core.errors import BackendError, XominoError
from ..core.settings import Settings
from ..model import Model


def prepare(backend: Backend | None, settings: Settings, stop: Stop | None) -> None:
    """Connects to the cluster or starts a worker process ahead of time, so that the first launch need not wait."""
    backend = backend or backend_named("native")
    if settings.scheduler is not None:
        from ..runtime.cluster import connect

        connect(settings.scheduler, settings.time_limit)
    elif _is_isolated(backend, settings):
        from ..runtime.workers import warm

        warm(_imports(backend), stop or Stop())


def _is_isolated(backend: Backend, settings: Settings) -> bool:
    """Whether the backend needs its own process: to be killed at a limit, or to have its memory measured."""
    return backend.isolated or settings.is_comparison or settings.memory_limit is not None


def _imports(backend: Backend) -> tuple[str, ...]:
    return (*backend.imports, type(backend).__module__, "xomino.backends.isolated")


def launch(backend: Backend, model: Model, task: Task, settings: Settings, limits: Limits, emit: Emit) -> None:
    """Runs the backend until it returns. An unexpected exception in it becomes a `BackendError`."""
    if _is_isolated(backend, settings):
        _launch_isolated(backend, model, task, settings, limits, emit)
        return
    try:
        backend.run(model, task, limits, emit)
    except (Stopped, XominoError, MemoryError, BrokenPipeError):
        raise
    except Exception as error:
        raise BackendError(f"{backend.name} failed: {type(error).__name__}: {error}") from error


def _launch_isolated(
    backend: Backend, model: Model, task: Task, settings: Settings, limits: Limits, emit: Emit
) -> None:
    started = perf_counter()
    from ..backends.isolated import run_isolated
    from ..runtime.workers import call

    memory_bytes = (settings.memory_limit or 0) << 20
    seconds, peak_bytes = call(
        run_isolated,
        (backend, model, task, limits.workers, limits.seed, memory_bytes or None),
        emit,
        limits.stop,
        imports=_imports(backend),
        memory_bytes=memory_bytes,
    )
    if settings.is_comparison:
        emit(Note("search_seconds", round(seconds, 6)))
        emit(Note("handover_seconds", round(perf_counter() - started - seconds, 6)))
        emit(Note("peak_megabytes", peak_bytes >> 20))
