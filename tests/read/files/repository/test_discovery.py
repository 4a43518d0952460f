"""What a bare run lints."""

import pytest

from helpers import NS, brief, cli, commit_all, findings, image_references, namespace, refusal, summary, write
from samples import NO_PROFILE, account

LABEL = "\nLABEL io.openshift.release.operator true"
FILES = {"manifests/0.yaml": namespace(name="operand"), "install/0.yaml": namespace(NO_PROFILE)}


def test_the_labelled_dockerfile_decides_and_is_named():
    write(
        ".",
        FILES
        | {
            "Dockerfile": "FROM x\nCOPY manifests /manifests",
            "images/a/Containerfile": "",
            "Dockerfile.b": "FROM x\nCOPY install /manifests" + LABEL,
        },
    )
    assert brief() == [f"error missing-profile {NS}"]
    assert "as Dockerfile.b ships it" in cli().out and summary()["dockerfile"] == "Dockerfile.b"


def test_a_second_image_is_mentioned():
    write(
        ".",
        FILES
        | {
            f"Dockerfile{end}": f"FROM x\nCOPY {name} /manifests{LABEL}"
            for end, name in (("", "manifests"), (".ocp", "install"))
        },
    )
    assert "Dockerfile ships other files than Dockerfile.ocp" in cli().err


def test_from_a_subdirectory(monkeypatch):
    write(".", FILES | {"Dockerfile": "FROM x\nCOPY install /manifests", "pkg/a.go": ""})
    commit_all()
    monkeypatch.chdir("pkg")
    assert [finding["path"] for finding in findings()] == ["../install/0.yaml"]


def test_only_image_references():
    write("manifests", {"image-references": image_references()})
    assert findings() == []


def test_manifests_that_no_cvo_reads_are_passed_over():
    unlabelled = {
        "Dockerfile": "FROM x\nLABEL a=b\nCOPY manifests /manifests",
        "manifests/0.yaml": namespace(NO_PROFILE),
    }
    write(".", unlabelled)
    assert "lacks the label" in refusal()
    write(".", {"assets/0.yaml": namespace()})
    assert "lacks the label" in cli().err and summary()["objects"] == 0


@pytest.mark.parametrize("sign", [{"manifests/0000_50_a_1.yaml": account(NO_PROFILE)}, {"manifests/1.yaml": account()}])
def test_the_files_may_show_that_a_build_adds_the_label(sign):
    write(
        ".",
        {"Dockerfile": "FROM x\nLABEL a=b\nCOPY manifests /manifests", "manifests/0.yaml": namespace(NO_PROFILE)}
        | sign,
    )
    assert summary()["objects"] == 2


def test_the_usual_directory_of_a_project_whose_images_are_not_for_the_cvo():
    write(".", {"openshift/a.Dockerfile": "FROM x\nLABEL a=b", "manifests/0.yaml": namespace(NO_PROFILE)})
    assert "so manifests/ is not checked" in refusal()
    write(".", {"Dockerfile": "FROM x" + LABEL})
    assert summary()["objects"] == 1


def test_a_bundle_in_a_channels_directory():
    write(".", {"manifests/art.yaml": "a: b", "manifests/stable/manifests/a.clusterserviceversion.yaml": "a: b"})
    assert summary()["mode"] == "bundle"
