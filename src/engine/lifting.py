"""The fewest placed pieces to take back from a dead end.

A *conflict* is a set of placed pieces that no solution holds together, so at least one of each must be lifted. The
search lifts a smallest set that meets all the conflicts known so far. If a solution is then left, no smaller set can
do; if not, the pieces that stayed hold a new conflict. This is the implicit hitting set method of Moreno-Centeno and
Karp, which Davies and Bacchus brought to MaxSAT.
"""

from __future__ import annotations

from collections.abc import Callable

from .._kernels import Stop

Pieces = frozenset[int]  # by their indices


def fewest_to_lift(placed: int, can_stay: Callable[[Pieces], bool], stop: Stop) -> list[int] | None:
    """The indices of the fewest pieces to lift, or None if even the empty board has no solution.

    `can_stay` tells whether some solution holds the given pieces; all `placed` of them together are known to fail.
    """
    everything = frozenset(range(placed))
    # A board with one piece lifted is nearly full, and so is much quicker to solve than those on the way to a conflict.
    for piece in reversed(range(placed)):
        if can_stay(everything - {piece}):
            return [piece]
    conflicts: list[Pieces] = []
    size = min(2, placed)
    while True:
        lifted = _hitting_set(conflicts, size, stop)
        if lifted is None:
            size += 1
            continue
        if len(lifted) > 1 and can_stay(everything - lifted):
            return sorted(lifted)
        conflict = _minimal_conflict(everything - lifted, can_stay)
        if not conflict:
            return None
        conflicts.append(conflict)


def _minimal_conflict(conflict: Pieces, can_stay: Callable[[Pieces], bool]) -> Pieces:
    """Drops the pieces that a conflict does not need: in long runs first, and at last one by one."""
    length = len(conflict)
    while length:
        length //= 2
        order = sorted(conflict)
        for start in range(0, len(order), max(1, length)):
            fewer = conflict.difference(order[start : start + max(1, length)])
            if not can_stay(fewer):
                conflict = fewer
        if length == 1:
            break
    return conflict


def _hitting_set(conflicts: list[Pieces], size: int, stop: Stop) -> Pieces | None:
    """At most `size` pieces that meet every conflict, or None if there are none. Later pieces are tried first."""
    waiting: list[tuple[Pieces, list[Pieces]]] = [(frozenset(), conflicts)]
    while waiting:
        stop.check()
        chosen, unmet = waiting.pop()
        if not unmet:
            return chosen
        unmet = sorted(unmet, key=len)
        if len(chosen) + _disjoint(unmet) > size:
            continue
        for piece in sorted(unmet[0]):
            tried = {other for other in unmet[0] if other > piece}  # the branches before this one hold those
            waiting.append((chosen | {piece}, [each - tried for each in unmet if piece not in each]))
    return None


def _disjoint(conflicts: list[Pieces]) -> int:
    """The size of some family of conflicts that share no piece. Each of them needs a piece of its own."""
    taken: set[int] = set()
    count = 0
    for conflict in conflicts:
        if taken.isdisjoint(conflict):
            taken |= conflict
            count += 1
    return count
