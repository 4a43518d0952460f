"""The rule `matches-nothing`."""

import pytest

from helpers import in_component
from samples import admission_policy, broken, by_rule, matching, policy_binding, webhook


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (matching("pods/exec", scope="Namespaced"), None),
        (matching("*", apiGroups=["*"]), None),
        (matching("bulbs", apiGroups=["lamp.example.com"]), None),
        (matching("deployments", apiGroups=["", "apps"]), None),
        (matching("services", apiGroups=["serving.example.com"]), None),
        (matching("ConfigMap"), "matches-nothing[resource]"),
        (matching("configmpas"), "matches-nothing[resource]"),
        (matching("deployments"), "matches-nothing[resource]"),
        (matching("deployments", apiGroups=["apps/v1"]), "matches-nothing[resource]"),
        (matching(apiVersions=["v2"]), "matches-nothing[version]"),
        (matching(scope="Cluster"), "matches-nothing[scope]"),
    ],
)
def test_a_rule(rule, expected):
    assert by_rule("matches-nothing", webhook(rules=[rule])) == ([f"warning {expected} guard"] if expected else [])


def test_a_policy_with_no_binding():
    assert by_rule("matches-nothing", admission_policy()) == ["note matches-nothing[unbound] guard"]
    assert by_rule("matches-nothing", admission_policy(), policy_binding()) == []


def test_the_binding_is_misspelt_or_may_be_elsewhere():
    misspelt = admission_policy(), policy_binding(policyName="gaurd")
    assert by_rule("matches-nothing,dangling-reference", *misspelt) == ["warning dangling-reference[absent] guard"]
    assert in_component([admission_policy()], "--select", "matches-nothing") == []


def watching(resource, **more):
    return by_rule("matches-nothing", webhook(rules=[matching(resource, **more)]))


def test_a_binding_may_be_in_a_file_that_does_not_load_or_in_an_operators_code():
    assert by_rule("matches-nothing", admission_policy()) == ["note matches-nothing[unbound] guard"]
    assert by_rule("matches-nothing", admission_policy(), broken("ValidatingAdmissionPolicyBinding")) == []


def test_a_rule_for_all_groups():
    assert watching("deployment", apiGroups=["*"]) == ["warning matches-nothing[resource] guard"]


def test_the_name_of_a_kind_is_not_that_of_its_resource():
    assert watching("NetworkPolicy", apiGroups=["networking.k8s.io"]) == ["warning matches-nothing[resource] guard"]


def test_core_is_not_the_name_of_the_core_group():
    assert watching("pods", apiGroups=["core"]) == ["warning matches-nothing[resource] guard"]


def test_a_resource_that_two_groups_have_is_not_moved_to_either():
    assert watching("events", apiGroups=["apps"]) == []


def test_a_rule_with_no_versions_is_left_to_invalid_field():
    assert watching("pods", apiVersions=[]) == []
