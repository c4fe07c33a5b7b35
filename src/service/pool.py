"""Runs requests in warm worker processes, under the limits on time and memory."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .._kernels import Stop, Stopped
from ..engine import workers
from ..engine.launch import WARM
from ..errors import LimitReached
from ..puzzles import KINDS
from .config import DEFAULT_TIME_LIMIT, Config
from .messages import GenerateRequest, ReadRequest

_IMPORTS = (*WARM, "xomino.service.work", *(f"xomino.encoders.{kind.replace('-', '_')}" for kind in KINDS))
_GRACE = 10.0  # seconds past its limit, for reading the problem and starting solvers, before a worker is killed


def warm() -> None:
    workers.warm(_IMPORTS, Stop())


def run(
    function: Callable[..., Any],
    request: ReadRequest | GenerateRequest,
    config: Config,
    stop: Stop,
    *more: Any,
    report: Callable[[Any], None] | None = None,
) -> Any:
    """Raises `Stopped` only if `stop` was set. A job reports as it goes, and has a new process to itself."""
    runs = 8 if getattr(request, "task", None) == "compare" else 1
    deadline = Stop(runs * ((request.time_limit or DEFAULT_TIME_LIMIT) + _GRACE), stop)
    memory = config.memory_limit << 20
    try:
        return workers.call(
            function,
            (request, *more),
            report or print,
            deadline,
            imports=_IMPORTS,
            memory_bytes=memory,
            is_new=bool(report),
        )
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
