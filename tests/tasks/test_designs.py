"""Solids that come apart, outlines that are cut, and the smallest box."""

from __future__ import annotations

import json
import pickle
from itertools import combinations, count
from pathlib import Path
from types import SimpleNamespace

import pytest

import xomino
from xomino import InputError, Tiling
from xomino.core.errors import XominoWarning
from xomino.engine import smallest_box
from xomino.service import exporting, work
from xomino.service.exchange import Exchange
from xomino.service.messages import ExportRequest, GenerateRequest, SolveRequest

HEART = ".##.##.\n#######\n#######\n.#####.\n..###..\n...#..."


def levels(tiling: Tiling) -> list[int]:
    """The level of each assembly that comes apart, by solving it with all its pieces placed."""
    found = []
    for solution in xomino.solutions(tiling, distinct=True, disassemble=True):
        placed = solution.to_dict()["placements"]
        found.append(xomino.solve(tiling.model_copy(update={"placed": placed}), disassemble=True).level)
    return found


@pytest.mark.parametrize("seed", range(8))
def test_a_solid_comes_apart(seed: int) -> None:
    solid = xomino.generate("tiling", size=(4, 4, 4), piece_size=16, seed=seed, solutions=True)
    assembled = solid.model_copy(update={"placed": solid.to_dict()["expect"]["solution"]["placements"]})
    assert xomino.solve(assembled, disassemble=True).status == "feasible"


@pytest.mark.parametrize("wanted", [None, 9])
def test_peeled_regions_leave_in_turn(wanted: int | None) -> None:
    from xomino.formats.tatham import SeededRandom
    from xomino.geometry import Square
    from xomino.tasks.generate.peeling import peeled_regions

    cells = [(z, y, x) for z in range(5) for y in range(4) for x in range(4) if (z, y) != (2, 1)]
    regions = peeled_regions(Square(3), cells, 6, wanted, SeededRandom("1"))
    assert sorted(cell for region in regions for cell in region) == cells
    assert wanted in (None, len(regions))
    assert all(Square(3).is_connected(region) for region in regions)
    for earlier, later in combinations(regions, 2):
        assert not any(one[1:] == other[1:] and other < one for one in earlier for other in later)


def test_a_level_is_reached() -> None:
    cube = xomino.generate("tiling", size=(4, 4, 4), piece_count=4, level=2, unique=True)
    assert len(cube.pieces) == 4
    assert xomino.count(cube, distinct=True).distinct == 1
    assert min(levels(cube)) >= 2


def test_a_level_out_of_reach_gives_the_best(run, tmp_path: Path) -> None:
    output = tmp_path / "cube.toml"
    flags = ["--size", "3x3x3", "--piece-count", "3", "--level", "99", "--time-limit", "2", "-o", str(output)]
    ran = run("generate", "tiling", *flags)
    assert ran.status == 3
    assert f"has level {min(levels(xomino.load(output)))}" in ran.err


@pytest.mark.parametrize(
    "outline",
    [
        {"board": HEART},
        {"grid": "hex", "size": "hexagon:3"},
        {"grid": "triangle", "size": "hexagon:2"},
        {"grid": "sticks", "size": (2, 3)},
        {"size": (3, 3, 3)},
    ],
)
def test_an_outline_is_cut(outline: dict) -> None:
    cut = xomino.generate("tiling", from_=Tiling(**outline), piece_count=4)
    assert len(cut.pieces) == 4
    assert xomino.count(cut, "cpsat" if "board" in outline else "auto", distinct=True).distinct == 1


@pytest.mark.parametrize(
    ("name", "flags"), [("oval.toml", ["--pieces", "pentominoes:FLNPUVY"]), ("oval.txt", ["--piece-size", "6"])]
)
def test_the_command_takes_an_outline(run, tmp_path: Path, name: str, flags: list[str]) -> None:
    path = tmp_path / name
    board = ".####.\n######\n######\n.####."
    path.write_text(f'kind = "tiling"\nboard = """\n{board}\n"""' if name.endswith("toml") else board)
    ran = run("generate", "tiling", "--from", path, *flags)
    assert ran.out, ran.err
    made = xomino.loads(ran.out)
    assert not made.placed
    assert made.layout.cells.sum() == 20
    assert xomino.count(made, distinct=True).distinct == 1


def test_every_choice_of_a_set_is_reached() -> None:
    with pytest.warns(XominoWarning, match="only 7 different"):  # as `count --by pieces` finds
        pack = xomino.generate("tiling", from_=Tiling(size=(3, 5)), pieces="pentominoes:FLNPTUVY", count=9)
    assert all(xomino.count(each, distinct=True).distinct == 1 for each in pack)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"size": (5, 5), "level": 2}, "for a solid"),
        ({"piece_size": 4, "piece_count": 4}, "not both"),
        ({"size": (2, 2), "piece_count": 5}, "only 4 cells"),
        ({"board": "#.#.#", "piece_count": 2}, "joined pieces"),
        ({"size": (3, 3, 3), "piece_count": 1, "level": 2}, "from 2 to"),
        ({"size": (4, 4), "pieces": "pentominoes"}, "no choice"),
        ({"size": (2, 5), "pieces": "pentominoes"}, "no others"),
        ({"size": (4, 5), "pieces": "pentominoes", "piece_size": 5}, "to choose from"),
        ({"from_": Tiling(size=(3, 20), pieces="pentominoes"), "piece_count": 3}, "its own"),
    ],
)
def test_refusals_to_generate(options: dict, words: str) -> None:
    with pytest.raises(InputError, match=words):
        xomino.generate("tiling", **options)


def squares(most: int) -> list[dict]:
    return [{"shape": ["#" * side] * side} for side in range(1, most + 1)]


@pytest.mark.parametrize(
    ("fields", "size"),
    [
        ({"pieces": "pentominoes"}, [6, 10]),
        ({"pieces": "soma"}, [3, 3, 3]),
        ({"pieces": "tetrominoes", "goal": "pack"}, [3, 7]),
        ({"pieces": squares(6), "goal": "pack"}, [9, 11]),  # Korf, Optimal Rectangle Packing (2003)
        ({"pieces": [{"shape": "#\n#\n#"}], "orient": "fixed"}, [3, 1]),
    ],
)
def test_smallest_box(fields: dict, size: list[int]) -> None:
    result = xomino.solve(Tiling(**fields), smallest_box=True)
    assert (result.status, result.size) == ("optimal", size)
    assert xomino.check(Tiling(**fields, size=size), result.solution)


def test_no_box_is_filled(run, tmp_path: Path) -> None:
    flags = ["--pieces", "tetrominoes", "--smallest-box", "--picture", str(tmp_path / "none.svg")]
    ran = run("solve", *flags)
    assert ran.status == 0
    assert "infeasible" in ran.out


@pytest.mark.parametrize("has_time", [True, False])
def test_a_box_that_is_left_open(monkeypatch: pytest.MonkeyPatch, has_time: bool) -> None:
    """The best box runs out of time at its first try, and perhaps at its second."""
    loose = Tiling(pieces="tetrominoes", goal="pack")
    settings = smallest_box.Settings()
    tries = count()

    def solve(boxed: Tiling, own: object) -> xomino.Result:
        if boxed.size == (3, 7) and not (next(tries) and has_time):
            return xomino.Result(boxed, "unknown", stopped="time")
        return xomino.solve(boxed)

    result = smallest_box.BoxSearch(smallest_box.Boxes(loose), settings, solve).result(lambda *_: "a limit")
    assert (result.status, result.bound, result.stopped) == (
        ("optimal", 21, None) if has_time else ("feasible", 21, "time")
    )
    assert (result.size == [3, 7]) == has_time


@pytest.mark.parametrize(
    "fields",
    [
        {"size": (6, 10)},
        {"goal": "most-cells"},
        {"wrap": True},
        {"pieces": "hexiamonds"},
        {"pieces": [{"shape": "##", "count": "any"}]},
    ],
)
def test_refusals_of_a_box(fields: dict) -> None:
    with pytest.raises(InputError):
        xomino.solve(Tiling(**{"pieces": "pentominoes"} | fields), smallest_box=True)


def test_the_service() -> None:
    problem = {"kind": "tiling", "pieces": "soma"}
    answer = work.solve(SolveRequest(problem=problem, smallest_box=True, disassemble=True), print)
    assert (json.loads(json.dumps(answer))["size"], answer["level"]) == ([3, 3, 3], 1)
    with pytest.raises(InputError, match="needs `board`"):
        work.solve(SolveRequest(problem=problem), print)
    request = GenerateRequest(**{"kind": "tiling", "from": {"kind": "tiling", "board": HEART}, "piece_count": 4})
    assert len(exporting.generate(request, print)["problem"]["pieces"]) == 4


@pytest.mark.parametrize("field", ["blocked", "optional"])
def test_an_outline_may_list_cells(field: str) -> None:
    outline = Tiling(board=["####", "####", "###."], **{field: [(0, 0)]})
    made = xomino.generate("tiling", from_=outline, piece_count=2, time_limit=2)
    assert getattr(made, field) == ((0, 0),)
    assert xomino.count(made, distinct=True).distinct == 1


@pytest.mark.parametrize("fields", [{"size": (2, 2)}, {"pieces": "tetrominoes"}])
def test_half_a_tiling_is_not_compared(fields: dict) -> None:
    with pytest.raises(InputError, match=r"missing|needs `board`"):
        xomino.compare(Tiling(**fields), ["native"])


@pytest.mark.parametrize("fields", [{"goal": "most-cells"}, {"goal": "most-pieces"}, {"goal": "pack", "max_empty": 0}])
def test_a_level_is_for_assemblies_of_all_the_pieces(fields: dict) -> None:
    with pytest.raises(InputError, match="does not go with `level`"):
        xomino.generate("tiling", size=(2, 2, 2), piece_count=2, level=2, time_limit=0.3, **fields)


def test_level_one_allows_many_assemblies() -> None:
    cube = xomino.generate("tiling", size=(3, 3, 3), piece_count=12, level=1, time_limit=2)
    assert xomino.solve(cube, disassemble=True).level == 1


def test_the_service_keeps_a_graded_pack_that_its_limit_cuts_short(monkeypatch: pytest.MonkeyPatch) -> None:
    limits = []

    def generate(time_limit: float, **_: object) -> Tiling:
        limits.append(time_limit)
        return Tiling(size=(1, 2), pieces=[{"shape": "##"}])

    monkeypatch.setattr(exporting.api, "generate", generate)
    exporting.generate(GenerateRequest(kind="tiling", grades=[1, 2], time_limit=10), print)
    assert limits[0] < 10


@pytest.mark.parametrize(("given", "most", "searched"), [(None, 60, None), (None, 2, 1.6), (50, 60, 40)])
def test_the_service_nests_for_long_only_if_asked(monkeypatch: pytest.MonkeyPatch, given, most, searched) -> None:
    monkeypatch.setattr(exporting.api, "export", lambda *_, time_limit=None, **__: time_limit)
    problem = {"kind": "tiling", "size": [1, 2], "pieces": [{"shape": "##"}]}
    body = json.dumps({"problem": problem, "to": "cut", "sheet": "99x99", "time_limit": given}).encode()
    service = SimpleNamespace(_config=SimpleNamespace(max_time_limit=most))
    request = pickle.loads(pickle.dumps(Exchange._parsed(service, body, ExportRequest)))  # as a worker gets it
    assert exporting.export(request, print)["text"] == searched
