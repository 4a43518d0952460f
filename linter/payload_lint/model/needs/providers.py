"""Who provides each object and kind, and on which clusters."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple

from payload_lint.model.conditions.condition import ALWAYS, Condition
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import CRD, Manifest
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.schema.kinds import defined_kind, names_kind
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import did_you_mean


class Provider(NamedTuple):
    """A manifest that provides something, or with no manifest, the cluster itself."""

    condition: Condition
    manifest: Manifest | None = None


class Providers:
    """The providers and the tombstones of every identity."""

    def __init__(self, release: Release, manifests: Iterable[Manifest]) -> None:
        self._release = release
        self._shipped: dict[Identity, list[Provider]] = {}
        self._tombstones: dict[Identity, list[Manifest]] = {}
        self._hints: dict[Identity, str] = {}
        self._answers: dict[Identity, list[Provider]] = {}
        for manifest in manifests:
            if manifest.tombstone:
                self._tombstones.setdefault(manifest.identity, []).append(manifest)
            for target in provided_by(manifest):
                self._shipped.setdefault(target, []).append(Provider(manifest.inclusion.offered, manifest))
        self._crd_tombstones = [m for found in self._tombstones.values() for m in found if m.is_a(CRD)]

    def hint(self, target: Identity) -> str:
        """A suggestion for a missing object, from those of its kind and namespace; or nothing."""
        if target not in self._hints:
            self._hints[target] = did_you_mean(
                target.name, (other.name for other in self._siblings.get(target[:3], []))
            )
        return self._hints[target]

    @cached_property
    def _siblings(self) -> dict[tuple[str, ...], list[Identity]]:
        return grouped(self._shipped, lambda identity: identity[:3])

    def of(self, target: Identity) -> list[Provider]:
        """The manifests that provide an object or a kind, and the cluster itself if it has it anyway."""
        if target not in self._answers:
            shipped = self._shipped.get(target, [])
            self._answers[target] = shipped + [
                Provider(condition) for condition in self._outside(target, bool(shipped))
            ]
        return self._answers[target]

    def conditions(self, target: Identity) -> list[Condition]:
        """The condition of each provider."""
        return [provider.condition for provider in self.of(target)]

    def tombstones(self, target: Identity) -> list[Manifest]:
        """The tombstones of an object, or of the CRD of a kind."""
        if target.name:
            return self._tombstones.get(target, [])
        return [crd for crd in self._crd_tombstones if defines(crd, target)]

    def _outside(self, target: Identity, shipped: bool) -> list[Condition]:
        release = self._release
        if target.name:
            entries = [entry for entry in release.entries("outside_objects") if _describes(entry, target)]
        elif f"{target.group}/{target.kind}" in release.names("bootstrap_kinds"):
            return [ALWAYS]
        else:
            entries = [] if shipped else [e for e in release.entries("outside_apis") if target.group in e["names"]]
        required = (frozenset([entry.get("capability", "")]).intersection(release.capabilities) for entry in entries)
        return [Condition(capabilities=capabilities) for capabilities in required]


def defines(crd: Manifest, api: Identity) -> bool:
    """Whether a CRD is that of a kind. A tombstone often has only its name, `plural.group`, to tell by."""
    if (kind := defined_kind(crd)).kind:
        return kind == api
    plural, _, group = crd.name.partition(".")
    return group == api.group and names_kind(plural, api.kind)


def _describes(entry: dict[str, Any], target: Identity) -> bool:
    return (
        entry["kind"] == target.kind
        and entry.get("group", "") == target.group
        and entry.get("namespace", "") in ("*", target.namespace)
        and any(name == target.name or ("*" in name and fnmatchcase(target.name, name)) for name in entry["names"])
    )
