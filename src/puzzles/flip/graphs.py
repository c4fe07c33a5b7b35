"""A graph whose nodes have labels, as the plain lists of a problem file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from ...core.errors import InputError, quoted

Fields = dict[str, Any]


def from_networkx(fields: Fields) -> tuple[Fields, list[str]]:
    """Also gives warnings. Nodes 0 to n − 1 keep their numbers; any others are numbered in the graph's order."""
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
        starts_off = str(fields.get("goal")).lower() == "on" or fields.get("states") == "unbounded"
        lists["lights"] = [int(not starts_off)] * len(nodes)
    elif not isinstance(fields["lights"], str | Mapping) and len(fields["lights"]) != len(nodes):
        raise InputError(f"there are {len(fields['lights'])} lights for {len(nodes)} nodes", "lights")
    return by_index(fields | lists)


def by_index(fields: Fields) -> tuple[Fields, list[str]]:
    """With each label, and each key of a dictionary, as the index of its node. A listed integer is one already."""
    if not isinstance(fields["nodes"], list | tuple):
        return fields, []
    nodes = _Nodes(fields["nodes"])
    lists: Fields = {"nodes": nodes.labels}
    for field in ("lights", "goal", "costs", "states"):
        if isinstance(by_node := fields.get(field), Mapping):
            lists[field] = nodes.values(by_node, field)
    for field in ("locked", "pressed"):
        if isinstance(given := fields.get(field), Mapping):
            lists[field] = [nodes.index(it, field) for it, times in given.items() for _ in range(_times(times, field))]
        elif entries := _entries(given):
            lists[field] = nodes.indices(entries, field)
    if rules := fields.get("rules"):
        lists["rules"] = list(map(nodes.rule, rules)) if isinstance(rules, list | tuple) else nodes.rule(rules)
    return fields | lists, nodes.warnings


class _Nodes:
    def __init__(self, labels: Iterable[Any]) -> None:
        self.labels, self.warnings = list(map(_hashable, labels)), list[str]()
        self._indices = {label: index for index, label in enumerate(self.labels)}
        if len(self._indices) < len(self.labels):
            raise InputError("two nodes have the same label", "nodes")

    def index(self, label: Any, field: str) -> int:
        if _hashable(label) not in self._indices:
            raise InputError(f"there is no node {quoted(label)}", field)
        return self._indices[_hashable(label)]

    def indices(self, entries: Sequence[Any], field: str) -> list[Any]:
        for entry in map(int, (each for each in entries if isinstance(each, Integral))):
            if 0 <= entry < len(self.labels) and self._indices.get(entry, entry) != entry:
                cure = f"write {self._indices[entry]}" if field == "rules" else f"write {field}={{{entry}: 1}}"
                self.warnings.append(
                    f"in `{field}`, {entry} is an index, so it means node {quoted(self.labels[entry])} "
                    f"and not node {entry}; to name that node, {cure}"
                )
        return [each if isinstance(each, Integral) else self.index(each, field) for each in entries]

    def values(self, by_node: Mapping[Any, Any], field: str) -> list[Any]:
        if missing := [label for label in self.labels if label not in by_node]:
            raise InputError(f"node {quoted(missing[0])} has no value", field)
        return [by_node[label] for label in sorted(by_node, key=partial(self.index, field=field))]

    def rule(self, rule: Any) -> Any:
        if not isinstance(rule, Mapping) or not (entries := _entries(rule.get("buttons"))):
            return rule
        return {**rule, "buttons": self.indices(entries, "rules")}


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
    """A file holds a tuple as a list."""
    if isinstance(label, list):
        return tuple(map(_hashable, label))
    return str(label) if isinstance(label, dict) else label
