"""Advent of Code 2025: the machines of day 10, and the presents of day 12."""

from __future__ import annotations

import re
from typing import Any

from ..core.errors import InputError, quoted
from .entry import Entries, Overrides, numbered_lines

_MACHINE = re.compile(r"(?:\[([.#]+)\])?((?:\s*+\([^()]*+\))*+)\s*+(?:\{([^{}]*+)\})?")


def _numbers(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    for word in words:
        if not re.fullmatch(r"[0-9]{1,30}", word):
            raise InputError(f"{quoted(word)} is not a whole number")
    return list(map(int, words))


def _machine(line: str, has_counters: bool) -> dict[str, Any]:
    match = _MACHINE.fullmatch(line)
    if not match or match[3 if has_counters else 1] is None:
        raise InputError(f"{quoted(line)} is no machine; one reads like [#.#] (0,1) (2) {{4,6,3}}")
    buttons = [_numbers(group) for group in re.findall(r"\(([^()]*)\)", match[2])]
    goal = _numbers(match[3]) if has_counters else [int(light == "#") for light in match[1]]
    if has_counters and match[1] and len(match[1]) != len(goal):
        raise InputError(f"there are {len(match[1])} lights but {len(goal)} counters")
    states = "unbounded" if has_counters else 2
    return {"kind": "flip", "states": states, "lights": [0] * len(goal), "buttons": buttons, "goal": goal}


def _machines(text: str, has_counters: bool) -> Entries:
    for number, line in numbered_lines(text):
        if not line.startswith(("# ", "//")):
            try:
                yield f":{number}", _machine(line, has_counters)
            except InputError as error:
                yield f":{number}", error


def read_lights(text: str, overrides: Overrides) -> Entries:
    return _machines(text, has_counters=False)


def read_counters(text: str, overrides: Overrides) -> Entries:
    return _machines(text, has_counters=True)


def read_presents(text: str, overrides: Overrides) -> Entries:
    shapes: dict[str, list[str]] = {}
    rows: list[str] | None = None
    for number, line in numbered_lines(text):
        if region := re.fullmatch(r"([0-9]{1,9})\s*x\s*([0-9]{1,9})\s*:(.*)", line):
            rows = None
            try:
                yield f":{number}", _region(region, shapes)
            except InputError as error:
                yield f":{number}", error
        elif shape := re.fullmatch(r"([0-9]{1,9}):\s*([.#]*)", line):
            if int(shape[1]) != len(shapes):
                raise InputError(f"shape {len(shapes)} should come next, not {shape[1]}", line=number)
            rows = shapes[str(len(shapes))] = [shape[2]] if shape[2] else []
        elif rows is not None and re.fullmatch(r"[.#]+", line):
            rows.append(line)
        elif not line.startswith(("# ", "//")):
            raise InputError(f"{quoted(line)} is neither part of a shape nor a region like 7x4: 2 1", line=number)


def _region(region: re.Match[str], shapes: dict[str, list[str]]) -> dict[str, Any]:
    counts = _numbers(region[3])
    if len(counts) != len(shapes):
        raise InputError(f"there are {len(counts)} counts for {len(shapes)} shapes")
    pieces = [
        {"name": name, "shape": rows, "count": count}
        for (name, rows), count in zip(shapes.items(), counts, strict=True)
    ]
    return {"kind": "tiling", "size": [int(region[2]), int(region[1])], "goal": "pack", "pieces": pieces}
