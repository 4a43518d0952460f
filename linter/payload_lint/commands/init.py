"""Proposes a config file for the repository in the current directory."""

import json
import os

from payload_lint.config.file import FORMAT_VERSION
from payload_lint.errors import LintError
from payload_lint.read.files.dockerfile import OPERATOR_LABEL, shipped_paths
from payload_lint.read.files.globs import expand_glob
from payload_lint.read.files.inputs import PathSpec
from payload_lint.read.files.source import EXTENSIONS
from payload_lint.read.files.tree import Disk

_DOCKERFILES = ("*Dockerfile*", "*Containerfile*", "*/*Dockerfile*", "images/*/*Dockerfile*")
_USUAL = ("manifests", "install", "openshift/manifests")
_HINTS = """
# The release to lint for. Without it, a release-X.Y branch decides, else the newest release.
# release: "4.20"

# Findings to accept, each with its reason.
# ignore:
# - rule: missing-profile
#   kind: NetworkPolicy
#   name: default-deny
#   reason: Not switched on until the allow rules ship.
"""


def propose_config(paths: tuple[str, ...], dockerfile: str | None) -> tuple[str, list[str]]:
    """The file's text, and notices about what could not be worked out."""
    disk, notices = Disk(), []
    specs = [PathSpec("", os.path.relpath(path)) for path in paths]
    origin = "the command line"
    if missing := [path for path in (*paths, dockerfile) if path and not os.path.exists(path)]:
        raise LintError(f"{missing[0]}: no such file or directory")
    if not specs:
        names = (
            [dockerfile]
            if dockerfile
            else [p for glob in _DOCKERFILES for p in expand_glob(disk, "", glob) if disk.is_file(p)]
        )
        texts = {name: disk.read(name).data.decode("utf-8-sig", errors="replace") for name in names}
        # OpenShift builds the file with the operator label; of several, one that is named for OCP or RHEL.
        ranked = sorted(
            texts, key=lambda n: (OPERATOR_LABEL not in texts[n], not any(w in n for w in ("ocp", "rhel", "openshift")))
        )
        for origin in ranked:
            specs, lost = shipped_paths(texts[origin], disk)
            if specs:
                notices += [
                    f'{origin} copies "{source}" to /manifests, which is not in this checkout' for source in lost
                ]
                break
    if not specs:
        specs = [
            PathSpec("", path) for path in _USUAL if any(f.endswith(EXTENSIONS) for f in expand_glob(disk, path, "*"))
        ][:1]
        origin = "the usual place"
        if not specs:
            raise LintError(
                "no manifests found, and no Dockerfile copies any to /manifests; name them: payload-lint init DIR"
            )
        notices.append("no Dockerfile copies files to /manifests; add to `paths` whatever else the image ships")
    entries = "".join(map(_entry, specs))
    return (
        f"version: {FORMAT_VERSION}\n\n# What the image ships in /manifests, from {origin}.\npaths:\n{entries}{_HINTS}",
        notices,
    )


def _entry(spec: PathSpec) -> str:
    pattern = json.dumps(spec.pattern, ensure_ascii=False)
    extras = {"exclude": list(spec.exclude), "as": spec.rename}
    lines = "".join(f"  {key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in extras.items() if value)
    return f"- path: {pattern}\n{lines}" if lines else f"- {pattern}\n"
