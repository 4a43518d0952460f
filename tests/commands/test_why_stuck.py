"""`why` and `check` on a cluster that says what it is stuck at."""

import json

import pytest

from helpers import cli, findings, namespace, obj, refusal, write, write_payload
from payload_lint.model.messages import mentions
from samples import CONSOLE, account, working

API = "config.openshift.io/v1"


def condition(kind, status, message):
    return {"type": kind, "status": status, "reason": "Stuck", "message": message}


def gathered(*conditions, version="4.20.3", **status):
    status = {"desired": {"version": version}, "conditions": list(conditions)} | status
    degraded = {"conditions": [condition("Degraded", "True", "the bulb is out")]} if conditions else {}
    files = {
        "version.yaml": obj("ClusterVersion", "version", api=API, status=status),
        "gate.yaml": obj("FeatureGate", "cluster", spec={}),
        "lamp.yaml": obj("ClusterOperator", "lamp", status=degraded),
    }
    return "--cluster", write("gather", files)


FAILING = condition("Failing", "True", "Cluster operator lamp is degraded")


def test_with_no_question_it_starts_from_the_conditions_and_shows_only_what_fails():
    text = cli("why", write_payload("p", working(binding=None)), *gathered(FAILING)).out
    assert text.index("Failing=True") < text.index("the bulb is out") < text.index("FAILS Rights")
    assert "Scheduling" not in text


def test_sound_manifests_and_a_sound_cluster():
    write_payload("p", working())
    assert "The manifests show no cause." in cli("why", "p", *gathered(FAILING)).out
    assert cli("why", "p", *gathered()).out == "The cluster reports no failure.\n"


def test_an_object_that_cannot_be_applied():
    failing = condition("Failing", "True", 'Could not update serviceaccount "nowhere/far" (3 of 9)')
    text = cli("why", write_payload("p", working(account(name="far", namespace="nowhere"))), *gathered(failing)).out
    assert 'it needs Namespace "nowhere"' in text


def test_a_release_that_never_loaded():
    refused = condition("ReleaseAccepted", "False", "Loading payload failed")
    assert "spec.desiredUpdate" in cli("why", write_payload("p", working()), *gathered(refused)).out


def test_without_a_question_or_a_cluster():
    write("manifests", [namespace()])
    assert "KIND/NAME" in refusal("why")


def test_a_file_stands_for_its_objects():
    write("manifests", [namespace(), account()])
    assert cli("why", "manifests/01.yaml").out == cli("why", "sa/lamp").out


def test_check_leads_with_what_explains_the_failure():
    write_payload("p", working(obj("ClusterRole", "odd", colour="amber"), last=account(name="z", namespace="nowhere")))
    flags = gathered(condition("Failing", "True", 'Could not update serviceaccount "nowhere/z" (3 of 9)'))
    assert [finding["object"]["name"] for finding in findings("p", *flags)] == ["z", "odd"]
    assert cli("p", *flags).out.startswith("The cluster reports Failing=True")


def test_another_release_and_a_second_gate_draw_notices():
    flags = gathered(version="4.21.0")
    write("gather", {"other.yaml": obj("FeatureGate", "cluster", spec={"featureSet": "TechPreviewNoUpgrade"})})
    notices = cli(write_payload("p", [namespace(CONSOLE)]), *flags).err
    assert "the cluster is at 4.21.0" in notices and "several FeatureGates" in notices


def test_an_update_turns_on_the_capability_of_an_object_that_the_cluster_has():
    def planned(name):
        manifests = [namespace({"capability.openshift.io/name": "ImageRegistry"}, name)]
        flags = gathered(version="4.13.9", capabilities={"knownCapabilities": ["Console"]})
        version = json.loads((flags[1] / "version.yaml").read_text())
        write("gather", {"version.yaml": version | {"spec": {"capabilities": {"baselineCapabilitySet": "None"}}}})
        return f'"{name}"' in cli("plan", write_payload("p", manifests, "4.14"), *flags, "--format", "json").out

    assert planned("openshift-image-registry")
    assert not planned("openshift-lamp")


@pytest.mark.parametrize(
    ("message", "names"),
    [
        ("wait has exceeded 40 minutes for these operators: dns, lamp", ["dns", "lamp"]),
        ("Some cluster operators are still updating: dns, lamp", ["dns", "lamp"]),
        ("Cluster operators dns, lamp are not available", ["dns", "lamp"]),
        ("waiting on dns over 30 minutes and lamp over 90 minutes which is longer than expected", ["dns", "lamp"]),
        ("some cluster operators have not yet rolled out", []),
    ],
)
def test_the_names_in_a_message(message, names):
    assert [mention.name for mention in mentions(message)] == names
