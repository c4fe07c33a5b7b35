"""What requests and answers hold. The OpenAPI description is made from these."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from ..core.errors import InputError
from ..core.fields import Fields
from ..core.ranges import read_range
from ..formats.copies import with_copies
from .config import HIGHEST_LIMIT, MOST_LISTED

Problem = dict[str, Any]  # openapi.py gives it the schema of problem files
Exact = Annotated[int | str, Field(description="An integer; above 2^53, a string of its digits.")]
READING_OPTIONS = ("skip_lines", "labels", "blank_line")
State = Literal["queued", "running", "done", "failed", "cancelled"]


class Timed(Fields):
    """Any request that a worker serves."""

    time_limit: float | None = Field(default=None, gt=0, allow_inf_nan=False, description="Seconds; by default 60.")
    _has_own_limit: bool = True  # False where the service has filled in `time_limit`

    @model_validator(mode="before")
    @classmethod
    def _refuse_memory_limit(cls, given: Any) -> Any:
        if isinstance(given, dict) and "memory_limit" in given:
            cause = "a request cannot set this; the server has one limit for all, from `xomino serve --memory-limit`"
            raise InputError(cause, "memory_limit", code="unknown-name")
        return given


class PuzzleFields(Timed):
    """Fields of the puzzle, set as the command's flags set them."""

    size: str | list[int] | None = None
    states: int | str | None = None
    rule: str | list[Any] | None = None
    goal: str | list[Any] | None = None
    grid: str | None = None
    wrap: bool | str | None = None
    symbols: str | list[str] | None = None
    blocked: list[list[int] | str | int] | None = None
    pieces: str | list[Any] | None = None
    copies: int | str | None = Field(default=None, description="Of each piece of a set: a number, 0..3, or any.")
    started: bool | None = None
    key: list[int] | None = None

    def overrides(self) -> dict[str, Any]:
        """The fields that the request sets."""
        names = (name for name in PuzzleFields.model_fields if name not in Timed.model_fields)
        given = {name: value for name in names if (value := getattr(self, name)) is not None}
        if "copies" in given:
            given["pieces"] = with_copies(self.pieces, given.pop("copies"), "copies")
        return given


class ReadRequest(PuzzleFields):
    """One of `problem`, `text` and `base64`."""

    problem: Problem | None = None
    text: str | None = Field(default=None, description="A file in any format.")
    base64: str | None = Field(default=None, description="The bytes of a file in any format.")
    format: str | None = None
    filename: str = Field(
        default="", max_length=200, description="Only for messages, and for its suffix. It is never opened."
    )
    skip_lines: list[int] | str | None = Field(default=None, description="Lines that are no part of the puzzle.")
    labels: Literal["none", "top", "left", "both"] | None = Field(default=None, description="Of a pasted table.")
    blank_line: Literal["boards", "layers"] | None = Field(default=None, description="What a blank line separates.")

    @model_validator(mode="before")
    @classmethod
    def _refuse_bare_problem(cls, given: Any) -> Any:
        if isinstance(given, dict) and "kind" in given and not given.keys() & {"problem", "text", "base64"}:
            cause = 'a problem goes inside the request, as in {"problem": {"kind": "flip", "size": [5, 5]}}'
            raise InputError(cause, "kind", code="unknown-name")
        return given

    def overrides(self) -> dict[str, Any]:
        options = {name: value for name in READING_OPTIONS if (value := getattr(self, name)) is not None}
        if options and self.problem is not None:
            raise InputError("this is for `text` or `base64`, and not for a `problem`", min(options), code="no-effect")
        return super().overrides() | options


class SolveRequest(ReadRequest):
    task: Literal["solve", "count", "sample", "analyze", "compare"] = "solve"
    backend: str | list[str] | None = Field(default=None, description="For `compare`, a list; by default, all.")
    workers: int | None = Field(default=None, ge=1, description="Threads, up to the machine's cores.")
    seed: int = 0
    no_presolve: bool = False
    any: bool = False
    hint: bool = False
    all: bool = Field(default=False, description=f"List the solutions, up to {MOST_LISTED}.")
    limit: int | None = Field(default=None, ge=1, le=HIGHEST_LIMIT)
    optimal: bool = False
    distinct: bool = False
    rotations_only: bool = Field(default=False, description="With `distinct`, mirror images stay different.")
    by: str | None = Field(default=None, description="For `count`: cost, pieces or placements.")
    count: int | None = Field(default=None, ge=1, le=MOST_LISTED, description="For `sample`: how many; by default 1.")
    disassemble: bool = False
    smallest_box: bool = Field(default=False, description="For a tiling with no board: the least box for its pieces.")
    trace: bool = False
    worst_case: bool = False
    inverse: bool = False
    chase: bool = False
    lightest: bool = False


class CheckRequest(ReadRequest):
    answer: Any = Field(description="A result, a solution, or a picture of presses or pieces.")


class ExportRequest(ReadRequest):
    to: str = Field(description="A format of `xomino export`; or a picture: svg, png, pdf or gif.")
    answer: Any = Field(default=None, description="For a picture, a result or a solution to draw.")
    answers: bool = Field(default=False, description="For a picture, solve each problem at the back.")
    paper: str | None = Field(default=None, description="For pdf: a4 or letter.")
    per_page: int | None = Field(default=None, description="For a booklet, the cards on a page.")
    title: str | None = Field(default=None, description="For a booklet, the name on its cover.")
    below: int | None = None
    cell: float | None = Field(default=None, description="For cut and stl, in millimeters.")
    gap: float | None = Field(default=None, description="For cut and stl, in millimeters.")
    kerf: float | None = Field(default=None, description="For cut, in millimeters.")
    sheet: str | list[float] | None = Field(default=None, description='For cut, in millimeters, as "300x200".')
    thickness: float | None = Field(default=None, description="For stl, that of flat pieces, in millimeters.")


class GenerateRequest(PuzzleFields):
    kind: str
    seed: int = 0
    board: str | list[Any] | None = Field(default=None, description="A board whose holes or cells to keep.")
    count: int | None = Field(default=None, ge=1, le=MOST_LISTED, description="A pack of so many, as `problems`.")
    base: Problem | None = Field(
        default=None, alias="from", description="The game, the tiling to make challenges of, or an outline to cut."
    )
    presses: int | list[int] | str | None = Field(default=None, description="For a pack, also a list, or 4..12.")
    grades: int | list[int] | str | None = Field(default=None, description="Of challenges: some or all of 1..5.")
    solutions: bool = Field(default=False, description="Puts a solution in each puzzle's `expect`.")
    checkered: bool = False
    unique: bool = False
    piece_size: int | None = None
    piece_count: int | None = None
    level: int | None = Field(default=None, description="For a solid: the least level of an assembly that comes apart.")

    @field_validator("presses", "grades")
    @classmethod
    def _spell_out_range(cls, given: int | list[int] | str | None, info: ValidationInfo) -> int | list[int] | None:
        if not isinstance(given, str):
            return given
        numbers = read_range(given, info.field_name or "")
        return list(numbers) if ".." in given else numbers[0]


class Extensible(BaseModel):
    """An answer that may have more fields than are described."""

    model_config = ConfigDict(extra="allow")


class Answer(Extensible):
    """The object that the command prints with --json. An analysis and a comparison have their own fields."""

    source: str | None = None
    kind: str
    status: Literal["optimal", "feasible", "infeasible", "unknown", "unsupported", "error"] | None = None
    objective: Exact | None = None
    bound: Exact | None = None
    solution: dict[str, Any] | None = None
    solutions: list[dict[str, Any]] | None = None
    reason: str | None = None
    certificate: dict[str, Any] | None = None
    count: Exact | None = None
    distinct: Exact | None = None
    weighted_count: float | str | None = None
    partial: dict[str, Any] | None = None
    separable: Exact | None = None
    by_pieces: list[dict[str, Any]] | None = None
    by_cost: list[dict[str, Any]] | None = None
    by_placements: list[dict[str, Any]] | None = None
    samples: int | None = None
    size: list[int] | None = None
    level: int | None = None
    moves: list[dict[str, list[int]]] | None = None
    complete: bool | None = None
    stopped: Literal["time", "memory", "interrupt"] | None = None
    backend: str | None = None
    seconds: float
    warnings: list[str] | None = None


class JobView(BaseModel):
    id: str
    state: State
    result: Answer | None = Field(default=None, description="The best so far.")
    progress: dict[str, Any] | None = None
    error: str | None = None


class OpenJob(BaseModel):
    id: str
    state: State
    task: str
    name: str | None = Field(default=None, description="The problem's, or its file's.")
    progress: dict[str, Any] | None = None


class Checked(Extensible):
    valid: bool
    objective: Exact | None = None
    reason: str | None = None


class Listed(Extensible):
    problem: Problem
    view: dict[str, Any] | None = Field(default=None, description="The cells and pieces of a plain board, parsed.")


class Generated(Listed):
    problems: list[Problem] | None = Field(default=None, description="With `count`, the pack; `problem` is its first.")


class Exported(Extensible):
    text: str | None = None
    base64: str | None = Field(default=None, description="In place of `text`, for png, pdf and gif.")


class BackendEntry(BaseModel):
    name: str
    available: bool
    version: str | None = None
    reason: str | None = None


class Refusal(BaseModel):
    detail: str
    cause: str | None = Field(default=None, description="What is wrong, without the file and the place.")
    place: str | None = Field(default=None, description="The field or line at fault.")
