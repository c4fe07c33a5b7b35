"""Every feature of a model, on every backend that accepts it, against brute force."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xomino
from xomino.backends import Backend, Feature, Limits, Stop, Task
from xomino.backends.protocol import objection
from xomino.backends.registry import backend_named
from xomino.engine.findings import Findings
from xomino.extend import Clauses, Covering, Equations, Linear, Model, Rows, encode
from xomino.model.faults import faults
from xomino.transforms.symmetry import fixed_by

GENERAL = ["cpsat", "pysat", "pysat:card=totalizer", "cryptominisat"]


def tables(draw, width, values):
    rows = draw(st.lists(st.lists(values, min_size=width, max_size=width), min_size=1, max_size=2))
    return np.array(rows, np.int64).reshape(-1, width)


@st.composite
def constraints(draw, width):
    parts, numbers = {}, st.lists(st.integers(-3, 4), min_size=width, max_size=width).map(np.array)
    if draw(st.booleans()):
        modulus = draw(st.sampled_from([0, 2, 3]))
        matrix = tables(draw, width, st.integers(0, (modulus or 3) - 1))
        sides = np.array([draw(st.integers(0, (modulus or 4) - 1)) for _ in matrix])
        parts["equations"] = Equations(Rows.of_dense(matrix), sides, modulus)
    if draw(st.booleans()):
        literal = st.integers(-width, width).filter(bool)
        parts["clauses"] = Clauses.of(draw(st.lists(st.lists(literal, min_size=1, max_size=3), max_size=3)), width)
    if draw(st.booleans()):
        matrix = tables(draw, width, st.sampled_from([0, 1, 1, 1, -1, 3]))
        lower = np.array([draw(st.integers(-2, 2)) for _ in matrix])
        parts["linear"] = Linear(Rows.of_dense(matrix), lower, lower + draw(st.integers(0, 4)))
    return parts | {name: draw(numbers) for name in ("costs", "charges") if draw(st.booleans())}


@st.composite
def models(draw):
    width, has_cover = draw(st.integers(1, 5)), draw(st.booleans())
    upper = np.array([1 if has_cover else draw(st.sampled_from([0, 1, 1, 2, 3])) for _ in range(width)])
    cover = None
    if has_cover:
        options = Rows.of_lists([draw(st.lists(st.integers(0, 1), max_size=2, unique=True)) for _ in range(width)], 2)
        cover = Covering(options, np.array([0, 1]), np.array([2, draw(st.integers(1, 2))]))
    return Model(upper, cover=cover, offset=draw(st.integers(-2, 2)), **draw(constraints(width)))


def is_solution(model, x):
    equations, cover, clauses, linear = model.equations, model.cover, model.clauses, model.linear
    if equations:
        errors = equations.matrix.times(x) - equations.sides
        if (errors % equations.modulus if equations.modulus else errors).any():
            return False
    for ranged, rows in ((cover, cover and cover.options.transposed()), (linear, linear and linear.rows)):
        if ranged and not ((ranged.lower <= rows.times(x)) & (rows.times(x) <= ranged.upper)).all():
            return False
    rows = zip(clauses.literals.lists(), clauses.literals.value_lists(), strict=True) if clauses else ()
    return all(any((x[i] > 0) == (sign > 0) for i, sign in zip(*row, strict=True)) for row in rows)


def brute_force(model):
    found = {}
    for x in map(np.array, product(*(range(most + 1) for most in model.upper))):
        if is_solution(model, x := x.astype(np.int64)):
            linear = 0 if model.costs is None else model.costs @ x
            found[tuple(x)] = model.offset + linear + (0 if model.charges is None else model.charges @ (x > 0))
    return found


def searched(name, model, task):
    findings, listed = Findings(model, task), []
    backend_named(name).run(model, task, Limits(Stop()), lambda event: (findings.emit(event), listed.append(event)))
    findings.check_settled(Stop())
    return findings, sorted(tuple(event.values) for event in listed if hasattr(event, "values"))


@pytest.mark.parametrize("name", [*GENERAL, "native"])
@given(model=models())
def test_a_backend_declines_or_is_right(name, model):
    if objection(backend_named(name), model, Task("count")):
        assert name == "native"
        return
    truth = brute_force(model)
    assert searched(name, model, Task("count"))[0].count == len(truth)
    assert searched(name, model, Task("all"))[1] == sorted(truth)
    assert searched(name, model, Task("any"))[0].is_refuted == (not truth)
    if truth and model.costs is not None:
        best = min(truth.values())
        assert model.least_objective <= best
        assert searched(name, model, Task("best"))[0].lower_bound == best
        assert searched(name, model, Task("all", best))[1] == sorted(x for x in truth if truth[x] == best)


def test_a_released_plug_in_is_shown_no_new_feature():
    class Eager(Backend):
        def supports(self, model, task):
            return True

        def run(self, model, task, limits, emit):
            raise AssertionError

    one = np.ones(1, np.int64)
    assert objection(Eager(), Model(one, costs=one), Task("best")) is None
    assert objection(Eager(), Model(one, costs=-one), Task("best")) == "it does not take negative costs"
    assert "clauses" in objection(Eager(), Model(one, clauses=Clauses.of([[1]], 1)), Task("any"))
    assert Feature.CHARGES in Model(one, charges=one).features


@pytest.mark.parametrize("name", GENERAL)
def test_a_further_constraint_voids_the_symmetry(name):
    model = encode(xomino.Tiling(size=(2, 3), pieces=[{"shape": "##"}, {"shape": "##\n##"}])).model
    assert len(model.symmetries) == 4
    for solution in brute_force(model):
        chosen = Rows.of_lists([np.flatnonzero(solution)[:1]], model.variables)
        narrowed = replace(model, equations=Equations(chosen, np.ones(1, np.int64), 2))
        assert narrowed.symmetries is None
        assert set(searched(name, narrowed, Task("any"))[1]) == {solution}


@given(st.data())
def test_what_a_symmetry_fixes_under_further_constraints(data):
    plain = encode(
        xomino.Tiling(size=(2, 2), pieces=[{"shape": "##", "count": "any"}, {"shape": "#", "count": "any"}])
    ).model
    model = replace(plain, **data.draw(constraints(plain.variables)))
    permutation = plain.symmetries[data.draw(st.integers(0, 7))]
    options = list(map(frozenset, plain.cover.options.lists()))
    image = [options.index(frozenset(permutation[list(option)].tolist())) for option in options]
    fixed = [cost for x, cost in brute_force(model).items() if x == tuple(x[i] for i in image)]
    assert sorted(brute_force(fixed_by(model, permutation)).values()) == sorted(fixed)


def test_equations_must_be_reduced():
    one = np.ones(1, np.int64)
    (fault,) = faults(Model(one, Equations(Rows.of_dense(one[None]), 2 * one, 2)))
    assert "below their modulus" in fault


def test_a_malformed_model_is_named():
    two = np.ones(2, np.int64)
    assert list(faults(Model(two, costs=two, clauses=Clauses.of([[1, -2]], 2)))) == []
    (short, stray) = faults(Model(two, costs=two[:1], clauses=Clauses.of([[3]], 2)))
    assert (short.split()[0], stray.split()[0]) == ("costs", "clauses")
