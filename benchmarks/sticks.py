"""Polysticks."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from time import perf_counter

import xomino

from . import peers
from .covers import counting
from .measure import Row, faster

_LIMIT = 60  # seconds, for a peer
_COUNT = 14_360

Peer = Callable[[list[list[str]], list[str], list[str], Connection], int]


def _miniexact(options: list[list[str]], primary: list[str], secondary: list[str], pipe: Connection) -> int:
    import miniexact

    pipe.send("ready")
    solver = miniexact.miniexacts_x()
    numbers = {name: solver.primary(name) for name in primary} | {name: solver.secondary(name) for name in secondary}
    for option in options:
        for name in option:
            solver.add(numbers[name])
        solver.add(0)
    found = 0
    while solver.solve() == 10:
        found += 1
    return found


def _xcover(options: list[list[str]], primary: list[str], secondary: list[str], pipe: Connection) -> int:
    import xcover

    list(xcover.covers([["a", "b"], ["a"], ["b", "c"], ["c"]]))  # it compiles itself on first use
    pipe.send("ready")
    return sum(1 for _ in xcover.covers(options, primary, secondary))


def _puzzle() -> xomino.Tiling:
    return xomino.Tiling(size=(5, 5), pieces=[{"set": "tetrasticks", "count": [0, 1]}])


def _send_count(peer: Peer, pipe: Connection) -> None:
    cover = peers.model_of(_puzzle()).cover
    options = [[f"i{item}" for item in row] for row in cover.options.lists()]
    primary = [f"i{item}" for item, least in enumerate(cover.lower) if least]
    secondary = [f"i{item}" for item, least in enumerate(cover.lower) if not least]
    pipe.send(peer(options, primary, secondary, pipe))


def _seconds(peer: Peer) -> float:
    """The peer's time, or the limit. It has a process of its own, since it cannot be stopped between solutions."""
    context = multiprocessing.get_context("spawn")
    here, there = context.Pipe()
    process = context.Process(target=_send_count, args=(peer, there), daemon=True)
    process.start()
    there.close()
    try:
        here.recv()
        started = perf_counter()
        if not here.poll(_LIMIT):
            return _LIMIT
        assert here.recv() == _COUNT
        return perf_counter() - started
    finally:
        process.kill()
        process.join()


def sticks() -> Iterator[Row]:
    """Polysticks"""
    ours = counting(_puzzle(), _COUNT, 1_795)
    peer, name = min((_seconds(_miniexact), "miniexact"), (_seconds(_xcover), "xcover"))
    if peer >= _LIMIT:
        name = f"miniexact and xcover, both cut off at {_LIMIT} s"
    yield faster("15 of the 16 tetrasticks on 5×5 (14,360; 1,795 distinct)", ours, name, peer, 10)
