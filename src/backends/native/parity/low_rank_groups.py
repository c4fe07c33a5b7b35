"""Finds the best word of a code whose terms fall into n groups of low rank.

`code.py` defines term, word, z, score, group and share. In short, the groups partition the code's coordinates, a word's
*share* is its restriction to one group, and the scores of its n shares add up to the score that is to be maximized.

Each group's shares are listed, the best first, down to a threshold that falls round by round. Two steps then *settle*
words, that is, they offer the incumbent (the best word so far) any that beats it:

pairing     settles the words with two shares that reach the threshold, since two shares decide nearly all of a word;
completing  settles the words with one given share, by scanning the bits that it leaves free.

The words that are not settled have low shares, and so a low score: see `_unsettled_bound`.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from itertools import permutations
from operator import add

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....model import Array
from ....runtime.threads import spread
from ...protocol import Limits
from .. import timings
from .code import Code, Incumbent, Packing
from .group_lists import TooManyWords, WordList, in_basis, score_reached_by, seconds_to_scan, split_by_label

_HIGHEST_RANK = 48  # of a group
_MOST_LOOSE_BITS = 8  # that two shares leave undecided; pairing tries every setting of them
_BLOCK = 1 << 13  # shares of each list in one job of pairing
_GROWTH = 3  # of the lists, from one round to the next


def groups_of(code: Code, limits: Limits) -> list[tuple[Array, Code]] | None:
    """Each group's terms and its own code, if their ranks are low enough to be of use.

    The seed shuffles the terms, and so picks the basis: a run with another seed is a second opinion.
    """
    shuffled = map(np.random.default_rng(limits.seed).permutation, split_by_label(code, 0))
    groups = [(terms, code.punctured_to(terms, limits.stop)) for terms in shuffled]
    # With two groups, pairing would be a scan of the whole code.
    if len(groups) < 3 or any(own.rank > min(_HIGHEST_RANK, code.rank - code.rank // 4) for _, own in groups):
        return None
    return groups


@dataclass(frozen=True)
class _GroupPair:
    """What pairing needs for an ordered pair of groups: those of a word's best share and of its second best."""

    first: int
    second: int
    code: Code  # in which z is the first share's z, then the bits that the second adds, and then loose bits
    added: Array  # the pivots of the added bits, among the second group's terms
    loose_bits: int
    others: list[Packing]  # the bit layout of each of the other groups
    total_weights: list[int]  # of each of the other groups: the most that a share in it can score


class LowRankGroups:
    """A search of one code by pairing and completing. `groups` is what `groups_of` returned."""

    def __init__(self, incumbent: Incumbent, groups: list[tuple[Array, Code]], limits: Limits) -> None:
        self._incumbent = incumbent
        self._code = incumbent.code
        self._limits = limits
        self._group_count = len(groups)
        self._terms = [terms for terms, _ in groups]
        self._lists = [WordList(own, limits) for _, own in groups]
        self._pairs = [self._group_pair(first, second) for first, second in permutations(range(self._group_count), 2)]
        self._can_pair = all(pair.loose_bits <= _MOST_LOOSE_BITS for pair in self._pairs)
        self._can_complete = all(self._code.rank - own.rank <= 64 for _, own in groups)
        self._completed = [0] * self._group_count  # how many shares at the head of each list have been completed

    def _group_pair(self, first: int, second: int) -> _GroupPair:
        code = self._code.pivoted_on(np.concatenate([self._terms[first], self._terms[second]]), self._limits.stop)
        added = np.flatnonzero(np.isin(self._terms[second], code.pivots))
        loose_bits = code.rank - self._lists[first].code.rank - len(added)
        others = [group for group in range(self._group_count) if group not in (first, second)]
        packings = [Packing.of(code.weights, self._terms[group]) for group in others]
        total_weights = [self._lists[group].code.total_weight for group in others]
        return _GroupPair(first, second, code, added, loose_bits, packings, total_weights)

    def run(self) -> None:
        """Proves the best word, unless the lists grow too long or neither step can be taken."""
        threshold = max(each.code.total_weight for each in self._lists) + 1
        length = 4.0  # about how many shares each list should hold
        while not self._incumbent.is_proved:
            length *= _GROWTH
            previous = threshold
            threshold = self._next_threshold(threshold, length)
            try:
                for each in self._lists:
                    each.extend_to(threshold)
            except TooManyWords:
                return
            if self._can_pair:
                pairs_tried = self._pair_down_to(threshold, previous)
                self._complete_if_quicker(threshold, pairs_tried)
            elif self._can_complete:
                # A word that beats the incumbent has a share above an n-th of the incumbent's score.
                self._complete(max(threshold, self._incumbent.score // self._group_count + 1))
            self._incumbent.tighten_bound(self._unsettled_bound(threshold))
            if not (self._can_pair or self._can_complete) and any(
                each.count_reaching(threshold) for each in self._lists
            ):
                return  # the best share is known, so the upper bound can fall no further

    def _unsettled_bound(self, threshold: int) -> int:
        """The most that a word can score if it is not settled."""
        # None of its shares was completed, so each is either later in its list or below the threshold.
        waiting = [each.scores[done:] for each, done in zip(self._lists, self._completed, strict=True)]
        best_share = max([threshold - 1, *(int(scores[0]) for scores in waiting if len(scores))])
        # If it escaped pairing too, then all but its best share are below the threshold.
        return best_share + (self._group_count - 1) * (threshold - 1 if self._can_pair else best_share)

    def _next_threshold(self, threshold: int, length: float) -> int:
        """A threshold for lists of about this length, but no lower than a proof needs. Any below the last is sound."""
        wanted = sum(score_reached_by(each.code, length) for each in self._lists) // self._group_count
        heads = [int(each.scores[0]) for each in self._lists if len(each.scores)]
        if heads:
            score = self._incumbent.score
            best_share = max(threshold - 1, *heads)
            # `enough` is the highest threshold at which the bound on unsettled words is at most the incumbent's score.
            if self._can_pair:
                enough = (score - best_share) // (self._group_count - 1) + 1
            else:
                enough = score // self._group_count + 1
            wanted = max(wanted, enough)
        return min(threshold - 1, wanted)

    def _pair_down_to(self, threshold: int, previous: int) -> int:
        """Settles the words whose second best share reaches this threshold but not the previous. Counts the pairs."""
        jobs: list[tuple[_GroupPair, slice, slice]] = []
        for pair in self._pairs:
            firsts = self._lists[pair.first]
            seconds = self._lists[pair.second]
            for block in _blocks(seconds.count_reaching(previous), seconds.count_reaching(threshold)):
                end = firsts.count_reaching(max(threshold, self._least_first(int(seconds.scores[block.start]))))
                jobs += ((pair, first_block, block) for first_block in _blocks(0, end))
        return sum(spread(self._pair_blocks, jobs, self._limits))

    def _least_first(self, second: int) -> int:
        """What a word's best share must score to beat the incumbent, if none of the other n − 1 exceeds `second`."""
        return self._incumbent.score + 1 - (self._group_count - 1) * second

    def _pair_blocks(self, job: tuple[_GroupPair, slice, slice], stop: Stop) -> int:
        """Pairs one block of first shares with one block of second shares. Returns about how many pairs it tried."""
        pair, first_block, second_block = job
        code = pair.code
        firsts = self._lists[pair.first]
        seconds = self._lists[pair.second]
        second_scores = seconds.scores[second_block]
        # The incumbent may have improved since the job was planned, and then fewer first shares can beat it.
        end = min(first_block.stop, firsts.count_reaching(self._least_first(int(second_scores[0]))))
        if end <= first_block.start:
            return 0
        first_zs = firsts.zs[first_block.start : end]
        first_scores = firsts.scores[first_block.start : end]
        added_zs = in_basis(seconds.zs[second_block], seconds.code, pair.added)
        order, spans = self._agreeing(pair, first_zs, seconds.zs[second_block], added_zs)
        added_zs = added_zs[order]
        second_scores = second_scores[order]

        # A word is linear in z. So in the other groups it is the XOR of what the first, added and loose bits make.
        first_bits = firsts.code.rank
        decided_bits = code.rank - pair.loose_bits
        packing = reduce(add, pair.others)
        rows = packing.rows(code)
        by_first = _kernels.combine(first_zs, rows[:first_bits])
        by_added = _kernels.combine(added_zs, rows[first_bits:decided_bits])
        for loose in range(1 << pair.loose_bits):
            by_loose = packing.against(code, code.word(loose << decided_bits))
            shares = by_first ^ by_loose, first_scores, spans, by_added, second_scores
            others = packing.shifts, len(pair.others[0].shifts), pair.total_weights[0], sum(pair.total_weights)
            found = _kernels.best_pair(*shares, *others, self._group_count, self._incumbent.score, stop)
            if found:
                _, first, second = found
                z = int(first_zs[first]) | (int(added_zs[second]) << first_bits) | (loose << decided_bits)
                self._incumbent.offer(code.word(z))
        pairs = int((spans[:, 1] - spans[:, 0]).sum()) << pair.loose_bits
        return pairs // 2  # the kernel skips those whose second share is the better

    def _agreeing(self, pair: _GroupPair, first_zs: Array, second_zs: Array, added_zs: Array) -> tuple[Array, Array]:
        """An order of the second shares, and for each first share the span of those that occur in a word with it."""
        code = pair.code
        first_bits = self._lists[pair.first].code.rank
        second_pivots = self._terms[pair.second][self._lists[pair.second].code.pivots]
        to_second_z = _kernels.transpose(code.columns[second_pivots], code.rank)
        # A word's z in the second group is a linear map f of its first and added bits. So two shares occur together
        # if f(first) = f(added) ^ second z. Each side depends on one share alone, and is that share's key in a join.
        first_keys = _kernels.combine(first_zs, to_second_z[:first_bits])[:, 0]
        second_keys = (
            _kernels.combine(added_zs, to_second_z[first_bits : code.rank - pair.loose_bits])[:, 0] ^ second_zs
        )
        order = np.argsort(second_keys, kind="stable")  # stable, as the kernel needs falling scores in each span
        ends = [np.searchsorted(second_keys[order], first_keys, side) for side in ("left", "right")]
        return order, np.column_stack(ends)

    def _complete_if_quicker(self, threshold: int, pairs: int) -> None:
        """Ends the proof by completing the few shares that hold the upper bound up, if that beats another round."""
        least = self._least_first(threshold - 1)
        if not self._can_complete or least < threshold:  # then shares that are not listed hold it up too
            return
        listing = sum(each.seconds_to_deepen(threshold) for each in self._lists)
        round_seconds = timings.GROUPS_ROUND + _GROWTH**2 * pairs * timings.GROUPS_PAIR + listing
        completing_seconds = sum(
            max(0, each.count_reaching(least) - done)
            * (timings.SCAN_CALL + seconds_to_scan(self._code.rank - each.code.rank, len(self._code.weights)))
            for each, done in zip(self._lists, self._completed, strict=True)
        )
        if completing_seconds <= round_seconds:
            self._complete(least)

    def _complete(self, least: int) -> None:
        """Settles every word with a listed share that scores at least this."""
        # Any pair that starts with a group will do: in its code, the lowest bits of z are that group's share.
        codes = {pair.first: pair.code for pair in self._pairs}

        def scan_rest(job: tuple[int, int], stop: Stop) -> None:
            group, place = job
            code = codes[group]
            share = int(self._lists[group].zs[place])
            fixed = self._lists[group].code.rank
            for z in code.scan(share, fixed, code.rank - fixed, self._incumbent.score + 1, 1, stop):
                self._incumbent.offer(code.word(z))

        ends = [each.count_reaching(least) for each in self._lists]
        jobs = [(group, place) for group, end in enumerate(ends) for place in range(self._completed[group], end)]
        spread(scan_rest, jobs, self._limits)
        self._completed = list(map(max, self._completed, ends))  # a list only ever grows at its tail


def _blocks(start: int, end: int) -> list[slice]:
    return [slice(first, min(first + _BLOCK, end)) for first in range(start, end, _BLOCK)]
