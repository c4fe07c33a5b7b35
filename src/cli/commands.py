"""The commands and their flags. Each imports what it needs when it runs, so that the others start quickly."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..backends.registry import backend_named, catalog
from ..core.errors import InputError, LimitReached, warn
from ..core.puzzle import Puzzle
from ..core.question import Count, Listing, Question, Sample, Solve
from ..core.ranges import read_range
from ..core.result import Result
from ..core.settings import Settings
from ..engine import run
from ..runtime.watchdog import restart_clock
from .app import app, command
from .options import Fields, Json, Paths, Picture, Reading, Solving, TimeLimit, Work, output_flag
from .outputs import check_no_overlap, check_output
from .session import LIMITED, Session, write_out
from .solving import Batch

__all__ = ["app"]

_SHEET_NUMBER = "{n}"  # in the name of an output

Optimal = Annotated[bool, Option("--optimal", help="Only the best solutions.")]
Disassemble = Annotated[bool, Option("--disassemble", help="Only assemblies that come apart by sliding.")]
Output = Annotated[Path | None, output_flag("Write here, and not to standard output.", "--output", "-o")]
RotationsOnly = Annotated[bool, Option("--rotations-only", help="With --distinct, mirror images stay different.")]
MemoryLimit = Annotated[int | None, Option(metavar="MB", help="For each process.")]
Csv = Annotated[Path | None, output_flag("Write the table as CSV.", "--csv")]


def _check_rotations_only(rotations_only: bool, distinct: bool) -> None:
    if rotations_only and not distinct:
        raise InputError("this says which solutions are distinct, so it goes with --distinct", "--rotations-only")


@command
def solve(
    reading: Reading,
    solving: Solving,
    paths: Paths = None,
    any: Annotated[bool, Option("--any", help="The first solution found, best or not.")] = False,
    all: Annotated[bool, Option("--all", help="Every solution, as a stream.")] = False,
    limit: Annotated[int | None, Option(metavar="N", min=1, help="Like --all, but at most so many.")] = None,
    optimal: Optimal = False,
    distinct: Annotated[bool, Option("--distinct", help="With --all or --limit, no two alike by symmetry.")] = False,
    rotations_only: RotationsOnly = False,
    disassemble: Disassemble = False,
    smallest_box: Annotated[
        bool, Option("--smallest-box", help="For a tiling with no board, the least rectangle or box for its pieces.")
    ] = False,
    hint: Annotated[bool, Option("--hint", help="Only the next move, or the pieces to take back.")] = False,
    picture: Picture = None,
    trace: Annotated[Path | None, output_flag("Write the search step by step, as .gif or text.")] = None,
    proof: Annotated[
        Path | None, output_flag("Write a formula and its DRAT proof, for optimal or infeasible.", metavar="DIR")
    ] = None,
    json: Json = False,
) -> int:
    """Find the best solution of each problem."""
    is_listing = all or limit is not None
    if (is_listing and (any or hint or trace or proof)) or (hint and trace) or (any and optimal):
        raise InputError(
            "--all and --limit go with none of --any, --hint, --trace and --proof; "
            "nor does --hint with --trace, or --any with --optimal"
        )
    _check_rotations_only(rotations_only, distinct)
    if distinct and not is_listing:
        raise InputError("this goes with --all or --limit; to count, use `count --distinct`", "--distinct")
    if disassemble and proof:
        raise InputError("a DRAT proof cannot cover the sliding of pieces", "--proof")
    if smallest_box and (is_listing or any or hint or trace or proof):
        raise InputError("this goes with none of --all, --limit, --any, --hint, --trace and --proof", "--smallest-box")
    question: Question
    if is_listing:
        question = Listing(optimal, limit, distinct, disassemble, rotations_only)
    else:
        question = Solve(any, hint, bool(trace), disassemble, smallest_box)
    return Batch(Session(json), question, solving, picture, trace, proof, optimal).run(paths, reading)


@command
def count(
    reading: Reading,
    solving: Solving,
    paths: Paths = None,
    optimal: Optimal = False,
    distinct: Annotated[bool, Option("--distinct", help="Count the solutions up to symmetry as well.")] = False,
    rotations_only: RotationsOnly = False,
    by: Annotated[
        str | None, Option(metavar="WHAT", help="Also count by cost, by the choice of pieces, or by placements.")
    ] = None,
    disassemble: Annotated[
        bool, Option("--disassemble", help="Count the distinct assemblies that come apart by sliding as well.")
    ] = False,
    picture: Annotated[
        Path | None,
        Option(metavar="FILE", help="A bar chart --by cost, or a heat map --by placements: .svg, .png or .pdf."),
    ] = None,
    json: Json = False,
) -> int:
    """Count the solutions of each problem, whatever they cost."""
    _check_rotations_only(rotations_only, distinct)
    question = Count(optimal, distinct, by.lower() if by else by, disassemble, rotations_only)
    if picture and question.by not in ("cost", "placements"):
        raise InputError("a count has a picture only with --by cost or --by placements", "--picture", code="no-effect")
    return Batch(Session(json), question, solving, picture, optimal=optimal).run(paths, reading)


@command
def sample(
    reading: Reading,
    solving: Solving,
    paths: Paths = None,
    count: Annotated[int, Option(metavar="N", min=1, help="How many to draw.")] = 1,
    optimal: Optimal = False,
    picture: Picture = None,
    json: Json = False,
) -> int:
    """Draw random solutions, independent and exactly uniform. The same --seed gives the same ones."""
    return Batch(Session(json), Sample(count, optimal), solving, picture, optimal=optimal).run(paths, reading)


@command
def check(
    reading: Reading,
    path: Annotated[str, Argument(metavar="PATH", help="The problem; with --size it may be left out.")],
    answer: Annotated[
        str | None,
        Argument(metavar="ANSWER", help="A file, or -: the JSON of solve, a picture, or a SAT solver's output."),
    ] = None,
    time_limit: TimeLimit = None,
    memory_limit: MemoryLimit = None,
    json: Json = False,
) -> int:
    """Replay an answer against the puzzle's rules."""
    from . import checking

    session = Session(json)
    if answer is None and reading.size is None:
        raise InputError("name the problem, and then the answer")
    with session.working(Settings(time_limit=time_limit, memory_limit=memory_limit), [path, answer or path], {}):
        puzzles = list(session.puzzles(None if answer is None else [path], reading))
        restart_clock(len(puzzles))
        return checking.run(session, puzzles, answer or path)


@command
def analyze(
    reading: Reading,
    paths: Paths = None,
    worst_case: Annotated[
        bool, Option("--worst-case", help="The most presses that any board needs, and the distribution.")
    ] = False,
    lightest: Annotated[bool, Option("--lightest", help="The quiet pattern with the fewest presses.")] = False,
    inverse: Annotated[bool, Option("--inverse", help="The presses that change each light alone.")] = False,
    chase: Annotated[bool, Option("--chase", help="The table for solving by hand, row by row.")] = False,
    sweep: Annotated[bool, Option("--sweep", help="Tabulate a range of sizes, as in --size 1..60.")] = False,
    picture: Picture = None,
    csv: Csv = None,
    time_limit: TimeLimit = None,
    memory_limit: MemoryLimit = None,
    json: Json = False,
) -> int:
    """Give a flip game's rank, nullity and quiet patterns."""
    from . import analyzing

    session = Session(json)
    if sweep and paths:
        raise InputError("a sweep takes its game from flags such as --rule, not from a file", "--sweep")
    is_sweep = sweep or (not paths and ".." in (reading.size or ""))
    puzzles = analyzing.swept(reading, picture is not None) if is_sweep else session.puzzles(paths, reading)
    wanted = {"worst_case": worst_case, "inverse": inverse, "chase": chase, "lightest": lightest}
    if is_sweep and (inverse or chase) and not json:
        warn("a sweep's table has no room for --inverse or --chase; --json has them")
    limits = Settings(time_limit=time_limit, memory_limit=memory_limit)
    with session.working(limits, paths, {"--picture": picture, "--csv": csv}, is_batch=not is_sweep):
        return analyzing.run(session, puzzles, is_sweep, picture, csv, time_limit=time_limit, **wanted)


@command
def generate(
    fields: Fields,
    kind: Annotated[str, Argument(metavar="KIND", help="flip, tiling, edge-matching or coins.")],
    seed: Annotated[str, Option(metavar="N", help="The same seed gives the same file; 0..4 gives five.")] = "0",
    count: Annotated[int | None, Option(metavar="N", help="A pack of so many, no two alike.")] = None,
    base: Annotated[
        str | None,
        Option("--from", metavar="PATH", help="A flip game for levels, a tiling for challenges, or an outline to cut."),
    ] = None,
    presses: Annotated[
        str | None, Option(metavar="N", help="A flip board whose proved minimum is N; 4..12 spreads a pack's grades.")
    ] = None,
    grades: Annotated[
        str | None, Option(metavar="N", help="Challenges of this grade, from 1 (starter) to 5 (wizard); or of 1..5.")
    ] = None,
    solutions: Annotated[bool, Option("--solutions", help="Put a solution in each puzzle's expect.")] = False,
    checkered: Annotated[bool, Option("--checkered", help="Cut a checkered board.")] = False,
    unique: Annotated[bool, Option("--unique", help="Prove that the tiling has one solution, up to symmetry.")] = False,
    piece_size: Annotated[int | None, Option(metavar="N", help="About how many cells a piece has.")] = None,
    piece_count: Annotated[int | None, Option(metavar="N", help="How many pieces there are.")] = None,
    level: Annotated[
        int | None, Option(metavar="N", help="Search for a solid whose first piece takes N moves to free, or more.")
    ] = None,
    colors: Annotated[
        int | None, Option(metavar="N", help="For edge-matching, how many colors the sides have.")
    ] = None,
    border: Annotated[str | None, Option(metavar="SIDE", help="For edge-matching, what every outer side is.")] = None,
    match: Annotated[str | None, Option(metavar="HOW", help="For edge-matching: same or opposite.")] = None,
    orient: Annotated[str | None, Option(metavar="HOW", help="For edge-matching: rotate or fixed.")] = None,
    time_limit: TimeLimit = None,
    memory_limit: MemoryLimit = None,
    output: Output = None,
    json: Annotated[bool, Option("--json", help="Write JSON, and not TOML.")] = False,
) -> int:
    """Make a solvable problem file, or a pack of them. For flip, --rule random gives Tatham's random shapes."""
    from . import generating

    numbers = read_range(presses, "--presses") if presses else None
    options: dict[str, object] = {"checkered": checkered, "unique": unique, "piece_size": piece_size}
    options |= {"piece_count": piece_count, "level": level}
    options |= {"colors": colors, "border": border, "match": match, "orient": orient}
    options |= {"grades": None if grades is None else read_range(grades, "--grades"), "solutions": solutions}
    order = generating.Order(kind, read_range(seed, "--seed"), count, base, numbers, options, time_limit)
    session = Session(json)
    limits = Settings(time_limit=time_limit, memory_limit=memory_limit)
    with session.working(limits, [base] if base else [], {"--output": output}):
        return generating.run(session, order, fields, output)


@command
def draw(
    reading: Reading,
    picture: Annotated[Path, output_flag("A .pdf booklet, or one .svg or .png.")],
    paths: Paths = None,
    answers: Annotated[bool, Option("--answers", help="Add the answers at the back.")] = False,
    paper: Annotated[str | None, Option(metavar="a4|letter", help="The size of the pages; by default a4.")] = None,
    per_page: Annotated[int | None, Option(metavar="N", help="Cards on a page; by default 6.")] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The name on the cover.")] = None,
    time_limit: TimeLimit = None,
    memory_limit: MemoryLimit = None,
) -> int:
    """Draw the problems unsolved, with their pieces."""
    from ..render.files import format_of
    from ..tasks.document import Document, draw_all

    session = Session()
    settings = Settings(time_limit=time_limit, memory_limit=memory_limit)
    document = Document(picture, format_of(picture), paper, per_page, title)
    check_output(picture)

    def answer(puzzle: Puzzle, *, disassemble: bool = False) -> Result:
        result = run(puzzle, Solve(disassemble=disassemble), settings)
        if result.stopped:
            session.report_unanswered(LimitReached(f"{puzzle.source}: {result.reason}"))
        return result

    with session.working(settings, paths, {"--picture": picture}):
        draw_all(session.puzzles(paths, reading), document, answer if answers else None)
    return session.status


@command
def export(
    reading: Reading,
    to: Annotated[
        str, Option(metavar="FORMAT", help="cnf, xcnf, wcnf, dlx, cpsat, toml, json, tatham, xmpuzzle, cut or stl.")
    ],
    paths: Paths = None,
    encoding: Annotated[str, Option(metavar="cut=4,amo=product", help="The SAT encodings to use.")] = "",
    below: Annotated[int | None, Option(metavar="N", min=0, help="Also ask for an objective below N.")] = None,
    cell: Annotated[float | None, Option(metavar="MM", help="For cut and stl, a cell's size; by default 15.")] = None,
    gap: Annotated[float | None, Option(metavar="MM", help="The play between two pieces; by default 0.2.")] = None,
    kerf: Annotated[float | None, Option(metavar="MM", help="For cut, the width that the cutter burns away.")] = None,
    sheet: Annotated[str | None, Option(metavar="WxH", help="For cut, nest the parts on sheets of this size.")] = None,
    thickness: Annotated[float | None, Option(metavar="MM", help="For stl, that of flat pieces.")] = None,
    time_limit: TimeLimit = None,
    memory_limit: MemoryLimit = None,
    output: Output = None,
) -> int:
    """Write a problem in another format, or its pieces and tray to cut or print."""
    from ..tasks import export as exporting
    from ..tasks.fabrication.measures import Measures

    is_cut_short = False

    def tell(summary: str, is_stopped: bool) -> None:
        nonlocal is_cut_short
        is_cut_short = is_stopped and time_limit is not None
        print(summary, file=sys.stderr)

    measures = Measures(cell, gap, kerf, sheet, thickness)
    session = Session()
    settings = [word for word in encoding.split(",") if word]
    if settings and to.lower() not in exporting.CLAUSAL:
        warn(f"--encoding has no effect on {to}, which is not made of clauses")
    check_output(output, *exporting.SUFFIXES.get(to.lower(), ()))
    with session.working(Settings(time_limit=time_limit, memory_limit=memory_limit), paths, {"--output": output}):
        puzzles = session.puzzles(paths, reading)
        if to.lower() in exporting.FABRICATED:
            puzzles = exporting.without_same_kits(puzzles)
        if to.lower() not in ("json", "tatham"):
            puzzles = _the_only(puzzles)
        texts = [exporting.export(puzzle, to, settings, below, measures, time_limit, tell) for puzzle in puzzles]
        restart_clock(len(texts))
        if not session.status:
            if output and to.lower() == "cut" and _SHEET_NUMBER in output.name:
                _write_sheets(texts, output, paths or [])
            else:
                write_out(texts, output)
        return session.status or (LIMITED if is_cut_short else 0)


def _write_sheets(texts: list[str], pattern: Path, inputs: list[str]) -> None:
    """Writes each sheet to cut to a file of its own, whose name has the sheet's number."""
    from ..runtime.output import write_files
    from ..tasks.fabrication.cutting import separate_sheets

    sheets = [sheet for text in texts for sheet in separate_sheets(text)]
    files = {
        pattern.with_name(pattern.name.replace(_SHEET_NUMBER, str(number))): sheet
        for number, sheet in enumerate(sheets, 1)
    }
    check_no_overlap(inputs, {f"sheet {number}": path for number, path in enumerate(files, 1)})
    write_files(files)


def _the_only(puzzles: Iterator[Puzzle]) -> Iterator[Puzzle]:
    """The same puzzles, of which there must be at most one."""
    firsts = list(islice(puzzles, 2))
    if len(firsts) > 1:
        cure = "; a flag such as --blocked picks one of a family" if firsts[0].varied else ""
        raise InputError(f"there are several problems, and only json and tatham can hold several{cure}", "--to")
    return iter(firsts)


@command
def compare(
    reading: Reading,
    work: Work,
    paths: Paths = None,
    backend: Annotated[
        list[str] | None, Option(metavar="NAME", help="A backend to run. It repeats; by default, all.")
    ] = None,
    task: Annotated[str, Option(metavar="solve|count")] = "solve",
    both_presolves: Annotated[bool, Option("--both-presolves", help="Run with presolve, and without it too.")] = False,
    repeat: Annotated[int, Option(metavar="N", help="Run each so often, and rank by the median.")] = 1,
    report: Annotated[Path | None, output_flag("Write an HTML report with plots.")] = None,
    csv: Csv = None,
    table: Annotated[Path | None, output_flag("Write a LaTeX table.")] = None,
    plot: Annotated[
        Path | None, output_flag("Plot time against size, as .pdf, .svg or .png; the others beside it.")
    ] = None,
    checkpoint: Annotated[Path | None, output_flag("Keep finished runs here, and resume.")] = None,
    json: Json = False,
) -> int:
    """Run each backend on each problem, by default for up to 10 seconds, and rank them."""
    from ..tasks.compare.runs import Plan
    from . import comparing

    session = Session(json)
    presolves = (True, False) if both_presolves else (not work.no_presolve,)
    settings = replace(work, seed="0").settings(checkpoint=checkpoint)  # the plan has the seeds
    plan = Plan(tuple(backend or ()), task, presolves, repeat, settings, read_range(work.seed, "--seed"))
    files = comparing.Files(report, csv, table, plot)
    limits = replace(settings, time_limit=plan.time_limit)
    with session.working(limits, paths, files.by_flag() | {"--checkpoint": checkpoint}):
        return comparing.run(session, session.puzzles(paths, reading), plan, files)


@command
def backends(json: Json = False) -> int:
    """List the backends."""
    session = Session(json)
    for entry in catalog():
        if json:
            session.print_json(entry)
        else:
            print(f"{entry['name']:<15}{entry.get('version') or entry['reason']}")
    if not json:
        print(f"{'auto':<15}picks one of them by the problem's structure, or races them")
        from ..backends.sat.pysat import solver_names

        solvers = dict.fromkeys(solver_names().values())
        print(f"\npysat:SOLVER takes {', '.join(solvers)}, rc2")
        print("mip:SOLVER takes highs, scip")
    return 0


@command
def schema() -> int:
    """Print the JSON Schema of problem files, for editors."""
    from ..formats.schema import problem_schema

    print(dumps(problem_schema(), indent=2))
    return 0


@command
def serve(
    host: Annotated[str, Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    data: Annotated[
        Path | None, output_flag("Where the jobs are kept; by default, among your user's files.", metavar="DIR")
    ] = None,
    token: Annotated[
        str | None, Option(envvar="XOMINO_TOKEN", help="The bearer token that requests must carry.")
    ] = None,
    workers: Annotated[
        int | None, Option(metavar="N", min=1, max=256, help="Jobs run at once; by default, one a core.")
    ] = None,
    max_time_limit: Annotated[
        float, Option(metavar="SECONDS", min=0.001, help="The most that a request may ask for.")
    ] = 3600,
    memory_limit: Annotated[int, Option(metavar="MB", min=128, help="For each worker.")] = 4096,
    max_queue: Annotated[int, Option(metavar="N", min=1, help="Jobs that may wait.")] = 1000,
    keep_days: Annotated[float, Option(metavar="DAYS", min=0, help="How long a finished job is kept.")] = 7,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Send long work to this Dask scheduler.")] = None,
    backend: Annotated[
        list[str] | None, Option(metavar="NAME", help="A dimacs:COMMAND, or parameters, that requests may name.")
    ] = None,
) -> int:
    """Start the HTTP service and its web page."""
    from ..service import server
    from ..service.config import Config

    for name in backend or ():
        backend_named(name)  # which refuses an unknown one
    limits = max_time_limit, memory_limit, max_queue, keep_days
    config = Config(host, port, data, token, workers, *limits, scheduler, tuple(backend or ()))
    server.serve(config)
    return 0
