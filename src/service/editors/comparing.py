"""What the page says of a comparison of backends."""

from __future__ import annotations

from ...core.numbers import counted
from ...core.puzzle import Puzzle
from ...render.words import duration, verdict
from ...tasks.compare.agreement import disagreements
from .reports import Status, capitalized, restored
from .state import Json

SECONDS = 5  # for each backend


def status(puzzle: Puzzle, report: Json) -> Status:
    """Whether the backends agree. Until all have run, only a contradiction between them is certain."""
    rows = report["results"]
    unexpecting = puzzle.model_copy(update={"expect": None})
    results = [restored(unexpecting, row | {"certificate": None}) for row in rows]
    if faults := results and disagreements(results):
        return Status("The backends disagree", _sentence(faults), "bad")
    so_far = counted(len(rows), "backend")
    if report.get("stopped"):
        return Status(f"The comparison was stopped after {so_far}", "The others have not run, so there is no ranking.")
    if report.get("complete") is False:
        return Status(f"Comparing: {so_far} so far")
    finished = sum(each.status in ("optimal", "feasible", "infeasible") and not each.stopped for each in results)
    if faults := report["disagreements"]:
        words = _sentence(faults).replace("Expect ", "The file ").replace(" expect ", " the file ")
        return Status("The answer that the puzzle's file expects is wrong", words, "bad")
    if finished < 2:
        return Status(f"{counted(finished, 'backend')} finished in {SECONDS} s, so there is nothing to compare")
    fastest = "".join(f"The fastest is {row['backend']}. " for row in _ranked(report)[:1])
    able = sum(each.status != "unsupported" for each in results)
    others = " The others did not finish." if finished < able else ""
    return Status(f"The answers of {finished} backends agree", f"{fastest}Each had up to {SECONDS} s.{others}", "good")


def table(puzzle: Puzzle, report: Json) -> list[Json]:
    """A row for each backend. Once all have run, those that solved the puzzle come first, each with its rank."""
    ranked = _ranked(report)
    rows = []
    for place, row in enumerate([*ranked, *(row for row in report["results"] if row not in ranked)]):
        result = restored(puzzle, row | {"certificate": None})
        has_run = result.status not in ("unsupported", "error")
        rows.append(
            {
                "backend": result.backend,
                "answer": verdict(result) if has_run else result.reason or result.status,
                "time": row["shortfall"] or duration(result.seconds),
                "seconds": None if row["shortfall"] else result.seconds,
                "rank": place + 1 if place < len(ranked) else None,
            }
        )
    return rows


def _ranked(report: Json) -> list[Json]:
    if report.get("stopped") or report.get("complete") is False:
        return []
    return sorted((row for row in report["results"] if not row["shortfall"]), key=lambda row: row["seconds"])


def _sentence(faults: list[str]) -> str:
    return capitalized("; ".join(faults)) + "."
