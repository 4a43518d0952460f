"""The rule `missing-tombstone`."""

from helpers import GONE, NS, in_update, namespace, obj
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
