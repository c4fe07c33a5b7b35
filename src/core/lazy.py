"""The one door for late imports. A command pays only for the parts of Xomino that it uses."""

from __future__ import annotations

import functools
import os
from contextlib import suppress
from importlib import import_module
from threading import RLock
from typing import Any, TypeVar

Value = TypeVar("Value")

no_fork = RLock()
"""Held while importing or starting a process. A child forked meanwhile would inherit that half done, and hang."""
if hasattr(os, "register_at_fork"):
    # This and `logging`, which it imports, have fork hooks too. Imported while a fork waited for our lock, they
    # would have their own locks released after it, though it never took them.
    with suppress(RuntimeError):  # it cannot be imported once the main thread has ended
        import_module("concurrent.futures.thread")
    os.register_at_fork(before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=no_fork.release)


@functools.cache
def load(target: str) -> Any:
    """What `module:name` or `module` stands for, written as an entry point is. A leading dot means Xomino."""
    module, _, name = target.partition(":")
    with no_fork:
        found = import_module(module, "xomino")
    return getattr(found, name) if name else found


class cached_property(functools.cached_property[Value]):
    """As in Python 3.12. That of 3.11 holds one lock for all instances, which stalls threads and hangs forks."""

    def __get__(self, instance: Any, owner: type | None = None) -> Value:  # type: ignore[override]
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.attrname] = self.func(instance)
        return value


def entry_points(group: str) -> dict[str, str]:
    """What other packages have registered. Reading it takes longer than most solves, so it comes last."""
    return {entry.name: entry.value for entry in load("importlib.metadata").entry_points(group=group)}


def version_of(package: str) -> str:
    return str(load("importlib.metadata").version(package))
