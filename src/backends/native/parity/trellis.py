"""Viterbi's algorithm on a code's minimal trellis. It suits narrow boards, and few lights with many buttons.

The terms are taken in order. A row of the generator matrix is *active* from its first term to its last, and a state
says which of the active rows a word holds. The *width* is the number of active rows.
"""

from __future__ import annotations

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....algebra import bits
from ....model import Array
from .. import timings
from .code import Code

_WIDEST = 24  # bits of a state
_MOST_STATES = 1 << 32  # over all terms; the way back takes a bit of memory for each


def seconds_for(code: Code, stop: Stop) -> float:
    """The estimated time of one pass, or infinity if the trellis is too large.

    The code's pivots must be its earliest independent terms. Rows then start at the pivots, and end at the pivots of
    the reversed order.
    """
    terms = len(code.weights)
    change = np.zeros(terms + 1, np.int64)
    change[code.pivots] += 1
    change[code.pivoted_on(np.arange(terms)[::-1], stop).pivots + 1] -= 1
    widths = change.cumsum()
    if widths.max() > _WIDEST:
        return float("inf")
    states = int((1 << widths).sum())
    if states > _MOST_STATES:
        return float("inf")
    return states * timings.TRELLIS_STATE + terms * timings.TRELLIS_TERM


def _rows_by_ends(code: Code) -> tuple[dict[int, int], dict[int, int]]:
    """The minimal-span basis, in which no two rows share a first or a last term: keyed by first term, and by last."""
    ending: dict[int, int] = {}
    for packed in _kernels.transpose(code.columns, code.rank)[::-1]:
        row = bits.to_int(packed)
        while row.bit_length() - 1 in ending:
            row ^= ending[row.bit_length() - 1]
        ending[row.bit_length() - 1] = row
    return {(row & -row).bit_length() - 1: row for row in ending.values()}, ending


def _forward(code: Code, counts: bool, stop: Stop) -> tuple[dict[int, tuple[int, Array]], int]:
    """The forward pass. Returns the choices and, if `counts`, the number of best words.

    Bit i of a state says whether the word holds the i-th active row. For each term where a row ends, the choices give
    that row's bit and, for each state that remains, whether the better path holds the row.
    """
    starting, ending = _rows_by_ends(code)
    scores = np.zeros(1, np.int64)
    active: list[int] = []
    choices = {}
    ways = np.ones(1 if counts else 0, np.int64 if code.rank < 63 else object)  # best paths to each state
    for term, weight in enumerate(code.weights.tolist()):
        stop.check()
        if term in starting:
            scores = np.concatenate([scores, scores])
            ways = np.concatenate([ways, ways])
            active.append(starting[term])
        gains = np.full(1, weight, np.int64)
        for row in active:
            gains = np.concatenate([gains, -gains if row >> term & 1 else gains])
        scores += gains
        if term in ending:
            place = active.index(ending[term])
            without, within = scores.reshape(-1, 2, 1 << place).swapaxes(0, 1)
            choices[term] = place, np.packbits(within > without, bitorder="little")
            if counts:
                ways_without, ways_within = ways.reshape(-1, 2, 1 << place).swapaxes(0, 1)
                best_without = np.where(without >= within, ways_without, 0)
                best_within = np.where(within >= without, ways_within, 0)
                ways = (best_without + best_within).ravel()
            scores = np.maximum(without, within).ravel()
            del active[place]
    return choices, int(ways.sum())


def count_best_words(code: Code, stop: Stop) -> int:
    return _forward(code, True, stop)[1]


def best_word(code: Code, stop: Stop) -> Array:
    """Follows the choices of the forward pass back from the last term."""
    starting, ending = _rows_by_ends(code)
    choices, _ = _forward(code, False, stop)
    terms = len(code.weights)
    state = word = width = 0
    for term in reversed(range(terms)):
        if term in ending:  # the row becomes active again, so its bit goes back into the state
            place, taken = choices[term]
            bit = (int(taken[state // 8]) >> (state % 8)) & 1
            high, low = divmod(state, 1 << place)
            state = (high << (place + 1)) | (bit << place) | low
            if bit:
                word ^= ending[term]
            width += 1
        if term in starting:  # the row that started last has the highest bit
            width -= 1
            state &= (1 << width) - 1
    return bits.unpack(bits.to_words(word, terms // 64 + 1), terms)
