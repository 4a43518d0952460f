"""The CVO's writes, and which of them a policy, a binding or a webhook surely sees."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from payload_lint.model.admission.policy_expressions import as_scope
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.answers import YES
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest, from_files, identify
from payload_lint.model.order.graph import Mode
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.update.stored import StoredForm
from payload_lint.model.update.successions import deployed_variants
from payload_lint.model.workloads.rbac import group_names, user_name
from payload_lint.model.workloads.selectors import selects
from payload_lint.util.grouping import grouped

ADMISSION = "admissionregistration.k8s.io"


class Write(NamedTuple):
    """A request that the CVO makes in one mode, for a manifest that may take over from an `old` one."""

    manifest: Manifest
    operation: Literal["CREATE", "UPDATE", "DELETE"]
    mode: Mode
    resource: str
    old: Manifest | None = None


@once_per_payload
def writes_by_resource(payload: Payload) -> dict[str, list[Write]]:
    """Admission is never asked about its own configuration.

    An update writes only what is known to be new or changed.
    """
    writes: list[Write] = []
    for manifest in payload.cvo.manifests:
        kind = payload.kinds.of(manifest)
        if kind and manifest.group != ADMISSION and not manifest.is_a("ClusterOperator"):
            writes += _writes_of(manifest, kind.plural, payload)
    return grouped(writes, lambda write: write.resource)


def _writes_of(manifest: Manifest, resource: str, payload: Payload) -> Iterator[Write]:
    previous = payload.cvo.previous
    olds = deployed_variants(previous, manifest, payload) if previous else []
    if manifest.tombstone:
        if olds or not previous:
            yield Write(manifest, "DELETE", "update", resource, next(iter(olds), None))
        return
    yield Write(manifest, "CREATE", "install", resource)
    if previous and not olds:
        yield Write(manifest, "CREATE", "update", resource)
    elif olds and not manifest.create_only and all(old.body != manifest.body for old in olds):
        yield Write(manifest, "UPDATE", "update", resource, olds[0])


def writes_under(rules: Field, payload: Payload) -> Iterator[Write]:
    """The writes that one of some rules names."""
    by_resource = writes_by_resource(payload)
    names = dict.fromkeys(name.partition("/")[0] for rule in rules for name in rule["resources"].texts)
    for name in by_resource if "*" in names else names:
        yield from (write for write in by_resource.get(name, []) if any(names_write(rule, write) for rule in rules))


def names_write(rule: Field, write: Write) -> bool:
    """A rule for another version may take the write too. That is left out, as it is not sure."""
    manifest = write.manifest
    wanted = {"operations": write.operation, "apiGroups": manifest.group, "apiVersions": manifest.version}
    scope = "Namespaced" if manifest.namespace else "Cluster"
    return (
        all("*" in rule[key] or value in rule[key] for key, value in wanted.items())
        and not {"*", "*/*", write.resource, f"{write.resource}/*"}.isdisjoint(rule["resources"].texts)
        and rule["scope"].text in ("", "*", scope)
        and (not rule["resourceNames"] or manifest.name in rule["resourceNames"])
    )


def is_selected(holder: Field, write: Write, payload: Payload) -> bool:
    """Whether a write passes the selectors and the exclusions of a webhook, a policy or a binding."""
    manifest = write.manifest
    if any(names_write(rule, write) for rule in holder["excludeResourceRules"]):
        return False
    stored = write.old if write.operation == "DELETE" else manifest
    if holder["objectSelector"] and not (stored and selects(holder["objectSelector"], stored.labels) is YES):
        return False
    name = manifest.name if manifest.is_a("Namespace") else manifest.namespace
    if not name or not holder["namespaceSelector"]:
        return True
    variants = [m for m in payload.live_variants(identify("Namespace", "", name)) if m.origin.has_content]
    labels = [namespace.labels | {keys.NAMESPACE_NAME: name} for namespace in variants]
    return bool(labels) and all(selects(holder["namespaceSelector"], one) is YES for one in labels)


def scope_of(write: Write, payload: Payload) -> dict[str, Any]:
    """The variables that an expression sees, on a standalone cluster."""
    manifest = write.manifest
    api = {"group": manifest.group, "version": manifest.version}
    request = {
        "operation": write.operation,
        "name": manifest.name,
        "kind": api | {"kind": manifest.kind},
        "resource": api | {"resource": write.resource},
        "userInfo": _user(payload),
    }
    if manifest.namespace:
        request["namespace"] = manifest.namespace
    form = StoredForm(manifest, payload)
    new = None if write.operation == "DELETE" else form.stored(manifest.body)
    if write.operation == "DELETE" and not write.old:
        return as_scope(request, object=None)
    return as_scope(request, object=new, oldObject=form.stored(write.old.body) if write.old else None)


@once_per_payload
def _user(payload: Payload) -> dict[str, Any]:
    for deployment in payload.all_of_kind("Deployment"):
        if deployment.origin.is_cvos_own and deployment.origin.has_content:
            account = deployment.service_account
            return {"username": user_name(account), "groups": list(group_names(account))}
    return {}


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
