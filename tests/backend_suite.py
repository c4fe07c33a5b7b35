"""What every backend must pass: solving, minimizing, counting and listing, held to brute force."""

from functools import partial
from itertools import islice

import numpy as np
import oracle
from hypothesis import assume, example, given, settings
from puzzle_strategies import RARE_TILINGS, built, covers, flip_games, tilings
from tiling_oracle import Rules

import xomino


def examples_for(backend):
    """An outside solver is slower to ask, and has less of Xomino's own code to test."""
    return settings(max_examples=settings.default.max_examples // (1 if backend in ("auto", "native") else 3))


def is_within_reach(backend, fields, truth):
    """Some backends solve afresh for each solution that they list; and `mip` declines large costs."""
    if backend.startswith("mip") and np.max(fields.get("costs", 0), initial=0) > 1 << 16:
        return False
    return len(truth) <= (6 if backend.startswith(("mip", "dimacs")) else 300)


def best_of(truth):
    return min(truth.values()) if truth and None not in truth.values() else None


def assert_solved(result, truth, key):
    best = best_of(truth)
    assert result.status == ("infeasible" if not truth else "feasible" if best is None else "optimal")
    assert (result.objective, result.bound) == (best, best)
    assert not truth or truth[key(result.solution)] == best


def agrees(puzzle, truth, key, backend, **options):
    """`truth` has each solution's cost, or None; `key` makes one of its keys from a solution."""
    result, best = xomino.solve(puzzle, backend, **options), best_of(truth)
    assert_solved(result, truth, key)
    assert bool(result.reason) == (not truth)
    assert result.backend in (None, backend) or backend == "auto"
    assert (xomino.solve(puzzle, backend, any=True, **options).solution is not None) == bool(truth)
    for optimal in {False, best is not None}:
        wanted = {solution for solution, cost in truth.items() if not optimal or cost == best}
        counted = xomino.count(puzzle, backend, optimal=optimal, **options)
        assert (counted.count, counted.complete) == (len(wanted), True)
        listed = [key(solution) for solution in xomino.solutions(puzzle, backend, optimal=optimal, **options)]
        assert len(listed) == len(set(listed)) == len(wanted)
        assert set(listed) == wanted
    return result


def agrees_without_shortcuts(puzzle, truth, key, backend, **options):
    """`compare` hands the backend the plain model, so the encoder cannot answer for it."""
    [solved] = xomino.compare(puzzle, [backend], **options).results
    assert_solved(solved, truth, key)
    [counted] = xomino.compare(puzzle, [backend], task="count", **options).results
    assert (counted.count, counted.complete) == (len(truth), True)


def check_flip_games(backend, **options):
    @examples_for(backend)
    @given(flip_games)
    def check(fields):
        puzzle, truth = built("flip", **fields), oracle.flip_solutions(fields)
        assume(is_within_reach(backend, fields, truth))
        result = agrees(puzzle, truth, lambda solution: tuple(solution.presses.ravel().tolist()), backend, **options)
        has_certificate = not truth and fields["states"] != "unbounded" and fields.get("goal") != "uniform"
        assert (result.certificate is not None) == has_certificate

    check()


def check_covers(backend, **options):
    @examples_for(backend)
    @given(covers())
    def check(fields):
        truth = oracle.cover_solutions(fields)
        assume(is_within_reach(backend, fields, truth))
        agrees(xomino.Cover(**fields), truth, lambda solution: solution.options, backend, **options)

    check()


def check_tilings(backend, **options):
    @examples_for(backend)
    @given(tilings())
    def check(fields):
        puzzle, rules = built("tiling", **fields), Rules(fields)
        truth, key = dict(islice(rules.solutions(), 301)), partial(placements_of, rules)
        assume(is_within_reach(backend, fields, truth))
        agrees(puzzle, truth, key, backend, **options)
        assert xomino.count(puzzle, backend, distinct=True, **options).distinct == rules.classes(truth)
        agrees_without_shortcuts(puzzle, truth, key, backend, **options)

    for fields in RARE_TILINGS:
        check = example(fields)(check)
    check()


def placements_of(rules, solution):
    return rules.solution_of((each.piece, each.cells) for each in solution.placements)
