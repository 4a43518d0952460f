"""The rule `deprecated-name`."""

from helpers import crd, deployment
from samples import by_rule, lamp, service


def two_versions():
    both = crd()
    both["spec"]["versions"].append(
        both["spec"]["versions"][0] | {"name": "v1beta1", "storage": False, "deprecated": True}
    )
    return both


def test_a_version_that_the_crd_marks():
    found = by_rule("deprecated-name", two_versions(), lamp(api="lamp.example.com/v1beta1"))
    assert found == ["note deprecated-name[api-version] desk"]


def test_the_current_version():
    found = by_rule("deprecated-name", two_versions(), lamp())
    assert found == []


def test_a_beta_node_label():
    found = by_rule("deprecated-name", deployment(pod={"nodeSelector": {"beta.kubernetes.io/os": "linux"}}))
    assert found == ["note deprecated-name[node-label] lamp-operator"]


def test_an_alpha_annotation():
    found = by_rule("deprecated-name", service({"service.alpha.openshift.io/serving-cert-secret-name": "a"}))
    assert found == ["note deprecated-name[annotation] metrics"]


def test_the_old_field_for_the_account():
    found = by_rule("deprecated-name", deployment(pod={"serviceAccount": "lamp"}))
    assert found == ["note deprecated-name[pod-field] lamp-operator"]
