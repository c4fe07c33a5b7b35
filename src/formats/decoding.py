"""Bytes as editors and spreadsheets save them, to text."""

from __future__ import annotations

import codecs
import re
import zlib

from ..core import caps
from ..core.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (b"\xff\xfe", "utf-16"),
    (b"\xfe\xff", "utf-16"),
)


def unzipped(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    stream = zlib.decompressobj(31)
    try:
        plain = stream.decompress(data, caps.DOCUMENT_BYTES + 1)
    except zlib.error as error:
        raise InputError(f"the zipped data is damaged ({error})") from None
    if len(plain) > caps.DOCUMENT_BYTES:
        raise InputError(f"too large: it unzips to more than the limit of {caps.DOCUMENT_BYTES:,} bytes")
    if not stream.eof:
        raise InputError("the zipped data is cut short")
    return plain


def decoded(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    head = data[:200]
    if encoding is None and 0 in head and (0 in head[::2]) != (0 in head[1::2]):
        encoding = "utf-16-be" if 0 in head[::2] else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise InputError(f"this is not valid {encoding.upper()}", f"byte {error.start}") from None
        text = data.decode("cp1252", "replace")
    if "\0" in text:
        advice = "; save a spreadsheet as CSV" if data.startswith((b"PK", b"\xd0\xcf")) else ""
        raise InputError(f"this is not a text file{advice}")
    return normalized(text)


def normalized(text: str) -> str:
    """With no byte order mark, and one kind of line end."""
    text = text.lstrip("\ufeff").rstrip("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def unfenced(text: str) -> str:
    """A file that is one block of code from a chat or a forum, without its fences. Its lines keep their numbers."""
    if "```" not in text[:200]:
        return text
    fenced = re.fullmatch(r"(\s*+)```[\w-]*+[ \t]*+(\n.*\n)[ \t]*+```\s*+", text, re.DOTALL)
    return fenced[1] + fenced[2] if fenced and "```" not in fenced[2] else text
