"""The rule `undeclared-port`."""

from helpers import deployment
from samples import WEB, by_rule, service


def test_a_port_of_a_service():
    found = by_rule("undeclared-port", deployment(), service(target=8443))
    assert found == ["note undeclared-port[service] lamp-operator"]


def test_the_port_is_declared():
    found = by_rule("undeclared-port", deployment(container=WEB), service(target=8443))
    assert found == []


def test_a_listener_on_the_host():
    found = by_rule("undeclared-port", deployment(pod={"hostNetwork": True}, container={"args": ["--listen=:9000"]}))
    assert found == ["note undeclared-port[host-network] lamp-operator"]
