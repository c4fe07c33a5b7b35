"""Fits the source to mkdocstrings, which makes the library's reference from it. `mkdocs.yml` names this file."""

from __future__ import annotations

import re
import shutil
from pathlib import Path
from typing import Any

import griffe

ROOT = Path(__file__).parent.parent


def on_startup(**_: Any) -> None:
    """Copies src/ to a folder named after the package, since mkdocstrings finds a package by its folder's name."""
    package = ROOT / "build/reference/xomino"
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(ROOT / "src", package, ignore=shutil.ignore_patterns("*.so", "__pycache__"))


class ForTheSite(griffe.Extension):
    """Rewrites what a docstring says in the way that suits `help`."""

    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring:
            # Griffe shows an example as code under `Examples:`, and takes `Example:` as prose.
            text = re.sub(r"^Example:$", "Examples:", obj.docstring.value, flags=re.MULTILINE)
            obj.docstring.value = re.sub(r"\bdocs/([\w/-]+\.md)", r"[the manual](../\1)", text)
