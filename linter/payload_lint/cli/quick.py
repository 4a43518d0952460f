"""Reads an ordinary `check` command line without typer, which is slow to import.

Anything else is left to typer, mistakes included, so that help and messages come from one place.
"""

from collections.abc import Sequence
from typing import Any

from payload_lint.commands import COMMANDS
from payload_lint.config.options import FAIL_ON
from payload_lint.report import FORMATS

SWITCHES = ("fix", "unsafe-fixes", "diff", "insecure", "no-cache")
REPEATABLE = ("select", "ignore", "only-component", "output", "previous", "operands")
CHOICES = {"format": FORMATS, "fail-on": FAIL_ON, "group-by": ("file", "component")}
SINGLE = (
    *CHOICES, "release", "payload", "component", "since", "cluster", "overrides", "install-config", "index",
    "config", "baseline", "write-baseline", "registry-config", "idms-file", "icsp-file",
)  # fmt: skip


def quick_flags(arguments: Sequence[str]) -> dict[str, Any] | None:
    """The flags by their names in Python, or None if typer must decide."""
    command = arguments[0] if arguments and arguments[0] in COMMANDS else None
    if command not in (None, "check"):
        return None
    flags: dict[str, Any] = {"paths": []}
    words = iter(arguments[bool(command) :])
    for word in words:
        name, equals, value = word.removeprefix("--").partition("=")
        key = name.replace("-", "_")
        if not word.startswith("-"):
            flags["paths"].append(word)
        elif name in SWITCHES and not equals:
            flags[key] = True
        elif not equals and (value := next(words, "-")).startswith("-"):
            return None
        elif name in REPEATABLE:
            flags.setdefault(key, []).append(value)
        elif name in SINGLE and key not in flags and value in CHOICES.get(name, [value]):
            flags[key] = value
        else:
            return None
    return flags
