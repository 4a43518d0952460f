"""The rule `missing-dependency`."""

from helpers import GONE, binding, crd, deployment, in_payload, write
from pull_requests import MOVED, SINCE, drop_crd, lamp_repository, serious
from samples import account, broken, by_rule, cluster_binding, lamp, role


def test_a_crd_of_another_major():
    found = in_payload([crd({"release.openshift.io/major-version": "4"}), lamp()], "5.0")
    assert found == ["error missing-dependency[api] desk"]


def test_a_tombstone_needs_no_namespace():
    found = in_payload([account(GONE, namespace="nowhere")])
    assert found == []


def test_one_absent_namespace_is_one_finding():
    found = in_payload([account(name="a", namespace="x"), account(name="b", namespace="x")])
    assert found == ["error missing-dependency[namespace] a"]


def test_a_release_that_is_newer_than_our_facts_may_have_it_by_itself():
    assert by_rule("missing-dependency", account(namespace="gone"), release="5.9") == [
        "warning missing-dependency[namespace] lamp"
    ]


def test_a_kind_may_be_in_a_file_that_does_not_load_and_only_if_it_is_named_there():
    assert by_rule("missing-dependency", lamp(), broken("CustomResourceDefinition", "Lamp")) == []
    assert by_rule("missing-dependency", lamp(), broken("CustomResourceDefinition", "Bulb")) == [
        "error missing-dependency[api] desk"
    ]


def test_a_need_that_refuses_nothing_is_not_reported():
    assert by_rule("missing-dependency", deployment(pod={"serviceAccountName": "nobody"})) == []
    assert by_rule("missing-dependency", binding(role="nothing")) == []


def test_a_role_that_still_names_a_dropped_crd_is_told_so_and_not_that_its_group_is_wrong():
    sibling = crd()
    sibling["metadata"]["name"] = "lamp2s.lamp.example.com"
    sibling["spec"]["names"] = {"kind": "Lamp2", "plural": "lamp2s"}
    namesake = crd()
    namesake["metadata"]["name"] = "lamps.street.example.com"
    namesake["spec"]["group"] = "street.example.com"
    grant = [role((["lamp.example.com"], ["lamps"]), name="reader"), cluster_binding(role="reader", name="reader")]
    lamp_repository(own=[grant, sibling, namesake])
    drop_crd()
    assert serious(*SINCE) == ["warning missing-dependency[still-named] reader"]
    write(".", {".payload-lint.yaml": MOVED})
    assert serious(*SINCE) == serious("--release", "4.20", "--since", "HEAD") == []
