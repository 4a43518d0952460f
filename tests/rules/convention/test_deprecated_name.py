"""The rule `deprecated-name`."""

from helpers import crd, deployment, obj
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


def test_versions_that_are_left_to_unserved_api():
    assert by_rule("deprecated-name", lamp()) == []
    assert by_rule("deprecated-name", obj("PodDisruptionBudget", "a", api="policy/v1beta1"), release="4.12") == []
    assert by_rule("deprecated-name", obj("PodDisruptionBudget", "a", api="policy/v1alpha9")) == []


def test_a_built_in_beta_is_superseded_and_a_stable_version_is_not():
    assert by_rule(
        "deprecated-name", obj("FlowSchema", "a", api="flowcontrol.apiserver.k8s.io/v1beta3"), release="4.16"
    ) == ["note deprecated-name[api-version] a"]
    assert by_rule("deprecated-name", obj("HorizontalPodAutoscaler", "a", api="autoscaling/v1")) == []


def test_a_crds_version_is_deprecated_only_if_it_says_so_and_has_a_later_one():
    unmarked = two_versions()
    del unmarked["spec"]["versions"][1]["deprecated"]
    assert by_rule("deprecated-name", unmarked, lamp(api="lamp.example.com/v1beta1")) == []
    alone = crd()
    alone["spec"]["versions"][0]["deprecated"] = True
    assert by_rule("deprecated-name", alone, lamp()) == []
