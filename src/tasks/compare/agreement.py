"""Whether results for one problem can all be true."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ...core.errors import InputError, Violation
from ...core.numbers import digits
from ...core.result import Result
from ..check import claim_of


def disagreements(results: Sequence[Result]) -> list[str]:
    """How the results for one problem contradict each other, or what the problem expects.

    Every answer bounds the number of solutions or the best cost. There is a contradiction where the highest lower
    bound lies above the lowest upper bound.
    """
    # For "count" and "cost": each bound, with the words that say who claims it.
    least: dict[str, list[tuple[int, str]]] = defaultdict(list)
    most: dict[str, list[tuple[int, str]]] = defaultdict(list)

    def claim(
        who: str, status: str | None, objective: int | None, bound: int | None, count: int | None, exact: bool
    ) -> None:
        if status in ("optimal", "feasible"):
            least["count"].append((1, f"{who} has a solution"))
        if status == "infeasible":
            most["count"].append((0, f"{who} says there is no solution"))
        if count is not None and exact:
            least["count"].append((count, f"{who} counts {digits(count)}"))
            most["count"].append((count, f"{who} counts {digits(count)}"))
        elif count is not None:
            least["count"].append((count, f"{who} counts at least {digits(count)}"))
        if objective is not None:
            most["cost"].append((objective, f"{who} has a solution of {objective}"))
        if bound is not None:
            least["cost"].append((bound, f"{who} says none is below {bound}"))

    for each in results:
        claim(each.backend or "", each.status, each.objective, each.bound, each.count, bool(each.complete))
    expect = results[0].puzzle.expect
    if expect:
        is_best = expect.status != "feasible"
        claim("expect", expect.status, expect.objective, expect.objective if is_best else None, expect.count, True)
        if expect.distinct is not None:
            claim("expect", "feasible" if expect.distinct else "infeasible", None, None, None, True)
    faults = []
    if expect and expect.solution is not None:
        try:
            cost = claim_of(results[0].puzzle, {"solution": expect.solution}).cost  # type: ignore[union-attr]
            claim("the solution in expect", "feasible", cost, None, None, False)
            if expect.objective not in (None, cost):
                faults.append(f"expect has the objective {expect.objective}, but its solution has {cost}")
        except (InputError, Violation) as error:
            faults.append(f"the solution in expect is wrong: {error}")
    return faults + [
        f"{max(least[quantity])[1]}, but {min(most[quantity])[1]}"
        for quantity in ("count", "cost")
        if least[quantity] and most[quantity] and max(least[quantity])[0] > min(most[quantity])[0]
    ]
