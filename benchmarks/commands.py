"""The whole command, with its start-up, its reading and its printing."""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

import xomino
from xomino.render.words import duration

from .measure import COMMAND, Row, peak_megabytes, running, timed, within

_PRESENTS = ("###/#../###", "##./.##/..#", "###/##./#..", ".##/###/##.", "###/.#./###", "###/###/#..")


def _boards(count: int) -> str:
    boards = [xomino.generate("flip", seed=seed).board.replace(" ", "").split() for seed in range(min(count, 10_000))]
    return "".join(json.dumps({"kind": "flip", "board": boards[index % 10_000]}) + "\n" for index in range(count))


def _presents(regions: int) -> str:
    """Half are roomy, and half too small by area."""
    random, lines = Random(0), [f"{index}:\n{shape.replace('/', chr(10))}\n" for index, shape in enumerate(_PRESENTS)]
    for index in range(regions):
        width, length = random.randint(35, 50), random.randint(35, 50)
        pieces = random.choices(range(6), k=(width // 3) * (length // 3) if index % 2 else width * length // 5 + 1)
        lines.append(f"{width}x{length}: {' '.join(str(pieces.count(shape)) for shape in range(6))}")
    return "\n".join(lines)


def commands() -> Iterator[Row]:
    """The whole command"""
    with tempfile.TemporaryDirectory() as folder:
        texts = {
            "1.jsonl": _boards(1),
            "many.jsonl": _boards(10_000),
            "1000.jsonl": _boards(1000),
            "presents.txt": _presents(1000),
        }
        texts["more presents.txt"] = _presents(10_000)
        for name, text in texts.items():
            Path(folder, name).write_text(text)

        def solve(name: str) -> list[str]:
            return [*COMMAND, "solve", "--json", "--workers", "1", str(Path(folder, name))]

        one = running(solve("1.jsonl"))
        yield within(
            "one 5×5",
            one,
            "importing NumPy and pydantic",
            running([sys.executable, "-c", "import numpy; from pydantic import BaseModel"]),
            2,
        )
        yield within("10,000 5×5 boards", running(solve("many.jsonl"), 5), "one board", one, 8)
        yield within(
            "1,000 packings of presents (Advent of Code 2025, day 12)",
            running(solve("presents.txt")),
            "one board",
            one,
            30,
        )
        few, many = peak_megabytes(solve("1000.jsonl")), peak_megabytes(solve("many.jsonl"))
        yield Row("1,000 boards: peak memory", f"{few} MB")
        yield Row("10,000 boards: peak memory", f"{many} MB", is_met=many <= few + 2)
        for regions, name in (("1,000", "presents.txt"), ("10,000", "more presents.txt")):
            yield Row(
                f"reading {regions} packings of presents", duration(timed(partial(xomino.load_all, Path(folder, name))))
            )
