"""Tells a file's format from its content and its suffix."""

from __future__ import annotations

import os
import re

from ..core.errors import Advice, InputError
from .decoding import PACKED_SUFFIXES

FORMATS = (
    "toml",
    "json",
    "grid",
    "tatham",
    "merlin",
    "dlx",
    "matrix",
    "cnf",
    "wcnf",
    "burrtools",
    "checks",
    "alist",
    "mtx",
    "dem",
    "aoc-lights",
    "aoc-counters",
    "aoc-presents",
)
PASTED_FORMATS = ("grid", "matrix", "checks")
SUFFIXES = {
    ".toml": "toml",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".dlx": "dlx",
    ".cnf": "cnf",
    ".xcnf": "cnf",
    ".wcnf": "wcnf",
    ".xmpuzzle": "burrtools",
    ".alist": "alist",
    ".mtx": "mtx",
    ".dem": "dem",
}
UNTELLING_SUFFIXES = (".txt", ".csv", ".tsv")
IS_A_CIRCUIT = "this is a circuit; `stim analyze_errors` writes its error model, which is read as .dem"

GAME_ID = r"[0-9]+(?:x[0-9]+)?[a-z]*(?::[0-9a-fA-F]+(?:,|$)|#)"
GAME_LINK = r"(?:https?://\S*flip(?:\.html)?#|sgtpuzzles:flip:)"
_HEAD = 1 << 16
_COMMENTS = r"(?:[ \t]*(?:(?:#|//).*)?\n)*[ \t]*"


_JSON = re.compile(
    r"(?:(?://.*+|/\*.*?\*/)\s*+)*+(?:\[\s*+)?\{\s*+(?:[\"“”„}]|//|['\u2018]?[A-Za-z_$]\w++['\u2019]?\s*+:)"
)
_YAML = re.compile(
    r"^(?:- )?(?:kind:[ \t]++\S|(?:board|pieces|lights|options):[ \t]*+(?:[|>]-?\n|\n[ \t]*+- ))", re.MULTILINE
)
_FIELD = re.compile(r"^[^\S\n]*+[\"“]?(\w++)[\"”]?[^\S\n]*+=[^\S\n]*+(\"\"\"|'''|[\"'“\[0-9tf])", re.MULTILINE)
_KIND = re.compile(r"^[^\S\n]*+[\"“]?kind[\"”]?[^\S\n]*+=", re.MULTILINE | re.IGNORECASE)
_DIMACS = re.compile(  # comments; and then a header, or any soft clauses and a hard one
    r"(?:c(?:[ \t].*+)?\n\s*+)*+(?:p[ \t]++[xw]?cnf\b|(?:[0-9]++ [-0-9 ]++\n)*+h (?:-?[1-9][0-9]*+ )++0\s)"
)
_ERROR_MODEL = re.compile(
    r"(?:error|detector|shift_detectors)(?:\[[^\]\n]*+\])?\([-+0-9.e, ]*+\)|detector D[0-9]|logical_observable L[0-9]"
    r"|repeat [0-9]++ *+\{"
)
_BOARDS = {"board", "size", "lights", "pieces", "options", "matrix", "coins"}


def _is_nearly_toml(text: str) -> bool:
    """One assignment of a list is a pasted board. Any more would be lost if this were read as one."""
    if "=" not in text:
        return False
    fields = _FIELD.findall(text[:_HEAD])
    names = {name.lower() for name, _ in fields}
    has_block = any(len(start) == 3 for _, start in fields)
    return bool(_KIND.search(text) or (names & _BOARDS and (len(names) > 1 or has_block)))


def suffix_of(name: str) -> str:
    """In lower case, and without that of its packing: `A.WCNF.gz` gives `.wcnf`."""
    stem, suffix = os.path.splitext(name.lower())
    return os.path.splitext(stem)[1] if suffix in PACKED_SUFFIXES else suffix


def detect(text: str, suffix: str) -> str:
    if suffix in SUFFIXES:
        return SUFFIXES[suffix]
    head = text[:_HEAD].lstrip()
    if suffix in (".yaml", ".yml") or (_YAML.search(head) and not head.startswith(("{", "["))):
        raise InputError('this is YAML, which is not read; write it as TOML or JSON, such as kind = "flip"')
    if suffix == ".stim":
        raise InputError(IS_A_CIRCUIT)
    if head[:14].lower() == "%%matrixmarket":
        return "mtx"
    if _JSON.match(head):
        return "json"
    if re.match(r"<(\?xml|puzzle|!)", head):
        return "burrtools"
    if _DIMACS.match(text.lstrip()):
        return "cnf"
    if _is_nearly_toml(text):
        return "toml"
    first = head[re.match(_COMMENTS, head).end() :]  # type: ignore[union-attr]
    if _ERROR_MODEL.match(first):
        return "dem"
    if _reads_as_alist(text):
        return "alist"
    if re.match(f"{GAME_LINK}|SAVEFILE:", first):
        return "tatham"
    if re.match(GAME_ID, first, re.MULTILINE) and not re.fullmatch(r"[01x#*._~-]*", first.partition("\n")[0].strip()):
        return "tatham"
    if machine := re.match(r"(\[[.#]+\])?(?:[ \t]*\([0-9, ]*\))+[ \t]*(\{)?", first):
        if machine[1] and machine[2]:
            raise InputError(
                "these machines have lights and counters"
                + Advice("; choose with --format aoc-lights or --format aoc-counters", "format")
            )
        if machine[1] or machine[2]:
            return "aoc-lights" if machine[1] else "aoc-counters"
    if re.match(r"[0-9]+:\s*[.#]", first) and re.search(r"(?m)^[0-9]+ ?x ?[0-9]+ ?:|^0:[ \t]*$", text):
        return "aoc-presents"
    if re.fullmatch(r"(?:[ \t]*[*~](?:[ \t]*[*~]){2}[ \t]*\n){3}\s*[0-9][0-9 ]*\s*", head):
        return "merlin"
    return "dlx" if _reads_as_dlx(head) else "grid"


def _reads_as_alist(text: str) -> bool:
    """Two lines of two numbers, and then two lists of weights that fit them. No board has such rows."""
    header = re.match(
        r"\s*+([0-9]{1,7})[ \t]++([0-9]{1,7})[ \t]*+\n\s*+[0-9]++[ \t]++[0-9]++[ \t]*+\n" + 2 * r"\s*+([0-9 \t]++)\n",
        text,
    )
    if not header or (header[1], header[2]) == ("2", "2"):
        return False
    return (len(header[3].split()), len(header[4].split())) == (int(header[1]), int(header[2]))


def _reads_as_dlx(head: str) -> bool:
    """A line of different names, and then lines of those names."""
    lines = [
        line.split() for line in head.split("\n")[:200] if line.strip() and not line.lstrip().startswith(("|", "//"))
    ]
    if len(lines) < 2:
        return False
    names = [word.rpartition("|")[2] for word in lines[0] if word != "|"]
    used = {word.partition(":")[0] for line in lines[1 : None if len(head) < _HEAD else -1] for word in line}
    used = {word for word in used if not re.fullmatch(r"\|[0-9]+", word)}  # an option's cost
    is_rectangle = all(len(line) == len(lines[0]) for line in lines)
    has_names = any(re.fullmatch(r"[A-Za-z]\w*", name) and name not in "xX" for name in names)
    return has_names and not is_rectangle and len(set(names)) == len(names) and used <= set(names)
