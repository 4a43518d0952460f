"""SCC admission and Pod Security must both admit a pod. The SCC goes first, and fills in what the pod leaves unset."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.conditions.condition import ALWAYS, Condition
from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import BINDINGS, SCC, WORKLOADS, Manifest, identify
from payload_lint.model.payload import Payload
from payload_lint.model.workloads import pod_security, scc
from payload_lint.model.workloads.breaks import Break, each
from payload_lint.model.workloads.pods import Objection
from payload_lint.model.workloads.rbac import Grant, Request, group_names, rbac_of, user_name
from payload_lint.util.wording import did_you_mean, listed

REFUSED = "the API server will refuse its pods"


class _Candidate(NamedTuple):
    """An SCC, the ways in which the pod's account may use it, and why it refuses the pod if it does."""

    constraint: Manifest
    ways: list[Grant]
    objections: list[Objection]

    @property
    def priority(self) -> int:
        priority = self.constraint["priority"].value
        return priority if type(priority) is int else 0


def admission_breaks(payload: Payload) -> Iterator[Break]:
    constraints = payload.all_of_kind(SCC)
    sccs_known = bool(constraints) and all(m.has_content for m in constraints)
    sccs_known &= not kind_may_be_unread(payload, SCC, *BINDINGS)
    release = payload.release
    for workload in payload.of_kind(*WORKLOADS):
        for namespace in payload.live_variants(identify("Namespace", "", workload.namespace)):
            if not namespace.has_content or not workload.pod["containers"]:
                continue
            run_level = keys.as_written(namespace.labels.get(keys.RUN_LEVEL))
            if run_level in release.names("scc_exempt_run_levels") or namespace.name in release.names(
                "scc_exempt_namespaces"
            ):
                yield from _pod_security(workload, namespace, workload.template, payload)
            elif sccs_known:
                yield from _under_sccs(workload, namespace, constraints, payload)


def _under_sccs(
    workload: Manifest, namespace: Manifest, constraints: list[Manifest], payload: Payload
) -> Iterator[Break]:
    required = workload.template["metadata"]["annotations"][keys.REQUIRED_SCC]
    pinned = required.text if payload.release.has("required-scc-annotation") else ""
    candidates = [
        _Candidate(constraint, ways, list(scc.objections(constraint, workload.template, namespace)))
        for constraint in constraints
        if pinned in ("", constraint.name) and ((ways := _ways_to_use(constraint, workload, payload)) or pinned)
    ]
    admitting = [candidate for candidate in candidates if not candidate.objections]
    refused = Break(
        "", workload, required, "", REFUSED, given=[namespace], cures=[w for c in admitting for w in c.ways]
    )
    if not payload.complete or any(candidate.constraint.indexed for candidate in candidates):
        refused = refused._replace(evidence="index")
    yield _pinned(refused, candidates, constraints) if pinned else _unpinned(refused, candidates)

    # Admission takes the admitting SCC of highest priority. Among equals we do not tell which, so any may do.
    breaks = {
        candidate.constraint: list(
            _pod_security(
                workload, namespace, scc.filled_in(candidate.constraint, workload.template, namespace), payload
            )
        )
        for candidate in admitting
    }
    for chosen in admitting:
        better = (
            c
            for c in admitting
            if c.priority > chosen.priority or (c.priority == chosen.priority and not breaks[c.constraint])
        )
        cures = [way for candidate in better for way in candidate.ways]
        for found in breaks[chosen.constraint]:
            for way in chosen.ways:
                yield found._replace(given=[namespace, *way], cures=[*found.cures, *cures])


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


def _pinned(refused: Break, candidates: list[_Candidate], constraints: list[Manifest]) -> Break:
    workload, name = refused.workload, refused.at.text
    if not candidates:
        hint = did_you_mean(name, (constraint.name for constraint in constraints))
        return refused._replace(
            code="unknown-scc",
            message=f'{workload} requires the SCC "{name}", which no manifest provides{hint}',
            remedy="correct the name, or ship the SCC",
            evidence=refused.evidence if hint else "guess",  # another operator may create it
        )
    constraint, _, objections = min(candidates, key=lambda candidate: len(candidate.objections))
    if objections:
        return refused._replace(
            code="scc-refuses",
            at=objections[0].at,
            message=f'the SCC "{name}", which {workload} requires, refuses its pods: {_reasons(objections)}',
            remedy="change the pod, or require an SCC that allows this",
            related=[(refused.at, "the SCC is required here"), (constraint.title, str(constraint))],
        )
    account = workload.service_account
    return refused._replace(
        code="scc-not-usable",
        message=f'{workload} requires the SCC "{name}", which its account may not use',
        remedy=f'bind {account.qualified} to a role that allows the verb "use" on that SCC',
        related=[(m.metadata["annotations"], f"{m} is needed for that") for way in refused.cures[:1] for m in way],
    )


def _unpinned(refused: Break, candidates: list[_Candidate]) -> Break:
    refusing = [candidate for candidate in candidates if candidate.objections]
    nearest = min(refusing, key=lambda candidate: len(candidate.objections), default=None)
    why = f'; under "{nearest.constraint.name}", {_reasons(nearest.objections)}' if nearest else ""
    return refused._replace(
        code="no-scc",
        at=nearest.objections[0].at if nearest else refused.workload.pod,
        message=f"no SCC that {refused.workload} may use admits its pods{why}",
        remedy="change the pod, or let its account use an SCC that allows this",
    )


def _pod_security(workload: Manifest, namespace: Manifest, template: Field, payload: Payload) -> Iterator[Break]:
    release, label = payload.release, namespace.metadata["labels"][keys.POD_SECURITY]
    gates = [gate for gate in release.names("restricted_by_default_gates") if gate in payload.solver.gates.known]
    synced = not namespace.name.startswith("openshift-") or namespace.labels.get(keys.POD_SECURITY_SYNC) == "true"
    if not release.has("pod-security-admission") or not (label.text or (gates and not synced)):
        return
    labelled = [other for other in payload.live_variants(namespace.identity) if keys.POD_SECURITY in other.labels]
    level, newest = label.text or "restricted", int(release.kubernetes.partition(".")[2])
    pinned = re.fullmatch(r"v1\.([0-9]{1,3})", namespace.metadata["labels"][keys.POD_SECURITY_VERSION].text)
    if objections := list(pod_security.objections(template, level, min(int(pinned[1]), newest) if pinned else newest)):
        yield Break(
            "pod-security" if label.text else "pod-security-default",
            workload,
            objections[0].at,
            f'the pods of {workload} break the Pod Security level "{level}" of their namespace: {_reasons(objections)}',
            REFUSED,
            f"change the pod, or label the namespace with a lower {keys.POD_SECURITY}",
            related=[(label, "the level" if label.text else f"with no label, {listed(gates)} makes it restricted")],
            given=[namespace],
            cures=[] if label.text else each(labelled),  # the CVO merges the labels of variants that one cluster gets
            within=ALWAYS if label.text else Condition(gates_on=frozenset(gates)),
            evidence="files" if label.text or payload.complete else "index",
            fingerprint=level,
        )


def _reasons(objections: list[Objection]) -> str:
    return listed(dict.fromkeys(map(str, objections)), most=4)
