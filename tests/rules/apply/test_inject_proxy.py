"""The rule `inject-proxy`."""

from helpers import deployment, in_payload
from samples import account

PROXY = "config.openshift.io/inject-proxy"


def test_another_kind():
    found = in_payload([account({PROXY: "operator"})])
    assert found == ["warning inject-proxy[wrong-kind] lamp"]


def test_a_blank_in_the_list():
    found = in_payload([deployment({PROXY: "operator, operator"})])
    assert found == ["error inject-proxy[no-container] lamp-operator"]
