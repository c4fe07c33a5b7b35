"""Shares the long steps of a proof out, for Dask and for checkpoints.

A light word is found beforehand, and the quick steps are taken. The rest goes in rounds, each of which proves a higher
bound, and the last the word's own weight. The partition names that word, each round's bound and methods, and a digest
of the symmetries, since all of those decide what falls to which part.
"""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

import numpy as np

from ....core.errors import BackendError
from ....model import digest_of
from ...protocol import Bound, Emit, Found, Limits, Task
from ..searching import LONGEST_SEARCH
from .lightest import LightestWord
from .method import Part
from .problem import WordProblem

_LONGEST_WHOLE_STEP = 0.5  # seconds
_SAMPLING_SECONDS = 1.0
_SHORTEST_ROUND = 2.0  # seconds, since each of its parts finds the symmetries again
_ROUND_GROWTH = 5  # a round takes at least so many times as long as the one before, whose work it repeats
_LONGEST_SHARED_SEARCH = 1000 * LONGEST_SEARCH  # a longer one runs whole, where it goes on looking for lighter words
_VERSION = 2  # of how the kernels number their work


def split(problems: list[WordProblem], offset: int, task: Task, parts: int, limits: Limits, emit: Emit) -> list[Task]:
    """The parts of every round. It emits the word and the bound that they start from."""
    if _is_current(task.partition, problems, limits):
        plan = json.loads(task.partition)
        problem = problems[plan["side"]]
        emit(Found(problem.values(problem.word_of(plan["word"]))))
        emit(Bound(offset + plan["proved"]))
    elif (plan := _plan(problems, offset, limits, emit)) is None:
        return [task]
    partition = json.dumps(plan, separators=(",", ":"))
    return [
        replace(task, part=(index, parts), partition=partition, proves=offset + bound)
        for bound, _ in plan["rounds"]
        for index in range(parts)
    ]


def run_part(problems: list[WordProblem], offset: int, task: Task, limits: Limits, emit: Emit) -> LightestWord:
    """The search, whose best word is then the lightest of this part, or the one that all parts started from."""
    assert task.part is not None
    assert task.proves is not None
    plan = json.loads(task.partition)
    search = LightestWord(problems, offset, limits, emit)
    side = search.sides[plan["side"]]
    side.offer(side.problem.word_of(plan["word"]))
    bound = task.proves - offset
    search.use_symmetries()
    if _digest(search) != plan["digest"]:
        raise BackendError("a part would share the search out differently from the others; do all run the same Xomino?")
    _search_part(search, dict(plan["rounds"])[bound], bound, task.part, limits)
    return search


def _plan(problems: list[WordProblem], offset: int, limits: Limits, emit: Emit) -> dict[str, Any] | None:
    """What a partition holds; or None, if the proof has ended meanwhile, or is too long to share out."""
    search = LightestWord(problems, offset, limits, emit)
    search.use_symmetries()
    if search.prove(_LONGEST_WHOLE_STEP):
        return None
    for side in search.sides:
        while search.sample(side, _SAMPLING_SECONDS):
            pass
    if search.best is None or _quickest(search, search.weight)[0] > _LONGEST_SHARED_SEARCH:
        return None
    proved = _quick_bound(search, limits)
    emit(Bound(offset + proved))
    if proved == search.weight:
        return None
    problem, word = search.best
    return {
        "side": problems.index(problem),
        "word": np.flatnonzero(word).tolist(),
        "proved": proved,
        "rounds": [[bound, _quickest(search, bound)[1]] for bound in _bounds_of_rounds(search, proved)],
        "digest": _digest(search),
    }


def _quick_bound(search: LightestWord, limits: Limits) -> int:
    """Proves what a moment allows. The method that suits the whole proof may have stopped far short of that."""
    proved = min(side.proved for side in search.sides)
    for bound in _bounds_below(search.weight, proved):
        seconds, methods = _quickest(search, bound)
        if seconds <= _LONGEST_WHOLE_STEP:
            _search_part(search, methods, bound, (0, 1), limits)
            return min(bound, search.weight)
    return min(proved, search.weight)


def _search_part(search: LightestWord, methods: list[str], bound: int, part: Part, limits: Limits) -> None:
    for side, name in zip(search.sides, methods, strict=True):
        for method in side.methods:
            if method.name == name:
                method.search_part(bound, part, side, limits)


def _bounds_below(weight: int, proved: int) -> range:
    """Some of the bounds between the two, falling. With large costs, there are too many to try each."""
    stride = max(1, (weight - proved) // 64)
    return range(weight - stride, proved, -stride)


def _bounds_of_rounds(search: LightestWord, proved: int) -> list[int]:
    """They are chosen from the last round down, so that all the earlier ones add only a small share to its time."""
    bounds = [search.weight]
    later_seconds, _ = _quickest(search, search.weight)
    for bound in _bounds_below(search.weight, proved):
        seconds, _ = _quickest(search, bound)
        if seconds < _SHORTEST_ROUND:
            break
        if seconds * _ROUND_GROWTH <= later_seconds:
            bounds.append(bound)
            later_seconds = seconds
    return bounds[::-1]


def _quickest(search: LightestWord, bound: int) -> tuple[float, list[str]]:
    """About how many seconds it takes to prove this bound, and by which method on each side."""
    methods = [min(side.methods, key=lambda method: method.seconds_to_prove(bound)) for side in search.sides]
    return sum(method.seconds_to_prove(bound) for method in methods), [method.name for method in methods]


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
