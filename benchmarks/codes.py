"""The minimum distances of classical codes, quantum codes and error models."""

from __future__ import annotations

import csv
import ctypes
import os
from collections.abc import Iterator
from itertools import count
from time import perf_counter

import numpy as np
from code_families import bivariate_bicycle, quadratic_residue

import xomino
from xomino.algebra import bits, dense
from xomino.backends.native.codes import problems_of
from xomino.render.words import duration

from . import code_table, peers
from .measure import Row, best_of, faster
from .page import DOCS

_PLAIN_SECONDS = 30
_CPSAT_SECONDS = 10
_TWO_GROSS = (12, 12, [(3, 0), (0, 2), (0, 7)], [(0, 3), (1, 0), (2, 0)])
_LENGTH_360 = (30, 6, [(9, 0), (0, 1), (0, 2)], [(0, 3), (25, 0), (26, 0)])


def _plain_clusters(code: xomino.Code, distance: int) -> tuple[str, float]:
    """The baseline's name and time, for a weight that rises on both sides until it finds an operator."""
    has_operator = peers.compiled("plain_clusters.cpp").has_operator
    matrix = [ctypes.c_void_p, ctypes.c_int]
    has_operator.argtypes = [*matrix, *matrix, ctypes.c_int, ctypes.c_int, ctypes.c_double]
    sides = [
        [bits.unpack(dense.packed(rows), code.length) for rows in (side.checks, side.observables)]
        for side in problems_of(peers.model_of(code))
    ]
    started = perf_counter()
    for weight in count(1):
        for checks, logicals in sides:
            left = _PLAIN_SECONDS - (perf_counter() - started)
            matrices = checks.ctypes.data, len(checks), logicals.ctypes.data, len(logicals)
            found = has_operator(*matrices, code.length, weight, left)
            if found < 0:
                return "the plain cluster search, cut off", _PLAIN_SECONDS
            if found:
                assert weight == distance
                return "the plain cluster search", perf_counter() - started
    raise AssertionError


def _cpsat(code: xomino.Code) -> tuple[str, float]:
    result = xomino.solve(code, "cpsat", workers=1, time_limit=_CPSAT_SECONDS)
    return ("CP-SAT", result.seconds) if result.status == "optimal" else ("CP-SAT, cut off", _CPSAT_SECONDS)


def _proving(code: xomino.Code, distance: int, workers: int = 1) -> float:
    def once() -> float:
        result = xomino.solve(code, "native", workers=workers)
        assert (result.status, result.objective) == ("optimal", distance), result
        return result.seconds

    return best_of(once)


def _surface_code(distance: int) -> xomino.Code:
    """The error model of Stim's rotated surface code under circuit noise, with as many rounds as its distance."""
    import stim

    noises = (
        "after_clifford_depolarization",
        "after_reset_flip_probability",
        "before_measure_flip_probability",
        "before_round_data_depolarization",
    )
    circuit = stim.Circuit.generated(
        "surface_code:rotated_memory_z", distance=distance, rounds=distance, **dict.fromkeys(noises, 0.001)
    )
    return xomino.loads(str(circuit.detector_error_model()), format="dem")


def distances() -> Iterator[Row]:
    """The distance of a code"""
    quantum = [("[[288, 12, 18]]", bivariate_bicycle(*_TWO_GROSS), 18)]
    if "XOMINO_CODES" in os.environ:
        [entry] = (each for each in code_table.read(os.environ["XOMINO_CODES"]) if (each["n"], each["k"]) == (180, 18))
        quantum.insert(0, ("[[180, 18, 14]]", code_table.code_of(entry), 14))
    for name, code, distance in quantum:
        ours = _proving(code, distance)
        yield faster(name, ours, *_plain_clusters(code, distance), 10)
        yield faster(name, ours, *_cpsat(code), 10)
    for length, distance in ((89, 17), (97, 15), (103, 19)):
        seconds = _proving(quadratic_residue(length), distance)
        yield Row(f"the quadratic residue code of length {length}", duration(seconds), is_met=seconds < 30)
    for distance in (5, 7):
        model = _surface_code(distance)
        work = f"the surface code's error model, distance {distance} ({model.length:,} errors)"
        yield faster(work, _proving(model, distance), *_cpsat(model), 10)
    open_code = bivariate_bicycle(*_LENGTH_360)
    alone = _proving(open_code, 24)
    yield Row("[[360, 12, 24]]", duration(alone), is_met=alone < 3600)
    yield faster("[[360, 12, 24]] on two workers", _proving(open_code, 24, 2), "one worker", alone, 1.8)


def table_of_codes() -> Iterator[Row]:
    """A table of quantum codes"""
    with (DOCS / "distances.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    seconds = np.array([float(row["seconds"]) for row in rows if row["at_least"] == row["at_most"]])
    for limit in (1, 60):
        proved = int((seconds <= limit).sum())
        yield Row(f"distances proved within {limit} s each", f"{proved} of {len(rows)}")
