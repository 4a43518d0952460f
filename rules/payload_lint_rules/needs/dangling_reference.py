"""The rule `dangling-reference`."""

from collections.abc import Iterator
from functools import partial

from payload_lint import (
    BINDINGS,
    WORKLOADS,
    Code,
    Finding,
    Identity,
    Manifest,
    Need,
    Payload,
    Related,
    did_you_mean,
    grouped,
    rule,
)
from payload_lint.model.admission.webhooks import guarded_writes
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.guesses import (
    is_operator_namespace,
    live_by_name,
    may_be_embedded,
    may_be_unread,
    refused_somewhere,
    unexplained_needs,
)
from payload_lint.model.hints import hint_for
from payload_lint.model.manifest.evidence import Evidence
from payload_lint.model.manifest.manifest import any_from_index, identify
from payload_lint.model.needs.config_keys import known_keys
from payload_lint.model.needs.references import references_of
from payload_lint.model.workloads.chain import any_one_of, cluster_with, link
from payload_lint.model.workloads.dependents import dependent_workloads, own_objects
from payload_lint.model.workloads.operators import cluster_operators_by_deployment
from payload_lint.model.workloads.pods import runs_on_management_cluster
from payload_lint_rules.needs.binding_checks import missing_subjects, narrow_bindings, users_of_bindings
from payload_lint_rules.operator.chain_findings import with_levels

NO_PODS = "its pods will not start"
CODES = {
    "absent": Code("No manifest provides the object.", assumes="no operator or installer creates the missing object"),
    "deleted": Code(
        "An operator refers to an object that has a tombstone.",
        "error",
        "both",
        assumes="the pod needs the object, and no operator creates it again",
    ),
    "left-out": Code(
        "Some clusters get the reference, and not the object.",
        "error",
        "both",
        assumes="the object is needed, and neither HyperShift nor the installer creates it on those clusters",
    ),
    "key": Code(
        "The ConfigMap or Secret lacks the key.",
        "error",
        "both",
        assumes="nothing adds the key at run time, and the pod needs it to start",
    ),
    "subject": Code(
        "A binding's ServiceAccount, or its namespace, does not exist.",
        default_in_bundles=False,
        assumes="no operator creates the account or its namespace at run time",
    ),
    "narrow-binding": Code(
        "Some clusters get a workload or monitor, and not the binding that it relies on.",
        effect="on those clusters, the requests that the binding allows will be refused",
    ),
}


@link("references")
def reference_faults(payload: Payload) -> Iterator[Finding]:
    """A pod needs its ServiceAccount, its PriorityClass, and the ConfigMaps and Secrets that it reads."""
    refused = refused_somewhere(payload)
    for workload in (*payload.of_kind(*WORKLOADS), *dependent_workloads(payload)):
        needs = [need for need in payload.needs(workload) if not need.hard and not _is_left_to_code(need, payload)]
        if workload.origin.is_index:
            needs = [need for need in needs if need.target in own_objects(payload)]
        # An operator cannot wait for what it is to apply itself.
        around = payload.without_operands if workload in cluster_operators_by_deployment(payload) else payload
        for need in needs:
            if need.key:
                yield from _missing_key(need, payload)
        for alike in grouped((need for need in needs if not need.key), lambda need: need.target).values():
            fault = _unprovided(alike[0], around)
            # If the same annotations also keep its namespace away, that is the one cause, and is reported.
            if not fault or (fault.code == "left-out" and workload in refused):
                continue
            if not any(map(_is_used, alike)):
                fault = fault._replace(evidence="guess", blocks="nothing")
            yield fault


@rule("dangling-reference", "warning", codes=CODES, links=[reference_faults], origins=("payload", "operand", "bundle"))
def dangling_reference(payload: Payload) -> Iterator[Finding]:
    """A reference to something that some cluster lacks.

    The object is stored, but its pods do not start or have no rights. This covers a pod's ServiceAccount,
    PriorityClass, ConfigMaps, Secrets and their keys; a binding's role and subjects; a webhook's Service; the other
    fields that name an object, such as a FlowSchema's level or a CredentialsRequest's namespace; and
    bindings that fewer clusters get than get the workload or ServiceMonitor that they serve. An operator may create
    the missing object at run time, which files cannot show. It is an error where the files prove that the operator of
    a ClusterOperator gets no pods, as when its account ships only to other clusters.

    ```diff
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: default}
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
    -      serviceAccountName: lamp-opertor
    +      serviceAccountName: lamp-operator
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    yield from _missing_objects(payload)
    # delete-order reports a tombstone that any other workload still needs.
    operators = cluster_operators_by_deployment(payload)
    faults = [one for one in reference_faults(payload) if one.code != "deleted" or one.workload in operators]
    yield from with_levels(faults, payload)
    yield from _loose_references(payload)
    yield from missing_subjects(payload)
    yield from narrow_bindings(payload.without_operands)


def _missing_objects(payload: Payload) -> Iterator[Finding]:
    """The references of anything but a workload."""
    refused = refused_somewhere(payload)
    unmet_needs = [
        unmet
        for unmet in unexplained_needs(payload)
        if not (unmet.need.hard or unmet.future_hosted or unmet.need.manifest.is_a(*WORKLOADS))
    ]
    for unmet, *_ in grouped(unmet_needs, lambda unmet: (unmet.need.manifest, unmet.need.target)).values():
        manifest, target = unmet.need.manifest, unmet.need.target
        dangling = partial(
            Finding, unmet.need.at, effect=_effect(manifest), fingerprint=target.name, cause=target.address
        )
        if unmet.nearest is None:
            if may_be_embedded(payload, target) or _is_left_to_code(unmet.need, payload):
                continue
            if any(
                (hook.owner, hook.service) == (manifest, target) for hook, _ in guarded_writes(payload.without_operands)
            ):
                continue  # webhook-unreachable reports it, with the write that it stops
            users = [user for user, bindings in users_of_bindings(payload) if manifest in bindings]
            yield dangling(
                f"{manifest} refers to {target}, which no manifest provides{hint_for(payload, target)}",
                code="absent",
                evidence="guess",
                related=[Related(user.title, f"{user} relies on it") for user in users],
                remedy="correct the name, or ship the object",
            )
        elif (
            manifest not in refused and not manifest.origin.is_operand
        ):  # else the same wrong annotation is already reported
            provider = unmet.nearest.manifest
            yield dangling(
                f"{manifest} refers to {target}, which some clusters that get it lack",
                severity="warning",
                code="left-out",
                related=[Related(provider.title, f"those clusters do not get {provider}")] if provider else [],
                witness=unmet.witness,
                remedy=f"ship {target} to those clusters too, or keep what refers to it off them",
            )


def _loose_references(payload: Payload) -> Iterator[Finding]:
    """The references in the release data that need not be met on every cluster."""
    providers = payload.providers
    for manifest in payload.live:
        for at, target, entry in references_of(manifest, payload.kinds):
            judged = entry["judged"]
            is_known = providers.of(target) or providers.setting_for(target)
            is_inhabited = target.kind == "Namespace" and target.name in payload.in_namespace  # so it is no typo
            if judged == "always" or is_known or (is_inhabited and manifest.origin.is_operand):
                continue
            hint = hint_for(payload, target)
            should_ship = target.kind == "ServiceAccount" and is_operator_namespace(payload, target.namespace)
            is_suspect = hint or should_ship or (judged == "absent" and payload.is_full_payload)
            if is_suspect and not may_be_unread(payload, target):
                yield Finding(
                    at,
                    f"{manifest} refers to {target}, which no manifest provides{hint}",
                    code="absent",
                    evidence="guess",
                    effect=_effect(manifest),
                    remedy="correct the name, or ship the object",
                    fingerprint=target.name,
                    cause=target.address,
                )


def _is_left_to_code(need: Need, payload: Payload) -> bool:
    """Whether an operand or a bundle refers to what some operator is likely to make, with no file for it here."""
    manifest, target, release = need.manifest, need.target, payload.release
    if manifest.origin.is_bundle and target.kind in release.names("bundles/made_by_others"):
        return not (payload.providers.of(target) or hint_for(payload, target) or _is_reserved(target))
    if not manifest.origin.is_operand:
        return False
    if runs_on_management_cluster(manifest, release) or _is_in_stand_in_namespace(target, payload):
        return True
    if target.kind in release.names("operands/made_in_code", unless="near-miss"):
        return not payload.providers.of(target) and not hint_for(payload, target)
    return target.kind in release.names("operands/made_in_code")


def _is_in_stand_in_namespace(target: Identity, payload: Payload) -> bool:
    """Files from another project often keep its namespace, which the operator replaces with its own."""
    if not target.namespace or payload.providers.of(identify("Namespace", "", target.namespace)):
        return False
    has_namesake = any(other.is_a(target.kind) for other in live_by_name(payload).get(target.name, []))
    return has_namesake and target.namespace in payload.in_namespace


def _effect(manifest: Manifest) -> str:
    if manifest.is_a(*BINDINGS):
        return "the binding will grant nothing"
    if manifest.is_a("ValidatingAdmissionPolicyBinding"):
        return "no policy will be enforced"
    return "it will not work"


def _unprovided(need: Need, payload: Payload) -> Finding | None:
    workload, target = need.manifest, need.target
    if payload.providers.cluster_has(target) or may_be_unread(payload, target):
        return None
    providers = payload.providers.manifests(target)
    dangling = partial(
        Finding, workload=workload, at=need.at, effect=NO_PODS, fixed_by=any_one_of(providers), fingerprint=target.name
    )
    for tombstone in payload.providers.tombstones(target):
        deleted = dangling(
            code="deleted",
            message=f"{workload} refers to {target}, which is deleted",
            remedy="drop the reference, or the tombstone",
            related=[Related(tombstone.title, f"this tombstone deletes {target}")],
            requires=[tombstone],
        )
        if cluster_with(deleted, payload):
            return deleted
    if providers:
        left_out = dangling(
            code="left-out",
            message=f"{workload} refers to {target}, which some clusters that get it lack",
            remedy=f"ship {target} to those clusters too, or keep what refers to it off them",
            related=[Related(providers[0].title, f"those clusters do not get {providers[0]}")],
        )
        return left_out._replace(evidence=_left_out_evidence(left_out, providers, payload))
    known = payload.release.names("outside_objects", kind=target.kind)
    hint = hint_for(payload, target) or did_you_mean(target.name, known)
    return dangling(
        code="absent",
        message=f"{workload} refers to {target}, which no manifest provides{hint}",
        remedy="correct the name, or ship the object",
        evidence="files" if _is_reserved(target) else "guess",
    )


def _is_reserved(target: Identity) -> bool:
    """Whether the server lets nobody add an object of this name."""
    return target.kind == "PriorityClass" and target.name.startswith("system-")


def _left_out_evidence(fault: Finding, providers: list[Manifest], payload: Payload) -> Evidence:
    """HyperShift makes many of a hosted cluster's objects, and the installer makes Secrets for CredentialsRequests."""
    is_hosted_only = not cluster_with(fault, payload, standalone(payload.release))
    if is_hosted_only or any(provider.is_a("CredentialsRequest") for provider in providers):
        return "guess"
    if any_from_index(providers):
        return "index"
    return "files"


def _missing_key(need: Need, payload: Payload) -> Iterator[Finding]:
    workload = need.manifest
    for holder in payload.live_variants(need.target):
        present = known_keys(holder)
        if present is not None and need.key not in present:
            yield Finding(
                need.at,
                f'{workload} reads the key "{need.key}", which {holder} lacks{did_you_mean(need.key, present)}',
                code="key",
                workload=workload,
                effect=NO_PODS,
                remedy="correct the key, or add it",
                related=[Related(holder["data"], f"the keys of {holder}")],
                requires=[holder],
                evidence="files" if present and _is_used(need) else "guess",  # an empty one is there to be filled
                fingerprint=need.key,
            )


def _is_used(need: Need) -> bool:
    """False for a volume that no container mounts, which the kubelet skips."""
    workload, path = need.manifest, need.at.path[len(need.manifest.pod.path) :]
    if path[0] != "volumes":
        return True
    name = workload.pod.at(*path[:2])["name"].text
    return any(mount["name"].text == name for container in workload.containers for mount in container["volumeMounts"])
