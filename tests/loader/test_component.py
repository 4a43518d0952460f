"""Linting one operator's repository: what stands for the rest of the release."""

import json
import os
import shutil

import pytest

from helpers import (
    BOTH,
    CAPABILITY,
    FEATURE_GATE,
    brief,
    cli,
    cluster_operator,
    crd,
    deployment,
    findings,
    image_references,
    namespace,
    obj,
    summary,
    write,
    write_payload,
)
from samples import ACCOUNTS, CONSOLE, OPERATOR

SHIPPED = {f"0000_50_lamp_{name}": content for name, content in OPERATOR.items()}


def test_the_index_knows_the_rest_of_the_release():
    spec = {"secretRef": {"name": "a", "namespace": "default"}}
    write("manifests", [obj("CredentialsRequest", "lamp", namespace="openshift-cloud-credential-operator", spec=spec)])
    assert brief() == ["error missing-capability lamp"]
    assert brief("--release", "4.14") == []


def test_stale_knowledge_breaks_no_build():
    write(
        "install",
        [
            obj("Lamp", "desk", {CAPABILITY: "Lighting"}),
            obj("Secret", "s", {FEATURE_GATE: "BrandNew"}, namespace="default"),
        ],
    )
    write("install", {"a.yaml": obj("Lantern", "new", namespace="default", api="apps/v1")})
    assert {found.split()[0] for found in brief()} == {"warning", "note"}
    assert "error invalid-annotation desk" in brief("--release", "4.20")
    write(".", {".payload-lint.yaml": "declare: {capabilities: [Lighting], feature-gates: [BrandNew]}"})
    assert brief("--select", "inclusion") == []


@pytest.mark.parametrize(
    "content",
    [
        "",
        "# nothing\n",
        "---\n---\napiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n",
        "kind: Namespace\nmetadata: {name: a}\n",
    ],
)
def test_oc_checks_the_first_document(content):
    assert [finding["rule"] for finding in findings(write("m", [content, namespace()]), "--select", "syntax")] == [
        "unloadable"
    ]


@pytest.mark.parametrize(
    ("release", "references", "rules"),
    [("4.18", False, ["image-not-in-references"]), ("4.18", True, []), ("4.19", False, [])],
)
def test_oc_fills_in_versions(release, references, rules):
    write("m", {"a.yaml": cluster_operator(), **({"image-references": image_references()} if references else {})})
    assert [
        f["rule"] for f in findings("m", "--release", release, "--ignore", "unused-image-reference,operator")
    ] == rules


def test_the_cvo_is_made_of_templates():
    text = json.dumps(deployment(namespace="openshift-cluster-version"), indent=1).replace(
        '"example.com/lamp"', '{{.ReleaseImage}}, "imagee": 1'
    )
    write("install", {"0000_00_cluster-version-operator_03.yaml": "# template\n" + text})
    (finding,) = findings("--ignore", "operator")
    line = (["# template", *text.splitlines()])[finding["line"] - 1]
    assert finding["rule"] == "unknown-field" and line[finding["column"] - 1 :].startswith('"imagee"')


@pytest.mark.parametrize("name", ["index.json", "index.json.gz"])
def test_an_own_index_names_the_component_and_notices_a_deleted_namespace(name):
    assert cli("index", write_payload("p", SHIPPED), "--output", name).code == 0
    write("manifests", ACCOUNTS)
    assert (summary("--index", name)["component"], summary("--index", name)["release"]) == ("lamp", "4.20")
    assert "this component no longer ships" in findings("--index", name)[0]["message"]
    assert "nothing known provides" in findings()[0]["message"]


def test_the_index_proves_little_about_a_components_own_crd():
    cli("index", write_payload("p", {"0000_50_lamp_0-crd.yaml": crd()}), "--output", "index.json")
    write("manifests", [obj("Lamp", "desk", BOTH, namespace="default")])
    assert brief("--index", "index.json", "--component", "lamp") == ["warning profile-mismatch desk"]
    assert brief("--index", "index.json", "--component", "shade") == ["error profile-mismatch desk"]


def test_part_of_a_component_keeps_the_rest():
    cli("index", write_payload("p", SHIPPED), "--output", "index.json")
    assert brief(write("extra", {"10.yaml": ACCOUNTS["10.yaml"]}), "--index", "index.json") == []


def test_a_payload_shows_what_a_change_breaks_elsewhere():
    others = {
        "0000_50_other_1.yaml": obj("Secret", "guest", type="Opaque"),
        "0000_50_other_2.yaml": obj("Secret", "old-fault", namespace="", type="Opaque"),
    }
    write_payload("p", SHIPPED | others)
    write("manifests", {"01-renamed.yaml": namespace(), **ACCOUNTS})
    assert brief("--payload", "p") == []
    write(
        "manifests",
        {
            "01-renamed.yaml": namespace(CONSOLE),
            **{n: obj("ServiceAccount", a["metadata"]["name"], CONSOLE) for n, a in ACCOUNTS.items()},
        },
    )
    (finding,) = findings("--payload", "p")
    assert (finding["object"]["name"], finding["component"]) == ("guest", "other")
    write("p", {"0000_50_lamp_00.yaml": namespace(CONSOLE)})  # now the fault is no longer the change's
    assert brief("--payload", "p") == []
    write("p", SHIPPED)
    assert brief("p", "--only-component", "other") == ["error namespace-scope old-fault"]
    assert brief("p", "--only-component", "lamp") == []


def test_a_real_component_is_recognised(corpus):
    shutil.copytree(corpus / "repos/operator-marketplace/manifests", "manifests")
    assert (summary()["component"], cli("--fail-on", "warning").code) == ("operator-marketplace", 0)
    os.remove("manifests/01_namespace.yaml")
    assert any(found.startswith("warning missing-dependency") for found in brief())
