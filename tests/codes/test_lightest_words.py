"""Every method for a code's lightest word, and every count of its words, held to brute force."""

from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from code_families import bivariate_bicycle, cyclic, quadratic_residue

import xomino
from xomino import _kernels
from xomino._kernels import Stop
from xomino.algebra import bits
from xomino.backends.native import Native
from xomino.backends.native.codes import cycles, partition, problems_of
from xomino.backends.native.codes.lightest import LightestWord
from xomino.backends.native.codes.problem import coset_problem
from xomino.backends.protocol import Found, Limits, Task
from xomino.kinds import encode


def dense(code, field):
    matrix = np.zeros((len(code.matrices[field].rows), code.length), int)
    for index, row in enumerate(code.matrices[field].rows):
        matrix[index, row] = 1
    return matrix


def numbers_in_span(rows):
    span = {0}
    for row in rows @ (1 << np.arange(rows.shape[1])):
        span |= {word ^ int(row) for word in span}
    return list(span)


@cache
def weights_by_brute_force(code):
    """How many solutions have each weight, from a look at every set of columns."""
    numbers = np.arange(1 << code.length)

    def parities(field):
        return np.bitwise_count(numbers[:, None] & (dense(code, field) @ (1 << np.arange(code.length)))) & 1

    def is_sum_of(field):
        return np.isin(numbers, numbers_in_span(dense(code, field)))

    if code.is_css:
        sides = [("z_checks", "x_checks"), ("x_checks", "z_checks")]
        wanted = [~parities(other).any(axis=1) & ~is_sum_of(own) for other, own in sides]
    elif code.generators is not None:
        wanted = [is_sum_of("generators") & (numbers > 0)]
    elif code.syndrome is not None:
        wanted = [(parities("checks") == code.syndrome_bits).all(axis=1)]
    else:
        flips = numbers > 0 if code.logicals is None else parities("logicals").any(axis=1)
        wanted = [~parities("checks").any(axis=1) & flips]
    words = np.concatenate([numbers[mask] for mask in wanted])
    return Counter(((words[:, None] >> np.arange(code.length) & 1) @ (code.costs or [1] * code.length)).tolist())


def random_code(seed):
    """Each form of code in turn; half of them with symmetries, and a third with costs."""
    random = np.random.default_rng(seed)
    form = seed % 8
    sides = [(1, 5), (2, 3), (1, 7), (2, 4), (1, 8)][random.integers(5)]
    length = 2 * sides[0] * sides[1] if form >= 6 else int(random.integers(2, 15))
    fields = {}
    if seed % 3 == 0:
        costs = random.integers(1, 6, length) if seed % 9 else np.repeat(random.integers(1, 4, 2), length)[::2]
        fields["costs"] = costs.tolist()

    def matrix(height):
        return (random.random((height, length)) < random.uniform(0.15, 0.5)).astype(int)

    checks = matrix(random.integers(1, length + 1))
    if form >= 6:
        terms = [random.integers(0, sides, (random.integers(2, 5), 2)) for _ in range(2)]
        return bivariate_bicycle(*sides, *terms, **fields)
    if form == 5:
        row = np.convolve(matrix(1)[0, : length // 2], [1, random.integers(2), 1])[:length] % 2
        return cyclic(np.pad(row, (0, length - len(row))), "checks" if seed % 16 < 8 else "generators", **fields)
    if form == 4:  # most columns are edges, as in an error model
        checks *= checks.cumsum(axis=0) <= 2 + (random.random(length) < 0.3)
    if form >= 3:
        return xomino.Code(checks=checks, logicals=matrix(random.integers(1, 3)), **fields)
    if form == 2:
        return xomino.Code(checks=checks, syndrome=random.integers(0, 2, len(checks)), **fields)
    return xomino.Code(**{["checks", "generators"][form]: checks}, **fields)


def prepared_search(code, uses_symmetries):
    model, limits = encode(code).model, Limits(Stop())
    problems = [coset_problem(model)] if model.clauses is None else problems_of(model)
    search = LightestWord([each for each in problems if each.has_words(limits.stop)], 0, limits, lambda _: None)
    if uses_symmetries:
        search.use_symmetries()
    else:
        for side in search.sides:
            side.set_up(limits)
    return search


def proved_by(name, search):
    """The least weight, by one method and no other."""
    for side in search.sides:
        [method] = [method for method in side.methods if method.name == name]
        while side.proved < search.weight:
            side.proved = max(side.proved, method.step(side.proved, side, Limits(Stop()), lambda _: None))
    return search.weight


def has_a_search(code, weights):
    return weights and 0 not in weights


@pytest.mark.parametrize("name", ["clusters", "information sets", "scan"])
def test_each_method_alone_finds_the_lightest_word_and_claims_no_more(name):
    tried = 0
    for seed in range(160):
        code = random_code(seed)
        weights = weights_by_brute_force(code)
        if not has_a_search(code, weights):
            continue
        for uses_symmetries in (False, True):
            whole, shared = prepared_search(code, uses_symmetries), prepared_search(code, uses_symmetries)
            if any(name not in [method.name for method in side.methods] for side in whole.sides):
                continue
            tried += 1
            for side in shared.sides:
                [method] = [method for method in side.methods if method.name == name]
                for part in range(3):
                    method.search_part(min(weights) + 1, (part, 3), side, Limits(Stop()))
            assert proved_by(name, whole) == shared.weight == min(weights), seed
    assert tried > 150


def test_shortest_cycles_bound_the_distance_from_both_sides():
    met = 0
    for seed in range(4, 800, 8):
        code = random_code(seed)
        weights = weights_by_brute_force(code)
        if weights:
            [problem] = problems_of(encode(code).model)
            if problem.observables is not None:
                word, bound = cycles.light_word(problem, Stop()), cycles.lower_bound(problem, Stop())
                assert bound <= min(weights), seed
                if word is not None:
                    met += code.replay(code.read_solution(np.flatnonzero(word).tolist())) == bound
    assert met > 40


@pytest.mark.parametrize("backend", ["native", "cpsat", "pysat"])
def test_distances_counts_and_enumerators(backend):
    for seed in range(120 if backend == "native" else 16):
        code = random_code(seed)
        weights = weights_by_brute_force(code)
        best = xomino.solve(code, backend)
        assert (best.status, best.objective) == (("optimal", min(weights)) if weights else ("infeasible", None)), seed
        assert xomino.count(code, backend, optimal=True).count == weights[best.objective], seed
        if backend == "native" or weights.total() < 200:
            assert xomino.count(code, backend).count == weights.total(), seed
            by_cost = xomino.count(code, backend, by="cost").by_cost
            assert by_cost == [{"cost": cost, "count": count} for cost, count in sorted(weights.items())], seed
        if weights.total() < 40:
            assert len(set(xomino.solutions(code, backend))) == weights.total(), seed


@pytest.mark.parametrize("isa", _kernels.available_isas())
def test_the_lightest_sum_of_so_many_rows(isa):
    random, before = np.random.default_rng(0), _kernels.isa()
    _kernels.use_isa(isa)
    try:
        for size in (1, 2, 3, 4, 5) * 4:
            rows = np.zeros((12, 512), np.uint8)
            rows[:, 64:140] = random.random((12, 76)) < random.choice([0.08, 0.5])
            rows[:, :12] = np.eye(12)
            labels = (random.random((12, 1)) < 0.3).astype(np.uint64)
            shifts = np.array([1, 0, 0, 0, 0, 0, 0, 0], np.uint64)
            costs = np.repeat(1 << shifts.astype(int), 64)
            choices = [list(each) for each in combinations(range(12), size) if labels[list(each)].sum() % 2]
            lightest = min((int(rows[each].sum(axis=0) % 2 @ costs) for each in choices), default=None)
            for ceiling in (lightest or 9, (lightest or 9) - 1, 500):
                arguments = (np.zeros(8, np.uint64), bits.pack(rows), shifts, size, ceiling, Stop(), labels)
                found = [_kernels.lightest_sum(*arguments, part, 3) for part in range(3)]
                expected = lightest if lightest and lightest <= ceiling else None
                assert min((each[0] for each in found if each), default=None) == expected
    finally:
        _kernels.use_isa(before)


@pytest.mark.parametrize("size", [2, 3, 4, 5, 6])
def test_a_sum_falls_to_the_same_part_whatever_the_ceiling(size):
    """A part that has found a light word goes on with a lower ceiling than the others, and so with another filter."""
    random = np.random.default_rng(size)
    rows = np.zeros((12, 512), np.uint8)
    rows[:, :12] = np.eye(12)
    rows[:, 64:128] = random.integers(0, 2, (12, 64))
    for _ in range(10):
        start = (rows[random.permutation(12)[:size]].sum(axis=0) % 2).astype(np.uint8)  # which one sum cancels
        start[:12] = 0
        arguments = (bits.pack(start), bits.pack(rows), np.zeros(8, np.uint64), size)
        owners = []
        for ceiling in (size, 60):
            found = [_kernels.lightest_sum(*arguments, ceiling, Stop(), None, part, 7) for part in range(7)]
            owners.append([part for part, each in enumerate(found) if each and each[0] == size])
        assert len(owners[0]) == 1
        assert owners[0] == owners[1]


GROSS = (12, 6, [(3, 0), (0, 1), (0, 2)], [(0, 3), (1, 0), (2, 0)])
TWO_GROSS = (12, 12, [(3, 0), (0, 2), (0, 7)], [(0, 3), (1, 0), (2, 0)])


@pytest.mark.parametrize(
    ("code", "distance"),
    [
        (lambda: bivariate_bicycle(*GROSS), 12),
        (lambda: bivariate_bicycle(*TWO_GROSS), 18),
        (lambda: quadratic_residue(47), 11),
        (lambda: quadratic_residue(73), 13),
        (lambda: quadratic_residue(79), 15),
    ],
)
def test_published_distances(code, distance):
    result = xomino.solve(code())
    assert (result.status, result.objective, result.backend) == ("optimal", distance, "native")


def test_the_golay_codes_enumerator():
    by_cost = xomino.count(quadratic_residue(23), by="cost").by_cost
    published = {7: 253, 8: 506, 11: 1288, 12: 1288, 15: 506, 16: 253, 23: 1}
    assert {row["cost"]: row["count"] for row in by_cost} == published


def test_a_long_hamming_codes_enumerator_follows_its_recurrence():
    """The code is perfect: each word of weight w is a codeword, or is next to just one."""
    length = 2047
    checks = np.arange(1, length + 1) >> np.arange(11)[:, None] & 1
    counts = Counter({row["cost"]: row["count"] for row in xomino.count(xomino.Code(checks=checks), by="cost").by_cost})
    counts[0] = 1
    words = 1
    for weight in range(length + 1):
        assert (weight + 1) * counts[weight + 1] + counts[weight] + (length - weight + 1) * counts[weight - 1] == words
        words = words * (length - weight) // (weight + 1)


def test_the_gross_codes_lightest_operators_are_closed_under_its_translations():
    words = {(each.side, each.support) for each in xomino.solutions(bivariate_bicycle(*GROSS), optimal=True)}
    shifted = {(side, tuple(sorted(c // 6 * 6 + (c + 1) % 6 for c in support))) for side, support in words}
    assert words == shifted
    assert {len(support) for _, support in words} == {12}


def test_a_limit_gives_the_lightest_word_found_and_a_true_bound():
    result = xomino.solve(quadratic_residue(191), time_limit=0.5)
    assert (result.status, result.stopped) == ("feasible", "time")
    assert 1 <= result.bound <= 27 <= result.objective


def test_the_parts_of_a_proof_together_find_the_distance(monkeypatch):
    monkeypatch.setattr(partition, "_LONGEST_WHOLE_STEP", 1e-6)
    monkeypatch.setattr(partition, "_SAMPLING_SECONDS", 0.0)
    for code, distance in ((bivariate_bicycle(*GROSS), 12), (quadratic_residue(71), 11)):
        model, limits, events = encode(code).model, Limits(Stop()), []
        tasks = Native().split(model, Task("best"), 4, limits)
        assert {task.part for task in tasks} == {(index, 4) for index in range(4)}
        assert Native().split(model, Task("best", partition=tasks[0].partition), 4, limits) == tasks
        for task in tasks:
            Native().run(model, task, limits, events.append)
        assert min(model.objective(event.values) for event in events if isinstance(event, Found)) == distance


def test_clusters_alone_agree_with_information_sets_on_codes_with_many_symmetries():
    """These are too long for brute force, and long enough for the symmetries and the stabilizers to prune deeply."""
    random, compared = np.random.default_rng(0), 0
    while compared < 25:
        sides = [(3, 7), (3, 9), (4, 6), (5, 6), (1, 31)][compared % 5]
        code = bivariate_bicycle(*sides, *(random.integers(0, sides, (random.integers(3, 5), 2)) for _ in range(2)))
        if xomino.solve(code, any=True).status == "feasible":
            compared += 1
            clusters = proved_by("clusters", prepared_search(code, uses_symmetries=True))
            assert clusters == proved_by("information sets", prepared_search(code, uses_symmetries=False))


def test_decoding_by_clusters_agrees_with_the_methods_for_parity_systems(monkeypatch):
    checks = dense(bivariate_bicycle(*GROSS), "x_checks")
    errors = [np.random.default_rng(weight).permutation(144) < weight for weight in range(1, 6)]
    codes = [xomino.Code(checks=checks, syndrome=checks @ error % 2) for error in errors]
    by_clusters = [xomino.solve(code, "native") for code in codes]
    monkeypatch.setattr("xomino.backends.native._WIDE_NULL_SPACE", 1000)
    assert [each.objective for each in by_clusters] == [xomino.solve(code, "native").objective for code in codes]
    assert by_clusters[-1].stats["method"] == "clusters"


def test_a_flip_games_solutions_are_counted_by_cost_as_a_listing_has_them():
    for fields in ({"size": (4, 4)}, {"size": (9, 9)}, {"size": (4, 4), "costs": np.arange(16).reshape(4, 4) % 5}):
        game = xomino.Flip(**fields)
        listed = Counter(map(game.replay, xomino.solutions(game)))
        assert {row["cost"]: row["count"] for row in xomino.count(game, by="cost").by_cost} == listed


def test_a_very_long_check_does_not_overflow_the_estimate_of_time():
    length = 150_000
    result = xomino.solve(xomino.Code(checks={"columns": length, "rows": [list(range(length))]}), "native")
    assert (result.status, result.objective) == ("optimal", 2)
