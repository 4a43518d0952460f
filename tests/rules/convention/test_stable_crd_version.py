"""The rule `stable-crd-version`."""

import json

from helpers import crd
from samples import PREVIEW, by_rule


def ours(notes=None):
    return json.loads(json.dumps(crd(notes, version="v1alpha1")).replace("example.com", "openshift.io"))


def test_alpha_by_default():
    found = by_rule("stable-crd-version", ours())
    assert found == ["note stable-crd-version[unstable] lamps.lamp.openshift.io"]


def test_alpha_in_a_preview():
    found = by_rule("stable-crd-version", ours(PREVIEW))
    assert found == []


def test_a_group_of_another_project():
    found = by_rule("stable-crd-version", crd(version="v1alpha1"))
    assert found == []


def test_only_a_served_unstable_version_counts():
    unserved, stable = ours(), ours()
    unserved["spec"]["versions"][0]["served"] = False
    stable["spec"]["versions"][0]["name"] = "v1"
    assert by_rule("stable-crd-version", unserved) == []
    assert by_rule("stable-crd-version", stable) == []
    assert len(by_rule("stable-crd-version", ours(PREVIEW), ours())) == 1
