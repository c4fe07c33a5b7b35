"""Published values, and the `expect` of every bundled problem."""

import pytest

import xomino

# OEIS A159257 and A075464, from n = 1.
NULLITIES = "0 0 0 4 2 0 0 0 8 0 6 0 0 4 0 8 2 0 16 0 0 0 14 4 0 0 0 0 10 20 0 20 16 4 6"
FEWEST = "1 4 5 4 15 28 33 40 25 44 55 72 105 56 117 104 147 188 141 224 245 276 231 270 353 356 405 416 345 376 553 428 469 520 563 600 761 772 561 696 891 940 953 772 1069 1188 971 1096 1165 1220 1317 1256 1487 1400"  # noqa: E501
SLOW_TO_COUNT = ("bedlam", "3x4x5", "obeirne")


def test_nullities():
    assert [xomino.analyze(xomino.Flip(size=(n, n))).nullity for n in range(1, 36)] == list(map(int, NULLITIES.split()))
    larger = {200: 0, 256: 144, 383: 254, 767: 510, 991: 640, 1024: 484}
    assert {n: xomino.analyze(xomino.Flip(size=(n, n))).nullity for n in larger} == larger


def test_nullities_of_the_torus():
    """OEIS A165738, from n = 3."""
    found = [xomino.analyze(xomino.Flip(size=(n, n), wrap=True)).nullity for n in range(3, 21)]
    assert found == [4, 0, 8, 8, 0, 0, 4, 16, 0, 16, 0, 0, 12, 0, 16, 8, 0, 32]


def test_nullities_with_three_states():
    found = [xomino.analyze(xomino.Flip(size=(n, n), states=3)).nullity for n in range(1, 21)]
    assert found == [0, 1, 0, 2, 3, 0, 0, 4, 2, 0, 3, 6, 6, 7, 0, 0, 12, 0, 6, 1]


def test_fewest_presses_for_all_on():
    results = [xomino.solve(xomino.Flip(size=(n, n))) for n in range(1, 55)]
    assert [(each.status, each.objective) for each in results] == [("optimal", int(value)) for value in FEWEST.split()]


@pytest.mark.parametrize(
    ("size", "presses"), [(3, 9), (4, 7), (5, 15), (11, 65), (14, 123), (17, 199), (24, 375), (41, 1191)]
)
def test_worst_cases(size, presses):
    """William Boyles, "Most Clicks Problem in Lights Out"."""
    analysis = xomino.analyze(xomino.Flip(size=(size, size)), worst_case=True)
    assert analysis.worst_case == presses == xomino.solve(xomino.Flip(board=analysis.worst_board)).objective
    if analysis.distribution:
        assert (len(analysis.distribution), sum(analysis.distribution)) == (presses + 1, 2**analysis.rank)


@pytest.mark.parametrize("puzzle", xomino.load_all("problems"), ids=lambda puzzle: puzzle.source)
def test_bundled_problem(puzzle):
    expect, result = puzzle.expect, xomino.solve(puzzle)
    assert all([puzzle.name, puzzle.description, expect.source])
    assert (result.status, result.objective) == (expect.status, expect.objective)
    if expect.count is not None and not any(name in puzzle.source for name in SLOW_TO_COUNT):
        counted = xomino.count(puzzle, distinct=expect.distinct is not None, rotations_only=expect.rotations_only)
        assert (counted.count, counted.distinct) == (expect.count, expect.distinct)


@pytest.mark.parametrize(
    ("name", "backs", "count", "distinct"),
    [
        ("01-kass", "same", 104, 26),
        ("01-kass", "opposite", 4, 1),
        ("03-luers", "same", 1144792, 286198),
        ("03-luers", "opposite", 3128744, 782186),
    ],
)
def test_checkerboards_whose_pieces_turn_over(name, backs, count, distinct):
    """Luers' are from Welt der Geduldspiele, "Zerschnittene Schachbretter" (2023)."""
    result = xomino.count(xomino.load(f"problems/tiling/{name}.toml", orient="free", backs=backs), distinct=True)
    assert (result.count, result.distinct) == (count, distinct)


def test_rectangles_that_a_rule_forbids():
    """Project Euler's problem 256, and Graham's theorem on fault-free tilings."""
    for name, size in (("tatami", (7, 10)), ("fault-free", (6, 6))):
        assert xomino.solve(xomino.load(f"problems/tiling/{name}.toml", size=size)).status == "infeasible"


def test_the_fault_free_tilings_are_those_that_sifting_leaves():
    puzzle = xomino.load("problems/tiling/fault-free.toml")
    kept = [xomino.check(puzzle, each).valid for each in xomino.solutions(puzzle.model_copy(update={"rules": []}))]
    assert (len(kept), sum(kept)) == (1183, puzzle.expect.count)


def test_y_pentominoes_and_dominoes():
    y = [{"shape": ["####", ".#.."], "count": "any"}]
    result = xomino.count(xomino.Tiling(size=(5, 10), pieces=y), distinct=True)
    assert (result.count, result.distinct) == (10, 4)
    assert xomino.count(xomino.Tiling(size=(15, 15), pieces=y)).count == 1696
    dominoes = xomino.Tiling(size=(16, 16), pieces=[{"set": "dominoes", "count": 128}])
    assert xomino.count(dominoes).count == 2444888770250892795802079170816  # OEIS A004003


def test_the_named_sets():
    """OEIS A000105 and A000988 give their sizes; no two pieces of a set may be alike."""
    from xomino.encoders.tiling.inventory import Inventory

    sizes = {
        "tetrominoes": 5,
        "one-sided-tetrominoes": 7,
        "pentominoes": 12,
        "one-sided-pentominoes": 18,
        "hexominoes": 35,
        "heptominoes": 108,
    }
    assert {name: len(Inventory(xomino.Tiling(size=(30, 30), pieces=name).layout).classes) for name in sizes} == sizes
