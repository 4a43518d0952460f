"""How sure a fault is, and what it stops."""

from typing import Literal

from payload_lint.model.manifest.manifest import Manifest

# What a finding rests on. Only "files" is proof. "index": the release index, which may be out of date. "guess": an
# assumption about what the files do not show. "excluded": a manifest that a mistake keeps off every cluster.
Evidence = Literal["files", "index", "guess", "excluded"]

# What a fault keeps from finishing, on at least one cluster.
Blocks = Literal["nothing", "installs", "updates", "both"]


def evidence_from(*manifests: Manifest) -> Evidence:
    """What a finding rests on if it relies on these manifests: the weakest of them decides."""
    if any(manifest.excluded_by_mistake for manifest in manifests):
        return "excluded"
    return "index" if any(manifest.indexed for manifest in manifests) else "files"
