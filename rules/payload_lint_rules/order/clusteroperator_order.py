"""The rule `clusteroperator-order`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, Related, rule
from payload_lint.model.manifest.manifest import BINDINGS, ROLES
from payload_lint.model.order.deadlocks import Step
from payload_lint.model.workloads.operators import operators_of
from payload_lint.util.grouping import grouped
from payload_lint_rules.order.certain_deadlocks import NEVER_ENDS, blocked_by, certain_deadlocks, evidence_of

SORT_LAST = "rename the ClusterOperator's file so that it sorts last"
CODES = {
    "install": Code("Something that the operator runs on comes later.", blocks="both"),
    "update": Code("It is new, and at a later run level.", blocks="updates"),
    "late-files": Code("CredentialsRequests or unnumbered files come later.", "warning"),
}


@rule("clusteroperator-order", "error", codes=CODES)
def clusteroperator_order(payload: Payload) -> Iterator[Finding]:
    """A ClusterOperator that the CVO waits for before it has applied what the operator runs on.

    The CVO stops at a ClusterOperator until the operator reports it available. The operator's Deployment, and that
    one's ServiceAccount, mounts, bindings and roles, must come first. One warning covers CredentialsRequests and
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
        if found := by_status.get(status):
            deadlock, late = found[0][0], list(dict.fromkeys(step.provider for _, step in found))
            operators = [m for m in operators_of(payload, status)[:1] if m not in late]
            # An update leaves the old grants in place, and whether the operator can do without a new one is not known.
            proven = deadlock.mode == "install" or any(not manifest.is_a(*BINDINGS, *ROLES) for manifest in late)
            yield Finding(
                status.title,
                f"{status} is awaited before {late[0]}, without which its operator cannot work",
                code=deadlock.mode,
                evidence=evidence_of(deadlock) if proven else "guess",
                blocks=blocked_by(deadlock, payload),
                related=_unreached(late) + [Related(m.title, f"{m} is its operator") for m in operators],
                witness=deadlock.witness,
                effect=NEVER_ENDS[deadlock.mode],
                remedy=SORT_LAST,
            )
        elif late := _late_files(status, payload):
            yield Finding(
                status.title,
                f"{status} is awaited before {late[0]}" + (f" and {len(late) - 1} more" if late[1:] else ""),
                code="late-files",
                related=_unreached(late),
                effect="if the operator needs any of that, the install will never finish",
                remedy=SORT_LAST,
            )


def _is_proof(step: Step) -> bool:
    """Whether a step is a ClusterOperator's sure wait. A CredentialsRequest matters only on its own platform."""
    return not step.need.hard and not step.provider.is_a("CredentialsRequest")


def _unreached(manifests: list[Manifest]) -> list[Related]:
    return [Related(manifest.title, f"{manifest} is not reached until then") for manifest in manifests]


def _late_files(status: Manifest, payload: Payload) -> list[Manifest]:
    """What comes after a ClusterOperator in its node, and may be something that its operator needs.

    Unnumbered files count only if the ClusterOperator's is numbered, which shows that it was meant to be last.
    """

    def numbered(manifest: Manifest) -> bool:
        return manifest.file.name.split("_", 3)[-1][:1].isdigit()

    def basic(manifest: Manifest) -> bool:
        """Whether it is of a kind that an operator runs on, and not content for what the operator manages."""
        return (
            manifest.group in payload.kinds.built_in_groups
            or payload.kinds.is_typed(manifest)
            or manifest.name == "cluster"
        )

    return [
        manifest
        for manifest in payload.graphs["install"].node(status).manifests
        if manifest.order > status.order
        and not (manifest.tombstone or manifest.indexed)
        and (manifest.is_a("CredentialsRequest") or (numbered(status) and not numbered(manifest) and basic(manifest)))
        and payload.find_cluster(status, manifest)
    ]
