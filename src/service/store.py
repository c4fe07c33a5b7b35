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
    """The jobs in one folder, which it locks. Any thread may use it. On opening, jobs that were running are queued."""

    def __init__(self, folder: Path) -> None:
        self._lock = RLock()
        self._unwritten: dict[str, dict[str, Any]] = {}  # by job, the new values of its columns
        self._summaries: dict[str, dict[str, Any]] = {}  # of the jobs last listed, whose requests may be megabytes
        self.fault: str | None = None  # why the last write failed
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._folder_lock = filelock.FileLock(folder / "lock")
            self._folder_lock.acquire(blocking=False)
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
        """These columns of a job, with any changes that are not yet on disk."""
        with self._lock:
            rows = self._run(f"SELECT {columns} FROM jobs WHERE id = ?", id)
            return dict(rows[0]) | self._unwritten.get(id, {}) if rows else None

    def _change(self, id: str, **columns: Any) -> None:
        """Changes a job's columns: on disk if possible, and otherwise in memory until `tidy` can write them."""
        with self._lock, suppress(StoreFault):
            self._unwritten.setdefault(id, {}).update(columns)
            self._flush(id)

    def _flush(self, id: str) -> None:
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
                    self._flush(id)
                self._write(f"PRAGMA user_version = {len(_MIGRATIONS)}")  # a write that changes nothing
                self.fault = None

    def add(self, id: str, request: str) -> None:
        self._write("INSERT INTO jobs (id, state, request, created) VALUES (?, 'queued', ?, ?)", id, request, time())

    def view(self, id: str) -> dict[str, Any] | None:
        row = self._row(id, "state, result, error")
        if row is None:
            return None
        view = {"id": id, "state": row["state"], "result": json.loads(row["result"] or "null")}
        return view | {"error": row["error"]} if row["error"] else view

    def _unwritten_states(self) -> dict[str, str]:
        return {id: columns["state"] for id, columns in self._unwritten.items() if "state" in columns}

    def next_queued(self) -> tuple[str, str] | None:
        """The id and the request of the next job to run."""
        with self._lock:
            unwritten = self._unwritten_states()
            on_disk = self._run(
                "SELECT id FROM jobs WHERE state = 'queued' ORDER BY number LIMIT ?", len(unwritten) + 1
            )
            for id in [*unwritten, *(row["id"] for row in on_disk)]:
                if unwritten.get(id, "queued") == "queued" and (row := self._row(id, "request")):
                    return id, row["request"]
            return None

    def open_jobs(self, most: int) -> list[dict[str, Any]]:
        """The oldest jobs that have not ended, each with its task and a name."""
        with self._lock:
            rows = self._run("SELECT id, state FROM jobs WHERE finished IS NULL ORDER BY number LIMIT ?", most)
            states = {row["id"]: row["state"] for row in rows}
            unwritten = self._unwritten_states()
        summaries = {id: self._summaries.get(id) or self._summary(id) for id in states}
        self._summaries = summaries
        jobs = [{"id": id, "state": unwritten.get(id, state), **summaries[id]} for id, state in states.items()]
        return [job for job in jobs if job["state"] in ("queued", "running")]

    def _summary(self, id: str) -> dict[str, Any]:
        """A job's task and name. Python reads them, as SQLite's JSON functions fail on a NaN or a surrogate."""
        row = self._row(id, "request")
        request = json.loads(row["request"]) if row else {}
        name = request.get("problem", {}).get("name")
        if name is None:
            name = request.get("filename")
        return {"task": request.get("task", "solve"), "name": None if name is None else mended(str(name))}

    def update(self, id: str, state: str, result: dict[str, Any] | None = None, error: str | None = None) -> None:
        """Sets a job's state. With no result, the job keeps the one that it has."""
        columns: dict[str, Any] = {"state": state, "error": mended(error) if error else None}
        columns["finished"] = None if state in ("queued", "running") else time()
        if result:
            columns["result"] = json.dumps(result)
        self._change(id, **columns)

    def count_crash(self, id: str) -> int:
        """Notes a crash of the job's worker, and returns how many there have been."""
        crashes = int((self._row(id, "crashes") or {}).get("crashes", 0)) + 1
        self._change(id, crashes=crashes)
        return crashes

    def count(self, state: str) -> int:
        with self._lock:
            unwritten = self._unwritten_states()
            statement = "SELECT count(*) FROM jobs WHERE state = ? AND id NOT IN (SELECT value FROM json_each(?))"
            ((on_disk,),) = self._run(statement, state, json.dumps(list(unwritten)))
            return int(on_disk) + list(unwritten.values()).count(state)
