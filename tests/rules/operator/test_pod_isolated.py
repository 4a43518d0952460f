"""The rule `pod-isolated`."""

import pytest

from helpers import (
    BOTH,
    GONE,
    NS,
    binding,
    cli,
    cluster_operator,
    coded,
    deployment,
    image_references,
    in_component,
    namespace,
    obj,
    with_operands,
    write,
    write_payload,
)
from samples import (
    AS_LAMP,
    PREVIEW,
    STATUS,
    WEB,
    account,
    by_rule,
    chained,
    chained_alone,
    monitor,
    operator,
    policy,
    relabelled,
    said,
    service,
    webhook,
    with_operands_alone,
    working,
)

DENY = policy("deny", types=("Ingress", "Egress"))
API = [{"ports": [{"port": 6443, "protocol": "TCP"}]}]
ALLOW = policy("allow", egress=API)
SERVING = {"operator": operator(container=WEB), "flags": ("--select", "pod-isolated")}


def admitting(port, *peers):
    return policy("in", types=["Ingress"], ingress=[{"ports": [{"port": port}], "from": list(peers)}])


def test_a_policy_that_denies():
    found = chained(DENY)
    assert found == ["error pod-isolated[api-server] lamp-operator"]


def test_and_one_that_allows():
    found = chained(DENY, ALLOW)
    assert found == []


def test_which_only_previews_get():
    found = chained(DENY, policy("allow", PREVIEW, egress=API))
    assert found == ["error pod-isolated[api-server] lamp-operator"]


def test_or_which_selects_other_pods():
    found = chained(DENY, policy("allow", selector={"matchLabels": {"app": "shade"}}, egress=API))
    assert found == ["error pod-isolated[api-server] lamp-operator"]


def test_the_port_of_the_service_is_not_the_port_of_the_server():
    found = chained(policy("allow", egress=[{"ports": [{"port": 443, "protocol": "TCP"}]}]))
    assert found == ["warning pod-isolated[api-server] lamp-operator"]


def test_the_host_network_is_not_affected():
    found = chained(DENY, operator=operator(pod={"hostNetwork": True}), flags=("--select", "pod-isolated"))
    assert found == []


def test_the_port_of_the_service_and_not_of_the_pod():
    found = chained(service(), admitting(443), **SERVING)
    assert found == ["warning pod-isolated[closed-port] metrics"]


def test_the_port_of_the_pod_by_name():
    found = chained(service(), admitting("web"), monitor(), **SERVING)
    assert found == []


def test_a_port_for_its_own_namespace_only():
    found = chained(service(), admitting(8443, {"podSelector": {}}), monitor(), **SERVING)
    assert found == ["warning pod-isolated[closed-port] metrics"]


def test_allowing_only_after_the_status():
    assert "error pod-isolated[install-order] deny" in chained(DENY, last=ALLOW)


def updating(before, files):
    return coded(
        write_payload("p", files), "--previous", write_payload("old", before, "4.19"), "--select", "pod-isolated"
    )


def test_a_new_policy_that_allows_at_a_later_level():
    files = {"0000_50_lamp_1.yaml": [*working(status=None), DENY, STATUS], "0000_90_lamp_1.yaml": ALLOW}
    assert updating(working(), files) == ["error pod-isolated[update-order] deny"]
    assert updating(working(DENY, ALLOW), files) == []


def test_running_pods_lack_the_label_that_a_new_policy_selects():
    labelled = operator()
    labelled["spec"]["template"]["metadata"]["labels"]["api"] = "allow"
    early = [DENY, policy("allow", selector={"matchLabels": {"api": "allow"}}, egress=API)]
    files = {"0000_10_net_1.yaml": early, "0000_50_lamp_1.yaml": working(operator=labelled)}
    assert updating(working(), files) == ["warning pod-isolated[update-order] deny"]


def test_an_old_policy_is_deleted_before_the_new_one_arrives():
    files = {
        "0000_50_lamp_1.yaml": [*working(status=None), DENY, policy("old", GONE), STATUS],
        "0000_90_lamp_1.yaml": ALLOW,
    }
    assert updating(working(DENY, policy("old", egress=API)), files) == ["error pod-isolated[update-order] old"]


def test_a_component_strands_a_neighbour_that_only_the_index_has():
    cli("index", write_payload("p", working()), "--output", "index.json")
    assert in_component([DENY], "--index", "index.json") == ["warning pod-isolated[api-server] deny"]


ALONE = ("--select", "pod-isolated")
SERVER = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "openshift-kube-apiserver"}}}


def test_a_namespace_alone_does_not_take_in_the_api_server():
    found = chained(DENY, policy("allow", egress=[{"to": [SERVER]}]))
    assert found == ["warning pod-isolated[namespace-peer] lamp-operator"]
    assert chained(DENY, policy("allow", egress=[{"to": [SERVER | {"podSelector": {}}]}])) == []


def test_a_fixed_port_on_hosted_clusters():
    def on_hosted(egress):
        return chained(policy("allow", BOTH, egress=egress), operator=operator(BOTH), flags=ALONE)

    assert on_hosted(API) == ["warning pod-isolated[hosted-port] lamp-operator"]
    assert on_hosted([{}]) == []


def test_it_is_proven_only_in_a_namespace_that_is_the_components_alone():
    own = {"operator": operator(version="0.0.1-snapshot"), "status": cluster_operator()}
    flags = (*ALONE, "--index", "index.json")
    cli("index", write_payload("p", working()), "--output", "index.json")
    assert in_component(working(DENY, **own), *flags) == ["error pod-isolated[api-server] lamp-operator"]
    found = in_component(working(DENY, **own, namespace=None), *ALONE)
    assert found == ["warning pod-isolated[api-server] lamp-operator"]
    images = image_references("4.20.0")
    images["spec"]["tags"].append({"name": "shade", "from": {"kind": "DockerImage", "name": "example.com/shade"}})
    write("p", {"image-references": images, "0000_50_shade_00.yaml": obj("ServiceAccount", "shade")})
    cli("index", "p", "--output", "shared.json")
    found = in_component(working(DENY, **own), *ALONE, "--index", "shared.json", "--component", "lamp")
    assert found == ["warning pod-isolated[api-server] lamp-operator"]


def test_a_pod_with_no_token_needs_no_way_to_the_api_server():
    assert by_rule("pod-isolated", DENY, deployment()) == ["warning pod-isolated[api-server] lamp-operator"]
    assert by_rule("pod-isolated", DENY, deployment(pod={"automountServiceAccountToken": False})) == []
    assert by_rule("pod-isolated", DENY, obj("Deployment", "empty")) == []


def test_a_pod_of_the_management_cluster_is_under_other_policies():
    around = [namespace(), DENY, binding()]
    assert with_operands_alone("pod-isolated", deployment(pod=AS_LAMP), manifests=around) == [
        "warning pod-isolated[api-server] lamp-operator"
    ]
    assert (
        with_operands_alone(
            "pod-isolated",
            deployment(pod=AS_LAMP | {"priorityClassName": "hypershift-control-plane"}),
            manifests=around,
        )
        == []
    )


def test_an_operands_policy_counts_where_it_may_be_put():
    around = [namespace(), DENY, binding()]
    for space, expected in (
        ("", ["warning pod-isolated[update-order] deny"]),
        ("default", ["warning pod-isolated[api-server] lamp-operator"]),
    ):
        opener = ALLOW | {"metadata": {"name": "allow", "namespace": space}}
        assert with_operands_alone("pod-isolated", deployment(pod=AS_LAMP), opener, manifests=around) == expected
        assert (
            with_operands_alone(
                "pod-isolated",
                deployment(pod=AS_LAMP),
                opener | {"spec": policy("a", egress=[{"ports": [{"port": 53}]}])["spec"]},
                manifests=[namespace(), binding()],
            )
            == []
        )


def test_an_operands_policy_for_ingress_counts_too():
    around = [namespace(), DENY, ALLOW, operator(container=WEB), service()]
    assert with_operands_alone("pod-isolated", account(), manifests=around) == [
        "warning pod-isolated[closed-port] metrics"
    ]
    assert with_operands_alone("pod-isolated", admitting(8443) | {"metadata": {"name": "in"}}, manifests=around) == []


def test_a_policy_of_the_payload_in_another_namespace_does_not():
    assert with_operands_alone(
        "pod-isolated",
        account(),
        manifests=[namespace(), DENY, deployment(), ALLOW | {"metadata": ALLOW["metadata"] | {"namespace": ""}}],
    ) == ["warning pod-isolated[api-server] lamp-operator"]


def test_a_rule_for_a_direction_that_the_policy_does_not_cover_allows_nothing():
    assert chained_alone("pod-isolated", DENY, policy("allow", types=["Ingress"], egress=API)) == [
        "error pod-isolated[api-server] lamp-operator"
    ]


def test_one_open_port_is_enough_where_no_caller_is_known():
    two = service(ports=[{"name": "a", "port": 1, "targetPort": 9000}, {"name": "b", "port": 2, "targetPort": "web"}])
    assert chained(DENY, ALLOW, two, admitting(8443), **SERVING) == []
    assert chained(DENY, ALLOW, two, admitting(8443, {"podSelector": {"matchLabels": {"a": "b"}}}), **SERVING) == []


def test_a_service_with_no_policies_hides_no_later_one():
    elsewhere = service(name="first")
    elsewhere["metadata"]["namespace"] = "default"
    assert chained(elsewhere, DENY, ALLOW, service(), **SERVING) == ["warning pod-isolated[closed-port] metrics"]


def test_a_service_port_leads_to_the_same_number_and_protocol():
    assert chained(DENY, ALLOW, service(ports=[{"port": 53, "protocol": "UDP"}]), admitting(53), **SERVING) == [
        "warning pod-isolated[closed-port] metrics"
    ]
    assert chained(DENY, ALLOW, service(ports=[{"port": 53}]), admitting(53), **SERVING) == []


def test_the_group_of_pods_on_the_host_network_takes_in_the_api_server():
    group = {"namespaceSelector": {"matchLabels": {"policy-group.network.openshift.io/host-network": ""}}}
    assert chained_alone("pod-isolated", DENY, policy("allow", egress=[{"to": [group]}])) == []


def test_a_policy_that_denied_before_is_no_new_cut():
    operands = [deployment(pod=AS_LAMP), ALLOW]
    old = write_payload("old", [namespace(), DENY], "4.19")
    assert with_operands(operands, *ALONE, "--previous", old, manifests=[namespace(), DENY, binding()]) == []


def test_a_policy_that_is_new_to_the_index_and_allows_only_at_a_later_level():
    files = {"0000_50_lamp_1.yaml": [*working(status=None), DENY, STATUS], "0000_90_lamp_1.yaml": ALLOW}
    assert coded(write_payload("p", files), *ALONE) == ["warning pod-isolated[update-order] deny"]


def test_a_policy_that_denies_after_the_status_does_not_stop_the_install():
    assert chained_alone("pod-isolated", last=[DENY, ALLOW]) == []


def test_only_a_cluster_operator_between_two_policies_is_a_wait():
    assert chained_alone("pod-isolated", DENY, account(name="between"), ALLOW) == []


def test_a_way_that_nothing_closed_is_not_lost_with_its_tombstone():
    files = {"0000_40_lamp_1.yaml": policy("allow", GONE), "0000_50_lamp_1.yaml": working()}
    files["0000_90_lamp_1.yaml"] = policy("later", egress=API)
    assert updating(working(ALLOW), files) == []


def test_a_policy_that_selects_the_running_pods_helps_at_once():
    old = working(DENY, ALLOW)
    files = {
        "0000_40_lamp_1.yaml": [policy("next", egress=API), policy("allow", GONE)],
        "0000_50_lamp_1.yaml": working(DENY),
    }
    assert updating(old, files) == []


def test_a_known_caller_needs_its_own_port():
    two = service(
        ports=[{"name": "a", "port": 1, "targetPort": 9000}, {"name": "https", "port": 2, "targetPort": "web"}]
    )
    assert chained(DENY, ALLOW, two, monitor(), **SERVING) == ["warning pod-isolated[closed-port] metrics"]
    assert (
        "8443"
        in said(
            "pod-isolated",
        )[0]
    )


def test_the_api_server_calls_a_webhooks_own_port():
    ports = [{"name": "a", "port": 443, "targetPort": 9000}, {"name": "b", "port": 2, "targetPort": "web"}]
    assert chained(DENY, ALLOW, service(ports=ports), admitting(8443), webhook(), **SERVING) == [
        "warning pod-isolated[closed-port] metrics"
    ]
    called = webhook(client={"service": {"name": "metrics", "namespace": NS, "port": 2}})
    assert chained(DENY, ALLOW, service(ports=ports), admitting(8443), called, **SERVING) == []


def test_an_unknown_port_or_label_in_an_operand_may_allow_anything():
    around = [namespace(), binding()]
    opener = policy("allow", egress=[{"ports": [{"port": "${PORT}"}]}])
    assert with_operands_alone("pod-isolated", deployment(pod=AS_LAMP), DENY, opener, manifests=around) == []
    opener = policy("allow", selector={"matchLabels": {"api": "yes"}}, egress=API)
    assert (
        with_operands_alone(
            "pod-isolated", relabelled(deployment(pod=AS_LAMP), **{"${KEY}": "yes"}), DENY, opener, manifests=around
        )
        == []
    )


def test_only_an_operand_runs_on_the_management_cluster():
    assert chained_alone("pod-isolated", DENY, operator=operator(pod={"priorityClassName": "hypershift-etcd"})) == [
        "error pod-isolated[api-server] lamp-operator"
    ]


def to_names(port=5353, protocol="UDP", **peer):
    egress = {"ports": [{"port": port, "protocol": protocol}]} | ({"to": [peer]} if peer else {})
    return policy("names", egress=[{"ports": [{"port": 6443}]}, egress])


DNS_NAMESPACE = {"matchLabels": {"kubernetes.io/metadata.name": "openshift-dns"}}


@pytest.mark.parametrize(
    ("names", "count"),
    [
        (to_names(), 0),
        (
            to_names(
                namespaceSelector=DNS_NAMESPACE,
                podSelector={"matchLabels": {"dns.operator.openshift.io/daemonset-dns": "default"}},
            ),
            0,
        ),
        (to_names(123), 0),
        (to_names(53), 1),
        (to_names(protocol="TCP"), 1),
        (to_names(5533, namespaceSelector=DNS_NAMESPACE), 1),
        (to_names(namespaceSelector={"matchLabels": {"kubernetes.io/metadata.name": "kube-system"}}), 1),
        (to_names(namespaceSelector={}, podSelector={"matchLabels": {"k8s-app": "kube-dns"}}), 1),
    ],
)
def test_the_way_to_dns(names, count):
    assert by_rule("pod-isolated", names, deployment()) == ["warning pod-isolated[dns] names"] * count
    assert with_operands_alone("pod-isolated", names, deployment()) == ["warning pod-isolated[dns] names"] * count


@pytest.mark.parametrize("pod", [{"dnsPolicy": "Default"}, {"dnsPolicy": "None"}, {"hostNetwork": True}])
def test_a_pod_that_asks_other_name_servers(pod):
    assert by_rule("pod-isolated", to_names(53), deployment(pod=pod)) == []


def test_another_policy_leads_to_dns():
    assert by_rule("pod-isolated", to_names(53), policy("all", egress=[{}]), deployment()) == []
