"""Beams for many pieces, the structure of plain covers, and what long counts report."""

from random import Random

import oracle
import pytest
from hypothesis import given
from puzzle_strategies import built, tilings

import xomino
from xomino._kernels import Stop, Stopped
from xomino.backends import Counted, Found, Limits, Note, Progress, Task
from xomino.backends.native import Native
from xomino.backends.native.cover.beam_turns import BeamTurns
from xomino.backends.native.cover.structure import structured
from xomino.kinds import encode
from xomino.pieces.sets import pieces_of
from xomino.transforms.automorphisms import discover_anchor

HEXOMINOES = {"board": ["#" * 19] * 11 + ["." * 9 + "#" + "." * 9], "pieces": "hexominoes"}


def plain(tiling, seed=0, costs=None):
    """Its matrix, with nothing left of the order of items or options."""
    cover, random = encode(tiling).model.cover, Random(seed)
    items = [{"name": f"i{i}", "min": int(cover.lower[i]), "max": int(cover.upper[i])} for i in range(len(cover.lower))]
    options = [[f"i{item}" for item in random.sample(row, len(row))] for row in cover.options.lists()]
    return xomino.Cover(
        primary=random.sample(items, len(items)), options=random.sample(options, len(options)), costs=costs
    )


def ring(size):
    options = [[f"i{i}", f"i{(i + 1) % size}"][:length] for i in range(size) for length in (1, 2)]
    return xomino.Cover(primary=[f"i{i}" for i in range(size)], options=options)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    "fields",
    [
        HEXOMINOES,
        {"size": (7, 24), "pieces": "heptiamonds"},
        {"size": (10, 11), "pieces": "pentahexes"},
        {"size": (5, 5, 6), "pieces": ["pentacubes", {"shape": ["#####"]}]},
        {"size": (15, 16), "pieces": [{"set": "pentominoes", "count": 4}]},
    ],
)
def test_a_beam_tiles_by_a_big_set(fields, workers):
    encoding, events = encode(puzzle := built("tiling", **fields)), []
    assert BeamTurns(encoding.model, Limits(Stop(), workers), events.append).search(60)
    assert xomino.check(puzzle, encoding.decode(events[-1].values))


@given(tilings())
def test_a_beam_finds_only_solutions_and_claims_nothing_else(fields):
    encoding, events = encode(puzzle := built("tiling", **fields)), []
    if BeamTurns.suit(encoding.model) and BeamTurns(encoding.model, Limits(Stop()), events.append).search(0.023):
        assert xomino.check(puzzle, encoding.decode(events[-1].values))
    else:
        assert all(isinstance(event, Note | Progress) for event in events)


def test_one_seed_gives_one_tiling():
    first, again, other = (xomino.solve(xomino.Tiling(**HEXOMINOES), "native", workers=1, seed=s) for s in (1, 1, 2))
    assert first.stats["method"] == "beam"
    assert first.solution == again.solution != other.solution


@pytest.mark.parametrize(
    "fields",
    [
        {"size": (11, 69), "pieces": "heptominoes", "blocked": [(5, 17), (5, 34), (5, 51)]},
        {"size": (18, 20), "pieces": "one-sided-hexominoes"},
        {"size": (20, 25), "grid": "hex", "pieces": "hexahexes", "goal": "pack"},
    ],
)
def test_a_giant_set_is_tiled_with_no_list_of_placements(fields, monkeypatch):
    monkeypatch.setattr("xomino.encoders.tiling.placements.PlacementFinder.all_placements", None)
    result = xomino.solve(xomino.Tiling(**fields), workers=1)
    assert (result.status, result.stats["method"]) == ("feasible", "beam")


def test_the_most_cells_by_a_giant_set_leave_a_gap_within_the_piece_that_has_a_hole():
    result = xomino.solve(xomino.Tiling(size=(23, 33), pieces="heptominoes", goal="most-cells"), workers=1)
    assert (result.status, result.objective, result.stats["method"]) == ("optimal", 3, "beam")


def test_the_size_of_a_compact_model_is_reported():
    tiling = xomino.Tiling(size=(18, 20), pieces="one-sided-hexominoes")
    assert xomino.solve(tiling, workers=1).stats["variables"] == 360


def test_the_most_cells_are_found_by_a_beam_where_no_cell_can_stay_empty(monkeypatch):
    monkeypatch.setattr("xomino.encoders.tiling.placements.PlacementFinder.all_placements", None)
    pieces = [{"set": "one-sided-hexominoes", "count": [1, 1]}]
    result = xomino.solve(xomino.Tiling(size=(18, 20), pieces=pieces, goal="most-cells", max_empty=0), workers=1)
    assert (result.status, result.objective) == ("optimal", 0)


def test_the_best_of_the_beams_stays_if_the_placements_are_too_many_to_list(monkeypatch):
    monkeypatch.setattr("xomino.core.caps.PLACEMENT_CELLS", 100)
    result = xomino.solve(xomino.Tiling(size=(2, 35), pieces="heptominoes", goal="most-cells"), workers=1)
    assert (result.status, result.stopped) == ("feasible", "memory")


def test_a_checkpoint_of_the_full_model_is_resumed_after_the_beams_give_up(tmp_path, monkeypatch, recwarn):
    monkeypatch.setattr("xomino.engine.parts.HEAD_START", 1e-9)
    tiling = xomino.Tiling(size=(10, 20), pieces={f"T{number}": "###\n.#." for number in range(50)})
    first, again = (xomino.solve(tiling, checkpoint=tmp_path / "parts") for _ in range(2))
    assert first.status == again.status == "infeasible"
    assert again.stats["parts_resumed"] == 1
    assert not recwarn.list


def test_the_nonominoes_are_as_many_as_published():
    assert len(pieces_of("nonominoes")) == 1285


def test_only_a_complete_search_refutes():
    result = xomino.solve(
        xomino.Tiling(size=(2, 5, 6), pieces=[{"set": "pentominoes", "pick": "X", "count": 12}]), "native"
    )
    assert result.status == "infeasible"
    assert result.stats.get("method") != "beam"


@pytest.mark.parametrize(
    ("name", "pieces", "count"), [("pentominoes-6x10", 12, 9356), ("hexiamonds", 12, 624), ("soma", 7, 11520)]
)
def test_pieces_and_symmetry_are_found_in_a_shuffled_matrix(name, pieces, count):
    tiling = xomino.load(f"problems/tiling/{name}.toml")
    model = structured(encode(cover := plain(tiling)).model, Stop())
    assert len(model.cover.lower) - model.hints.cells == pieces
    anchor = discover_anchor(model, Stop())
    assert anchor.orbit_sizes.sum() == len(anchor.options) > 2 * len(anchor.representatives)
    assert xomino.count(cover, "native").count == count


def test_an_order_is_found_in_which_states_merge():
    dominoes = xomino.Tiling(size=(12, 12), pieces=[{"set": "dominoes", "count": 72}])
    assert xomino.count(plain(dominoes), "native").count == 53060477521960000  # OEIS A004003


@pytest.mark.parametrize("seed", range(4))
def test_costs_break_the_symmetry_that_is_found(seed):
    tiling = xomino.Tiling(size=(5, 5), pieces="pentominoes:LUXFP")
    costs = Random(seed).choices([0, 1, 1, 1, 1, 1, 1, 1, 1], k=encode(tiling).model.variables)
    model = structured(encode(cover := plain(tiling, seed, costs)).model, Stop())
    assert discover_anchor(model, Stop()) is None
    ours, theirs = (xomino.count(cover, backend, optimal=True) for backend in ("native", "pysat"))
    assert (ours.objective, ours.count) == (theirs.objective, theirs.count)


@given(tilings())
def test_a_shuffled_tiling_keeps_its_count(fields):
    tiling, truth = built("tiling", **fields), oracle.tiling_solutions(fields)[0]
    if truth and encode(tiling).model.variables:
        model = structured(encode(plain(tiling)).model, Stop())
        Native().run(model, Task("count"), Limits(Stop()), (events := []).append)
        assert events[-1] == Counted(len(truth))


def test_a_long_ring():
    lucas = [2, 1]
    while len(lucas) <= 3000:
        lucas.append(lucas[-1] + lucas[-2])
    assert xomino.count(ring(3000), "native").count == lucas[3000]
    assert xomino.solve(ring(20_000), "native").status == "feasible"


def test_many_items_are_searched_to_the_end():
    """With so many items, the one with the fewest options comes from a tournament."""
    options = [[f"i{i}", f"i{i + 1}"] for i in range(1999)] + [[f"i{i}"] for i in (0, 501, 1000, 1999)]
    cover = xomino.Cover(primary=[f"i{i}" for i in range(2000)], options=options)
    Native().run(encode(cover).model, Task("any", trace=True), Limits(Stop()), (events := []).append)
    assert any(isinstance(event, Found) for event in events)
    assert len(list(xomino.solutions(cover, "native"))) == xomino.count(cover, "pysat").count > 2


@pytest.mark.parametrize("size", [(9, 10), (5, 18)])
def test_a_long_count_shows_that_it_moves(size):
    model, stop, figures = encode(xomino.Tiling(size=size, pieces="one-sided-pentominoes")).model, Stop(), set()

    def listen(event):
        figures.add(getattr(event, "count", 0) or getattr(event, "fraction", 0) or 0)
        if len(figures) > 3:
            stop.set()

    with pytest.raises(Stopped):
        Native().run(model, Task("count"), Limits(stop), listen)


def test_a_count_that_only_a_lower_limit_prunes():
    names = [f"x{index}" for index in range(60)]
    options = [option for name in names for option in ([name], [name, "c"])]
    cover = xomino.Cover(primary=[*names, {"name": "c", "min": 59, "max": 60}], options=options)
    assert xomino.count(cover, "native", time_limit=60).count == 61


def test_one_long_option_does_not_hold_up_a_count():
    names = [f"x{index}" for index in range(2800)]
    cover = xomino.Cover(primary=names, options=[*([name] for name in names), names])
    assert xomino.count(cover, "native", time_limit=60).count == 2


def test_beams_that_die_at_once_leave_the_field():
    board = ["#" * 9 + "." * 10, "....#" + "." * 14, *["#" * 19] * 12, "....#" + "." * 14, "#" * 13 + "." * 6]
    puzzle = xomino.Tiling(board=board, pieces=[{"set": "heptominoes", "count": [0, 1]}])
    assert xomino.solve(puzzle, "native", workers=1, time_limit=60).status == "infeasible"


def test_a_piece_with_a_hole_needs_a_hole_or_a_filling():
    assert "encloses a cell" in xomino.solve(xomino.Tiling(size=(27, 28), pieces="heptominoes")).reason
    ring = {"shape": ["###", "#.#", "###"]}
    assert xomino.solve(xomino.Tiling(size=(3, 3), pieces=[ring, {"shape": "#"}])).solution
    assert xomino.solve(xomino.Tiling(size=(3, 4), pieces=[ring, {"shape": "###"}], blocked=[(1, 1)])).solution
    assert xomino.solve(xomino.Tiling(size=(3, 4), pieces=[ring, {"shape": ["..#", "#.#", "..#"]}])).solution
