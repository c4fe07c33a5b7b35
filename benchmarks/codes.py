"""The minimum distances of classical codes, quantum codes and error models."""

from __future__ import annotations

from collections.abc import Iterator

from code_families import bivariate_bicycle, quadratic_residue

import xomino

from . import code_table, needs
from .measure import best_of, timed
from .peers import codes as peers
from .peers.common import cpsat
from .rows import Peer, Row

_LIMIT = 20  # seconds, for a peer
_GROSS = (12, 6, [(3, 0), (0, 1), (0, 2)], [(0, 3), (1, 0), (2, 0)])
_TWO_GROSS = (12, 12, [(3, 0), (0, 2), (0, 7)], [(0, 3), (1, 0), (2, 0)])
LENGTH_360 = (30, 6, [(9, 0), (0, 1), (0, 2)], [(0, 3), (25, 0), (26, 0)])


def proving(code: xomino.Code, distance: int, workers: int = 1) -> float:
    def once() -> float:
        result = xomino.solve(code, "native", workers=workers)
        assert (result.status, result.objective) == ("optimal", distance), result
        return result.seconds

    return best_of(once)


def quantum_codes() -> Iterator[Row]:
    """Quantum codes"""
    needs.programs("dist_m4ri")
    [path] = needs.files("XOMINO_CODES")
    table = code_table.read(path)

    gross, work = bivariate_bicycle(*_GROSS), "the distance of the gross code, [[144, 12, 12]]"
    ours = proving(gross, 12)
    yield Row(work, ours, peers.dist_m4ri(gross, 12, _LIMIT, is_bicycle=True), 10)
    yield Row(work, ours, cpsat(gross, 10), 10)
    [entry] = (each for each in table if (each["n"], each["k"]) == (180, 18))
    code, work = code_table.code_of(entry), "the distance of a [[180, 18, 14]] code"
    ours = proving(code, 14)
    yield Row(work, ours, peers.dist_m4ri(code, 14, _LIMIT), 10)
    yield Row(work, ours, peers.plain_clusters(code, 14, 2 * _LIMIT), 10)
    for name, polynomials, distance in (("[[288, 12, 18]]", _TWO_GROSS, 18), ("[[360, 12, 24]]", LENGTH_360, 24)):
        code = bivariate_bicycle(*polynomials)
        peer = peers.dist_m4ri(code, distance, _LIMIT, is_bicycle=True)
        yield Row(f"the distance of a {name} code", proving(code, distance), peer, 5)

    listed = [(code_table.code_of(entry), entry["listed_distance"]) for entry in table]
    results = [(xomino.solve(code, "native", workers=1, time_limit=1), distance) for code, distance in listed]
    proved = [result.objective == distance for result, distance in results if result.status == "optimal"]
    assert all(proved)
    peer = Peer("dist-m4ri", sum(not peers.dist_m4ri(code, distance, 1).is_cut_off for code, distance in listed))
    yield Row(f"distances proved within 1 s each, in a table of {len(table)} codes", len(proved), peer, 1, "count")


def classical_codes() -> Iterator[Row]:
    """Classical codes"""
    needs.programs("gap")
    for length, distance in ((47, 11), (103, 19)):
        work = f"the distance of the quadratic residue code [{length}, {length // 2 + 1}, {distance}]"
        yield Row(work, proving(quadratic_residue(length), distance), peers.guava(length, distance, _LIMIT), 10)


def error_models() -> Iterator[Row]:
    """Error models"""
    import stim

    needs.programs("dist_m4ri")
    noises = (
        "after_clifford_depolarization",
        "after_reset_flip_probability",
        "before_measure_flip_probability",
        "before_round_data_depolarization",
    )
    for distance in (5, 7):
        circuit = stim.Circuit.generated(
            "surface_code:rotated_memory_z", distance=distance, rounds=distance, **dict.fromkeys(noises, 0.001)
        )
        model = circuit.detector_error_model()
        code = xomino.loads(str(model), format="dem")
        work = f"the surface code of distance {distance}, with {code.length:,} errors"
        ours = proving(code, distance)
        yield Row(work, ours, peers.dist_m4ri(code, distance, _LIMIT), 10)
        assert len(model.shortest_graphlike_error()) == distance
        yield Row(work, ours, Peer("Stim's search among graphlike errors", timed(model.shortest_graphlike_error)))
