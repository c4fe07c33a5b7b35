"""The command `xomino`."""

from __future__ import annotations

import gc
import os
import sys


def main() -> None:
    """The entry point. Its imports are inside it, so that Ctrl-C during start-up gives no traceback."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here uses BLAS, and its threads are slow to start
    try:
        gc.disable()  # importing makes no garbage, and collecting then only slows the start
        from . import console

        console.set_up()
        from .commands import app

        gc.freeze()
        gc.set_threshold(20_000)  # one answer is thousands of small tuples, which are freed without a collection
        gc.enable()
        app(prog_name="xomino", windows_expand_args=False)  # which would take --symbols ".*" for a pattern
    except KeyboardInterrupt:
        sys.exit(130)  # session.INTERRUPTED, which may not have been imported yet
