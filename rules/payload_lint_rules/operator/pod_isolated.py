"""The rule `pod-isolated`."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from operator import attrgetter

from payload_lint import WORKLOADS, Code, Finding, Manifest, Payload, Related, rule
from payload_lint.model.conditions.profiles import hosted
from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.manifest.answers import NO
from payload_lint.model.manifest.evidence import Evidence
from payload_lint.model.manifest.hosted import hosted_profile_words
from payload_lint.model.manifest.manifest import any_from_index, from_files, identify
from payload_lint.model.order.graph import TaskGraph
from payload_lint.model.workloads.callers import Caller, callers_of
from payload_lint.model.workloads.chain import any_one_of, link
from payload_lint.model.workloads.network_policy import (
    OTHER_PORT,
    Peer,
    Port,
    Traffic,
    Verdict,
    allowing,
    isolating,
    judge,
    rules_meant_for_dns,
    to_api_server,
    to_dns,
)
from payload_lint.model.workloads.operators import cluster_operators_by_deployment
from payload_lint.model.workloads.pods import runs_on_management_cluster
from payload_lint.model.workloads.policy_index import policies_around
from payload_lint.model.workloads.selectors import LabelValues
from payload_lint.model.workloads.services import pods_behind, ports_behind
from payload_lint.read.templates.unknowns import holds_unknown
from payload_lint_rules.operator.chain_findings import with_levels

CUT_OFF = "its pods will not reach the API server"
CODES = {
    "api-server": Code(
        "No policy lets it reach the API server.",
        blocks="both",
        assumes="these pods need the API server, and no operator creates a policy that lets them through",
    ),
    "install-order": Code(
        "The policy that does comes after its ClusterOperator.",
        blocks="installs",
        assumes="these pods need the API server before the other policy is applied",
    ),
    "update-order": Code(
        "An update cuts it off, and waits before it lets it through again.",
        blocks="updates",
        assumes="these pods need the API server before the other policy is applied",
    ),
    "hosted-port": Code(
        "It may reach the API server only on its usual port, which hosted clusters can change.",
        "warning",
        assumes="some hosted clusters have their API server on another port",
    ),
    "namespace-peer": Code(
        "Its only way there is a peer that names a namespace and no pods.",
        "warning",
        assumes="the network plug-in counts no pod on the host network as part of a namespace",
    ),
    "dns": Code("Its way to DNS does not lead to OpenShift's DNS pods.", "warning"),
    "closed-port": Code(
        "A port that a Service, a monitor or a webhook uses is closed.",
        "warning",
        assumes="no operator creates a policy that opens the port",
    ),
}


@link("network")
def egress_faults(payload: Payload) -> Iterator[Finding]:
    """Policies must leave a pod a way to the API server: on every cluster, and at every point of an update."""
    if kind_may_be_unread(payload, "NetworkPolicy"):
        return
    past_policies = payload.component.past_of_kind("NetworkPolicy")
    linted = {m.namespace for m in (*payload.of_kind("NetworkPolicy", *WORKLOADS), *past_policies)}
    traffic = to_api_server(payload.release)
    for workload in payload.all_of_kind(*WORKLOADS):
        if workload.namespace not in linted or not _needs_egress(workload, payload):
            continue
        labels = workload.pod_labels.mapping
        policies = policies_around(payload, workload)
        of_cvo = [policy for policy in policies if not policy.origin.is_operand]
        verdict = judge(of_cvo, labels, traffic)
        if verdict.closers and workload in cluster_operators_by_deployment(payload):
            policies = of_cvo  # an operator that is cut off cannot apply a policy of its own
        yield from _cut_off(workload, policies, judge(policies, labels, traffic), payload)
        yield from _narrow_ways(workload, policies, payload)
        if workload.origin.is_bundle:
            continue  # OLM waits for no pod between two of a bundle's policies
        if not verdict.openers:
            yield from _late_by_operator(workload, verdict.closers, allowing(policies, labels, traffic), payload)
        elif not workload.origin.is_index and all(policy.origin.has_content for policy in verdict.openers):
            yield from _late_on_install(workload, verdict, payload)
            yield from _late_on_update(workload, verdict, payload)


def _closers_of(workload: Manifest, verdict: Verdict) -> list[Manifest]:
    """A policy that only may be in a workload's namespace can let traffic through, but proves no isolation."""
    return [policy for policy in verdict.closers if policy.namespace == workload.namespace]


@link("network")
def ingress_faults(payload: Payload) -> Iterator[Finding]:
    """An operator may add a policy for its own ports once it runs, so none of these is proof."""
    if kind_may_be_unread(payload, "NetworkPolicy"):
        return
    for service in payload.of_kind("Service"):
        for workload in from_files(pods_behind(payload, service)):
            policies = policies_around(payload, workload)
            if policies and not workload.pod["hostNetwork"]:
                yield from _closed_ports(service, workload, policies, payload)


@link("network")
def dns_faults(payload: Payload) -> Iterator[Finding]:
    """A pod may need no names. One that has a rule for DNS does."""
    if kind_may_be_unread(payload, "NetworkPolicy"):
        return
    traffic = to_dns(payload.release)
    for workload in payload.of_kind(*WORKLOADS):
        if workload.pod["hostNetwork"] or workload.pod["dnsPolicy"].equals("Default", "None") is not NO:
            continue
        labels, policies = workload.pod_labels.mapping, policies_around(payload, workload)
        for policy in isolating(policies, labels, "Egress"):
            for at in rules_meant_for_dns(policy, payload.release)[:1]:
                yield Finding(
                    workload.pod_labels if policy.origin.is_index else at,
                    f"the rule for DNS in {policy} does not let {workload} reach OpenShift's DNS pods",
                    code="dns",
                    workload=workload,
                    effect="its pods will resolve no name",
                    remedy=f"allow UDP and TCP to the port {traffic.port.number} of the pods in openshift-dns",
                    requires=[policy],
                    fixed_by=any_one_of(allowing(policies, labels, traffic)),
                    blocks="nothing",
                    fingerprint="dns",
                )


LINKS = [egress_faults, ingress_faults, dns_faults]


@rule("pod-isolated", "error", codes=CODES, links=LINKS, origins=("payload", "operand", "bundle"))
def pod_isolated(payload: Payload) -> Iterator[Finding]:
    """A pod that NetworkPolicies cut off from the API server or from DNS, or whose ports they close.

    All the policies of a namespace count together, whichever component ships them. The order matters too: a policy that
    denies must not be applied long before the one that allows. Pods on the host network are not affected.

    It is a warning for a workload that is not the operator of a ClusterOperator, and for a closed port, since an
    operator that runs can create more policies.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
     # manifests/01_policy.yaml
     apiVersion: networking.k8s.io/v1
     kind: NetworkPolicy
     metadata: {name: lamp, namespace: openshift-lamp}
     spec:
       podSelector: {}
       policyTypes: [Egress]
    +  egress: [{ports: [{port: 6443}]}]
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: openshift-lamp}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers: [{name: operator, image: example.com/lamp}]
    ```
    """
    yield from with_levels([fault for faults_of in LINKS for fault in faults_of(payload)], payload)


def _cut_off(workload: Manifest, policies: list[Manifest], verdict: Verdict, payload: Payload) -> Iterator[Finding]:
    # The finding is at the closer that the user can change, and that says least.
    closers = _closers_of(workload, verdict)
    for closer in sorted(closers, key=lambda policy: (policy.origin.is_index, bool(policy["spec"]["egress"]))):
        at, other_place = workload.pod_labels, Related(closer.title, f"{closer} isolates the pods")
        if workload.origin.is_index:
            if closer.origin.is_index and not _was_let_through(workload, payload):
                continue
            at, other_place = closer.title, Related(workload.pod_labels, f"the labels of {workload}")
        left_out = [
            Related(opener.metadata["annotations"], f"those clusters do not get {opener}")
            for opener in verdict.openers[:2]
        ]
        fault = Finding(
            at,
            f"NetworkPolicies leave the pods of {workload} no way to the API server",
            code="api-server",
            workload=workload,
            effect=CUT_OFF,
            remedy="ship a policy that selects these pods and allows that egress, to the same clusters",
            related=[other_place, *left_out],
            requires=[closer],
            fixed_by=any_one_of(verdict.openers),
            evidence=_evidence(workload, payload),
            fingerprint=workload.name,
        )
        traffic = to_api_server(payload.release)
        if not verdict.openers and allowing(policies, workload.pod_labels.mapping, traffic._replace(port=Port(443))):
            remedy = f"allow TCP port {traffic.port.number}, to which 443 is translated"
            assumes = "the network plug-in applies policies after it has translated the Service's port"
            fault = fault._replace(evidence="guess", remedy=remedy, cause="443", assumes=assumes)
        yield fault


def _was_let_through(workload: Manifest, payload: Payload) -> bool:
    """Whether a policy that the linted component shipped before let another component's pods reach the API server."""
    past_policies = payload.component.past_of_kind("NetworkPolicy")
    policies = [policy for policy in past_policies if policy.namespace == workload.namespace]
    return bool(judge(policies, workload.pod_labels.mapping, to_api_server(payload.release)).openers)


def _needs_egress(workload: Manifest, payload: Payload) -> bool:
    """Policies do not apply on the host network, and a pod with no token has no business with the API server.

    Many operands only serve. One that uses the API server has an account with some rights.
    """
    pod = workload.pod
    if workload.origin.is_operand:
        if not payload.bindings.get(workload.service_account) or runs_on_management_cluster(workload, payload.release):
            return False
    return bool(pod) and not pod["hostNetwork"] and pod["automountServiceAccountToken"].equals(False) is NO


def _narrow_ways(workload: Manifest, policies: list[Manifest], payload: Payload) -> Iterator[Finding]:
    """Ways to the API server that look open, and are not on every cluster."""
    labels, traffic = workload.pod_labels.mapping, to_api_server(payload.release)
    openers, closers = judge(policies, labels, traffic)
    if workload.origin.is_index or workload.origin.is_operand or not openers or any_from_index(openers):
        return
    egress = openers[0]["spec"]["egress"]
    isolating = [Related(closer.title, f"{closer} isolates the pods") for closer in closers[:1]]
    narrow = partial(
        Finding,
        workload=workload,
        at=workload.pod_labels,
        effect=CUT_OFF,
        requires=openers[:1],
        evidence="guess",
        blocks="nothing",
        fingerprint=workload.name,
    )
    if not allowing(policies, labels, traffic._replace(peer=traffic.peer._replace(is_on_host=True))):
        message = f"{workload} may reach the API server only through a peer that names a namespace and no pods"
        remedy = "add a podSelector for the API server's pods, or leave the peers out"
        related = [Related(egress, "this egress rule names only a namespace"), *isolating]
        yield narrow(code="namespace-peer", message=message, remedy=remedy, related=related)
    clusters = hosted_profile_words(workload, payload.release)
    yield narrow(
        code="hosted-port",
        message=f"on {clusters}, {workload} may reach the API server on the port {traffic.port.number} only",
        effect=f"where the API server has another port, {CUT_OFF}",
        remedy="leave the ports out of the egress rule for the API server",
        related=[Related(egress, f"this egress rule allows only port {traffic.port.number}"), *isolating],
        fixed_by=any_one_of(allowing(policies, labels, traffic._replace(port=Port(OTHER_PORT)))),
        within=hosted(payload.release),
    )


def _late_by_operator(
    workload: Manifest, closers: list[Manifest], openers: list[Manifest], payload: Payload
) -> Iterator[Finding]:
    """The CVO applies a new policy that denies, and only the operator applies one that allows, once it is updated."""
    for closer in closers if openers else ():
        if not closer.origin.is_index and not payload.cvo.existed_before(closer.identity):
            fault = _late(workload, closer, openers[0], "update", payload)
            yield fault._replace(remedy="ship the policy that allows the traffic beside this one", blocks="nothing")


def _evidence(workload: Manifest, payload: Payload) -> Evidence:
    """Any other pod may not need the API server, or may get its policy from an operator. A cut-off operator cannot."""
    if workload not in cluster_operators_by_deployment(payload):
        return "guess"
    is_shared = any_from_index(payload.in_namespace[workload.namespace])
    owns_namespace = from_files(payload.live_variants(identify("Namespace", "", workload.namespace)))
    if payload.is_full_payload or (owns_namespace and not is_shared):
        return "files"
    return "index"


def _late_on_install(workload: Manifest, verdict: Verdict, payload: Payload) -> Iterator[Finding]:
    """The CVO waits for the ClusterOperator after a policy that denies, and before any that allows."""
    graph = payload.cvo.graphs["install"]
    for closer, status in product(verdict.closers, cluster_operators_by_deployment(payload).get(workload, [])):
        if graph.precedes(closer, status) and all(graph.precedes(status, opener) for opener in verdict.openers):
            yield _late(workload, closer, verdict.openers[0], "install", payload)._replace(blocks="installs")


def _late_on_update(workload: Manifest, verdict: Verdict, payload: Payload) -> Iterator[Finding]:
    """The running pods lose their way, and the CVO waits for something before it gives them a new one."""
    graph = payload.cvo.graphs["update"]
    has_gap = any(_waits_between(graph, closer, verdict.openers[0]) for closer in verdict.closers)
    has_tombstone = any(payload.providers.tombstones(opener.identity) for opener in verdict.openers)
    if not (payload.cvo.previous or has_gap or has_tombstone):
        return  # whatever clusters had before, no step of the update can cut the pods off
    old_labels = _running_labels(workload, payload)
    steps = [_takes_effect_at(opener, workload, old_labels, payload) for opener in verdict.openers]
    reported = cluster_operators_by_deployment(payload).get(workload, [])
    for cut in _cuts(workload, old_labels, payload):
        if not all(_waits_between(graph, cut, step) for step in steps):
            continue
        fault = _late(workload, cut, steps[0], "update", payload)._replace(blocks="nothing")
        if any(graph.precedes(status, step) for status, step in product(reported, steps)):
            fault = fault._replace(blocks="updates")
        if not payload.cvo.previous:
            fault = fault._replace(evidence="index", start="the release before, as its index has it")
        yield fault


def _running_labels(workload: Manifest, payload: Payload) -> LabelValues:
    """The labels that the pods have when an update starts."""
    if payload.cvo.previous:
        for old in payload.cvo.previous.payload.live_variants(workload.identity):
            return old.pod_labels.mapping
    return workload.pod_labels.mapping


def _takes_effect_at(opener: Manifest, workload: Manifest, old_labels: LabelValues, payload: Payload) -> Manifest:
    """A policy that selects only the new labels does nothing until the workload itself is updated."""
    if workload.origin.is_operand or allowing([opener], old_labels, to_api_server(payload.release)):
        return opener
    return max(opener, workload, key=attrgetter("order"))


def _cuts(workload: Manifest, labels: LabelValues, payload: Payload) -> list[Manifest]:
    """The steps of an update that take the way to the API server from running pods with these labels."""
    traffic = to_api_server(payload.release)
    policies = payload.without_operands.among(workload.namespace, "NetworkPolicy")
    old_policies = [policy for policy in policies if payload.cvo.existed_before(policy.identity)]
    if payload.cvo.previous:
        of_others = [policy for policy in old_policies if policy.origin.is_index]
        old_policies = payload.cvo.previous.payload.among(workload.namespace, "NetworkPolicy") + of_others
    before = judge(old_policies, labels, traffic)
    if not before.openers:
        closers = judge(policies, labels, traffic).closers
        return [closer for closer in closers if not payload.cvo.existed_before(closer.identity)]
    tombstones = [payload.providers.tombstones(opener.identity) for opener in before.openers]
    if before.closers and all(tombstones):
        return [max((variants[0] for variants in tombstones), key=attrgetter("order"))]
    return []


def _waits_between(graph: TaskGraph, first: Manifest, second: Manifest) -> bool:
    """Whether the CVO waits for a run level or a ClusterOperator after one manifest and before another."""
    if graph.node_of(first) != graph.node_of(second):
        return graph.precedes(first, second)
    return any(m.is_a("ClusterOperator") and first.order < m.order < second.order for m in graph.node(first).manifests)


def _late(workload: Manifest, cut: Manifest, step: Manifest, mode: str, payload: Payload) -> Finding:
    at, other_place = cut.title, Related(workload.title, f"the pods of {workload} are cut off")
    if cut.origin.is_index:
        at, other_place = workload.title, Related(cut.title, f"{cut.in_words} cuts the pods off")
    return Finding(
        at,
        f"on {mode}, {cut.in_words} cuts {workload} off from the API server well before {step} is applied",
        code=f"{mode}-order",
        workload=workload,
        effect=f"until then, {CUT_OFF}",
        remedy="rename the files so that what allows the traffic comes first",
        related=[other_place, Related(step.title, f"{step} lets the pods through again")],
        requires=[cut, step],
        evidence=_evidence(workload, payload),
        fingerprint=workload.name,
    )


def _closed_ports(
    service: Manifest, workload: Manifest, policies: list[Manifest], payload: Payload
) -> Iterator[Finding]:
    labels = workload.pod_labels.mapping
    ports = ports_behind(service, workload)
    uses = [(entry, port, caller) for entry, port in ports for caller in callers_of(service, entry, payload)]
    # A Service may list a port that nobody uses. With no known caller, it is enough that one of its ports is open.
    has_open_port = any(allowing(policies, labels, Traffic("Ingress", Peer(), port)) for _, port in ports)
    has_unknown_port = len(ports) < len(service["spec"]["ports"]) and holds_unknown(service["spec"]["ports"].value)
    if not (uses or has_open_port or has_unknown_port):
        uses = [(entry, port, Caller("its clients", Peer(), [])) for entry, port in ports[:1]]
    for entry, port, caller in uses:
        verdict = judge(policies, labels, Traffic("Ingress", caller.peer, port))
        for closer in _closers_of(workload, verdict):
            places = [
                Related(workload.pod_labels, f"the labels of {workload}"),
                Related(closer.title, f"{closer} isolates the pods"),
            ]
            yield Finding(
                entry,
                f"NetworkPolicies close the port {port.number} of {workload}, to which {service} leads",
                code="closed-port",
                workload=workload,
                effect=f"{caller.name} will not get through",
                remedy="allow ingress to the pod's own port, which may differ from the Service's",
                related=places + [Related(user.title, f"{user} uses the Service") for user in caller.manifests],
                requires=[service, closer, *caller.manifests],
                fixed_by=any_one_of(verdict.openers),
                evidence="guess",
                blocks="nothing",
                fingerprint=f"{workload.name}:{port.number}",
            )
