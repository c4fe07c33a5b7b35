"""A tiling's rules and costs, held to a brute force that filters the tilings without them."""

from collections import Counter
from itertools import permutations, product
from math import dist
from random import Random

import pytest
from backend_suite import agrees, agrees_without_shortcuts
from puzzle_strategies import built
from tiling_oracle import corner_of, motions, shifted

import xomino

SQUARES = {"M": ["#"], "D": ["##"], "I": ["###"], "V": ["##", "#."], "L": ["###", "#.."], "S": ["#.", ".#"]}
BOARDS = [
    *[({"size": size}, SQUARES) for size in ([3, 3], [3, 4], [2, 5], [3, 4], [4, 4], [2, 2, 3])],
    ({"size": [3, 4], "blocked": [[1, 1]]}, SQUARES),
    ({"size": [3, 3], "optional": [[1, 1], [0, 0]]}, SQUARES),
    ({"size": [2, 5], "wrap": "columns"}, SQUARES),
    ({"grid": "hex", "size": [3, 3]}, {"M": ["#"], "D": ["# #"], "I": ["# # #"], "V": ["# #", " #"]}),
    ({"grid": "triangle", "size": "triangle:3"}, {"M": ["^"], "D": ["^v"], "I": ["^v^"]}),
]
GOALS = ["fill"] * 5 + ["pack", "most-pieces", "cheapest", "fewest-pieces"]


class BruteForce:
    """The rules as the docs word them, with neighbors found by measuring."""

    def __init__(self, fields):
        self.fields = fields
        cells = built("tiling", **fields).layout.cells
        self.board = set(zip(*(axis.tolist() for axis in cells.nonzero()), strict=True))

    def are_near(self, a, b, corners=False):
        grid = self.fields.get("grid")
        if grid == "hex":
            return (abs(a[0] - b[0]), abs(a[1] - b[1])) in ((0, 2), (1, 1))
        if grid == "triangle":
            return a != b and len(points_of(a) & points_of(b)) >= (1 if corners else 2)
        turns = (0, -5, 5) if "wrap" in self.fields else (0,)
        return any(0 < dist(a, (*b[:-1], b[-1] + turn)) < (1.8 if corners else 1.1) for turn in turns)

    def region(self, given):
        if given != "border":
            return set(map(tuple, given))
        sides = {"hex": 6, "triangle": 3}.get(self.fields.get("grid"), 2 * len(min(self.board)))
        return {a for a in self.board if sum(self.are_near(a, b) for b in self.board) < sides}

    def keeps(self, rule, laid):
        if rule == "no-crossings":
            blocks = (set(product((r, r + 1), (c, c + 1))) for r, c in self.board)
            return all(sum(bool(block & cells) for _, cells in laid) < 4 for block in blocks)
        if rule == "fault-free":
            lines = [(axis, line) for axis in (0, 1) for line in range(1, self.fields["size"][axis])]
            return all(any(len({at[i] < line for at in cells}) == 2 for _, cells in laid) for i, line in lines)
        if "apart" in rule or "touch" in rule:
            met = [
                [first, second]
                for (first, own), (second, other) in permutations(laid, 2)
                if any(self.are_near(a, b, rule.get("corners")) for a in own for b in other)
            ]
            return rule["touch"] in met if "touch" in rule else not any({*pair} <= {*rule["apart"]} for pair in met)
        holds = [self.lies(rule, cells) for name, cells in laid if name in rule["pieces"]]
        return rule.get("min", 0) <= sum(holds) <= rule.get("max", 99) if {"min", "max"} & {*rule} else all(holds)

    def lies(self, rule, cells):
        tests = {"within": cells.issubset, "outside": cells.isdisjoint, "meets": cells.intersection}
        return all(test(self.region(rule[name])) for name, test in tests.items() if name in rule)

    def classes(self, rules, solutions):
        """On a board of squares that does not wrap, with pieces that may turn over."""
        maps = (shifted({each.move(at): at for at in self.board}, corner_of(self.board)) for each in motions(2))
        kept = [to for to in maps if set(to) == self.board and self.facts(rules, to.get) == self.facts(rules, tuple)]
        return len({frozenset(key_of((name, map(to.get, at)) for name, at in it) for to in kept) for it in solutions})

    def facts(self, rules, move):
        def fact(name, value):
            if name in ("within", "outside", "meets"):
                return name, frozenset(map(move, self.region(value)))
            return name, frozenset(value) if isinstance(value, list) else value

        placed = key_of((each["piece"], map(move, each["cells"])) for each in self.fields.get("placed", []))
        optional = self.fields["goal"] not in ("pack", "most-pieces") and self.fields.get("optional")
        tables = {frozenset(map(fact, rule, rule.values())) for rule in rules if isinstance(rule, dict)}
        return placed, {move(tuple(at)) for at in optional or ()}, tables


def points_of(triangle):
    row, column = triangle
    apex, base = (row, row + 1) if (row + column) % 2 == 0 else (row + 1, row)
    return {(apex, column), (base, column - 1), (base, column + 1)}


def key_of(placements):
    return frozenset((name, frozenset(cells)) for name, cells in placements)


def random_rule(random, names, brute):
    some = random.sample(names, random.randint(1, 2))
    region = random.choice(["border", random.sample(sorted(brute.board), 4), [max(brute.board)]])
    where = {random.choice(["within", "outside", "meets"]): region}
    limits = random.choice([{"min": 1}, {"max": 1}, {"min": 2, "max": 2}, {"max": 0}, {"min": 1, "max": 3}])
    rules = [{"apart": some, "corners": random.random() < 0.4}, {"touch": random.choices(names, k=2)}]
    rules += [{"pieces": some, **part} for part in (where, limits, where | limits)]
    is_flat = not {"grid", "wrap"} & {*brute.fields} and len(brute.fields["size"]) == 2
    return random.choice(rules + ["no-crossings", "fault-free"] * is_flat)


def random_tiling(random):
    """Its fields without rules, and all its solutions."""
    while True:
        board, shapes = random.choice(BOARDS)
        pieces = [
            {"name": name, "shape": shapes[name], "count": [random.randint(0, 1), random.randint(1, 4)]}
            for name in random.sample(sorted(shapes), random.randint(2, 3))
        ]
        fields = board | {"pieces": pieces, "goal": random.choice(GOALS)}
        for piece in pieces if fields["goal"] == "cheapest" else ():
            piece["cost"] = random.randint(0, 5)
        solutions = list(xomino.solutions(built("tiling", **fields), "native", limit=700))
        if solutions and solutions[-1].placements and random.random() < 0.3:
            given = random.sample(solutions[-1].placements, min(len(solutions[-1].placements), random.randint(1, 2)))
            fields["placed"] = [{"piece": name, "cells": cells} for name, cells in given]
            solutions = list(xomino.solutions(built("tiling", **fields), "native", limit=700))
        if 0 < len(solutions) < 700:
            return fields, [key_of(solution.placements) for solution in solutions]


def cost_of(fields, laid):
    costs = {piece["name"]: piece.get("cost") for piece in fields["pieces"]}
    if fields["goal"] == "cheapest":
        return sum(costs[name] for name, _ in laid)
    left_over = sum(piece["count"][1] for piece in fields["pieces"]) - len(laid)
    return {"most-pieces": left_over, "fewest-pieces": len(laid)}.get(fields["goal"])


def check_random_rules(seed, backend, touches=0):
    random = Random(seed)
    fields, solutions = random_tiling(random)
    brute, names = BruteForce(fields), [piece["name"] for piece in fields["pieces"]]
    rules = [random_rule(random, names, brute) for _ in range(random.choice([1, 1, 2, 3]))]
    if touches:
        rules[1:] = [{"touch": random.choices(names, k=2)} for _ in range(touches)]
    puzzle = built("tiling", **fields, rules=rules)
    truth = {laid: cost_of(fields, laid) for laid in solutions if all(brute.keeps(rule, laid) for rule in rules)}
    for laid in solutions[:40]:
        answer = {"placements": [{"piece": name, "cells": sorted(cells)} for name, cells in laid]}
        assert xomino.check(puzzle, answer).valid == (laid in truth)
    agrees(puzzle, truth, lambda solution: key_of(solution.placements), backend)
    agrees_without_shortcuts(puzzle, truth, lambda solution: key_of(solution.placements), backend)
    distinct = xomino.count(puzzle, backend, distinct=True).distinct
    if not {"grid", "wrap"} & {*fields} and len(fields["size"]) == 2:
        assert distinct == brute.classes(rules, truth)
    return puzzle, truth


@pytest.mark.parametrize(
    ("backend", "seeds"), [("native", range(40)), ("cpsat", range(60, 75)), ("pysat", range(80, 100))]
)
def test_random_rules(backend, seeds):
    for seed in seeds:
        check_random_rules(seed, backend)


@pytest.mark.parametrize("most_sifted", [0, 20])
def test_touch_by_sifting_and_by_cases(most_sifted, monkeypatch):
    monkeypatch.setattr("xomino.backends.native.cover.contacts._MOST_SIFTED", most_sifted)
    for seed in range(200, 205):
        puzzle, truth = check_random_rules(seed, "native", touches=1 + seed % 5 // 4)
        if truth:
            check_statistics(puzzle, truth)


def check_statistics(puzzle, truth):
    rows = xomino.count(puzzle, "native", by="placements").by_placements
    uses = {(row["piece"], frozenset(map(tuple, row["cells"]))): row["count"] for row in rows}
    assert uses == Counter(placement for laid in truth for placement in laid)
    if None not in truth.values():
        rows = xomino.count(puzzle, "native", by="cost").by_cost
        assert {row["cost"]: row["count"] for row in rows} == Counter(truth.values())
    drawn = Counter(key_of(each.placements) for each in xomino.sample(puzzle, 20 * len(truth), "native", seed=1))
    assert drawn.keys() == truth.keys()
    assert max(drawn.values()) < 50


def two_dominoes(**fields):
    return xomino.Tiling(**{"size": (2, 2), "pieces": {"A": "##", "B": "##"}} | fields)


def test_a_rule_or_a_cost_tells_equal_pieces_apart():
    assert xomino.count(two_dominoes(rules=[{"pieces": ["A", "B"], "min": 1}])).count == 2
    counted = xomino.count(two_dominoes(rules=[{"pieces": "A", "min": 1}]), distinct=True)
    assert (counted.count, counted.distinct) == (4, 1)
    counted = xomino.count(two_dominoes(rules={"pieces": "A", "meets": ["#.", ".."]}), distinct=True)
    assert (counted.count, counted.distinct) == (2, 1)
    pieces = {"A": {"shape": "##", "count": "any", "cost": 3}, "B": {"shape": "##", "count": [0, 1], "cost": 2}}
    counted = xomino.count(two_dominoes(pieces=pieces, goal="cheapest"), optimal=True)
    assert (counted.count, counted.objective) == (4, 5)


def test_a_region_is_never_read_in_the_wrong_place():
    fields = {"grid": "hex", "board": "# # # #", "blocked": [[0, 2]], "pieces": {"A": "#", "B": "# #"}}
    with pytest.raises(xomino.InputError, match="draw all the board"):
        xomino.Tiling(**fields, rules={"pieces": "A", "within": "    #"})
    assert xomino.solve(xomino.Tiling(**fields, rules={"pieces": "A", "within": "# # . ."})).solution


def test_a_mirror_may_swap_two_rules():
    rules = [{"pieces": "M", "outside": [[0, column]]} for column in (0, 4)]
    puzzle = xomino.Tiling(size=(1, 5), pieces={"M": "#", "D": {"shape": "##"}}, rules=rules, goal="pack")
    counted = xomino.count(puzzle, distinct=True)
    assert (counted.count, counted.distinct) == (6, 3)


def test_a_large_board_is_not_just_built_under_a_rule():
    puzzle = xomino.Tiling(
        size=(40, 40), pieces=[{"name": "D", "shape": "##", "count": 9}], goal="pack", rules={"apart": "D"}
    )
    assert xomino.solve(puzzle).status == "feasible"


@pytest.mark.parametrize("backend", ["native", "cpsat", "pysat"])
def test_most_pieces_stops_when_all_are_laid(backend):
    result = xomino.solve(xomino.Tiling(size=(9, 10), pieces="pentominoes", goal="most-pieces"), backend, time_limit=60)
    assert (result.status, result.objective) == ("optimal", 0)


def test_touch_among_the_pentominoes():
    puzzle = xomino.Tiling(size=(6, 10), pieces="pentominoes", rules=[{"touch": ["U", "X"]}])
    counted = xomino.count(puzzle, "native", distinct=True)
    assert (counted.count, counted.distinct) == (6100, 1525)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"pieces": "X", "within": "border"}, "piece X fits nowhere"),
        ({"pieces": ["X", "I"], "min": 3}, "at most 2 can count"),
        ({"max": 5}, "at least 12 must count"),
        ({"touch": ["X", "X"]}, "a count of only 1"),
    ],
)
def test_the_reason_names_the_rule(rule, words):
    reason = xomino.solve(xomino.Tiling(size=(6, 10), pieces="pentominoes", rules=["no-crossings", rule])).reason
    assert reason.startswith("rules[1] (")
    assert words in reason


def test_the_check_names_the_rule():
    reason = xomino.check(two_dominoes(rules=["no-crossings", "fault-free"]), "AA\nBB").reason
    assert reason == "rules[1] (fault-free) is broken: the line above row 1 cuts no piece"


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"rules": [{"apart": ["Ghost"]}]}, r"rules\[0\].apart: unknown piece 'Ghost'"),
        ({"rules": ["faultless"]}, "fault-free"),
        ({"rules": [{"within": []}]}, "region is empty"),
        ({"rules": [{"within": "border"}], "wrap": True}, "region is empty"),
        ({"rules": [{"within": "edge"}]}, "unknown region"),
        ({"rules": [{"within": [[2, 0]]}]}, "off the 2×2 board"),
        ({"rules": [{"within": ["###"]}]}, "1×3 but the board 2×2"),
        ({"rules": [{"within": "border", "meets": "border"}]}, "two rules"),
        ({"rules": [{"touch": ["A", "B"], "corners": True}]}, "only with `apart`"),
        ({"rules": [{"touch": ["A"]}]}, "two pieces"),
        ({"rules": [{"pieces": ["A"]}]}, "a rule needs"),
        ({"rules": [{"min": 2, "max": 1}]}, "above the max"),
        ({"rules": [{"appart": ["A"]}]}, "did you mean 'apart'"),
        ({"rules": ["no-crossings"], "size": (2, 2, 1)}, "flat boards of squares"),
        ({"rules": [{"apart": ["A"], "corners": True}], "grid": "spheres"}, "no corners"),
        ({"goal": "most-pieces", "pieces": [{"shape": "##", "count": "any"}]}, "needs a number"),
    ],
)
def test_bad_rules(fields, words):
    with pytest.raises(xomino.InputError, match=words):
        two_dominoes(**fields)


@pytest.mark.parametrize("target", ["dlx", "toml", "json"])
def test_export_keeps_the_rules(target):
    puzzle = xomino.Tiling(size=(5, 6), pieces=[{"shape": "##", "count": "any"}], rules=["fault-free"])
    assert xomino.count(xomino.loads(xomino.export(puzzle, target), target)).count == 6
