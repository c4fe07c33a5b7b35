"""Brute force, straight from the reference. It reads plain fields and uses nothing of Xomino's."""

from itertools import combinations, product

from tiling_oracle import Rules

STEPS = {
    "plus": lambda r, c: abs(r) + abs(c) <= 1,
    "neighbors": lambda r, c: abs(r) + abs(c) == 1,
    "king": lambda r, c: max(abs(r), abs(c)) <= 1,
    "diagonal": lambda r, c: abs(r) == abs(c) <= 1,
    "knight": lambda r, c: abs(r * c) == 2 or r == c == 0,
    "row-column": lambda r, c: r * c == 0,
}


def flat(rows):
    return [cell for row in rows for cell in row] if rows and isinstance(rows[0], list) else list(rows)


def flip_solutions(fields):
    """Every winning tuple of presses, with its cost."""
    states = fields.get("states", 2)
    if "board" in fields:
        height, width = len(fields["board"]), len(fields["board"][0])
        lights, rule, buttons = flat(fields["board"]), fields.get("rule", "plus"), []
        if isinstance(rule, str):
            steps = [(r, c) for r in range(-9, 10) for c in range(-9, 10) if STEPS[rule](r, c)]
        else:
            steps = [
                (r - len(rule) // 2, c - len(rule[0]) // 2)
                for r, row in enumerate(rule)
                for c, on in enumerate(row)
                if on
            ]
        for row, column in product(range(height), range(width)):
            reached = {(row + r, column + c) for r, c in steps}
            if fields.get("wrap"):
                reached = {(r % height, c % width) for r, c in reached}
            buttons.append([(r * width + c, 1) for r, c in reached if 0 <= r < height and 0 <= c < width])
        pressed, locked = ([r * width + c for r, c in fields.get(name, [])] for name in ("pressed", "locked"))
        locked += [index for index, light in enumerate(lights) if light == "_"]
    else:
        lights, pressed, locked = fields["lights"], fields.get("pressed", []), fields.get("locked", [])
        buttons = [
            [tuple(entry) if isinstance(entry, list) else (entry, 1) for entry in button]
            for button in fields["buttons"]
        ]
    goal = fields.get("goal", "off")
    goal = {"off": [0] * len(lights), "on": [1] * len(lights)}.get(goal, goal) if isinstance(goal, str) else flat(goal)
    costs = flat(fields.get("costs", [1] * len(buttons)))
    most = max(goal) + 1 if states == "unbounded" else states
    ranges = [
        range(1 if i in locked or (states == "unbounded" and not button) else most) for i, button in enumerate(buttons)
    ]
    found = {}
    for presses in product(*ranges):
        ends = [0 if light == "_" else light for light in lights]
        for index, button in enumerate(buttons):
            for light, amount in button:
                ends[light] += amount * (presses[index] + pressed.count(index))
        ends = {i: end if states == "unbounded" else end % states for i, end in enumerate(ends) if lights[i] != "_"}
        if len(set(ends.values())) == 1 if goal == "uniform" else all(goal[i] in ("?", end) for i, end in ends.items()):
            found[presses] = sum(cost * times for cost, times in zip(costs, presses, strict=True))
    return found


def cover_solutions(fields):
    """Every valid tuple of options, with its cost."""
    ranges = {item["name"]: (item["min"], item["max"]) for item in fields["primary"]}
    usable = [index for index, option in enumerate(fields["options"]) if set(option) & set(ranges)]
    found = {}
    for chosen in (chosen for size in range(len(usable) + 1) for chosen in combinations(usable, size)):
        entries = [entry for index in chosen for entry in fields["options"][index]]
        shared = [[entry for entry in entries if entry.partition(":")[0] == item] for item in fields["secondary"]]
        if all(low <= entries.count(item) <= high for item, (low, high) in ranges.items()) and all(
            len(uses) < 2 or (len(set(uses)) == 1 and ":" in uses[0]) for uses in shared
        ):
            found[chosen] = sum(fields["costs"][index] for index in chosen) if "costs" in fields else None
    return found


def tiling_solutions(fields):
    """Every solution as a set of (orientations, cells), with its objective; and how many are distinct."""
    rules = Rules(fields)
    found = dict(rules.solutions())
    return found, rules.classes(found)
