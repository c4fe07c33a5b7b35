"""Messages over a pipe: each is its length, and then its pickle."""

from __future__ import annotations

import pickle
from typing import IO, Any

READY = b"\0xomino is ready\0"
"""What a worker writes before its first message."""


def await_ready(pipe: IO[bytes]) -> None:
    """Skips whatever Python printed as it started, such as a word from `sitecustomize`."""
    last = bytearray()
    while last != READY:
        last = (last + _read_exactly(pipe, 1))[-len(READY) :]


def send(pipe: IO[bytes], message: Any) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    left = memoryview(len(data).to_bytes(8, "little") + data)
    while left:  # the pipe has no buffer, whose lock a forked child could inherit
        left = left[pipe.write(left) :]


def receive(pipe: IO[bytes]) -> bytearray:
    """The next message, still pickled; `EOFError` if the other end is gone."""
    return _read_exactly(pipe, int.from_bytes(_read_exactly(pipe, 8), "little"))


def _read_exactly(pipe: IO[bytes], size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        if not (chunk := pipe.read(min(size - len(data), 1 << 20))):
            raise EOFError
        data += chunk
    return data
