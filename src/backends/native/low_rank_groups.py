"""Finds the best word of a code whose terms fall into groups of low rank.

A word's score is the sum of its groups' scores. So if every group's words are listed down to a threshold,
and the lists are paired, then a word not yet seen has at most one group that reaches the threshold. The
threshold falls until that caps every unseen word; a few outstanding group words may instead be fixed, and
the bits that they leave scanned.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial, reduce
from itertools import permutations
from operator import add

import numpy as np

from ... import _kernels
from ..._kernels import Stop
from ...model import Array
from ...runtime.threads import spread
from ..protocol import Limits
from .code import Code, Leader, Packing
from .group_lists import TooManyWords, WordList, in_basis, score_reached_by, seconds_to_scan, split_by_label

_HIGHEST_RANK = 48  # of a group
_MOST_LOOSE_BITS = 8  # that a pair of groups may leave undecided
_PAIRED_AT_ONCE = 1 << 13
_SECONDS_A_PAIR = 1e-9


def groups_of(code: Code, limits: Limits) -> list[tuple[Array, Code]] | None:
    """Each group's terms and its own code, if their ranks are low enough to be of use.

    The seed shuffles the terms, and so picks the basis: a run with another seed is a second opinion.
    """
    shuffled = map(np.random.default_rng(limits.seed).permutation, split_by_label(code, 0))
    groups = [(terms, code.only(terms, limits.stop)) for terms in shuffled]
    if len(groups) < 3 or any(own.rank > min(_HIGHEST_RANK, code.rank - code.rank // 4) for _, own in groups):
        return None
    return groups


@dataclass(frozen=True)
class Pair:
    """Two groups, in a basis whose bits are the first one's, then those the second adds, then loose ones."""

    first: int
    second: int
    code: Code
    added: Array  # the pivots that the second adds, among its own terms
    packing: Packing  # of the other groups
    third_words: int
    third_reach: int
    reach: int


class LowRankGroups:
    def __init__(self, leader: Leader, groups: list[tuple[Array, Code]], limits: Limits) -> None:
        self._leader, self._code, self._limits = leader, leader.code, limits
        self._terms = [terms for terms, _ in groups]
        self._lists = [WordList(own, limits) for _, own in groups]
        self._pairs = [self._pair(first, second) for first, second in permutations(range(len(groups)), 2)]
        self._fixed = [0] * len(groups)  # how many words of each list have had the rest scanned

    def _pair(self, first: int, second: int) -> Pair:
        code = self._code.led_by(np.concatenate([self._terms[first], self._terms[second]]), self._limits.stop)
        added = np.flatnonzero(np.isin(self._terms[second], code.pivots))
        others = [terms for index, terms in enumerate(self._terms) if index not in (first, second)]
        packings = [Packing.of(code.weights, terms) for terms in others]
        reaches = [int(np.abs(code.weights[terms]).sum()) for terms in others]
        return Pair(
            first, second, code, added, reduce(add, packings), len(packings[0].shifts), reaches[0], sum(reaches)
        )

    def _loose_bits(self, pair: Pair) -> int:
        return pair.code.rank - self._lists[pair.first].code.rank - len(pair.added)

    def run(self) -> None:
        """Proves the best word, unless the lists grow too long."""
        leader, lists, count = self._leader, self._lists, len(self._lists)
        can_pair = all(self._loose_bits(pair) <= _MOST_LOOSE_BITS for pair in self._pairs)
        paired_to = threshold = max(each.code.reach for each in lists) + 1
        words = 4.0
        while not leader.is_proved:
            words *= 3
            wanted = sum(score_reached_by(each.code, words) for each in lists) // count
            top = max([threshold - 1, *(int(each.scores[0]) for each in lists if len(each.scores))])
            enough = (leader.score - top) // (count - 1) + 1 if can_pair else leader.score // count + 1
            if any(len(each.scores) for each in lists):
                wanted = max(wanted, enough)
            threshold = min(threshold - 1, wanted)
            try:
                for each in lists:
                    each.extend_to(threshold)
            except TooManyWords:
                return
            next_round = None
            if can_pair:
                jobs = [job for pair in self._pairs for job in self._jobs(pair, threshold, paired_to)]
                pairs, paired_to = sum(spread(self._join, jobs, self._limits)), threshold
                listing = sum(each.seconds_to_deepen(threshold) for each in lists)
                next_round = 5e-3 + 9 * pairs * _SECONDS_A_PAIR + listing
            self._fix_outstanding(threshold, next_round)

            tops = [each.scores[done] for each, done in zip(lists, self._fixed, strict=True) if done < len(each.scores)]
            top = max([threshold - 1, *map(int, tops)])
            leader.cap_others(top + (count - 1) * (threshold - 1 if can_pair else top))

    def _jobs(self, pair: Pair, threshold: int, paired_to: int) -> list[tuple[Pair, slice, slice]]:
        """The pairs whose second word is new in its list, cut into blocks."""
        firsts, seconds = self._lists[pair.first], self._lists[pair.second]
        jobs: list[tuple[Pair, slice, slice]] = []
        end = seconds.reaching(threshold)
        for b in range(seconds.reaching(paired_to), end, _PAIRED_AT_ONCE):
            needed = self._leader.score - (len(self._lists) - 1) * int(seconds.scores[b]) + 1
            last = firsts.reaching(max(threshold, needed))
            spans = (slice(a, min(a + _PAIRED_AT_ONCE, last)) for a in range(0, last, _PAIRED_AT_ONCE))
            jobs += ((pair, span, slice(b, min(b + _PAIRED_AT_ONCE, end))) for span in spans)
        return jobs

    def _join(self, job: tuple[Pair, slice, slice], stop: Stop) -> int:
        """Gives about how many pairs it tried."""
        pair, first_span, second_span = job
        leader, code, count = self._leader, pair.code, len(self._lists)
        firsts, seconds = self._lists[pair.first], self._lists[pair.second]
        first_scores, second_scores = firsts.scores[first_span], seconds.scores[second_span]
        first_scores = first_scores[first_scores + (count - 1) * int(second_scores[0]) > leader.score]
        if not len(first_scores):
            return 0
        first_zs, second_zs = firsts.zs[first_span][: len(first_scores)], seconds.zs[second_span]
        rank, decided = firsts.code.rank, firsts.code.rank + len(pair.added)
        added_zs = in_basis(second_zs, seconds.code, pair.added)

        # Two words agree when, with the added bits, the first one spells the second at the second's pivots.
        spelling = _kernels.transpose(code.columns[self._terms[pair.second][seconds.code.pivots]], code.rank)
        first_keys = _kernels.combine(first_zs, spelling[:rank])[:, 0]
        second_keys = _kernels.combine(added_zs, spelling[rank:decided])[:, 0] ^ second_zs
        order = np.argsort(second_keys, kind="stable")
        spans = np.column_stack([np.searchsorted(second_keys[order], first_keys, side) for side in ("left", "right")])

        rows = pair.packing.rows(code)
        first_words = _kernels.combine(first_zs, rows[:rank])
        second_words = _kernels.combine(added_zs[order], rows[rank:decided])
        for loose in range(1 << self._loose_bits(pair)):
            start = pair.packing.against(code, code.word(loose << decided))
            found = _kernels.best_pair(
                *(first_words ^ start, first_scores, spans, second_words, second_scores[order], pair.packing.shifts),
                *(pair.third_words, pair.third_reach, pair.reach, count, leader.score, stop),
            )
            if found:
                z = int(first_zs[found[1]]) | int(added_zs[order[found[2]]]) << rank | loose << decided
                leader.offer(code.word(z))
        return int((spans[:, 1] - spans[:, 0]).sum()) << self._loose_bits(pair) >> 1

    def _fix_outstanding(self, threshold: int, seconds: float | None) -> None:
        """Scans the rest for each word that keeps the cap above the best score, if that takes at most so long."""
        count, score = len(self._lists), self._leader.score
        if seconds is not None and count * (threshold - 1) > score:
            return
        least = score // count + 1 if seconds is None else score - (count - 1) * (threshold - 1) + 1
        ends = [each.reaching(max(least, threshold)) for each in self._lists]
        frees = [self._code.rank - each.code.rank for each in self._lists]
        jobs = [(group, place) for group, end in enumerate(ends) for place in range(self._fixed[group], end)]
        needed = sum(1e-4 + seconds_to_scan(frees[group], len(self._code.weights)) for group, _ in jobs)
        if max(frees) <= 64 and (seconds is None or needed <= seconds):
            led = {pair.first: pair.code for pair in self._pairs}
            spread(partial(self._scan_rest, led), jobs, self._limits)
            self._fixed = list(map(max, self._fixed, ends))

    def _scan_rest(self, led: dict[int, Code], job: tuple[int, int], stop: Stop) -> None:
        group, place = job
        code, words = led[group], self._lists[group]
        rank = words.code.rank
        for z in code.scan(int(words.zs[place]), rank, code.rank - rank, self._leader.score + 1, 1, stop):
            self._leader.offer(code.word(z))
