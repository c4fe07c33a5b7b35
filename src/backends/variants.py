"""A backend's variant: the text after the colon in its name, with an optional word and then NAME=VALUE settings."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from ..core.errors import InputError, quoted


def read_variant(variant: str | None) -> tuple[str | None, dict[str, str]]:
    """The variant's leading word, if it has one, and its settings."""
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
    """The backend's name with its variant, as results show it."""
    parts = [*filter(None, [word]), *(f"{name}={value}" for name, value in settings.items())]
    return f"{family}:{','.join(parts)}" if parts else family


def refuse_reserved(settings: Iterable[str], fragments: Iterable[str]) -> None:
    """Raises `InputError` if a setting's name contains one of the fragments."""
    for name in settings:
        if any(fragment in name.lower() for fragment in fragments):
            cause = f"{name} cannot be set, since Xomino's proofs or its flags for time, seed and workers decide it"
            raise InputError(cause, "backend")


@contextmanager
def silenced() -> Iterator[None]:
    """Discards the process's standard error, where native solvers complain when a parameter is tried out on them."""
    kept = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
