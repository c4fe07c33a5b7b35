"""The public names, which must never go."""

import inspect

import typer

import xomino
import xomino.backends
import xomino.extend
from xomino.cli.commands import app

FUNCTIONS = {
    "load": "source format fields",
    "load_all": "source format fields",
    "loads": "text format fields",
    "solve": "puzzle backend any hint disassemble smallest_box proof options",
    "count": "puzzle backend optimal distinct rotations_only by disassemble options",
    "sample": "puzzle n backend optimal options",
    "solutions": "puzzle backend optimal limit distinct rotations_only disassemble options",
    "check": "puzzle answer time_limit memory_limit",
    "analyze": "puzzle worst_case inverse chase lightest time_limit memory_limit",
    "compare": "puzzles backends task repeat seeds options",
    "generate": "kind count from_ seed time_limit memory_limit options",
    "export": "puzzle to below cell gap kerf sheet thickness time_limit memory_limit",
    "draw": "subjects picture answers solutions paper per_page title options",
}
CLASSES = "Puzzle Flip Tiling EdgeMatching Cover Formula Code Coins CoinStrategy Result"
CLASSES += " XominoError InputError Unsupported BackendError LimitReached Interrupted"
FOR_BACKENDS = (
    "Backend Bound Counted Emit Event Feature Found Limits Model Note Progress Refuted Stop Stopped Task Unsupported"
)
FIELDS = "size grid states rule goal wrap wrap-columns wrap-rows symbols blocked pieces copies started key"
READING = f"{FIELDS} format skip-lines labels blank-line"
WORK = f"{READING} json time-limit memory-limit workers seed no-presolve scheduler backend"
FLAGS = {
    "solve": f"{WORK} checkpoint verbose any all limit optimal hint picture trace proof distinct disassemble"
    " smallest-box"
    " rotations-only",
    "count": f"{WORK} checkpoint verbose optimal distinct rotations-only by picture disassemble",
    "sample": f"{WORK} checkpoint verbose count optimal picture",
    "compare": f"{WORK} task both-presolves repeat report csv table plot checkpoint",
    "check": f"{READING} json time-limit memory-limit",
    "analyze": f"{READING} json worst-case lightest inverse chase sweep picture csv time-limit memory-limit",
    "generate": f"{FIELDS} grades solutions piece-count level"
    " json seed presses checkered unique piece-size time-limit memory-limit output count from"
    " colors border match orient",
    "export": f"{READING} to encoding below output cell gap kerf sheet thickness time-limit memory-limit",
    "draw": f"{READING} answers paper per-page title picture time-limit memory-limit",
    "backends": "json",
    "schema": "",
    "serve": "host port data token workers max-time-limit memory-limit max-queue keep-days scheduler backend",
}
FOR_KINDS = (
    "Box Clauses Cnf Covering Encoding Equations Formula InputError Kind Label Line Linear Model Puzzle PySat Result"
)
FOR_KINDS += " Rows Scene Shortcuts Solution Stop Verdict Violation encode"


def test_the_librarys_names():
    assert set(xomino.__all__) == {*FUNCTIONS, *CLASSES.split()}
    assert all(inspect.isclass(getattr(xomino, name)) for name in CLASSES.split())
    assert {name: " ".join(inspect.signature(getattr(xomino, name)).parameters) for name in FUNCTIONS} == FUNCTIONS
    assert xomino.backends.__all__ == FOR_BACKENDS.split()
    assert xomino.extend.__all__ == FOR_KINDS.split()


def test_the_commands_flags():
    commands = typer.main.get_command(app).commands
    found = {
        name: {flag[2:] for each in command.params for flag in each.opts if flag[:2] == "--"}
        for name, command in commands.items()
    }
    assert found == {name: set(flags.split()) for name, flags in FLAGS.items()}
