"""Edge matching, against a brute force that reads the fields for itself."""

from collections import Counter
from random import Random

import pytest

import xomino
from xomino import EdgeMatching, InputError
from xomino._kernels import Ceiling, Stop
from xomino.backends.native.cover.searches import PreparedCover, Search
from xomino.formats.tatham import SeededRandom
from xomino.kinds import encode
from xomino.tasks.generate.edges import cut_at_random


def turn(tile, turns=1):
    return tile if turns == 0 else turn(tile[3] + tile[:3], turns - 1)


def pictures(fields):
    """Every different full board, as its faces in reading order."""
    rows, columns = fields["size"]
    mate = str.swapcase if fields["match"] == "opposite" else str
    turns = range(4 if fields["orient"] == "rotate" else 1)
    given = {tuple(each["at"]): turn(fields["tiles"][each["tile"]], each["turns"]) for each in fields["placed"]}

    def extend(board, left):
        if not left:
            yield board
            return
        row, column = divmod(len(board), columns)
        is_outer = row == 0, column == columns - 1, row == rows - 1, column == 0
        for face, index in {turn(tile, k): index for index, tile in enumerate(left) for k in turns}.items():
            outer = {side for side, is_out in zip(face, is_outer, strict=True) if is_out}
            if given.get((row, column), face) != face or (fields["border"] and outer - {fields["border"]}):
                continue
            if (row and mate(board[-columns][2]) != face[0]) or (column and mate(board[-1][1]) != face[3]):
                continue
            yield from extend((*board, face), left[:index] + left[index + 1 :])

    return set(extend((), fields["tiles"]))


def classes(boards, rows, columns):
    """How many classes the boards fall into under the rotations that map the puzzle's boards to themselves."""

    def quarter(board):
        return tuple(turn(board[(rows - 1 - c) * columns + r]) for r in range(rows) for c in range(columns))

    def images(board):
        half = tuple(turn(face, 2) for face in reversed(board))
        return [board, half] + ([quarter(board), quarter(half)] if rows == columns else [])

    return len({min(set(images(board)) & boards) for board in boards})


def random_fields(seed):
    random = Random(seed)
    size = random.choice([(1, 1), (1, 3), (2, 2), (2, 2), (2, 3), (3, 2), (2, 4), (3, 3)])
    fields = {"size": size, "match": random.choice(["same", "opposite"]), "placed": []}
    fields |= {"orient": random.choice(["rotate", "rotate", "fixed"]), "border": random.choice([None, None, "x"])}
    if size[0] * size[1] > 6 and fields["orient"] == "rotate":
        fields["border"] = "x"  # which keeps the brute force quick
    blank = EdgeMatching(**fields, tiles=["aaaa"] * (size[0] * size[1]))
    colors = random.randint(1, 3) if size[0] * size[1] < 8 or fields["border"] else 4
    tiles = list(cut_at_random(blank, colors, SeededRandom(str(seed))).tiles)
    if seed % 4 == 0:  # most of these have no solution
        tiles[0] = "".join(random.sample(tiles[0], 4)) if seed % 8 else tiles[-1]
    if seed % 3 == 0 and fields["border"]:  # the border's color also lies within
        tiles = [tile.replace("x", "a") for tile in tiles]
        fields["border"] = "a"
    return fields | {"tiles": tiles}


def picture_of(fields, solution):
    placements = sorted(solution.placements, key=lambda each: each.at)
    return tuple(turn(fields["tiles"][tile], turns) for tile, _, turns in placements)


@pytest.mark.parametrize("seed", range(60))
def test_agrees_with_brute_force(seed):
    fields = random_fields(seed)
    boards = pictures(fields)
    puzzle = EdgeMatching(**fields)
    counted = xomino.count(puzzle, distinct=True, workers=1)
    assert (counted.count, counted.distinct) == (len(boards), classes(boards, *fields["size"]))
    solved = xomino.solve(puzzle, "native", workers=1)
    assert solved.status == ("feasible" if boards else "infeasible")
    if not boards:
        return
    assert picture_of(fields, solved.solution) in boards
    fields["placed"] = [Random(seed).choice(solved.solution.to_dict()["placements"])]
    assert xomino.count(EdgeMatching(**fields), workers=1).count == len(pictures(fields))
    if len(boards) < 100:
        assert sorted(picture_of(fields, each) for each in xomino.solutions(puzzle)) == sorted(boards)
        assert len(list(xomino.solutions(puzzle, distinct=True))) == counted.distinct
        rows = xomino.count(puzzle, by="placements").by_placements
        uses = {(tuple(row["at"]), turn(fields["tiles"][row["tile"]], row["turns"])): row["count"] for row in rows}
        columns = fields["size"][1]
        assert uses == Counter((divmod(at, columns), face) for board in boards for at, face in enumerate(board))


@pytest.mark.parametrize("backend", ["cpsat", "pysat"])
def test_general_solvers_agree(backend):
    for seed in range(8):
        fields = random_fields(seed)
        assert bool(xomino.solve(EdgeMatching(**fields), backend).solution) == bool(pictures(fields))


def test_the_dlx_export_has_the_same_count():
    fields = {"size": (2, 2), "tiles": ["aabb", "abba", "abab", "aaab"], "match": "same", "orient": "rotate"}
    cover = xomino.loads(xomino.export(EdgeMatching(**fields), "dlx"), format="dlx")
    assert xomino.count(cover).count == len(pictures(fields | {"border": None, "placed": []})) > 0


def test_both_orders_agree_with_the_general_search():
    """On boards too large for the brute force, where the memo and the automaton have work to do."""
    for seed, size in enumerate([(3, 4), (4, 3), (2, 6), (3, 4)]):
        blank = EdgeMatching(size=size, tiles=["aaaa"] * 12, border="a")
        model = encode(cut_at_random(blank, 2 + seed % 2, SeededRandom(str(seed)))).model
        prepared = PreparedCover(model, False, False, 1, Stop())
        expected = prepared.kernel.search(Search(Ceiling(0)), Stop()).solutions
        assert len(prepared.color_fills) == 2
        for method in prepared.color_fills:
            parts = (Search(Ceiling(0), part=part, parts=3, split_depth=4) for part in range(3))
            assert sum(method.run(part, Stop()).solutions for part in parts) == expected


def test_a_count_in_parts_adds_up(tmp_path):
    blank = EdgeMatching(size=(3, 4), tiles=["aaaa"] * 12, border="x")
    puzzle = cut_at_random(blank, 2, SeededRandom("1"))
    fields = {"match": "same", "orient": "rotate", "placed": []} | puzzle.to_dict()
    assert xomino.count(puzzle, checkpoint=tmp_path / "parts").count == len(pictures(fields))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"tiles": ["abc", "abcd"]}, r"tiles\[0\].*3 sides"),
        ({"tiles": ["abcd"]}, "too few tiles"),
        ({"tiles": ["abcd"] * 3}, "too many tiles"),
        ({"tiles": [1234, 1234]}, "in quotes"),
        ({"size": [1, 2, 1]}, "two sides"),
        ({"size": [100, 100]}, "too large"),
        ({"tiles": ["ab1d", "abcd"], "match": "opposite"}, "no opposite"),
        ({"placed": [{"tile": 2, "at": [0, 0]}]}, "no tile 2"),
        ({"placed": [{"tile": 0, "at": [0, 0]}, {"tile": 1, "at": [0, 1]}]}, "does not match"),
        ({"placed": [{"tile": 0, "at": [0, 0], "turns": 1}], "orient": "fixed"}, "fixed"),
    ],
)
def test_bad_input(fields, words):
    with pytest.raises(InputError, match=words):
        EdgeMatching(**{"size": [1, 2], "tiles": ["abcd", "abcd"]} | fields)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"tiles": ["xxxa", "xxaa"], "border": "x"}, "the border needs 6"),
        ({"tiles": ["xxxa", "xxxb"], "border": "x"}, "odd number"),
        ({"tiles": ["abcd", "efgh"]}, "8 sides have no other"),
        ({"tiles": ["aaab", "aaab"], "orient": "fixed"}, "2 left sides"),
    ],
)
def test_reasons(fields, words):
    result = xomino.solve(EdgeMatching(size=[1, 2], **fields))
    assert result.status == "infeasible"
    assert words in result.reason


def test_hints_lead_to_a_solution_that_checks():
    fields = {"size": [2, 2], "tiles": [["red", "sky", "red", "<b>"]] * 4, "placed": []}
    for _ in range(4):
        fields["placed"].append(xomino.solve(EdgeMatching(**fields), hint=True).hint)
    puzzle = EdgeMatching(**fields | {"placed": []})
    assert xomino.check(puzzle, {"placements": fields["placed"]})
    assert "only 3 of the 4" in xomino.check(puzzle, {"placements": fields["placed"][:3]}).reason
    assert "&lt;b&gt;" in xomino.solve(puzzle)._repr_svg_()


def test_a_limit_shows_the_most_tiles_placed():
    blank = EdgeMatching(size=(10, 10), tiles=["aaaa"] * 100, border="x")
    result = xomino.solve(cut_at_random(blank, 9, SeededRandom("0")), "native", time_limit=1.5, workers=1)
    assert (result.status, result.solution) == ("unknown", None)
    assert 0 < len(result.to_dict()["partial"]["placements"]) < 100
    assert "this is no solution" in str(result)


@pytest.mark.parametrize("options", [{}, {"orient": "fixed"}, {"match": "opposite"}, {"border": "x"}])
def test_generated_boards_have_one_solution(options):
    pack = xomino.generate("edge-matching", size=(2, 3), count=3, **options)
    assert len(pack) == 3
    for puzzle in pack:
        fields = {"match": "same", "orient": "rotate", "border": None, "placed": []} | puzzle.to_dict()
        assert classes(pictures(fields), 2, 3) == 1


@pytest.mark.parametrize(
    "options",
    [
        {"size": (6, 6), "colors": 5},
        {"size": (9, 9), "colors": 4, "border": "x"},
        {"size": (32, 32), "orient": "fixed", "colors": 3},
        {"size": (6, 6), "colors": 2, "match": "opposite"},
    ],
)
def test_too_few_colors_are_refused_without_a_search(options, monkeypatch):
    monkeypatch.setattr("xomino.tasks.generate.edges.run", lambda *_, **__: pytest.fail("a board was searched"))
    with pytest.raises(InputError, match=r"colors.*too few"):
        xomino.generate("edge-matching", **options)


@pytest.mark.parametrize("options", [{"size": (6, 6), "colors": 1}, {"size": (3, 3), "colors": 2, "border": "x"}])
def test_few_colors_are_enough_where_tiles_are_equal(options):
    puzzle = xomino.generate("edge-matching", **options)
    assert xomino.count(puzzle, distinct=True).distinct == 1
