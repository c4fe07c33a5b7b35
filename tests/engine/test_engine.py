"""What the engine makes of backends that misbehave, of races, and of comparisons."""

import json
from itertools import islice

import pytest
from faulty import ABORTED
from serving import endless

import xomino
from xomino.backends import registry

TWO_WAYS = xomino.Flip(board="11", costs=[[5, 1]])


@pytest.fixture(autouse=True)
def _faulty_backend(monkeypatch):
    monkeypatch.setitem(registry.BUILT_IN, "faulty", "faulty:Faulty")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("crashes", ABORTED),
        ("raises", "oops"),
        ("lies", "failed its check"),
        ("refutes", "elimination finds one"),
        ("idles", "without an answer"),
        ("overshoots", "above its solution"),
    ],
)
def test_a_fault_is_never_an_answer(fault, words):
    with pytest.raises(xomino.BackendError, match=words):
        xomino.solve(TWO_WAYS, f"faulty:{fault}")


def test_a_comparison_has_a_row_for_each_fault():
    faults = ["faulty:crashes", "faulty:declines", "faulty:hoards", "faulty:boasts"]
    comparison = xomino.compare(TWO_WAYS, ["native", *faults], memory_limit=300)
    assert [(each.status, each.stopped) for each in comparison] == [
        ("optimal", None),
        ("error", None),
        ("unsupported", None),
        ("unknown", "memory"),
        ("optimal", None),
    ]
    assert comparison.disagreements == ["flip: faulty:boasts says none is below 5, but native has a solution of 1"]
    assert [each.par2 for each in comparison.ranking[2:]] == [20] * 3
    assert {"encode_seconds", "search_seconds", "variables", "constraints", "peak_megabytes"} <= comparison.results[
        0
    ].stats.keys()


def test_compare_flags_a_wrong_expect(run, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"kind": "flip", "size": [5, 5], "expect": {"count": 5}}, endless()]))
    flags = ["--backend", "native", "--backend", "pysat", "--time-limit", 1, "--json"]
    ran = run("compare", "a.json", *flags, "--task", "count", "--both-presolves", "--repeat", 2)
    assert (ran.status, len(ran.objects)) == (1, 12)
    assert "DISAGREEMENT: a.json[0]: expect counts 5, but" in ran.err
    ran = run("compare", "a.json", "--backend", "native", "--time-limit", 0.3)
    assert (ran.status, "out of time" in ran.out, "PAR-2" in ran.out) == (0, True, True)


def test_a_rival_wins_where_native_is_lost():
    matching = xomino.load("problems/cover/cheapest-matching.toml")
    more = {"options": [*matching.options, ("w0", "j0", "j1")], "costs": [*matching.costs, 9999]}  # which is no flow
    result = xomino.solve(matching.model_copy(update=more), time_limit=30)
    assert (result.status, result.objective, result.backend in ("cpsat", "mip")) == ("optimal", 5516, True)
    assert "raced" in result.stats["why"]


def test_solutions_are_lazy_and_say_when_they_are_cut_short():
    puzzle = xomino.Flip(size=(39, 39))
    assert len(set(islice(xomino.solutions(puzzle), 40))) == 40
    assert len(list(xomino.solutions(puzzle, "pysat", limit=3))) == 3
    with pytest.raises(xomino.LimitReached):
        sum(1 for _ in xomino.solutions(puzzle, time_limit=0.1))
