"""DIMACS files: CNF, with the `x` lines of CryptoMiniSat; and weighted CNF, in its old form and in that of 2022."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..core.errors import InputError, quoted
from ..core.numbers import counted
from ..puzzles.formula.weights import weight_from
from .entry import Entries, Overrides, numbered_lines

_HEADER = re.compile(r"p\s+(x?cnf|wcnf)\s+([0-9]{1,30})\s+([0-9]{1,30})(?:\s+([0-9]{1,30}))?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?[0-9]{1,30}")
_ENDS_A_CLAUSE = re.compile(r"(?:^|[\sx])[-+]?0+$")

# Comments that are part of the question: those of the Model Counting Competition, and of ApproxMC and Arjun.
_SHOW = re.compile(r"c\s+(?:p\s+(show)\b|(ind)(?=\s+[-+]?[0-9]))(.*)", re.IGNORECASE)
_TYPE = re.compile(r"c\s+t\s+(p?)(w?)mc", re.IGNORECASE)
_WEIGHT = re.compile(r"c\s+p\s+weight\b(.*)", re.IGNORECASE)
_MULTIPLIER = re.compile(r"c\s+MUST MULTIPLY BY\b", re.IGNORECASE)

Lines = list[tuple[int, str]]


@dataclass(frozen=True)
class _Header:
    has_weights: bool
    variables: int | None = None
    clauses: int | None = None
    top: int | None = None  # a clause of this weight or more is hard


def read(text: str, overrides: Overrides) -> Entries:
    return _read(text, is_maxsat=False)


def read_weighted(text: str, overrides: Overrides) -> Entries:
    """Under the header `p cnf` this is unweighted MaxSAT: every clause is soft, with weight 1."""
    return _read(text, is_maxsat=True)


def _read(text: str, is_maxsat: bool) -> Entries:
    comments, lines = _comments_and_content(text)
    if not lines:
        return
    header_line = lines[0][0]
    if lines[0][1].startswith(("p", "P")):
        header, lines = _header(*lines[0]), lines[1:]
    else:
        header = _Header(is_maxsat or any(line.startswith("h") for _, line in lines))
        # Only a header's count can tell a clause that goes on in the next line from one that lacks its 0.
        if number := _first_open_line(lines):
            cause = "this line does not end with 0, as each must in a file with no header; is the file cut short?"
            raise InputError(cause, line=number)
    is_unweighted_maxsat = is_maxsat and not header.has_weights

    fields: dict[str, Any] = {"clauses": [], "xors": [], "soft": []}
    for mark, literals, number in _clauses(lines, header.has_weights):
        _check_variables(literals, header, number)
        if is_unweighted_maxsat:
            if mark == "x":
                raise InputError(
                    "every clause of unweighted MaxSAT is soft, and an XOR cannot be", code="syntax", line=number
                )
            fields["soft"].append({"clause": literals, "weight": 1})
        elif isinstance(mark, int) and (header.top is None or mark < header.top):
            fields["soft"].append({"clause": literals, "weight": mark})
        else:
            fields["xors" if mark == "x" else "clauses"].append(literals)
    found = sum(map(len, fields.values()))
    if header.clauses is not None and header.clauses not in (found, found - len(fields["xors"])):
        raise InputError(_miscount(header.clauses, found, lines), code="syntax", line=header_line)

    has_objective = is_maxsat or header.has_weights
    fields = {name: parts for name, parts in fields.items() if parts or (name == "soft" and has_objective)}
    fields |= _question(comments, header) | _weights(comments, header)
    yield "", {"kind": "formula", "variables": header.variables, **fields}


def _comments_and_content(text: str) -> tuple[Lines, Lines]:
    """SATLIB's files end with a line that has %, and then one that has 0."""
    comments: Lines = []
    content: Lines = []
    has_ended = False
    for number, line in numbered_lines(text):
        if line.startswith(("c", "C")):
            comments.append((number, line))
        elif line == "%":
            has_ended = True
        elif not has_ended:
            content.append((number, line))
        elif line != "0":
            raise InputError("this comes after the % that ends the formula; remove one of them", line=number)
    return comments, content


def _first_open_line(lines: Lines) -> int | None:
    return next((number for number, line in lines if not _ENDS_A_CLAUSE.search(line[-32:])), None)


def _miscount(expected: int, found: int, lines: Lines) -> str:
    cause = f"the header says {counted(expected, 'clause')}, but the file has {found:,}"
    if found > expected:
        return f"{cause}; if they all belong, correct the header"
    if number := _first_open_line(lines):
        return f"{cause}; does line {number} lack its 0?"
    return f"{cause}; is it cut short? If not, correct the header"


def _check_variables(literals: list[int], header: _Header, number: int) -> None:
    if header.variables is not None and (largest := max(map(abs, literals), default=0)) > header.variables:
        raise InputError(
            f"there is no variable {largest}, as the header gives {header.variables}", code="syntax", line=number
        )


def _question(comments: Lines, header: _Header) -> dict[str, Any]:
    """The fields that the comments give. Several lines of shown variables add up."""
    shown: dict[str, set[int]] = {}  # under `show`, and under `ind`
    for number, line in comments:
        if _MULTIPLIER.match(line):
            cause = "a count cannot be multiplied; remove this line, and multiply the answer yourself"
            raise InputError(cause, code="syntax", line=number)
        if match := _SHOW.match(line):
            variables = _shown_variables(match[3].split(), number)
            _check_variables(variables, header, number)
            shown.setdefault((match[1] or match[2]).lower(), set()).update(variables)
    if len(shown) > 1 and shown["show"] != shown["ind"]:
        raise InputError("the lines `c p show` and `c ind` name different variables; keep one kind")
    for number, line in comments:
        if (match := _TYPE.fullmatch(line)) and bool(match[1]) != bool(shown):
            cause = "a projected count, but no `c p show` line names its variables"
            if shown:
                cause = "a count over all variables, but other lines show only some; write `c t pmc`"
            raise InputError(f"{quoted(line)} asks for {cause}", line=number)
    return {"show": sorted(set().union(*shown.values()))} if shown else {}


def _weights(comments: Lines, header: _Header) -> dict[str, Any]:
    """The field that the lines `c p weight` give. Under `c t wmc` a count is weighted even if there are none."""
    weights: dict[int, float] = {}
    for number, line in comments:
        if match := _WEIGHT.match(line):
            literal, weight = _weighted_literal(match[1].split(), number)
            _check_variables([literal], header, number)
            if weights.setdefault(literal, weight) != weight:
                raise InputError(f"the literal {literal} already has another weight", code="syntax", line=number)
    is_weighted = bool(weights)
    for number, line in comments:
        if match := _TYPE.fullmatch(line):
            if weights and not match[2]:
                cause = f"{quoted(line)} asks for a plain count, but other lines give weights"
                raise InputError(f"{cause}; write `c t {match[1]}wmc`", line=number)
            is_weighted = is_weighted or bool(match[2])
    return {"weights": weights} if is_weighted else {}


def _weighted_literal(words: list[str], number: int) -> tuple[int, float]:
    if len(words) != 3 or words[2] != "0" or not _NUMBER.fullmatch(words[0]) or not int(words[0]):
        raise InputError("write a weight as `c p weight LITERAL WEIGHT 0`", code="syntax", line=number)
    try:
        return int(words[0]), weight_from(words[1])
    except ValueError as error:
        raise InputError(str(error), code="syntax", line=number) from None


def _shown_variables(words: list[str], number: int) -> list[int]:
    if words[-1:] != ["0"]:
        raise InputError("the shown variables do not end with 0", code="syntax", line=number)
    for word in words[:-1]:
        if not _NUMBER.fullmatch(word) or int(word) < 1:
            raise InputError(f"{quoted(word)} is no variable to show; they count from 1", code="syntax", line=number)
    return list(map(int, words[:-1]))


def _header(number: int, line: str) -> _Header:
    match = _HEADER.fullmatch(line)
    is_weighted = bool(match and match[1].lower() == "wcnf")
    if not match or (match[4] and not is_weighted):
        forms = "`p cnf VARIABLES CLAUSES` or `p wcnf VARIABLES CLAUSES TOP`"
        raise InputError(f"{quoted(line)} is no header; write {forms}", line=number)
    return _Header(is_weighted, int(match[2]), int(match[3]), int(match[4]) if match[4] else None)


def _clauses(lines: Lines, is_weighted: bool) -> Iterator[tuple[str | int, list[int], int]]:
    """Each one's mark (x, h, or a weight), literals and line. A clause ends at 0, and not with its line."""
    mark: str | int | None = None
    literals: list[int] = []
    number = 0
    for number, line in lines:
        for word in re.sub(r"^x", "x ", line).split():
            if mark is None and (word == "x" or (word == "h" and is_weighted)):
                mark = word
            elif not _NUMBER.fullmatch(word):
                cure = "; does the clause before it lack its 0?" if mark is not None and word in "xh" else ""
                raise InputError(f"{quoted(word)} is not a whole number{cure}", code="syntax", line=number)
            elif mark is None and is_weighted:
                mark = int(word)
                if mark < 0:
                    raise InputError(
                        f"the weight {mark} is negative; a weighted clause starts with its weight",
                        code="syntax",
                        line=number,
                    )
            elif literal := int(word):
                mark = "h" if mark is None else mark
                literals.append(literal)
            else:
                yield "h" if mark is None else mark, literals, number
                mark, literals = None, []
    if mark is not None:
        raise InputError("the last clause does not end with 0; is the file cut short?", code="syntax", line=number)
