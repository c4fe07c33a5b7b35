"""Numbers of solutions by cost."""

from __future__ import annotations

from collections import Counter

from ..._kernels import Stop


def convolved(left: Counter[int], right: Counter[int], stop: Stop) -> Counter[int]:
    """The distribution of the sum of two costs that are chosen independently."""
    product: Counter[int] = Counter()
    for cost, count in left.items():
        stop.check()
        for other_cost, other_count in right.items():
            product[cost + other_cost] += count * other_count
    return product
