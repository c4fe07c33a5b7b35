"""An edge-matching puzzle in a booklet: its rules in a player's words, and its card."""

from __future__ import annotations

from ...core.result import Result
from ...render.guide import Card, Figure, Guide
from .drawing import board_and_tray
from .puzzle import EdgeMatching


def guide(puzzle: EdgeMatching) -> Guide:
    rules = ["Lay all the tiles on the board, one in each place."]
    if puzzle.match == "same":
        rules.append("Where two tiles meet, their sides must be the same.")
    else:
        rules.append("Where two tiles meet, a side in small letters must face the same letters in capitals.")
    if puzzle.outer is not None:
        rules.append(f"Every side along the edge of the board must be a gray one, marked {puzzle.outer}.")
    if puzzle.orient == "rotate":
        rules.append("A tile may be turned round, but not turned over.")
    else:
        rules.append("A tile lies just as it is drawn: neither turned round nor turned over.")
    if puzzle.placed:
        rules.append("The tiles that the card shows on the board stay there.")
    _, tiles = board_and_tray(Result(puzzle.model_copy(update={"placed": ()}), "unknown"))
    return Guide(tuple(rules), [Figure("The tiles", tiles)])


def card(result: Result) -> Card:
    return Card(*board_and_tray(result))
