"""The rule `image-not-in-references`."""

from helpers import IMAGE, cluster_operator, deployment, image_references, in_component, in_payload, obj


def test_an_image_in_one_line_of_json():
    found = in_payload([obj("ConfigMap", "c", data={"a": '{"x": "quay.io/a/b:1", "y": 1}'})])
    assert found == ["warning image-not-in-references[setting] c"]


def test_an_image_in_the_environment():
    found = in_payload(
        [deployment(container={"env": [{"name": "A", "value": "quay.io/a/b:1"}, {"name": "B", "value": IMAGE}]})]
    )
    assert found == ["warning image-not-in-references[setting] lamp-operator"]


def test_an_image_in_prose():
    found = in_payload([obj("ConfigMap", "c", data={"a": "run quay.io/a/b:1 first", "b": "https://quay.io/a"})])
    assert found == []


def test_a_placeholder_left_over():
    found = in_payload([cluster_operator()], "4.20", "--select", "images")
    assert found == ["error image-not-in-references[version] lamp"]


def test_a_placeholder_in_a_setting():
    found = in_payload([obj("ConfigMap", "c", data={"a": "0.0.1-snapshot"})])
    assert found == ["warning image-not-in-references[version-setting] c"]


def test_a_placeholder_with_no_name_after_its_dash():
    found = in_component(
        {"image-references": image_references(), "00.yaml": deployment(container={"args": ["0.0.1-snapshot-"]})},
        "--select",
        "image-not-in-references",
    )
    assert found == ["error image-not-in-references[version-suffix] lamp-operator"]
