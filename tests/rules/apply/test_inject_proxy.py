"""The rule `inject-proxy`."""

from helpers import IMAGE, deployment, in_payload
from samples import account, by_rule, in_component_alone, said

PROXY = "config.openshift.io/inject-proxy"


def test_another_kind():
    found = in_payload([account({PROXY: "operator"})])
    assert found == ["warning inject-proxy[wrong-kind] lamp"]


def test_a_blank_in_the_list():
    found = in_payload([deployment({PROXY: "operator, operator"})])
    assert found == ["error inject-proxy[no-container] lamp-operator"]


def test_a_good_annotation_hides_no_later_one():
    first = [account({PROXY: "operator"}), deployment({PROXY: "operator"}, name="good")]
    assert len(by_rule("inject-proxy", *first, deployment({PROXY: "other"}))) == 2


def test_only_a_near_miss_is_corrected_among_several_containers():
    pod = {"containers": [{"name": name, "image": IMAGE} for name in ("operator", "proxy")]}
    for name, is_fixable in (("operater", True), ("unrelated", False)):
        assert in_component_alone("inject-proxy", deployment({PROXY: name}, pod=pod)) == [
            "error inject-proxy[no-container] lamp-operator"
        ]
        assert bool(said("inject-proxy", "fix", "manifests")[0]) == is_fixable
