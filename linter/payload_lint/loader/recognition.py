"""Which component of a release the linted files are."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.loader.remotes import remotes_of
from payload_lint.model.index.entries import identity_of
from payload_lint.model.manifest.field import Identity, first_document
from payload_lint.model.manifest.images import ImageReferences
from payload_lint.model.manifest.loading import outline
from payload_lint.model.manifest.manifest import CRD, UNKNOWN_COMPONENT
from payload_lint.read.files.source import IMAGE_REFERENCES, SourceFile
from payload_lint.release.facts import Release
from payload_lint.release.index import Index
from payload_lint.util.grouping import grouped

Holdings = dict[str, set[Identity]]


class Match(NamedTuple):
    """The name under which a release has the component, and the `objects` that were matched with that one's.

    Unless it `is_sure`, the files may be those of a new component that shares a few objects with it.
    """

    listed_as: str
    is_sure: bool
    objects: set[Identity]


def holdings(owned: Iterable[tuple[str, Identity]]) -> Holdings:
    """Each component's objects."""
    return {owner: {pair[1] for pair in pairs} for owner, pairs in grouped(owned, lambda pair: pair[0]).items()}


def index_holdings(index: Index | None) -> Holdings:
    files = index.files if index else []
    return holdings((file["component"], identity_of(entry)) for file in files for entry in file["objects"])


def recognise(
    given: str | None, linted: set[Identity], earlier: Iterable[set[Identity]], names: Iterable[str], known: Holdings
) -> Match:
    """The component that the user has `given`, that its objects are those of, or that one of some `names` suggests.

    The `earlier` objects are those of the same files before the change and in the last release. They and the names
    are asked for only until one of them decides. A given name that the release lacks may be a renamed image's.
    """
    best = _by_objects(linted, known, given)
    if not is_main_directory(linted, known.get(best.listed_as, set())):
        for objects in earlier:
            match = _by_objects(objects, known, given)
            if match.is_sure and (match.listed_as == best.listed_as or not best.is_sure):
                return match
    if best.is_sure or given:
        return best
    for name in names:
        if name in known and best.listed_as in (name, UNKNOWN_COMPONENT):
            return Match(name, True, linted)
    return best


def _by_objects(objects: set[Identity], known: Holdings, given: str | None) -> Match:
    """The component that shares most objects, if it shares a third of either's, or its ClusterOperator."""
    if given is not None and given in known:
        return Match(given, True, objects)
    counts = Counter({component: len(theirs & objects) for component, theirs in sorted(known.items())})
    for component, count in counts.most_common(1):
        theirs = known[component]
        is_most_of_both = 2 * count > max(len(objects), len(theirs))
        if is_most_of_both or _share_cluster_operator(objects, theirs) or is_main_directory(objects, theirs):
            return Match(component, True, objects)
        if count and 3 * count >= min(len(objects), len(theirs)):
            return Match(component, False, objects)
    return Match(UNKNOWN_COMPONENT, False, objects)


def _share_cluster_operator(objects: set[Identity], theirs: set[Identity]) -> bool:
    return any(identity.kind == "ClusterOperator" for identity in objects & theirs)


def holds_most(objects: set[Identity], listed: set[Identity], share: float) -> bool:
    """Whether some objects are more than a share of a component's. CRDs do not count, as many come from vendor/."""
    own = {identity for identity in listed if identity.kind != CRD}
    return len(own & objects) > max(2, len(own) * share)


def is_main_directory(objects: set[Identity], listed: set[Identity]) -> bool:
    """Whether some objects likely stand for the component: they are most of it, or have its ClusterOperator."""
    if _share_cluster_operator(objects, listed):
        return holds_most(objects, listed, 0)
    return holds_most(objects, listed, 0.5)


def suggested_names(files: Sequence[SourceFile], root: str | None, release: Release) -> Iterator[str]:
    """The name of the files' own image, and then those of their repository."""
    image = own_image(files)
    if image:
        yield image
    if root:
        with suppress(LintError):  # there is no git
            yield from (remote.repository for remote in remotes_of(root, release))
        yield os.path.basename(root)


def own_image(files: Sequence[SourceFile]) -> str | None:
    """The only image in `image-references`, or else the one that most Deployments run in their first container."""
    references = [ImageReferences(first_document(file)) for file in files if file.name == IMAGE_REFERENCES]
    tags = [tag for one in references for tag in one.tags]
    if len(tags) == 1:
        return tags[0].name
    deployments = [manifest for manifest in outline(files) if manifest.is_a("Deployment")]
    images = [deployment.pod["containers"][0]["image"].text for deployment in deployments]
    running = Counter(tag.name for image in images for tag in tags if tag.pull_spec == image)
    return max(running, key=running.__getitem__, default=None)
