"""Problem files in TOML and JSON."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ..core import caps
from ..core.errors import InputError, quoted
from ..core.numbers import json_safe
from .diagnostics import json_mistake, line_of_second, toml_mistake
from .entry import Entries, Overrides

_TOO_DEEP = f"lists and tables are nested too deeply; the limit is {caps.NESTING} levels"
_TOO_LONG = "a number has too many digits"
_LONGEST_LIST_ON_A_LINE = 90  # characters
_KEY = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+"""


class _Doubled(Exception):
    """A JSON object has this key twice, of which `json` would silently keep the last."""


def _table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        raise _Doubled(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return table


_DECODER = json.JSONDecoder(object_pairs_hook=_table)


def check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(caps.NESTING + 1):
        level = [item for item in level if isinstance(item, list | dict)]
        if not level:
            return
        level = [item for nest in level for item in (nest.values() if isinstance(nest, dict) else nest)]
    raise InputError(_TOO_DEEP, code="too-large")


def _json_at(text: str, start: int, has_lines: bool = True) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        line = error.lineno if has_lines else None
        cause = json_mistake(text, error.pos) or f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}"
        raise InputError(f"bad JSON: {cause}", code="syntax", line=line, column=error.colno) from None
    except _Doubled as doubled:
        line = line_of_second(doubled.args[0], text, start) if has_lines else None
        raise InputError(f"the field {quoted(doubled.args[0])} is given twice", code="syntax", line=line) from None
    except RecursionError:
        raise InputError(_TOO_DEEP, code="too-large") from None
    except ValueError:
        raise InputError(_TOO_LONG, code="too-large") from None
    if text.count("[", start, end) + text.count("{", start, end) > caps.NESTING:
        check_nesting(value)
    return value, end


def json_values(text: str) -> Iterable[Any]:
    """Each of the JSON values that follow one another in the text."""
    position, blank = 0, re.compile(r"\s*")
    while (position := blank.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        value, position = _json_at(text, position)
        yield value


def read_json(text: str, overrides: Overrides) -> Entries:
    if re.match(r"\s*\{[^\n]*\}[ \t]*\n\s*\S", text):
        yield from read_json_lines(match[0] for match in re.finditer(r".*\n?", text))
        return
    values = list(json_values(text))
    if len(values) == 1 and isinstance(values[0], list):
        values = values[0]
        if values and not any(isinstance(value, dict) for value in values):
            yield "", {"kind": "flip", "board": values}
            return
    elif len(values) == 1:
        yield "", values[0]
        return
    yield from ((f"[{index}]", value) for index, value in enumerate(values))


def read_json_lines(lines: Iterable[str]) -> Entries:
    for number, line in enumerate(lines, 1):
        caps.enforce(len(line), caps.DOCUMENT_BYTES, f"characters or more in line {number}")
        if line := line.strip():
            try:
                value, end = _json_at(line, 0, has_lines=False)
                if end < len(line):
                    raise InputError(
                        "bad JSON: a line holds one problem and nothing else", code="syntax", column=end + 1
                    )
            except InputError as error:
                value = error
            yield f":{number}", value


def read_toml(text: str, overrides: Overrides) -> Entries:
    import tomllib

    # The parser takes quadratic time over a key of many parts.
    if re.search(
        rf"(?:^[ \t]*+\[*+|[{{,])[ \t]*+(?:{_KEY}\.[ \t]*+){{{caps.NESTING},}}+{_KEY}[=\]]", text, re.MULTILINE
    ):
        raise InputError(_TOO_DEEP, code="too-large")
    try:
        fields = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rstrip(")").rpartition(" (at ")
        cause = toml_mistake(text, cause, place) or cause[:1].lower() + cause[1:200]
        where = re.fullmatch(r"line (\d+), column (\d+)", place)  # or else it is the end of the document
        line, column = map(int, where.groups()) if where else (len(text.rstrip("\n").split("\n")), None)
        raise InputError(f"bad TOML: {cause}", code="syntax", line=line, column=column) from None
    except RecursionError:
        raise InputError(_TOO_DEEP, code="too-large") from None
    except ValueError:
        raise InputError(_TOO_LONG, code="too-large") from None
    check_nesting(fields)
    yield "", fields


def write_json(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False) + "\n"


def write_toml(fields: dict[str, Any]) -> str:
    """The fields as a problem file. Tables are inline, so a field that is added at the end belongs to none of them."""
    import tomlkit

    return tomlkit.dumps({name: _laid_out(value) for name, value in json_safe(fields).items()})


def _laid_out(value: Any) -> Any:
    """A field's value for tomlkit: a picture has a line for each row, and a long list has one for each entry."""
    import tomlkit
    from tomlkit.items import String, StringType, Trivia

    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array.multiline(len(array.as_string()) > _LONGEST_LIST_ON_A_LINE)
    if isinstance(value, str) and "\n" in value:
        # TOML drops a line break that follows the quotes. `tomlkit.string` cannot put one there to align the rows.
        rows = [tomlkit.string(row).as_string()[1:-1] for row in value.split("\n")]
        return String(StringType.MLB, value, "\n" + "\n".join(rows), Trivia())
    return _inline(value)


def _inline(value: Any) -> Any:
    """A dictionary as an inline table, and any other value as it is."""
    import tomlkit

    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({name: _inline(entry) for name, entry in value.items()})
    return table
