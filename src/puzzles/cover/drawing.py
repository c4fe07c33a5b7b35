"""An exact cover as a scene: the options chosen, in columns."""

from __future__ import annotations

from typing import cast

from ...core.result import Result
from ...render.scene import Label, Scene, flowed
from .puzzle import Cover
from .text import chosen


def draw(result: Result) -> Scene:
    table = cast(Cover, result.puzzle).table
    lines = chosen(result) or [f"{len(table.names):,} items and {len(table.options):,} options"]
    columns = []
    for first in range(0, len(lines), 30):
        part = [line.strip()[:100] for line in lines[first : first + 30]]
        columns.append(Scene(7.6 * max(map(len, part)), 19 * len(part)))
        columns[-1].add(*(Label(0, 19 * index + 9, line, anchor="start") for index, line in enumerate(part)))
    return flowed(columns, 1000, 24)
