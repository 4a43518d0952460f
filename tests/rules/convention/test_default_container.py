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
