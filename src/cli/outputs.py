"""Checks the files that a command will write, before it does any work."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO

from ..core.errors import InputError
from ..formats.paths import files_behind
from ..runtime.output import check_writable, is_stream

# Suffixes that promise a format. A name with any other may hold whatever the command writes.
_FORMAT_SUFFIXES = {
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


def check_output(path: Path | None, *suffixes: str) -> None:
    """Refuses a file that cannot be written, or whose name promises a format other than those of `suffixes`."""
    if path is None:
        return
    if suffixes and path.suffix.lower() in _FORMAT_SUFFIXES - set(suffixes):
        raise InputError(
            f"this would not be {path.suffix}; name a file that ends in {' or '.join(suffixes)}", source=str(path)
        )
    check_writable(path)


def check_no_overlap(inputs: Iterable[str], outputs: Mapping[str, Path]) -> None:
    """Refuses an output that is also an input, or another output. `outputs` are by the flag that names each."""
    writers: dict[Hashable, str] = {}
    printed = _identity_of_stream(sys.stdout)
    if printed:
        writers[printed] = "standard output"
    for flag, path in outputs.items():
        if is_stream(path):
            continue
        identity = _identity(path)
        if identity in writers:
            cause = f"{writers[identity]} and {flag} would both write this file; name two different files"
            raise InputError(cause, source=str(path))
        writers[identity] = flag
    for identity, name in _identities_of_inputs(inputs, any(map(os.path.isfile, outputs.values()))):
        writer = writers.get(identity, "")
        if writer in outputs:
            cause = f"this is also an input ({name}), which {writer} would overwrite; name another file"
            raise InputError(cause, source=str(outputs[writer]))


def _identities_of_inputs(inputs: Iterable[str], with_linked: bool) -> Iterator[tuple[Hashable, str]]:
    """`with_linked` adds the files that the problems name, for which each input has to be read."""
    for name in inputs:
        if name == "-":
            yield _identity_of_stream(sys.__stdin__), "standard input"
            continue
        for found in files_behind(name):
            if not isinstance(found, InputError):
                yield _identity(found.path), found.name
                if with_linked:
                    from ..formats.codes.linked import linked_files

                    yield from ((_identity(path), f"named in {found.name}") for path in linked_files(found.path))


def _identity(path: Path) -> Hashable:
    """A key that is equal for all the names of one file, whether it exists yet or not."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        status = None
    if status and status.st_ino:  # some file systems do not number their files
        return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


def _identity_of_stream(stream: IO[str] | None) -> Hashable:
    """The `_identity` of the file that a stream is redirected to; None for a terminal or a pipe."""
    try:
        status = os.fstat(stream.fileno()) if stream else None
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if status and stat.S_ISREG(status.st_mode) else None
