"""How sure a fault is, and what it stops."""

from collections.abc import Collection
from typing import Literal

from payload_lint.model.manifest.manifest import Manifest, any_from_index

# What a finding rests on. Only "files" is proof. "index": the release index, which may be out of date. "guess": an
# assumption about what the files do not show. "excluded": a manifest that a mistake keeps off every cluster.
# "data": our release data, though the release may be newer. It is reported as a guess that names this assumption.
Evidence = Literal["files", "index", "data", "guess", "excluded"]
WEAKEST_LAST: tuple[Evidence, ...] = ("files", "index", "data", "guess", "excluded")
# What is guessed of any operand.
AS_WRITTEN = "the operator applies its operands as they are written, and its code adds nothing to them"

# What a fault keeps from finishing, on at least one cluster.
Blocks = Literal["nothing", "installs", "updates", "both"]


def evidence_from(*manifests: Manifest) -> Evidence:
    """What a finding rests on if it relies on these manifests: the weakest of them decides."""
    if any(manifest.excluded_by_mistake for manifest in manifests):
        return "excluded"
    if any(manifest.origin.is_operand for manifest in manifests):
        return "guess"  # the operator's code may change it
    if any_from_index(manifests):
        return "index"
    return "files"


def blocked_in(modes: Collection[str]) -> Blocks:
    """What a fault stops that shows in some of the CVO's modes, `install` and `update`."""
    if "install" not in modes:
        return "updates"
    return "both" if "update" in modes else "installs"
