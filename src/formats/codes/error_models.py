"""Stim's detector error models: a column for each error, a check for each detector, a logical for each observable."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from ...core import caps
from ...core.errors import InputError, quoted
from ..detect import IS_A_CIRCUIT
from ..entry import Entries, Overrides, numbered_lines

_TAGS_AND_COMMENTS = re.compile(r"(?<=\w)\[[^\[\]\n]*+\]|#.*")
_CIRCUIT = re.compile(r"^[ \t]*+(?:QUBIT_COORDS|TICK|CX|CNOT|CZ|H|MPP|[MR][XYZ]?|MR[XYZ]?)\b", re.MULTILINE)


def read(text: str, overrides: Overrides) -> Entries:
    model = _parsed(_TAGS_AND_COMMENTS.sub("", text))
    _check_unrolled_size(str(model))
    caps.enforce(model.num_detectors, caps.CODE_COLUMNS, "detectors")
    caps.enforce(model.num_observables, caps.CODE_COLUMNS, "observables")

    # Stim's own text is several times quicker to walk than its objects.
    errors = [line.partition(")")[2] for line in str(model.flattened()).split("\n") if line.startswith("error")]
    if not errors:
        raise InputError("the model has no errors; was its circuit free of noise?", code="missing")
    rows: dict[str, list[list[int]]] = {
        "D": [[] for _ in range(model.num_detectors)],
        "L": [[] for _ in range(model.num_observables)],
    }
    for column, targets in enumerate(errors):
        for target in targets.replace("^", "").split():
            row = rows[target[0]][int(target[1:])]
            if row and row[-1] == column:  # two parts of one error flip this, and so cancel
                row.pop()
            else:
                row.append(column)
    checks = {"columns": len(errors), "rows": rows["D"]}
    yield "", {"kind": "code", "checks": checks, "logicals": {"columns": len(errors), "rows": rows["L"]}}


def _parsed(text: str) -> Any:
    try:
        import stim
    except ImportError:
        cause = "a detector error model needs Stim; install Xomino's extra `stim`, or run: pip install stim"
        raise InputError(cause, code="unsupported") from None
    depth = 0
    for brace in re.finditer("[{}]", text):  # Stim's parser recurses
        depth += 1 if brace[0] == "{" else -1
        caps.enforce(depth, caps.NESTING, "levels of repeat blocks")
    text = "".join(" ".join(line.split()) + "\n" for line in text.split("\n"))
    text = text.encode("ascii", "backslashreplace").decode()  # Stim's messages would quote half a character
    try:
        return stim.DetectorErrorModel(text)
    except (ValueError, IndexError) as error:
        cause = str(error).split("\n")[0][:200]

    if _CIRCUIT.search(text):
        raise InputError(IS_A_CIRCUIT, code="unknown-format")

    # Stim does not say where, so each line is tried alone.
    for number, line in numbered_lines(text):
        with suppress(ValueError, IndexError):
            instruction = line.lstrip("} ")
            stim.DetectorErrorModel(instruction + "\n}" * (instruction.count("{") - instruction.count("}")) + "\n")
            continue
        raise InputError(f"Stim cannot read {quoted(line)}: {cause}", code="syntax", line=number)
    raise InputError(f"Stim cannot read this: {cause}", code="syntax")


def _check_unrolled_size(text: str) -> None:
    """Measures a model, as Stim prints it, with its blocks unrolled. Stim's own figures wrap round at 2^64."""
    errors = words = shift = 0
    repeats = [1]  # how often the lines of each open block are run
    for line in text.split("\n"):
        parts = line.split()
        if parts == ["}"]:
            repeats.pop()
        elif parts:
            if parts[0] == "repeat":
                repeats.append(repeats[-1] * int(parts[1]))
            elif parts[0].startswith("error"):
                errors += repeats[-1]
            elif parts[0].startswith("shift_detectors"):
                shift += repeats[-1] * int(parts[-1])
            words += repeats[-1] * len(parts)
    caps.enforce(errors, caps.CODE_COLUMNS, "errors, with the repeat blocks unrolled")
    caps.enforce(shift, caps.CODE_COLUMNS, "detectors, with the repeat blocks unrolled")
    # A model's ones, and as many again for its probabilities and coordinates.
    caps.enforce(words, 2 * caps.CODE_ONES, "words, with the repeat blocks unrolled")
