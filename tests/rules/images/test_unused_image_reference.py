"""The rule `unused-image-reference`."""

from helpers import deployment, image_references, in_component, namespace

FILES = {"00.yaml": namespace(), "image-references": image_references()}


def test_an_image_that_nothing_runs():
    found = in_component(FILES, "--select", "unused-image-reference")
    assert found == ["note unused-image-reference[unused] -"]


def test_one_that_a_deployment_runs():
    found = in_component(FILES | {"01.yaml": deployment()})
    assert found == []


def test_a_tag_with_no_image_is_left_to_unloadable():
    references = image_references()
    del references["spec"]["tags"][0]["from"]
    assert in_component(FILES | {"image-references": references}, "--select", "unused-image-reference") == []
