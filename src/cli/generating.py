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
from ..tasks.generate import deal, generate
from .options import Fields, Reading
from .session import LIMITED, Session, check_writable, say, write_out


class Order(NamedTuple):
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
        return Stop(Settings(time_limit=self.time_limit).time_limit or inf)


def run(session: Session, order: Order, fields: Fields, output: Path | None) -> int:
    check_writable(output, ".toml", ".json")
    suffix = output.suffix if output else ""
    puzzles = list(_dealt(session, order, fields) if order.is_pack or order.base else _single(order, fields))
    as_json = session.as_json or order.is_pack or len(puzzles) > 1 or suffix in (".json", ".jsonl")
    if as_json and suffix == ".toml" and not session.as_json:
        raise InputError("several problems are written as JSON Lines; name a file that ends in .jsonl", "--output")
    if puzzles:
        write_out("".join(api.export(puzzle, "json" if as_json else "toml") for puzzle in puzzles), output)
    return session.status


def _single(order: Order, fields: Fields) -> Iterator[Puzzle]:
    options = order.options | {"presses": order.grades and order.grades[0]}
    for (own, _), seed in product(members(fields.overrides()), order.seeds):
        yield generate(order.kind, seed, own | options, order.stop())


def _dealt(session: Session, order: Order, fields: Fields) -> Iterator[Puzzle]:
    """A pack for each of the games that the file or the flags stand for."""
    games: list[tuple[Puzzle | None, dict[str, Any]]]
    if order.base:
        games = [(base, {}) for base in session.puzzles([order.base], Reading(**vars(fields)))]
    else:
        games = [(None, own) for own, _ in members(fields.overrides())]
    for (base, own), seed in product(games, order.seeds):
        options, source = own | order.options | {"presses": order.grades}, base and base.source
        try:
            pack = deal(order.kind, seed, options, order.number, base, order.stop())
        except InputError as error:  # the other games still get their packs
            session.complain(error.within(source))
            continue
        if pack.is_cut_short:
            session.earn(LIMITED)
        if pack.shortfall:
            say("warning", f"{source}: {pack.shortfall}" if len(games) > 1 and source else pack.shortfall)
        yield from pack.puzzles
