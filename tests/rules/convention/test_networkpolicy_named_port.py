"""The rule `networkpolicy-named-port`."""

from helpers import in_component, obj


def check(*manifests):
    return in_component(manifests, "--select", "networkpolicy-named-port")


def test_a_named_port_for_egress():
    found = check(obj("NetworkPolicy", "out", spec={"egress": [{"ports": [{"port": 53}, {"port": "dns"}]}]}))
    assert found == ["note networkpolicy-named-port[named] out"]
