"""The rule `reconcile-fight`."""

import json

from helpers import cli, coded, crd, deployment, in_component, in_payload, namespace, obj
from samples import INJECTED, by_rule, in_component_alone, lamp, policy, said, webhook


def test_a_fight_over_a_bundle():
    found = in_payload([obj("ConfigMap", "c", {"service.beta.openshift.io/inject-cabundle": "true"}, data={"a": "b"})])
    assert found == ["warning reconcile-fight[other-controller] c"]


def priority(**more):
    return obj("PriorityClass", "lamp", api="scheduling.k8s.io/v1", namespace="", value=5, **more)


def test_a_default_that_is_left_out():
    found = by_rule("reconcile-fight", priority())
    assert found == ["note reconcile-fight[default] lamp"]


def test_the_default_written_out():
    found = by_rule("reconcile-fight", priority(preemptionPolicy="PreemptLowerPriority"))
    assert found == []


def test_two_ports_with_no_name():
    found = by_rule("reconcile-fight", deployment(container={"ports": [{"containerPort": 80}, {"containerPort": 81}]}))
    assert found == ["warning reconcile-fight[overwritten] lamp-operator"]


def test_the_fixes_write_out_a_default_and_remove_an_empty_value():
    priority = obj("PriorityClass", "high", api="scheduling.k8s.io/v1", namespace="", value=1, globalDefault=False)
    before = in_component(["".join(f"{key}: {json.dumps(value)}\n" for key, value in priority.items())])
    assert before == ["note reconcile-fight[default] high", "note reconcile-fight[not-stored] high"]
    cli("manifests", "--release", "4.20", "--fix")
    assert coded("manifests", "--release", "4.20") == []


TRUSTED = {"config.openshift.io/inject-trusted-cabundle": "true"}


FIGHT = "warning reconcile-fight[other-controller]"


def fights(manifest, release="4.20"):
    return any(found.startswith(FIGHT) for found in by_rule("reconcile-fight", manifest, release=release))


def test_the_trusted_bundle_is_contested_only_if_both_write_it():
    assert fights(obj("ConfigMap", "a", labels=TRUSTED, data={"ca-bundle.crt": "a"}))
    assert not fights(obj("ConfigMap", "a", labels=TRUSTED, data={"other": "a"}))
    assert not fights(obj("ConfigMap", "a", data={"ca-bundle.crt": "a"}))


def test_the_service_ca_writes_to_webhooks_and_to_crds_that_have_one():
    converted = crd(INJECTED)
    converted["spec"]["conversion"] = {"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"]}}
    assert fights(webhook(), "4.12") and fights(converted, "4.12")
    assert not fights(webhook({}), "4.12") and not fights(crd(INJECTED), "4.12")
    assert not fights(lamp(INJECTED, spec=converted["spec"]), "4.12")


def test_a_later_cvo_keeps_the_bundle_of_the_kinds_that_it_knows():
    assert not fights(webhook(), "5.0")
    assert fights(obj("APIService", "v1.a", INJECTED, api="apiregistration.k8s.io/v1", namespace="", spec={}), "5.0")


def test_a_later_cvo_keeps_aggregated_rules():
    rule = {"aggregationRule": {"clusterRoleSelectors": [{"matchLabels": {"a": "b"}}]}}
    assert fights(obj("ClusterRole", "a", **rule), "4.12")
    assert not fights(obj("ClusterRole", "a", **rule), "5.0")
    assert not fights(obj("ClusterRole", "a"), "4.12") and not fights(obj("Role", "a", **rule), "4.12")


def test_a_contested_object_draws_one_finding():
    assert by_rule("reconcile-fight", webhook(), release="4.12") == ["warning reconcile-fight[other-controller] guard"]


def test_a_components_own_crd_is_proof_of_a_default():
    definition = crd(None, {"properties": {"watts": {"type": "integer", "default": 1}, "a": {"type": "string"}}})
    assert in_component_alone("reconcile-fight", namespace(), definition, lamp(spec={"a": "b"})) == [
        "note reconcile-fight[default] desk"
    ]
    assert said("reconcile-fight", "evidence", "manifests") == ["files"]


def test_only_an_empty_field_beside_another_is_removed_by_the_fix():
    for spec, is_fixable in (
        ({"podSelector": {}, "policyTypes": ["Ingress"], "ingress": []}, True),
        ({"podSelector": {"matchLabels": {}}, "policyTypes": ["Ingress"]}, False),
    ):
        assert in_component_alone("reconcile-fight", namespace(), obj("NetworkPolicy", "a", spec=spec)) == [
            "note reconcile-fight[not-stored] a"
        ]
        assert bool(said("reconcile-fight", "fix", "manifests")[0]) == is_fixable


def test_equal_items_of_a_list_are_not_overwritten():
    assert by_rule("reconcile-fight", policy("a", egress=[{"ports": [{"port": 1, "protocol": "TCP"}]}] * 2)) == []
    assert by_rule("reconcile-fight", policy("a", egress=[{"ports": [{"port": 1}]}] * 2)) == [
        "note reconcile-fight[default] a"
    ]
