"""Turns a graph whose nodes have labels into the plain lists of a problem file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from ...core.errors import Choice, InputError, path_of, quoted
from .fields import Pressed

Fields = dict[str, Any]


class StoredLabels(tuple[Any, ...]):
    """The `nodes` of a problem file. Beside them an integer is an index, even if it is also a label."""


def from_networkx(fields: Fields) -> Fields:
    """The fields with the NetworkX graph in `edges` replaced by lists.

    Nodes 0 to n − 1 keep their numbers; any others are numbered in the graph's order.
    """
    graph = fields["edges"]
    nodes = list(range(len(graph))) if set(graph) == set(range(len(graph))) else list(graph)
    index = {node: number for number, node in enumerate(nodes)}
    lists: Fields = {"nodes": nodes, "edges": [[index[a], index[b]] for a, b in graph.edges()]}
    places = [graph.nodes[node].get("pos", node) for node in nodes]
    if "positions" not in fields and places and all(map(_is_point, places)):
        lists["positions"] = [(float(x), float(y)) for x, y in places]
    if graph.is_directed():
        fields = {"directed": True} | fields
    if fields.get("lights") is None:
        starts_off = str(fields.get("goal")).lower() in ("on", "1") or fields.get("states") == "unbounded"
        lists["lights"] = [int(not starts_off)] * len(nodes)
    elif not isinstance(fields["lights"], str | Mapping) and len(fields["lights"]) != len(nodes):
        raise InputError(f"there are {len(fields['lights'])} lights for {len(nodes)} nodes", "lights")
    return by_index(fields | lists)


def by_index(fields: Fields) -> Fields:
    """The fields with each node's label replaced by its index. An integer in a list is an index already."""
    if not isinstance(fields["nodes"], list | tuple):
        return fields
    nodes = _Nodes(fields["nodes"])
    lists: Fields = {"nodes": nodes.labels}
    for field in ("lights", "goal", "costs", "states"):
        by_node = fields.get(field)
        if isinstance(by_node, Mapping):
            lists[field] = nodes.values(by_node, field)
    for field in ("locked", "pressed"):
        if field in fields:
            lists[field] = nodes.buttons(fields[field], field)
    rules = fields.get("rules")
    if rules:
        rules = rules if isinstance(rules, list | tuple) else [rules]
        lists["rules"] = [nodes.rule(rule, index) for index, rule in enumerate(rules)]
    return fields | lists


class _Nodes:
    """The labels of a graph's nodes, and the translation of each kind of field from labels to indices."""

    def __init__(self, labels: Iterable[Any]) -> None:
        self.labels = list(map(_hashable, labels))
        self._are_stored = isinstance(labels, StoredLabels)
        self._indices = {label: index for index, label in enumerate(self.labels)}
        if len(self._indices) < len(self.labels):
            raise InputError("two nodes have the same label", "nodes")

    def index(self, label: Any, field: str) -> int:
        if _hashable(label) not in self._indices:
            raise InputError(f"there is no node {quoted(label)}", field, code="unknown-name")
        return self._indices[_hashable(label)]

    def indices(self, entries: Sequence[Any], place: str) -> list[Any]:
        indices = [each if _is_index(each) else self.index(each, place) for each in entries]
        if self._are_stored:
            return indices
        for entry in (int(each) for each in entries if isinstance(each, Integral)):
            if 0 <= entry < len(self.labels) and self._indices.get(entry, entry) != entry:
                raise self._two_nodes(entry, entries, indices, place)
        return indices

    def _two_nodes(self, entry: int, entries: Sequence[Any], indices: list[Any], place: str) -> InputError:
        """The refusal of an integer that is one node's index and another's label. A dictionary holds only labels."""
        by_index = [self.labels[at] if at in range(len(self.labels)) else at for at in indices]
        choices = [
            Choice("integers are indices", {path_of(place): dict(Counter(map(_hashable, by_index)))}),
            Choice("integers are labels", {path_of(place): dict(Counter(map(_hashable, entries)))}),
        ]
        other = quoted(self.labels[entry])
        cause = (
            f"{entry} is the label of one node, and the index of node {other}; "
            f"name nodes by a dictionary, as {{{entry}: 1}} or {{{other}: 1}}"
        )
        return InputError(cause, place, code="ambiguous", choices=choices)

    def buttons(self, given: Any, place: str) -> Any:
        """A list of buttons, or a dictionary from labels to how often each counts, as a list of indices."""
        if isinstance(given, Mapping):
            times = {self.index(label, place): _times(number, place) for label, number in given.items()}
            if place == "pressed" and max(times.values(), default=0) > 1:
                return [{"button": index, "times": number} for index, number in times.items()]
            return [index for index, number in times.items() if number]
        entries = _entries(given)
        return self.indices(entries, place) if entries else given

    def values(self, by_node: Mapping[Any, Any], field: str) -> list[Any]:
        """A dictionary from labels to values, as a list in the order of the nodes."""
        missing = [label for label in self.labels if label not in by_node]
        if missing:
            raise InputError(f"node {quoted(missing[0])} has no value", field)
        return [by_node[label] for label in sorted(by_node, key=partial(self.index, field=field))]

    def rule(self, rule: Any, index: int) -> Any:
        if not isinstance(rule, Mapping) or rule.get("buttons") is None:
            return rule
        return {**rule, "buttons": self.buttons(rule["buttons"], f"rules[{index}].buttons")}


def _is_index(entry: Any) -> bool:
    return isinstance(entry, Integral | Pressed) or (isinstance(entry, Mapping) and "button" in entry)


def _is_point(place: Any) -> bool:
    is_pair = isinstance(place, tuple | list | np.ndarray) and len(place) == 2
    return is_pair and all(isinstance(value, Real) and isfinite(value) for value in place)


def _entries(given: Any) -> Sequence[Any]:
    if isinstance(given, str):
        return [given]
    return list(given) if isinstance(given, Iterable) else ()


def _times(value: Any, field: str) -> int:
    if value not in range(1 << 16):
        raise InputError(f"{quoted(value)} is no number of times; give True, False or a small whole number", field)
    return int(value)


def _hashable(label: Any) -> Any:
    """The label in a form that can be a key. A file holds a tuple as a list."""
    if isinstance(label, list):
        return tuple(map(_hashable, label))
    return str(label) if isinstance(label, dict) else label
