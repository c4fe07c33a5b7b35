"""Takes off what a program or a markup language put round the rows of a board."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from .legend import Legend
from .literals import lines_with_lists
from .parsers import Line, bare_cells

_MARKUP = "[{(\\/;|\"'>+│┃║─━═"
_LATEX = re.compile(r"\\(?:begin|end)\{[a-zA-Z*]{1,20}\}(?:\{[lcr| ]{1,200}\})?|\\hline|\\\[|\\\]|\$")
_PROMPT = re.compile(r"^Out\[\d+\]: ?|^\[1\] (?=\")", re.MULTILINE)
_BLOCK_QUOTE = re.compile(r"(?:> .*+\n?)++\s*+").fullmatch
_ROW_IN_QUOTES = re.compile(r"""\s*+(["'])([^"']*+)\1[\s,;]*+""").fullmatch
_ASSIGNMENT = re.compile(r"\s*+([A-Za-z]\w*+) *+=").match
_BOXES = re.compile(r"\s*+(?:\[[^\[\],]*+\][ ,]*+){2,}+").fullmatch
_BORDER = re.compile(
    r"""\s*+(?:
        \+(?:[-=]++\+)++                                           # +---+---+
      | (?=[^─━═]*+[─━═])[─-╿\s]++                                 # ├───┼───┤
      | \|?(?:\s*+:?-{2,}+:?\s*+\|)++(?:\s*+:?-{2,}+:?)?           # |---|---|
    )\s*+""",
    re.VERBOSE,
).fullmatch
_SHORT_RULE = re.compile(r"\s*+\|?(?:\s*+:?-:?\s*+\|)++(?:\s*+:?-:?)?\s*+").fullmatch
_BARS = dict.fromkeys(map(ord, "│┃║"), "|")


def lines_of(text: str, legend: Legend, place: str | None) -> list[Line]:
    """The lines of a text, a row in each. Those whose markup shows their cells come with them."""
    if not any(mark in text for mark in _MARKUP):
        return [Line(number, line.rstrip(" ")) for number, line in enumerate(text.split("\n"), 1)]
    own = "".join(legend.symbols)
    if ">" not in own and _BLOCK_QUOTE(text):
        text = re.sub(r"(?m)^> ", "", text)
    if "\\" in text and "\\" not in own:
        text = _LATEX.sub("", text)
    lines: Iterable[Line]
    if re.search(r"[\[{(]", text) and not re.search(r"[\[\]{}()]", own):
        lines = (_without_boxes(line, legend) for line in lines_with_lists(_PROMPT.sub("", text), legend, place))
    else:
        lines = (Line(number, line) for number, line in enumerate(text.split("\n"), 1))
    is_one_line = "\n" not in text.strip()
    lines = [row for line in lines for row in _rows_in(line, legend, is_one_line)]
    return lines if re.search(r"[|+─━═]", own) else list(_without_borders(lines, legend))


def _without_boxes(line: Line, legend: Legend) -> Line:
    """`[x][ ][x]` has a box for each cell. In Xomino's own output, only the cells to press have one."""
    if line.is_exact:
        return line
    if _BOXES(line.text):
        cells = bare_cells(re.findall(r"\[(.*?)\]", line.text), legend)
        return line._replace(cells=cells, is_exact=True)
    return line._replace(text=re.sub(r"\[(\S)\]", r" \1 ", line.text))


def _rows_in(line: Line, legend: Legend, is_only_line: bool) -> Iterator[Line]:
    """A row may stand in quotes, and several may share a line: `01/10`, `0 1; 1 0` or LaTeX's `0 & 1 \\\\ 1 & 0`."""
    if line.is_exact:
        yield line
        return
    text = line.text.rstrip(" ")
    quoted = _ROW_IN_QUOTES(text)
    if quoted and quoted[1] not in legend.symbols:
        is_cell_before_empty_ones = len(quoted[2]) == 1 and not text.endswith(quoted[1])  # "x",,
        if not is_cell_before_empty_ones:
            text = quoted[2]
    if "\\\\" in text and "\\" not in legend.symbols:
        if assignment := _ASSIGNMENT(text):
            yield Line(line.number, f"{assignment[1]} =")
            text = text[assignment.end() :]
        yield from (Line(line.number, row.strip()) for row in text.split("\\\\") if row.strip())
    elif rows := _split(text, legend, is_only_line):
        yield from (Line(line.number, row) for row in rows)
        yield Line(line.number, "", is_exact=True)
    else:
        yield Line(line.number, text)


def _split(text: str, legend: Legend, is_only_line: bool) -> list[str]:
    """The rows of a board that is typed in one line; none if the line is anything else."""
    if "/" in text and "/" not in legend.symbols:
        is_comment = text.lstrip().startswith("/")
        has_only_cells = legend.strangers(text) <= {"/", ","}
        if is_only_line or (has_only_cells and not is_comment):
            rows = text.rstrip(" /").split("/")
            return rows if legend.by_column else [row.strip() for row in rows]
    elif is_only_line and ";" in text and ";" not in legend.symbols:
        rows = [row.strip() for row in text.strip(" ;").split(";")]
        has_decimal_commas = all(re.fullmatch(r"[0-9]+,00+", row) for row in rows)
        if all(" " in row or "," in row for row in rows) and not has_decimal_commas:
            return rows
    return []


def _without_borders(lines: list[Line], legend: Legend) -> Iterator[Line]:
    """A table's rules are left out, and each row between bars is split at them."""
    is_border = [not line.is_exact and _is_border(lines, index, legend) for index, line in enumerate(lines)]
    for index, line in enumerate(lines):
        if is_border[index]:
            continue
        text = line.text.strip()
        if not text.isascii():
            text = text.translate(_BARS)
        if len(text) < 2 or text[0] != "|" or text[-1] != "|":
            yield line
            continue
        is_heading = index + 1 < len(lines) and is_border[index + 1] and "|" in lines[index + 1].text
        cells = bare_cells(text[1:-1].split("|"), legend)
        if len(cells) == 1:  # only a frame
            yield Line(line.number, text[1:-1].rstrip())
        elif any(cells) or not is_heading:  # Markdown needs a heading, so people leave it blank
            yield Line(line.number, text, cells, is_exact=True, is_heading=is_heading)


def _is_border(lines: list[Line], index: int, legend: Legend) -> bool:
    """Markdown's shortest rule, `|-|-|`, is one only below a heading: elsewhere it is lights that are off."""
    text = lines[index].text
    if _BORDER(text):
        return True
    if not index or not _SHORT_RULE(text) or (index > 1 and "|" in lines[index - 2].text):
        return False
    heading = [cell.strip() for cell in lines[index - 1].text.strip(" |").split("|")]
    return "|" in lines[index - 1].text and (":" in text or not all(cell and legend.knows(cell) for cell in heading))
