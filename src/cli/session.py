"""What every command does alike: reading its problems, writing output, and earning its exit status."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ..core.errors import BackendError, InputError, LimitReached, XominoError
from ..core.puzzle import Puzzle
from ..formats import read_source
from ..formats.sources import Loaded, check_format, read_fields
from ..render.text import styled
from ..render.words import printable
from .console import has_color, write
from .options import Reading

FAILED, BAD_INPUT, LIMITED, INTERRUPTED = 1, 2, 3, 130
_TELLING_SUFFIXES = {
    ".pdf",
    ".png",
    ".svg",
    ".gif",
    ".jpg",
    ".jpeg",
    ".html",
    ".csv",
    ".json",
    ".tex",
    ".xlsx",
    ".docx",
}


def say(label: str, message: str) -> None:
    """Writes a line to standard error."""
    sys.stdout.flush()
    wipe = "\r\x1b[K" * sys.stderr.isatty()
    style = {"note": "faint", "warning": "warning"}.get(label, "bad")
    print(f"{wipe}{styled(label + ':', style, has_color(sys.stderr))} {printable(message)}", file=sys.stderr)


def check_writable(path: Path | None, *suffixes: str) -> None:
    """With the `suffixes` of what will be written, a name that promises another format is refused."""
    if path is None:
        return
    if suffixes and path.suffix.lower() in _TELLING_SUFFIXES - set(suffixes):
        raise InputError(
            f"this would not be {path.suffix}; name a file that ends in {' or '.join(suffixes)}", source=str(path)
        )
    try:
        is_new = not path.exists()
        path.open("ab").close()
        if is_new:
            path.unlink()
    except OSError as error:
        raise InputError(f"cannot write this file: {(error.strerror or '').lower()}", source=str(path)) from None


def write_out(text: str, output: Path | None) -> int:
    if output:
        output.write_text(text, "utf-8", newline="\n")
    else:
        write(text)
    return 0


def _of_flags(overrides: dict[str, Any]) -> Loaded:
    size = overrides.get("size", (3, 3) if str(overrides.get("rule")).lower() == "merlin" else None)
    if size is None and "size" not in overrides.get("vary", {}):
        raise InputError("name a file, a folder, - for standard input or a game ID; or give a board with --size")
    kind = "tiling" if "pieces" in overrides else "flip"
    name = kind if size is None else size if isinstance(size, str) else "x".join(map(str, size))
    return read_fields({"kind": kind, **overrides}, name)


class Session:
    def __init__(self, as_json: bool = False) -> None:
        self.as_json, self.color = as_json, has_color(sys.stdout)
        self.faults, self._statuses, self._has_printed = 0, set[int](), False
        self._encode = json.JSONEncoder(check_circular=False).encode

    @property
    def status(self) -> int:
        return INTERRUPTED if INTERRUPTED in self._statuses else min(self._statuses, default=0)

    def earn(self, status: int) -> None:
        self._statuses.add(status)

    def complain(self, error: XominoError, source: str | None = None) -> None:
        self.faults += 1
        self.earn(
            BAD_INPUT if isinstance(error, InputError) else LIMITED if isinstance(error, LimitReached) else FAILED
        )
        say("error", f"{source}: {error}" if source and isinstance(error, BackendError) else str(error))

    def puzzles(self, paths: list[str] | None, reading: Reading, is_verbose: bool = False) -> Iterator[Puzzle]:
        """Goes on past any problem that cannot be read, after saying why."""
        overrides = reading.overrides()
        check_format(reading.format)
        sources = (read_source(path, reading.format, overrides) for path in paths) if paths else [_of_flags(overrides)]
        for loaded in chain.from_iterable(sources):
            if isinstance(loaded, InputError):
                self.complain(loaded)
            else:
                yield self._remarked(loaded, is_verbose)

    def _remarked(self, puzzle: Puzzle, is_verbose: bool) -> Puzzle:
        for note in puzzle.remarks.notes if is_verbose else ():
            say("note", f"{puzzle.source}: {note}")
        for warning in puzzle.warnings():
            say("warning", f"{puzzle.source}: {warning}")
        return puzzle

    def print_json(self, fields: dict[str, Any]) -> None:
        write(self._encode(fields) + "\n")

    def print_text(self, text: str) -> None:
        """One paragraph, apart from the one before."""
        write(f"\n{text}\n" if self._has_printed else f"{text}\n")
        self._has_printed = True
