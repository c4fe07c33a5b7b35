"""Finds problems in files, folders, standard input and text, and makes puzzles of them one at a time."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from ..changes import changed
from ..core import caps
from ..core.errors import Advice, InputError, unknown
from ..core.puzzle import Puzzle
from ..kinds import Kind, from_fields, kind_named, usable_kinds
from .contents import read_bytes, unpacking
from .decoding import PACKED_SUFFIXES, decoded, normalized, unfenced, unpacked
from .detect import FORMATS, GAME_ID, GAME_LINK, PASTED_FORMATS, SUFFIXES, UNTELLING_SUFFIXES, detect, suffix_of
from .documents import read_json_lines
from .entry import Entries, Overrides, Pasted
from .families import axes_of, in_words, members
from .hints import options_in, skipped_lines
from .paths import files_behind
from .readers import reader_of

Loaded = Iterator[Puzzle | InputError]
"""Each puzzle, or in its place the reason that it cannot be read."""


def check_format(format: str | None) -> None:
    """A format is one of the built-in ones, or a kind that can read its own typed text."""
    if format is not None and format.lower() not in FORMATS and format.lower() not in _typed_kinds():
        raise InputError(unknown("format", format, [*FORMATS, *_typed_kinds()]), code="unknown-name")


def _typed_kinds() -> dict[str, Kind[Any]]:
    return {name: kind for name, kind in usable_kinds(built_in=False) if kind.read}


def read_source(
    source: str | os.PathLike[str], format: str | None = None, overrides: Overrides | None = None
) -> Loaded:
    """`source` is a file, a folder, a pattern with * or ?, `-` for standard input, or a game ID of Tatham's Flip."""
    check_format(format)
    name = os.fspath(source)
    if name == "-":
        yield from read_stream(sys.stdin.buffer, "<stdin>", format, overrides)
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
            suffix = suffix_of(name)
            is_wide = 0 in file.peek(8)[:8] and not name.lower().endswith(PACKED_SUFFIXES)  # UTF-16 or UTF-32
            if suffix in (".jsonl", ".ndjson") and format is None and not is_wide:
                _check_options(overrides or {}, "json", is_streamed=True)
                stream = unpacked(file)
                lines = iter(lambda: unpacking(stream.readline, caps.DOCUMENT_BYTES + 1), b"")
                yield from _puzzles(read_json_lines(map(decoded, lines)), name, overrides, folder=path.parent)
                return
            size = os.fstat(file.fileno()).st_size
            caps.enforce(size, caps.DOCUMENT_BYTES if suffix in SUFFIXES else caps.FILE_BYTES, "bytes")
            yield from read_stream(file, name, format, overrides, path.parent)
    except InputError as error:
        yield error.within(name)
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).lower()
        if re.fullmatch(r"\d+x\d+[cr]?", name):
            cause += f"; for a board of that size, write --size {name.rstrip('cr')}, or add a seed as in '{name}#1'"
        yield InputError(cause, source=name[:200], code="missing")


def read_stream(
    file: BinaryIO, name: str, format: str | None, overrides: Overrides | None, folder: Path | None = None
) -> Loaded:
    """The problems in an open file. `name` is only for messages, and for its suffix.

    Its problems may name other files only if there is a `folder` to find them in.
    """
    try:
        text = decoded(read_bytes(file, format))
    except InputError as error:
        yield error.within(name)
    else:
        check_format(format)
        yield from _read_text(text, name, format and format.lower(), overrides or {}, folder)


def read_text(text: str, name: str, format: str | None = None, overrides: Overrides | None = None) -> Loaded:
    """`name` is only for messages, and for its suffix."""
    check_format(format)
    return _read_text(normalized(text), name, format and format.lower(), overrides or {})


def _read_text(text: str, name: str, format: str | None, overrides: Overrides, folder: Path | None = None) -> Loaded:
    try:
        if not text or text.isspace():
            raise InputError("the file is empty", code="missing")
        text = unfenced(text)
        kept = _without_skipped_lines(text, overrides)
        chosen = format or detect(kept, suffix_of(name))
        _check_options(overrides, chosen)
        if chosen != "grid":
            caps.enforce(len(text), caps.DOCUMENT_BYTES, "characters")
    except InputError as error:
        yield error.within(name)
        return
    if chosen not in FORMATS:
        yield _as_typed_kind(kept, name, [chosen], overrides) or InputError(f"this is no {chosen} puzzle", source=name)
        return
    entries = _entries(chosen, text if chosen in PASTED_FORMATS else kept, overrides)
    loaded = _puzzles(entries, name, overrides, chosen, folder)
    first = next(loaded)
    if isinstance(first, InputError) and format is None and chosen == "grid":
        # What no built-in format can read may be the typed text of another package's kind.
        if typed := _as_typed_kind(kept, name, _typed_kinds(), overrides):
            yield typed
            return
        first = _as_unknown_format(first, name)
    yield from chain([first], loaded)


def _without_skipped_lines(text: str, overrides: Overrides) -> str:
    """The other lines keep their numbers."""
    if not (skipped := skipped_lines(overrides)):
        return text
    lines = text.rstrip("\n").split("\n")
    if max(skipped) > len(lines):
        raise InputError(f"the text has no line {max(skipped)}", "--skip-lines", code="no-effect")
    return "".join("\n" if number in skipped else f"{line}\n" for number, line in enumerate(lines, 1))


def _check_options(overrides: Overrides, format: str, is_streamed: bool = False) -> None:
    for option in sorted(options_in(overrides)):
        is_of_use = format in PASTED_FORMATS or (option == "skip_lines" and not is_streamed)
        if overrides[option] is not None and not is_of_use:
            cause = f"this is for pasted boards, but the file is {format}"
            raise InputError(cause, f"--{option.replace('_', '-')}", code="no-effect")


def _as_unknown_format(error: InputError, name: str) -> InputError:
    """Pasted boards are what is left when no other format is told, so their errors may be beside the point."""
    is_foreign = re.fullmatch(r"\.[a-z]\w*", suffix_of(name)) and suffix_of(name) not in (*UNTELLING_SUFFIXES, ".md")
    if error.code != "unknown-format" and not (is_foreign and error.field is None):
        return error
    cause = "this is in no format that Xomino knows" + Advice(f"; --format takes {', '.join(FORMATS)}", "format")
    if error.code != "unknown-format":
        cause += f". As a pasted board: {error.place}: "
        cause += Advice(error.cause, *error.options, without_flags=error.cause_without_flags)
    return InputError(cause, source=name, code="unknown-format", choices=error.choices)


def _entries(format: str, text: str, overrides: Overrides) -> Entries:
    """A generator, so that a reader's error is raised where the entries are taken."""
    yield from reader_of(format)(text, overrides)


def _as_typed_kind(text: str, name: str, kinds: Iterable[str], overrides: Overrides) -> Puzzle | InputError | None:
    for kind in kinds:
        try:
            read = kind_named(kind).read
            if read and (fields := read(text)) is not None:
                return next(_puzzles(iter([("", {"kind": kind, **fields})]), name, overrides))
        except InputError as error:
            return error.within(name)
    return None


def _puzzles(
    entries: Entries, name: str, overrides: Overrides | None, format: str | None = None, folder: Path | None = None
) -> Loaded:
    is_empty = True
    try:
        for label, fields in entries:
            is_empty = False
            if isinstance(fields, InputError):
                yield fields.within(name + label)
                continue
            for loaded in read_fields(fields, name + label, overrides, folder):
                if format == "burrtools" and isinstance(loaded, Puzzle):
                    from .burrtools.reading import caveats

                    for caveat in caveats(loaded):
                        loaded.warn(caveat)
                yield loaded
        if is_empty:
            raise InputError("the file holds no problem")
    except InputError as error:
        yield error.within(name)


def read_fields(entry: Any, source: str, overrides: Overrides | None = None, folder: Path | None = None) -> Loaded:
    """The puzzle that has these fields, or each of the family that they `vary`."""
    fields, reading = entry if isinstance(entry, Pasted) else (entry, None)
    try:
        if isinstance(fields, Mapping) and "code_type" in fields and "kind" not in fields:
            from .codes import challenge

            fields = challenge.fields_of(fields)
        for own, varied in members(_overridden(fields, overrides) if isinstance(fields, Mapping) else fields):
            label = f"{source}[{in_words(varied)}]" if varied else source
            try:
                loaded: Puzzle | InputError = from_fields(_with_files(own, folder))._loaded_from(label, reading, varied)
                loaded.__dict__["_added_fields"] = frozenset(overrides or ()).difference(fields)
            except InputError as error:
                loaded = error.within(label)
            yield loaded
    except InputError as error:
        yield error.within(source)


def _with_files(fields: Any, folder: Path | None) -> Any:
    """The fields with the contents of the files that they name, which only a code's matrices do."""
    if folder is None or not isinstance(fields, Mapping) or str(fields.get("kind")).strip().lower() != "code":
        return fields
    from .codes.linked import with_matrices_read

    return with_matrices_read(fields, folder)


def _overridden(fields: Mapping[str, Any], overrides: Overrides | None) -> Mapping[str, Any]:
    """What was known of the file's puzzle is not of this one. A field that is set no longer varies."""
    options = options_in(overrides or {})
    overrides = {name: value for name, value in (overrides or {}).items() if name not in options}
    if not overrides:
        return fields
    axes = {
        key: values for key, values in axes_of(fields.get("vary", {})).items() if key.split(".")[0] not in overrides
    }
    paths = {name: value for name, value in overrides.items() if "." in name}  # such as pieces.0.shape
    whole_fields = {name: value for name, value in overrides.items() if name not in paths}
    axes = {key: values for key, values in axes.items() if key not in paths} | axes_of(overrides.get("vary", {}))
    return changed({**fields, "expect": None, **whole_fields, "vary": axes}, paths)
