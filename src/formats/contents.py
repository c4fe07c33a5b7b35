"""The bytes of an open file, unpacked and held to the limits on size."""

from __future__ import annotations

from collections.abc import Callable
from io import BufferedReader, RawIOBase
from typing import BinaryIO, cast

from ..core import caps
from ..core.errors import InputError
from .decoding import unpacked
from .detect import detect


def read_bytes(file: BinaryIO, format: str | None = None) -> bytes:
    """All of a file, unpacked. Only a pasted grid may be longer than a document, which its start tells."""
    buffered = file if isinstance(file, BufferedReader) else BufferedReader(cast(RawIOBase, file))
    stream, data = unpacked(buffered), bytearray()
    while chunk := unpacking(stream.read, 1 << 20):
        data += chunk
        if len(data) - len(chunk) <= caps.DOCUMENT_BYTES < len(data):
            head = data[: 1 << 16].replace(b"\0", b"").decode("ascii", "ignore")
            if stream is not buffered or (format or detect(head, "")).lower() != "grid":
                caps.enforce(len(data), caps.DOCUMENT_BYTES, "bytes or more")
        caps.enforce(len(data), caps.FILE_BYTES, "bytes or more")
    return bytes(data)


def unpacking(read: Callable[[int], bytes], most: int) -> bytes:
    try:
        return read(most)
    except Exception as error:  # each of the libraries that unpack has errors of its own
        raise InputError(f"the file is damaged or cut short: {error}", code="syntax") from None
