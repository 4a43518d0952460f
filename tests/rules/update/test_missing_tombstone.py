"""The rule `missing-tombstone`."""

from helpers import GONE, NS, in_component, in_update, namespace, obj, write
from samples import PREVIEW, account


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
