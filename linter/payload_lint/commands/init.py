"""Proposes a config file for the repository in the current directory."""

import glob
import json
import os
import re

from payload_lint.config.file import FORMAT_VERSION, Config
from payload_lint.config.options import Options
from payload_lint.errors import LintError
from payload_lint.loader.bundles.discovery import found_bundles
from payload_lint.loader.recognition import own_image
from payload_lint.loader.target import COMPONENT_NAME, load_target
from payload_lint.read.files.inputs import read_input
from payload_lint.read.files.path_specs import PathSpec, listed_files
from payload_lint.read.files.repository.discovery import Discovery, discover
from payload_lint.read.files.repository.operands import found_operands
from payload_lint.read.files.source import SourceFile
from payload_lint.read.files.tree import DISK
from payload_lint.report.common import printable

_COMPONENT_HINT = """
# The image's name in the release. Without it, the component is recognised by its objects.
# component: NAME
"""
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
    missing = [path for path in (*paths, dockerfile) if path and not os.path.exists(path)]
    if missing:
        raise LintError(f"{missing[0]}: no such file or directory")
    discovery = Discovery([PathSpec("", os.path.relpath(path)) for path in paths], dockerfile or "")
    origin = "the command line"
    if not paths:
        discovery = discover(DISK, "", dockerfile)
        origin = discovery.dockerfile or "the usual place"
    shipped = [SourceFile(path, name=name) for path, name in listed_files(DISK, discovery.specs, lenient=True).items()]
    of_bundles = [file for bundle in found_bundles(DISK, "").taken for file in bundle.files]
    operands = found_operands(DISK, "", [*shipped, *of_bundles], discovery.dockerfile).places
    if not discovery.specs and not operands and not of_bundles:
        raise LintError(
            "no manifests found, and no Dockerfile copies any to /manifests; name them: payload-lint init DIR"
        )

    notices = list(discovery.notices)
    text = f"version: {FORMAT_VERSION}\n"
    if discovery.specs:
        text += _component_entry(discovery.specs)
        text += f"\n# What the image ships in /manifests, from {printable(origin)}.\npaths:\n"
        text += "".join(map(_entry, discovery.specs))
        if not paths and not discovery.dockerfile:
            notices.append("no Dockerfile copies files to /manifests; add to `paths` whatever else the image ships")
    if operands:
        text += "\n# What the operator applies itself. Without this key, it is looked for on each run.\noperands:\n"
        text += "".join(_entry(PathSpec("", glob.escape(place))) for place in operands)
    return text + _RELEASE_HINT + _IGNORE_HINT, notices


def _component_entry(specs: list[PathSpec]) -> str:
    name = _component_name(specs)
    if name is None:
        return _COMPONENT_HINT
    return f"\n# The image's name in the release.\ncomponent: {json.dumps(name)}\n"


def _component_name(specs: list[PathSpec]) -> str | None:
    """The component that a run surely recognises. Any other may be new, and is named for its image."""
    try:
        inputs = read_input(DISK, (), specs, "", lenient=True)
        target = load_target(Config(Options(config=os.devnull)), inputs=inputs, with_history=True)
    except LintError:  # there is no manifest yet
        return None
    name = target.component if target.payload.component.is_whole else own_image(target.inputs.files)
    if name and re.fullmatch(COMPONENT_NAME, name):
        return name
    return None


def _entry(spec: PathSpec) -> str:
    pattern = json.dumps(spec.pattern, ensure_ascii=False)
    extras = {"exclude": list(spec.exclude), "as": spec.rename}
    lines = "".join(f"  {key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in extras.items() if value)
    return f"- path: {pattern}\n{lines}" if lines else f"- {pattern}\n"
