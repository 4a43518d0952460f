"""The rule `missing-create-only`."""

from helpers import in_component, obj
from samples import by_rule


def singleton(**body):
    return in_component(
        [obj("ServiceCA", "cluster", api="operator.openshift.io/v1", namespace="", **body)], "--select", "apply"
    )


def test_one_with_a_spec():
    found = singleton(spec={})
    assert found == ["note reconcile-fight[default] cluster", "warning missing-create-only[singleton] cluster"]


def test_one_without():
    assert singleton() == ["warning invalid-field[missing] cluster"]


def test_only_openshifts_own_configuration_must_be_create_only():
    assert by_rule("missing-create-only", obj("Lamp", "cluster", spec={}), obj("Service", "cluster", spec={})) == []
    assert (
        by_rule(
            "missing-create-only", obj("SecurityContextConstraints", "cluster", api="security.openshift.io/v1", spec={})
        )
        == []
    )
