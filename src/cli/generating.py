"""Runs `generate`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from .. import api
from .._kernels import Stop
from ..core.errors import InputError
from ..core.puzzle import Puzzle
from ..core.settings import Settings
from ..formats.families import members
from ..runtime.watchdog import off_the_clock, restart_clock
from ..tasks.generate import generate, generate_pack
from .options import Fields, Reading
from .outputs import check_output
from .session import LIMITED, Session, say, write_out


class Order(NamedTuple):
    """What `generate` was asked for. `number` is `--count`, `base` is `--from`, and `presses` is its flag."""

    kind: str
    seeds: tuple[int, ...]
    number: int | None
    base: str | None
    presses: tuple[int, ...] | None
    options: dict[str, Any]
    time_limit: float | None

    @property
    def is_pack(self) -> bool:
        return self.number is not None or len(self.presses or self.options["grades"] or ()) > 1

    def stop(self) -> Stop:
        """A new stop flag for the next puzzle or pack, which gets the whole time limit."""
        restart_clock()
        return Stop(Settings(time_limit=self.time_limit).time_limit or inf)


def run(session: Session, order: Order, fields: Fields, output: Path | None) -> int:
    """Generates and writes the puzzles, and returns the exit status. If it ends early, those made are still written."""
    check_output(output, ".toml", ".json")
    suffix = output.suffix.lower() if output else ""
    _check_suffix(suffix, order.is_pack or len(order.seeds) > 1, session)
    puzzles: list[Puzzle] = []
    is_partial = True
    may_fall_short = order.is_pack or order.base or order.options.get("level") is not None
    made = _packs(session, order, fields) if may_fall_short else _single_puzzles(order, fields)
    with session.until_ctrl_c(), session.until_error():
        for puzzle in made:
            puzzles.append(puzzle)
        is_partial = False
    are_several = order.is_pack or len(order.seeds) > 1 or len(puzzles) > 1
    _check_suffix(suffix, are_several, session)
    format = "json" if session.as_json or are_several or suffix in (".json", ".jsonl") else "toml"
    if puzzles:
        with off_the_clock():  # a limit must not take away what was made within it
            texts = (api.export(puzzle, format) for puzzle in (_own_names(puzzles) if are_several else puzzles))
            write_out(_as_list(texts) if are_several and suffix == ".json" else texts, output, is_partial)
    return session.status


def _own_names(puzzles: list[Puzzle]) -> Iterator[Puzzle]:
    """Numbers the puzzles through the whole output, where each pack of several has numbered its own from 1."""
    for number, puzzle in enumerate(puzzles, 1):
        name = f"{(puzzle.name or 'Puzzle').rstrip('0123456789 ')} {number}"
        yield puzzle if puzzle.name == name else puzzle.model_copy(update={"name": name})


def _as_list(objects: Iterable[str]) -> Iterator[str]:
    """Lines of JSON as one JSON list, which still has a line for each."""
    for index, text in enumerate(objects):
        yield (",\n" if index else "[\n") + text.rstrip()
    yield "\n]\n"


def _check_suffix(suffix: str, are_several: bool, session: Session) -> None:
    if are_several and suffix == ".toml" and not session.as_json:
        raise InputError(
            "several problems are written as JSON Lines or a JSON list; name a .jsonl or .json file", "--output"
        )


def _single_puzzles(order: Order, fields: Fields) -> Iterator[Puzzle]:
    options = order.options | {"presses": order.presses[0] if order.presses else None}
    for (game_fields, _), seed in product(members(fields.overrides()), order.seeds):
        yield generate(order.kind, seed, game_fields | options, order.stop())


class _AsTiling(Reading):
    """Reads a pasted board as a tiling's, though no pieces are named."""

    def overrides(self) -> dict[str, Any]:
        return super().overrides() | {"kind": "tiling"}


def _bases(session: Session, path: str, kind: str, fields: Fields) -> Iterator[tuple[Puzzle | None, dict[str, Any]]]:
    """The puzzles of `--from`, each with the fields that are still to be set in it."""
    may_be_pasted = kind.lower() == "tiling" and (path == "-" or Path(path).suffix.lower() == ".txt")
    reading = (_AsTiling if may_be_pasted else Reading)(**vars(fields))
    for base in session.puzzles([path], reading, may_be_partial=True):
        if base.kind == "tiling" and "pieces" in base.added_fields:  # an outline, and the pieces to choose from
            outline = base.to_dict()
            pieces = outline.pop("pieces")
            yield type(base)(**outline)._loaded_from(base.source or path), {"pieces": pieces}
        else:
            yield base, {}


def _packs(session: Session, order: Order, fields: Fields) -> Iterator[Puzzle]:
    """A pack for each of the games that the file or the flags stand for."""
    games: list[tuple[Puzzle | list[Puzzle] | None, dict[str, Any]]]
    if order.base:
        games = list(_bases(session, order.base, order.kind, fields))
        if order.options["grades"] and len(games) > 1:  # one set of cards, as for the dates of a calendar
            games = [([base for base, _ in games if isinstance(base, Puzzle)], games[0][1])]
    else:
        games = [(None, game_fields) for game_fields, _ in members(fields.overrides())]
    for (base, game_fields), seed in product(games, order.seeds):
        options = game_fields | order.options | {"presses": order.presses}
        source = base.source if isinstance(base, Puzzle) else order.base
        try:
            pack = generate_pack(order.kind, seed, options, order.number, base, order.stop())
        except InputError as error:  # the other games still get their packs
            session.report_unanswered(error.within(source))
            continue
        if pack.is_cut_short:
            session.record_status(LIMITED)
        if pack.shortfall:
            say("warning", f"{source}: {pack.shortfall}" if len(games) > 1 and source else pack.shortfall)
        yield from pack.puzzles
        if pack.failure:
            raise pack.failure
