"""The first release as a peer. It is built from this repository's history, and runs in a process of its own."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

import xomino

COMMIT = "ab365fb"
_ROOT = Path(__file__).parent.parent


@cache
def _folder() -> Path:
    folder = Path(sys.prefix, f"xomino-{COMMIT}")
    if not folder.exists():
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder]
        commit = subprocess.check_output(["git", "rev-parse", COMMIT], cwd=_ROOT, text=True).strip()
        subprocess.run([*install, f"git+{_ROOT.resolve().as_uri()}@{commit}"], check=True)
    return folder


def result(command: str, puzzle: xomino.Puzzle, limit: float) -> dict[str, Any]:
    """Of `solve` or `count`, on one worker."""
    arguments = [command, "-", "--json", "--workers", "1", "--time-limit", str(limit)]
    done = subprocess.run(
        [sys.executable, "-m", "xomino", *arguments],
        input=json.dumps(puzzle.to_dict()),
        env=os.environ | {"PYTHONPATH": str(_folder())},
        capture_output=True,
        text=True,
        check=False,
    )
    return json.loads(done.stdout)
