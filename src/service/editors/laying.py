"""The rules of a tiling, held against pieces that are laid one by one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ...puzzles.tiling.layout import Layout
from ...puzzles.tiling.rules import Apart, InRegion, Laid, NoCrossings, Occupancy, Rule, Uncrossed


def lasting_breaches(layout: Layout, laid: Sequence[Laid]) -> Iterator[str]:
    """Each way in which these pieces break a rule that no further piece can mend, in words."""
    if not layout.rules:
        return
    occupancy = Occupancy(layout.grid, list(map(tuple, np.argwhere(layout.cells).tolist())), laid)
    used = Counter(name for name, _ in laid)
    is_full = len(occupancy.owners) == len(occupancy.board)
    left = {piece.name for piece in layout.pieces if not is_full and used[piece.name] != piece.most}
    for rule in layout.rules:
        if not _may_be_mended(rule, occupancy, left):
            yield from (f"{rule.title} is broken: {breach}" for breach in rule.breaches(occupancy))


def _may_be_mended(rule: Rule, occupancy: Occupancy, left: set[str]) -> bool:
    """Whether laying more of the pieces that are `left` might mend a breach of this rule."""
    if isinstance(rule, Apart | NoCrossings | Uncrossed):
        return False
    if isinstance(rule, InRegion) and (rule.limits is None or rule.number_in(occupancy) >= rule.limits[0]):
        return False
    return any(group & left for group in rule.groups) if rule.groups else bool(left)
