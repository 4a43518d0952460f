"""The rule `unschedulable-pod`."""

from helpers import BOTH, deployment, in_payload, namespace
from samples import MASTER, ON_MASTERS, chained, operator

ONLY = ("--select", "unschedulable-pod")
SELECTOR = "openshift.io/node-selector"


def test_no_masters_when_hosted():
    found = in_payload([deployment(BOTH, pod=ON_MASTERS)])
    assert found == ["warning unschedulable-pod[hosted] lamp-operator"]


def test_a_host_port_surges():
    found = in_payload([deployment(container={"ports": [{"containerPort": 1, "hostPort": 1}]})], "4.20", *ONLY)
    assert found == ["warning unschedulable-pod[host-port-rollout] lamp-operator"]


def test_a_host_port_with_the_strategy_recreate():
    found = in_payload(
        [
            deployment(
                container={"ports": [{"containerPort": 1, "hostPort": 1}]}, spec={"strategy": {"type": "Recreate"}}
            )
        ],
        "4.20",
        *ONLY,
    )
    assert found == []


def placed(selector, **more):
    return chained(operator=operator(pod=ON_MASTERS | {"nodeSelector": selector}), **more)


def on_port(name):
    return deployment(
        name=name, container={"ports": [{"containerPort": 1, "hostPort": 9}]}, spec={"strategy": {"type": "Recreate"}}
    )


def test_an_operator_that_does_not_tolerate_the_taint():
    found = chained(operator=operator(pod={"nodeSelector": {MASTER: ""}}))
    assert found == ["error unschedulable-pod[taint] lamp-operator"]


def test_a_misspelt_label():
    found = placed({MASTER + "s": ""})
    assert found == ["error unschedulable-pod[node-label] lamp-operator"]


def test_a_value_that_no_node_has():
    found = placed({MASTER: "true"})
    assert found == ["error unschedulable-pod[node-label] lamp-operator"]


def test_a_label_that_someone_may_add():
    found = placed({"example.com/bright": ""})
    assert found == ["warning unschedulable-pod[node-label] lamp-operator"]


def test_a_label_that_old_clusters_lack():
    found = placed({"node-role.kubernetes.io/control-plane": ""})
    assert found == ["warning unschedulable-pod[young-label] lamp-operator"]


def test_a_namespace_for_workers():
    found = placed({MASTER: ""}, namespace=namespace({SELECTOR: "node-role.kubernetes.io/worker="}))
    assert found == ["error unschedulable-pod[namespace-selector] openshift-lamp"]


def test_a_namespace_with_no_selector():
    found = placed({MASTER: ""}, namespace=namespace())
    assert found == ["warning unschedulable-pod[default-selector] openshift-lamp"]


def test_one_host_port_twice():
    found = in_payload([on_port("a"), on_port("b")], "4.20", *ONLY)
    assert found == ["warning unschedulable-pod[host-port-taken] b"]


def test_an_affinity_counts_if_every_term_has_it():
    def requiring(*keys):
        terms = [{"matchExpressions": [{"key": key, "operator": "Exists"}]} for key in keys]
        affinity = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}
        return chained(operator=operator(pod={"affinity": affinity}))

    assert requiring(MASTER) == ["error unschedulable-pod[taint] lamp-operator"]
    assert requiring(MASTER, "node-role.kubernetes.io/worker") == []
