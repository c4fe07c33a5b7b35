"""Characters that look like others, or like nothing."""

from __future__ import annotations

_PLAIN: dict[int, str | None] = {
    **dict.fromkeys(map(ord, "\ufeff\ufe0e\ufe0f\u200b\u200e\u200f\u2060")),
    **dict.fromkeys(map(ord, "\xa0\u2002\u2003\u2007\u2009\u202f\u3000"), " "),
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **dict.fromkeys(map(ord, "\u201c\u201d\u201e"), '"'),
    **dict.fromkeys(map(ord, "\u2018\u2019"), "'"),
    ord("\u3001"): ",",
}


def visible(text: str) -> str:
    return text if text.isascii() else text.translate(_PLAIN)
