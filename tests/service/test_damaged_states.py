"""A state comes from the client, so whatever is wrong with it is a refusal, and never a fault of the service."""

import copy
import json
import random
from contextlib import suppress

import pytest
from released.stored import lines_of

from xomino import InputError
from xomino.service.editors import requests

STATES = [record["state"] for record in lines_of("browser-store.jsonl") if "state" in record]
JUNK = [None, True, -1, 999, 1.5, float("nan"), "", "x", [], [[]], [999, 999], {}, {"x": 1}]
DOMINOES = {"kind": "tiling", "size": [2, 2], "pieces": [{"name": "D", "shape": "##", "count": 2}]}


def damaged(value, dice):
    """With one part, at any depth, dropped or replaced."""
    if not value or not isinstance(value, dict | list) or dice.random() < 0.15:
        return dice.choice(JUNK)
    value = copy.copy(value)
    key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if dice.random() < 0.15:
        del value[key]
    else:
        value[key] = damaged(value[key], dice)
    return value


@pytest.mark.parametrize("seed", range(len(STATES)))
def test_a_damaged_state_gets_a_view_or_a_refusal(seed):
    state, dice = STATES[seed], random.Random(seed)
    for _ in range(20):
        part = dice.choice([name for name in ("hand", "report", "solution") if state[name]] or ["report"])
        sent = state | {part: damaged(state[part], dice)}
        for route, event in [
            (requests.view, {"state": sent}),
            (requests.view, {"state": state, "report": sent["report"]}),
            (requests.file, {"state": sent, "control": "picture"}),
        ]:
            try:
                request = requests.ViewRequest(**event)
            except ValueError:  # which the service turns into a 422
                continue
            with suppress(InputError):
                json.dumps(route(request, None), allow_nan=False)


@pytest.mark.parametrize(
    "selection",
    [{"pad": [300, 300]}, {"pad": [-1, -1]}, {"orientation": [[0, 0], [900, 900]]}],
    ids=["far pad", "negative pad", "stretched piece"],
)
def test_a_selection_that_no_click_can_give_is_refused(selection):
    with pytest.raises(InputError, match="selection"):
        requests.view(requests.ViewRequest(state={"problem": DOMINOES, "selection": selection | {"piece": "D"}}), None)
