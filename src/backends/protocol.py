"""The contract between the engine and a backend.

The engine gives a backend a `Model`, a `Task` and `Limits`. The backend answers by emitting events (`Found`, `Bound`,
`Counted` and so on) while it works, so that what it has learned survives if it is stopped at a limit.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from typing import ClassVar, Literal, TypeAlias

from .._kernels import Stop
from ..core.errors import InputError
from ..model import Array, Feature, Model


@dataclass(frozen=True, slots=True)
class Task:
    """What is wanted of a model.

    any: one `Found`, or `Refuted`.
    best: a `Found` for each better solution and at last a `Bound` that meets it, or `Refuted`.
    count: a complete `Counted`.
    all: a `Found` for each solution, once, and then a complete `Counted`.
    sample: a `Found` for each of `samples` independent and exactly uniform solutions, or `Refuted`. Only a backend
        that `can_sample` is given such a task.
    """

    goal: Literal["any", "best", "count", "all", "sample"]
    optimum: int | None = None
    """For `count` and `all`: the proved least cost. Only solutions of that cost are wanted."""
    presolve: bool = True  # whether equations may be solved by elimination before the search
    part: tuple[int, int] | None = None
    """The index of the part and the number of parts, in a task that came from `Backend.split`."""
    partition: str = ""
    """A description of everything that decides which solutions belong to which part.

    Parts add up only if they come from the same partition, so checkpoints store it. `Backend.split` is given the
    partition of an earlier run, if there was one, and should divide the task in the same way again if it can.
    """
    trace: bool = False
    """Whether to emit a `Step` for each move of the search."""
    up_to_symmetry: bool = False
    """For `all`: solutions that Xomino's own breaking of symmetry rules out are not wanted, though they may come."""
    breakdown: Literal["cost", "variables"] | None = None
    """For `count`: what else the `Counted` must tell. Only a backend that `breaks_down` such a task is given one."""
    proves: int | None = None
    """For a part of `best` that is done in rounds, which the parts with the same number make up.

    Once a round has ended, no solution costs less than both this and the best so far. The rounds come in rising order.
    """
    samples: int = 0
    weighted: bool = False
    """For `count`: whether the model's `weights` are to be summed too. Only a backend that `can_weigh` is asked."""


@dataclass(frozen=True, slots=True)
class Limits:
    """The resources that a backend may use, and the seed for its random choices.

    `stop.check()` raises `Stopped` once the time is up or the user interrupts. Let that exception pass.
    """

    stop: Stop
    workers: int = 1
    seed: int = 0
    memory_bytes: int | None = None
    """The user's limit, at which the work is ended. A method that can trade time for memory should stay below it."""


@dataclass(slots=True)
class Found:
    """A solution: a value for each variable."""

    values: Array


@dataclass(slots=True)
class Partial:
    """Options of a cover that do not clash, but leave items uncovered. At a limit, the most so far may be shown."""

    values: Array


@dataclass(slots=True)
class Bound:
    """A proved lower bound: no solution costs less than `value`."""

    value: int


@dataclass(slots=True)
class Refuted:
    """The proved claim that there is no solution."""


@dataclass(slots=True)
class Counted:
    """A number of solutions: exact if `complete`, and otherwise a lower bound."""

    count: int
    complete: bool = True
    by_cost: dict[int, int] | None = None
    """If the task asks for it: how many solutions have each cost."""
    by_variable: list[int] | None = None
    """If the task asks for it: in how many solutions each variable is above 0."""
    weighted: Decimal | None = None
    """If the task asks for it: the sum of the solutions' weights."""


@dataclass(slots=True)
class Progress:
    """The share of the work that is done, or None once that is no longer known."""

    fraction: float | None


@dataclass(slots=True)
class Note:
    """A figure or a word for the result's `stats`."""

    name: str
    value: int | float | str


@dataclass(slots=True)
class Step:
    """A move of a cover search. The subject is an item when it is `stuck`, and otherwise a variable."""

    move: Literal["take", "take back", "stuck", "too costly"]
    subject: int


Event: TypeAlias = Found | Partial | Bound | Refuted | Counted | Progress | Note | Step
Emit: TypeAlias = Callable[[Event], None]


class Fit(IntEnum):
    """How well a backend suits a task, which decides how the backend `auto` uses it."""

    LAST_RESORT = 0
    RIVAL = 1  # worth a place in a race
    FAVORITE = 2  # gets a head start, and then races the rivals
    SURE = 3  # runs alone


class Backend(ABC):
    """A solver. Its class is an entry point in the group `xomino.backends`, and it must pickle."""

    name: str
    accepts: ClassVar[frozenset[Feature]] = frozenset({Feature.EQUATIONS, Feature.COVER, Feature.COSTS})
    """The features that it understands. It is never given a model that has any other."""
    isolated: ClassVar[bool] = True
    """Runs in a process of its own, which is killed at a limit. Only one that polls `stop` often may say False."""
    imports: ClassVar[tuple[str, ...]] = ()
    """Modules that must be installed, and are imported before the clock starts."""
    traces: ClassVar[bool] = False
    """Whether it emits a `Step` for each move when `Task.trace` is set."""
    why_unsupported: ClassVar[str] = "it does not take this kind of model"
    """What the user is told when `supports` says no."""

    def __init__(self, variant: str | None = None) -> None:
        """`variant` is what follows a colon in the backend's name."""
        if variant:
            raise InputError(f"the backend {self.name} has no variants")

    def version(self) -> str:
        return "unknown"

    def preload(self, model: Model) -> None:  # noqa: B027
        """Imports what this model will need in this process. That is start-up, and is not timed."""

    @abstractmethod
    def supports(self, model: Model, task: Task) -> bool:
        """Whether it can do the task. This is asked only about models whose features it `accepts`."""

    @abstractmethod
    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        """Does the task, emitting what it learns as it goes. It may still raise `Unsupported`."""

    def split(self, model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
        """Divides the task into about `parts` independent tasks, or returns it whole.

        The counts of the parts must add up to the task's count, and the best of their solutions must be its best.
        """
        return [task]

    def split_reporting(self, model: Model, task: Task, parts: int, limits: Limits, emit: Emit) -> list[Task]:
        """As `split`, for a backend that finds solutions or bounds of the whole task on the way, and emits them."""
        return self.split(model, task, parts, limits)

    def breaks_down(self, model: Model, task: Task) -> bool:
        """Whether it can give the `breakdown` of a count that it supports. If not, it is asked for a listing."""
        return False

    def can_sample(self, model: Model, task: Task) -> bool:
        """Whether it can draw samples of a model that it supports. If not, they are picked from a listing."""
        return False

    def can_weigh(self, model: Model, task: Task) -> bool:
        """Whether it can give the weighted count of a model that it supports. If not, it is asked for a listing."""
        return False

    def appraise(self, model: Model, task: Task) -> tuple[Fit, str]:
        """How well the backend suits a task that it supports, and why."""
        return Fit.LAST_RESORT, "no other backend can do it"


def objection(backend: Backend, model: Model, task: Task) -> str | None:
    """Why the backend cannot do the task, if it cannot."""
    if unaccepted := model.features - backend.accepts:
        return f"it does not take {' or '.join(sorted(unaccepted))}"
    if task.trace and not backend.traces:
        return "it cannot show its search; use the native backend"
    if not backend.supports(model, task):
        return backend.why_unsupported
    if task.breakdown and not backend.breaks_down(model, task):
        return "it cannot break this count down"
    if task.weighted and not backend.can_weigh(model, task):
        return "it cannot weigh solutions"
    if task.goal == "sample" and not backend.can_sample(model, task):
        return "it cannot draw samples of this"
    return None
