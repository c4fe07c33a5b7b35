"""Modular and integer methods, beyond the sizes that the backends' suite reaches."""

from itertools import product

import numpy as np
import pytest

import xomino
from xomino import _kernels
from xomino._kernels import Stop
from xomino.algebra.modular import Coset
from xomino.backends import Limits
from xomino.backends.native.modular.cheapest_word import ANY_COST, CheapestWord
from xomino.puzzles.flip.boards import before


def random_coset(modulus, rank, length, scale, seed):
    random = np.random.default_rng(seed)
    divisors = [each for each in range(1, modulus) if modulus % each == 0]
    rows = random.integers(0, modulus, (rank, length)) * random.choice(divisors, (rank, 1)) % modulus
    basis, pivots = _kernels.howell_form(rows, modulus, Stop())
    start, weights = (random.integers(0, top, length, dtype=np.uint64) for top in (modulus, scale + 1))
    return Coset(basis, pivots, start, weights, modulus), rows


def words_of(coset, rows):
    mixes = np.array(list(product(range(coset.modulus), repeat=len(rows))))
    return np.unique((mixes @ rows + coset.start.astype(int)) % coset.modulus, axis=0)


@pytest.mark.parametrize("scale", [1, 5000])
@pytest.mark.parametrize(
    ("modulus", "rank", "length"),
    [(3, 1, 4), (3, 10, 30), (3, 9, 300), (4, 7, 20), (5, 6, 20), (6, 6, 12), (12, 4, 9), (16, 3, 9), (200, 2, 5)],
)
def test_walk_and_scan_list_the_cheap_words(isa, modulus, rank, length, scale):
    coset, rows = random_coset(modulus, rank, length, scale, rank)
    words = words_of(coset, rows)
    assert coset.size == len(words)
    costs = words @ coset.weights.astype(int)
    limit = int(np.quantile(costs, 0.01)) + 1
    for search in ("walk", "scan") if modulus <= 16 else ("walk",):
        found = []

        def keep(word, found=found):
            found.append(word.tolist())
            return limit

        if search == "walk":
            _kernels.walk_coset(coset, ANY_COST, limit, keep, Stop())
        else:
            _kernels.scan_coset(coset, limit, keep, Stop())
        assert sorted(found) == words[costs < limit].tolist()


@pytest.mark.parametrize("modulus", [3, 4, 6, 7])
def test_information_sets_agree_with_brute_force(modulus):
    for seed in range(10):
        coset, rows = random_coset(modulus, 5, 24, 1 + seed % 3, seed)
        least, bounds = (words_of(coset, rows) @ coset.weights.astype(int)).min(), []
        finder = CheapestWord(
            coset, lambda _, bound, bounds=bounds: bounds.append(bound), Limits(Stop(), 1, seed), lambda _: None
        )
        assert finder._prove_by_sets(float("inf"))
        assert max(bounds, default=0) <= finder._cost == least


@pytest.mark.parametrize("states", [3, 4, 6, 12, 255, 40_000, 2**31 - 1, 2**31 + 2, 6**20, 2**62])
def test_any_number_of_states_with_holes(isa, states):
    random = np.random.default_rng(states % 1000)
    board = np.where(random.random((9, 8)) < 0.1, "_", "0")
    base = xomino.Flip(board=board, states=states)
    lights = before(base, random.integers(0, states, board.shape) * (board != "_"))
    assert xomino.solve(
        xomino.Flip(board=np.where(board == "_", "_", lights.astype(str)), states=states), any=True
    ).solution
    unsolvable = xomino.solve(xomino.Flip(board=[[1, 0]], states=states))
    assert unsolvable.certificate.modulus == states
    assert xomino.check(unsolvable.puzzle, unsolvable)


def test_a_few_presses_are_proved_with_three_states_and_with_a_huge_number():
    for states, size in ((3, 53), (2**31 - 1, 5)):
        presses = np.zeros((size, size), np.int64)
        presses.flat[:: size + 2] = 1
        result = xomino.solve(
            xomino.Flip(board=before(xomino.Flip(size=(size, size), states=states), presses), states=states)
        )
        assert result.stats["nullity"] > (states == 3) * 25
        assert (result.status, result.objective) == ("optimal", presses.sum())


def test_a_sum_beyond_64_bits_is_exact():
    result = xomino.solve(xomino.Flip(lights=[1] * 9, buttons=[[i] for i in range(9)], states=2**62, costs=[2**50] * 9))
    assert result.objective == 9 * 2**50 * (2**62 - 1)
    assert result.to_dict()["objective"] == str(result.objective)


@pytest.mark.parametrize("seed", range(25))
def test_counters_agree_with_cpsat(seed):
    random = np.random.default_rng(seed)
    matrix = (random.random((7, 10)) < 0.45) * random.integers(1, 2 + seed % 3, (7, 10))
    buttons = [[[light, int(column[light])] for light in np.flatnonzero(column).tolist()] for column in matrix.T]
    goal = matrix @ random.integers(0, 12, 10) + (seed % 5 == 0)
    puzzle = xomino.Flip(
        states="unbounded", lights=[0] * 7, buttons=buttons, goal=goal, costs=random.integers(0, 5, 10)
    )
    native, other = xomino.solve(puzzle, "native"), xomino.solve(puzzle, "cpsat", presolve=False)
    assert (native.status, native.objective) == (other.status, other.objective)
    assert xomino.count(puzzle, "native").count == xomino.count(puzzle, "cpsat").count


@pytest.mark.parametrize("size", [12, 14])
def test_a_grid_of_counters(size):
    presses = np.random.default_rng(size).integers(0, 6, (size, size))
    padded = np.pad(presses, 1)
    goal = presses + padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
    puzzle = xomino.Flip(size=(size, size), states="unbounded", goal=goal)
    assert xomino.solve(puzzle, "native").objective == xomino.solve(puzzle, "cpsat").objective <= presses.sum()


def test_small_puzzles_with_very_many_cases():
    odd = xomino.Flip(states="unbounded", lights=[0] * 3, buttons=[[0, 1], [1, 2], [0, 2]] * 2, goal=[10**6 + 1] * 3)
    assert xomino.count(odd).count == 0
    assert xomino.count(xomino.Flip(lights=[1], buttons=[[0]] * 70), optimal=True).count == 70
    assert (
        xomino.count(xomino.Flip(lights=[1], buttons=[[0]] * 30, costs=[0] * 30, states=3), optimal=True).count == 3**29
    )
    assert xomino.solve(xomino.Flip(lights=[5], buttons=[[0], [0]], states=10**12)).objective == 10**12 - 5


def test_endless_solutions_are_not_counted():
    puzzle = xomino.Flip(states="unbounded", lights=[0, 0], buttons=[[0], [1], []], goal=[2, "?"], costs=[1, 1, 0])
    assert xomino.solve(puzzle).objective == 2
    assert xomino.count(puzzle, optimal=True).count == 1
    with pytest.raises(xomino.InputError, match="infinitely many"):
        xomino.count(puzzle)
