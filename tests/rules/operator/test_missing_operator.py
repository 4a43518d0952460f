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
from samples import (
    CONSOLE,
    HOSTED_ONLY,
    NO_PROFILE,
    PREVIEW,
    STATUS,
    account,
    chained,
    chained_alone,
    in_component_alone,
    operator,
    said,
    working,
)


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
    assert finding["effect"] == "nothing will report the ClusterOperator" and finding["blocks"] == "both"
    assert "Console" not in finding["witness"]["capabilities"]


def test_one_of_several_operators_in_a_component():
    def told(name):
        return operator(name=f"{name}-operator", container={"args": ["--status", f"the-{name}"]})

    statuses = [STATUS | {"metadata": obj("ClusterOperator", f"the-{name}")["metadata"]} for name in ("red", "blue")]
    assert chained(operator=[told("red"), told("blue")], status=statuses, flags=("--select", "operator")) == []
    assert chained(operator=told("red"), status=statuses) == ["error missing-operator[absent] the-blue"]


def test_a_component_that_the_index_knows_or_that_had_its_operator():
    own = {"operator": operator(version="0.0.1-snapshot"), "status": cluster_operator()}
    cli("index", write_payload("p", working()), "--output", "index.json")
    without = working(**own | {"operator": None})
    found = in_component(without, "--select", "operator", "--previous", write("old", working(**own)))
    assert found == ["error missing-operator[absent] lamp"]
    found = in_component(without, "--select", "operator", "--index", "index.json")
    assert found == ["warning missing-operator[absent] lamp"]
    write(".", {".payload-lint.yaml": "paths: [manifests]"})
    found = coded("--release", "4.20", "--select", "operator", "--index", "index.json")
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


def test_a_tombstone_of_another_kind_is_not_that_of_the_operator():
    assert chained_alone("missing-operator", account(GONE, "lamp-operator"), operator=None) == [
        "error missing-operator[absent] lamp"
    ]


def test_a_cluster_operator_with_no_operator_anywhere_is_reported_once():
    status = cluster_operator(BOTH, "4.20.0")
    assert chained_alone("missing-operator", status=status, operator=None) == ["error missing-operator[absent] lamp"]


def test_capabilities_are_offered_as_a_fix_only_if_they_are_the_whole_cause():
    for notes, is_fixable in ((CONSOLE, True), (CONSOLE | PREVIEW, False), (PREVIEW, False), (HOSTED_ONLY, False)):
        assert in_component_alone("missing-operator", *working(operator=operator(notes))) == [
            "error missing-operator[left-out] lamp"
        ]
        assert bool(said("missing-operator", "fix", "manifests")[0]) == is_fixable


def test_another_components_tombstone_is_not_that_of_the_operator():
    files = {
        "0000_50_lamp_1.yaml": working(operator=None),
        "0000_50_bulb_1.yaml": obj("Deployment", "bulb-operator", GONE),
    }
    assert coded(write_payload("p", files), "--select", "missing-operator") == ["error missing-operator[absent] lamp"]
