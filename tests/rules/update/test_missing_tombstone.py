"""The rule `missing-tombstone`."""

import json

from helpers import BOTH, GONE, NS, cli, cluster_operator, in_component, in_update, namespace, obj, write
from samples import CONSOLE, PREVIEW, account, operator, working


def test_previews_take_patch_updates():
    found = in_update([account(PREVIEW)], [], "4.20")
    assert found == ["warning missing-tombstone[dropped] lamp"]


def test_covered_by_its_namespace():
    found = in_update([namespace(name="old"), account(namespace="old")], [namespace(GONE, "old")])
    assert found == []


def test_a_stray_namespace_is_no_rename():
    found = in_update([obj("ClusterRole", "r", namespace=NS)], [obj("ClusterRole", "r")])
    assert found == []


def test_a_preview_object_when_the_previous_release_is_not_known():
    found = in_component([namespace()], "--previous", write("old", [namespace(), account(PREVIEW)]))
    assert found == ["note missing-tombstone[preview-only] lamp"]


def test_an_old_operator_goes_before_its_replacement():
    own = {"operator": operator(version="0.0.1-snapshot"), "status": cluster_operator()}
    write("old", working(**own))
    write("manifests", working(**own | {"operator": operator(name="light-operator", version="0.0.1-snapshot")}))
    cli("--previous", "old", "--fix", "--unsafe-fixes")
    plan = json.loads(cli("plan", "--format", "json").out)["manifests"]
    assert [(m["name"], m["delete"]) for m in plan[-3:]] == [
        ("lamp-operator", True),
        ("light-operator", False),
        ("lamp", False),
    ]


def test_a_manifest_that_leaves_a_profile():
    found = list(in_update([obj("ClusterRole", "lamp", BOTH)], [obj("ClusterRole", "lamp")]))
    assert found == ["warning missing-tombstone[narrowed] lamp"]


def test_a_new_capability_is_turned_on_instead():
    found = in_update([obj("ClusterRole", "lamp")], [obj("ClusterRole", "lamp", CONSOLE)])
    assert found == ["warning capability-force-enabled[gained] lamp"]
