"""Runs requests in warm worker processes, under the limits on time and memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .._kernels import Stop, Stopped
from ..core.errors import LimitReached
from ..core.kinds import BUILT_IN
from ..runtime import workers
from .config import DEFAULT_TIME_LIMIT, Config
from .messages import Timed

_ENCODERS = tuple(str(kind.encode) for kind in BUILT_IN.values())
_GRACE = 10.0  # seconds past its limit, for reading the problem and starting solvers, before a worker is killed


def _imports(function: Callable[..., Any]) -> tuple[str, ...]:
    """Jobs come from a module of their own, so their workers never serve a request that waits."""
    return function.__module__, *_ENCODERS


def warm(function: Callable[..., Any]) -> None:
    workers.warm(_imports(function), Stop())


def run(
    function: Callable[..., Any],
    request: Timed,
    config: Config,
    stop: Stop,
    *more: Any,
    report: Callable[[Any], None] | None = None,
) -> Any:
    """Raises `Stopped` only if `stop` was set."""
    runs = 8 if getattr(request, "task", None) == "compare" else 1
    deadline = Stop(runs * ((request.time_limit or DEFAULT_TIME_LIMIT) + _GRACE), stop)
    imports, memory = _imports(function), config.memory_limit << 20
    try:
        return workers.call(
            function, (request, *more), report or print, deadline, imports=imports, memory_bytes=memory
        )[0]
    except Stopped:
        stop.check()
        raise LimitReached(f"the time limit of {request.time_limit:g} s ended the work", "time") from None
    except MemoryError:
        raise LimitReached(f"the memory limit of {config.memory_limit} MB ended the work", "memory") from None


def cut_short(request: Any, best: dict[str, Any] | None, limit: str, reason: str, seconds: float) -> dict[str, Any]:
    """The result of work whose process was killed: the last that it reported, or else that nothing is known."""
    kind = str((request.problem or {}).get("kind", "unknown")).lower()
    unknown = {"source": request.filename or "request", "kind": kind, "status": "unknown"}
    if request.task == "count":
        unknown |= {"count": 0, "complete": False}
    return (best or unknown) | {"stopped": limit, "reason": reason, "seconds": round(seconds, 6)}
