"""Proposes a config file for the repository in the current directory."""

import json
import os

from payload_lint.config.file import FORMAT_VERSION
from payload_lint.errors import LintError
from payload_lint.read.files.discovery import discover
from payload_lint.read.files.path_specs import PathSpec
from payload_lint.read.files.tree import DISK
from payload_lint.report.common import printable

_RELEASE_HINT = """
# The release to lint for. Without it, the branch decides.
# release: "X.Y"
"""
_IGNORE_HINT = """
# Findings to accept, each with its reason.
# ignore:
# - rule: missing-profile
#   kind: NetworkPolicy
#   name: default-deny
#   reason: Not switched on until the allow rules ship.
"""


def propose_config(paths: tuple[str, ...], dockerfile: str | None) -> tuple[str, list[str]]:
    """The file's text, and notices about what could not be worked out."""
    if missing := [path for path in (*paths, dockerfile) if path and not os.path.exists(path)]:
        raise LintError(f"{missing[0]}: no such file or directory")
    specs, origin, notices = [PathSpec("", os.path.relpath(path)) for path in paths], "the command line", []
    if not specs:
        found = discover(DISK, "", dockerfile)
        specs, origin, notices = found.specs, found.dockerfile or "the usual place", list(found.notices)
        if not specs:
            raise LintError(
                "no manifests found, and no Dockerfile copies any to /manifests; name them: payload-lint init DIR"
            )
        if not found.dockerfile:
            notices.append("no Dockerfile copies files to /manifests; add to `paths` whatever else the image ships")
    head = f"version: {FORMAT_VERSION}\n\n# What the image ships in /manifests, from {printable(origin)}.\npaths:\n"
    return head + "".join(map(_entry, specs)) + _RELEASE_HINT + _IGNORE_HINT, notices


def _entry(spec: PathSpec) -> str:
    pattern = json.dumps(spec.pattern, ensure_ascii=False)
    extras = {"exclude": list(spec.exclude), "as": spec.rename}
    lines = "".join(f"  {key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in extras.items() if value)
    return f"- path: {pattern}\n{lines}" if lines else f"- {pattern}\n"
