"""A flip game's rules, objective, mixed states, negative amounts and pieces, held to brute force."""

from collections import Counter
from itertools import combinations_with_replacement, product
from math import lcm
from random import Random

import pytest
from backend_suite import agrees, agrees_without_shortcuts, is_within_reach

import xomino

SEEDS = [("native", range(80)), ("cpsat", range(80, 110)), ("pysat", range(110, 150)), ("mip", range(150, 170))]


def is_won(lights, states, goal):
    ends = [light % own for light, own in zip(lights, states, strict=True)]
    return len(set(ends)) == 1 if goal == "uniform" else not any(ends)


def random_game(random, has_rules):
    count, buttons = random.randint(1, 3), random.randint(1, 4)
    states = [random.choice([2, 3, 4, 6])] * count
    states = random.choice([states, random.choices([2, 3, 6], k=count), random.choices([2, 4], k=count)])
    fields = {"states": states, "lights": list(map(random.randrange, states))}
    if random.random() < 0.4:
        fields["edges"] = list(
            {frozenset(edge): edge for edge in (random.choices(range(count), k=2) for _ in "ab")}.values()
        )
        near = [{node for edge in fields["edges"] if own in edge for node in edge} | {own} for own in range(count)]
        wiring = [[(light, 1) for light in lights] for lights in near]
    else:
        wiring = [[(light, random.randint(-3, 3)) for light in range(count)] for _ in range(buttons)]
        fields["buttons"] = wiring
    fields["objective"], fields["costs"] = random.choice(["presses", "buttons"]), [random.randint(0, 4) for _ in wiring]
    fields["locked"] = [0] * (random.random() < 0.2)
    if has_rules:
        some = random.sample(range(len(wiring)), random.randint(1, len(wiring)))
        rules = [{"buttons": some, "max": 2}, {"min": random.randint(1, 4)}, {"buttons": some, "min": 2, "max": 3}]
        fields["rules"] = random.sample(rules + ["apart"] * 2 * ("edges" in fields), random.randint(0, 2))
        fields["goal"] = random.choice(["off", "off", "uniform"])
    return fields, wiring


def keeps(rule, presses, edges):
    if rule == "apart":
        return not any(a != b and presses[a] and presses[b] for a, b in edges)
    total = sum(presses[button] for button in rule.get("buttons", range(len(presses))))
    return rule.get("min", 0) <= total <= rule.get("max", total)


def all_presses(fields, wiring):
    truth = {}
    for presses in product(range(lcm(*fields["states"])), repeat=len(wiring)):
        lights = list(fields["lights"])
        for times, changes in zip(presses, wiring, strict=True):
            for light, amount in changes:
                lights[light] += times * amount
        is_allowed = not any(presses[button] for button in fields["locked"])
        is_allowed &= all(keeps(rule, presses, fields.get("edges")) for rule in fields.get("rules", ()))
        if is_allowed and is_won(lights, fields["states"], fields.get("goal")):
            paid = map(bool, presses) if fields["objective"] == "buttons" else presses
            truth[presses] = sum(map(int.__mul__, fields["costs"], paid))
    return truth


def presses_of(solution):
    return tuple(solution.presses.ravel().tolist())


@pytest.mark.parametrize(("backend", "seeds"), SEEDS)
def test_random_games(backend, seeds):
    for seed in seeds:
        fields, wiring = random_game(Random(seed), backend != "native")
        puzzle, truth = xomino.Flip(**fields), all_presses(fields, wiring)
        if not is_within_reach(backend, fields, truth):
            continue
        result = agrees(puzzle, truth, presses_of, backend, presolve=backend == "native" or seed % 2 == 0)
        assert result.certificate is None or xomino.check(puzzle, result)
        agrees_without_shortcuts(puzzle, truth, presses_of, backend)


@pytest.mark.parametrize(("states", "rank"), [(3, 8), (4, 6), (5, 5), (17, 3)])
def test_the_hamming_weight_of_larger_cosets(states, rank):
    random = Random(states)
    buttons = [[(light, random.randrange(states)) for light in range(4)] for _ in range(4 + rank)]
    fields = {"lights": [random.randrange(states) for _ in range(4)], "buttons": buttons, "states": states}
    costs = [random.randint(1, 9) for _ in buttons]
    every = xomino.solutions(xomino.Flip(**fields))
    weights = Counter(sum(cost for cost, times in zip(costs, it.presses, strict=True) if times) for it in every)
    counted = xomino.count(xomino.Flip(**fields, costs=costs, objective="buttons"), "native", optimal=True)
    assert (counted.objective, counted.count) == min(weights.items())


def test_apart_goes_by_the_grid_and_not_by_the_rule():
    fields = {"board": ["110", "000"], "rule": ["1"]}
    assert xomino.solve(xomino.Flip(**fields)).objective == 2
    assert xomino.solve(xomino.Flip(**fields, rules="apart")).status == "infeasible"
    fields["board"] = ["101", "010"]
    assert xomino.solve(xomino.Flip(**fields, rules="apart")).objective == 3
    assert xomino.solve(xomino.Flip(**fields, rules="apart", wrap="columns")).status == "infeasible"
    reason = xomino.check(xomino.Flip(**fields, rules="apart", wrap="columns"), "101\n010").reason
    assert reason == "rules[0] (apart) is broken: buttons [0, 0] and [0, 2] are both pressed"


def test_a_limit_on_a_large_board_is_settled_after_elimination():
    assert xomino.solve(xomino.Flip(size=(20, 20), rules={"max": 223}), time_limit=60).status == "infeasible"
    assert xomino.solve(xomino.Flip(size=(20, 20), rules={"max": 224}), time_limit=60).objective == 224


def test_states_as_a_picture():
    assert xomino.Flip(size=(1, 2), states="12").game.states == 12
    for states in ("2 3\n3 2", ["23", "32"], [2, 3, 3, 2]):
        assert xomino.Flip(size=(2, 2), states=states).game.moduli.tolist() == [[2, 3], [3, 2]]


SHAPES = [["#"], ["##"], ["#", "#"], ["##", "#."], ["#.#"], ["##", "##"]]


def places(shape, board):
    cells = [(r, c) for r, row in enumerate(shape) for c, cell in enumerate(row) if cell == "#"]
    moved = (tuple((r + down, c + right) for r, c in cells) for down, right in product(range(3), repeat=2))
    return [cells for cells in moved if board.keys() >= {*cells}]


@pytest.mark.parametrize(("backend", "seeds"), SEEDS)
def test_random_pieces(backend, seeds):
    for seed in seeds[:40]:
        random = Random(seed)
        states = random.choice([[2] * 6, [3] * 6, [2] * 6, [2, 3] * 3])
        board = dict(zip(product(range(2), range(3)), map(random.randrange, states), strict=True))
        if random.random() < 0.3:
            del board[0, 0]
        shapes, goal = random.choices(range(len(SHAPES)), k=random.randint(2, 5)), random.choice(["off", "uniform"])
        ways = (combinations_with_replacement(places(SHAPES[it], board), n) for it, n in Counter(shapes).items())
        truth = {}
        for laid in ([cells for group in groups for cells in group] for groups in product(*ways)):
            lights = [state + sum(cell in cells for cells in laid) for cell, state in board.items()]
            if is_won(lights, states[-len(board) :], goal):
                truth[tuple(sorted(laid))] = None
        rows = [[board.get((r, c), "_") for c in range(3)] for r in range(2)]
        puzzle = xomino.Flip(board=rows, states=states, goal=goal, pieces=[{"shape": SHAPES[it]} for it in shapes])
        agrees(puzzle, truth, cells_of, backend)
        agrees_without_shortcuts(puzzle, truth, cells_of, backend)


def cells_of(solution):
    return tuple(sorted(cells for _, cells in solution.placements))


def test_a_set_implies_its_grid():
    assert xomino.Flip(size="hexagon:3", pieces="trihexes").game.grid.name == "hex"


def test_pieces_turn_only_if_they_may():
    fields = {"board": ["10", "10"], "pieces": {"D": "##"}}
    assert xomino.solve(xomino.Flip(**fields)).status == "infeasible"
    result = xomino.solve(xomino.Flip(**fields, orient="rotate"))
    assert "Lay D on [0,0] [1,0]" in str(result)
    assert "turned as it may not be" in xomino.check(xomino.Flip(**fields), result).reason
    assert "<svg" in result._repr_svg_()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"rules": ["near"]}, "unknown rule"),
        ({"rules": [{"buttons": [[0, 0]]}]}, "needs `min`"),
        ({"rules": [{"buttons": [], "max": 1}]}, "names no button"),
        ({"rules": [{"buttons": [[2, 0]], "max": 1}]}, "off the 2×2 board"),
        ({"states": "three"}, "no number of states"),
        ({"states": [[2, 1], [2, 2]]}, r"light \[0, 1\] needs a number"),
        ({"states": [2, 3, 2]}, "should be 2×2"),
        ({"states": [2, 3, 2, 2], "goal": ["20", "00"]}, "its 2 states are 0 to 1"),
        ({"pieces": {"D": "##"}, "rule": "king"}, "has no buttons"),
        ({"pieces": [{"shape": "##", "count": "any"}]}, "one number as its count"),
        ({"orient": "free"}, "with `pieces`"),
        ({"states": "unbounded", "buttons": [[[0, -1]], [1], [2], [3]]}, "turned back"),
    ],
)
def test_bad_fields(fields, words):
    with pytest.raises(xomino.InputError, match=words):
        xomino.Flip(size=(2, 2), **fields)


@pytest.mark.parametrize("fields", [{"rules": "apart"}, {"pieces": "dominoes"}, {"states": [2, 3, 2, 3]}])
def test_what_knows_only_plain_games_refuses_the_others(fields):
    puzzle = xomino.Flip(size=(2, 2), **fields)
    for task in (
        xomino.analyze,
        lambda it: xomino.export(it, "tatham"),
    ):
        with pytest.raises(xomino.InputError):
            task(puzzle)
