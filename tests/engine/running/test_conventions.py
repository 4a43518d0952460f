"""The conventions under --since."""

import pytest

from helpers import coded, commit_all, deployment, findings, image_references, namespace, write
from samples import relabelled


def new_container(*flags, **config):
    """The rules that speak of a change which adds a Deployment beside an old one."""
    write(".", {".payload-lint.yaml": config, "manifests/00.yaml": [namespace(), deployment(name="old")]})
    write("manifests", {"image-references": image_references()})
    commit_all()
    write("manifests", {"01.yaml": relabelled(deployment(name="new"), app="new")})
    return findings("manifests", "--release", "4.20", *flags)


def test_conventions_run_for_what_is_new():
    found = new_container("--since", "HEAD")
    assert {(finding["severity"], finding["object"]["name"]) for finding in found} == {("note", "new")}
    assert "priority-class" in {finding["rule"] for finding in found}


def test_so_do_the_conventions_among_the_branches_of_default_rules():
    write("manifests", [namespace(), deployment()])
    commit_all()
    write("manifests", [namespace(), deployment(spec={"replicas": 2})])
    assert "note disruption-budget[absent] lamp-operator" in coded("manifests", "--since", "HEAD")
    assert coded("manifests", "--since", "HEAD", "--ignore", "convention") == []


@pytest.mark.parametrize(
    ("flags", "config"),
    [
        ([], {}),
        (["--since", "HEAD", "--select", "default"], {}),
        (["--since", "HEAD"], {"select": ["default"]}),
        (["--since", "HEAD"], {"rules": {"convention": "off"}}),
    ],
)
def test_conventions_stay_off(flags, config):
    assert new_container(*flags, **config) == []


def test_one_convention_is_turned_off():
    found = {finding["rule"] for finding in new_container("--since", "HEAD", rules={"priority-class": "off"})}
    assert "required-scc" in found and "priority-class" not in found


def test_turning_the_family_off_turns_those_branches_off_too():
    write(".", {".payload-lint.yaml": {"rules": {"convention": "off"}}, "manifests/00.yaml": namespace()})
    commit_all()
    write("manifests", {"01.yaml": deployment(spec={"replicas": 2}), "image-references": image_references()})
    assert coded("manifests", "--since", "HEAD") == coded("manifests", "--since", "HEAD", "--select", "default") == []
