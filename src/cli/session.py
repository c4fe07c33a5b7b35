"""What every command does alike: reading its problems, keeping to its limits, printing, and its exit status."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from io import TextIOWrapper
from itertools import count
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from typer import Exit

from .._kernels import Stopped
from ..core import caps
from ..core.errors import BackendError, InputError, Interrupted, LimitReached, XominoError
from ..core.puzzle import Puzzle
from ..core.result import heading
from ..core.settings import Settings
from ..formats import read_source
from ..formats.paths import FoundFile, files_behind
from ..formats.sources import Loaded, check_format, read_fields
from ..render.text import styled
from ..render.words import printable
from ..runtime.output import is_stream, write_file
from ..runtime.watchdog import Watchdog, off_the_clock, restart_clock
from .console import has_color, outlive_readers, write, write_as_utf8
from .options import Reading

if TYPE_CHECKING:
    from .supervisor import Position, PositionFile

# The exit statuses other than 0.
FAILED = 1
BAD_INPUT = 2
LIMITED = 3
INTERRUPTED = 130  # the shell's status for a process that SIGINT ended


def say(label: str, message: str) -> None:
    """Writes a line to standard error."""
    sys.stdout.flush()
    wipe = "\r\x1b[K" if sys.stderr.isatty() else ""  # erases a live line of progress
    style = {"note": "faint", "warning": "warning"}.get(label, "bad")
    print(f"{wipe}{styled(label + ':', style, has_color(sys.stderr))} {printable(message)}", file=sys.stderr)


def write_out(texts: Iterable[str], output: Path | None, is_partial: bool = False) -> None:
    """Writes the texts to a file, or with no file to standard output."""
    if output:
        write_file(output, iter(texts), is_partial)
    else:
        write_as_utf8()
        for text in texts:
            write(text)


def _puzzles_of_flags(overrides: dict[str, Any], may_be_partial: bool) -> Loaded:
    """The puzzles that flags such as `--size` describe when no file is named."""
    size = overrides.get("size", (3, 3) if str(overrides.get("rule")).lower() == "merlin" else None)
    are_pieces_enough = may_be_partial and "pieces" in overrides
    if size is None and "size" not in overrides.get("vary", {}) and not are_pieces_enough:
        raise InputError("name a file, a folder, - for standard input or a game ID; or give a board with --size")
    kind = "tiling" if "pieces" in overrides else "flip"
    return read_fields({"kind": kind, **overrides}, _name_of(size) or kind)


def _name_of(size: Any) -> str | None:
    return size if size is None or isinstance(size, str) else "x".join(map(str, size))


def _one_file_each(paths: list[str]) -> Iterator[str]:
    """The paths, with each folder replaced by its files, so that a limit on reading one spares the rest."""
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
    """One run of a command: where its output goes, and what has gone wrong so far."""

    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self.color = has_color(sys.stdout)
        self.faults = 0
        """How many problems got no answer."""
        self._statuses: set[int] = set()
        self._has_printed = False
        self._encode = json.JSONEncoder(check_circular=False).encode
        self.watchdog = Watchdog()
        self.unanswered: dict[str, Any] | None = None
        """For a command that prints results: the fields of one that a limit has left empty."""
        self.summary: Any = None
        self._position: Position | None = None  # these two only in a supervisor's child
        self._position_file: PositionFile | None = None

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
            from .outputs import check_no_overlap

            check_no_overlap(inputs, files)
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

    @contextmanager
    def until_ctrl_c(self, show: Callable[[Any], object] | None = None) -> Iterator[None]:
        """Ctrl-C ends the block, but not the command, which can still write what it has.

        If a search was interrupted, `show` gets its best result so far.
        """
        try:
            yield
        except KeyboardInterrupt as interrupt:
            self.record_status(INTERRUPTED)
            if show and isinstance(interrupt, Interrupted):
                restart_clock()
                show(interrupt.result)

    @contextmanager
    def until_error(self) -> Iterator[None]:
        """An error or a limit is reported and ends the block, but not the command."""
        try:
            yield
        except (Stopped, MemoryError) as cause:
            self.report_unanswered(self.watchdog.reached(cause))
        except XominoError as error:
            self.report_unanswered(error)

    def _be_supervised(self, memory_limit: int, reads_stdin: bool, can_go_on: bool) -> None:
        """Returns only in a supervised child process. The parent waits for it, and exits with its status."""
        from .supervisor import inherited_position_file, supervise

        def after_kill(position: Position) -> Position | int:
            """Reports the problem that took too much memory, and returns where to go on, or the exit status."""
            self._resume_from(position)
            self.report_limit(MemoryError(), position.source, position.heading, position.is_answered)
            if not can_go_on and not position.is_last:
                say("note", "the process had to be ended, so the rest is not done, and no more files are written")
            if not can_go_on or position.is_last:
                return self.status
            position.statuses = self._statuses
            position.faults = self.faults
            if position.heading:
                position.done += 1
            else:  # the file itself could not be read
                position.path += 1
                position.done = 0
            return position

        outcome = inherited_position_file() or supervise(
            memory_limit, _spooled_stdin() if reads_stdin else None, after_kill
        )
        if isinstance(outcome, int):
            raise Exit(outcome)
        self._position_file = outcome
        self._resume_from(outcome.read())

    def _resume_from(self, position: Position) -> None:
        self._position = position
        self._statuses = position.statuses
        self.faults = position.faults
        self.summary = position.summary or self.summary
        self._has_printed = bool(position.path or position.done)

    def save_position(self, **changes: Any) -> None:
        """Tells the supervisor, if there is one, how the `Position` has changed."""
        if self._position_file and self._position:
            sys.stdout.flush()
            self._position = replace(
                self._position, statuses=self._statuses, faults=self.faults, summary=self.summary, **changes
            )
            self._position_file.write(self._position)

    def report_limit(
        self, cause: BaseException, source: str | None, heading: dict[str, Any] | None, is_answered: bool = False
    ) -> None:
        """Reports a problem that a limit ended outside the search. With no `heading`, it was still being read."""
        with off_the_clock():
            limit = self.watchdog.reached(cause)
            reason = f"{limit} while this was read" if source and not heading else str(limit)
            if self.unanswered is None or is_answered or not source:
                tell = self.report if is_answered else self.report_unanswered
                tell(LimitReached(f"{source}: {reason}" if source else reason, limit.limit))
                return
            self.faults += 1
            self.record_status(LIMITED)
            if self.as_json:
                ending = {"reason": reason, "stopped": limit.limit}
                self.print_json((heading or {"source": source}) | self.unanswered | ending)
            else:
                self.print_text(f"{printable(source)}\nunknown: {reason}")

    @property
    def status(self) -> int:
        """The exit status: that of Ctrl-C if it was pressed, and otherwise the gravest, which is the lowest."""
        return INTERRUPTED if INTERRUPTED in self._statuses else min(self._statuses, default=0)

    def record_status(self, status: int) -> None:
        self._statuses.add(status)

    def report_unanswered(self, error: XominoError, source: str | None = None) -> None:
        """Reports the error of a problem that gets no answer, and counts that problem among the `faults`."""
        self.faults += 1
        self.report(error, source)

    def report(self, error: XominoError, source: str | None = None) -> None:
        """Prints an error, and records the exit status that goes with it."""
        if isinstance(error, InputError):
            self.record_status(BAD_INPUT)
        elif isinstance(error, LimitReached):
            self.record_status(LIMITED)
        else:
            self.record_status(FAILED)
        say("error", f"{source}: {error}" if source and isinstance(error, BackendError) else str(error))

    def puzzles(self, paths: list[str] | None, reading: Reading, may_be_partial: bool = False) -> Iterator[Puzzle]:
        """The puzzles of the paths, or of the flags alone, each with the clock restarted.

        A problem that cannot be read is reported and skipped. A child that replaces a killed one skips those that are
        done. With `may_be_partial`, a tiling need not have both a board and pieces.
        """
        overrides = reading.overrides()
        check_format(reading.format)
        if paths and (self.watchdog.time_limit or self.watchdog.memory_limit):
            paths = list(_one_file_each(paths))
        sources: Sequence[str | None] = paths or [None]
        first, done = (self._position.path, self._position.done) if self._position else (0, 0)
        for index in range(first, len(sources)):
            path = sources[index]
            name = path or _name_of(overrides.get("size")) or "the puzzle"
            if path is None:
                loaded = _puzzles_of_flags(overrides, may_be_partial)
            else:
                loaded = read_source(path, reading.format, overrides)
            is_last = index == len(sources) - 1
            is_alone = path is None and "vary" not in overrides
            for number in count():
                self.watchdog.restart()
                self.save_position(
                    path=index, done=number, source=name, heading=None, is_last=is_last, is_answered=False
                )
                try:
                    puzzle = next(loaded, None)
                    if index == first and number < done:  # an earlier process has dealt with it
                        continue
                    if isinstance(puzzle, Puzzle):
                        if not may_be_partial:
                            puzzle.check_whole()
                        self._show_warnings(puzzle)
                except InputError as error:
                    puzzle = error
                except (Stopped, MemoryError) as cause:
                    self.report_limit(cause, name, None)
                    break
                if puzzle is None:
                    break
                if isinstance(puzzle, InputError):
                    self.report_unanswered(puzzle)
                    continue
                if self._position_file:
                    self.save_position(source=puzzle.source, heading=heading(puzzle), is_last=is_alone)
                yield puzzle
        self.save_position(source=None, heading=None, is_last=True)

    def _show_warnings(self, puzzle: Puzzle) -> None:
        for warning in puzzle.warnings():
            say("warning", f"{puzzle.source}: {warning}")

    def print_json(self, fields: dict[str, Any]) -> None:
        write(self._encode(fields) + "\n")

    def print_text(self, text: str) -> None:
        """Prints a paragraph, with a blank line after the one before."""
        write(f"\n{text}\n" if self._has_printed else f"{text}\n")
        self._has_printed = True
