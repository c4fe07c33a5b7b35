"""Vectors over GF(2) in their three forms: a byte for each bit, rows of 64-bit words, and Python integers."""

from __future__ import annotations

import numpy as np

from ..model import Array


def pack(bits: Array) -> Array:
    """Packs the last axis, a byte for each bit, into 64-bit words. The first bit is the lowest."""
    packed = np.zeros((*bits.shape[:-1], -(-bits.shape[-1] // 64) * 8), np.uint8)
    packed[..., : -(-bits.shape[-1] // 8)] = np.packbits(bits, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def unpack(words: Array, count: int) -> Array:
    """The first `count` bits of each row of words, a byte for each."""
    return np.unpackbits(np.ascontiguousarray(words).view(np.uint8), axis=-1, count=count, bitorder="little")


def to_int(words: Array) -> int:
    return int.from_bytes(words.tobytes(), "little")


def to_words(number: int, words: int) -> Array:
    return np.frombuffer(number.to_bytes(8 * words, "little"), np.uint64)


def dots(columns: Array, z: int) -> Array:
    """The dot product over GF(2) of each packed row with the vector `z`, a byte for each row."""
    masked = columns & to_words(z, columns.shape[1])
    folded = masked[:, 0] if columns.shape[1] == 1 else np.bitwise_xor.reduce(masked, axis=1)
    parities: Array = np.bitwise_count(folded) & 1
    return parities


def distinct_rows(words: Array) -> tuple[Array, Array]:
    """The index of each distinct row's first copy, in order, and which of them each row equals."""
    keys = np.ascontiguousarray(words).view(
        f"V{words.shape[1] * words.itemsize}" if words.shape[1] > 1 else words.dtype
    )
    _, firsts, classes = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[classes]


def overlapping(supports: list[int]) -> list[tuple[int, list[int]]]:
    """The connected components of bit sets that overlap: for each, its union and the indices of its sets."""
    parts: list[tuple[int, list[int]]] = []
    seen = 0
    for index, support in enumerate(supports):
        members = [index]
        if support & seen:
            touched = [part for part in parts if part[0] & support]
            parts = [part for part in parts if not part[0] & support]
            for other, its_members in touched:
                support |= other
                members += its_members
        seen |= support
        parts.append((support, members))
    return [(support, sorted(members)) for support, members in parts]
