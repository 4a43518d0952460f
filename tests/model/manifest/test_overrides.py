"""The forms that overrides are kept in."""

import json

import pytest

from helpers import CREATE_ONLY, NS, brief, cli, namespace, obj, write, write_payload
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
