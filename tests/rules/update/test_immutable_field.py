"""The rule `immutable-field`."""

from helpers import crd, deployment, in_update
from samples import PREVIEW, account

SELECTING = {"selector": {"matchLabels": {"app": "lamp"}, "matchExpressions": [{"key": "app", "operator": "Exists"}]}}


def test_a_selector():
    found = in_update([deployment()], [deployment(spec=SELECTING)])
    assert found == ["error immutable-field[changed] lamp-operator"]


def test_a_stored_version():
    found = in_update([crd(version="v1alpha1")], [crd()])
    assert found == ["error immutable-field[stored-version] lamps.lamp.example.com"]


def test_previews_take_no_minor_update():
    found = in_update([crd(PREVIEW, version="v1alpha1"), account(PREVIEW)], [crd(PREVIEW)])
    assert found == []
