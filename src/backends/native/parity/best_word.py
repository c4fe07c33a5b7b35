"""Chooses among the ways to find a code's best word, by what each is expected to take.

Each way only offers words and upper bounds to the incumbent, so they can take turns in any order.
"""

from __future__ import annotations

from ...._kernels import Stop
from ...protocol import Emit, Limits, Note
from ..searching import LONGEST_SEARCH, spread_with_progress
from . import trellis
from .code import Incumbent
from .group_lists import seconds_to_scan
from .information_sets import InformationSets
from .low_rank_groups import LowRankGroups, groups_of

ALWAYS_SCANNED_RANK = 26  # up to this rank, a scan ends before any other search is set up


def scan(incumbent: Incumbent, limits: Limits, emit: Emit, part: tuple[int, int] = (0, 1)) -> None:
    """Tries every word of one part of the code. `part` is an index and a number of parts, which is a power of two.

    A part is the words whose highest bits of z spell its index. The upper bound then holds only within that part.
    """
    code = incumbent.code
    (index, parts) = part
    own_bits = code.rank - (parts - 1).bit_length()
    job_bits = min(own_bits, max(ALWAYS_SCANNED_RANK, code.rank - 16))  # at most 2^16 jobs

    def scan_from(first: int, stop: Stop) -> None:
        for z in code.scan(first, 0, job_bits, incumbent.score + 1, 1, stop):
            incumbent.offer(code.word(z))

    spread_with_progress(scan_from, range(index << own_bits, (index + 1) << own_bits, 1 << job_bits), limits, emit)
    incumbent.tighten_bound(incumbent.score)


def find(incumbent: Incumbent, limits: Limits, emit: Emit) -> None:
    """Searches until the incumbent is proved to be a best word."""
    code = incumbent.code
    if code.rank <= ALWAYS_SCANNED_RANK:
        emit(Note("method", "scan"))
        scan(incumbent, limits, emit)
        return
    groups = groups_of(code, limits)
    scan_seconds = seconds_to_scan(code.rank, len(code.weights))
    trellis_seconds = trellis.seconds_for(code, limits.stop)
    groups_seconds = scan_seconds
    if groups:  # listing and pairing take about four scans of each group
        groups_seconds = 4 * sum(seconds_to_scan(own.rank, len(terms)) for terms, own in groups)

    emit(Note("method", "information sets"))
    sets = InformationSets(incumbent, limits)
    _try_briefly(sets, min(scan_seconds, trellis_seconds, groups_seconds))
    if not incumbent.is_proved and groups and groups_seconds < scan_seconds and groups_seconds <= trellis_seconds:
        emit(Note("method", "groups of low rank"))
        LowRankGroups(incumbent, groups, limits).run()

    effort = 0.5  # seconds for the information sets, doubled until a full search is worth its time
    while not incumbent.is_proved:
        if min(scan_seconds, trellis_seconds) >= min(LONGEST_SEARCH, 20 * effort, sets.seconds_to_prove()):
            emit(Note("method", "information sets"))
            sets.enumerate_patterns(sets.seconds + effort)
            sets.sample(effort)
            effort *= 2
        elif scan_seconds <= trellis_seconds:
            emit(Note("method", "scan"))
            scan(incumbent, limits, emit)
        else:
            emit(Note("method", "trellis"))
            incumbent.offer(trellis.best_word(code, limits.stop))
            incumbent.tighten_bound(incumbent.score)


def _try_briefly(sets: InformationSets, alternative_seconds: float) -> None:
    """Gives the information sets a small share of the time that the quickest other search would take.

    They soon prove a word of small loss, whatever the rank. If a proof then looks near, they go on to it.
    """
    sets.enumerate_patterns(min(alternative_seconds / 50, 0.05))
    if alternative_seconds > 2:
        sets.sample(0.1)
    if sets.seconds_to_prove() < min(alternative_seconds, 10):
        sets.enumerate_patterns(sets.seconds + min(alternative_seconds, 20))
