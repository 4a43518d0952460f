"""The CVO's view of the objects: which it includes, which it deletes, in what order, and over what it applies them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Final, Generic, Literal, NamedTuple, TypeVar

from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.loading import Loaded
from payload_lint.model.manifest.manifest import Manifest, in_load_order
from payload_lint.model.manifest.overrides import Override
from payload_lint.model.order.graph import Mode, TaskGraph
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped

P = TypeVar("P")  # a Payload, which is defined in terms of this module
StartSource = Literal["named", "git", "index", "catalog", "sibling"]


class PreviousRelease(NamedTuple, Generic[P]):
    """A release that clusters update from, which is also called a start. `same_minor` is None if we cannot tell.

    `name` is what the user knows it by, and `release` its minor release if that is known. Some clusters reached it by
    way of the `earlier` ones, the oldest first. Its `source` is "named" by the user, found in "git", or the "index" of
    its release. The payload of an index has only the entries of the linted component, and no file. A bundle's start
    is the bundle that it replaces, which may also be found in its "catalog", or as a "sibling".
    """

    payload: P
    same_minor: bool | None
    name: str = ""
    release: str | None = None
    source: StartSource = "named"
    earlier: "tuple[PreviousRelease[P], ...]" = ()


class CvoView(Generic[P]):
    """`manifests` are those that are the CVO's to apply, less any that are excluded on purpose.

    `rejected` are the documents that its loader refuses. `starts` are what clusters update from in one step, and
    `previous` is the oldest of them whose files are at hand. `existed_before` says whether clusters that update
    already have an object or a kind; where that is not known, they do.
    """

    def __init__(
        self,
        release: Release,
        loaded: Loaded,
        index_entries: Sequence[Manifest],
        overrides: list[Override] | None,
        starts: Sequence[PreviousRelease[P]],
        existed_before: Callable[[Identity], bool],
    ) -> None:
        own = in_load_order(manifest for manifest in loaded.manifests if manifest.origin.is_for_cvo)
        self.manifests: Final = _meant_for_clusters(own, release)
        self.tombstones: Final = [manifest for manifest in self.manifests if manifest.tombstone]
        self.rejected: Final = loaded.rejected
        self.overrides: Final = overrides
        self.starts: Final = starts
        self.previous: Final = next((start for start in starts if start.source != "index"), None)
        self.existed_before: Final = existed_before
        self._index_entries = index_entries

    @cached_property
    def graphs(self) -> dict[Mode, TaskGraph]:
        """The task graph of each mode, over the manifests and index entries of all clusters."""
        manifests = in_load_order([*self.manifests, *self._index_entries])
        return {"install": TaskGraph(manifests, "install"), "update": TaskGraph(manifests, "update")}


def _meant_for_clusters(manifests: list[Manifest], release: Release) -> list[Manifest]:
    kept = [manifest for manifest in manifests if not manifest.excluded_on_purpose]
    variants = grouped(kept, attrgetter("identity"))
    return [manifest for manifest in kept if not _is_spare(manifest, variants[manifest.identity], release)]


def _is_spare(manifest: Manifest, variants: list[Manifest], release: Release) -> bool:
    """Whether it is only for profiles that no cluster has, while other variants serve the real ones of their sort."""
    named = manifest.inclusion.as_written.profiles
    if not named or not named.issubset(release.names("unused_profiles")):
        return False
    served = {profile for variant in variants for profile in variant.inclusion.as_written.profiles or ()}
    sorts_served = {release.is_hosted(profile) for profile in release.profiles if profile in served}
    sorts_meant = {profile in release.names("unused_profiles", hosted=True) for profile in named}
    return sorts_meant <= sorts_served
