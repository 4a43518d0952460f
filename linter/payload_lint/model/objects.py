"""A plain set of objects, with the lookups that rules need. It knows nothing of who applies them, or when."""

from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from typing import Final

from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import BINDINGS, Manifest, in_load_order
from payload_lint.model.needs.needs import accounts_of
from payload_lint.util.grouping import grouped


class Objects:
    """`checked` is the manifests under test, and `live` those of them that are not tombstones.

    `with_index` adds to `checked` the entries of the release index. All are in load order.
    """

    def __init__(self, checked: Iterable[Manifest], index_entries: Iterable[Manifest]) -> None:
        self.checked: Final = in_load_order(checked)
        self.with_index: Final = in_load_order([*self.checked, *index_entries])
        self.live: Final = [manifest for manifest in self.checked if not manifest.tombstone]
        self._live_with_index = [manifest for manifest in self.with_index if not manifest.tombstone]
        self._among: dict[tuple[str, tuple[str, ...]], list[Manifest]] = {}

    def of_kind(self, *kinds: str) -> list[Manifest]:
        """The live manifests of some kinds, in load order. Write a kind as `Kind`, or as `Kind.group`."""
        return _of_kind(self._live_by_kind, kinds)

    def all_of_kind(self, *kinds: str) -> list[Manifest]:
        """The live manifests and index entries of some kinds, in load order."""
        return _of_kind(self._all_by_kind, kinds)

    @cached_property
    def _live_by_kind(self) -> dict[str, list[Manifest]]:
        return grouped(self.live, attrgetter("kind"))

    @cached_property
    def _all_by_kind(self) -> dict[str, list[Manifest]]:
        return grouped(self._live_with_index, attrgetter("kind"))

    @cached_property
    def variants(self) -> dict[Identity, list[Manifest]]:
        """Every manifest of each identity, tombstones and index entries included."""
        return grouped(self.with_index, attrgetter("identity"))

    def live_variants(self, identity: Identity) -> list[Manifest]:
        """The manifests and index entries of an object that are not tombstones."""
        return [manifest for manifest in self.variants.get(identity, []) if not manifest.tombstone]

    @cached_property
    def in_namespace(self) -> dict[str, list[Manifest]]:
        """The live manifests and index entries of each namespace."""
        return grouped(self._live_with_index, attrgetter("namespace"))

    def among(self, namespace: str, *kinds: str) -> list[Manifest]:
        """The live manifests and index entries of some kinds in a namespace."""
        if (namespace, kinds) not in self._among:
            self._among[namespace, kinds] = [m for m in self.in_namespace.get(namespace, []) if m.is_a(*kinds)]
        return self._among[namespace, kinds].copy()

    @cached_property
    def in_component(self) -> dict[str, list[Manifest]]:
        """The live manifests of each component."""
        return grouped(self.live, attrgetter("file.component"))

    @cached_property
    def bindings(self) -> dict[Identity, list[Manifest]]:
        """The live bindings of each ServiceAccount."""
        by_account: dict[Identity, list[Manifest]] = {}
        for binding in self.of_kind(*BINDINGS):
            for account in dict.fromkeys(account for _, account in accounts_of(binding)):
                by_account.setdefault(account, []).append(binding)
        return by_account


def _of_kind(by_kind: dict[str, list[Manifest]], kinds: tuple[str, ...]) -> list[Manifest]:
    names = dict.fromkeys(kind.partition(".")[0] for kind in kinds)
    return in_load_order(m for name in names for m in by_kind.get(name, []) if m.is_a(*kinds))
