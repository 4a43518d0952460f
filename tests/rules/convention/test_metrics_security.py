"""The rule `metrics-security`."""

from helpers import deployment
from samples import by_rule, monitor


def proxy(*args):
    return deployment(container={"name": "kube-rbac-proxy", "args": list(args)})


def test_plain_http():
    found = by_rule("metrics-security", monitor())
    assert found == ["note metrics-security[plain-http] lamp"]


def test_no_check_of_the_certificate():
    found = by_rule("metrics-security", monitor(scheme="https", tlsConfig={"insecureSkipVerify": True}))
    assert found == ["note metrics-security[skip-verify] lamp"]


def test_a_token_only():
    found = by_rule("metrics-security", monitor(scheme="https", bearerTokenFile="/token"))
    assert found == ["note metrics-security[token-file] lamp"]


def test_a_careless_proxy():
    found = by_rule("metrics-security", proxy("--v=10"))
    assert found == [
        "note metrics-security[ciphers] lamp-operator",
        "note metrics-security[verbose-proxy] lamp-operator",
    ]


def test_a_careful_proxy():
    found = by_rule("metrics-security", proxy("--v=3", "--tls-cipher-suites=a"))
    assert found == []


def test_a_token_beside_a_client_certificate():
    assert (
        by_rule("metrics-security", monitor(scheme="https", bearerTokenFile="/token", tlsConfig={"certFile": "/crt"}))
        == []
    )
