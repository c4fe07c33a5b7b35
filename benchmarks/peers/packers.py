"""The programs that puzzlers use for packings: Matthew Busche's polycube, and Andreas Röver's BurrTools."""

from __future__ import annotations

import re
import subprocess
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from select import select
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

import xomino

from ..rows import Peer
from .common import command


def polycube_text(puzzle: xomino.Tiling) -> str:
    """A tiling of squares or cubes in polycube's format.

    Its search runs along x, which is therefore the longest side. The blocked cells are one stationary piece.
    """
    layout = puzzle.layout
    cells = layout.cells.reshape((1, *layout.cells.shape)[-3:])
    axes = np.argsort(cells.shape, kind="stable")[::-1]
    cells = cells.transpose(axes)

    def piece(name: str, kind: str, positions: Iterable[Sequence[int]]) -> str:
        points = (" ".join(map(str, (*position, 0)[:3])) for position in positions)
        return f"C:name={name}:type={kind}:layout={', '.join(points)}"

    is_one_sided = cells.shape[2] == 1 and layout.pieces[0].orient == "rotate"
    lines = ["D:xDim={}:yDim={}:zDim={}".format(*cells.shape) + ":oneSide" * is_one_sided]
    shapes = [shape for shape in layout.pieces for _ in range(shape.most)]
    lines += [piece(f"P{number}", "M", shape.cells) for number, shape in enumerate(shapes)]
    if not cells.all():
        lines.append(piece("blocked", "S", np.argwhere(~cells).tolist()))
    return "\n".join([*lines, "~D\n"])


def polycube_count(puzzle: xomino.Tiling, distinct: int, settings: str, limit: float = 120) -> Peer:
    """It restricts one piece by the board's rotations. So to it, the mirror image of a solid's solution is distinct."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "puzzle.txt")
        path.write_text(polycube_text(puzzle))
        words = ["polycube", path, "--info", "--quiet", "--unique", "--redundancyFilter", *settings.split()]
        return command("polycube", words, f"\nUNIQUE={distinct}\n", limit)


def polycube_first(puzzle: xomino.Tiling, settings: str, limit: float) -> Peer:
    """The time until it starts to print a solution. It would go on to list them all."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "puzzle.txt")
        path.write_text(polycube_text(puzzle))
        started = perf_counter()
        with subprocess.Popen(["polycube", path, *settings.split()], stdout=subprocess.PIPE, text=True) as process:
            try:
                if not select([process.stdout], [], [], limit)[0]:
                    return Peer("polycube", limit, is_cut_off=True)
                seconds = perf_counter() - started
                lines = islice(process.stdout, 2, 2 + sorted(puzzle.layout.cells.shape)[-2])  # below its heading
                pieces = Counter(re.findall(r"P[0-9]+", "".join(lines)))
            finally:
                process.kill()
    assert pieces.total() == puzzle.layout.cells.sum()
    assert len(pieces) == sum(shape.most for shape in puzzle.layout.pieces)
    return Peer("polycube", seconds)


def burrtools(path: Path, assemblies: int, separable: int | None = None, limit: float = 60) -> Peer:
    """The faster of a search with and without its reduction. Given `separable`, it also takes the assemblies apart."""
    words = ["burrTxt", "-q", path, *([] if separable is None else ["-d"])]
    answer = f"\n{assemblies} assemblies and {separable or 0} solutions"
    reduced = command("BurrTools", [*words, "-r"], answer, limit)
    plain = command("BurrTools", words, answer, reduced.figure)
    return reduced if plain.is_cut_off else plain


def burrtools_count(puzzle: xomino.Tiling, assemblies: int, limit: float = 60) -> Peer:
    with TemporaryDirectory() as folder:
        path = Path(folder, "puzzle.xmpuzzle")
        path.write_text(xomino.export(puzzle, "xmpuzzle"), "utf-8")
        return burrtools(path, assemblies, limit=limit)
