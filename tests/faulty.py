"""Backends that go wrong, each in its own way."""

import os
import subprocess
import sys
import time

import numpy as np

from xomino.backends import Backend, Bound, Found, Refuted

ABORTED = "exited with status" if sys.platform == "win32" else "killed by signal 6"


class Faulty(Backend):
    def __init__(self, variant):
        self.name, self.fault = f"faulty:{variant}", variant

    def supports(self, model, task):
        return self.fault != "declines"

    def run(self, model, task, limits, emit):
        if self.fault == "crashes":
            os.abort()
        if self.fault == "raises":
            raise RuntimeError("oops")
        if self.fault == "hoards":
            hoard = []
            while True:
                hoard.append(np.ones(1 << 20))
        if self.fault == "chatters":
            os.write(1, b"c some solvers talk\n")
            emit(Found(np.array([1, 0])))
            emit(Bound(1))
        if self.fault == "lies":
            emit(Found(np.zeros(model.variables, np.int64)))
            emit(Bound(0))
        if self.fault == "refutes":
            emit(Refuted())
        if self.fault in ("boasts", "overshoots"):
            emit(Found(np.array([1, 0])))
            emit(Bound(int(model.costs[0]) + (self.fault == "overshoots")))


def start_a_child(crashes, report):
    """For a worker: starts a process that knows nothing of Xomino."""
    report(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid)
    if crashes:
        os.abort()
    time.sleep(60)
