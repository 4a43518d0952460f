"""A finding's link and its SARIF fingerprint stay its own, and SARIF stays within what GitHub takes."""

import json
import shutil

import pytest

from helpers import BOTH, HOSTED, INCLUDE, cli, deployment, namespace, obj, write, write_payload
from payload_lint.report import sarif
from samples import BROKEN, NO_PROFILE


def fingerprints(files):
    for directory in ("manifests", "assets"):
        shutil.rmtree(directory, ignore_errors=True)
    write(".", {"manifests/00.yaml": namespace(BOTH), **files})
    results = json.loads(cli("--select", "unknown-field", "--format", "sarif").out)["runs"][0]["results"]
    return [result["partialFingerprints"]["payloadLint/v1"] for result in results]


def role(fault, notes=None):
    return obj("ClusterRole", "lamp", notes, **fault)


def hosted_role(fault):
    return role(fault, NO_PROFILE | {INCLUDE + HOSTED: "true"})


def containers(first, second):
    return deployment(pod={"containers": [{"name": "one", **first}, {"name": "two", **second}]})


@pytest.mark.parametrize(
    "files",
    [
        lambda first, second: {"assets/aws/role.yaml": role(first), "assets/gcp/role.yaml": role(second)},
        lambda first, second: {"manifests/01.yaml": role(first), "manifests/02.yaml": hosted_role(second)},
        lambda first, second: {"assets/roles.yaml": [role(first), hosted_role(second)]},
        lambda first, second: {"manifests/01.yaml": containers(first, second)},
    ],
    ids=["operands", "variants", "documents", "containers"],
)
def test_mending_a_like_finding_moves_no_fingerprint(files):
    fault = {"colour": "amber"}
    both = fingerprints(files(fault, fault))
    assert len(set(both)) == 2
    assert both == fingerprints(files(fault, {})) + fingerprints(files({}, fault))


def test_a_fingerprint_survives_a_new_name_of_the_only_file_with_the_object():
    faulty = role({"colour": "amber"})
    assert fingerprints({"manifests/01.yaml": faulty}) == fingerprints({"manifests/07.yaml": faulty}) != []


def test_sarif_keeps_the_worst_and_says_that_it_was_cut(monkeypatch):
    write_payload("p", [role({"colour": "amber"}), *BROKEN])
    assert "only the worst" not in "".join(cli("p", "--format", "sarif")[1:])
    monkeypatch.setattr(sarif, "MOST_RESULTS", 1)
    outcome = cli("p", "--format", "sarif")
    (run,) = json.loads(outcome.out)["runs"]
    (notification,) = run["invocations"][0]["toolExecutionNotifications"]
    assert [result["ruleId"] for result in run["results"]] == ["missing-capability"]
    assert "worst 1 of 2" in notification["message"]["text"] and "worst 1 of 2" in outcome.err


def test_a_result_has_no_more_locations_than_github_takes():
    write_payload("p", [[obj("ClusterRole", f"role-{number}", NO_PROFILE) for number in range(1100)]])
    (result,) = json.loads(cli("p", "--format", "sarif").out)["runs"][0]["results"]
    assert len(result["locations"]) + len(result["relatedLocations"]) == 1000
