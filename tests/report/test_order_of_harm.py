"""The worst comes first, the last lines name what blocks, and one cause in one file is one finding."""

import pytest

from helpers import NS, cli, findings, namespace, obj, write, write_payload
from samples import CONSOLE, NO_PROFILE, account, working

MIXED = {
    "0000_10_lamp_0.yaml": [namespace(CONSOLE), obj("ClusterRole", "stray", namespace=NS)],
    "0000_20_lamp_0.yaml": obj("ClusterRole", "odd", colour="amber"),
    "0000_30_lamp_0.yaml": obj("ClusterRole", "nowhere", NO_PROFILE),
    "0000_40_shade_0.yaml": [account(name="one"), account(name="two")],
}


def test_blocking_errors_lead_and_notes_come_last():
    rules = [finding["rule"] for finding in findings(write_payload("p", MIXED))]
    assert rules == ["missing-capability", "missing-profile", "unknown-field", "namespace-scope"]
    text = cli("p").out
    assert sorted(rules, key=lambda rule: text.index(f"[{rule}]")) == rules


@pytest.mark.parametrize(("flags", "stream"), [((), "out"), (("--format", "json"), "err")])
def test_the_last_lines_name_each_blocker_and_its_owner(flags, stream):
    files = MIXED | {"0000_50_bulb_0.yaml": account(name="three")}
    lines = getattr(cli(write_payload("p", files), *flags), stream).splitlines()
    assert lines[-3:-1] == [
        'Blocks installs and updates: ServiceAccount "one" and ServiceAccount "two", owned by shade'
        " (missing-capability).",
        'Blocks installs and updates: ServiceAccount "three", owned by bulb (missing-capability).',
    ]


def test_a_file_that_does_not_load_is_named_as_the_blocker():
    assert "Blocks installs and updates: 01.yaml (unloadable)." in cli(write("manifests", [namespace(), "a: ["])).out


def test_errors_with_one_cause_merge_within_a_file_only():
    roles = [obj("ClusterRole", f"role-{number}", NO_PROFILE) for number in range(3)]
    first, second = findings(write_payload("p", [roles[:2], roles[2]]))
    assert [place["object"]["name"] for place in (first, *first["related"])] == ["role-0", "role-1"]
    assert second["object"]["name"] == "role-2"


def test_errors_with_two_causes_in_one_file_stay_apart():
    namespaces = [namespace(CONSOLE), namespace(CONSOLE, name="openshift-shade")]
    accounts = [account(), account(namespace="openshift-shade")]
    assert len(findings(write_payload("p", [namespaces, accounts]))) == 2


def test_two_missing_objects_of_one_operator_stay_apart():
    settings = [obj("ConfigMap", name, CONSOLE, data={"a": "b"}) for name in ("one", "two")]
    manifests = working(*settings)
    volumes = [{"name": name, "configMap": {"name": name}} for name in ("one", "two")]
    pod = manifests[-2]["spec"]["template"]["spec"]
    pod["volumes"] = volumes
    pod["containers"][0]["volumeMounts"] = [{"name": name, "mountPath": f"/{name}"} for name in ("one", "two")]
    assert [finding["severity"] for finding in findings(write_payload("p", manifests))] == ["error", "error"]


def test_a_merged_error_keeps_what_is_listed_under_each_part():
    accounts = [account(NO_PROFILE, name, colour="amber") for name in ("one", "two")]
    (finding,) = findings(write_payload("p", [namespace(), accounts]))
    assert sum("if it were applied" in place["message"] for place in finding["related"]) == 2
