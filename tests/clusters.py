"""A Dask scheduler and its workers, on loopback."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from serving import eventually


@contextmanager
def cluster(folder, workers=2, port=0):
    """Gives the scheduler's address, and the processes: the workers, and last the scheduler."""
    file, quiet = (Path(folder) / "scheduler.json", {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL})
    file.unlink(missing_ok=True)
    local = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        str(file),
    ]
    processes = [subprocess.Popen([sys.executable, "-m", "dask", "scheduler", "--port", str(port), *local], **quiet)]
    try:
        address = json.loads(
            eventually(lambda: file.exists() and (text := file.read_text("utf-8")).endswith("}") and text)
        )["address"]
        command = [
            sys.executable,
            "-m",
            "dask",
            "worker",
            "--nthreads",
            "1",
            "--no-nanny",
            "--memory-limit",
            "0",
            *local,
        ]
        processes += [subprocess.Popen(command, **quiet) for _ in range(workers)]
        yield address, [*processes[1:], processes[0]]
    finally:
        for process in processes:
            process.kill()
            process.wait()
