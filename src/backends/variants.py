"""What follows the colon in a backend's name: perhaps a word, and then settings such as `cut=4`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from ..core.errors import InputError, quoted


def read_variant(variant: str | None) -> tuple[str | None, dict[str, str]]:
    words = [word.strip() for word in (variant or "").split(",") if word.strip()]
    first = words.pop(0).lower() if words and "=" not in words[0] else None
    settings = {}
    for word in words:
        name, _, value = (part.strip() for part in word.partition("="))
        if not name or not value:
            raise InputError(f"{quoted(word)} is no setting; write NAME=VALUE", "backend")
        settings[name if "/" in name else name.lower()] = value  # SCIP's paths have capitals
    return first, settings


def full_name(family: str, word: str | None, settings: Mapping[str, str]) -> str:
    parts = [*filter(None, [word]), *(f"{name}={value}" for name, value in settings.items())]
    return f"{family}:{','.join(parts)}" if parts else family


def refuse_reserved(settings: Iterable[str], fragments: Iterable[str]) -> None:
    for name in settings:
        if any(fragment in name.lower() for fragment in fragments):
            cause = f"{name} cannot be set, since Xomino's proofs or its flags for time, seed and workers decide it"
            raise InputError(cause, "backend")


@contextmanager
def silenced() -> Iterator[None]:
    """A solver that is asked about a parameter complains on the standard error of the process itself."""
    kept = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
