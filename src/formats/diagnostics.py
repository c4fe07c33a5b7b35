"""The usual mistakes in JSON and TOML, in a person's words. A parser's own message says only where it gave up."""

from __future__ import annotations

import json
import re

from ..core.errors import quoted

_CURLY = 'this is a curly quote; type straight ones, ", as a plain text editor does'
_CHARACTERS = {
    **dict.fromkeys("\u201c\u201d\u201e\u2018\u2019", _CURLY),
    **dict.fromkeys("\xa0\u202f\u2007", "this is a no-break space; type a plain space in its place"),
    **dict.fromkeys("\u200b\u2060\ufeff", "here stands an invisible character; delete it"),
    **dict.fromkeys("\uff0c\uff1a\uff1d\u3000", "this is a full-width character; type the plain one"),
    **dict.fromkeys("\u2212\u2013", "this is a dash; type the plain minus, -"),
}
_IN_JSON = {
    r"'": 'JSON has only double quotes, "',
    r"//|/\*|#": "JSON has no comments; TOML has",
    r"True|False|None": "write true, false and null in lower case",
    r"```": "remove the code fence, and any text round it",
    r"[A-Za-z_$]\w*\s*:": "a field's name needs double quotes, \"",
}
_IN_TOML = {
    r"True|False": "write true and false in lower case",
    r"//": "a comment starts with #",
    r"```|``": "remove the code fence, and any text round it",
    r":": "write = between a field's name and its value",
    r",\s*$": "no comma stands after a field's value; give each field a line of its own",
}


def _common_mistake(text: str, position: int, own: dict[str, str]) -> str | None:
    rest = text[position : position + 200].partition("\n")[0]
    if rest[:1] in _CHARACTERS:
        return _CHARACTERS[rest[0]]
    for pattern, words in own.items():
        if re.match(pattern, rest):
            return words
    line = text[text.rfind("\n", 0, position) + 1 : position + len(rest)]
    if re.search(r"\\x[89a-f][0-9a-f]", line):  # as `decoded` shows a byte that is not UTF-8
        return "this line is not in UTF-8; save the file in that encoding"
    return _CURLY.replace("this is", "this line has") if re.search("[\u201c\u201d]", line) else None


def json_mistake(text: str, position: int) -> str | None:
    around = (
        text[max(0, position - 200) : position].rstrip()[-1:]
        + text[position : position + 200].replace(" ", "").replace("\n", "")[:2]
    )
    if re.search(r"^.?,[\]}]", around):
        return "a trailing comma stands before the closing bracket; remove it"
    return _common_mistake(text, position, _IN_JSON)


def toml_mistake(text: str, cause: str, place: str) -> str | None:
    where = re.fullmatch(r"line (\d+), column (\d+)", place)
    lines = text.rstrip("\n").split("\n")
    row = min(int(where[1]), len(lines)) - 1 if where else len(lines) - 1
    line, column = lines[row], int(where[2]) - 1 if where else 0
    if re.match("Cannot (overwrite|declare)|Duplicate", cause):
        key = re.match(r"\s*([\w-]+)\s*=", line)
        return (
            f"the field {quoted(key[1])} is given twice"
            if key and "Duplicate" not in cause
            else "a field is given twice"
        )
    if line[column : column + 1] == "}" and line[:column].rstrip().endswith(","):
        return "a trailing comma stands before the closing brace; remove it"
    if cause == "Invalid value" and re.match(r"(?!True|False)[A-Za-z]", line[column:]):
        return 'a word needs double quotes, "'
    if cause == "Invalid value" and re.match(r"[#.*_~?]+(?:[^ \w]|$)", line[column:]):
        return 'a picture needs double quotes, "; outside them, # starts a comment'
    return _common_mistake(line, column, _IN_TOML)


def line_of_second(key: str, text: str, start: int) -> int:
    """Where a key first comes again in the same JSON object."""
    has_key = [False]  # for each object that is open
    for token in re.compile(r'[{}]|"(?:[^"\\]|\\.)*+"(\s*+:)?').finditer(text, start):
        if token[0] in "{}":
            has_key = [*has_key, False] if token[0] == "{" else has_key[:-1] or [False]
        elif token[1] and json.loads(token[0].removesuffix(token[1])) == key:
            if has_key[-1]:
                return text.count("\n", 0, token.start()) + 1
            has_key[-1] = True
    return text.count("\n", 0, start) + 1
