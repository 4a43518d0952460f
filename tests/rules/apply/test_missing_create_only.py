"""The rule `missing-create-only`."""

from helpers import in_component, obj


def singleton(**body):
    return in_component(
        [obj("ServiceCA", "cluster", api="operator.openshift.io/v1", namespace="", **body)], "--select", "apply"
    )


def test_one_with_a_spec():
    found = singleton(spec={})
    assert found == ["warning missing-create-only[singleton] cluster", "warning reconcile-fight[default] cluster"]


def test_one_without():
    found = singleton()
    assert found == []
