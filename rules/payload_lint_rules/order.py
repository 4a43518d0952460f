"""File names that put a manifest before something it waits for."""

import re
from collections.abc import Iterator

from payload_lint import (
    BINDINGS,
    ROLES,
    Deadlock,
    Finding,
    Manifest,
    Payload,
    Related,
    Spot,
    grouped,
    near_miss,
    operators_of,
    rule,
    run_level,
)

NEVER_ENDS = {"install": "the install never finishes", "update": "an update from the previous release never finishes"}


@rule("dependency-order", "error")
def dependency_order(payload: Payload) -> Iterator[Finding]:
    """An object that the CVO cannot get past, because its Namespace or CRD comes only afterwards.

    The files of one run level and component are applied in name order, and stop at the first failure. So it is a
    deadlock if the Namespace or CRD is later among them; if two components each wait for the other; or, on update, if
    it is new in this release and at a later level. A later level is a warning if it depends on a capability, as
    turning that on runs in update order. A race within one level costs only a retry, and is not reported.

    ```diff
    -# manifests/10_namespace.yaml
    +# manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata: {name: openshift-lamp}
     # manifests/02_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: openshift-lamp}
    ```
    """
    certain = _deadlocks(payload)
    on_enabling = payload.deadlocks("update", already_there=lambda step: not step.provider.condition.capabilities)
    reported = set()
    for deadlock in [*certain, *filter(_can_update, on_enabling)]:
        first = deadlock.steps[0]
        if not all(step.need.hard for step in deadlock.steps) or (first.waiter, first.need.target) in reported:
            continue
        reported.add((first.waiter, first.need.target))
        related = [Related(first.provider.title, f"{first.provider} is not reached until then")]
        related += [
            Related(step.need.at, f"{step.waiter} holds it up, waiting for {step.provider}")
            for step in deadlock.steps[1:]
        ]
        graph = payload.graphs[deadlock.mode]
        others = (need for need in payload.needed_by[first.need.target] if need.manifest is not first.waiter)
        related += [
            Related(n.at, f"{n.manifest} comes too early as well")
            for n in others
            if graph.node_of(n.manifest) == graph.node_of(first.waiter) and graph.precedes(n.manifest, first.provider)
        ]
        yield Finding(
            first.need.at,
            f"{first.waiter} is applied before {first.provider}, which it needs",
            severity=None if deadlock in certain and not first.waiter.dormant else "warning",
            related=related,
            witness=deadlock.witness,
            effect=NEVER_ENDS[deadlock.mode]
            if deadlock in certain
            else "turning the capability on later never finishes",
            remedy=f"rename the files so that that of {first.provider} sorts first",
        )


@rule("clusteroperator-order", "error")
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
    waits = [
        (d, s)
        for d in _deadlocks(payload)
        for s in d.steps
        if not s.need.hard and not s.provider.is_a("CredentialsRequest")
    ]
    by_status = grouped(waits, lambda wait: wait[1].waiter)
    for status, found in by_status.items():
        deadlock, step = found[0]
        late = list(dict.fromkeys(step.provider for _, step in found))
        related = [Related(manifest.title, f"{manifest} is not reached until then") for manifest in late]
        related += [
            Related(m.title, f"{m} is its operator") for m in operators_of(payload, status)[:1] if m not in late
        ]
        # An update leaves the old grants in place, and whether the operator can do without a new one is not known.
        proven = deadlock.mode == "install" or any(not manifest.is_a(*BINDINGS, *ROLES) for manifest in late)
        yield Finding(
            status.title,
            f"{status} is awaited before {step.provider}, without which its operator cannot work",
            severity=None if proven and not status.dormant else "warning",
            related=related,
            witness=deadlock.witness,
            effect=NEVER_ENDS[deadlock.mode],
            remedy="rename the ClusterOperator's file so that it sorts last",
        )
    for status in payload.of_kind("ClusterOperator"):
        if status not in by_status and (late := _stragglers(status, payload)):
            yield Finding(
                status.title,
                f"{status} is awaited before {late[0]}" + f" and {len(late) - 1} more" * (len(late) > 1),
                severity="warning",
                related=[Related(manifest.title, f"{manifest} is not reached until then") for manifest in late],
                effect="if the operator needs any of that, the install never finishes",
                remedy="rename the ClusterOperator's file so that it sorts last",
            )


def _deadlocks(payload: Payload) -> list[Deadlock]:
    return payload.deadlocks("install") + list(filter(_can_update, payload.deadlocks("update")))


def _can_update(deadlock: Deadlock) -> bool:
    """Clusters with a preview feature set take no minor updates."""
    return not any(m.condition.is_feature_gated for step in deadlock.steps for m in (step.waiter, step.provider))


def _stragglers(status: Manifest, payload: Payload) -> list[Manifest]:
    """Unnumbered files count only if the ClusterOperator's is numbered, which shows that it was meant to be last."""

    def numbered(manifest: Manifest) -> bool:
        return manifest.file.name.split("_", 3)[-1][:1].isdigit()

    def basic(manifest: Manifest) -> bool:
        """Of a kind that an operator runs on, rather than content for what it manages."""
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
        and payload.together(status, manifest)
    ]


@rule("run-level-filename", "warning")
def run_level_filename(payload: Payload) -> Iterator[Finding]:
    """A file name that starts with `0000_` and does not put the file where it was meant to go.

    The CVO reads `0000_<level>_<component>_`. A name that does not parse is a barrier on update, and on install each
    of its objects is applied at once, in no order. A slip in the component makes a node of its own, which races with
    the rest.

    ```diff
    -# manifests/0000_50_lamp-01-account.yaml
    +# manifests/0000_50_lamp_01-account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: default}
    ```
    """
    nodes = grouped((file for file in payload.files if file.loaded), lambda file: run_level(file.name))
    for file in nodes.pop(None, []):
        if file.name.startswith("0000_"):
            effect = "its objects are applied in no order on install, and hold up their whole level on update"
            message = f'the CVO cannot read a run level and a component from "{file.name}"'
            yield Finding(Spot(file), message, effect=effect, remedy="name it 0000_<level>_<component>_<rest>")
    for (level, _), names in grouped(filter(None, nodes), lambda node: (node[0], node[1][:3])).items():
        for _, name in names:
            # A component of some size is no slip, whatever it is called.
            size = len(nodes[level, name])
            larger = [other for _, other in names if size <= 2 and len(nodes[level, other]) > size]
            numbered = (other for other in larger if re.match("-[0-9]{2}", name.removeprefix(other)))
            if meant := next(numbered, None) or near_miss(
                name, (other for other in larger if _digits(other) == _digits(name))
            ):
                message = f'this file\'s name makes a component "{name}", apart from "{meant}"'
                remedy = f"start it with 0000_{level}_{meant}_"
                for file in nodes[level, name]:
                    yield Finding(Spot(file), message, effect="the two are applied in parallel", remedy=remedy)


def _digits(name: str) -> list[str]:
    """Names that differ in a number, such as olm and olm1, do so on purpose."""
    return re.findall("[0-9]+", name)
