"""Covers whose relaxation is a flow."""

from random import Random

import networkx
import pytest

import xomino

DOMINOES = [{"shape": "##", "count": "any"}]


def test_two_holes_of_one_color_leave_two_cells():
    puzzle = xomino.Tiling(size=(100, 100), pieces=DOMINOES, goal="most-cells", blocked=[(10, 20), (71, 55)])
    result = xomino.solve(puzzle, time_limit=60)
    assert (result.status, result.objective, result.stats["method"]) == ("optimal", 2, "flow")


@pytest.mark.parametrize("seed", range(6))
def test_the_most_dominoes_are_a_largest_matching(seed):
    graph = networkx.grid_2d_graph(18, 18)
    graph.remove_nodes_from(holes := Random(seed).sample(sorted(graph), 10 * seed))
    empty = len(graph) - 2 * len(networkx.max_weight_matching(graph, maxcardinality=True))
    fields = {"size": (18, 18), "pieces": DOMINOES, "blocked": holes}
    assert xomino.solve(xomino.Tiling(**fields, goal="most-cells"), "native").objective == empty
    [filled] = xomino.compare(xomino.Tiling(**fields), ["native"])
    assert filled.status == ("infeasible" if empty else "feasible")


@pytest.mark.parametrize("is_limited", [False, True])
def test_an_assignment_whose_other_items_may_bind(is_limited):
    random, pairs = Random(1), [(left, right) for left in range(18) for right in range(18)]
    options = [[f"l{left}", f"r{right}", *["x"] * (is_limited and left == right)] for left, right in pairs]
    costs = [random.randrange(2, 50) * (left != right) for left, right in pairs]
    puzzle = xomino.Cover(
        primary=[f"{side}{i}" for side in "lr" for i in range(18)], secondary=["x"], options=options, costs=costs
    )
    best, native = xomino.solve(puzzle, "cpsat").objective, xomino.solve(puzzle, "native", time_limit=1)
    assert native.bound <= best <= native.objective
    assert (best > 0) == is_limited
    assert xomino.solve(puzzle).objective == best
