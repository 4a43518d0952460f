"""The forms that overrides are kept in."""

import json

import pytest

from helpers import CREATE_ONLY, NS, brief, cli, namespace, obj, write, write_payload
from payload_lint.errors import LintError
from payload_lint.model.manifest.field import Document
from payload_lint.model.manifest.overrides import read_overrides
from payload_lint.read.files.source import SourceFile
from samples import ENTRY

VERSION = {"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion", "spec": {"overrides": [ENTRY]}}


@pytest.mark.parametrize(
    "content",
    [
        VERSION,
        {"kind": "List", "items": [VERSION]},
        [ENTRY],
        {"spec": {"overrides": [ENTRY]}},
        [{"op": "add", "path": "/spec/overrides", "value": [ENTRY]}],
        [{"op": "test", "path": "/kind", "value": "x"}, {"op": "add", "path": "/spec/overrides/-", "value": ENTRY}],
    ],
)
def test_forms_of_overrides(content):
    write(".", {"o.json": json.dumps(content)})
    write_payload("p", [namespace(), obj("ConfigMap", "settings", {CREATE_ONLY: "true"})])
    assert brief("p", "--overrides", "o.json") == ["error override-collision settings"]
    assert [
        m["name"] for m in json.loads(cli("plan", "p", "--overrides", "o.json", "--format", "json").out)["manifests"]
    ] == [NS]


def test_a_shadowed_override():
    write(".", {"o.json": json.dumps([ENTRY | {"unmanaged": False}, ENTRY])})
    assert brief(write_payload("p", [namespace(), obj("ConfigMap", "settings")]), "--overrides", "o.json") == [
        "warning override-unmatched -"
    ]


def names_in(body):
    return [override.identity.name for override in read_overrides(Document(SourceFile("a.yaml"), 0, body).at())]


def adding(path, op="add"):
    return {"op": op, "path": path, "value": {"name": "a"}}


def test_a_patch_may_do_other_things_too():
    assert names_in([adding("/spec/channel"), adding("/spec/overrides/0", "test"), adding("/spec/overrides/-")]) == [
        "a"
    ]
    assert names_in([adding("/spec/overrides/" + "9" * 5000)]) == ["a"]


def test_other_shapes_are_refused_with_their_place():
    version = {"kind": "ClusterVersion", "spec": {"overrides": []}}
    cases = [
        ([adding("/spec/overrides/0", "move")], "edits entries"),
        ([adding("/spec/overrides/0/name")], "edits entries"),
    ]
    cases += [
        ({"kind": kind, "items": items}, "the file has no")
        for kind, items in (("List", [version] * 2), ("Lamp", [version]))
    ]
    cases += [(version | {"kind": "Lamp"}, "the file has no"), ({"spec": {}}, "the file has no")]
    for body, words in [*cases, ({"spec": {"overrides": 1}}, "spec.overrides is not a list")]:
        with pytest.raises(LintError, match=words):
            names_in(body)
