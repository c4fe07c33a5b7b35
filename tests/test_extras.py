"""Without an optional dependency, the command names the extra that brings it."""

import subprocess
import sys
import tomllib

import pytest
from conftest import ROOT

BOARD = "problems/flip/classic-5x5.toml"


@pytest.mark.parametrize(
    ("extra", "module", "arguments"),
    [
        ("cryptominisat", "pycryptosat", [BOARD, "--backend", "cryptominisat"]),
        ("dask", "distributed", [BOARD, "--scheduler", "tcp://127.0.0.1:1"]),
        ("stim", "stim", ["model.dem"]),
    ],
)
def test_a_missing_extra_is_named(extra, module, arguments, tmp_path):
    (tmp_path / "model.dem").write_text("error(0.1) D0 L0\nerror(0.1) D0\n")
    code = f"import sys; sys.modules['{module}'] = None; from xomino.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", code, "solve", *arguments], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.returncode == 2
    assert f"extra `{extra}`" in done.stderr
    assert "Traceback" not in done.stderr
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert extras[extra][0].startswith(module)
