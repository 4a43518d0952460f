"""The rule `unschedulable-pod`."""

import pytest

from helpers import BOTH, deployment, in_component, in_payload, namespace
from samples import HOSTED_ONLY, MASTER, ON_MASTERS, by_rule, chained, in_component_alone, operator, with_operands_alone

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


def apart(spec=None, **term):
    term = {"labelSelector": {"matchLabels": {"app": "lamp"}}, "topologyKey": "kubernetes.io/hostname"} | term
    affinity = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    return by_rule("unschedulable-pod", deployment(pod={"affinity": affinity}, spec={"replicas": 3} | (spec or {})))


def test_a_rollout_that_its_own_anti_affinity_blocks():
    assert apart() == ["warning unschedulable-pod[anti-affinity-rollout] lamp-operator"]
    assert apart({"strategy": {"rollingUpdate": {"maxUnavailable": 1}}}) == []
    assert apart(labelSelector={"matchLabels": {"app": "shade"}}) == apart(labelSelector=None) == []
    assert apart(matchLabelKeys=["pod-template-hash"]) == []


def test_a_daemon_set_in_a_namespace_that_keeps_the_default_selector():
    assert by_rule("unschedulable-pod", deployment() | {"kind": "DaemonSet"}) == []
    daemons = deployment(pod={"tolerations": [{"operator": "Exists"}]}) | {"kind": "DaemonSet"}
    assert by_rule("unschedulable-pod", daemons) == ["warning unschedulable-pod[default-selector] openshift-lamp"]
    cleared = namespace({"openshift.io/node-selector": ""})
    assert in_component([cleared, daemons], "--select", "unschedulable-pod") == []


def as_daemons(manifest):
    return manifest | {"kind": "DaemonSet"}


def wanting(key, operator="Exists", **more):
    terms = [{"matchExpressions": [{"key": key, "operator": operator, **more}]}]
    return {
        "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}
    }


def under(selector, pod):
    return by_rule("unschedulable-pod", namespace({SELECTOR: selector}, "own"), deployment(pod=pod, namespace="own"))


def test_a_pod_of_the_management_cluster_hides_no_other():
    lost = {"nodeSelector": {"kubernetes.io/oss": "linux"}}
    managed = deployment(name="a", pod=lost | {"priorityClassName": "hypershift-etcd"})
    assert with_operands_alone("unschedulable-pod", managed, deployment(pod=lost)) == [
        "warning unschedulable-pod[node-label] lamp-operator"
    ]


def test_default_tolerations_make_up_for_a_taint_only():
    space = namespace({"scheduler.alpha.kubernetes.io/defaultTolerations": "[]"}, "own")
    assert by_rule("unschedulable-pod", space, deployment(pod={"nodeSelector": {MASTER: ""}}, namespace="own")) == []
    assert by_rule(
        "unschedulable-pod", space, deployment(pod={"nodeSelector": {"kubernetes.io/oss": "a"}}, namespace="own")
    ) == ["warning unschedulable-pod[node-label] lamp-operator"]


def test_a_label_that_a_pod_avoids_need_not_exist():
    assert by_rule("unschedulable-pod", deployment(pod=wanting("lamp", "DoesNotExist"))) == []


def test_a_daemon_set_for_the_control_plane_is_idle_on_hosted_clusters():
    assert (
        by_rule(
            "unschedulable-pod",
            namespace({SELECTOR: ""} | BOTH, "own"),
            as_daemons(deployment(BOTH, pod=ON_MASTERS, namespace="own")),
        )
        == []
    )


def test_only_a_daemon_set_may_wait_for_windows_nodes():
    on = {name: deployment(pod={"nodeSelector": {"kubernetes.io/os": name}}) for name in ("windows", "linus")}
    assert by_rule("unschedulable-pod", as_daemons(on["windows"])) == []
    assert by_rule("unschedulable-pod", on["windows"]) == ["warning unschedulable-pod[node-label] lamp-operator"]
    assert by_rule("unschedulable-pod", as_daemons(on["linus"])) == [
        "warning unschedulable-pod[node-label] lamp-operator"
    ]


def test_a_label_whose_values_we_do_not_know():
    assert by_rule("unschedulable-pod", deployment(pod={"nodeSelector": {"kubernetes.io/hostname": "a"}})) == []


def test_selectors_of_a_namespace_that_agree_with_the_pods():
    linux = "kubernetes.io/os=linux"
    assert under(linux, ON_MASTERS) == []
    assert under(f"{MASTER}=", ON_MASTERS) == []
    assert under("node-role.kubernetes.io/worker=", {}) == []
    assert under(linux, wanting("kubernetes.io/os")) == []
    assert under(linux, {"nodeSelector": {"kubernetes.io/os": "linux"}}) == []
    assert under("kubernetes.io/hostname=a", {"nodeSelector": {"kubernetes.io/hostname": "b"}}) == [
        "warning unschedulable-pod[namespace-selector] own"
    ]


def test_only_a_deployment_surges():
    assert (
        by_rule("unschedulable-pod", as_daemons(deployment(container={"ports": [{"containerPort": 1, "hostPort": 9}]})))
        == []
    )


def test_rollouts_that_may_take_a_pod_down():
    assert apart({"replicas": 0}) == []
    assert apart({"replicas": 4}) == []
    for rolling in ({"maxSurge": 0}, {"maxUnavailable": "a%"}, {"maxUnavailable": "²%"}, {"maxUnavailable": "0000%"}):
        assert apart({"strategy": {"rollingUpdate": rolling}}) == []


def test_variants_of_one_workload_share_their_port():
    assert by_rule("unschedulable-pod", on_port("a"), on_port("a")) == []


def test_an_operand_takes_the_port_of_the_payloads_pod_from_any_directory():
    assert with_operands_alone("unschedulable-pod", on_port("b"), manifests=[namespace(), on_port("a")]) == [
        "warning unschedulable-pod[host-port-taken] b"
    ]


def test_a_payloads_pod_is_scheduled_here_whatever_its_priority():
    assert by_rule(
        "unschedulable-pod",
        deployment(pod={"nodeSelector": {"kubernetes.io/oss": "a"}, "priorityClassName": "hypershift-etcd"}),
    ) == ["warning unschedulable-pod[node-label] lamp-operator"]


def test_the_index_may_have_left_a_namespaces_selector_out():
    daemons = as_daemons(deployment(pod={"tolerations": [{"operator": "Exists"}]}, namespace="openshift-config"))
    assert in_component_alone("unschedulable-pod", daemons) == []


def on_host_port(number, protocol="TCP", **more):
    ports = [{"containerPort": 80, "hostPort": number, "protocol": protocol}]
    return deployment(container={"ports": ports}, **more) | {"kind": "DaemonSet"}


@pytest.mark.parametrize(
    ("daemons", "count"),
    [
        (on_host_port(9103), 1),
        (on_host_port(10250), 1),
        (on_host_port(6081, "UDP"), 1),
        (on_host_port(2379), 1),
        (
            deployment(pod={"hostNetwork": True}, container={"ports": [{"containerPort": 9100}]})
            | {"kind": "DaemonSet"},
            1,
        ),
        (on_host_port(9103, "UDP"), 0),
        (on_host_port(9777), 0),
        (on_host_port(9100, namespace="openshift-monitoring"), 0),
        (on_host_port(9100, namespace="${NAMESPACE}"), 0),
        (on_host_port(9100, namespace=""), 0),
    ],
)
def test_a_host_port_that_the_platform_holds(daemons, count):
    found = with_operands_alone("unschedulable-pod", daemons)
    assert found == ["warning unschedulable-pod[host-port-taken] lamp-operator"] * count


def test_hosted_clusters_have_no_control_plane_nodes_to_hold_a_port():
    assert by_rule("unschedulable-pod", on_host_port(2379, notes=HOSTED_ONLY)) == []
    assert len(by_rule("unschedulable-pod", on_host_port(9100, notes=HOSTED_ONLY))) == 1
