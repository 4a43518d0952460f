"""The rule `unused-image-reference`."""

from helpers import deployment, image_references, in_component, namespace

FILES = {"00.yaml": namespace(), "image-references": image_references()}


def test_an_image_that_nothing_runs():
    found = in_component(FILES, "--select", "unused-image-reference")
    assert found == ["note unused-image-reference[unused] -"]


def test_one_that_a_deployment_runs():
    found = in_component(FILES | {"01.yaml": deployment()})
    assert found == []
