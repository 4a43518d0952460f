"""The rule `suspicious-rbac`."""

import pytest

from helpers import NS, crd, in_component, in_payload, namespace, obj
from samples import account, by_rule, in_component_alone, role, said


def test_a_product_of_groups():
    found = in_payload([role((["", "apps"], ["pods", "deployments"]))])
    assert found == []


def test_a_resource_of_another_group():
    found = in_payload([role(([""], ["deployments"]))])
    assert found == ["warning suspicious-rbac[wrong-group] lamp"]


def test_a_versioned_group():
    found = in_payload([role((["apps/v1"], ["deployments"]))])
    assert found == ["warning suspicious-rbac[group] lamp"]


def test_a_misspelt_verb():
    found = in_payload(
        [obj("ClusterRole", "lamp", rules=[{"apiGroups": [""], "resources": ["pods"], "verbs": ["wacth"]}])]
    )
    assert found == ["warning suspicious-rbac[verb] lamp"]


READERS = {"rbac.authorization.k8s.io/aggregate-to-cluster-reader": "true"}


def test_a_reader_that_may_write():
    found = by_rule(
        "suspicious-rbac",
        obj(
            "ClusterRole",
            "lamp",
            labels=READERS,
            rules=[{"apiGroups": [""], "resources": ["pods"], "verbs": ["delete"]}],
        ),
    )
    assert found == ["warning suspicious-rbac[reader-writes] lamp"]


@pytest.mark.parametrize(
    ("resource", "expected"),
    [("securitycontextconstraings", ["warning suspicious-rbac[resource] lamp"]), ("rangeallocatiens", [])],
)
def test_a_typo_in_one_of_openshifts_groups_counts_in_a_long_name(resource, expected):
    rule = ["security.openshift.io"], [resource]
    assert in_component([namespace(), role(rule)], "--select", "suspicious-rbac") == expected


def granting(resource, verb, **more):
    return obj(
        "ClusterRole",
        "lamp",
        rules=[{"apiGroups": ["lamp.example.com"], "resources": [resource], "verbs": [verb], **more}],
    )


def test_a_status_that_the_crd_does_not_serve():
    definition = crd()
    version = definition["spec"]["versions"][0]
    assert by_rule("suspicious-rbac", definition, granting("lamps/status", "update")) == []
    version["schema"]["openAPIV3Schema"]["properties"]["status"] = {"type": "object"}
    found = by_rule("suspicious-rbac", definition, granting("lamps/status", "update"))
    assert found == ["warning suspicious-rbac[no-status] lamp"]
    assert by_rule("suspicious-rbac", definition, granting("lamps/status", "get")) == []
    version["subresources"] = {"status": {}}
    assert by_rule("suspicious-rbac", definition, granting("lamps/status", "update")) == []


def test_a_resource_name_that_is_nearly_a_known_one():
    def naming(*names):
        definition = crd()
        definition["spec"]["scope"] = "Cluster"
        known = obj("Lamp", "chandelier", namespace="")
        return by_rule("suspicious-rbac", definition, known, granting("lamps", "get", resourceNames=list(names)))

    assert naming("chandeleir") == ["warning suspicious-rbac[resource-name] lamp"]
    assert naming("chandelier") == naming("torch") == naming("chandelier", "chandeleir") == []


def asking(groups, resources, *more, verbs=("get",), labels=None, **entry):
    rules = [{"apiGroups": groups, "resources": resources, "verbs": list(verbs), **entry}, *more]
    return by_rule("suspicious-rbac", crd(), obj("ClusterRole", "lamp", labels=labels, rules=rules))


def test_a_group_loses_its_version():
    for group, meant in (("apps/v1", "apps"), ("v1", "")):
        assert asking([group], ["*"]) == ["warning suspicious-rbac[group] lamp"]
        assert f'"{meant}"' in said("suspicious-rbac", "remedy")[0]
    assert asking(["v1", ""], ["*"]) == []


def test_a_rule_for_all_groups_may_name_any_resource():
    assert asking(["*"], ["gadget"]) == []


def test_a_good_resource_hides_no_later_one():
    assert asking([""], ["pods", "secret"]) == ["warning suspicious-rbac[resource] lamp"]


def test_a_singular_in_an_unknown_group():
    assert asking(["other.example.com"], ["gadget"]) == ["warning suspicious-rbac[resource] lamp"]
    assert asking(["other.example.com"], ["gadget", "gadgets"]) == []


def test_names_of_namespaced_objects_are_not_judged():
    assert asking([""], ["namespaces"], resourceNames=["openshift-lamps"]) == [
        "warning suspicious-rbac[resource-name] lamp"
    ]
    assert asking([""], ["namespaces"], resourceNames=[NS, ""]) == []
    assert asking(["other.example.com"], ["gadgets"], resourceNames=["a"]) == []
    assert (
        by_rule(
            "suspicious-rbac",
            account(namespace=""),
            granting("serviceaccounts", "get", apiGroups=[""], resourceNames=["lamps"]),
        )
        == []
    )


def test_a_name_that_exists_beside_one_that_is_nearly_alike():
    assert (
        by_rule(
            "suspicious-rbac",
            namespace(name=NS + "s"),
            granting("namespaces", "get", apiGroups=[""], resourceNames=[NS]),
        )
        == []
    )


def test_a_reader_may_read_and_ask_for_reviews():
    assert asking([""], ["pods"], labels=READERS) == []
    assert asking(["authorization.k8s.io"], ["subjectaccessreviews"], verbs=["create"], labels=READERS) == []


def test_a_common_name_may_be_in_an_operators_own_group_too():
    assert asking(["lamp.example.com"], ["networkpolicies"]) == ["warning suspicious-rbac[wrong-group] lamp"]
    assert in_component_alone("suspicious-rbac", crd(), granting("consoles", "get")) == []
    assert asking(["apps"], ["rolebindings"]) == ["warning suspicious-rbac[wrong-group] lamp"]


def test_a_doubled_s():
    assert asking(["lamp.example.com"], ["lampss"]) == ["warning suspicious-rbac[resource] lamp"]
    assert asking(["lamp.example.com"], ["lampsx", "glass"]) == ["warning suspicious-rbac[resource] lamp"]
    assert ['"lampsxes"' in remedy for remedy in said("suspicious-rbac", "remedy")] == [True]


def test_a_short_near_miss_counts_only_in_a_built_in_group():
    assert asking([""], ["secrts"]) == ["warning suspicious-rbac[resource] lamp"]
    assert asking(["lamp.example.com"], ["lumps"]) == []


def test_another_rule_makes_up_for_a_wrong_group_only_if_it_has_the_resource():
    assert asking([""], ["deployments"], {"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["get"]}) == []
    assert asking([""], ["deployments"], {"apiGroups": ["apps"], "resources": ["daemonsets"], "verbs": ["get"]}) == [
        "warning suspicious-rbac[wrong-group] lamp"
    ]
