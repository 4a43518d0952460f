"""The rule `missing-operator`."""

import pytest

from helpers import (
    BOTH,
    FEATURE_GATE,
    GONE,
    cli,
    cluster_operator,
    coded,
    findings,
    image_references,
    in_component,
    namespace,
    obj,
    write,
    write_payload,
)
from samples import CONSOLE, NO_PROFILE, PREVIEW, STATUS, chained, operator, working


def test_a_working_operator():
    found = chained()
    assert found == []


def test_no_deployment():
    found = chained(operator=None)
    assert found == ["error missing-operator[absent] lamp"]


def test_a_tombstone_in_its_place():
    found = chained(operator=operator(GONE))
    assert found == ["error missing-operator[deleted] lamp"]


def test_an_operator_for_previews_only():
    found = chained(operator=operator(PREVIEW))
    assert found == ["error missing-operator[left-out] lamp"]


def test_variants_that_cover_every_cluster():
    found = chained(
        operator(CONSOLE | {FEATURE_GATE: "A"}),
        operator=operator(CONSOLE | {FEATURE_GATE: "-A"}),
        status=cluster_operator(CONSOLE, "4.20.0"),
        release="4.22",
    )
    assert found == []


def test_no_replicas():
    found = chained(operator=operator(spec={"replicas": 0}))
    assert found == ["error missing-operator[no-pods] lamp-operator"]


def test_a_status_for_hosted_clusters_too():
    found = chained(status=cluster_operator(BOTH, "4.20.0"))
    assert found == ["warning missing-operator[hosted] lamp"]


def test_a_status_that_hypershift_reports():
    found = chained(status=STATUS | {"metadata": obj("ClusterOperator", "dns", BOTH)["metadata"]})
    assert found == []


def test_a_lone_component_may_not_be_the_operators_own():
    found = in_component([cluster_operator()])
    assert found == ["warning missing-operator[absent] lamp"]


def test_the_operator_may_ship_from_another_image():
    files = {"0000_10_one_1.yaml": working(status=None)[:1], "0000_10_one_2.yaml": working(namespace=None, status=None)}
    assert coded(write_payload("p", files | {"0000_20_other_1.yaml": STATUS})) == []


def test_it_says_what_never_finishes_and_where():
    (finding,) = findings(write_payload("p", working(operator=operator(CONSOLE))))
    assert finding["effect"].endswith("installs and updates will never finish") and finding["blocks"] == "both"
    assert "Console" not in finding["witness"]["capabilities"]


def test_one_of_several_operators_in_a_component():
    def told(name):
        return operator(name=f"{name}-operator", container={"args": ["--status", f"the-{name}"]})

    statuses = [STATUS | {"metadata": obj("ClusterOperator", f"the-{name}")["metadata"]} for name in ("red", "blue")]
    assert chained(operator=[told("red"), told("blue")], status=statuses) == []
    assert chained(operator=told("red"), status=statuses) == ["error missing-operator[absent] the-blue"]


def test_a_component_that_the_index_knows_or_that_had_its_operator():
    own = {"operator": operator(version="0.0.1-snapshot"), "status": cluster_operator()}
    cli("index", write_payload("p", working()), "--output", "index.json")
    for flags in (("--index", "index.json"), ("--previous", write("old", working(**own)))):
        found = in_component(working(**own | {"operator": None}), "--select", "operator", *flags)
        assert found == ["error missing-operator[absent] lamp"]


def test_an_operator_with_no_profile_is_one_cause_and_blocks():
    (finding,) = findings(write_payload("p", working(operator=operator(NO_PROFILE))))
    assert (finding["rule"], finding["blocks"]) == ("missing-profile", "both")


@pytest.mark.parametrize("flags", [(), ("--select", "missing-capability")])
@pytest.mark.parametrize("part", ["namespace", "operator"])
def test_gating_an_operator_gates_its_status(part, flags):
    parts = {
        "operator": operator(CONSOLE if part == "operator" else None, version="0.0.1-snapshot"),
        "status": cluster_operator(),
    }
    write("manifests", working(namespace=namespace(CONSOLE if part == "namespace" or flags else None), **parts))
    write("manifests", {"image-references": image_references()})
    cli("--release", "4.20", "--fix", "--unsafe-fixes", *flags)
    assert coded("--release", "4.20") == (
        [] if part == "namespace" or not flags else ["error missing-operator[left-out] lamp"]
    )
