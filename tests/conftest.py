import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from xomino import _kernels

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=45, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(params=_kernels.available_isas())
def isa(request):
    """Runs the test on each instruction path that this machine has."""
    before = _kernels.isa()
    _kernels.use_isa(request.param)
    yield request.param
    _kernels.use_isa(before)


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(tmp_path):
    """Runs the command in a new process, in an empty folder."""

    def run(*arguments, stdin="", env=None):
        command = [sys.executable, "-m", "xomino", *map(str, arguments)]
        done = subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=300, env=env
        )
        assert "Traceback" not in done.stderr, done.stderr
        return Ran(done.returncode, done.stdout, done.stderr)

    return run


CADICAL = pytest.param(
    "dimacs:cadical",
    marks=pytest.mark.skipif(
        not shutil.which("cadical") and not os.environ.get("XOMINO_NEEDS_CADICAL"), reason="cadical is not on the PATH"
    ),
)
GANAK = pytest.param("ganak", marks=pytest.mark.skipif(not find_spec("pyganak"), reason="pyganak has no wheel here"))


def pytest_collection_modifyitems(items):
    """CryptoMiniSat has no wheels for the newest Python."""
    if sys.version_info >= (3, 14) and not find_spec("pycryptosat"):
        for item in items:
            if "cryptominisat" in item.name:
                item.add_marker(pytest.mark.skip(reason="pycryptosat is not installed"))
