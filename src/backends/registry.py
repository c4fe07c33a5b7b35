"""Finds backends by name, through the entry-point group `xomino.backends`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec

from ..core.errors import InputError, unknown
from ..core.plugins import entry_points, load
from .protocol import Backend

# This package's own entry points, repeated because reading the installed ones takes longer than most solves.
BUILT_IN = {
    "native": "xomino.backends.native:Native",
    "cpsat": "xomino.backends.cpsat:CpSat",
    "pysat": "xomino.backends.sat.pysat:PySat",
    "cryptominisat": "xomino.backends.sat.cryptominisat:CryptoMiniSat",
    "mip": "xomino.backends.mip:Mip",
    "dimacs": "xomino.backends.sat.dimacs:Dimacs",
    "ganak": "xomino.backends.ganak:Ganak",
}
_CURES = {
    "pycryptosat": "install Xomino's extra `cryptominisat`, or run: pip install pycryptosat",
    "pyganak": "it has wheels for Linux and for macOS on ARM, up to Python 3.13 (pip install pyganak); "
    "elsewhere, use the backend auto",
}
_SAT_SOLVERS = ("cadical", "kissat", "minisat", "glucose", "lingeling")


@cache
def _registered() -> dict[str, str]:
    return BUILT_IN | {name: target for name, target in entry_points("xomino.backends").items() if name not in BUILT_IN}


@lru_cache(64)
def backend_named(name: str) -> Backend:
    """The backend for a name such as `pysat:glucose4`. Raises an `InputError` that says why, if it cannot be used."""
    family, _, variant = name.strip().partition(":")
    target = BUILT_IN.get(family.lower()) or _registered().get(family)
    if target is None:
        message = unknown("backend", family, ["auto", *_registered()])
        if family.startswith(_SAT_SOLVERS):
            message += f"; an outside SAT solver is named as dimacs:{family}"
        raise InputError(message, code="unknown-name")
    try:
        factory = load(target)
    except Exception as error:
        raise InputError(f"the backend {family} does not load: {error}") from error
    for needed in factory.imports:
        package = needed.partition(".")[0]
        if find_spec(package) is None:
            cure = _CURES.get(package, f"install it with: pip install {package}")
            raise InputError(f"the backend {family} needs the module {package}; {cure}")
    backend: Backend = factory(variant or None)
    return backend


def can_reach_outside(name: str) -> bool:
    """Whether the name runs a program, or sets a solver's own parameters, some of which name files."""
    family, _, variant = name.strip().lower().partition(":")
    return family == "dimacs" or (family in ("cpsat", "cryptominisat", "mip") and "=" in variant)


def installed() -> list[Backend]:
    """The registered backends that can be used here."""
    found = []
    for name in _registered():
        try:
            found.append(backend_named(name))
        except InputError:
            continue
    return found


def catalog(more: Iterable[str] = ()) -> list[dict[str, str | bool]]:
    """Every backend that is registered, with its version or the reason that it cannot be used."""
    entries: list[dict[str, str | bool]] = []
    for name in [*_registered(), *more]:
        try:
            entries.append({"name": name, "available": True, "version": backend_named(name).version()})
        except InputError as error:
            entries.append({"name": name, "available": False, "reason": error.cause})
    return entries
