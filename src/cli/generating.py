"""Runs `generate`."""

from __future__ import annotations

from collections.abc import Iterator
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
    """What `generate` was asked for. `number` is `--count`, `base` is `--from`, and `grades` is `--presses`."""

    kind: str
    seeds: tuple[int, ...]
    number: int | None
    base: str | None
    grades: tuple[int, ...] | None
    options: dict[str, Any]
    time_limit: float | None

    @property
    def is_pack(self) -> bool:
        return self.number is not None or len(self.grades or ()) > 1

    def stop(self) -> Stop:
        """A new stop flag for the next puzzle or pack, which gets the whole time limit."""
        restart_clock()
        return Stop(Settings(time_limit=self.time_limit).time_limit or inf)


def run(session: Session, order: Order, fields: Fields, output: Path | None) -> int:
    """Generates and writes the puzzles, and returns the exit status. If it ends early, those made are still written."""
    check_output(output, ".toml", ".json")
    suffix = output.suffix if output else ""
    _check_suffix(suffix, order.is_pack or len(order.seeds) > 1, session)
    puzzles: list[Puzzle] = []
    is_partial = True
    made = _packs(session, order, fields) if order.is_pack or order.base else _single_puzzles(order, fields)
    with session.until_ctrl_c(), session.until_error():
        for puzzle in made:
            puzzles.append(puzzle)
        is_partial = False
    are_several = order.is_pack or len(order.seeds) > 1 or len(puzzles) > 1
    _check_suffix(suffix, are_several, session)
    format = "json" if session.as_json or are_several or suffix in (".json", ".jsonl") else "toml"
    if puzzles:
        with off_the_clock():  # a limit must not take away what was made within it
            write_out((api.export(puzzle, format) for puzzle in puzzles), output, is_partial)
    return session.status


def _check_suffix(suffix: str, are_several: bool, session: Session) -> None:
    if are_several and suffix == ".toml" and not session.as_json:
        raise InputError("several problems are written as JSON Lines; name a file that ends in .jsonl", "--output")


def _single_puzzles(order: Order, fields: Fields) -> Iterator[Puzzle]:
    options = order.options | {"presses": order.grades[0] if order.grades else None}
    for (game_fields, _), seed in product(members(fields.overrides()), order.seeds):
        yield generate(order.kind, seed, game_fields | options, order.stop())


def _packs(session: Session, order: Order, fields: Fields) -> Iterator[Puzzle]:
    """A pack for each of the games that the file or the flags stand for."""
    games: list[tuple[Puzzle | None, dict[str, Any]]]
    if order.base:
        games = [(base, {}) for base in session.puzzles([order.base], Reading(**vars(fields)))]
    else:
        games = [(None, game_fields) for game_fields, _ in members(fields.overrides())]
    for (base, game_fields), seed in product(games, order.seeds):
        options = game_fields | order.options | {"presses": order.grades}
        source = base.source if base else None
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
