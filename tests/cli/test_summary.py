"""The last lines of a batch claim no more than its results prove."""

import xomino
from xomino.cli.summary import Summary


def summary_of(is_of_counts, *results, faults=0):
    summary = Summary(is_of_counts)
    for side, (status, fields) in enumerate(results, 2):
        puzzle = xomino.Flip(size=(side, side))._loaded_from("family", varied={"states": side})
        summary.add(xomino.Result(puzzle, status, **fields))
    return summary.text(faults).splitlines()


def counted(count, complete=True):
    return "feasible" if count else "unknown", {"count": count, "complete": complete}


def test_complete_counts():
    first, most, _ = summary_of(True, counted(2), counted(5))
    assert first == "Solved 2 of 2 problems. Sum of the counts: 7"
    assert most.startswith("Most solutions: 5 for")


def test_counts_that_were_cut_off():
    first, most, fewest = summary_of(True, counted(2), counted(5), counted(90, False), counted(0, False))
    assert (
        first == "Solved 2 of 4 problems (2 not counted to the end). Sum of the counts: at least 97 (2 of 4 complete)"
    )
    assert most.startswith("Most solutions, of the complete counts: 5 for")
    assert fewest.startswith("Fewest, of the complete counts: 2 for")


def test_a_count_that_failed():
    assert summary_of(True, counted(2), faults=1)[0].endswith("at least 2 (1 of 2 complete)")


def test_objectives_that_are_not_proved():
    results = [("optimal", {"objective": 4}), ("feasible", {"objective": 9})]
    assert summary_of(False, *results) == [
        "Solved 2 of 2 problems (1 not proved best). Sum of the objectives: at most 13"
    ]
    assert summary_of(False, results[0], ("unknown", {})) == [
        "Solved 1 of 2 problems (1 unknown). Sum of the objectives of those solved: 4"
    ]
