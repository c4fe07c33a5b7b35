"""What a second core gains, in one process and on Dask."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from functools import partial

from clusters import cluster
from code_families import bivariate_bicycle

import xomino
from xomino.runtime.cluster import connect

from .codes import LENGTH_360, proving
from .frontiers import COUNT_12X12, tetrominoes
from .measure import counting
from .puzzles import tiling
from .rows import Row, baseline


def two_workers() -> Iterator[Row]:
    """Two workers"""
    box = tiling("pentominoes-3x4x5")
    for work, seconds in (
        ("the distance of a [[360, 12, 24]] code", partial(proving, bivariate_bicycle(*LENGTH_360), 24)),
        ("counting the tetromino tilings of 12×12", partial(counting, tetrominoes(12, 12), COUNT_12X12)),
        ("counting pentominoes in 3×4×5", partial(counting, box, 31520)),
    ):
        alone = baseline("one worker", min(seconds(workers=1) for _ in range(2)))
        yield Row(work, min(seconds(workers=2) for _ in range(2)), alone, 1.8)

    with tempfile.TemporaryDirectory() as folder, cluster(folder, 2) as (address, _):
        connect(address).wait_for_workers(2)
        results = [xomino.count(box, scheduler=address) for _ in range(3)]  # in the first, the workers import Xomino
        connect(address).close()
    assert all(result.count == 31520 for result in results)
    yield Row(f"{work}, on Dask", min(result.seconds for result in results), alone, 1.4)
