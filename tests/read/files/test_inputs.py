"""Which files are read, and under what names."""

import json

from helpers import brief, cli, crd, namespace, obj, refusal, write
from samples import CONSOLE, OPERATOR


def test_files_are_ordered_by_the_names_that_oc_gives_them():
    write("a", {"20.yaml": namespace(), "30.yaml": obj("Secret", "late", type="Opaque")})
    write("b", {"10.yaml": obj("Secret", "early", type="Opaque"), "30.yaml": obj("Secret", "twin", type="Opaque")})
    assert brief("a", "b") == ["error dependency-order early"]
    plan = json.loads(cli("plan", "a", "b", "--component", "lamp", "--format", "json").out)
    assert [m["file"] for m in plan["manifests"]] == [f"0000_50_lamp_{n}.yaml" for n in ("10", "20", "30", "30_2")]


def test_a_file_argument_has_its_siblings_as_context():
    write("m", OPERATOR | {"00.yaml": namespace(CONSOLE)})
    assert brief("m/11.yaml") == ["error missing-capability account-1"]
    assert len(brief("m/00.yaml")) == 4


def test_config_paths_exclude_and_rename():
    write("manifests", {"10.yaml": namespace(), "20.yaml": obj("Lamp", "desk"), "draft.yaml": "a: ["})
    write("vendor/api", {"lamps.crd.yaml": crd()})
    config = "paths:\n- {path: manifests, exclude: ['draft*']}\n- {path: 'vendor/*/lamps*'%s}\n"
    write(".", {".payload-lint.yaml": config % ""})
    assert brief() == brief("manifests") == ["error dependency-order desk"]
    assert "leave it out" in refusal("manifests/draft.yaml")
    write(".", {".payload-lint.yaml": config % ", as: 00.yaml"})
    assert brief() == []
