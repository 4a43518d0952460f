"""--cluster, and a ClusterVersion under --overrides."""

import json

import pytest

from helpers import BOTH, CAPABILITY, NS, brief, cli, in_payload, namespace, obj, refusal, write, write_payload
from samples import CONSOLE, NO_PROFILE, PREVIEW, account


def version(installed=True, enabled=("Ingress",), **spec):
    status = {"capabilities": {"enabledCapabilities": list(enabled)}, "desired": {"version": "4.20.0"}}
    status["history"] = [{"state": "Completed" if installed else "Partial"}]
    return {"kind": "ClusterVersion", "spec": spec, "status": status}


def planned(cluster, release="4.20"):
    manifests = [
        namespace(BOTH),
        account(CONSOLE, "console"),
        account(PREVIEW, "preview"),
        account(BOTH | NO_PROFILE, "hosted"),
        account({CAPABILITY: "OperatorLifecycleManagerV1"}, "olm"),
    ]
    plan = json.loads(cli("plan", write_payload("p", manifests, release), "--cluster", cluster, "--format", "json").out)
    return [manifest["name"] for manifest in plan["manifests"][1:]]


GATE = {"kind": "FeatureGate", "spec": {"featureSet": "TechPreviewNoUpgrade"}}
GATHERED = "gather/image-sha256/cluster-scoped-resources/config.openshift.io/"
UNMANAGED = [{"group": "", "kind": "Namespace", "namespace": "", "name": NS, "unmanaged": True}]


def test_the_status_beats_the_spec():
    write(".", {"c/v.yaml": version(enabled=["Console"], capabilities={"baselineCapabilitySet": "None"})})
    assert planned("c/v.yaml") == ["console"]


def test_an_update_brings_the_new_capabilities_of_the_baseline():
    old = version()
    old["status"]["desired"]["version"] = "4.17.3"
    assert planned(write("c", {"v.yaml": old}), "4.18") == ["olm"]


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({"c/v.yaml": [version(), GATE]}, "c/v.yaml"),
        ({"c/v.yaml": {"kind": "List", "items": [GATE, version()]}}, "c/v.yaml"),
        ({"c/v.yaml": version(), "c/g.json": GATE}, "c/v.yaml"),
        ({"c/v.yaml": version(), "c/g.json": GATE}, "c"),
        (
            {
                GATHERED + "clusterversions/version.yaml": version(),
                GATHERED + "featuregates.yaml": {"kind": "FeatureGateList", "items": [GATE]},
            },
            "gather",
        ),
    ],
)
def test_where_the_feature_gate_may_be(files, path):
    write(".", files)
    assert planned(path) == ["preview"]


def test_a_hosted_cluster():
    external = {"kind": "Infrastructure", "status": {"controlPlaneTopology": "External"}}
    assert planned(write("c", {"v.yaml": [version(), external]})) == ["hosted"]


@pytest.mark.parametrize("installed", [True, False])
def test_what_a_cluster_already_has_is_not_judged_as_an_install(installed):
    found = in_payload(
        [account()], "4.20", "--cluster", write("c", {"v.yaml": version(installed, overrides=UNMANAGED)})
    )
    assert found == ([] if installed else [f"error override-collision[hard-need] {NS}"])


def test_only_what_concerns_the_cluster():
    manifests = [namespace(), obj("ConfigMap", "a", CONSOLE, data={"a": 1})]
    outcome = cli(write_payload("p", manifests), "--cluster", write("c", {"v.yaml": version()}))
    assert outcome.code == 0 and "1 about other clusters" in outcome.out
    assert cli("p", "--cluster", write("c", {"v.yaml": version(enabled=["Console"])})).code == 1


def test_overrides_are_judged_with_their_own_capabilities():
    write("c", {"v.yaml": version(overrides=UNMANAGED)})
    assert brief(write_payload("p", [namespace(CONSOLE), account(CONSOLE)]), "--overrides", "c/v.yaml") == []


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        (version(overides=[]), 'did you mean "overrides"'),
        (version(baselineCapabilitySet="None"), "belongs under spec.capabilities"),
        ({"baseDomain": "a", "featureset": "x"}, 'did you mean "featureSet"'),
        ({"capabilities": {"baselineCapabilitySet": "None"}}, "Ingress is required"),
        (
            {"platform": {"aws": {}}, "capabilities": {"baselineCapabilitySet": "v4.11"}},
            "aws requires the capability CloudCredential",
        ),
    ],
)
def test_settings_that_do_nothing_or_would_be_refused(content, notice):
    assert notice in cli(write_payload("p", [namespace()]), "--cluster", write("c", {"v.yaml": content}) / "v.yaml").err


def test_a_directory_that_describes_no_cluster():
    assert "holds no ClusterVersion" in refusal(write_payload("p", [namespace()]), "--cluster", "p")
