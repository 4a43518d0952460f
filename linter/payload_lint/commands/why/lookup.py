"""Looks up an object by name, and says what keeps it off a cluster."""

import os
from collections.abc import Iterator

from payload_lint.errors import LintError
from payload_lint.model.conditions.condition import Cluster, Condition
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field, Identity
from payload_lint.model.manifest.hosted import omitted_when_hosted
from payload_lint.model.manifest.manifest import Manifest, unreadable_annotations
from payload_lint.model.manifest.overrides import unmanaged_by
from payload_lint.model.payload import Payload
from payload_lint.model.schema.kinds import names_kind
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import near_miss, quoted

_SHORT_NAMES = {
    "cm": "configmap", "co": "clusteroperator", "crd": "customresourcedefinition", "deploy": "deployment",
    "ds": "daemonset", "netpol": "networkpolicy", "ns": "namespace", "sa": "serviceaccount", "svc": "service",
}  # fmt: skip
_MOST_CANDIDATES = 20


def all_objects(payload: Payload) -> dict[Identity, list[Manifest]]:
    """The variants of every object, those that no cluster gets included."""
    return grouped([*payload.manifests, *(m for m in payload.with_index if m.origin.is_index)], lambda m: m.identity)


def objects_of_file(payload: Payload, path: str) -> list[list[Manifest]]:
    """The variants of each object that a file defines, if the path is that of a file."""
    if not os.path.isfile(path):
        return []
    files = {file for file in payload.files if os.path.realpath(file.path) == os.path.realpath(path)}
    objects = [
        variants for variants in all_objects(payload).values() if any(manifest.file in files for manifest in variants)
    ]
    if not objects:
        raise LintError(f"{path} has none of the objects that were read; name its directory too, or write KIND/NAME")
    return objects


def find_object(payload: Payload, query: str) -> list[Manifest]:
    """The variants of the one object that `KIND[.GROUP]/[NAMESPACE/]NAME` names."""
    parts = query.split("/")
    if len(parts) not in (2, 3) or not parts[0] or not parts[-1]:
        raise LintError(f'"{query}" is not KIND/NAME or KIND/NAMESPACE/NAME')
    kind, *namespaces, name = parts
    word, dot, group = kind.lower().partition(".")
    word = _SHORT_NAMES.get(word, word)
    objects = all_objects(payload)
    of_kind = [i for i in objects if names_kind(word, i.kind) and (not dot or (i.group or "core") == group)]
    matches = [i for i in of_kind if i.name == name and namespaces in ([], [i.namespace])]
    if len(matches) == 1:
        return objects[matches[0]]
    if matches:
        raise LintError(f'"{query}" is ambiguous; it could be:{_candidates(matches)}')
    alike = _most_alike(word, name, of_kind, list(objects))
    if alike:
        raise LintError(f'there is no "{query}"; did you mean:{_candidates(alike)}')
    raise LintError(f'there is no "{query}"')


def _most_alike(kind: str, name: str, of_kind: list[Identity], everything: list[Identity]) -> list[Identity]:
    similar_name = [i for i in of_kind if name.lower() in i.name or near_miss(name, [i.name])]
    other_kind = [i for i in everything if i.name == name]
    return similar_name or other_kind or of_kind or [i for i in everything if near_miss(kind, [i.kind])]


def address(identity: Identity, with_group: bool = False) -> str:
    """How to name an object to `why`."""
    if with_group:
        identity = identity._replace(kind=f"{identity.kind}.{identity.group or 'core'}")
    return identity.address


def _candidates(identities: list[Identity]) -> str:
    with_group = len({i.group for i in identities}) > len({i.kind for i in identities})
    names = sorted(address(identity, with_group) for identity in identities)
    if len(names) > _MOST_CANDIDATES:
        names[_MOST_CANDIDATES:] = [f"and {len(names) - _MOST_CANDIDATES} more"]
    return "".join(f"\n  {name}" for name in names)


def obstacles(payload: Payload, manifest: Manifest, cluster: Cluster) -> Iterator[tuple[Field, str]]:
    """Each annotation, override or removal by HyperShift that keeps a manifest off a cluster, with the reason."""
    for field in unreadable_annotations(manifest, payload.release):
        yield field, "this value is not a string, so the CVO sees no annotations at all"
    profile, meant = keys.INCLUDE + cluster.profile, manifest.inclusion.as_corrected
    if manifest.annotations.get(profile) != "true" and not (
        manifest.origin.is_index and meant.profile_part.holds(cluster)
    ):
        yield manifest.annotation(profile), f'it lacks {profile}: "true"'
    for key, reason in [*_refused_values(manifest), *_unmet_terms(meant, cluster, payload.release)]:
        yield manifest.annotation(key), reason
    if omitted_when_hosted(manifest, payload.release) and payload.release.is_hosted(cluster.profile):
        yield manifest.title, "HyperShift removes this file"
    if override := unmanaged_by(payload.cvo.overrides or [], manifest.identity):
        yield override.at, "an override marks it unmanaged"


def _refused_values(manifest: Manifest) -> Iterator[tuple[str, str]]:
    """The annotations that keep a manifest off every cluster."""
    for key, fault in manifest.inclusion.faults.items():
        if fault == "beside-feature-set":
            yield key, "it has both a feature set and a feature gate, which the CVO refuses"
        else:
            yield key, f'{key}: "{manifest.annotations[key]}" holds on no cluster of this release'


def _unmet_terms(condition: Condition, cluster: Cluster, release: Release) -> Iterator[tuple[str, str]]:
    if condition.feature_sets and cluster.feature_set not in condition.feature_sets:
        key = keys.FEATURE_SET if release.has("feature-set-annotation") else keys.FEATURE_GATE
        yield key, f'{key} wants {quoted(condition.feature_sets, "or")}, not "{cluster.feature_set}"'
    for key, names, state in (
        (keys.FEATURE_GATE, condition.gates_on - cluster.gates, "off"),
        (keys.FEATURE_GATE, condition.gates_off & cluster.gates, "on"),
        (keys.CAPABILITY, condition.capabilities - cluster.capabilities, "off"),
    ):
        if names:
            yield key, f"{key} rules it out while {quoted(names)} is {state}"
