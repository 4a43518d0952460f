"""The kinds that a release's API server knows: built in, aggregated, or from a CRD."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import CRD, Manifest
from payload_lint.read.templates.unknowns import MORE
from payload_lint.release.facts import Release
from payload_lint.release.kubernetes import Schema, Table, table_of


class Kind(NamedTuple):
    """`versions` is empty where we do not know them. `crds` are the variants that define a custom kind."""

    plural: str
    namespaced: bool
    versions: frozenset[str] = frozenset()
    crds: tuple[Manifest, ...] = ()


def defined_kind(crd: Manifest) -> Identity:
    """The kind that a CRD defines."""
    spec = crd["spec"]
    return Identity(spec["group"].text, spec["names"]["kind"].text)


def served_versions(crd: Manifest) -> set[str]:
    versions = {version["name"].text for version in crd["spec"]["versions"] if version["served"].value is not False}
    if crd["spec"]["versions"].is_open:
        versions.add(MORE)
    return versions or {crd["spec"]["version"].text} - {""}


def maturity(version: str) -> tuple[int, ...]:
    """Orders versions: v1alpha1, v1beta1, v1, v2alpha1."""
    major, *minor = map(int, re.findall("[0-9]{1,9}", version) or ["0"])
    if "alpha" in version:
        return major, 0, *minor
    if "beta" in version:
        return major, 1, *minor
    return major, 2, *minor


def plural_of(kind: str) -> str:
    """The resource name of a kind that has no CRD to give it."""
    word = kind.lower()
    if word in ("endpoints", "securitycontextconstraints"):
        return word
    if word.endswith("y") and not word.endswith(("ay", "ey")):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch")) else "s")


def names_kind(word: str, kind: str) -> bool:
    """Whether a word is a kind's name, singular or plural. CRDs choose their own plurals, so several forms count."""
    return word.lower() in (kind.lower(), plural_of(kind), kind.lower() + "s", kind.lower() + "es")


def is_crd_name_of(name: str, api: Identity) -> bool:
    """Whether a name, `plural.group`, is that of a kind's CRD."""
    plural, _, group = name.partition(".")
    return group == api.group and names_kind(plural, api.kind)


class Kinds:
    """Lookups over the built-in table, the release's facts and the CRDs at hand."""

    def __init__(self, release: Release, manifests: Iterable[Manifest]) -> None:
        self.release = release
        self._crds = [manifest for manifest in manifests if manifest.is_a(CRD) and not manifest.tombstone]

    @cached_property
    def table(self) -> Table:
        return table_of(self.release)

    @cached_property
    def built_in(self) -> dict[Identity, Kind]:
        versions: dict[Identity, set[str]] = {}
        for name in self.table.kinds:
            api_version, _, kind = name.rpartition("/")
            group, _, version = api_version.rpartition("/")
            versions.setdefault(Identity(group, kind), set()).add(version)
        cluster_scoped = set(self.release.names("cluster_scoped"))
        return {
            api: Kind(plural_of(api.kind), api.kind not in cluster_scoped, frozenset(served))
            for api, served in versions.items()
        }

    @cached_property
    def built_in_groups(self) -> frozenset[str]:
        return frozenset(api.group for api in self.built_in) | {"extensions"}

    @cached_property
    def known(self) -> dict[Identity, Kind]:
        kinds = {
            Identity(*name.split("/")): Kind(plural_of(name.split("/")[1]), entry["namespaced"], frozenset(["v1"]))
            for entry in self.release.entries("aggregated_kinds")
            for name in entry["names"]
        }
        variants: dict[Identity, list[Manifest]] = {}
        versions: dict[Identity, set[str]] = {}
        for crd in self._crds:
            versions.setdefault(defined_kind(crd), set()).update(served_versions(crd))
            known = variants.setdefault(defined_kind(crd), [])
            # An operand, which loads last, defines only a kind that the CVO's files do not. Its versions still count.
            if not crd.origin.is_operand or all(other.origin.is_operand for other in known):
                known.append(crd)
        for api, crds in variants.items():
            plural, scope = crds[0]["spec"]["names"]["plural"].text, crds[0]["spec"]["scope"].text
            kinds[api] = Kind(plural, scope != "Cluster", frozenset(versions[api]), tuple(crds))
        return kinds | self.built_in

    @cached_property
    def plurals(self) -> dict[tuple[str, str], str]:
        """Each known kind's resource name, by group and the kind in lower case."""
        return {(api.group, api.kind.lower()): kind.plural for api, kind in self.known.items()}

    def of(self, manifest: Manifest) -> Kind | None:
        return self.known.get(manifest.identity.api)

    def stored_identity(self, manifest: Manifest) -> Identity:
        """The identity on a cluster, which drops the namespace of a cluster-scoped kind."""
        if manifest.namespace:
            kind = self.of(manifest)
            if kind and not kind.namespaced:
                return manifest.identity._replace(namespace="")
        return manifest.identity

    def is_typed(self, manifest: Manifest) -> bool:
        """Whether the CVO decodes the manifest into a Go type, rather than take the generic path."""
        is_listed = f"{manifest.api_version}/{manifest.kind}" in self.release.typed_kinds
        return is_listed and manifest.origin.is_for_cvo

    def built_in_schema(self, manifest: Manifest) -> Schema | None:
        definition = self.table.kinds.get(f"{manifest.api_version or 'v1'}/{manifest.kind}")
        return self.table.schema(definition) if definition else None
