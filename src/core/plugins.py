"""Entry points: the one place where code is imported by its name."""

from __future__ import annotations

from importlib import import_module
from typing import Any


def load(target: str) -> Any:
    """What `module:name` stands for."""
    module, _, name = target.partition(":")
    found = import_module(module)
    return getattr(found, name) if name else found


def entry_points(group: str) -> dict[str, str]:
    """What installed packages have registered. Reading that takes longer than most solves, so ask for it last."""
    from importlib import metadata

    return {entry.name: entry.value for entry in metadata.entry_points(group=group)}


def version_of(package: str) -> str:
    from importlib import metadata

    return metadata.version(package)
