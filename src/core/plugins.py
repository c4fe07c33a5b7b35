"""Entry points: the one place where code is imported by its name."""

from __future__ import annotations

from importlib import import_module
from typing import Any


def load(target: str) -> Any:
    """Imports the object that an entry point names as `module:name`."""
    module, _, name = target.partition(":")
    found = import_module(module)
    return getattr(found, name) if name else found


def entry_points(group: str) -> dict[str, str]:
    """The `module:name` of each plug-in in a group. Reading them takes longer than most solves, so ask last."""
    from importlib import metadata

    return {entry.name: entry.value for entry in metadata.entry_points(group=group)}


def version_of(package: str) -> str:
    from importlib import metadata

    return metadata.version(package)
