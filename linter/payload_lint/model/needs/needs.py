"""What a manifest needs, and what it provides."""

from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field, Identity
from payload_lint.model.manifest.manifest import BINDINGS, CRD, ROLES, WORKLOADS, Manifest, identify
from payload_lint.model.needs.references import references_of
from payload_lint.model.schema.kinds import Kinds, defined_kind


class Need(NamedTuple):
    """A reference from `manifest`, written `at` a field, to an object or a kind, and perhaps to one `key` of it.

    The API server refuses a manifest whose `hard` need is unmet. With a soft one it is stored, and does not work.
    """

    manifest: Manifest
    at: Field
    target: Identity
    hard: bool = False
    key: str = ""


def needs_of(manifest: Manifest, kinds: Kinds) -> Iterator[Need]:
    """Everything that the manifest cannot do without. Optional references are left out."""
    yield from hard_needs_of(manifest, kinds)
    if manifest.tombstone:
        return
    yield from _references(manifest)
    for at, target, entry in references_of(manifest, kinds):
        if entry["judged"] == "always":
            yield Need(manifest, at, target)


def hard_needs_of(manifest: Manifest, kinds: Kinds) -> Iterator[Need]:
    """Its kind and its Namespace. An entry of the index is enough to tell these."""
    # A tombstone needs only its kind, and not even that on the typed path, where "not found" is success.
    if manifest.group not in kinds.built_in_groups and not (manifest.tombstone and kinds.is_typed(manifest)):
        yield Need(manifest, manifest["kind"], manifest.identity.api, hard=True)
    if not manifest.tombstone and kinds.stored_identity(manifest).namespace:
        yield Need(manifest, manifest.metadata["namespace"], identify("Namespace", "", manifest.namespace), hard=True)


def _references(manifest: Manifest) -> Iterator[Need]:
    if manifest.is_a(*WORKLOADS):
        yield from _pod_needs(manifest)
    elif manifest.is_a(*BINDINGS):
        role = role_of(manifest)
        if role:
            yield Need(manifest, manifest["roleRef"]["name"], role)
    elif manifest.is_a("Secret"):
        account = manifest.annotation("kubernetes.io/service-account.name")
        if account.text:
            yield Need(manifest, account, identify("ServiceAccount", manifest.namespace, account.text))


def provided_by(manifest: Manifest) -> Iterator[Identity]:
    """The object itself, and what the cluster makes of it."""
    if manifest.tombstone or not manifest.name:
        return
    # The server drops a stray namespace.
    if manifest.is_a("ClusterRole", "Namespace", "PriorityClass", "ValidatingAdmissionPolicy"):
        yield manifest.identity._replace(namespace="")
    else:
        yield manifest.identity
    if manifest.is_a(CRD):
        yield defined_kind(manifest)
    elif manifest.is_a("Service"):
        for name in {manifest.annotations[key] for key in keys.SERVING_CERT if key in manifest.annotations}:
            yield identify("Secret", manifest.namespace, name)
    elif manifest.is_a("CredentialsRequest"):
        secret = manifest["spec"]["secretRef"]
        yield identify("Secret", secret["namespace"].text, secret["name"].text)


def role_of(binding: Manifest) -> Identity | None:
    """The role that a binding grants."""
    reference = binding["roleRef"]
    kind, name = reference["kind"].text, reference["name"].text
    if not name or kind not in ROLES:
        return None
    return identify(kind, binding.namespace if kind == "Role" else "", name)


def accounts_of(binding: Manifest) -> Iterator[tuple[Field, Identity]]:
    """The ServiceAccounts among a binding's subjects."""
    for subject in binding["subjects"]:
        namespace = subject["namespace"].text or binding.namespace
        if subject["kind"].text == "ServiceAccount" and subject["name"].text and namespace:
            yield subject, identify("ServiceAccount", namespace, subject["name"].text)


def _pod_needs(workload: Manifest) -> Iterator[Need]:
    pod = workload.pod
    account = pod["serviceAccountName"] or pod["serviceAccount"]
    if account.text:
        yield Need(workload, account, workload.service_account)
    priority = pod["priorityClassName"]
    if priority.text:
        yield Need(workload, priority, identify("PriorityClass", "", priority.text))
    for kind, reference in config_references(workload):
        name = reference["secretName"] or reference["name"]
        if name.text and reference["optional"].value is not True:
            target = identify(kind, workload.namespace, name.text)
            yield Need(workload, name, target)
            for key in [reference["key"], *(item["key"] for item in reference["items"])]:
                if key.text:
                    yield Need(workload, key, target, key=key.text)


def config_references(workload: Manifest) -> Iterator[tuple[str, Field]]:
    """A pod's references to ConfigMaps and Secrets, each with its kind."""
    volumes = list(workload.pod["volumes"])
    holders = [*volumes, *(source for volume in volumes for source in volume["projected"]["sources"])]
    for container in workload.containers:
        holders += [*container["envFrom"], *(env["valueFrom"] for env in container["env"] if "valueFrom" in env)]
    for holder in holders:
        for key in holder.mapping:
            if key in ("configMap", "configMapRef", "configMapKeyRef"):
                yield "ConfigMap", holder[key]
            elif key in ("secret", "secretRef", "secretKeyRef"):
                yield "Secret", holder[key]
