"""The rule `immutable-field`."""

from helpers import crd, deployment, image_references, in_component, in_update, write
from samples import PREVIEW, account, job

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


def test_a_version_that_may_once_have_been_stored():
    before = crd()
    before["spec"]["versions"].append(before["spec"]["versions"][0] | {"name": "v1beta1", "storage": False})
    assert in_update([before], [crd()]) == ["warning immutable-field[former-version] lamps.lamp.example.com"]


def test_a_job_whose_image_changes_in_every_release():
    files = {"image-references": image_references(), "00.yaml": job()}
    found = in_component(files, "--previous", write("old", files), "--select", "immutable-field")
    assert found == ["error immutable-field[release-image] dust"]
