"""The one way in which Xomino writes a file: whole, or not at all.

The content goes to a temporary file in the same folder, which is then renamed. So an error, a full disk or Ctrl-C
leaves the earlier file as it was. A pipe or a device cannot be replaced, and is written to directly.
"""

from __future__ import annotations

import errno
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from ..core.errors import InputError, XominoError, warn
from .interrupts import ctrl_c_deferred

Content = bytes | str | Iterator[str]

_TEXT_CHUNK = 1 << 20  # characters that are encoded at a time


class WriteError(XominoError):
    """A file could not be written."""


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device, or a name for an open descriptor, such as /dev/stdout."""
    if os.path.abspath(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def check_writable(path: Path) -> None:
    """Finds out before the work whether its file can be written, and changes nothing."""
    if is_stream(path):
        return
    try:
        target = _target_of(path)
        trial = _temporary_beside(target)
        with ctrl_c_deferred():
            trial.touch(exist_ok=False)
            trial.unlink()
    except OSError as error:
        raise InputError(_cause(error), source=str(path)) from None


def write_file(path: Path, content: Content, is_partial: bool = False) -> None:
    """Writes one file, as `write_files` does."""
    write_files({path: content}, is_partial)


def write_files(contents: Mapping[Path, Content], is_partial: bool = False) -> None:
    """Writes files that belong together: none is replaced until all are on the disk. Text is written as UTF-8.

    Partial content, from work that Ctrl-C or an error ended, replaces no file. It gets a name of its own beside it.
    """
    renames: list[tuple[Path, Path, Path]] = []  # the name to report, the temporary file, and what it replaces
    try:
        for asked, content in contents.items():
            path = _name_for_partial(asked) if is_partial else asked
            with _as_write_error(path):
                if is_stream(path):
                    sys.stdout.flush()  # it may be the same stream
                    _write_content(path, "ab", content)
                    continue
                target = _target_of(path)
                temporary = _temporary_beside(target)
                renames.append((path, temporary, target))
                _create_like(temporary, target)
                _write_content(temporary, "wb", content)
        with ctrl_c_deferred():
            for path, temporary, target in renames:
                with _as_write_error(path):
                    temporary.replace(target)
    finally:
        for _, temporary, _ in renames:
            with suppress(OSError):
                temporary.unlink()


def _name_for_partial(path: Path) -> Path:
    """The path itself if nothing would be lost there, and otherwise a free name such as `a.partial.csv`."""
    if is_stream(path) or not os.path.exists(path) or not path.stat().st_size:
        return path
    names = (path.with_stem(f"{path.stem}.partial{number}") for number in chain([""], count(2)))
    free = next(name for name in names if not os.path.lexists(name))
    warn(f"the work did not finish, so {path} is left as it was; what was done is in {free}")
    return free


def _target_of(path: Path) -> Path:
    """The file to replace. A symbolic link stays one, and a read-only file is refused, as it is by `open`."""
    target = Path(os.path.realpath(path))
    with suppress(FileNotFoundError):
        target.stat()  # which raises for a loop of links, or a name that is too long
        if target.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    return target


def _temporary_beside(target: Path) -> Path:
    """A new path in the target's folder. It starts with a dot, so it is never read as one of the problems."""
    return target.with_name(f".xomino-{os.urandom(6).hex()}.tmp")


def _create_like(temporary: Path, target: Path) -> None:
    """Makes an empty file with the target's owner and permissions, so that private content is never exposed."""
    if not target.exists():
        temporary.touch(exist_ok=False)
        return
    temporary.touch(0o600, exist_ok=False)
    with suppress(OSError):  # not every user may give a file away, and not every file system has owners or modes
        if sys.platform != "win32":
            earlier = target.stat()
            os.chown(temporary, -1, earlier.st_gid)
            os.chown(temporary, earlier.st_uid, -1)
    with suppress(OSError):
        shutil.copymode(target, temporary)


def _write_content(path: Path, mode: str, content: Content) -> None:
    with path.open(mode) as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            for text in [content] if isinstance(content, str) else content:
                for start in range(0, len(text), _TEXT_CHUNK):
                    # A file's name that is not valid Unicode can be part of the text.
                    file.write(text[start : start + _TEXT_CHUNK].encode("utf-8", "backslashreplace"))
        file.flush()
        if not is_stream(path):
            os.fsync(file.fileno())


@contextmanager
def _as_write_error(path: Path) -> Iterator[None]:
    """Turns an `OSError` in the block into a `WriteError` that names the file."""
    try:
        yield
    except BrokenPipeError:
        pass  # the reader of this pipe has had enough, and the other files are still wanted
    except OSError as error:
        raise WriteError(f"{path}: {_cause(error)}") from None


def _cause(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "cannot write this file: there is no such folder"
    return f"cannot write this file: {(error.strerror or str(error)).lower()}"
