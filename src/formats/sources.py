"""Finds problems in files, folders, standard input and text, and makes puzzles of them one at a time."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from ..core import caps
from ..core.errors import InputError, unknown
from ..core.kinds import Kind, from_fields, kind_named, usable_kinds
from ..core.lazy import load
from ..core.puzzle import Puzzle
from .decoding import decoded, normalized, unfenced, unzipped
from .detect import FORMATS, GAME_ID, GAME_LINK, SUFFIXES, Format, detect
from .documents import read_json_lines
from .entry import Entries, Overrides, Remarked
from .families import axes_of, in_words, members
from .paths import files_behind

Loaded = Iterator[Puzzle | InputError]
"""Each puzzle, or in its place the reason that it cannot be read."""


def check_format(format: str | None) -> None:
    """A format is one of the built-in ones, or a kind that can read its own typed text."""
    if format is not None and format.lower() not in FORMATS and format.lower() not in _typed_kinds():
        raise InputError(unknown("format", format, [*FORMATS, *_typed_kinds()]))


def _typed_kinds() -> dict[str, Kind]:
    return {name: kind for name, kind in usable_kinds() if kind.read}


def read_source(
    source: str | os.PathLike[str], format: str | None = None, overrides: Overrides | None = None
) -> Loaded:
    """`source` is a file, a folder, a pattern with * or ?, `-` for standard input, or a game ID of Tatham's Flip."""
    check_format(format)
    name = os.fspath(source)
    if name == "-":
        yield from _read_stream(sys.stdin.buffer, "<stdin>", format, overrides)
    elif not os.path.exists(name) and re.match(f"{GAME_ID}|{GAME_LINK}", name):
        yield from read_text(name, name if len(name) < 40 else f"{name[:37]}...", "tatham", overrides)
    else:
        for found in files_behind(name):
            if isinstance(found, InputError):
                yield found
            else:
                yield from _read_file(found.path, found.name, format, overrides)


def _read_file(path: Path, name: str, format: str | None, overrides: Overrides | None) -> Loaded:
    try:
        with path.open("rb") as file:
            size, suffix = os.fstat(file.fileno()).st_size, path.suffix.lower()
            if suffix in (".jsonl", ".ndjson") and format is None and 0 not in file.peek(8)[:8]:
                lines = iter(lambda: file.readline(caps.DOCUMENT_BYTES + 1), b"")
                yield from _puzzles(read_json_lines(map(decoded, lines)), name, overrides)
                return
            caps.enforce(size, caps.DOCUMENT_BYTES if suffix in SUFFIXES else caps.FILE_BYTES, "bytes")
            yield from _read_stream(file, name, format, overrides)
    except InputError as error:
        yield error.within(name)
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).lower()
        if re.fullmatch(r"\d+x\d+[cr]?", name):
            cause += f"; for a board of that size, write --size {name.rstrip('cr')}, or add a seed as in '{name}#1'"
        yield InputError(cause, source=name[:200])


def read_bytes(stream: BinaryIO, format: str | None = None) -> bytes:
    """Only a grid may be longer than a document, which its start tells before the rest is read."""
    data = bytearray()
    while chunk := stream.read(1 << 20):
        data += chunk
        if len(data) - len(chunk) <= caps.DOCUMENT_BYTES < len(data):
            head = data[: 1 << 16].replace(b"\0", b"").decode("ascii", "ignore")
            if (format or detect(head, "")).lower() != "grid":
                caps.enforce(len(data), caps.DOCUMENT_BYTES, "bytes or more")
        caps.enforce(len(data), caps.FILE_BYTES, "bytes or more")
    return bytes(data)


def _read_stream(stream: BinaryIO, name: str, format: str | None, overrides: Overrides | None) -> Loaded:
    try:
        text = decoded(unzipped(read_bytes(stream, format)))
    except InputError as error:
        yield error.within(name)
    else:
        yield from read_text(text, name, format, overrides)


def read_text(text: str, name: str, format: str | None = None, overrides: Overrides | None = None) -> Loaded:
    """`name` is only for messages, and for its suffix."""
    check_format(format)
    return _read_text(normalized(text), name, format and format.lower(), overrides or {})


def _read_text(text: str, name: str, format: str | None, overrides: Overrides) -> Loaded:
    try:
        if not text or text.isspace():
            raise InputError("the file is empty")
        text = unfenced(text)
        chosen = format or detect(text, os.path.splitext(name)[1].lower())
        if chosen != "grid":
            caps.enforce(len(text), caps.DOCUMENT_BYTES, "characters")
    except InputError as error:
        yield error.within(name)
        return
    if chosen not in FORMATS:
        yield _as_typed_kind(text, name, [chosen], overrides) or InputError(f"this is no {chosen} puzzle", source=name)
        return
    loaded = _puzzles(_entries(FORMATS[chosen], text, overrides), name, overrides, FORMATS[chosen])
    first = next(loaded)
    # What no built-in format can read may be the typed text of another package's kind.
    is_unclaimed = isinstance(first, InputError) and format is None and chosen == "grid"
    if is_unclaimed and (typed := _as_typed_kind(text, name, _typed_kinds(), overrides)):
        yield typed
    else:
        yield from chain([first], loaded)


def _entries(format: Format, text: str, overrides: Overrides) -> Entries:
    yield from load(format.read)(text, overrides)


def _as_typed_kind(text: str, name: str, kinds: Iterable[str], overrides: Overrides) -> Puzzle | InputError | None:
    for kind in kinds:
        try:
            if (fields := kind_named(kind).part("read")(text)) is not None:
                return next(_puzzles(iter([("", {"kind": kind, **fields})]), name, overrides))
        except InputError as error:
            return error.within(name)
    return None


def _puzzles(entries: Entries, name: str, overrides: Overrides | None, format: Format | None = None) -> Loaded:
    is_empty = True
    try:
        for label, fields in entries:
            is_empty = False
            if isinstance(fields, InputError):
                yield fields.within(name + label)
                continue
            for loaded in read_fields(fields, name + label, overrides):
                if format and format.caveats and isinstance(loaded, Puzzle):
                    loaded.remarks.warnings += load(format.caveats)(loaded)
                yield loaded
        if is_empty:
            raise InputError("the file holds no problem")
    except InputError as error:
        yield error.within(name)


def read_fields(entry: Any, source: str, overrides: Overrides | None = None) -> Loaded:
    """The puzzle that has these fields, or each of the family that they `vary`."""
    fields, remarks = entry if isinstance(entry, Remarked) else (entry, None)
    try:
        for own, varied in members(_overridden(fields, overrides) if isinstance(fields, Mapping) else fields):
            label = f"{source}[{in_words(varied)}]" if varied else source
            try:
                loaded: Puzzle | InputError = from_fields(own)._loaded_from(label, remarks, varied)
            except InputError as error:
                loaded = error.within(label)
            yield loaded
    except InputError as error:
        yield error.within(source)


def _overridden(fields: Mapping[str, Any], overrides: Overrides | None) -> Mapping[str, Any]:
    """What was known of the file's puzzle is not of this one. A field that is set no longer varies."""
    if not overrides:
        return fields
    axes = {
        key: values for key, values in axes_of(fields.get("vary", {})).items() if key.split(".")[0] not in overrides
    }
    return {**fields, "expect": None, **overrides, "vary": axes | axes_of(overrides.get("vary", {}))}
