"""The panel in which a puzzle's rules are listed, added and removed."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from zlib import crc32

from ...core.errors import InputError
from ...render.words import rule_in_words
from .controls import Control, Panel, button, text
from .state import State


def rules_panel(
    rules: Sequence[Any],
    titles: Sequence[str],
    with_rules: Callable[[list[Any]], State],
    offers: Sequence[Control | None],
    example: str,
) -> Panel:
    """The panel of rules. The controls in `offers` add the usual ones; any other is typed as in a problem file."""

    def typed(words: str) -> State:
        try:
            rule = tomllib.loads(f"rule = {words}")["rule"] if words[:1] in ("{", '"') else words
        except tomllib.TOMLDecodeError:
            raise InputError(f"write a rule as a problem file has it, such as {example}") from None
        return with_rules([*rules, rule] if words else list(rules))

    removals = []
    for index, title in enumerate(titles):
        # The id depends on the rule, so that a double click does not also remove the one that takes its place.
        id = f"remove-rule:{index}:{crc32(ascii(title).encode())}"
        others = [*rules[:index], *rules[index + 1 :]]
        removals.append([button(id, f"Remove rule {index}: {rule_in_words(title)}", partial(with_rules, others))])
    return Panel(
        "Rules", [*removals, offers, [text("write-rule", "Or write a rule", "", typed, placeholder=example, wide=True)]]
    )
