"""DIMACS files: CNF, with the `x` lines of CryptoMiniSat; and weighted CNF, in its old form and in that of 2022."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..core.errors import InputError, quoted
from ..core.numbers import counted
from ..core.remarks import Remarks
from .entry import Entries, Overrides, Remarked, numbered_lines

_HEADER = re.compile(r"p\s+(x?cnf|wcnf)\s+([0-9]{1,30})\s+([0-9]{1,30})(?:\s+([0-9]{1,30}))?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?[0-9]{1,30}")

Lines = list[tuple[int, str]]


@dataclass(frozen=True)
class _Header:
    is_weighted: bool
    variables: int | None = None
    clauses: int | None = None
    top: int | None = None  # a clause of this weight or more is hard


def read(text: str, overrides: Overrides) -> Entries:
    """Without a header, an `h` line shows that the clauses have weights."""
    lines = _content(text)
    return _read(lines, any(line.startswith("h") for _, line in lines))


def read_weighted(text: str, overrides: Overrides) -> Entries:
    return _read(_content(text), True)


def _content(text: str) -> Lines:
    """SATLIB's files end at a line with %."""
    clauses = re.split(r"(?m)^[ \t]*%[ \t]*$", text)[0]
    return [(number, line) for number, line in numbered_lines(clauses) if not line.startswith(("c", "C"))]


def _read(lines: Lines, is_weighted: bool) -> Entries:
    if not lines:
        return
    header = _Header(is_weighted)
    if lines[0][1].startswith(("p", "P")):
        header, lines = _header(*lines[0]), lines[1:]
    fields: dict[str, Any] = {"clauses": [], "xors": [], "soft": []}
    for mark, literals, place in _clauses(lines, header.is_weighted):
        if header.variables is not None and (largest := max(map(abs, literals), default=0)) > header.variables:
            raise InputError(f"there is no variable {largest}, as the header gives {header.variables}", place)
        if isinstance(mark, int) and (header.top is None or mark < header.top):
            fields["soft"].append({"clause": literals, "weight": mark})
        else:
            fields["xors" if mark == "x" else "clauses"].append(literals)
    remarks, found = Remarks(), sum(map(len, fields.values()))
    if header.clauses not in (None, found, found - len(fields["xors"])):
        remarks.warnings.append(f"the file has {counted(found, 'clause')}, but its header says {header.clauses}")
    fields = {name: parts for name, parts in fields.items() if parts or (name == "soft" and header.is_weighted)}
    yield "", Remarked({"kind": "formula", "variables": header.variables, **fields}, remarks)


def _header(number: int, line: str) -> _Header:
    match = _HEADER.fullmatch(line)
    is_weighted = bool(match and match[1].lower() == "wcnf")
    if not match or (match[4] and not is_weighted):
        forms = "`p cnf VARIABLES CLAUSES` or `p wcnf VARIABLES CLAUSES TOP`"
        raise InputError(f"{quoted(line)} is no header; write {forms}", f"line {number}")
    return _Header(is_weighted, int(match[2]), int(match[3]), int(match[4]) if match[4] else None)


def _clauses(lines: Lines, is_weighted: bool) -> Iterator[tuple[str | int, list[int], str]]:
    """Each one's mark (x, h, or a weight), literals and place. A clause ends at 0, and not with its line."""
    mark: str | int | None = None
    literals, place = list[int](), ""
    for number, line in lines:
        place = f"line {number}"
        for word in re.sub(r"^x", "x ", line).split():
            if mark is None and (word == "x" or (word == "h" and is_weighted)):
                mark = word
            elif not _NUMBER.fullmatch(word):
                cure = "; does the clause before it lack its 0?" if mark is not None and word in "xh" else ""
                raise InputError(f"{quoted(word)} is not a whole number{cure}", place)
            elif mark is None and is_weighted:
                if (mark := int(word)) < 0:
                    raise InputError(f"the weight {mark} is negative; a weighted clause starts with its weight", place)
            elif literal := int(word):
                mark = "h" if mark is None else mark
                literals.append(literal)
            else:
                yield "h" if mark is None else mark, literals, place
                mark, literals = None, []
    if mark is not None:
        raise InputError("the last clause does not end with 0; is the file cut short?", place)
