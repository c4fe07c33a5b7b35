"""Viterbi's algorithm on a code's minimal trellis. It suits narrow boards, and few lights with many buttons."""

from __future__ import annotations

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....algebra import bits
from ....model import Array
from .. import timings
from .code import Code

_WIDEST, _MOST_STATES = 24, 1 << 32


def seconds_for(code: Code, stop: Stop) -> float:
    """The code's pivots must be its earliest independent terms."""
    terms = len(code.weights)
    change = np.zeros(terms + 1, np.int64)
    change[code.pivots] += 1
    change[code.led_by(np.arange(terms)[::-1], stop).pivots + 1] -= 1
    widths = change.cumsum()
    if widths.max() > _WIDEST or (states := int((1 << widths).sum())) > _MOST_STATES:
        return float("inf")
    return states * timings.TRELLIS_STATE + terms * timings.TRELLIS_TERM + code.rank**2 * timings.TRELLIS_ROW_PAIR


def _rows_by_ends(code: Code) -> tuple[dict[int, int], dict[int, int]]:
    """A basis in which no two words share a first or a last term: by the first, and by the last."""
    ending: dict[int, int] = {}
    for packed in _kernels.transpose(code.columns, code.rank)[::-1]:
        row = bits.to_int(packed)
        while row.bit_length() - 1 in ending:
            row ^= ending[row.bit_length() - 1]
        ending[row.bit_length() - 1] = row
    return {(row & -row).bit_length() - 1: row for row in ending.values()}, ending


def _forward(code: Code, counts: bool, stop: Stop) -> tuple[dict[int, tuple[int, Array]], int]:
    """What was chosen where each row ends, and if asked, the number of best words.

    Bit i of a state says whether the word holds the i-th of the rows that have started and not ended.
    """
    starting, ending = _rows_by_ends(code)
    scores, active, choices = np.zeros(1, np.int64), list[int](), {}
    ways = np.ones(int(counts), np.int64 if code.rank < 63 else object)
    for term, weight in enumerate(code.weights.tolist()):
        stop.check()
        if term in starting:
            scores, ways = np.concatenate([scores, scores]), np.concatenate([ways, ways])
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
                ways = (
                    np.where(without >= within, ways_without, 0) + np.where(within >= without, ways_within, 0)
                ).ravel()
            scores = np.maximum(without, within).ravel()
            del active[place]
    return choices, int(ways.sum())


def count_best_words(code: Code, stop: Stop) -> int:
    return _forward(code, True, stop)[1]


def best_word(code: Code, stop: Stop) -> Array:
    (starting, ending), (choices, _), terms = _rows_by_ends(code), _forward(code, False, stop), len(code.weights)
    state = word = width = 0
    for term in reversed(range(terms)):
        if term in ending:
            place, taken = choices[term]
            bit = int(taken[state // 8]) >> state % 8 & 1
            state = (state >> place << 1 | bit) << place | state & (1 << place) - 1
            word ^= ending[term] * bit
            width += 1
        if term in starting:
            width -= 1
            state &= (1 << width) - 1
    return bits.unpack(bits.to_words(word, terms // 64 + 1), terms)
