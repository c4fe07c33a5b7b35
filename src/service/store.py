"""Jobs on disk, in SQLite. A new job is durable before it is acknowledged.

When the disk refuses a change to a job, the change is held in memory, served from there, and written once it can be.
"""

from __future__ import annotations

import json
import sqlite3
from contextlib import suppress
from pathlib import Path
from threading import RLock
from time import time
from typing import Any

import filelock

from ..core.errors import InputError, XominoError
from ..core.unicode import mended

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
    """,
    # The problems of these jobs are of version 1; see old_jobs.py. The field is added as text, since a request may
    # hold a NaN, which SQLite's JSON functions refuse.
    """
    UPDATE jobs SET request = '{"version": 1' || CASE request WHEN '{}' THEN '' ELSE ', ' END || substr(request, 2)
    WHERE finished IS NULL;
    """,
]


class StoreFault(XominoError):
    """The disk does not take a new job."""


class Store:
    def __init__(self, folder: Path) -> None:
        self._lock = RLock()
        self._unwritten: dict[str, dict[str, Any]] = {}  # by job, the new values of its columns
        self._headings: dict[str, dict[str, Any]] = {}  # of the jobs last listed, whose requests may be megabytes
        self.fault: str | None = None  # why the last write failed
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._guard = filelock.FileLock(folder / "lock")
            self._guard.acquire(blocking=False)
            self._database = sqlite3.connect(folder / "jobs.sqlite", isolation_level=None, check_same_thread=False)
            self._database.row_factory = sqlite3.Row
            self._migrate(folder)
            self._run("UPDATE jobs SET state = 'queued' WHERE state = 'running'")
        except filelock.Timeout:
            cause = "another server is using this folder; give this one its own with --data"
            raise InputError(cause, source=str(folder)) from None
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"cannot keep jobs here: {error}", source=str(folder)) from None

    def _migrate(self, folder: Path) -> None:
        ((version,),) = self._run("PRAGMA user_version")
        if version > len(_MIGRATIONS):
            raise InputError(f"its jobs are from a later Xomino (schema {version})", source=str(folder))
        self._database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
        for number, script in enumerate(_MIGRATIONS[version:], version + 1):
            self._database.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")

    def _run(self, statement: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()

    def _write(self, statement: str, *values: Any) -> None:
        try:
            self._run(statement, *values)
        except sqlite3.Error as error:
            self.fault = f"jobs cannot be written to the disk: {error}"
            raise StoreFault(self.fault) from None

    def _row(self, id: str, columns: str) -> dict[str, Any] | None:
        with self._lock:
            rows = self._run(f"SELECT {columns} FROM jobs WHERE id = ?", id)
            return dict(rows[0]) | self._unwritten.get(id, {}) if rows else None

    def _change(self, id: str, **columns: Any) -> None:
        with self._lock, suppress(StoreFault):
            self._unwritten.setdefault(id, {}).update(columns)
            self._write_held(id)

    def _write_held(self, id: str) -> None:
        columns = self._unwritten[id]
        self._write(
            f"UPDATE jobs SET {', '.join(f'{name} = ?' for name in columns)} WHERE id = ?", *columns.values(), id
        )
        del self._unwritten[id]

    def tidy(self, keep_seconds: float) -> None:
        """Removes old jobs, and recovers from a fault once the disk takes writes again."""
        with self._lock, suppress(StoreFault):
            self._write("DELETE FROM jobs WHERE finished < ?", time() - keep_seconds)
            if self.fault:
                for id in list(self._unwritten):
                    self._write_held(id)
                self._write(f"PRAGMA user_version = {len(_MIGRATIONS)}")  # a write that changes nothing
                self.fault = None

    def add(self, id: str, request: str) -> None:
        self._write("INSERT INTO jobs (id, state, request, created) VALUES (?, 'queued', ?, ?)", id, request, time())

    def view(self, id: str) -> dict[str, Any] | None:
        if (row := self._row(id, "state, result, error")) is None:
            return None
        view = {"id": id, "state": row["state"], "result": json.loads(row["result"] or "null")}
        return view | {"error": row["error"]} if row["error"] else view

    def _held_states(self) -> dict[str, str]:
        return {id: columns["state"] for id, columns in self._unwritten.items() if "state" in columns}

    def next_queued(self) -> tuple[str, str] | None:
        """A job's identifier and its request."""
        with self._lock:
            held = self._held_states()
            on_disk = self._run("SELECT id FROM jobs WHERE state = 'queued' ORDER BY number LIMIT ?", len(held) + 1)
            for id in [*held, *(row["id"] for row in on_disk)]:
                if held.get(id, "queued") == "queued" and (row := self._row(id, "request")):
                    return id, row["request"]
            return None

    def open_jobs(self, most: int) -> list[dict[str, Any]]:
        """The oldest that have not ended, each with its task and a name."""
        with self._lock:
            rows = self._run("SELECT id, state FROM jobs WHERE finished IS NULL ORDER BY number LIMIT ?", most)
            states = {row["id"]: row["state"] for row in rows}
            held = self._held_states()
        headings = {id: self._headings.get(id) or self._heading(id) for id in states}
        self._headings = headings
        jobs = [{"id": id, "state": held.get(id, state), **headings[id]} for id, state in states.items()]
        return [job for job in jobs if job["state"] in ("queued", "running")]

    def _heading(self, id: str) -> dict[str, Any]:
        """Python wrote the request, and so reads it: SQLite's own JSON functions fail on a NaN or a surrogate."""
        row = self._row(id, "request")
        request = json.loads(row["request"]) if row else {}
        name = request.get("problem", {}).get("name")
        if name is None:
            name = request.get("filename")
        return {"task": request.get("task", "solve"), "name": None if name is None else mended(str(name))}

    def update(self, id: str, state: str, result: dict[str, Any] | None = None, error: str | None = None) -> None:
        """With no result, the job keeps the one that it has."""
        finished = None if state in ("queued", "running") else time()
        self._change(
            id,
            state=state,
            error=error and mended(error),
            finished=finished,
            **({"result": json.dumps(result)} if result else {}),
        )

    def count_crash(self, id: str) -> int:
        crashes = int((self._row(id, "crashes") or {}).get("crashes", 0)) + 1
        self._change(id, crashes=crashes)
        return crashes

    def count(self, state: str) -> int:
        with self._lock:
            held = self._held_states()
            statement = "SELECT count(*) FROM jobs WHERE state = ? AND id NOT IN (SELECT value FROM json_each(?))"
            return int(self._run(statement, state, json.dumps(list(held)))[0][0]) + list(held.values()).count(state)
