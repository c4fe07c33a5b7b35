"""Chooses among the ways to find a code's best word, by what each is expected to take."""

from __future__ import annotations

from ..._kernels import Stop
from ...runtime.threads import spread
from ..protocol import Emit, Limits, Note, Progress
from . import trellis
from .code import Leader
from .group_lists import seconds_to_scan
from .information_sets import InformationSets
from .low_rank_groups import LowRankGroups, groups_of

PLAINLY_SCANNED = 26  # a rank that is scanned sooner than anything else is set up
_LONGEST_SCAN = 3600.0  # seconds; beyond this, good words and a bound are of more use than part of a scan


def scan(leader: Leader, limits: Limits, emit: Emit, part: tuple[int, int] = (0, 1)) -> None:
    code = leader.code
    own_bits = code.rank - (part[1] - 1).bit_length()  # the bits above these spell the index of the part
    inner = min(own_bits, max(PLAINLY_SCANNED, code.rank - 16))
    highs, done = range(part[0] << own_bits - inner, part[0] + 1 << own_bits - inner), 0

    def scan_under(high: int, stop: Stop) -> None:
        nonlocal done
        for z in code.scan(high << inner, 0, inner, leader.score + 1, 1, stop):
            leader.offer(code.word(z))
        done += 1
        if len(highs) > 1:
            emit(Progress(done / len(highs)))

    spread(scan_under, highs, limits)
    leader.cap_others(leader.score)


def find(leader: Leader, limits: Limits, emit: Emit) -> None:
    """Works until the leader is proved."""
    code, stop = leader.code, limits.stop
    if code.rank <= PLAINLY_SCANNED:
        emit(Note("method", "scan"))
        scan(leader, limits, emit)
        return
    groups = groups_of(code, limits)
    by_scan, by_trellis = seconds_to_scan(code.rank, len(code.weights)), trellis.seconds_for(code, stop)
    by_groups = 0.03 + 4 * sum(seconds_to_scan(own.rank, len(terms)) for terms, own in groups) if groups else by_scan
    otherwise = min(by_scan, by_trellis, by_groups)

    emit(Note("method", "information sets"))
    sets = InformationSets(leader, limits)
    sets.work(min(otherwise / 50, 0.05))
    if otherwise > 2:
        sets.sample(0.1)
    if sets.seconds_to_prove() < min(otherwise, 10):
        sets.work(sets.seconds + min(otherwise, 20))
    if not leader.is_proved and groups and otherwise == by_groups < by_scan:
        emit(Note("method", "groups of low rank"))
        LowRankGroups(leader, groups, limits).run()

    effort = 0.5
    while not leader.is_proved:
        otherwise = min(by_scan, by_trellis)
        if otherwise < min(_LONGEST_SCAN, 20 * effort, sets.seconds_to_prove()):
            emit(Note("method", "scan" if by_scan <= by_trellis else "trellis"))
            if by_scan <= by_trellis:
                scan(leader, limits, emit)
            else:
                leader.offer(trellis.best_word(code, stop))
                leader.cap_others(leader.score)
        else:
            emit(Note("method", "information sets"))
            sets.work(sets.seconds + effort)
            sets.sample(effort)
            effort *= 2
