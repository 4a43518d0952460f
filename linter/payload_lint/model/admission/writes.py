"""The CVO's writes, and which of them the rules of a policy, a binding or a webhook name."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest, from_files
from payload_lint.model.order.graph import Mode
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.update.results import MergeResult
from payload_lint.model.update.successions import deleted_first, deployed_variants, updating_cluster
from payload_lint.util.grouping import grouped

ADMISSION = "admissionregistration.k8s.io"


class Write(NamedTuple):
    """A request that the CVO makes in one mode, for a manifest that may take over from an `old` one.

    If it `follows_edits`, others may have added to what the cluster holds. If it `may_be_mutated`, a webhook may change
    the object on its way.
    """

    manifest: Manifest
    operation: Literal["CREATE", "UPDATE", "DELETE"]
    mode: Mode
    resource: str
    namespace: str
    old: Manifest | None = None
    follows_edits: bool = False
    may_be_mutated: bool = False


def creation_of(manifest: Manifest, payload: Payload) -> Write | None:
    """The write that installs a manifest, if its kind is known."""
    kind = payload.kinds.of(manifest)
    if not kind:
        return None
    return Write(manifest, "CREATE", "install", kind.plural, payload.kinds.stored_identity(manifest).namespace)


def writes_of(resource: str, payload: Payload) -> list[Write]:
    """The writes to a resource of any group. An update writes only what is known to be new or changed."""
    writes = _writes_by_resource(payload)
    if resource not in writes:
        creations = _creations_by_resource(payload).get(resource, [])
        writes[resource] = [write for creation in creations for write in _in_each_mode(creation, payload)]
    return writes[resource]


@once_per_payload
def _writes_by_resource(_: Payload) -> dict[str, list[Write]]:
    """It is filled on demand, as each update takes a merge to work out."""
    return {}


@once_per_payload
def _creations_by_resource(payload: Payload) -> dict[str, list[Write]]:
    """Admission is never asked about its own configuration."""
    manifests = (m for m in payload.cvo.manifests if m.group != ADMISSION and not m.is_a("ClusterOperator"))
    creations = (creation_of(manifest, payload) for manifest in manifests)
    return grouped((write for write in creations if write), lambda write: write.resource)


def _in_each_mode(creation: Write, payload: Payload) -> Iterator[Write]:
    manifest, previous = creation.manifest, payload.cvo.previous
    olds = deployed_variants(previous, manifest, payload) if previous else []
    if manifest.tombstone:
        if olds or not previous:
            yield creation._replace(operation="DELETE", mode="update", old=next(iter(olds), None))
        return
    yield creation
    if not previous:
        return
    if not olds:
        yield creation._replace(mode="update")
    elif not manifest.create_only:
        for old in (old for old in from_files(olds) if old.body != manifest.body):
            is_met = updating_cluster(payload, previous, old, [manifest.condition], deleted_first(manifest, payload))
            if is_met and MergeResult(old, manifest, payload).is_written:
                yield creation._replace(operation="UPDATE", mode="update", old=old)


def writes_under(rules: Field, payload: Payload) -> Iterator[Write]:
    """The writes that one of some rules names."""
    names = dict.fromkeys(name.partition("/")[0] for rule in rules for name in rule["resources"].texts)
    for name in _creations_by_resource(payload) if "*" in names else names:
        yield from (write for write in writes_of(name, payload) if any(names_write(rule, write) for rule in rules))


def names_write(rule: Field, write: Write, is_any_version: bool = False) -> bool:
    """Unless the matchPolicy is Exact, a rule for another version takes the write too, once it is converted."""
    manifest = write.manifest
    wanted = {"operations": write.operation, "apiGroups": manifest.group}
    if not is_any_version:
        wanted["apiVersions"] = manifest.version
    scope = "Namespaced" if write.namespace else "Cluster"
    return (
        all("*" in rule[key] or value in rule[key] for key, value in wanted.items())
        and not {"*", "*/*", write.resource, f"{write.resource}/*"}.isdisjoint(rule["resources"].texts)
        and rule["scope"].text in ("", "*", scope)
        and (not rule["resourceNames"] or manifest.name in rule["resourceNames"])
    )


def has_mutator(write: Write, payload: Payload) -> bool:
    """Whether a mutating webhook or policy may change the object before it is validated."""
    return any(names_write(rule, write, is_any_version=True) for rule in _mutating_rules(payload))


@once_per_payload
def _mutating_rules(payload: Payload) -> list[Field]:
    hooks = [hook for owner in payload.of_kind("MutatingWebhookConfiguration") for hook in owner["webhooks"]]
    policies = payload.of_kind(f"MutatingAdmissionPolicy.{ADMISSION}")
    lists = [hook["rules"] for hook in hooks] + [one["spec"]["matchConstraints"]["resourceRules"] for one in policies]
    return [rule for rules in lists for rule in rules]


def is_in_place(guard: Manifest, write: Write, payload: Payload) -> bool:
    """Whether a cluster surely has a policy, a binding or a webhook by the time of a write, and as it is written."""
    graph = payload.cvo.graphs[write.mode]
    previous = payload.cvo.previous
    if guard not in payload.live_variants(guard.identity):  # only the release before has it
        tombstones = payload.providers.tombstones(guard.identity)
        return write.mode == "update" and all(graph.precedes(write.manifest, one) for one in tombstones)
    if graph.precedes(guard, write.manifest):
        return True
    olds = from_files(deployed_variants(previous, guard, payload)) if previous and write.mode == "update" else []
    return any(old.body == guard.body for old in olds)
