"""HTML from Python calls. A plain string is always text, so nothing from a manifest can become markup."""

import re
from collections.abc import Iterable
from html import escape

from payload_lint.report.common import printable


class Markup(str):
    """A string that is already HTML."""


Content = str | int | Iterable["Content"] | None
_VOID = ("input", "meta")


def tag(element: str, /, *content: Content, **attributes: object) -> Markup:
    """An element. `class_` is `class` and `data_x` is `data-x`; an attribute that is None or False is left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else escape(printable(str(value)))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    return Markup(f"<{element}{written}>" + ("" if element in _VOID else f"{_html(content)}</{element}>"))


def with_code(text: str) -> Content:
    """A text in which whatever stands between two backticks is set as code."""
    return [tag("code", part) if number % 2 else part for number, part in enumerate(re.split("`([^`]+)`", text))]


def _html(content: Content) -> str:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str | int):
        return escape(printable(str(content)))
    return "".join(map(_html, content or ()))
