"""Chooses among the ways to find a code's best word, by what each is expected to take.

Each way only offers words and caps to the leader, so they can take turns in any order and the proof still holds.
"""

from __future__ import annotations

from ...._kernels import Stop
from ...protocol import Emit, Limits, Note
from .. import timings
from ..searching import LONGEST_SEARCH, spread_with_progress
from . import trellis
from .code import Leader
from .group_lists import seconds_to_scan
from .information_sets import InformationSets
from .low_rank_groups import LowRankGroups, groups_of

PLAINLY_SCANNED = 26  # a rank that is scanned sooner than anything else is set up


def scan(leader: Leader, limits: Limits, emit: Emit, part: tuple[int, int] = (0, 1)) -> None:
    """Tries every word whose highest bits spell the part's index. The cap then holds only within that part."""
    code, (index, parts) = leader.code, part
    own_bits = code.rank - (parts - 1).bit_length()
    job_bits = min(own_bits, max(PLAINLY_SCANNED, code.rank - 16))

    def scan_from(first: int, stop: Stop) -> None:
        for z in code.scan(first, 0, job_bits, leader.score + 1, 1, stop):
            leader.offer(code.word(z))

    spread_with_progress(scan_from, range(index << own_bits, index + 1 << own_bits, 1 << job_bits), limits, emit)
    leader.cap_others(leader.score)


def find(leader: Leader, limits: Limits, emit: Emit) -> None:
    """Works until the leader is proved."""
    code = leader.code
    if code.rank <= PLAINLY_SCANNED:
        emit(Note("method", "scan"))
        scan(leader, limits, emit)
        return
    groups = groups_of(code, limits)
    by_scan, by_trellis = seconds_to_scan(code.rank, len(code.weights)), trellis.seconds_for(code, limits.stop)
    by_groups = by_scan
    if groups:
        by_groups = timings.GROUPS_SETUP + 4 * sum(seconds_to_scan(own.rank, len(terms)) for terms, own in groups)

    emit(Note("method", "information sets"))
    sets = InformationSets(leader, limits)
    _try_briefly(sets, min(by_scan, by_trellis, by_groups))
    if not leader.is_proved and groups and by_groups < by_scan and by_groups <= by_trellis:
        emit(Note("method", "groups of low rank"))
        LowRankGroups(leader, groups, limits).run()

    effort = 0.5  # seconds for the information sets, doubled until a full search is worth its time
    while not leader.is_proved:
        if min(by_scan, by_trellis) >= min(LONGEST_SEARCH, 20 * effort, sets.seconds_to_prove()):
            emit(Note("method", "information sets"))
            sets.work(sets.seconds + effort)
            sets.sample(effort)
            effort *= 2
        elif by_scan <= by_trellis:
            emit(Note("method", "scan"))
            scan(leader, limits, emit)
        else:
            emit(Note("method", "trellis"))
            leader.offer(trellis.best_word(code, limits.stop))
            leader.cap_others(leader.score)


def _try_briefly(sets: InformationSets, otherwise: float) -> None:
    """A word of small loss is soon proved, which is worth a little of the seconds that it would otherwise take."""
    sets.work(min(otherwise / 50, 0.05))
    if otherwise > 2:
        sets.sample(0.1)
    if sets.seconds_to_prove() < min(otherwise, 10):
        sets.work(sets.seconds + min(otherwise, 20))
