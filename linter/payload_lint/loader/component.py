"""Fits a component into the rest of a release: which component it is, and what of the release it replaces."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from payload_lint.model.index.entries import Selection, identity_of, select_entries
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import CRD, UNKNOWN_COMPONENT, Manifest
from payload_lint.read.files.source import SourceFile
from payload_lint.release.index import Index
from payload_lint.util.grouping import grouped

Holdings = dict[str, set[Identity]]


def holdings(owned: Iterable[tuple[str, Identity]]) -> Holdings:
    """Each component's objects."""
    return {owner: {pair[1] for pair in pairs} for owner, pairs in grouped(owned, lambda pair: pair[0]).items()}


def index_holdings(index: Index | None) -> Holdings:
    files = index.files if index else []
    return holdings((file["component"], identity_of(entry)) for file in files for entry in file["objects"])


def infer_component(linted: set[Identity], release: Holdings) -> str:
    """The component that shares most objects with the linted files, if it shares a third of either's."""
    shared = Counter({component: len(objects & linted) for component, objects in sorted(release.items())})
    for component, count in shared.most_common(1):
        if count and 3 * count >= min(len(linted), len(release[component])):
            return component
    return UNKNOWN_COMPONENT


def seems_complete(linted: set[Identity], known: set[Identity], declared: bool = True) -> bool:
    """Whether the linted files hold most of a component's objects, so that what they lack was removed.

    It takes more where no config or Dockerfile has `declared` that the files are all that ships.
    CRDs do not count, as Dockerfiles often add them from vendor/.
    """
    own = {identity for identity in known if identity.kind != CRD}
    return len(own & linted) > max(2, len(own) * (0.5 if declared else 0.75))


def is_main_directory(linted: set[Identity], known: set[Identity]) -> bool:
    """Whether the linted files likely stand for the component: they are most of it, or have its ClusterOperator."""
    shared = {identity for identity in known & linted if identity.kind != CRD}
    return seems_complete(linted, known) or (len(shared) > 2 and any(i.kind == "ClusterOperator" for i in shared))


def rest_of_index(index: Index, linted: set[Identity], component: str, is_main: bool) -> Selection:
    """The index entries that the linted files neither replace nor, being the whole component, have dropped."""

    def stays(file: dict[str, Any], entry: dict[str, Any]) -> bool:
        identity = identity_of(entry)
        return identity not in linted and not (is_main and file["component"] == component and identity.kind != CRD)

    return select_entries(index, stays)


def replaced_files(
    files: Sequence[SourceFile],
    manifests: Sequence[Manifest],
    own: Sequence[SourceFile],
    linted: set[Identity],
    is_main: bool,
) -> set[SourceFile]:
    """The files of a payload that a component's files supersede: by name, or because it renamed or deleted them."""
    names, component = {file.name for file in own if file.loaded and not file.origin.is_operand}, own[0].component
    gone = {file for file in files if file.name in names}
    for manifest in manifests:
        if manifest.file.component == component:
            # Ownership is a guess unless oc's prefix shows it, and a wrong guess must not hide another's manifest.
            surely_own = manifest.file.name.startswith(f"0000_50_{component}_") and not manifest.is_a(CRD)
            if manifest.identity in linted or (is_main and (surely_own or manifest.is_a("Namespace"))):
                gone.add(manifest.file)
    return gone
