"""Random small puzzles, as plain fields."""

from hypothesis import strategies as st
from oracle import STEPS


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


@st.composite
def tilings(draw):
    layers, height, width = draw(
        st.sampled_from([(1, 2, 2), (1, 2, 3), (1, 3, 3), (1, 2, 4), (1, 4, 2), (1, 3, 4), (2, 2, 2), (2, 2, 2)])
    )
    look = draw(st.sampled_from(["plain", "plain", "checkered", "random"]))

    def cell(z, r, c):
        return {"plain": "#", "checkered": "wb"[(z + r + c) % 2]}.get(look) or draw(
            st.sampled_from("####.?wb" if z + r + c else "#")
        )

    board = [["".join(cell(z, r, c) for c in range(width)) for r in range(height)] for z in range(layers)]
    shapes = [shape.split("/") for shape in SHAPES] + [[["##", "#."], [".#", ".."]], [["##", "#."], ["..", "#."]]] * (
        layers > 1
    )
    pieces = [
        {
            "name": name,
            "shape": draw(st.sampled_from(shapes)),
            "count": draw(st.sampled_from(["any", "any", [1, 1], [1, 1], [2, 2], [0, 2], [1, 3], [0, 0]])),
            "orient": draw(st.sampled_from(["free", "free", "rotate", "fixed"])),
        }
        for name in "ABC"[: draw(st.integers(1, 3))]
    ]
    goal = draw(st.sampled_from(["fill", "fill", "pack", "most-cells", "fewest-pieces"]))
    fields = {"board": board if layers > 1 else board[0], "pieces": pieces, "goal": goal}
    if goal in ("pack", "most-cells") and (layers * height * width > 6 or draw(st.booleans())):
        fields["max_empty"] = draw(st.integers(0, 2))
    return fields | (some_of(draw, backs=st.just("opposite")) if look == "checkered" else {})
