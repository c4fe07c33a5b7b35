"""The standard streams, made to behave alike on every system."""

from __future__ import annotations

import errno
import os
import sys
from io import BufferedWriter, FileIO, TextIOWrapper
from typing import Any, TextIO

from ..runtime.watchdog import off_the_clock


def set_up() -> None:
    """Configures the streams.

    On Windows, a pipe or a file would get a code page that has no ● and no box lines, and a console no colors.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            if sys.platform == "win32" and not stream.isatty():
                stream.reconfigure(encoding=None if "PYTHONIOENCODING" in os.environ else "utf-8", newline="\n")
            stream.reconfigure(errors="replace")
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()


def write_as_utf8() -> None:
    """Readies standard output for a file's content, which must lose no letter to the locale's encoding."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)


def write(text: str) -> None:
    """Writes to standard output. It may be called from a search, which lets only a `BrokenPipeError` through."""
    try:
        with off_the_clock():  # the reader may be slow
            sys.stdout.write(text)
    except OSError as error:
        raise BrokenPipeError if has_lost_its_reader(error) else error from None


class _OutlivingPipe(FileIO):
    """A stream that drops what is written once its reader has gone."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if not has_lost_its_reader(error):
                raise
            return len(data)


def outlive_readers() -> None:
    """Makes a closed pipe (`| head`) harmless, for a command that still has files to write."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is getattr(sys, f"__{name}__") and isinstance(stream, TextIOWrapper) and not stream.isatty():
            stream.flush()
            buffer = BufferedWriter(_OutlivingPipe(stream.fileno(), "w", closefd=False))
            flushes_lines = stream.line_buffering or stream.write_through
            setattr(sys, name, TextIOWrapper(buffer, stream.encoding, stream.errors, "\n", flushes_lines))


def has_color(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def has_lost_its_reader(error: OSError) -> bool:
    """Whether the error is from writing to a closed pipe, which Windows reports as an invalid argument."""
    is_invalid_write = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_invalid_write


def drop_unwritable_output() -> bool:
    """Whether standard output cannot be written, as on a full disk. What waits for it is then discarded."""
    try:
        sys.stdout.flush()
    except OSError:
        discard_output()
        return True
    return False


def discard_output() -> None:
    """Sends standard output to the null device, so that Python's last flush cannot fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
