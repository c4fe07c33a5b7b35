"""Random small puzzles, as plain fields."""

from itertools import islice, product

from hypothesis import strategies as st
from oracle import STEPS
from tiling_oracle import Rules, board_of, count_of

from xomino.formats.migrations import settled


def built(kind, **fields):
    """Random fields often have no effect, or another reading. The oracles take the literal one, and so does this."""
    return settled({"kind": kind, **fields})


def grids(cell, height, width):
    return st.lists(st.lists(cell, min_size=width, max_size=width), min_size=height, max_size=height)


def some_of(draw, **fields):
    return {name: draw(strategy) for name, strategy in fields.items() if draw(st.booleans())}


COSTS = st.integers(0, 4) | st.sampled_from([40_000, 3_000_000_000])


@st.composite
def grid_games(draw):
    states = draw(st.sampled_from([2, 2, 2, 3, 4, 6]))
    height = draw(st.integers(1, 3))
    width = draw(st.integers(1, max(1, {2: 10, 3: 6, 4: 6, 6: 4}[states] // height)))
    board = draw(grids(st.sampled_from([*range(states), 0, 0, 0, "_"]), height, width))
    board[0][0] = 0 if board[0][0] == "_" else board[0][0]
    cells = st.lists(
        st.sampled_from([[r, c] for r in range(height) for c in range(width) if board[r][c] != "_"]), max_size=3
    )
    return {"board": board, "states": states} | some_of(
        draw,
        rule=st.sampled_from(list(STEPS)) | grids(st.integers(0, 1), 3, 3),
        wrap=st.just(True),
        goal=st.sampled_from(["on", "uniform"]) | grids(st.sampled_from([*range(states), "?", "?"]), height, width),
        pressed=cells,
        locked=cells,
        costs=grids(COSTS, height, width),
    )


@st.composite
def listed_games(draw):
    states, lights = (draw(st.sampled_from([2, 2, 3, 4, 6, 12, "unbounded", "unbounded"])), draw(st.integers(1, 4)))
    count = draw(st.integers(1, {2: 9, 3: 6, 4: 5, 6: 4, 12: 3, "unbounded": 4}[states]))
    button = st.dictionaries(st.integers(0, lights - 1), st.integers(1, 3)).map(
        lambda table: [list(pair) for pair in table.items()]
    )
    values = st.lists(st.integers(0, 7 if states == "unbounded" else states - 1), min_size=lights, max_size=lights)
    fields = {
        "states": states,
        "lights": [0] * lights,
        "buttons": [draw(button) for _ in range(count)],
        "goal": draw(values),
    }
    if states != "unbounded":
        fields |= {"lights": draw(values)} | some_of(draw, goal=st.just("uniform"))
    indices = st.lists(st.integers(0, count - 1), max_size=1)
    return fields | some_of(
        draw, pressed=indices, locked=indices, costs=st.lists(COSTS, min_size=count, max_size=count)
    )


flip_games = grid_games() | listed_games()


@st.composite
def covers(draw):
    ranges = draw(
        st.lists(st.sampled_from([(1, 1), (1, 1), (1, 1), (0, 1), (2, 2), (1, 3), (0, 0)]), min_size=1, max_size=4)
    )
    if draw(st.booleans()):
        ranges = [(1, 1)] * len(ranges)
    primary = [{"name": name, "min": low, "max": high} for name, (low, high) in zip("abcd", ranges, strict=False)]
    items = st.lists(st.sampled_from("abcd"[: len(ranges)]), unique=True, max_size=2)
    shared = st.dictionaries(st.sampled_from("xy"), st.sampled_from(draw(st.sampled_from([[""], ["", ":R", ":G"]]))))
    options = [[*draw(items), *map("".join, draw(shared).items())] for _ in range(draw(st.integers(0, 10)))]
    costs = st.lists(COSTS, min_size=len(options), max_size=len(options))
    return {"primary": primary, "secondary": ["x", "y"], "options": options} | some_of(draw, costs=costs)


SHAPES = [
    "#",
    "##",
    "##",
    "###",
    "##/#.",
    "##/#.",
    "#.#",
    "##/##",
    "###/#..",
    "#../###",
    ".##/##.",
    "wb",
    "bw/w.",
    "w#",
    "ww",
    "b",
]
SOLIDS = [[["##", "#."], [".#", ".."]], [["##", "#."], ["..", "#."]]]
SIZES = [(2, 2), (2, 3), (3, 3), (2, 4), (4, 2), (3, 4), (2, 2, 2), (2, 2, 2)]
COUNTS = ["any", "any", [1, 1], [1, 1], [2, 2], [0, 2], [1, 3], [0, 0]]
ORIENTS = ["free", "free", "rotate", "fixed"]
MATCHES = [["wb", "bw"], ["ww", "bb", "wb"], ["ww", "bw"], ["ww", "bb"], ["bb"]]


def one_in(draw, times):
    return draw(st.sampled_from([False] * (times - 1) + [True]))


def picture_of(cells, size):
    if len(size) == 3:
        return [picture_of({at[1:]: cells[at] for at in cells if at[0] == z}, size[1:]) for z in range(size[0])]
    return ["".join(cells.get((r, c), ".") for c in range(size[1])) for r in range(size[0])]


def some_cells(draw, cells):
    return [list(at) for at in draw(st.lists(st.sampled_from(cells), min_size=1, max_size=2, unique=True))]


def board_fields(draw, size, look):
    cells = list(product(*map(range, size)))
    if look == "random":
        drawn = {at: draw(st.sampled_from("####.?wb" if any(at) else "#")) for at in cells}
        fields, cells = {"board": picture_of(drawn, size)}, [at for at in cells if drawn[at] != "."]
    elif look == "checkered" and one_in(draw, 3):
        fields = {"board": picture_of({at: "wb"[sum(at) % 2] for at in cells}, size)}
    else:
        fields = {"board": picture_of(dict.fromkeys(cells, "#"), size)} if one_in(draw, 3) else {"size": list(size)}
        fields |= {"checkered": True} if look == "checkered" else {}
    if len(cells) > 2 and one_in(draw, 4):
        fields["blocked"] = some_cells(draw, cells)
    if one_in(draw, 4):
        fields["optional"] = some_cells(draw, list(board_of(fields)[0]))
    return fields


def stock_pieces(draw, size):
    """Common shapes, which often cannot tile the board."""
    shapes = st.sampled_from([shape.split("/") for shape in SHAPES] + SOLIDS * (len(size) == 3))
    return [(draw(shapes), draw(st.sampled_from(COUNTS))) for _ in range(draw(st.integers(1, 3)))]


def cut_pieces(draw, size, board):
    """The board cut up, with its colors, so that the pieces can tile it."""
    owners = {at: draw(st.integers(0, 3)) for at in board}
    parts = [{at: board[at] for at in board if owners[at] == owner} for owner in sorted(set(owners.values()))]
    return [(picture_of(part, size), draw(st.sampled_from([[1, 1], [1, 1], [0, 2]]))) for part in parts]


def piece_fields(draw, size, board):
    pieces = stock_pieces(draw, size) if draw(st.booleans()) else cut_pieces(draw, size, board)
    return [
        {"name": name, "shape": shape, "count": count, "orient": draw(st.sampled_from(ORIENTS))}
        for name, (shape, count) in zip("ABCD", pieces, strict=False)
    ]


def goal_fields(draw, board):
    goal = draw(st.sampled_from(["fill", "fill", "pack", "most-cells", "fewest-pieces"]))
    is_limited = (goal in ("pack", "most-cells") and len(board) > 6) or one_in(draw, 3)
    return {"goal": goal} | ({"max_empty": draw(st.integers(0, 2))} if is_limited else {})


def placed_fields(draw, fields):
    """Up to two pieces, down where they fit: mostly as in a solution, if there is one."""
    rules = Rules(fields)
    solutions = [solution for solution, _ in islice(rules.solutions(), 20)]
    solution = draw(st.sampled_from(solutions)) if solutions and not one_in(draw, 5) else rules.placements
    placed, taken = [], set()
    for piece in draw(st.lists(st.sampled_from(fields["pieces"]), min_size=1, max_size=2)):
        name = piece["name"]
        places = [
            sorted(cells)
            for orientations, cells in solution
            if orientations == rules.orientations[name] and not cells & taken
        ]
        if places and sum(each["piece"] == name for each in placed) < count_of(piece)[1]:
            cells = draw(st.sampled_from(sorted(places)))
            placed.append({"piece": name, "cells": [list(at) for at in cells]})
            taken.update(cells)
    return placed


@st.composite
def tilings(draw):
    size = draw(st.sampled_from(SIZES))
    look = draw(st.sampled_from(["checkered", "checkered", "plain", "random"]))
    fields = board_fields(draw, size, look)
    board, _ = board_of(fields)
    fields |= {"pieces": piece_fields(draw, size, board)} | goal_fields(draw, board)
    if look == "checkered" and draw(st.booleans()):
        fields["backs"] = "opposite"
    if look != "plain" and one_in(draw, 3):
        fields["matches"] = [list(pair) for pair in draw(st.sampled_from(MATCHES))]
    if one_in(draw, 3):
        fields["placed"] = placed_fields(draw, fields)
    return fields


def pieces_of(*shapes, count="any"):
    return [
        {"name": name, "shape": shape.split("/"), "count": count, "orient": "free"}
        for name, shape in zip("ABCD", shapes, strict=False)
    ]


# Each turns on one rule that a few dozen random tilings seldom reach.
RARE_TILINGS = [
    # Only turning the board over makes the two solutions one.
    {"size": [2, 4], "checkered": True, "backs": "opposite", "pieces": pieces_of("wbw/b..")},
    # Only a plain reflection does.
    {"size": [3, 3], "checkered": True, "backs": "opposite", "blocked": [[1, 1]], "pieces": pieces_of("wb")},
    # A placed piece breaks a symmetry, and so does an optional cell.
    {"size": [2, 5], "pieces": pieces_of("##"), "placed": [{"piece": "A", "cells": [[0, 0], [1, 0]]}]},
    {"size": [2, 3], "pieces": pieces_of("##"), "optional": [[0, 0]]},
    # In a match, the piece's color comes first.
    {"board": ["wb"], "pieces": pieces_of("ww"), "matches": [["w", "w"], ["w", "b"]]},
    # Placed pieces use up their own count, and not their twin's.
    {
        "board": ["##?"],
        "pieces": pieces_of("#", "#", count=[1, 2]),
        "placed": [{"piece": "A", "cells": [[0, 0]]}, {"piece": "A", "cells": [[0, 1]]}],
    },
]
