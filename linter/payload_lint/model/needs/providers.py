"""Who provides each object and kind, and on which clusters."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple

from payload_lint.model.conditions.condition import ALWAYS, Condition
from payload_lint.model.conditions.profiles import hosted, standalone
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.hosted import omitted_when_hosted
from payload_lint.model.manifest.manifest import CRD, Manifest
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.schema.kinds import defined_kind, is_crd_name_of
from payload_lint.read.templates.unknowns import is_unknown
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import near_miss

MOST_HINTS = 100  # each compares a name with all of its like, and so many missing objects are no typos


class Provider(NamedTuple):
    """A manifest that provides something, or with no manifest, the cluster itself."""

    condition: Condition
    manifest: Manifest | None = None


class Providers:
    """The providers and the tombstones of every identity."""

    def __init__(self, release: Release, manifests: Iterable[Manifest]) -> None:
        self._release = release
        self._shipped: dict[Identity, list[Manifest]] = {}
        self._tombstones: dict[Identity, list[Manifest]] = {}
        self._near_misses: dict[Identity, str | None] = {}
        self._answers: dict[Identity, list[Provider]] = {}
        for manifest in manifests:
            if manifest.tombstone:
                self._tombstones.setdefault(manifest.identity, []).append(manifest)
            for target in provided_by(manifest):
                self._shipped.setdefault(target, []).append(manifest)
        self._crd_tombstones = [m for variants in self._tombstones.values() for m in variants if m.is_a(CRD)]

    def hint(self, target: Identity) -> str:
        """A suggestion for a missing object, to append to a message; or nothing."""
        meant = self.meant_by(target)
        return f'; did you mean "{meant}"?' if meant else ""

    def meant_by(self, target: Identity) -> str | None:
        """The name of the object, of the same kind and namespace, for which a missing one may be a typo."""
        if is_unknown(target.name):
            return None
        if target not in self._near_misses and self.can_hint(target):
            names = (other.name for other in self._siblings.get(target[:3], []))
            self._near_misses[target] = near_miss(target.name, names)
        return self._near_misses.get(target)

    def can_hint(self, target: Identity) -> bool:
        """False once the bound is hit, after which the lack of a suggestion means nothing."""
        return target in self._near_misses or len(self._near_misses) < MOST_HINTS

    @cached_property
    def _siblings(self) -> dict[tuple[str, ...], list[Identity]]:
        return grouped(self._shipped, lambda identity: identity[:3])

    def of(self, target: Identity) -> list[Provider]:
        """The manifests that provide an object or a kind, and the cluster itself if it has it anyway."""
        if target not in self._answers:
            shipped = [self._as_provider(manifest) for manifest in self._shipped.get(target, [])]
            outside = [Provider(condition) for condition in self._outside(target, bool(shipped))]
            self._answers[target] = shipped + outside
        return self._answers[target]

    def _as_provider(self, manifest: Manifest) -> Provider:
        condition = manifest.inclusion.as_provider
        if manifest.is_a(CRD) and omitted_when_hosted(manifest, self._release):
            condition &= standalone(self._release)
        return Provider(condition, manifest)

    def conditions(self, target: Identity) -> list[Condition]:
        """The condition of each provider."""
        return [provider.condition for provider in self.of(target)]

    def manifests(self, target: Identity) -> list[Manifest]:
        """The providers that are manifests."""
        return [provider.manifest for provider in self.of(target) if provider.manifest]

    def cluster_has(self, target: Identity) -> bool:
        """Whether some clusters have it with no manifest."""
        return any(provider.manifest is None for provider in self.of(target))

    def tombstones(self, target: Identity) -> list[Manifest]:
        """The tombstones of an object, or of the CRD of a kind."""
        if target.name:
            return self._tombstones.get(target, [])
        return [crd for crd in self._crd_tombstones if defines(crd, target)]

    def setting_for(self, target: Identity) -> str:
        """In words, the setting that gives a cluster an object or a kind, if it is one that no annotation selects."""
        return next((entry["only"] for entry in self._entries(target) if "only" in entry), "")

    def _outside(self, target: Identity, shipped: bool) -> list[Condition]:
        if not target.name:
            if f"{target.group}/{target.kind}" in self._release.names("bootstrap_kinds"):
                return [ALWAYS]
            if shipped:
                return []
        return [_condition(entry, self._release) for entry in self._entries(target) if "only" not in entry]

    def _entries(self, target: Identity) -> list[dict[str, Any]]:
        if target.name:
            return [entry for entry in self._release.entries("outside_objects") if _describes(entry, target)]
        return [entry for entry in self._release.entries("outside_apis") if target.group in entry["names"]]


def _condition(entry: dict[str, Any], release: Release) -> Condition:
    condition = ALWAYS
    if "standalone" in entry:
        condition = standalone(release)
    elif "hosted" in entry:
        condition = hosted(release)
    if "feature_sets" in entry:
        condition &= Condition(feature_sets=frozenset(entry["feature_sets"]))
    if "gate" in entry:
        condition &= Condition(gates_on=frozenset([entry["gate"]]))
    if entry.get("capability") in release.capabilities:
        condition &= Condition(capabilities=frozenset([entry["capability"]]))
    return condition


def defines(crd: Manifest, api: Identity) -> bool:
    """Whether a CRD is that of a kind. A tombstone often has only its name, `plural.group`, to tell by."""
    defined = defined_kind(crd)
    if defined.kind:
        return defined == api
    return is_crd_name_of(crd.name, api)


def _describes(entry: dict[str, Any], target: Identity) -> bool:
    return (
        entry["kind"] == target.kind
        and entry.get("group", "") == target.group
        and entry.get("namespace", "") in ("*", target.namespace)
        and any(name == target.name or ("*" in name and fnmatchcase(target.name, name)) for name in entry["names"])
    )
