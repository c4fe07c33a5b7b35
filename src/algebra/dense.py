"""Linear algebra on binary matrices that are packed: a row is an array of 64-bit limbs."""

from __future__ import annotations

from math import ceil

import numpy as np

from .. import _kernels
from .._kernels import Stop
from ..core import caps
from ..model import Array, Rows
from . import bits


def packed(rows: Rows) -> Array:
    limbs = max(1, ceil(rows.width / 64))
    if rows.height * limbs * 8 > caps.MATRIX_BYTES:
        raise MemoryError
    matrix = np.zeros((rows.height, limbs), np.uint64)
    columns = rows.columns.astype(np.uint64)
    np.bitwise_xor.at(matrix, (rows.row_of_entries(), rows.columns // 64), np.uint64(1) << columns % np.uint64(64))
    return matrix


def echelon(matrix: Array, stop: Stop) -> tuple[Array, Array]:
    """The independent rows of the reduced row echelon form, and the column of each one's pivot."""
    if not len(matrix):
        return matrix, np.zeros(0, np.int64)
    reduced, pivots = _kernels.eliminate(matrix, stop)
    return reduced[: len(pivots)], pivots


def rank(matrix: Array, stop: Stop) -> int:
    return len(echelon(matrix, stop)[1])


def spans(matrix: Array, others: Array, stop: Stop) -> bool:
    """Whether each of the other rows is a sum of the matrix's."""
    return rank(np.vstack([matrix, others]), stop) == rank(matrix, stop)


def null_space(matrix: Array, width: int, stop: Stop) -> Array:
    """A basis of the vectors that have an even overlap with every row."""
    reduced, pivots = echelon(matrix, stop)
    free = np.setdiff1d(np.arange(width), pivots)
    if len(free) * width > caps.MATRIX_BYTES:
        raise MemoryError
    basis = np.zeros((len(free), width), np.uint8)
    basis[np.arange(len(free)), free] = 1
    basis[:, pivots] = bits.unpack(reduced, width)[:, free].T
    return bits.pack(basis)


def overlaps(left: Array, right: Array) -> Array:
    """The parity of the overlap of each row of one with each row of the other, as bytes."""
    parities = np.zeros((len(left), len(right)), np.uint8)
    for index, row in enumerate(right):
        parities[:, index] = np.bitwise_count(np.bitwise_xor.reduce(left & row, axis=1)) & 1
    return parities
