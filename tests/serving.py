"""A real server process on loopback, for the tests of the service and the page."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress

import httpx
import numpy as np
import psutil

import xomino
from xomino.puzzles.flip.boards import before

SMALL = {"kind": "flip", "size": [5, 5]}


def endless():
    """A board whose best answer no method can prove in hours."""
    presses = np.random.default_rng(1).integers(0, 2, (159, 159))
    return {"kind": "flip", "board": ["".join(map(str, row)) for row in before(xomino.Flip(size=(159, 159)), presses)]}


def eventually(probe, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def descendants(pid):
    return psutil.Process(pid).children(recursive=True)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def has_ended(pid):
    try:
        return is_gone(psutil.Process(pid))
    except psutil.NoSuchProcess:
        return True


def is_busy(process):
    """Whether it uses a processor just now."""
    try:
        return process.cpu_percent(0.1) > 15
    except psutil.Error:
        return False


def priority_of(process):
    with suppress(psutil.Error):
        return None if is_gone(process) else process.nice()


class Server:
    def __init__(self, folder, *flags, env=None):
        command = [sys.executable, "-m", "xomino", "serve", "--port", "0", "--data", str(folder), *map(str, flags)]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", env=os.environ | (env or {}))
        line = self.process.stderr.readline()
        assert "http://" in line, line + self.process.stderr.read()
        self.url = re.search(r"http://[^/]+", line)[0]
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        self.get, self.delete = self.client.get, self.client.delete

    def post(self, path, headers=None, **body):
        return self.client.post(path, json=body, headers=headers)

    def submit(self, **body):
        response = self.post("/v1/jobs", **body)
        assert response.status_code == 202, response.text
        return response.headers["Location"]

    def wait(self, job, *states):
        return eventually(lambda: view if (view := self.get(job).json())["state"] in states else None)

    def job_workers(self):
        """They are the processes that have lowered their priority."""
        usual = (None, priority_of(psutil.Process(self.process.pid)))
        return [each for each in descendants(self.process.pid) if priority_of(each) not in usual]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.terminate()
        errors = self.process.communicate(timeout=20)[1]
        assert "Traceback" not in errors, errors
