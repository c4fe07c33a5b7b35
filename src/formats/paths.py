"""Finds the files that a path stands for: a file, a folder, a pattern, or one of the bundled files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from glob import glob
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError
from .detect import SUFFIXES, UNTELLING_SUFFIXES, suffix_of


class FoundFile(NamedTuple):
    path: Path
    name: str  # as results and messages show it


def bundled_root() -> Path:
    """The folder that holds `problems/` and `examples/`: the package if it is installed, and else the checkout."""
    package = Path(__file__).resolve().parent.parent
    return package if (package / "problems").is_dir() else package.parent


def files_behind(name: str) -> Iterator[FoundFile | InputError]:
    """In the order of reading. A folder or a pattern with no files gives an error; a missing file is given as it is."""
    if os.path.exists(name):
        yield from _files_at(name)
    elif "*" in name or "?" in name:  # which the shells of Windows leave to the program
        pattern = os.path.expanduser(name).replace("[", "[[]")
        matches = glob(pattern)
        if not matches and _is_bundled(name):
            matches = glob(pattern, root_dir=bundled_root())
        for match in sorted(matches):
            yield from _files_at(match)
        if not matches:
            yield InputError("no file matches", source=name[:200])
    else:
        yield from _files_at(os.path.expanduser(name))


def _is_bundled(name: str) -> bool:
    parts = Path(name).parts
    return parts[:1] in (("problems",), ("examples",)) and ".." not in parts


def _files_at(name: str) -> Iterator[FoundFile | InputError]:
    path = Path(name)
    if not os.path.exists(name) and _is_bundled(name) and os.path.exists(bundled_root() / name):
        path = bundled_root() / name
    if not os.path.isdir(path):
        yield FoundFile(path, name)
        return
    files = list(_files_in(path))
    if not files:
        yield InputError("the folder holds no problem files", source=name)
    for file in files:
        yield FoundFile(file, os.path.join(name, file.relative_to(path)))


def _files_in(folder: Path) -> Iterator[Path]:
    for directory, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "__")))
        for name in sorted(
            names, key=lambda name: [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]
        ):
            path = Path(directory, name)
            is_problem = suffix_of(name) in (*SUFFIXES, *UNTELLING_SUFFIXES)
            if is_problem and not name.lower().startswith((".", "readme", "license")) and path.is_file():
                yield path
