"""A program written against the first release. It calls every public function, and has no main guard."""

import dataclasses
import pickle
import sys
from pathlib import Path

import networkx
import numpy as np

import xomino
from xomino import backends

folder = Path(sys.argv[1])
options = {"time_limit": 60, "workers": 1, "seed": 0, "presolve": True, "memory_limit": 2000, "scheduler": None}

# Reading and writing
flip = xomino.load("problems/flip/classic-5x5.toml", format="toml")
cross = xomino.loads("OXO\nXXX\nOXO", "grid", symbols="OX")
assert len(xomino.load_all("problems/coins", None)) >= 6
assert isinstance(flip, xomino.Flip)
assert isinstance(flip, xomino.Puzzle)
assert (flip.kind, flip.source, flip.warnings()) == ("flip", "problems/flip/classic-5x5.toml", [])
assert xomino.Flip(**flip.to_dict()) == flip == pickle.loads(pickle.dumps(flip))
assert xomino.loads(xomino.export(flip, "toml")) == flip == xomino.loads(xomino.export(flip, to="json"))
assert all(xomino.export(cross, to) for to in ("cnf", "xcnf", "wcnf", "cpsat", "tatham"))

# Solving
result = xomino.solve(flip, backend="native", checkpoint=folder / "parts", **options)
assert (result.status, result.objective, result.bound, result.backend) == ("optimal", 15, 15, "native")
assert (result.puzzle, result.kind, result.source, result.stopped) == (flip, "flip", flip.source, None)
assert result.solution.presses.shape == (5, 5)
assert result.to_dict()["solution"] == result.solution.to_dict()
assert result.seconds > 0 < len(result.stats)
assert "15 presses" in str(result)
assert result._repr_svg_().startswith("<svg")
assert xomino.solve(cross, "cpsat", hint=True).hint == {"press": [1, 1]}
assert xomino.solve(cross, "pysat:glucose4,cut=3", any=True).objective == 1
assert xomino.solve(xomino.Flip(edges=networkx.petersen_graph())).objective == 3
assert xomino.solve(xomino.Flip(board=np.array([[1, 0]]))).certificate.weights.tolist() == [[1, 1]]
assert xomino.solve(xomino.Coins(board="HT\nTH", key=(1, 0))).solution.flip == (0, 1)
assert len(xomino.solve(xomino.CoinStrategy(coins=2, messages=2)).solution.colors) == 4
cover = xomino.Cover(primary=["a", "b"], options=[["a"], ["b"], ["a", "b"]], costs=[1, 1, 3])
assert xomino.solve(cover).solution.options == (0, 1)
assert "a b" in xomino.export(cover, "dlx")

# Counting and listing
tiling = xomino.Tiling(size=(2, 4), pieces=[{"set": "dominoes", "count": 4}])
counted = xomino.count(tiling, "auto", distinct=True, optimal=False)
assert (counted.count, counted.distinct, counted.complete) == (5, 4, True)
first, second = xomino.solutions(tiling, "pysat", optimal=True, limit=2)
assert (first.placements[0].piece, len(first.placements[0].cells)) == ("D", 2)
assert first != second

# Checking, analyzing, comparing and generating
checked = xomino.check(flip, result)
assert (bool(checked), checked.valid, checked.objective, checked.reason) == (True, True, 15, None)
assert not xomino.check(puzzle=flip, answer=np.zeros((5, 5), int)).to_dict()["valid"]
analysis = xomino.analyze(flip, worst_case=True, inverse=True, chase=True, time_limit=60)
assert (analysis.rank, analysis.nullity, analysis.worst_case, analysis.reversible) == (23, 2, 15, False)
assert (analysis.to_dict()["quiet_patterns"], len(analysis.inverse), len(analysis.chase)) == (3, 25, 7)
comparison = xomino.compare([flip], ["native", "pysat"], task="solve", repeat=2, time_limit=60)
assert (len(comparison), [each.objective for each in comparison.results]) == (4, [15] * 4)
assert comparison.disagreements == []
for standing in comparison.ranking:
    assert (standing.problems, standing.solved, standing.errors) == (1, 1, 0)
    assert standing.backend in ("native", "pysat")
    assert 0 < standing.par2 < 60
assert xomino.solve(xomino.generate("flip", seed=1, time_limit=60, size=(4, 4), presses=3)).objective == 3

# Constructors
made = xomino.Result(flip, "feasible", 15, 0, result.solution, None, None, None, None, None, None, None, "me", 1.0, {})
assert dataclasses.replace(made, bound=3).to_dict()["bound"] == 3
model = backends.Model(np.ones(2, np.int64), None, None, np.array([2, 3]), 1)
assert (model.variables, model.constraints, model.objective(np.array([1, 1])), len(model.digest())) == (2, 0, 6, 64)
assert (model.hints.cells, model.symmetries) == (0, None)
assert backends.Task("count", 3, False, (0, 2), "", False).part == (0, 2)
assert backends.Limits(backends.Stop(1.0), 2, 3).seed == 3
events = backends.Found(np.zeros(1)), backends.Bound(1), backends.Refuted(), backends.Counted(1, False)
assert all(isinstance(each, backends.Event) for each in (*events, backends.Progress(0.5), backends.Note("a", 1)))

# Errors
for error in (xomino.InputError, xomino.Unsupported, xomino.BackendError, xomino.LimitReached):
    assert issubclass(error, xomino.XominoError)
assert issubclass(xomino.Interrupted, KeyboardInterrupt)
try:
    xomino.loads('kind = "flip"\nstates = 1\nsize = [2, 2]')
except xomino.InputError as error:
    print(error.source, error.place, bool(error.cause))
