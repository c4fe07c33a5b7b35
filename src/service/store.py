"""Jobs on disk, in SQLite. Every change is durable before it is acknowledged."""

from __future__ import annotations

import fcntl
import json
import sqlite3
from pathlib import Path
from threading import Lock
from time import time
from typing import Any

from ..errors import InputError

# Migration i takes the database from version i to i + 1. Never edit one; add the next.
_MIGRATIONS = [
    """
    CREATE TABLE jobs (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL UNIQUE,
        state TEXT NOT NULL,
        request TEXT NOT NULL,
        result TEXT,
        error TEXT,
        crashes INTEGER NOT NULL DEFAULT 0,
        created REAL NOT NULL,
        finished REAL
    );
    CREATE INDEX jobs_by_state ON jobs (state, number);
    CREATE INDEX jobs_by_age ON jobs (finished);
    """
]


class Store:
    def __init__(self, folder: Path) -> None:
        self._lock = Lock()
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._guard = (folder / "lock").open("w")
            fcntl.flock(self._guard, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._database = sqlite3.connect(folder / "jobs.sqlite", isolation_level=None, check_same_thread=False)
            ((version,),) = self._run("PRAGMA user_version")
            if version > len(_MIGRATIONS):
                raise InputError(f"its jobs are from a later Xomino (schema {version})", source=str(folder))
            self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
            for number, script in enumerate(_MIGRATIONS[version:], version + 1):
                self._database.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")
            self._run("UPDATE jobs SET state = 'queued' WHERE state = 'running'")
        except BlockingIOError:
            raise InputError(
                "another server is using this folder; give this one its own with --data", source=str(folder)
            ) from None
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"cannot keep jobs here: {error}", source=str(folder)) from None

    def _run(self, statement: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()

    def add(self, id: str, request: str) -> None:
        self._run("INSERT INTO jobs (id, state, request, created) VALUES (?, 'queued', ?, ?)", id, request, time())

    def view(self, id: str) -> dict[str, Any] | None:
        for state, result, error in self._run("SELECT state, result, error FROM jobs WHERE id = ?", id):
            view = {"id": id, "state": state, "result": json.loads(result or "null")}
            return view | {"error": error} if error else view
        return None

    def next_queued(self) -> tuple[str, str] | None:
        rows = self._run("SELECT id, request FROM jobs WHERE state = 'queued' ORDER BY number LIMIT 1")
        return rows[0] if rows else None

    def update(self, id: str, state: str, result: dict[str, Any] | None = None, error: str | None = None) -> None:
        """With no result, the job keeps the one that it has."""
        finished = None if state in ("queued", "running") else time()
        statement = "UPDATE jobs SET state = ?, result = coalesce(?, result), error = ?, finished = ? WHERE id = ?"
        self._run(statement, state, result and json.dumps(result), error, finished, id)

    def count_crash(self, id: str) -> int:
        self._run("UPDATE jobs SET crashes = crashes + 1 WHERE id = ?", id)
        return int(self._run("SELECT crashes FROM jobs WHERE id = ?", id)[0][0])

    def count(self, state: str) -> int:
        return int(self._run("SELECT count(*) FROM jobs WHERE state = ?", state)[0][0])

    def expire(self, seconds: float) -> None:
        self._run("DELETE FROM jobs WHERE finished < ?", time() - seconds)
