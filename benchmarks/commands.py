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

from .measure import COMMAND, peak_megabytes, running, timed
from .rows import Row, baseline

_PRESENTS = ("###/#../###", "##./.##/..#", "###/##./#..", ".##/###/##.", "###/.#./###", "###/###/#..")


def _boards(count: int) -> str:
    boards = [xomino.generate("flip", seed=seed).board.replace(" ", "").split() for seed in range(count)]
    return "".join(json.dumps({"kind": "flip", "board": board}) + "\n" for board in boards)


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
        texts = {f"{count}.jsonl": _boards(count) for count in (1, 1000, 10_000)}
        texts |= {f"{count}.txt": _presents(count) for count in (1000, 10_000)}
        for name, text in texts.items():
            Path(folder, name).write_text(text)

        def solve(name: str) -> list[str]:
            return [*COMMAND, "solve", "--json", "--workers", "1", str(Path(folder, name))]

        imports = running([sys.executable, "-c", "import numpy; from pydantic import BaseModel"])
        one = baseline("one board", running(solve("1.jsonl")))
        yield Row("one 5×5 board", one.figure, baseline("importing NumPy and pydantic", imports), 1 / 2)
        yield Row("10,000 such boards", running(solve("10000.jsonl"), 8), one, 1 / 8)
        few, many = peak_megabytes(solve("1000.jsonl")), peak_megabytes(solve("10000.jsonl"))
        yield Row("10,000 boards: peak memory", many, baseline("1,000 boards", few), 0.95, "megabytes")
        yield Row("1,000 packings of presents (Advent of Code 2025, day 12)", running(solve("1000.txt")), one, 1 / 30)
        short, long = (timed(partial(xomino.load_all, Path(folder, name))) for name in ("1000.txt", "10000.txt"))
        yield Row("only reading 10,000 such packings", long, baseline("reading 1,000", short), 1 / 12)
