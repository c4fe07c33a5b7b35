"""Viterbi's algorithm on a code's minimal trellis. It suits narrow boards, and few lights with many buttons."""

from __future__ import annotations

import numpy as np

from ... import _kernels
from ..._kernels import Stop
from ...algebra import bits
from ...model import Array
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
    return states * 6e-9 + terms * 1e-5 + code.rank**2 * 1e-7


def best_word(code: Code, stop: Stop) -> Array:
    terms = len(code.weights)
    ending: dict[int, int] = {}  # rows with distinct first terms, by their distinct last terms
    for packed in _kernels.transpose(code.columns, code.rank)[::-1]:
        row = bits.to_int(packed)
        while row.bit_length() - 1 in ending:
            row ^= ending[row.bit_length() - 1]
        ending[row.bit_length() - 1] = row
    starting = {(row & -row).bit_length() - 1: row for row in ending.values()}

    # Bit i of a state says whether the word holds the i-th of the rows that have started and not ended.
    scores, active, choices = np.zeros(1, np.int64), list[int](), {}
    for term, weight in enumerate(code.weights.tolist()):
        stop.check()
        if term in starting:
            scores = np.concatenate([scores, scores])
            active.append(starting[term])
        gains = np.full(1, weight, np.int64)
        for row in active:
            gains = np.concatenate([gains, -gains if row >> term & 1 else gains])
        scores += gains
        if term in ending:
            place = active.index(ending[term])
            without, within = scores.reshape(-1, 2, 1 << place).swapaxes(0, 1)
            choices[term] = place, np.packbits(within > without, bitorder="little")
            scores = np.maximum(without, within).ravel()
            del active[place]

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
