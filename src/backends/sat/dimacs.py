"""Any program that reads and answers as the SAT competition's solvers do, named as `dimacs:COMMAND`."""

from __future__ import annotations

import re
import shlex
import shutil
import subprocess
from tempfile import TemporaryFile

from ...core.errors import BackendError, InputError, quoted
from ...core.lazy import cached_property
from ...core.solver_output import read_solver_output
from ...transforms.clauses import Style
from ..protocol import Emit, Limits, Note
from .search import SatBackend, SatCall, Xors

_CONFLICTS = re.compile(r"^c conflicts\s*:\s*([0-9]{1,18})", re.MULTILINE)
_EXIT_STATUSES = {"SATISFIABLE": (0, 10), "UNSATISFIABLE": (0, 20)}
_SECONDS_FOR_VERSION = 2


class Dimacs(SatBackend):
    """The program is the child of a worker, and so is killed with it."""

    name = "dimacs"
    imports = ("pysat.card",)

    def __init__(self, variant: str | None = None) -> None:
        command, settings = (variant or "").strip(), dict[str, str]()
        while (last := re.fullmatch(r"(.*),\s*(\w+)=(\w+)", command)) and Style.has_setting(last[2]):
            command, settings[last[2]] = last[1], last[3]
        self.take_style(settings)
        try:
            self._command = shlex.split(command)
        except ValueError as error:
            raise InputError(f"the command cannot be read: {str(error).lower()}", "backend") from None
        if not self._command:
            raise InputError("name a solver's command after it, as in dimacs:cadical")
        if not shutil.which(self._command[0]):
            cure = '; write its own options as its flags, as in "dimacs:cadical --elim=0"' * ("=" in self._command[0])
            raise InputError(f"there is no program {quoted(self._command[0])} to run{cure}", "backend")
        self.name = f"{type(self).name}:{(variant or '').strip()}"

    def version(self) -> str:
        return self._version

    @cached_property
    def _version(self) -> str:
        program = self._command[0]
        try:
            done = subprocess.run(
                [program, "--version"], input=b"", capture_output=True, timeout=_SECONDS_FOR_VERSION, check=True
            )
        except (OSError, subprocess.SubprocessError):
            return program
        return " ".join([program, *done.stdout.decode(errors="replace").strip().splitlines()[:1]])[:100]

    def solver(self, xors: Xors, limits: Limits, emit: Emit) -> SatCall:
        command = [word.replace("{seed}", str(limits.seed)) for word in self._command]
        held, conflicts = list[list[int]](), 0

        def solve(clauses: list[list[int]]) -> set[int] | None:
            nonlocal conflicts
            held.extend(clauses)
            output, status = _run(command, held)
            if counted := _CONFLICTS.search(output):
                emit(Note("conflicts", conflicts := conflicts + int(counted[1])))
            return _answer(command[0], output, status, held)

        return solve


def _run(command: list[str], clauses: list[list[int]]) -> tuple[str, int]:
    """The formula's file has no name of its own, so nothing is left behind when the run is killed."""
    variables = max((abs(literal) for clause in clauses for literal in clause), default=0)
    with TemporaryFile("w+") as formula, TemporaryFile("w+", errors="replace") as output:
        formula.write(f"p cnf {variables} {len(clauses)}\n")
        formula.writelines(f"{' '.join(map(str, clause))} 0\n" for clause in clauses)
        formula.seek(0)
        try:
            done = subprocess.run([*command, "/dev/stdin"], stdin=formula, stdout=output, stderr=output, check=False)
        except OSError as error:
            raise BackendError(f"{command[0]} does not start: {error.strerror}") from None
        output.seek(0)
        return output.read(), done.returncode


def _answer(program: str, output: str, status: int, clauses: list[list[int]]) -> set[int] | None:
    try:
        answer = read_solver_output(output)
    except InputError as error:
        raise BackendError(f"{program} gave an answer that cannot be read: {error.cause}") from None
    if answer is None or status not in _EXIT_STATUSES.get(answer.status, ()):
        ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        said = f"; it said {quoted(output.strip().splitlines()[-1])}" if output.strip() else ""
        raise BackendError(f"{program} {ending}, and no answer that fits that{said}")
    true = answer.true
    if true is not None and not all(any((abs(each) in true) == (each > 0) for each in clause) for clause in clauses):
        raise BackendError(f"{program} gave values that leave a clause false")
    return true
