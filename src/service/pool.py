"""Runs requests in warm worker processes, under the limits on time and memory."""

from __future__ import annotations

from collections.abc import Callable
from threading import TIMEOUT_MAX, Timer
from typing import Any

from .._kernels import Stop, Stopped
from ..core.errors import LimitReached
from ..kinds.registry import BUILT_IN
from ..runtime import workers
from .config import DEFAULT_TIME_LIMIT, MOST_COMPARED, Config
from .messages import SolveRequest, Timed

_KINDS = tuple({target.partition(":")[0]: None for target in BUILT_IN.values()})
_GRACE = 0.5  # seconds past the limit, for late imports and for handing over the answer
_GRACE_OF_A_SEARCH = 10.0  # also for reading the problem and starting solvers
_STARTED = "started"


def _imports(function: Callable[..., Any]) -> tuple[str, ...]:
    """The modules that a worker for this function has loaded, by which workers are also told apart.

    Jobs come from a module of their own, so their low-priority workers never serve a request that waits.
    """
    return function.__module__, __name__, *_KINDS


def warm(function: Callable[..., Any]) -> None:
    """Starts a worker for this function ahead of the first request."""
    workers.warm(_imports(function), Stop())


def run(
    function: Callable[..., Any],
    request: Timed,
    config: Config,
    stop: Stop,
    *more: Any,
    report: Callable[[Any], None] | None = None,
    on_start: Callable[[], object] = lambda: None,
) -> Any:
    """Calls `function(request, *more, report)` in a worker, and returns what it does.

    The time limit counts from when a worker takes the request up, which is when `on_start` is called. Raises
    `LimitReached` if a limit ended the work, and `Stopped` only if `stop` was set.
    """
    deadline = Stop(parent=stop)
    clock = Timer(min(_seconds_allowed(request), TIMEOUT_MAX), deadline.set)
    clock.daemon = True

    def on_report(news: Any) -> None:
        if news == _STARTED:
            clock.start()
            on_start()
        elif report:
            report(news)

    imports = _imports(function)
    memory = config.memory_limit << 20
    try:
        return workers.call(
            _announced, (function, request, *more), on_report, deadline, imports=imports, memory_bytes=memory
        )[0]
    except Stopped:
        stop.check()
        raise LimitReached(f"the time limit of {request.time_limit:g} s ended the work", "time") from None
    except MemoryError:
        raise LimitReached(f"the memory limit of {config.memory_limit} MB ended the work", "memory") from None
    finally:
        clock.cancel()


def _seconds_allowed(request: Timed) -> float:
    """The time until the worker is killed. A search stops by itself with its best answer, so it gets longer."""
    limit = request.time_limit or DEFAULT_TIME_LIMIT
    if not isinstance(request, SolveRequest):
        return limit + _GRACE
    runs = MOST_COMPARED if request.task == "compare" else 1
    return runs * (limit + _GRACE_OF_A_SEARCH)


def _announced(function: Callable[..., Any], *arguments: Any) -> Any:
    """Runs in the worker: reports that it has started, by the last argument, and then calls the function."""
    arguments[-1](_STARTED)
    return function(*arguments)


def cut_short(request: Any, best: dict[str, Any] | None, limit: str, reason: str, seconds: float) -> dict[str, Any]:
    """The result of work whose process was killed: the last that it reported, or else that nothing is known."""
    kind = str((request.problem or {}).get("kind", "unknown")).lower()
    unknown = {"source": request.filename or "request", "kind": kind, "status": "unknown"}
    if request.task == "count":
        unknown |= {"count": 0, "complete": False}
    return (best or unknown) | {"stopped": limit, "reason": reason, "seconds": round(seconds, 6)}
