"""From the bytes of a file to its text."""

from __future__ import annotations

import json
import re
from io import BufferedReader
from typing import IO, cast

from ..core.errors import InputError

PACKED_SUFFIXES = (".gz", ".xz", ".bz2")


def unpacked(stream: BufferedReader) -> IO[bytes]:
    """The stream, or its contents if it starts with the signature of gzip, xz or bzip2. BurrTools' files do."""
    signature = stream.peek(10)
    if signature.startswith(b"\x1f\x8b"):
        import gzip

        return cast(IO[bytes], gzip.open(stream))
    if signature.startswith(b"\xfd7zXZ\0"):
        import lzma

        return lzma.open(stream)
    if signature.startswith(b"BZh") and signature[4:10] == b"1AY&SY":
        import bz2

        return bz2.open(stream)
    return stream


def decoded(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32. Any other byte stays visible, as `\\xe9`, so that it can never pass for a symbol."""
    if data.startswith(b"\x93NUMPY") or (data.startswith(b"PK\3\4") and b".npy" in data[:100]):
        raise InputError("NumPy's own files are not read; save a matrix with scipy.io.mmwrite", code="unknown-format")
    text = data.decode(json.detect_encoding(data), "backslashreplace")
    if "\0" in text:
        raise InputError("this is not a text file; save a spreadsheet as CSV", code="unknown-format")
    return normalized(text)


def normalized(text: str) -> str:
    """With no byte order mark, and one kind of line end."""
    text = text.lstrip("\ufeff").rstrip("\x1a")
    return re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text


def unfenced(text: str) -> str:
    """A file that is one block of code from a chat or a forum, without its fences. Its lines keep their numbers."""
    if "```" not in text[:200]:
        return text
    fenced = re.fullmatch(r"(\s*+)```[\w-]*+[ \t]*+(\n.*\n)[ \t]*+```\s*+", text, re.DOTALL)
    return fenced[1] + fenced[2] if fenced and "```" not in fenced[2] else text
