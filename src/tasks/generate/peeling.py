"""Cuts a solid so that it comes apart with no need of a test: each piece in turn slides out past layer 0."""

from __future__ import annotations

from ...core.fields import Position
from ...formats.tatham import SeededRandom
from ...geometry import Grid


def peeled_regions(
    grid: Grid, cells: list[Position], size: int, count: int | None, rng: SeededRandom
) -> list[list[Position]] | None:
    """Connected regions of about `size` cells; or None, if they cannot be joined into `count` of them.

    `cells` come layer by layer. Along each column, no cell's region is earlier than that of the cell before it, so the
    way of each region is clear once the earlier ones have gone.
    """
    before: dict[Position, Position] = {}
    last_in_column: dict[Position, Position] = {}
    for cell in cells:
        if cell[1:] in last_in_column:
            before[cell] = last_in_column[cell[1:]]
        last_in_column[cell[1:]] = cell
    after = {earlier: later for later, earlier in before.items()}
    free = set(cells)
    regions: list[list[Position]] = []
    for cell in cells:
        if cell not in free:
            continue
        region = [cell]
        free.remove(cell)
        while len(region) < size:
            around = sorted(near for own in region for near in grid.around(own) if near in free)
            reachable = [near for near in around if before.get(near) not in free]
            if not reachable:
                break
            region.append(reachable[rng.below(len(reachable))])
            free.remove(region[-1])
        regions.append(region)

    owner = {cell: index for index, region in enumerate(regions) for cell in region}
    left = len(regions)
    for index in sorted(range(left), key=lambda index: len(regions[index])):
        region = regions[index]
        is_to_join = left > count if count else 2 * len(region) <= size
        if not is_to_join:
            continue
        # A region may join a neighbor whose turn keeps the order along each of its columns.
        ahead = [owner[before[cell]] for cell in region if cell in before]
        behind = [owner[after[cell]] for cell in region if cell in after]
        first = max((turn for turn in ahead if turn != index), default=0)
        last = min((turn for turn in behind if turn != index), default=len(regions))
        neighbors = {owner.get(near, index) for cell in region for near in grid.around(cell)} - {index}
        hosts = sorted(turn for turn in neighbors if first <= turn <= last)
        if hosts:
            host = min(hosts, key=lambda turn: len(regions[turn]))
            regions[host] += region
            owner |= dict.fromkeys(region, host)
            regions[index] = []
            left -= 1
    return [region for region in regions if region] if count in (None, left) else None
