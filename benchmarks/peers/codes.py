"""Programs that find the distance of a code."""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
from itertools import count, product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from scipy.io import mmwrite
from scipy.sparse import coo_array

import xomino
from xomino.algebra import bits, dense
from xomino.backends.native.codes import problems_of
from xomino.model import Array

from ..rows import Peer, baseline
from .common import command, compiled, model_of

_GAP_START = 5  # seconds, more than it takes


def _sides(code: xomino.Code) -> list[list[Array]]:
    """The checks and the logical operators of each search, as matrices of 0 and 1. A CSS code needs two searches."""
    return [
        [bits.unpack(dense.packed(rows), code.length) for rows in (side.checks, side.observables)]
        for side in problems_of(model_of(code))
    ]


def dist_m4ri(code: xomino.Code, distance: int, limit: float, is_bicycle: bool = False) -> Peer:
    """Its cluster search, on one thread, with its profile of syndromes turned off.

    It is told the distance as an upper bound, so that it need only rule out the lighter words. It finds no symmetry
    itself. Of a bivariate bicycle code it is given one side, and one column of each half to start from.
    """
    sides = _sides(code)[:1] if is_bicycle else _sides(code)
    starts = [["start=0"], [f"start={code.length // 2}"]] if is_bicycle else [[]]
    # Its own time-out would make it give up early, on a forecast.
    settings = f"debug=0 method=2 threads=1 smax=0 timeout=1e9 wmax={distance - 1}".split()
    seconds = 0.0
    for (checks, logicals), start in product(sides, starts):
        with TemporaryDirectory() as folder:
            for name, matrix in (("H", checks), ("L", logicals)):
                mmwrite(Path(folder, f"{name}.mtx"), coo_array(matrix.astype(int)), symmetry="general")
            words = ["dist_m4ri", *settings, *start, f"finH={folder}/H.mtx", f"finL={folder}/L.mtx"]
            run = command("dist-m4ri", words, f"\n{distance} 0 ", limit - seconds)
        seconds += run.figure
        if run.is_cut_off or seconds >= limit:
            return Peer("dist-m4ri", limit, is_cut_off=True)
    return Peer("dist-m4ri", seconds)


def plain_clusters(code: xomino.Code, distance: int, limit: float) -> Peer:
    """The weight rises on both sides until it finds an operator."""
    has_operator = compiled("plain_clusters.cpp").has_operator
    matrix = [ctypes.c_void_p, ctypes.c_int]
    has_operator.argtypes = [*matrix, *matrix, ctypes.c_int, ctypes.c_int, ctypes.c_double]
    name, sides, started = "the plain cluster search", _sides(code), perf_counter()
    for weight in count(1):
        for checks, logicals in sides:
            matrices = checks.ctypes.data, len(checks), logicals.ctypes.data, len(logicals)
            found = has_operator(*matrices, code.length, weight, limit - (perf_counter() - started))
            if found < 0:
                return Peer(name, limit, is_cut_off=True, is_baseline=True)
            if found:
                assert weight == distance
                return baseline(name, perf_counter() - started)
    raise AssertionError


def guava(length: int, distance: int, limit: float) -> Peer:
    """`MinimumWeight` of a quadratic residue code, which it knows to be cyclic. GAP's start-up is left out.

    The code is built from its idempotent, since `QRCode` needs a larger field than GUAVA has.
    """
    script = f"""
        LoadPackage("guava");; n := {length};; x := Indeterminate(GF(2));;
        idempotent := Sum(Set([1 .. n - 1], root -> root ^ 2 mod n), power -> x ^ power) + {int(length % 8 == 1)};;
        code := GeneratorPolCode(Gcd(idempotent, x ^ n - 1), n, GF(2));;
        started := NanosecondsSinceEpoch();; weight := MinimumWeight(code);;
        Print("\\n", weight, " ", NanosecondsSinceEpoch() - started, "\\n"); QUIT;
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # GAP hands the search to another program, so a cut-off must end both.
    with subprocess.Popen(["gap", "-q", "-b", "--quitonbreak"], **pipes, start_new_session=True) as process:
        try:
            weight, nanoseconds = map(int, process.communicate(script, limit + _GAP_START)[0].split()[-2:])
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return Peer("GUAVA", limit, is_cut_off=True)
    assert weight == distance
    return Peer("GUAVA", nanoseconds / 1e9)
