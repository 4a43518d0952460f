"""Output formats, one to a module. Each is imported only when it is used."""

from importlib import import_module

from payload_lint.engine.result import Result

FORMATS = ("text", "json", "sarif", "junit", "github", "html", "markdown")


def render(name: str, result: Result) -> str:
    """A result in one of FORMATS, without colour."""
    text: str = import_module(f"{__name__}.{name}").render(result)
    return text
