"""Elimination and the ways to a code's best word, on each instruction path, against plain NumPy."""

from dataclasses import replace

import numpy as np
import pytest

import xomino
from xomino import _kernels
from xomino._kernels import Stop
from xomino.algebra import bits
from xomino.algebra.parity import SparseParity
from xomino.algebra.plain_grid import PlainGrid
from xomino.backends import Limits, Task
from xomino.backends.native import Native
from xomino.backends.native.parity import best_word, group_lists, low_rank_groups, trellis
from xomino.backends.native.parity.code import LOWEST, ORIGIN, Code, Incumbent, systematic
from xomino.backends.native.parity.information_sets import InformationSets
from xomino.backends.native.parity.solutions import Solutions
from xomino.encoders.flip.encoder import FlipEncoding
from xomino.model import Hints
from xomino.puzzles.flip.boards import before


def plain_rref(matrix):
    matrix, pivots = matrix.copy(), []
    for column in range(matrix.shape[1]):
        top = len(pivots)
        if top < len(matrix) and matrix[top:, column].any():
            row = top + matrix[top:, column].argmax()
            matrix[[top, row]] = matrix[[row, top]]
            matrix[(matrix[:, column] == 1) & (np.arange(len(matrix)) != top)] ^= matrix[top]
            pivots.append(column)
    return matrix, pivots


@pytest.mark.parametrize(
    ("height", "width", "rank"),
    [(1, 1, 1), (70, 64, 64), (130, 700, 90), (300, 200, 170), (530, 1100, 530), (9, 600, 0)],
)
def test_elimination(isa, height, width, rank):
    random = np.random.default_rng(height)
    matrix = (random.integers(0, 2, (height, rank)) @ (random.random((rank, width)) < 0.3) % 2).astype(np.uint8)
    reduced, pivots = _kernels.eliminate(bits.pack(matrix), Stop())
    wanted, wanted_pivots = plain_rref(matrix)
    assert pivots.tolist() == wanted_pivots
    assert (bits.unpack(reduced, width) == wanted).all()
    assert (bits.unpack(_kernels.transpose(bits.pack(matrix), width), height) == matrix.T).all()


@pytest.mark.parametrize("scale", [1, 300, 10**6, 10**14])
@pytest.mark.parametrize(("rank", "terms"), [(0, 3), (5, 9), (9, 40), (14, 30), (20, 250)])
def test_scan(isa, scale, rank, terms):
    random = np.random.default_rng(rank)
    columns, weights = (
        random.integers(0, 1 << rank, terms, dtype=np.uint64),
        random.integers(-scale, scale + 1, terms),
    )
    scores = np.zeros(1 << rank, np.int64)
    np.add.at(scores, columns.astype(int), weights)
    for stage in range(rank):
        low, high = scores.reshape(-1, 2, 1 << stage).swapaxes(0, 1)
        scores = np.stack([low + high, low - high], axis=1).ravel()
    z, best = _kernels.scan(columns, weights, rank, ORIGIN, LOWEST, 1, Stop())
    assert best[0] == scores[z[0]] == scores.max()
    threshold = int(np.quantile(scores, 0.999))
    found, _ = _kernels.scan(columns, weights, rank, ORIGIN, threshold, 1 << rank, Stop())
    assert sorted(found.tolist()) == np.flatnonzero(scores >= threshold).tolist()


@pytest.mark.parametrize("shape", [(2, 5), (5, 5), (4, 9), (11, 7), (19, 19), (2, 65), (79, 79), (123, 123), (70, 31)])
def test_polynomials_agree_with_peeling(isa, shape):
    random, stop = np.random.default_rng(1), Stop()
    rows = FlipEncoding(xomino.Flip(size=shape).game).structure.matrix.rows()
    plain, peeled = PlainGrid(shape, stop), SparseParity(rows, stop)
    assert plain.nullity == peeled.nullity
    for system in (plain, peeled):
        basis = bits.unpack(system.null_columns(stop), system.nullity).T
        assert len(plain_rref(basis)[1]) == system.nullity
        assert not any((rows.sums(vector[rows.columns]) % 2).any() for vector in basis)
        for _ in range(4):
            sides = (rows.sums(random.integers(0, 2, rows.width)[rows.columns]) % 2).astype(np.uint8)
            assert (rows.sums(system.solve(sides, stop)[rows.columns]) % 2 == sides).all()
            sides[random.integers(len(sides))] ^= 1
            proof = system.refute(sides, stop)
            assert (proof is None) != (system.solve(sides, stop) is None)
            assert proof is None or (
                int(proof @ sides.astype(int)) % 2 and not (rows.sums(proof[rows.columns]) % 2).any()
            )


def code_of(size, seed, presses=None, holes=0, costs=False):
    random = np.random.default_rng(seed)
    board = np.full(size, "1")
    board[random.integers(size[0], size=holes), random.integers(size[1], size=holes)] = "_"
    puzzle = xomino.Flip(board=board, costs=random.integers(0, 7, size) if costs else None)
    if presses is not None:
        lights = before(puzzle, (random.random(size) < presses) & (board != "_"))
        puzzle = puzzle.model_copy(update={"board": np.where(board == "_", "_", lights.astype(str))})
    model, stop = FlipEncoding(puzzle.game).model, Stop()
    if model.hints.groups is None and not holes:  # the encoder hints at groups only on a large board
        rows, columns = np.indices(size, np.uint8) % 2
        model = replace(model, hints=Hints(np.resize(rows + 2 * columns, model.variables)))
    system = SparseParity(model.equations.matrix.rows(), stop)
    codes = Solutions(model, system, system.solve(model.equations.sides, stop), stop).codes
    return codes[-1] if codes else None


def scanned(code):
    incumbent = Incumbent(code)
    best_word.scan(incumbent, Limits(Stop()), lambda _: None)
    return incumbent.score


SIZES = [(9, 9), (16, 16), (19, 19), (23, 23), (30, 30), (32, 32), (59, 59), (19, 39)]


@pytest.mark.parametrize("size", SIZES)
def test_groups_of_low_rank_agree_with_the_scan(isa, size):
    for seed, presses in enumerate([None, 0.5, 0.5, 0.2, None, 0.5]):
        code, limits = code_of(size, seed, presses, costs=seed > 2), Limits(Stop(), 1 + seed % 2, seed)
        incumbent = Incumbent(code)
        low_rank_groups.LowRankGroups(incumbent, low_rank_groups.groups_of(code, limits), limits).run()
        assert incumbent.is_proved
        assert incumbent.score == scanned(code) == code.score(code.word(code.z_of(incumbent.word)))


@pytest.mark.parametrize(("rank", "own_rank", "count"), [(16, 8, 4), (16, 11, 4), (18, 7, 4), (20, 5, 4), (14, 9, 3)])
def test_groups_that_overlap_or_leave_bits_loose(rank, own_rank, count):
    for seed in range(12):
        random = np.random.default_rng(seed)
        parts = [
            random.integers(0, 2, (40, own_rank)) @ random.integers(0, 2, (own_rank, rank)) % 2 for _ in range(count)
        ]
        columns, pivots = systematic(bits.pack(np.concatenate(parts).astype(np.uint8)), np.arange(40 * count), Stop())
        code = Code(
            columns,
            pivots,
            random.choice([-3, -1, 1, 1, 2], 40 * count),
            np.repeat(np.arange(count, dtype=np.uint8), 40),
        )
        incumbent, limits = Incumbent(code), Limits(Stop(), 1, seed)
        low_rank_groups.LowRankGroups(incumbent, low_rank_groups.groups_of(code, limits), limits).run()
        assert (incumbent.is_proved, incumbent.score) == (True, scanned(code))


def test_groups_give_up_where_they_can_neither_pair_nor_complete():
    random, limits = np.random.default_rng(0), Limits(Stop(10))
    matrix = np.kron(np.eye(8), np.vstack([np.eye(10), random.integers(0, 2, (20, 10))])).astype(np.uint8)
    columns, pivots = systematic(bits.pack(matrix), np.arange(240), Stop())
    incumbent = Incumbent(code := Code(columns, pivots, random.choice([-1, 1], 240), None))
    groups = [(terms, code.punctured_to(terms, Stop())) for terms in np.arange(240).reshape(8, 30)]
    low_rank_groups.LowRankGroups(incumbent, groups, limits).run()
    assert incumbent.score < sum(scanned(own) for _, own in groups) <= incumbent.upper_bound < code.total_weight


@pytest.mark.parametrize("group", range(4))
def test_lists_by_symmetry_and_by_subgroups_are_whole(group):
    limits = Limits(Stop(), 2)
    _, own = low_rank_groups.groups_of(code_of((95, 95), 0), limits)[group]
    assert len(group_lists.symmetries_of(own)) >= 4
    words, threshold = group_lists.WordList(own, limits), group_lists.score_reached_by(own, 100)
    words.extend_to(threshold)
    assert sorted(words.zs[: words.count_reaching(threshold)].tolist()) == sorted(
        own.scan(0, 0, own.rank, threshold, 1 << 24, Stop())
    )


@pytest.mark.parametrize("size", SIZES[:6])
def test_information_sets_agree_with_the_scan(isa, size):
    for seed, presses in enumerate([0.02, 0.1, 0.5, 0.05, 0.5, 0.5]):
        if code := code_of(size, seed, presses, holes=seed % 2 * 2, costs=seed > 2):
            incumbent, best = Incumbent(code), scanned(code)
            sets = InformationSets(incumbent, Limits(Stop(), 2, seed))
            sets.enumerate_patterns(0.0005)
            sets.sample(0.003)
            assert incumbent.score <= best <= max(incumbent.upper_bound, incumbent.score)
            sets.enumerate_patterns(1e9)
            assert (incumbent.is_proved, incumbent.score) == (True, best)


@pytest.mark.parametrize("seed", range(30))
def test_the_trellis_agrees_with_the_scan(seed):
    random = np.random.default_rng(seed)
    terms, rank = random.integers(4, 40), random.integers(1, 16)
    matrix = (random.random((terms, rank)) < random.choice([0.15, 0.5])).astype(np.uint8)
    matrix[0, 0] = 1
    code = Code(*systematic(bits.pack(matrix), np.arange(terms), Stop()), random.integers(-9, 10, terms), None)
    word = trellis.best_word(code, Stop())
    assert (word == code.word(code.z_of(word))).all()
    assert code.score(word) == scanned(code)
    assert trellis.count_best_words(code, Stop()) == len(code.scan(0, 0, code.rank, scanned(code), 1 << 16, Stop()))


def test_a_few_presses_are_proved_whatever_the_nullity():
    presses = np.random.default_rng(0).random((159, 159)) < 0.004
    result = xomino.solve(xomino.Flip(board=before(xomino.Flip(size=(159, 159)), presses)))
    assert (result.status, result.objective, result.stats["nullity"]) == ("optimal", presses.sum(), 128)


def test_a_scan_is_split_again_by_its_cut_after_the_timings_change(monkeypatch):
    model, limits = FlipEncoding(xomino.load("tests/released/scan.json").game).model, Limits(Stop())
    tasks = Native().split(model, Task("best"), 4, limits)
    monkeypatch.setattr(trellis, "seconds_for", lambda *_: 0.0)
    assert (len(tasks), len(Native().split(model, Task("best"), 4, limits))) == (4, 1)
    assert Native().split(model, Task("best", partition=tasks[0].partition), 4, limits) == tasks


def test_few_lights_and_many_buttons():
    random = np.random.default_rng(3)
    buttons = [np.flatnonzero(random.random(14) < 0.2).tolist() for _ in range(90)]
    puzzle = xomino.Flip(lights=[1] * 14, buttons=buttons, costs=random.integers(1, 9, 90))
    assert xomino.solve(puzzle, "native").objective == xomino.solve(puzzle, "cpsat", presolve=False).objective


def test_islands_are_solved_one_by_one():
    rows = ["_".join(["1111"] * 8)] * 4
    result = xomino.count(xomino.Flip(board=[*rows, "_" * 39] * 8), optimal=True)
    assert (result.objective, result.count) == (64 * 4, 2**64)
