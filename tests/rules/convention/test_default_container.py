"""The rule `default-container`."""

from helpers import IMAGE, deployment
from samples import by_rule

PROXY, MAIN = {"name": "kube-rbac-proxy", "image": IMAGE}, {"name": "operator", "image": IMAGE}


def test_the_proxy_first():
    found = by_rule("default-container", deployment(pod={"containers": [PROXY, MAIN]}))
    assert found == ["note default-container[sidecar-first] lamp-operator"]


def test_the_proxy_last():
    found = by_rule("default-container", deployment(pod={"containers": [MAIN, PROXY]}))
    assert found == []


def test_a_pod_that_names_its_default_or_has_only_proxies():
    named = deployment(pod={"containers": [PROXY, MAIN]})
    named["spec"]["template"]["metadata"]["annotations"] = {"kubectl.kubernetes.io/default-container": "operator"}
    assert by_rule("default-container", named, deployment(name="b", pod={"containers": [PROXY]})) == []
