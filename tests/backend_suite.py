"""What every backend must pass: solving, minimizing, counting and listing, held to brute force."""

import oracle
from hypothesis import assume, given
from puzzle_strategies import covers, flip_games, tilings

import xomino


def agrees(puzzle, truth, key, backend, **options):
    """`truth` has each solution's cost, or None; `key` makes one of its keys from a solution."""
    best = min(truth.values()) if truth and None not in truth.values() else None
    result = xomino.solve(puzzle, backend, **options)
    assert result.status == ("infeasible" if not truth else "feasible" if best is None else "optimal")
    assert (result.objective, result.bound) == (best, best)
    assert bool(result.reason) == (not truth)
    assert result.backend in (None, backend) or backend == "auto"
    assert (xomino.solve(puzzle, backend, any=True, **options).solution is not None) == bool(truth)
    for optimal in {False, best is not None}:
        wanted = {solution for solution, cost in truth.items() if not optimal or cost == best}
        counted = xomino.count(puzzle, backend, optimal=optimal, **options)
        assert (counted.count, counted.complete) == (len(wanted), True)
        listed = [key(solution) for solution in xomino.solutions(puzzle, backend, optimal=optimal, **options)]
        assert len(listed) == len(set(listed)) == len(wanted)
        assert set(listed) == wanted or puzzle.kind == "tiling"
    return result


def check_flip_games(backend, **options):
    @given(flip_games)
    def check(fields):
        puzzle, truth = xomino.Flip(**fields), oracle.flip_solutions(fields)
        assume(len(truth) <= 300)
        result = agrees(puzzle, truth, lambda solution: tuple(solution.presses.ravel().tolist()), backend, **options)
        has_certificate = not truth and fields["states"] != "unbounded" and fields.get("goal") != "uniform"
        assert (result.certificate is not None) == has_certificate

    check()


def check_covers(backend, **options):
    @given(covers())
    def check(fields):
        agrees(
            xomino.Cover(**fields),
            oracle.cover_solutions(fields),
            lambda solution: solution.options,
            backend,
            **options,
        )

    check()


def check_tilings(backend, **options):
    @given(tilings())
    def check(fields):
        puzzle, (truth, classes) = xomino.Tiling(**fields), oracle.tiling_solutions(fields)
        assume(len(truth) <= 300)
        agrees(puzzle, truth, lambda solution: frozenset(solution.placements), backend, **options)
        if "backs" not in fields:  # turning the board over is tested on published counts
            assert xomino.count(puzzle, backend, distinct=True, **options).distinct == classes

    check()
