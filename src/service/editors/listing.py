"""A list of solutions, packed small, since the page sends it along with every step through it."""

from __future__ import annotations

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator

from ...core.errors import InputError
from ..config import BODY_BYTES
from .state import Json

_IN_A_PAGE = 100  # solutions; a step unpacks only one page


def packed(report: Json) -> Json:
    """The report with its `solutions` as `pages`, each of them deflated JSON in Base64."""
    solutions = report.get("solutions")
    if not solutions:
        return report
    pages = []
    for first in range(0, len(solutions), _IN_A_PAGE):
        text = json.dumps(solutions[first : first + _IN_A_PAGE], separators=(",", ":"))
        pages.append(b64encode(zlib.compress(text.encode())).decode())
    return report | {"solutions": None, "pages": pages, "listed": len(solutions)}


class Listing:
    """The solutions that a report lists, whether it is packed or not."""

    def __init__(self, report: Json) -> None:
        report = packed(report)
        self._pages: list[str] = report.get("pages", [])
        self._length: int = report.get("listed", 0)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Json:
        page, place = divmod(index, _IN_A_PAGE)
        return _unpacked(self._pages[page])[place]

    def __iter__(self) -> Iterator[Json]:
        for page in self._pages:
            yield from _unpacked(page)


def _unpacked(page: str) -> list[Json]:
    try:
        return list(json.loads(zlib.decompressobj().decompress(b64decode(page), BODY_BYTES)))
    except (zlib.error, ValueError):
        raise InputError("its list of solutions is damaged", "report") from None
