"""Shares the last and longest step of a proof out, for Dask and for checkpoints.

Every part looks for words below the same light word, which is found beforehand. The partition names that word, each
side's method, and a digest of the symmetries, since all of those decide what falls to which part.
"""

from __future__ import annotations

import json
from dataclasses import replace

import numpy as np

from ....core.errors import BackendError
from ....model import digest_of
from ...protocol import Emit, Limits, Task
from ..searching import LONGEST_SEARCH
from .lightest import LightestWord
from .problem import WordProblem

_LONGEST_WHOLE_STEP = 0.5  # seconds
_SAMPLING_SECONDS = 1.0
_LONGEST_SHARED_SEARCH = 1000 * LONGEST_SEARCH  # a longer one runs whole, where its bound can be seen to rise
_VERSION = 1  # of how the kernels number their work


def split(problems: list[WordProblem], task: Task, parts: int, limits: Limits) -> list[Task]:
    partition = task.partition if _is_current(task.partition, problems, limits) else _partition(problems, limits)
    if partition is None:
        return [task]
    return [replace(task, part=(index, parts), partition=partition) for index in range(parts)]


def run_part(problems: list[WordProblem], offset: int, task: Task, limits: Limits, emit: Emit) -> LightestWord:
    """The search, whose best word is then the lightest of this part, or the one that all parts started from."""
    assert task.part is not None
    plan = json.loads(task.partition)
    search = LightestWord(problems, offset, limits, emit)
    side = search.sides[plan["side"]]
    side.offer(side.problem.word_of(plan["word"]))
    bound = search.weight
    search.use_symmetries()
    if _digest(search) != plan["digest"]:
        raise BackendError("a part would share the search out differently from the others; do all run the same Xomino?")
    for side, name in zip(search.sides, plan["methods"], strict=True):
        for method in side.methods:
            if method.name == name:
                method.search_part(bound, task.part, side, limits)
    return search


def _partition(problems: list[WordProblem], limits: Limits) -> str | None:
    search = LightestWord(problems, 0, limits, lambda _: None)
    search.use_symmetries()
    if search.prove(_LONGEST_WHOLE_STEP):
        return None
    for side in search.sides:
        while search.sample(side, _SAMPLING_SECONDS):
            pass
    methods = [min(side.methods, key=lambda method: method.seconds_to_prove(search.weight)) for side in search.sides]
    if (
        search.best is None
        or max(method.seconds_to_prove(search.weight) for method in methods) > _LONGEST_SHARED_SEARCH
    ):
        return None
    problem, word = search.best
    plan = {
        "side": problems.index(problem),
        "word": np.flatnonzero(word).tolist(),
        "methods": [method.name for method in methods],
        "digest": _digest(search),
    }
    return json.dumps(plan, separators=(",", ":"))


def _is_current(partition: str, problems: list[WordProblem], limits: Limits) -> bool:
    """Whether an earlier run's partition would still mean the same."""
    if not partition.startswith("{"):
        return False
    search = LightestWord(problems, 0, limits, lambda _: None)
    search.use_symmetries()
    return bool(json.loads(partition).get("digest") == _digest(search))


def _digest(search: LightestWord) -> str:
    """NumPy's random numbers order the columns, and it may change them between its versions."""
    facts = [part for side in search.sides for part in (side.checks, side.group)]
    random = np.random.default_rng(0)
    samples = random.permutation(16), random.integers(1 << 10, size=4), (random.random(4) * 1024).astype(np.int64)
    return digest_of([_VERSION, *samples, *facts])[:16]
