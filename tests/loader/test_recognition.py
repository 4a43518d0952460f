"""Which component some files are, even when most of their objects are renamed."""

import os
from pathlib import Path

import pytest

from helpers import IMAGE, cli, commit_all, deployment, findings, git, image_references, namespace, obj, summary, write
from pull_requests import INDEX, SINCE, lamp_repository, replace_in

SETTINGS = [obj("ConfigMap", f"settings-{number}", data={"a": "b"}) for number in range(9)]


def rename_everything():
    for path in (*Path("manifests").iterdir(), *Path("vendor").iterdir()):
        path.write_text(path.read_text().replace("lamp", "kettle"))


def recognised(*flags):
    return summary(*INDEX, *flags)["component"]


def test_by_the_base():
    lamp_repository()
    rename_everything()
    assert (recognised(), summary(*SINCE)["component"]) == (None, "lamp")
    assert "No update was judged, as the component is not recognised" in cli(*INDEX).out


@pytest.mark.parametrize("flags", [(), ("--previous", "release-4.19")])
def test_by_the_last_release_whose_objects_then_need_tombstones(flags):
    lamp_repository()
    git("branch", "release-4.19")
    rename_everything()
    commit_all()
    assert recognised(*flags) == "lamp"
    dropped = [finding["message"] for finding in findings(*INDEX, *flags, "--select", "missing-tombstone")]
    assert len(dropped) == 7 and 'Namespace "openshift-lamp" no longer ships, and has no tombstone' in dropped


def test_by_its_cluster_operator():
    lamp_repository(own=SETTINGS)
    status = Path("manifests/9_status.yaml").read_text()
    rename_everything()
    write("manifests", {"9_status.yaml": status})
    assert recognised() == "lamp"


@pytest.mark.parametrize("more", [[], [{"name": "shade", "from": {"kind": "DockerImage", "name": "example.com/b"}}]])
def test_by_its_image(more):
    lamp_repository(others=[namespace(name="shade")])
    rename_everything()
    references = image_references()
    references["spec"]["tags"][:0] = more
    write("manifests", {"image-references": references})
    replace_in("manifests/1_operator.yaml", "example.com/kettle", IMAGE)
    assert recognised() == "lamp"


def test_not_by_the_image_of_a_sidecar():
    lamp_repository()
    rename_everything()
    references = image_references()
    references["spec"]["tags"].append({"name": "kettle", "from": {"kind": "DockerImage", "name": "example.com/b"}})
    containers = [{"name": "a", "image": "example.com/b"}, {"name": "b", "image": IMAGE}]
    operator = deployment(name="kettle", namespace="default", pod={"containers": containers})
    write("manifests", {"image-references": references, "1_operator.yaml": operator})
    assert recognised() is None


def test_by_the_name_of_its_repository(monkeypatch):
    os.mkdir("checkout")
    monkeypatch.chdir("checkout")
    lamp_repository()
    rename_everything()
    git("remote", "add", "origin", "https://example.com/lamps/lamp.git")
    assert recognised() == "lamp"
    git("remote", "remove", "origin")
    os.rename("../checkout", "../lamp")
    assert recognised() == "lamp"


def test_a_new_component_that_shares_an_object_does_not_take_anothers_place():
    lamp_repository(others=[obj("Lamp", "desk")])
    write(
        "new", {"Dockerfile": "FROM base\nCOPY manifests /manifests\n", "manifests/a.yaml": [namespace(), SETTINGS[0]]}
    )
    write("new", {".payload-lint.yaml": "paths: [manifests]"})
    assert findings(*INDEX, "--config", "new/.payload-lint.yaml", "--select", "needs") == []


def test_the_repositorys_name_overrules_neither_the_objects_nor_the_user():
    lamp_repository(others=[obj("Secret", "shade", type="Opaque")])
    git("remote", "add", "origin", "https://example.com/lamps/shade.git")
    write("part", [namespace()])
    assert summary("part", *INDEX)["component"] == "lamp"
    write("part", [SETTINGS[0]])
    assert summary("part", *INDEX)["not_judged"] and not summary("part", *INDEX, "--component", "new")["not_judged"]


def test_an_unrecognised_component_says_what_was_not_judged():
    lamp_repository(own=SETTINGS)
    kettles = [obj("Secret", f"kettle-{number}", type="Opaque") for number in range(9)]
    write("old", [SETTINGS[0], *kettles])
    write("new", kettles)
    (sentence,) = summary("new", *INDEX, "--previous", "old")["not_judged"]
    assert sentence == "the removal of 1 object, as the component is not recognised; give --component"
    assert summary("new", *INDEX, "--previous", "new")["not_judged"] == []
