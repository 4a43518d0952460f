"""The rule `clusteroperator-order`."""

from collections.abc import Iterator

from payload_lint import BINDINGS, ROLES, Code, Finding, Manifest, Payload, Related, grouped, rule
from payload_lint.model.manifest.manifest import CRD, from_files
from payload_lint.model.order.deadlocks import Step
from payload_lint.model.workloads.operators import operators_of
from payload_lint.model.workloads.rbac import Request, rbac_of
from payload_lint_rules.order.certain_deadlocks import STUCK, blocked_by, certain_deadlocks, evidence_of, with_barrier

SORT_LAST = "rename the ClusterOperator's file so that it sorts last"
CODES = {
    "install": Code("Something that the operator runs on comes later.", blocks="both"),
    "update": Code(
        "It is new, and at a later run level.",
        blocks="updates",
        assumes="the operator cannot become available with only the rights that it had before",
    ),
    "late-files": Code(
        "CredentialsRequests, unnumbered files or CRDs that the operator watches come later.", "warning"
    ),
}


@rule("clusteroperator-order", "error", codes=CODES)
def clusteroperator_order(payload: Payload) -> Iterator[Finding]:
    """A ClusterOperator that the CVO waits for before it has applied what the operator runs on.

    The CVO stops at a ClusterOperator until the operator reports it available. The operator's Deployment must come
    first, and so must its ServiceAccount, mounts, bindings and roles. One warning covers CredentialsRequests and
    unnumbered files after it, which the operator may or may not need.

    ```diff
    -# manifests/01_status.yaml
    +# manifests/09_status.yaml
     apiVersion: config.openshift.io/v1
     kind: ClusterOperator
     metadata: {name: lamp}
     status:
       versions: [{name: operator, version: 0.0.1-snapshot}]
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    waits = [(deadlock, step) for deadlock in certain_deadlocks(payload) for step in deadlock.steps if _is_proof(step)]
    by_status = grouped(waits, lambda wait: wait[1].waiter)
    for status in payload.of_kind("ClusterOperator"):
        status_deadlocks = by_status.get(status)
        if status_deadlocks:
            deadlock, late = status_deadlocks[0][0], list(dict.fromkeys(step.provider for _, step in status_deadlocks))
            operators = [m for m in operators_of(payload, status)[:1] if m not in late]
            # An update leaves the old grants in place, and whether the operator can do without a new one is not known.
            proven = deadlock.mode == "install" or any(not manifest.is_a(*BINDINGS, *ROLES) for manifest in late)
            finding = Finding(
                status.title,
                f"the CVO waits for {status} before it applies {late[0]}, without which its operator cannot work",
                code=deadlock.mode,
                evidence=evidence_of(deadlock) if proven else "guess",
                blocks=blocked_by(deadlock, payload),
                related=_unreached(late) + [Related(m.title, f"{m} is its operator") for m in operators],
                witness=deadlock.witness,
                effect=STUCK[deadlock.mode],
                remedy=SORT_LAST,
            )
            yield with_barrier(finding, deadlock, payload)
            continue
        yield from _late_on_update(status, payload)
        late = _late_files(status, payload)
        if late:
            more = f" and {len(late) - 1} more" if late[1:] else ""
            yield Finding(
                status.title,
                f"the CVO waits for {status} before it applies {late[0]}{more}",
                code="late-files",
                related=_unreached(late),
                effect="if the operator needs any of that, the install will never finish",
                remedy=SORT_LAST,
            )


def _late_on_update(status: Manifest, payload: Payload) -> Iterator[Finding]:
    """An install applies all run levels at once, and an update waits for each."""
    install, update = payload.cvo.graphs["install"], payload.cvo.graphs["update"]
    for crd in payload.in_component[status.file.component]:
        if not crd.is_a(CRD) or payload.cvo.existed_before(crd.identity) or install.precedes(status, crd):
            continue
        witness = payload.find_cluster(status, crd)
        if witness and update.precedes(status, crd) and _is_watched(crd, status, payload):
            yield Finding(
                crd.title,
                f"on update, the CVO waits for {status} before it applies the new {crd}",
                code="late-files",
                related=[Related(status.title, "its operator may watch that kind")],
                witness=witness,
                effect="if the operator needs it, the update will never finish",
                remedy="give the CRD's file a run level before that of the operator",
            )


def _is_proof(step: Step) -> bool:
    """Whether a step is a ClusterOperator's sure wait. A CredentialsRequest matters only on its own platform."""
    return not step.need.hard and not step.provider.is_a("CredentialsRequest")


def _unreached(manifests: list[Manifest]) -> list[Related]:
    return [Related(manifest.title, f"{manifest} is applied only after that wait") for manifest in manifests]


def _late_files(status: Manifest, payload: Payload) -> list[Manifest]:
    """What comes after a ClusterOperator in its node, and may be something that its operator needs.

    Unnumbered files count only if the ClusterOperator's is numbered, which shows that it was meant to be last.
    """

    def numbered(manifest: Manifest) -> bool:
        return manifest.file.name.split("_", 3)[-1][:1].isdigit()

    def basic(manifest: Manifest) -> bool:
        """Whether it is of a kind that an operator runs on. Until a NetworkPolicy is there, nothing is denied."""
        if manifest.is_a("NetworkPolicy"):
            return False
        return (
            manifest.group in payload.kinds.built_in_groups
            or payload.kinds.is_typed(manifest)
            or manifest.name == "cluster"
        )

    late = []
    for manifest in from_files(payload.cvo.graphs["install"].node(status).manifests):
        if manifest.order <= status.order or manifest.tombstone or not payload.find_cluster(status, manifest):
            continue
        is_unnumbered = numbered(status) and not numbered(manifest) and basic(manifest)
        if is_unnumbered or manifest.is_a("CredentialsRequest") or _is_watched(manifest, status, payload):
            late.append(manifest)
    return late


def _is_watched(crd: Manifest, status: Manifest, payload: Payload) -> bool:
    """Whether it is a CRD that a role of the operator names. A wildcard says nothing of what the operator needs."""
    if not crd.is_a(CRD):
        return False
    request = Request("watch", crd["spec"]["group"].text, crd["spec"]["names"]["plural"].text)
    accounts = (operator.service_account for operator in operators_of(payload, status))
    roles = (grant[-1] for account in accounts for grant in rbac_of(payload).grants(account, request))
    return any(request.resource in entry["resources"] for role in roles for entry in role["rules"])
