"""Seeded changes to one component: its own pull request must get the verdict that the whole payload gets."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest

from changes import EDITS, REMOVALS, RENAMES
from helpers import (
    BOTH,
    FEATURE_SET,
    cli,
    commit_all,
    crd,
    image_references,
    load,
    namespace,
    obj,
    write,
    write_payload,
)
from payload_lint.model.manifest.manifest import CRD, SCC
from payload_lint.read.yaml.decode import decode
from samples import PREVIEW, lamp, policy, working

SEEDS = int(os.environ.get("FUZZ_SEEDS", "1"))
RELIED_ON = (
    "Namespace",
    CRD,
    SCC,
    "NetworkPolicy",
    "ServiceAccount",
    "ClusterRole",
    "ClusterRoleBinding",
    "Deployment",
)
DOCKERFILE = "FROM scratch\nCOPY manifests /manifests\nLABEL io.openshift.release.operator=true\n"
# A component's files are taken from a built payload here, so they lack the placeholders that these rules look for.
NEED_PLACEHOLDERS = "images,operator-version,clusteroperator-status"
FLAGS = ("--release", "4.20", "--previous", "none", "--ignore", NEED_PLACEHOLDERS, "--format", "json")


def operator_called(name):
    """A working operator in the namespace of `lamp`."""
    manifests = json.dumps(working(namespace=None)).replace("openshift-lamp", "NAMESPACE").replace("lamp", name)
    return json.loads(manifests.replace("NAMESPACE", "openshift-lamp"))


def invented_payload():
    """Three components that lean on each other's Namespaces, CRDs and NetworkPolicies."""
    hues = {"properties": {"hue": {"type": "string", "enum": ["red", "blue"]}}}
    others = {FEATURE_SET: "CustomNoUpgrade,DevPreviewNoUpgrade,TechPreviewNoUpgrade"}
    components = {
        "10_api": [namespace(BOTH, "shared"), crd(BOTH | {FEATURE_SET: "Default"}, hues), crd(BOTH | others, hues)],
        "30_lamp": working(policy("allow", egress=[{}]), policy("deny"), lamp(spec={"hue": "red"})),
        "50_shade": [
            *operator_called("shade"),
            obj("ConfigMap", "shade", BOTH, namespace="shared", data={"a": "b"}),
            obj("Lamp", "floor", BOTH | PREVIEW, namespace="shared"),
            policy("deny-too"),
        ],
    }
    files = {
        f"0000_{node}_{number:02}.yaml": manifest
        for node, manifests in components.items()
        for number, manifest in enumerate(manifests)
    }
    references = image_references("4.20.0")
    references["spec"]["tags"].append({"name": "shade", "from": {"kind": "DockerImage", "name": "example.com/shade"}})
    return write_payload("before", files | {"image-references": references})


def make_change(payload, rng):
    """Writes the changed payload to after/, and the component's repository to repository/. Returns the change."""
    owned = [file for file in load(payload).files if file.loaded]
    component = rng.choice(owned).component
    texts = {file.name: file.data for file in owned if file.component == component}
    before, files = (
        {name: [d.value for d in decode(data).documents] for name, data in texts.items()} for _ in range(2)
    )
    files = json.loads(json.dumps(files))
    documents = [document for documents in files.values() for document in documents]
    kinds = sorted({document["kind"] for document in documents})
    (kind,) = rng.choices(kinds, weights=[4 if kind in RELIED_ON else 1 for kind in kinds])
    document = rng.choice([document for document in documents if document["kind"] == kind])
    change = rng.choice([*REMOVALS, *REMOVALS, *RENAMES, *EDITS, *EDITS, *EDITS])
    print(f"{component}: {change.__name__} on {kind} {document['metadata']['name']}")
    change(files, document, rng)

    write("repository", {"Dockerfile": DOCKERFILE})
    write("repository/manifests", texts | {"image-references": Path(payload, "image-references").read_bytes()})
    commit_all("repository")
    shutil.copytree(payload, "after")
    for directory in ("after", "repository/manifests"):
        for name in (name for name in before if not files.get(name)):
            os.remove(Path(directory, name))
        write(directory, {name: content for name, content in files.items() if content and content != before.get(name)})
    return change


def new_findings(*arguments):
    outcome = cli(*arguments, *FLAGS)
    assert outcome.code in (0, 1), outcome.err
    return json.loads(outcome.out)["findings"]


def check_verdicts(payload, rng, monkeypatch, flags=(), component_flags=()):
    change = make_change(payload, rng)
    in_payload = new_findings("after", "--since", payload, *flags)
    monkeypatch.chdir("repository")
    in_component = new_findings("--since", "HEAD", *flags, *component_flags)

    errors = [finding["message"] for finding in in_component if finding["severity"] == "error"]
    blockers = [finding["message"] for finding in in_payload if finding["blocks"] != "nothing"]
    if all(finding["severity"] != "error" for finding in in_payload):
        is_refused_by_oc = any(finding["code"] == "first-document" for finding in in_component)  # no payload is built
        assert is_refused_by_oc or not errors, f"the payload has no new error, and the component fails: {errors[0]}"
    elif blockers and change in REMOVALS:
        assert errors, f"the component passes, and the payload stops: {blockers[0]}"
    elif blockers:
        # What an edited object asks of other components is judged by the index, which gives no proof.
        warned = any(finding["would_block"] != "nothing" for finding in in_component)
        assert errors or warned, f"the component says nothing, and the payload stops: {blockers[0]}"


@pytest.mark.parametrize("seed", range(40 * SEEDS))
def test_amid_the_index_of_an_invented_payload(seed, monkeypatch):
    payload = invented_payload()
    cli("index", payload, "--output", "index.json")
    check_verdicts(payload, random.Random(seed), monkeypatch, flags=("--index", os.path.abspath("index.json")))


@pytest.mark.parametrize("seed", range(20 * SEEDS))
def test_inside_an_invented_payload(seed, monkeypatch):
    check_verdicts(invented_payload(), random.Random(seed), monkeypatch, component_flags=("--payload", "../before"))


@pytest.mark.parametrize("seed", range(2 * SEEDS))
def test_a_real_payload(seed, corpus, monkeypatch):
    check_verdicts(corpus / "payloads/4.20", random.Random(seed), monkeypatch)
