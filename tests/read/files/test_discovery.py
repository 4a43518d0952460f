"""What a bare run lints."""

from helpers import NS, brief, cli, commit_all, findings, image_references, namespace, summary, write
from samples import NO_PROFILE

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
