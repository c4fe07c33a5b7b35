"""Brute force, straight from the reference. It reads plain fields and uses nothing of Xomino's."""

from itertools import combinations, permutations, product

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


def cells_of(picture):
    if isinstance(picture[0], list):
        return {(z, *at): cell for z, layer in enumerate(picture) for at, cell in cells_of(layer).items()}
    return {(r, c): cell for r, row in enumerate(picture) for c, cell in enumerate(row) if cell != "."}


def motions(dimensions):
    """Each as a function of a position, with whether it reflects."""
    for axes in permutations(range(dimensions)):
        for signs in product((1, -1), repeat=dimensions):
            reflects = (sum(a > b for a, b in combinations(axes, 2)) + signs.count(-1)) % 2 == 1
            yield (
                (lambda at, axes=axes, signs=signs: tuple(at[a] * s for a, s in zip(axes, signs, strict=True))),
                reflects,
            )


def shifted(cells, corner=None):
    low = [min(axis) for axis in zip(*cells, strict=True)]
    corner = corner or [0] * len(low)
    return {tuple(x - a + b for x, a, b in zip(at, low, corner, strict=True)): cell for at, cell in cells.items()}


def tiling_solutions(fields):
    """Every solution as a set of (poses, cells), with its objective; and the number of classes under symmetry."""
    board, goal = cells_of(fields["board"]), fields.get("goal", "fill")
    dimensions, is_colored = len(next(iter(board))), bool(set(board.values()) - set("#?"))
    if goal in ("pack", "most-cells"):
        board = {at: "#" if cell == "?" else cell for at, cell in board.items()}
    swap = str.maketrans("wb", "bw") if fields.get("backs") == "opposite" else {}
    ranges = {}
    for piece in fields["pieces"]:
        shape = {
            (0,) * (dimensions - len(at)) + at: cell if is_colored else "#"
            for at, cell in cells_of(piece["shape"]).items()
        }
        allowed = [
            (move, reflects) for move, reflects in motions(dimensions) if piece["orient"] == "free" or not reflects
        ]
        poses = frozenset(
            frozenset(
                shifted({move(at): cell.translate(swap if reflects else {}) for at, cell in shape.items()}).items()
            )
            for move, reflects in allowed[: 1 if piece["orient"] == "fixed" else None]
        )
        low, high = (0, 99) if piece["count"] == "any" else piece["count"]
        if high:
            before = ranges.get(poses, (0, 0))
            ranges[poses] = before[0] + low * (goal != "most-cells"), before[1] + high
    ranges = {
        poses: (low, max(low, min(high, len(board) // len(next(iter(poses)))))) for poses, (low, high) in ranges.items()
    }
    placements = _placements(ranges, board, dimensions)
    found = {}

    def extend(left, laid, empty):
        if not left:
            if all(low <= sum(poses == own for own, _ in laid) <= high for poses, (low, high) in ranges.items()):
                found[frozenset(laid)] = {"most-cells": empty, "fewest-pieces": len(laid)}.get(goal)
            return
        first = min(left)
        if (board[first] == "?" or goal in ("pack", "most-cells")) and empty < fields.get("max_empty", 99):
            extend(left - {first}, laid, empty + 1)
        for poses, cells in placements:
            if first in cells and cells <= left and sum(poses == own for own, _ in laid) < ranges[poses][1]:
                extend(left - cells, [*laid, (poses, cells)], empty)

    extend(frozenset(board), [], 0)
    return found, _classes(found, ranges, board, dimensions)


def _placements(ranges, board, dimensions):
    placements = set()
    for poses, corner in product(ranges, product(range(5), repeat=dimensions)):
        for laid in (shifted(dict(pose), corner) for pose in poses):
            if all(at in board and (cell == "#" or board[at] in ("#", "?", cell)) for at, cell in laid.items()):
                placements.add((poses, frozenset(laid)))
    return placements


def _classes(solutions, ranges, board, dimensions):
    corner, maps = [min(axis) for axis in zip(*board, strict=True)], []
    for move, _ in motions(dimensions):
        target = {at: to for to, at in shifted({move(at): at for at in board}, corner).items()}
        images = {
            poses: frozenset(frozenset(shifted({move(at): cell for at, cell in pose}).items()) for pose in poses)
            for poses in ranges
        }
        if all(board.get(target[at]) == board[at] for at in board) and all(
            ranges.get(images[p]) == ranges[p] for p in ranges
        ):
            maps.append((target, images))
    orbits = {
        frozenset(
            frozenset((images[poses], frozenset(map(target.get, cells))) for poses, cells in solution)
            for target, images in maps
        )
        for solution in solutions
    }
    return len(orbits)
