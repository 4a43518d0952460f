"""The rule `pod-isolated`."""

from helpers import GONE, cli, coded, in_component, write_payload
from samples import PREVIEW, STATUS, WEB, chained, monitor, operator, policy, service, working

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
