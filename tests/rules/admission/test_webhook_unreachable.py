"""The rule `webhook-unreachable`, and webhooks in the order of an install."""

import json
from base64 import b64encode

import pytest

from helpers import GONE, NS, crd, deployment, in_update, obj
from samples import (
    HOSTED_ONLY,
    INJECTED,
    NO_PROFILE,
    broken,
    by_rule,
    in_update_alone,
    lamp,
    matching,
    service,
    webhook,
)

SETTINGS = obj("ConfigMap", "settings", data={"a": "b"})
CHANGED = SETTINGS | {"data": {"a": "c"}}
PORTS = {"spec": {"selector": {"app": "lamp"}, "ports": [{"port": 443}]}}
SERVICE = service({"service.beta.openshift.io/serving-cert-secret-name": "tls"}) | PORTS
SERVER = [SERVICE, deployment()]


def unreachable(*manifests):
    return by_rule("webhook-unreachable", *manifests)


def test_a_service_that_does_not_exist():
    assert by_rule("webhook-unreachable,dangling-reference", *SERVER, webhook(calls="metrcs"), SETTINGS) == [
        "error webhook-unreachable[no-service] guard"
    ]
    assert unreachable(webhook(calls="made-later"), SETTINGS) == ["warning webhook-unreachable[no-service] guard"]


@pytest.mark.parametrize(
    "more",
    [
        {"failurePolicy": "Ignore"},
        {"rules": [matching("secrets")]},
        {"objectSelector": {"matchLabels": {"a": "b"}}},
        {"matchConditions": [{"name": "a", "expression": "request.name != 'settings'"}]},
    ],
)
def test_one_that_the_cvo_need_not_get_through(more):
    assert unreachable(*SERVER, webhook(calls="metrcs", **more), SETTINGS) == []


def test_or_that_comes_after_the_write():
    assert unreachable(*SERVER, SETTINGS, webhook(calls="metrcs")) == []


@pytest.mark.parametrize("late", [0, 1])
def test_a_server_that_comes_too_late(late):
    order = [SERVER[1 - late], webhook(), SETTINGS, SERVER[late]]
    assert by_rule("dependency-order", *order) == ["error dependency-order[install] guard"]
    assert by_rule("dependency-order", webhook(), *SERVER, SETTINGS) == []


def test_and_that_of_a_conversion():
    converted = crd(INJECTED)
    stored = converted["spec"]["versions"][0]
    converted["spec"]["versions"].append(stored | {"name": "v2", "storage": False})
    client = {"service": {"name": "metrics", "namespace": NS}}
    converted["spec"]["conversion"] = {"strategy": "Webhook", "webhook": {"clientConfig": client}}
    found = by_rule("dependency-order", converted, SERVICE, lamp(api="lamp.example.com/v2"), deployment())
    assert found == ["error dependency-order[install] lamps.lamp.example.com"]
    assert by_rule("dependency-order", converted, SERVICE, lamp(), deployment()) == []


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ([obj("Service", "metrics", GONE), deployment(), CHANGED], ["metrics"]),
        ([SERVICE, deployment(GONE), webhook(), CHANGED], ["lamp-operator"]),
        ([SERVICE, deployment(GONE), deployment(name="heir"), webhook(), CHANGED], []),
        ([obj("Service", "metrics", GONE), deployment(), SETTINGS], []),
        ([CHANGED, obj("Service", "metrics", GONE), deployment()], []),
        ([webhook(GONE), obj("Service", "metrics", GONE), deployment(), CHANGED], []),
    ],
)
def test_a_server_that_is_deleted(after, expected):
    found = [one for one in in_update([*SERVER, webhook(), SETTINGS], after) if "webhook-unreachable" in one]
    assert found == [f"error webhook-unreachable[deleted] {name}" for name in expected]


def test_a_webhook_with_no_ca():
    found = ["warning webhook-unreachable[no-ca] guard"]
    real = b64encode(b"-----BEGIN CERTIFICATE-----").decode()
    assert unreachable(SERVICE, webhook(None)) == unreachable(webhook(None, client={"caBundle": "Cg=="})) == found
    assert unreachable(SERVICE, webhook()) == unreachable(SERVICE, webhook(None, client={"caBundle": real})) == []
    assert unreachable(obj("Service", "metrics") | PORTS, webhook(None)) == []


def test_one_that_must_admit_its_own_pods():
    pods = {"rules": [matching("pods")]}
    assert unreachable(*SERVER, webhook(**pods)) == ["warning webhook-unreachable[own-pods] guard"]
    assert unreachable(*SERVER, webhook(namespaceSelector={"matchLabels": {"a": "b"}}, **pods)) == []
    assert unreachable(*SERVER, webhook(failurePolicy="Ignore", **pods)) == []


def test_a_service_may_be_in_a_file_that_does_not_load():
    assert unreachable(webhook(), SETTINGS) == ["warning webhook-unreachable[no-service] guard"]
    assert unreachable(webhook(), SETTINGS, broken("Service", "metrics")) == []


def test_a_write_on_other_clusters_needs_no_service():
    assert unreachable(webhook(INJECTED | HOSTED_ONLY), SETTINGS) == []


def test_a_bundle_that_is_not_base64_is_left_to_others():
    assert unreachable(*SERVER, webhook({}, client={"caBundle": "not base64"})) == []


def test_a_server_on_other_clusters_is_not_blocked():
    hook = webhook(INJECTED | HOSTED_ONLY, rules=[matching("pods")])
    assert unreachable(*SERVER, hook) == []


def test_a_deleted_service_is_reported_as_that_alone():
    old = [webhook(), *SERVER, SETTINGS]
    found = in_update(old, [webhook(), service(GONE), CHANGED])
    assert [one for one in found if "webhook-unreachable" in one] == ["error webhook-unreachable[deleted] metrics"]


def test_a_webhook_that_no_cluster_got_guards_nothing():
    assert (
        in_update_alone(
            "webhook-unreachable", [webhook(INJECTED | NO_PROFILE), *SERVER, SETTINGS], [service(GONE), CHANGED]
        )
        == []
    )


def test_a_conversion_webhook_sees_only_its_own_group():
    converted = converting(INJECTED)
    other = json.loads(json.dumps(crd(version="v2")).replace("lamp.example.com", "other.example.com"))
    assert unreachable(converted, other, lamp(api="other.example.com/v2")) == []


def converting(notes):
    converted = crd(notes)
    client = {"service": {"name": "metrics", "namespace": NS}}
    converted["spec"]["conversion"] = {"strategy": "Webhook", "webhook": {"clientConfig": client}}
    return converted


@pytest.mark.parametrize(
    ("notes", "has_certificate", "levels"),
    [
        (INJECTED, True, []),
        (INJECTED, False, ["warning"]),
        ({"service.beta.openshift.io/inject-cabundle": "false"}, True, ["warning"]),
        ({"cert-manager.io/inject-ca-from": "a/b"}, True, ["warning"]),
        ({"cert-manager.io/inject-ca-from": "a/b", "release.openshift.io/create-only": "true"}, True, []),
        (None, False, ["note"]),
    ],
)
def test_the_ca_of_a_conversion_webhook(notes, has_certificate, levels):
    server = service({"service.beta.openshift.io/serving-cert-secret-name": "tls" if has_certificate else None})
    found = by_rule("webhook-unreachable", server, converting(notes))
    assert found == [f"{level} webhook-unreachable[no-ca] lamps.lamp.example.com" for level in levels]
