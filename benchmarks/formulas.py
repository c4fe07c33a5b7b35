"""Counts of formulas."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import xomino

from .measure import COMMAND, running, timed
from .rows import Peer, Row


def random_3cnf(variables: int, clauses: int, seed: int) -> list[list[int]]:
    random = Random(seed)
    triples = (random.sample(range(1, variables + 1), 3) for _ in range(clauses))
    return [[random.choice([-1, 1]) * variable for variable in triple] for triple in triples]


def ganak_alone(variables: int, clauses: list[list[int]]) -> int:
    from pyganak import Counter

    counter = Counter()
    counter.new_vars(variables)
    counter.add_clauses(clauses)
    return int(counter.count())


def formulas() -> Iterator[Row]:
    """Formulas"""
    instances = [random_3cnf(60, 180, seed) for seed in range(5)]
    ours = peer = 0.0
    for clauses in instances:
        formula = xomino.Formula(variables=60, clauses=clauses)
        assert xomino.count(formula, workers=1).count == ganak_alone(60, clauses)
        ours += timed(lambda formula=formula: xomino.count(formula, workers=1))
        peer += timed(lambda clauses=clauses: ganak_alone(60, clauses))
    work = "counting random 3-CNF of 60 variables and 180 clauses"
    yield Row(f"{work}: five formulas", ours, Peer("Ganak", peer), 1 / 1.5)

    script = f"import pyganak; c = pyganak.Counter(); c.new_vars(60); c.add_clauses({instances[0]}); print(c.count())"
    with TemporaryDirectory() as folder:
        path = Path(folder, "random.cnf")
        path.write_text("p cnf 60 180\n" + "".join(f"{a} {b} {c} 0\n" for a, b, c in instances[0]), "utf-8")
        ours = running([*COMMAND, "count", path, "--workers", 1])
    peer = running([sys.executable, "-c", script])
    yield Row("one of them, as a whole command", ours, Peer("a script that imports Ganak", peer), 1 / 1.5)
