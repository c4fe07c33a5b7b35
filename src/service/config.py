"""The service's settings, and its fixed limits."""

from __future__ import annotations

import os
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

BODY_BYTES = 8 << 20
WAITING_REQUESTS = 48  # on one route, that hold their connection open for an answer
BRIEF_SECONDS = 2.0  # of work, after which a request makes way for lighter ones
STALL_SECONDS = 10  # for a request's headers, and between the parts of its body
BODY_SECONDS = 300
DEFAULT_TIME_LIMIT = 60.0
MOST_LISTED = 1000  # solutions in one answer
HIGHEST_LIMIT = 5000  # the same, if a listing gives its `limit`
MOST_READ = 200  # problems from one text
MOST_COMPARED = 8  # backends in one comparison
MOST_JOBS_LISTED = 100
MOST_CRASHES = 3  # of its worker, before a job has failed


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


@dataclass(frozen=True)
class Config:
    """The options of `xomino serve`. `memory_limit` is in megabytes, for each worker."""

    host: str
    port: int
    data: Path | None
    token: str | None
    workers: int | None
    max_time_limit: float
    memory_limit: int
    max_queue: int
    keep_days: float
    scheduler: str | None
    backends: tuple[str, ...] = ()  # which requests may name, though they can reach outside

    @property
    def folder(self) -> Path:
        """Where the jobs are kept."""
        state = os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_STATE_HOME")
        return self.data or Path(state or Path.home() / ".local/state") / "xomino"
