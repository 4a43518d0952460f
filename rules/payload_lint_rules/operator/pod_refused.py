"""The rule `pod-refused`."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from payload_lint import (
    BINDINGS,
    WORKLOADS,
    Code,
    Condition,
    Field,
    Finding,
    Manifest,
    Payload,
    Related,
    Release,
    did_you_mean,
    keys,
    listed,
    near_miss,
    rule,
)
from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.manifest.answers import NO
from payload_lint.model.manifest.evidence import evidence_from
from payload_lint.model.manifest.manifest import SCC, any_from_index, identify
from payload_lint.model.workloads import pod_security, scc
from payload_lint.model.workloads.chain import any_one_of, link, workload_of
from payload_lint.model.workloads.dependents import dependent_workloads
from payload_lint.model.workloads.pods import Objection, is_settled
from payload_lint.model.workloads.rbac import Grant, Request, group_names, rbac_of, user_name
from payload_lint.read.templates.unknowns import holds_unknown
from payload_lint_rules.operator.chain_findings import with_levels

REFUSED = "the API server will refuse its pods"
CODES = {
    "unknown-scc": Code(
        "The required SCC does not exist.", blocks="both", assumes="no operator creates this SCC at run time"
    ),
    "scc-not-usable": Code("The account may not use the required SCC.", blocks="both"),
    "scc-refuses": Code("The required SCC refuses the pod.", blocks="both"),
    "no-scc": Code("No SCC that the account may use admits the pod.", blocks="both"),
    "pod-security": Code("The pod breaks the level that its namespace enforces.", blocks="both"),
    "catalog": Code("A CatalogSource's pod breaks the level of its namespace.", "warning"),
    "pod-security-default": Code("It breaks `restricted`, which a feature gate makes the default.", blocks="both"),
}


@link("admission")
def admission_faults(payload: Payload) -> Iterator[Finding]:
    """SCC admission and Pod Security must both admit a pod. The SCC goes first, and fills in what is left unset."""
    constraints = payload.all_of_kind(SCC)
    are_readable = all(
        constraint.origin.has_content and not holds_unknown(constraint.body) for constraint in constraints
    )
    sccs_known = bool(constraints) and are_readable and not kind_may_be_unread(payload, SCC, *BINDINGS)
    for workload in (*payload.of_kind(*WORKLOADS), *dependent_workloads(payload)):
        for namespace in payload.live_variants(identify("Namespace", "", workload.namespace)):
            is_readable = namespace.origin.has_content and not holds_unknown(namespace.metadata.value)
            if not is_readable or not is_settled(workload, payload.release):
                continue
            if _skips_sccs(namespace, payload.release):
                yield from _pod_security(workload, namespace, workload.template, payload)
            elif sccs_known and (not workload.origin.is_operand or payload.live_variants(workload.service_account)):
                yield from _under_sccs(workload, namespace, constraints, payload)


@rule("pod-refused", "error", codes=CODES, links=[admission_faults], origins=("payload", "operand"))
def pod_refused(payload: Payload) -> Iterator[Finding]:
    """A pod that SCC admission or Pod Security refuses.

    The workload is stored, and never gets a pod. The SCC that the pod requires must exist, be usable by its account,
    and admit the pod. If the pod requires none, some SCC that its account may use must admit it. That SCC fills in what
    the pod leaves unset, and then the level of the namespace applies. Namespaces with a run level skip SCCs, so nothing
    is filled in there.

    An update fails on any Deployment whose pods are refused, and an install fails if that Deployment is an operator. It
    is a warning for other workloads, and in a component's run, unless the change under `--since` takes away what let
    the pod in. An operand whose account is in no file is not checked against SCCs, since the code that makes the
    account also binds it.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       labels: {openshift.io/run-level: "0", pod-security.kubernetes.io/enforce: baseline}
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: openshift-lamp}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
    -      hostNetwork: true
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    yield from with_levels(admission_faults(payload), payload, pods_are_refused=True)
    for catalog in payload.of_kind("CatalogSource"):
        yield from _legacy_catalog(catalog, payload)


def _legacy_catalog(catalog: Manifest, payload: Payload) -> Iterator[Finding]:
    """OLM gives a legacy pod no security context. That is the default, unless OLM goes by the namespace's label."""
    spec, release = catalog["spec"], payload.release
    at = spec["grpcPodConfig"]["securityContextConfig"]
    if not release.has("pod-security-admission") or (spec["address"] and not spec["image"].is_present):
        return
    for namespace in payload.live_variants(identify("Namespace", "", catalog.namespace)):
        label, gates = namespace.metadata["labels"][keys.POD_SECURITY], _restricting_gates(namespace, payload)
        is_labelled = label.text == "restricted"
        is_legacy = at.text == "legacy" or not (at or (is_labelled and release.has("catalog-follows-namespace")))
        conditions = [catalog.condition, namespace.condition, Condition(gates_on=frozenset(gates))]
        witness = payload.solver.find_cluster(conditions) if is_labelled or gates else None
        if is_legacy and witness:
            asks = "asks for a legacy pod" if at else "gets a legacy pod by default"
            yield Finding(
                at,
                f'{catalog} {asks}, and its namespace enforces the level "restricted"',
                code="catalog",
                evidence=evidence_from(catalog, namespace),
                related=[Related(label, "this label sets the Pod Security level")],
                witness=witness,
                effect="the catalog will get no pod",
                remedy="write securityContextConfig: restricted",
            )


def _restricting_gates(namespace: Manifest, payload: Payload) -> list[str]:
    """The gates that make a namespace restricted, if it has no level and none is synced to it."""
    labels = namespace.metadata["labels"]
    is_synced = not namespace.name.startswith("openshift-") or labels[keys.POD_SECURITY_SYNC].equals("true") is not NO
    if labels[keys.POD_SECURITY] or is_synced or not namespace.origin.has_content:
        return []
    return [gate for gate in payload.release.names("restricted_by_default_gates") if gate in payload.solver.gates.known]


class _Candidate(NamedTuple):
    """An SCC, the ways in which the pod's account may use it, and why it refuses the pod if it does."""

    constraint: Manifest
    ways: list[Grant]
    objections: list[Objection]

    @property
    def priority(self) -> int:
        priority = self.constraint["priority"].value
        return priority if type(priority) is int else 0


def _under_sccs(
    workload: Manifest, namespace: Manifest, constraints: list[Manifest], payload: Payload
) -> Iterator[Finding]:
    required = workload.template["metadata"]["annotations"][keys.REQUIRED_SCC]
    is_pinned = bool(required.text) and payload.release.has("required-scc-annotation")
    candidates = []
    for constraint in constraints:
        if is_pinned and constraint.name != required.text:
            continue
        ways = _ways_to_use(constraint, workload, payload)
        if ways or is_pinned:
            objections = list(scc.objections(constraint, workload.template, namespace))
            candidates.append(_Candidate(constraint, ways, objections))
    admitting = [candidate for candidate in candidates if not candidate.objections]
    fixed_by = [way for candidate in admitting for way in candidate.ways]
    refused = Finding(required, "", workload=workload, effect=REFUSED, requires=[namespace], fixed_by=fixed_by)
    if not payload.is_full_payload or any_from_index(candidate.constraint for candidate in candidates):
        refused = refused._replace(evidence="index")
    if is_pinned:
        yield _pinned(refused, required, candidates, constraints)
    else:
        yield _unpinned(refused, candidates)
    yield from _after_sccs(workload, namespace, admitting, payload)


def _skips_sccs(namespace: Manifest, release: Release) -> bool:
    level = keys.as_written(namespace.labels.get(keys.RUN_LEVEL))
    return level in release.names("scc_exempt_run_levels") or namespace.name in release.names("scc_exempt_namespaces")


def _after_sccs(
    workload: Manifest, namespace: Manifest, admitting: list[_Candidate], payload: Payload
) -> Iterator[Finding]:
    """Pod Security judges the pod as the admitting SCC of highest priority fills it in. Among equals, any may do."""
    faults = {}
    for candidate in admitting:
        template = scc.filled_in(candidate.constraint, workload.template, namespace)
        faults[candidate.constraint] = list(_pod_security(workload, namespace, template, payload))
    for chosen in admitting:
        fixed_by: list[Grant] = []
        for other in admitting:
            passes_as_equal = other.priority == chosen.priority and not faults[other.constraint]
            if other.priority > chosen.priority or passes_as_equal:
                fixed_by += other.ways
        sure_ways = [way for way in chosen.ways if not any(holds_unknown(manifest.body) for manifest in way)]
        for fault, way in product(faults[chosen.constraint], sure_ways):
            yield fault._replace(requires=[namespace, *way], fixed_by=[*fault.fixed_by, *fixed_by])


def _ways_to_use(constraint: Manifest, workload: Manifest, payload: Payload) -> list[Grant]:
    """Each way includes the SCC itself. A bare Pod is created by the CVO, which may use any."""
    account = workload.service_account
    if (
        workload.kind == "Pod"
        or user_name(account) in constraint["users"]
        or any(name in constraint["groups"] for name in group_names(account))
    ):
        return [(constraint,)]
    request = Request("use", constraint.group, "securitycontextconstraints", constraint.name, workload.namespace)
    return [(constraint, *grant) for grant in rbac_of(payload).grants(account, request)]


def _pinned(refused: Finding, required: Field, candidates: list[_Candidate], constraints: list[Manifest]) -> Finding:
    workload, name = workload_of(refused), required.text
    if not candidates:
        names = [constraint.name for constraint in constraints]
        return refused._replace(
            code="unknown-scc",
            message=f'{workload} requires the SCC "{name}", which no manifest provides{did_you_mean(name, names)}',
            remedy="correct the name, or ship the SCC",
            evidence=refused.evidence if near_miss(name, names) else "guess",  # another operator may create it
            cause=name,
        )
    constraint, _, objections = min(candidates, key=lambda candidate: len(candidate.objections))
    if objections:
        return refused._replace(
            code="scc-refuses",
            at=objections[0].at,
            message=f'the SCC "{name}", which {workload} requires, refuses its pods: {_reasons(objections)}',
            remedy="change the pod, or require an SCC that allows this",
            related=[
                Related(required, "the SCC is required here"),
                Related(constraint.title, f"{constraint} refuses the pods"),
            ],
        )
    account = workload.service_account
    return refused._replace(
        code="scc-not-usable",
        message=f'{workload} requires the SCC "{name}", which its account may not use',
        remedy=f'bind {account.qualified} to a role that allows the verb "use" on that SCC',
        related=[
            Related(m.metadata["annotations"], f"the pods are admitted only where {m} ships")
            for way in refused.fixed_by[:1]
            for m in way
        ],
        cause=account.address,
    )


def _unpinned(refused: Finding, candidates: list[_Candidate]) -> Finding:
    at = workload_of(refused).pod
    message = f"no SCC that {workload_of(refused)} may use admits its pods"
    refusing = [candidate for candidate in candidates if candidate.objections]
    if refusing:
        nearest = min(refusing, key=lambda candidate: len(candidate.objections))
        at = nearest.objections[0].at
        message += f'; under "{nearest.constraint.name}", {_reasons(nearest.objections)}'
    remedy = "change the pod, or let its account use an SCC that allows this"
    return refused._replace(code="no-scc", at=at, message=message, remedy=remedy)


def _pod_security(workload: Manifest, namespace: Manifest, template: Field, payload: Payload) -> Iterator[Finding]:
    release, label = payload.release, namespace.metadata["labels"][keys.POD_SECURITY]
    gates = _restricting_gates(namespace, payload)
    if not release.has("pod-security-admission") or not (label.text or gates):
        return
    level = label.text or "restricted"
    objections = list(pod_security.objections(template, level, _policy_version(namespace, release)))
    if not objections:
        return
    fault = Finding(
        objections[0].at,
        f'the pods of {workload} break the Pod Security level "{level}" of their namespace: {_reasons(objections)}',
        code="pod-security",
        workload=workload,
        effect=REFUSED,
        remedy=f"change the pod; only if it needs the privilege, lower the namespace's label {keys.POD_SECURITY}",
        related=[Related(label, "this label sets the Pod Security level")],
        requires=[namespace],
        fingerprint=level,
    )
    if label.text:
        yield fault
        return
    labelled = [other for other in payload.live_variants(namespace.identity) if keys.POD_SECURITY in other.labels]
    yield fault._replace(
        code="pod-security-default",
        related=[Related(label, f"with no label, {listed(gates)} makes it restricted")],
        fixed_by=any_one_of(labelled),  # the CVO merges the labels of variants that one cluster gets
        within=Condition(gates_on=frozenset(gates)),
        evidence="files" if payload.is_full_payload else "index",
    )


def _policy_version(namespace: Manifest, release: Release) -> int:
    """The minor version of the Pod Security Standards that a namespace is held to."""
    newest = int(release.kubernetes.partition(".")[2])
    pinned = re.fullmatch(r"v1\.([0-9]{1,3})", namespace.metadata["labels"][keys.POD_SECURITY_VERSION].text)
    if pinned:
        return min(int(pinned[1]), newest)
    return newest


def _reasons(objections: list[Objection]) -> str:
    return listed(dict.fromkeys(map(str, objections)), most=4)
