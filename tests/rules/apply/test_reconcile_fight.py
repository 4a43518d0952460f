"""The rule `reconcile-fight`."""

from helpers import in_payload, obj


def test_a_fight_over_a_bundle():
    found = in_payload([obj("ConfigMap", "c", {"service.beta.openshift.io/inject-cabundle": "true"}, data={"a": "b"})])
    assert found == ["warning reconcile-fight[other-controller] c"]
