"""The rule `undeclared-port`."""

import re

import pytest

from helpers import deployment, findings, write
from samples import HOSTED_ONLY, WEB, by_rule, service


def test_a_port_of_a_service():
    found = by_rule("undeclared-port", deployment(), service(target=8443))
    assert found == ["note undeclared-port[service] lamp-operator"]


def test_the_port_is_declared():
    found = by_rule("undeclared-port", deployment(container=WEB), service(target=8443))
    assert found == []


def test_a_listener_on_the_host():
    found = by_rule("undeclared-port", deployment(pod={"hostNetwork": True}, container={"args": ["--listen=:9000"]}))
    assert found == ["note undeclared-port[host-network] lamp-operator"]


@pytest.mark.parametrize(
    ("address", "ports"), [("127.0.0.1", []), ("127.0.0.1:9100", ["9100"]), ("[::]:9100", ["9100"])]
)
def test_an_address_is_not_a_port(address, ports):
    pod = deployment(pod={"hostNetwork": True}, container={"args": [f"--bind-address={address}"]})
    found = findings(write("manifests", [pod]), "--select", "undeclared-port")
    assert [re.search(r"port (\d+)", finding["message"])[1] for finding in found] == ports


def test_the_port_that_a_service_leads_to():
    assert by_rule("undeclared-port", deployment(), service(ports=[{"port": 443}])) == [
        "note undeclared-port[service] lamp-operator"
    ]
    assert by_rule("undeclared-port", deployment(), service(target="web")) == []
    assert by_rule("undeclared-port", deployment(HOSTED_ONLY), service(target=443)) == []
