"""An .xmpuzzle file as tilings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np

from ...core import caps
from ...core.errors import InputError, quoted
from ...core.fields import plain
from ...core.puzzle import Puzzle
from ...puzzles.tiling.layout import Layout
from ...puzzles.tiling.puzzle import Tiling
from ...puzzles.tiling.replay import likeness_of, mirror_image, orientations_of
from ...puzzles.tiling.sliding import SHARED_GROUP
from ..entry import Entries, Overrides
from ..migrations import settled
from .spaces import LETTERS, SPACES, Space

_NOTE = "From BurrTools. Whether the pieces can be taken apart is not checked, unless you ask to disassemble."
_NOTE_WITHOUT_SLIDING = "From BurrTools. On this grid, whether the pieces can be taken apart is not checked."


def _parsed(text: str) -> Element:
    """The tree, without saved solutions. No entity is expanded, since no document type is let in."""
    parser, builder = expat.ParserCreate("utf-8"), TreeBuilder()
    depth = elements = 0
    skipped_from = 0  # the depth of the element that is being skipped, or 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, elements, skipped_from
        depth += 1
        caps.enforce(depth, caps.NESTING, f"levels of nested elements at line {parser.CurrentLineNumber}")
        if not skipped_from and tag in ("solutions", "assembler"):
            skipped_from = depth
        if not skipped_from:
            elements += 1
            caps.enforce(elements, caps.XML_ELEMENTS, "elements")
            builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth, skipped_from
        if not skipped_from:
            builder.end(tag)
        if depth == skipped_from:
            skipped_from = 0
        depth -= 1

    def refuse(*_: Any) -> None:
        raise InputError("XML with a DOCTYPE or entities is not read", line=parser.CurrentLineNumber)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler, parser.StartDoctypeDeclHandler = start, end, refuse
    parser.CharacterDataHandler = lambda data: None if skipped_from else builder.data(data)
    try:
        parser.Parse(text.lstrip().encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise InputError(
            f"bad XML: {expat.ErrorString(error.code)}", code="syntax", line=error.lineno, column=error.offset + 1
        ) from None
    return builder.close()


def read(text: str, overrides: Overrides) -> Entries:
    root = _parsed(text)
    if root.tag != "puzzle" or root.get("version") not in ("1", "2"):
        raise InputError("this is no BurrTools puzzle of version 1 or 2")
    number = next((each.get("type", "0") for each in root.findall("gridType")), "0")
    if number not in SPACES:
        raise InputError(f"its grid is of the unknown type {quoted(number)}; BurrTools has 0 to 4", "gridType")
    shapes, has_colors = root.findall("shapes/voxel"), root.find("colors/color") is not None
    problems = root.findall("problems/problem")
    for index, problem in enumerate(problems):
        label = f"[{index}]" if len(problems) > 1 else ""
        try:
            # The format defines what its colors and shapes mean, so each has just its literal reading.
            yield label, settled(_problem(problem, shapes, SPACES[number], has_colors)).to_dict()
        except InputError as error:
            yield label, error


def _number(element: Element, name: str) -> int:
    value = element.get(name, "")
    if not re.fullmatch(r"[0-9]{1,10}", value):
        raise InputError(f"{name} should be a whole number, but is {quoted(value)}", f"<{element.tag}>")
    return int(value)


def _letter(color: int, space: Space, place: str) -> str:
    if color >= len(LETTERS):
        raise InputError(f"color {color} is above {len(LETTERS) - 1}", place)
    return space.letters[color]


def _voxel(
    shapes: list[Element], index: int, space: Space, has_colors: bool
) -> tuple[list[list[list[str]]], list[list[int]]]:
    """The shape's layers, and the positions of its variable cells."""
    place = f"shape {index}"
    if index >= len(shapes):
        raise InputError("there is no such shape", place)
    x, y, z = (_number(shapes[index], axis) for axis in "xyz")
    caps.enforce(max(x, 1) * max(y, 1) * max(z, 1), caps.CELLS, "cells", place)
    content = shapes[index].text or ""
    if stray := re.search(r"[^_#+0-9]|^[0-9]|[0-9]{3}", content):
        raise InputError(f"{quoted(stray[0])} has no meaning in a shape", place)
    if (given := sum(map(content.count, "_#+"))) != x * y * z:
        raise InputError(f"it has {given:,} cells, not {x}×{y}×{z}", place)
    voxels = zip(product(range(z), range(y), range(x)), re.findall(r"([_#+])([0-9]*)", content), strict=True)
    cells = {at: voxel for (k, j, i), voxel in voxels if (at := space.place(i, j, k)) is not None}
    if not cells:
        return [], []
    positions = np.array(list(cells))
    positions -= positions.min(axis=0, initial=0)
    box = np.full(positions.max(axis=0) + 1, ".")
    letters = []
    for state, color in cells.values():
        number = int(color) if color and has_colors else 0
        letters.append("." if state == "_" else _letter(number, space, place))
    box[tuple(positions.T)] = letters
    return box.tolist(), positions[[state == "+" for state, _ in cells.values()]].tolist()


def _problem(problem: Element, shapes: list[Element], space: Space, has_colors: bool) -> dict[str, Any]:
    result = problem.find("result")
    if result is None or _number(result, "id") >= len(shapes):
        raise InputError("the problem has no result shape yet")
    board, optional = _voxel(shapes, _number(result, "id"), space, has_colors)
    pieces: list[dict[str, Any]] = []
    names: set[str] = set()
    cells = 0
    for entry in problem.findall("shapes/shape"):
        index = _number(entry, "id")
        layers, variable = _voxel(shapes, index, space, has_colors)
        cells += len(shapes[index].text or "")
        caps.enforce(cells, caps.XML_PIECE_CELLS, "cells in the pieces")
        if variable:
            raise InputError("a piece cannot have variable cells", f"shape {index}")
        count: int | list[int] = 1
        if "count" in entry.attrib:
            count = _number(entry, "count")
        elif "min" in entry.attrib and "max" in entry.attrib:
            count = [_number(entry, "min"), _number(entry, "max")]
        name = shapes[index].get("name") or f"S{index + 1}"
        name = name if name not in names else f"{name} ({len(pieces) + 1})"
        names.add(name)
        pieces.append({"name": name, "shape": layers, "count": count} | _group(entry, count))
    fields: dict[str, Any] = {
        "kind": "tiling",
        "name": problem.get("name") or None,
        "description": _NOTE if space.grid in ("square", "triangle") else _NOTE_WITHOUT_SLIDING,
        "board": board,
        "pieces": pieces,
    }
    if space.grid != "square":
        fields["grid"] = space.grid
    if optional:
        fields["optional"] = optional
    if has_colors:
        pairs = problem.findall("bitmap/pair")
        fields["matches"] = [
            [_letter(_number(pair, side) + 1, space, "<pair>") for side in ("piece", "result")] for pair in pairs
        ]
    has_ranges = any(isinstance(piece["count"], list) and len(set(piece["count"])) > 1 for piece in pieces)
    if has_ranges and "maxHoles" in problem.attrib:
        fields["max_empty"] = _number(problem, "maxHoles")
    return fields


def _group(entry: Element, count: int | list[int]) -> dict[str, str]:
    """BurrTools can also share a shape's copies among groups, which a tiling cannot state."""
    copies = count if isinstance(count, int) else count[1]
    shares = {each.get("group", "0"): _number(each, "count") for each in entry.findall("group")}
    shares = {group: size for group, size in (shares or {entry.get("group", "0"): copies}).items() if size}
    if not shares.keys() - {"0"}:
        return {}
    is_whole = len(shares) == 1 and sum(shares.values()) >= copies
    return {"group": next(iter(shares)) if is_whole else SHARED_GROUP}


def caveats(puzzle: Puzzle) -> Iterator[str]:
    """Where BurrTools would count other assemblies than `distinct` does."""
    assert isinstance(puzzle, Tiling)
    # On a plain board the pieces would lose their colors.
    cell = puzzle.layout.grid.cell_of_phase(0)
    board = np.full(np.add(cell, 1), ".")
    board[cell] = "a"
    fields = {"kind": "tiling", "board": board.tolist(), "grid": puzzle.grid, "pieces": plain(puzzle.pieces)}
    layout = settled(fields).layout
    if causes := list(_causes_to_differ(layout)):
        yield f"`count --distinct` may differ from BurrTools' assemblies, as {', and '.join(causes)}"


def _causes_to_differ(layout: Layout) -> Iterator[str]:
    pieces = [piece for piece in layout.pieces if piece.most != 0]
    shapes = {likeness_of(piece, layout) for piece in pieces}
    if len(shapes) < len(pieces):
        yield "it tells apart equal shapes that are listed separately"
    if any(len(colorings) > 1 for piece in pieces for colorings in orientations_of(piece, layout).values()):
        yield "it tells apart the orientations of a colored piece that cover the same cells"
    if any(likeness_of(mirror_image(piece, layout), layout) not in shapes for piece in pieces if not piece.least):
        yield "it merges mirror images that leave a chiral piece unused"
