"""The programs and files that some sections need, and that do not come with Xomino."""

from __future__ import annotations

import os
import shutil
from pathlib import Path


class Missing(Exception):
    """A section cannot be measured on this machine, so it keeps its figures."""


def programs(*names: str) -> None:
    if absent := [name for name in names if not shutil.which(name)]:
        raise Missing(f"{' and '.join(absent)} on the PATH")


def files(variable: str) -> list[Path]:
    """The paths that an environment variable lists."""
    if not os.environ.get(variable):
        raise Missing(f"a path in {variable}")
    return [Path(path) for path in os.environ[variable].split(os.pathsep)]
