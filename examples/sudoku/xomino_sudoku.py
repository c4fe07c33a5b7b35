"""Sudoku as a kind of puzzle. It uses only the names of `xomino.extend`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

import numpy as np

from xomino.extend import (
    Box,
    Covering,
    Encoding,
    InputError,
    Kind,
    Label,
    Model,
    Puzzle,
    Result,
    Rows,
    Scene,
    Shortcuts,
    Solution,
    Stop,
    Violation,
)

CELLS = list(product(range(9), repeat=2))


def digits_in(text: str) -> list[int] | None:
    """The 81 cells, with 0 for an empty one; None if the text is no Sudoku. Borders and spaces are skipped."""
    cells = re.sub(r"[\s,|+=-]", "", text)
    return [int(cell) if cell.isdigit() else 0 for cell in cells] if re.fullmatch(r"[0-9._]{81}", cells) else None


# What the puzzle is: its fields, its solution and its rules.


@dataclass(frozen=True, eq=False)
class Filled(Solution):
    digits: list[int]

    def to_dict(self) -> dict[str, Any]:
        return {"grid": ["".join(map(str, self.digits[first : first + 9])) for first in range(0, 81, 9)]}


class Sudoku(Puzzle):
    """Fill the grid so that each row, column and box has every digit."""

    kind: Literal["sudoku"] = "sudoku"
    grid: str

    def prepare(self) -> None:
        if digits_in(self.grid) is None:
            raise InputError("a Sudoku has 81 cells, each a digit or a dot", "grid")

    @property
    def clues(self) -> list[int]:
        return digits_in(self.grid) or []

    def replay(self, solution: Filled) -> None:
        for cell, clue, digit in zip(CELLS, self.clues, solution.digits, strict=True):
            if clue not in (0, digit):
                raise Violation(f"the clue at {list(cell)} is changed")
        rows = np.reshape(solution.digits, (9, 9))
        boxes = rows.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)
        for name, units in (("row", rows), ("column", rows.T), ("box", boxes)):
            for index, unit in enumerate(units):
                if sorted(unit) != list(range(1, 10)):
                    raise Violation(f"{name} {index} lacks a digit")

    def read_solution(self, answer: Any) -> Filled:
        grid = answer.get("grid", "") if isinstance(answer, dict) else answer
        if (digits := digits_in("".join(map(str, grid)))) is None:
            raise InputError("an answer is a grid of 81 digits")
        return Filled(digits)

    def hint(self, solution: Filled) -> dict[str, Any]:
        empty = [index for index, clue in enumerate(self.clues) if not clue]
        return {"cell": list(CELLS[empty[0]]), "digit": solution.digits[empty[0]]} if empty else {}


# How it is encoded: an option puts a digit in a cell, and covers that cell and the digit's row, column and box.


class SudokuEncoding(Encoding):
    def __init__(self, sudoku: Sudoku, shortcuts: Shortcuts, stop: Stop) -> None:
        self._choices = [
            (row, column, digit)
            for (row, column), clue in zip(CELLS, sudoku.clues, strict=True)
            for digit in ([clue] if clue else range(1, 10))
        ]
        options = [
            [9 * r + c, 80 + 9 * r + digit, 161 + 9 * c + digit, 242 + 9 * (r // 3 * 3 + c // 3) + digit]
            for r, c, digit in self._choices
        ]
        once = np.ones(4 * 81, np.int64)
        self.model = Model(np.ones(len(options), np.int64), cover=Covering(Rows.of_lists(options, 4 * 81), once, once))

    def decode(self, values: Any) -> Filled:
        return Filled([self._choices[variable][2] for variable in np.flatnonzero(values)])

    def describe(self, variable: int) -> str:
        row, column, digit = self._choices[variable]
        return f"{digit} at [{row}, {column}]"


# How it is typed, and how it looks.


def read(text: str) -> dict[str, Any] | None:
    return {"grid": text} if digits_in(text) else None


def shown(result: Result) -> list[int]:
    assert isinstance(result.puzzle, Sudoku)
    return result.solution.digits if result.solution else result.puzzle.clues


def text(result: Result, color: bool) -> list[str]:
    marks = iter(str(digit or ".") for digit in shown(result))
    rows = [" | ".join(" ".join(next(marks) for _ in range(3)) for _ in range(3)) for _ in range(9)]
    hint = [f"Hint: put {result.hint['digit']} at {result.hint['cell']}"] if result.hint else []
    return [*rows[:3], "------+-------+------", *rows[3:6], "------+-------+------", *rows[6:], *hint]


def draw(result: Result) -> Scene:
    assert isinstance(result.puzzle, Sudoku)
    scene = Scene(324, 324)
    for (row, column), clue, digit in zip(CELLS, result.puzzle.clues, shown(result), strict=True):
        scene.add(Box(36 * column, 36 * row, 36, 36, "#eef0f4" if clue else None, stroke="#b9c0cc"))
        scene.add(Label(36 * column + 18, 36 * row + 18, str(digit or ""), 20, "#1f2430" if clue else "#2563eb"))
    for row, column in product(range(3), repeat=2):
        scene.add(Box(108 * column, 108 * row, 108, 108, None, stroke="#1f2430", thickness=2))
    return scene


SUDOKU = Kind(Sudoku, SudokuEncoding, text, draw, read)
