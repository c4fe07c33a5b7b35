"""The latest figures, from which the tables are written."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from .rows import Row


@dataclass(frozen=True)
class Section:
    heading: str
    machine: str
    rows: list[Row]


_FILE = Path(__file__).with_name("figures.json")
_SECTIONS = TypeAdapter(dict[str, Section])


def load() -> dict[str, Section]:
    return _SECTIONS.validate_json(_FILE.read_bytes())


def save(sections: dict[str, Section]) -> None:
    _FILE.write_bytes(_SECTIONS.dump_json(sections, indent=1, exclude_defaults=True) + b"\n")
