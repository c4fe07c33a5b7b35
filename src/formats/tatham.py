"""Game IDs of Flip, from Simon Tatham's Portable Puzzle Collection. A size there is width first."""

from __future__ import annotations

import re
from bisect import bisect_left, insort
from collections.abc import Iterator
from hashlib import sha1
from heapq import heappop, heappush
from itertools import count
from typing import Any
from urllib.parse import unquote

import numpy as np

from ..core import caps
from ..core.errors import InputError, quoted
from ..core.fields import Array
from .detect import GAME_LINK
from .entry import Entries, Overrides, numbered_lines

Shapes = list[list[int]]  # for each button, the cells that it flips

_MOST_TRIES = 1000


def read(text: str, overrides: Overrides) -> Entries:
    if text.lstrip().startswith("SAVEFILE:"):
        yield "", _saved_game(text)
        return
    lines = [(number, line) for number, line in numbered_lines(text) if not line.startswith(("#", "//"))]
    for number, line in lines:
        label = f":{number}" if len(lines) > 1 else ""
        try:
            yield label, _game(unquote(line[link.end() :]) if (link := re.match(GAME_LINK, line)) else line)
        except InputError as error:
            yield label, error


def _saved_game(text: str) -> dict[str, Any]:
    """A save file has a record on each line: a key, a length and a value. Moves that were undone come last."""
    records = re.findall(r"(?m)^([A-Z]+) *:[0-9]+:(.*)$", text)
    latest = dict(records)
    if latest.get("GAME") != "Flip" or not {"PARAMS", "DESC"} <= latest.keys():
        raise InputError(f"this is no whole save file of Flip; its game is {quoted(latest.get('GAME'))}")
    moves = [record for record in records if record[0] in ("MOVE", "SOLVE", "RESTART")]
    made = int(latest["STATEPOS"]) - 1 if re.fullmatch(r"[1-9][0-9]{0,8}", latest.get("STATEPOS", "")) else len(moves)
    description = latest["DESC"]
    pressed: list[list[int]] = []
    for key, value in moves[:made]:
        if key == "RESTART":
            description, pressed = value, []
        elif press := re.fullmatch(r"M([0-9]{1,9}),([0-9]{1,9})", value):
            pressed.append([int(press[2]), int(press[1])])
        elif not value.startswith("S"):  # which only marks a solution
            raise InputError(f"{quoted(value)} is no move of Flip")
    return _game(f"{latest.get('CPARAMS', latest['PARAMS'])}:{description}") | ({"pressed": pressed} if pressed else {})


def _game(line: str) -> dict[str, Any]:
    match = re.fullmatch(r"([0-9]{1,9})(?:x([0-9]{1,9}))?([a-z]*)([:#])(.*)", line)
    if not match:
        raise InputError(f"{quoted(line)} is no game ID; one reads like 5x5c#12345 or 3x3:MATRIX,GRID")
    width, height = int(match[1]), int(match[2] or match[1])
    cells = width * height
    if not cells:
        raise InputError("the width and the height must be at least 1")
    caps.enforce(cells, caps.GAME_ID_CELLS, "cells")
    if match[4] == "#":
        rng = SeededRandom(match[5])
        shapes = random_shapes(height, width, rng) if match[3].startswith("r") else _crosses(height, width)
        lights = _scrambled(shapes, rng)
    else:
        matrix, comma, grid = match[5].partition(",")
        if not comma:
            raise InputError("a comma must stand between the matrix and the grid")
        shapes = [row.nonzero()[0].tolist() for row in _bits(matrix, cells * cells, "matrix").reshape(cells, cells)]
        lights = _bits(grid, cells, "grid")
    fields = {"kind": "flip", "board": ["".join(map(str, row)) for row in lights.reshape(height, width).tolist()]}
    return fields if shapes == _crosses(height, width) else fields | {"buttons": shapes}


def _bits(digits: str, bits: int, place: str) -> Array:
    if len(digits) != -(-bits // 4):
        raise InputError(f"it has {len(digits):,} hex digits, but this size needs {-(-bits // 4):,}", place)
    if stray := re.search(r"[^0-9a-fA-F]", digits):
        raise InputError(f"{quoted(stray[0])} is not a hex digit", place)
    return np.unpackbits(np.frombuffer(bytes.fromhex(digits + "0" * (len(digits) % 2)), np.uint8), count=bits)


def write(height: int, width: int, matrix: Array, lights: Array) -> str:
    """`matrix` has a row for each button."""
    hexes = (np.packbits(bits).tobytes().hex()[: -(-bits.size // 4)] for bits in (matrix, lights))
    return f"{width}x{height}:{','.join(hexes)}\n"


class SeededRandom:
    """Tatham's random numbers: SHA-1 of a counter. The same seed gives the same ones on any machine."""

    def __init__(self, seed: str) -> None:
        self._bytes = self._stream(sha1(seed.encode(errors="replace")).digest())

    @staticmethod
    def _stream(start: bytes) -> Iterator[int]:
        tail = sha1(start).digest()
        for counter in count(int.from_bytes(start, "little")):
            yield from sha1((counter % (1 << 160)).to_bytes(20, "little") + tail).digest()

    def below(self, limit: int) -> int:
        bits = limit.bit_length() + 3
        step = (1 << bits) // limit
        while True:
            value = 0
            for _ in range(-(-bits // 8)):
                value = value << 8 | next(self._bytes)
            value %= 1 << bits
            if value < step * limit:  # the rest is rejected, so that every result is equally likely
                return value // step


def _sides_of(cell: int, height: int, width: int) -> list[int]:
    row, column = divmod(cell, width)
    steps = ((row > 0, -width), (column > 0, -1), (column < width - 1, 1), (row < height - 1, width))
    return [cell + step for is_inside, step in steps if is_inside]


def _crosses(height: int, width: int) -> Shapes:
    return [sorted([cell, *_sides_of(cell, height, width)]) for cell in range(height * width)]


def random_shapes(height: int, width: int, rng: SeededRandom) -> Shapes:
    caps.enforce(height * width, caps.GAME_ID_CELLS, "cells with random shapes")
    tries = min(_MOST_TRIES, caps.GROWN_CELLS // (height * width))
    for _ in range(tries):  # as Tatham's program does; ever fewer succeed as the board grows
        shapes = _grown(height, width, rng)
        if len(set(map(tuple, shapes))) == len(shapes):
            return shapes
    raise InputError(
        f"{tries:,} tries gave no random shapes that all differ on a board of {height}×{width}; "
        "if the game has dealt one, paste its whole game ID and not its seed"
    )


def _grown(height: int, width: int, rng: SeededRandom) -> Shapes:
    """Each step adds a cell to a shape: the least covered cell, to the smallest shape, and among those at random."""
    cells = height * width
    shapes = [{cell} for cell in range(cells)]
    covered = [1] * cells  # how many shapes hold each cell
    ranks: dict[tuple[int, int], tuple[int, int]] = {}  # of each candidate: a button and a cell
    by_rank: dict[tuple[int, int], list[tuple[int, int]]] = {}
    order: list[tuple[int, int]] = []

    def block(cell: int) -> list[int]:
        row, column = divmod(cell, width)
        rows, columns = (
            range(max(row - 1, 0), min(row + 2, height)),
            range(max(column - 1, 0), min(column + 2, width)),
        )
        return [r * width + c for r in rows for c in columns]

    def refresh(button: int, cell: int) -> None:
        if old := ranks.pop((button, cell), None):
            del by_rank[old][bisect_left(by_rank[old], (button, cell))]
        if cell not in shapes[button] and not shapes[button].isdisjoint(_sides_of(cell, height, width)):
            rank = ranks[button, cell] = covered[cell], len(shapes[button])
            if not by_rank.get(rank):
                heappush(order, rank)
            insort(by_rank.setdefault(rank, []), (button, cell))

    for button in range(cells):
        for cell in block(button):
            refresh(button, cell)
    for _ in range(4 * cells - 2 * (width + height)):
        while not by_rank[order[0]]:
            heappop(order)
        button, cell = by_rank[order[0]][rng.below(len(by_rank[order[0]]))]
        shapes[button].add(cell)
        covered[cell] += 1
        for other in block(button):
            refresh(button, other)
        for other in block(cell):
            refresh(other, cell)
    return [sorted(shape) for shape in shapes]


def _scrambled(shapes: Shapes, rng: SeededRandom) -> Array:
    lights = np.zeros(len(shapes), np.uint8)
    while not lights.any():
        for shape in shapes:
            lights[shape] ^= rng.below(2)
    return lights
