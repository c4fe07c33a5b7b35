"""What every command does alike: reading its problems, writing output, and earning its exit status."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from io import TextIOWrapper
from itertools import count
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from typer import Exit

from .._kernels import Stopped
from ..core import caps
from ..core.errors import BackendError, InputError, LimitReached, XominoError
from ..core.puzzle import Puzzle
from ..core.result import heading
from ..core.settings import Settings
from ..formats import read_source
from ..formats.paths import FoundFile, files_behind
from ..formats.sources import Loaded, check_format, read_fields
from ..render.text import styled
from ..render.words import printable
from ..runtime.output import is_stream, write_file
from ..runtime.watchdog import Watchdog, off_the_clock
from .console import has_color, outlive_readers, write
from .options import Reading

if TYPE_CHECKING:
    from .supervisor import Place, Trail

FAILED, BAD_INPUT, LIMITED, INTERRUPTED = 1, 2, 3, 130


def say(label: str, message: str) -> None:
    """Writes a line to standard error."""
    sys.stdout.flush()
    wipe = "\r\x1b[K" * sys.stderr.isatty()
    style = {"note": "faint", "warning": "warning"}.get(label, "bad")
    print(f"{wipe}{styled(label + ':', style, has_color(sys.stderr))} {printable(message)}", file=sys.stderr)


def write_out(texts: Iterable[str], output: Path | None, is_partial: bool = False) -> int:
    if output:
        write_file(output, iter(texts), is_partial)
    else:
        for text in texts:
            write(text)
    return 0


def _of_flags(overrides: dict[str, Any]) -> Loaded:
    size = overrides.get("size", (3, 3) if str(overrides.get("rule")).lower() == "merlin" else None)
    if size is None and "size" not in overrides.get("vary", {}):
        raise InputError("name a file, a folder, - for standard input or a game ID; or give a board with --size")
    kind = "tiling" if "pieces" in overrides else "flip"
    return read_fields({"kind": kind, **overrides}, _name_of(size) or kind)


def _name_of(size: Any) -> str | None:
    return size if size is None or isinstance(size, str) else "x".join(map(str, size))


def _one_file_each(paths: list[str]) -> Iterator[str]:
    """A limit that ends the reading of one file then leaves the rest of its folder to be read."""
    for path in paths:
        found = [] if path == "-" else list(files_behind(path))
        if len(found) > 1 and all(isinstance(each, FoundFile) for each in found):
            yield from (each.name for each in found if isinstance(each, FoundFile))
        else:
            yield path


def _spooled_stdin() -> IO[bytes]:
    """Standard input as a file, so that waiting for it is not timed, and a new process can read it again."""
    from tempfile import TemporaryFile

    spool = TemporaryFile()  # noqa: SIM115 (it lasts as long as the command)
    while spool.tell() <= caps.FILE_BYTES and (chunk := sys.stdin.buffer.read(1 << 20)):
        spool.write(chunk)
    spool.seek(0)
    sys.stdin = TextIOWrapper(spool)
    return spool


class Session:
    def __init__(self, as_json: bool = False) -> None:
        self.as_json, self.color = as_json, has_color(sys.stdout)
        self.faults, self._statuses, self._has_printed = 0, set[int](), False
        self._encode = json.JSONEncoder(check_circular=False).encode
        self.watchdog = Watchdog()
        self.unanswered: dict[str, Any] | None = None
        """For a command that prints results: the fields of one that a limit has left empty."""
        self.summary: Any = None
        self._place: Place | None = None  # these two only in a supervisor's child
        self._trail: Trail | None = None

    @contextmanager
    def working(
        self, limits: Settings, inputs: Sequence[str] | None, outputs: Mapping[str, Path | None], is_batch: bool = False
    ) -> Iterator[None]:
        """The block in which a command does its work: it harms no input, and is held to its limits.

        With a memory limit the block runs in a child process, and here this raises `Exit` with the child's status.
        `outputs` are by their flags. A batch prints each answer by itself, so it can go on after its process is killed.
        """
        inputs = inputs or []
        files = {flag: path for flag, path in outputs.items() if path}
        if files:
            from .outputs import check_apart

            check_apart(inputs, files)
            outlive_readers()
        # A cluster's workers keep the time for themselves.
        self.watchdog = Watchdog(None if limits.scheduler else limits.time_limit, limits.memory_limit)
        if limits.memory_limit:
            # A new process would find a pipe empty, or wait on it for ever.
            can_go_on = is_batch and not files and not any(is_stream(Path(name)) for name in inputs)
            self._be_supervised(limits.memory_limit, "-" in inputs, can_go_on)
        elif limits.time_limit and "-" in inputs:
            _spooled_stdin()
        with self.watchdog:
            yield

    def _be_supervised(self, memory_limit: int, reads_stdin: bool, can_go_on: bool) -> None:
        from .supervisor import inherited_trail, supervise

        def after_kill(place: Place) -> Place | int:
            self._take_up(place)
            self.cut_short(MemoryError(), place.source, place.heading, place.is_answered)
            if not can_go_on and not place.is_last:
                say("note", "the process had to be ended, so the rest is not done, and no more files are written")
            if not can_go_on or place.is_last:
                return self.status
            place.statuses, place.faults = self._statuses, self.faults
            if place.heading:
                place.done += 1
            else:
                place.path, place.done = place.path + 1, 0
            return place

        outcome = inherited_trail() or supervise(memory_limit, _spooled_stdin() if reads_stdin else None, after_kill)
        if isinstance(outcome, int):
            raise Exit(outcome)
        self._trail = outcome
        self._take_up(outcome.read())

    def _take_up(self, place: Place) -> None:
        self._place, self._statuses, self.faults = place, place.statuses, place.faults
        self.summary = place.summary or self.summary
        self._has_printed = bool(place.path or place.done)

    def mark(self, **changes: Any) -> None:
        """Tells the supervisor, if there is one, how the `Place` has changed."""
        if self._trail and self._place:
            sys.stdout.flush()
            self._place = replace(
                self._place, statuses=self._statuses, faults=self.faults, summary=self.summary, **changes
            )
            self._trail.leave(self._place)

    def cut_short(
        self, cause: BaseException, source: str | None, heading: dict[str, Any] | None, is_answered: bool = False
    ) -> None:
        """Reports a problem that a limit ended outside the search. With no `heading`, it was still being read."""
        with off_the_clock():
            limit = self.watchdog.reached(cause)
            reason = f"{limit} while this was read" if source and not heading else str(limit)
            if self.unanswered is None or is_answered or not source:
                tell = self.report if is_answered else self.complain
                tell(LimitReached(f"{source}: {reason}" if source else reason, limit.limit))
                return
            self.faults += 1
            self.earn(LIMITED)
            if self.as_json:
                ending = {"reason": reason, "stopped": limit.limit}
                self.print_json((heading or {"source": source}) | self.unanswered | ending)
            else:
                self.print_text(f"{printable(source)}\nunknown: {reason}")

    @property
    def status(self) -> int:
        return INTERRUPTED if INTERRUPTED in self._statuses else min(self._statuses, default=0)

    def earn(self, status: int) -> None:
        self._statuses.add(status)

    def complain(self, error: XominoError, source: str | None = None) -> None:
        """Of a problem that gets no answer."""
        self.faults += 1
        self.report(error, source)

    def report(self, error: XominoError, source: str | None = None) -> None:
        self.earn(
            BAD_INPUT if isinstance(error, InputError) else LIMITED if isinstance(error, LimitReached) else FAILED
        )
        say("error", f"{source}: {error}" if source and isinstance(error, BackendError) else str(error))

    def puzzles(self, paths: list[str] | None, reading: Reading) -> Iterator[Puzzle]:
        """Goes on past any problem that cannot be read, after saying why."""
        overrides = reading.overrides()
        check_format(reading.format)
        if paths and (self.watchdog.time_limit or self.watchdog.memory_limit):
            paths = list(_one_file_each(paths))
        sources: Sequence[str | None] = paths or [None]
        first, done = (self._place.path, self._place.done) if self._place else (0, 0)
        for index in range(first, len(sources)):
            path = sources[index]
            name = path or _name_of(overrides.get("size")) or "the puzzle"
            loaded = _of_flags(overrides) if path is None else read_source(path, reading.format, overrides)
            is_last = index == len(sources) - 1
            is_alone = path is None and "vary" not in overrides
            for number in count():
                self.watchdog.restart()
                self.mark(path=index, done=number, source=name, heading=None, is_last=is_last, is_answered=False)
                try:
                    puzzle = next(loaded, None)
                    if index == first and number < done:  # an earlier process has dealt with it
                        continue
                    if isinstance(puzzle, Puzzle):
                        self._with_warnings_shown(puzzle)
                except (Stopped, MemoryError) as cause:
                    self.cut_short(cause, name, None)
                    break
                if puzzle is None:
                    break
                if isinstance(puzzle, InputError):
                    self.complain(puzzle)
                    continue
                if self._trail:
                    self.mark(source=puzzle.source, heading=heading(puzzle), is_last=is_alone)
                yield puzzle
        self.mark(source=None, heading=None, is_last=True)

    def _with_warnings_shown(self, puzzle: Puzzle) -> Puzzle:
        for warning in puzzle.warnings():
            say("warning", f"{puzzle.source}: {warning}")
        return puzzle

    def print_json(self, fields: dict[str, Any]) -> None:
        write(self._encode(fields) + "\n")

    def print_text(self, text: str) -> None:
        """One paragraph, apart from the one before."""
        write(f"\n{text}\n" if self._has_printed else f"{text}\n")
        self._has_printed = True
