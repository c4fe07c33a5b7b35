"""Boards pasted with nothing around them but, perhaps, titles. Blank lines stand between boards."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..core.errors import InputError
from ..pictures.cutting import visible
from ..pictures.legend import FREE, NUMBERS, Legend, legend_of
from ..puzzles.flip.game import symbols_of
from .entry import Entries, Overrides

Block = list[tuple[int, str]]  # lines with their numbers
Board = tuple[str | None, Block]  # with its title

_SEPARATOR = re.compile(r"\s*[,;|\t&]\s*")
_NOT_A_LINE = re.compile(r"\s*(```.*|~~~[a-z]+|sep=.)\s*")
_TABLE_RULE = re.compile(r"[\s|:]*--[\s|:-]*\|[\s|:-]*")
_CODE = re.compile(r"\s*(\\|\$|[\w.]*\(\s*\[|\w+\s*=\s*[\w.(]*[\[\\]|.*\][\s,]*dtype=)")


def read(text: str, overrides: Overrides) -> Entries:
    states = overrides.get("states", 2)
    legend = legend_of(states if isinstance(states, int) and states > 1 else 0, symbols_of(overrides.get("symbols")))
    if "pieces" in overrides:
        yield "", _tiling(visible(text))
        return
    boards = list(_boards(visible(text), legend))
    if len(boards) > 1 and not any(title for title, _ in boards[1:]):
        boards = _joined_if_one(boards, text, overrides.get("size", (None,))[0])
    for title, rows in boards:
        fields: dict[str, Any] = {"kind": "flip", "name": title, "board": _text(rows)}
        if "key" in overrides or (not legend.own_symbols and re.fullmatch(r"[HT\s,;|\"\[\]]*", fields["board"])):
            fields["kind"] = "coins"
        yield f":{rows[0][0]}" if len(boards) > 1 else "", fields


def _joined_if_one(boards: list[Board], text: str, height: int | None) -> list[Board]:
    """An empty row may stand between boards, or have strayed into one."""
    rows, heights = [row for _, own in boards for row in own], {len(own) for _, own in boards}
    if height == len(rows):
        return [(boards[0][0], rows)]
    is_sheet = re.search(r"(?m)^[,;\t]+\n[^\n]*\w", text.lstrip(",;\t\n"))
    widths = {len(re.sub(r"[a-zA-Z]+", "1", own[0][1]).strip()) for _, own in boards}
    is_doubtful = len(widths) == 1 and (1 in heights or (is_sheet and len(heights) > 1))
    if height is None and is_doubtful and not re.search(r"\],? *\[.*\]\]", rows[0][1]):
        raise InputError(
            f"the empty rows make this {len(boards)} boards, but it could be one; if so, give --size "
            f"{len(rows)}xCOLUMNS, and if not, give their size or put a title above each"
        )
    return boards


def _tiling(text: str) -> dict[str, Any]:
    """Blank lines stand between layers. Letters in the first line alone are a title or a header, and no colors."""
    first, _, rest = text.lstrip("\n").partition("\n")
    letters = [set(re.findall(r"[^\W\d_xX]", re.sub("(?i)true|false", "", part))) for part in (first, rest)]
    if rest.strip() and ((len(letters[0]) > 1 and not letters[1]) or re.search(r"[^\W\d_]{2,} +\w{2,}", first)):
        return {"kind": "tiling", "name": first.strip(' \t,;"#/%|')[:200], "board": rest}
    return {"kind": "tiling", "board": text}


def presses_in(text: str) -> str:
    """A typed answer without its title or labels. An empty cell of a spreadsheet is no press."""
    text = re.sub(r"(?m)(?<=[,;])(?=[,;]|$)|^(?=[,;])", "0", text) if re.search(r"(?m)^[,;]|[,;]{2}", text) else text
    return "\n\n".join(_text(rows) for _, rows in _boards(visible(text), NUMBERS))


def _text(rows: Block) -> str:
    return "\n".join(line for _, line in rows)


def _blocks(text: str) -> Iterator[Block]:
    block: Block = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip(' \t,;"') and not _NOT_A_LINE.fullmatch(line):
            block.append((number, line))
        elif block:
            yield block
            block = []
    if block:
        yield block


def _boards(text: str, legend: Legend) -> Iterator[Board]:
    title, first, has_board = None, None, False
    for block in _blocks(text):
        first = first or block
        width = len(_words(block[-1][1])) if len(block) > 1 and len(block[-1][1]) <= 1000 else 0
        titles = next((i for i, (_, line) in enumerate(block) if not _is_title(line, legend, width)), len(block))
        if titles and title is None:
            title = block[0][1].strip(' \t,;"#/%|')[:200] or None
        if titles < len(block):
            yield title, _without_labels(block[titles:], legend)
            title, has_board = None, True
    if first and not has_board:  # reading it as a board will say what is wrong with it
        yield None, first


def _words(line: str) -> list[str]:
    return [word for word in re.split(r"[\s,;|&\"'\[\]]+", line) if word]


def _is_title(line: str, legend: Legend, width: int) -> bool:
    """Words, of which less than half could be cells. A row with a slip in it is no title, so that it is refused."""
    if len(line) > 1000 or _CODE.match(line):
        return False
    if re.fullmatch(r"\s*[2-9][0-9]*\s*[x×]\s*[0-9]+[\s,;]*", line) and legend.limit == 2:
        return True
    if not any(set(word.lower()) - set("ox") for word in re.findall(r"[^\W\d_]{2,}", line)):
        return False
    if line.lstrip().startswith(("# ", "//", "%")) and len(re.findall(r"[^\W\d_]{2,}", line)) > line.count("#") - 3:
        return True
    words = _words(line)
    cells = sum(legend.value(word) >= FREE for word in words)
    if cells and (len(words) == width or any(legend.value(field) >= FREE for field in _SEPARATOR.split(line.strip()))):
        return False
    if cells > 1 and 2 * cells >= len(words):
        return False
    if any(legend.value(word) >= FREE for word in words if len(word) > 1 and not word.isdecimal()):
        return 2 * cells < len(words)
    return 2 * sum(legend.value(cell) >= FREE for cell in "".join(words)) < len("".join(words))


def _without_labels(rows: Block, legend: Legend) -> Block:
    """Drops a table's header, and its first column too if the header leaves that one blank."""
    if len(rows) < 2 or len(rows[0][1]) > 10_000:
        return rows
    is_markdown = bool(_TABLE_RULE.fullmatch(rows[1][1]))
    labels = _SEPARATOR.split(rows[0][1].strip(" ").removeprefix("|").removesuffix("|").strip(" ").replace('"', ""))
    has_corner = len(labels) > 2 and not labels[0] and all(labels[1:])
    names = labels[has_corner:]
    counts = any(names == [str(start + i) for i in range(len(names))] for start in (0, 1)) and len(names) > 1
    are_no_cells = len(set(names)) == len(names) > 1 and all(
        legend.value(name) < FREE and re.search(r"[^\W\d]", name) for name in names
    )
    if counts and is_markdown and not has_corner and legend.value(names[-1]) >= 0 and len(names) > 2:
        raise InputError(
            "the table's header could be labels or a row of the board; leave it blank", f"line {rows[0][0]}"
        )
    if not are_no_cells and not (counts and (has_corner or (is_markdown and len(names) > 2))):
        return rows
    body = rows[1 + is_markdown :]
    if not has_corner:
        return body or rows
    cut = [(number, re.split(r"[,;|\t]", line.lstrip(" ").removeprefix("|"), maxsplit=1)) for number, line in body]
    if not body or not all(len(parts) == 2 and parts[0].strip() for _, parts in cut):
        return rows
    return [(number, "|" * parts[1].rstrip().endswith("|") + parts[1]) for number, parts in cut]
