"""Any program that reads and answers as the SAT competition's solvers do, named as `dimacs:COMMAND`."""

from __future__ import annotations

import re
import shlex
import shutil
import subprocess
import sys
from itertools import chain
from tempfile import TemporaryFile

from propcache import cached_property

from ...core.errors import BackendError, InputError, quoted
from ...core.solver_output import read_solver_output
from ...runtime.processes import ending, input_file
from ...transforms.clauses import Style
from ..protocol import Emit, Limits, Note
from .search import SatBackend, SatCall, Xors

_CONFLICTS = re.compile(r"^c conflicts\s*:\s*([0-9]{1,18})", re.MULTILINE)
_EXIT_STATUSES = {"SATISFIABLE": (0, 10), "UNSATISFIABLE": (0, 20)}
_SECONDS_FOR_VERSION = 2


class Dimacs(SatBackend):
    """Runs an outside SAT solver. The program is the child of a worker process, and so is killed with it."""

    name = "dimacs"
    imports = ("pysat.card",)

    def __init__(self, variant: str | None = None) -> None:
        command = (variant or "").strip()
        settings: dict[str, str] = {}
        # Settings of the encoding may follow the command, which may have commas of its own.
        while (last := re.fullmatch(r"(.*),\s*(\w+)=(\w+)", command)) and Style.has_setting(last[2]):
            command, name, value = last.groups()
            settings[name] = value
        self.take_style(settings)
        try:
            self._command = _words(command)
        except ValueError as error:
            raise InputError(f"the command cannot be read: {str(error).lower()}", "backend") from None
        if not self._command:
            raise InputError("name a solver's command after it, as in dimacs:cadical")
        program = shutil.which(self._command[0])
        if not program:
            message = f"there is no program {quoted(self._command[0])} to run"
            if "=" in self._command[0]:
                message += '; write its own options as its flags, as in "dimacs:cadical --elim=0"'
            raise InputError(message, "backend")
        self._program = program  # Windows starts a .bat or .cmd file only by its whole name
        self.name = f"{type(self).name}:{(variant or '').strip()}"

    def version(self) -> str:
        return self._version

    @cached_property
    def _version(self) -> str:
        name = self._command[0]
        try:
            done = subprocess.run(
                [self._program, "--version"], input=b"", capture_output=True, timeout=_SECONDS_FOR_VERSION, check=True
            )
        except (OSError, subprocess.SubprocessError):
            return name
        return " ".join([name, *done.stdout.decode(errors="replace").strip().splitlines()[:1]])[:100]

    def solver(self, xors: Xors, limits: Limits, emit: Emit) -> SatCall:
        command = [self._program, *(word.replace("{seed}", str(limits.seed)) for word in self._command[1:])]
        held: list[list[int]] = []  # the program keeps nothing between runs, so each run gets all clauses
        conflicts = 0

        def solve(clauses: list[list[int]]) -> set[int] | None:
            nonlocal conflicts
            held.extend(clauses)
            output, errors, status = _run(command, held)
            if counted := _CONFLICTS.search(output) or _CONFLICTS.search(errors):
                conflicts += int(counted[1])
                emit(Note("conflicts", conflicts))
            return _answer(self._command[0], output, errors, status, held)

        return solve


def _words(command: str) -> list[str]:
    """Splits a command as a POSIX shell would, except that on Windows a backslash is part of a path."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if sys.platform == "win32":
        lexer.escape = ""
    return list(lexer)


def _run(command: list[str], clauses: list[list[int]]) -> tuple[str, str, int]:
    """The program's standard output, which alone holds its answer; its standard error; and its exit status."""
    variables = max((abs(literal) for clause in clauses for literal in clause), default=0)
    lines = chain([f"p cnf {variables} {len(clauses)}\n"], (f"{' '.join(map(str, clause))} 0\n" for clause in clauses))
    with (
        input_file(lines) as (formula, path),
        TemporaryFile("w+", errors="replace") as output,
        TemporaryFile("w+", errors="replace") as errors,
    ):
        try:
            done = subprocess.run([*command, path], stdin=formula, stdout=output, stderr=errors, check=False)
        except OSError as error:
            raise BackendError(f"{command[0]} does not start: {error.strerror}") from None
        output.seek(0)
        errors.seek(0)
        return output.read(), errors.read(), done.returncode


def _answer(program: str, output: str, errors: str, status: int, clauses: list[list[int]]) -> set[int] | None:
    """The true variables of the program's solution, checked against the clauses, or None if it proved none."""
    try:
        answer = read_solver_output(output)
    except InputError as error:
        raise BackendError(f"{program} gave an answer that cannot be read: {error.cause}") from None
    if answer is None or status not in _EXIT_STATUSES.get(answer.status, ()):
        words = errors.strip() or output.strip()
        said = f"; it said {quoted(words.splitlines()[-1])}" if words else ""
        raise BackendError(f"{program} {ending(status)}, and no answer that fits that{said}")
    true = answer.true
    if true is not None and not all(any((abs(each) in true) == (each > 0) for each in clause) for clause in clauses):
        raise BackendError(f"{program} gave values that leave a clause false")
    return true
